use crate::observe::Observer;
use crate::shape::{Node, Shape};
use crate::{Action, End, Pass, Status};

/// What every tree can do, for code that is generic over trees: a helper, a driver or a wrapper.
///
/// `tick`, `wind_down`, `wake`, `holds` and `interrupt_pass` come from [`Action`]. A tree's own
/// struct has methods of the same names, which need no import.
///
/// ```
/// # use pleach_runtime::{Status, Tree};
/// /// Ticks until the tree has a result, and halts it if that takes too long.
/// fn finish<C>(tree: &mut impl Tree<C>, cx: &mut C, most_ticks: usize) -> Option<Status> {
///     let result = (0..most_ticks).map(|_| tree.tick(cx)).find(|&it| it != Status::Running);
///     tree.halt(cx);
///     result
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree for the context `{C}`",
    label = "expected a tree whose context is `&mut {C}`"
)]
pub trait Tree<C: ?Sized>: Action<C> {
    /// The nodes of this tree and of its subtrees.
    const SHAPE: &'static Shape;

    /// [`SHAPE`](Self::SHAPE), where the type has no name.
    #[inline]
    fn shape(&self) -> &'static Shape {
        Self::SHAPE
    }

    /// Whether the last tick returned `Running`, with no halt since.
    fn is_running(&self) -> bool;

    /// The nodes that are running, parents before their children.
    fn active_nodes(&self) -> impl Iterator<Item = Node>;

    /// Ends every running action with [`End::Halted`], whether or not it holds.
    #[inline]
    fn halt(&mut self, cx: &mut C) {
        self.end(cx, End::Halted);
    }

    /// [`tick`](Action::tick), with an observer that hears of every node.
    fn tick_observed(&mut self, cx: &mut C, observer: impl Observer) -> Status;

    /// [`halt`](Self::halt), with an observer that hears of every node.
    fn halt_observed(&mut self, cx: &mut C, observer: impl Observer);

    /// [`wind_down`](Action::wind_down), with an observer that hears of every node.
    fn wind_down_observed(&mut self, cx: &mut C, observer: impl Observer) -> Status;

    /// [`interrupt_pass`](Action::interrupt_pass), with an observer that hears of every node.
    fn interrupt_pass_observed(
        &mut self,
        cx: &mut C,
        pass: Pass,
        observer: impl Observer,
    ) -> Option<End>;
}

macro_rules! forward_through {
    ($pointer:ty) => {
        #[diagnostic::do_not_recommend]
        impl<C: ?Sized, T: Tree<C>> Tree<C> for $pointer {
            const SHAPE: &'static Shape = T::SHAPE;

            #[inline]
            fn shape(&self) -> &'static Shape {
                T::shape(self)
            }

            #[inline]
            fn is_running(&self) -> bool {
                T::is_running(self)
            }

            #[inline]
            fn active_nodes(&self) -> impl Iterator<Item = Node> {
                T::active_nodes(self)
            }

            #[inline]
            fn halt(&mut self, cx: &mut C) {
                T::halt(self, cx);
            }

            #[inline]
            fn tick_observed(&mut self, cx: &mut C, observer: impl Observer) -> Status {
                T::tick_observed(self, cx, observer)
            }

            #[inline]
            fn halt_observed(&mut self, cx: &mut C, observer: impl Observer) {
                T::halt_observed(self, cx, observer);
            }

            #[inline]
            fn wind_down_observed(&mut self, cx: &mut C, observer: impl Observer) -> Status {
                T::wind_down_observed(self, cx, observer)
            }

            #[inline]
            fn interrupt_pass_observed(
                &mut self,
                cx: &mut C,
                pass: Pass,
                observer: impl Observer,
            ) -> Option<End> {
                T::interrupt_pass_observed(self, cx, pass, observer)
            }
        }
    };
}

forward_through!(&mut T);
#[cfg(feature = "alloc")]
forward_through!(alloc::boxed::Box<T>);
