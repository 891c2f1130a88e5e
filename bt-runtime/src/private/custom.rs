//! The tree's side of an `@` node: what it does around the user's [`Control`].

use core::hash::{Hash, Hasher};

use super::children::View;
use crate::Pass;
use crate::observe::Description;
use crate::{Children, Control, End, Status, Wake};

/// What generated code does to one child.
#[derive(Clone, Copy)]
pub enum Order {
    Tick,
    Stop(Pass),
    /// Clears the memory of an idle child.
    Forget,
}

impl Order {
    /// Whether the node's own `tick` or `wind_down` is due.
    #[inline]
    pub fn is_a_tick(self) -> bool {
        matches!(self, Self::Tick | Self::Stop(Pass::Wind))
    }
}

/// How one child stands.
#[derive(Clone, Copy)]
pub struct Lane {
    pub running: bool,
    pub holds: bool,
    pub interrupted: bool,
}

impl Lane {
    pub const IDLE: Self = Self { running: false, holds: false, interrupted: false };
}

/// The state of one run of an `@` node with `N` children.
#[derive(Clone, Copy, Debug)]
pub struct Progress<const N: usize> {
    /// Means something only within a tick, so it is neither compared nor saved.
    ticked: [bool; N],
    /// The last tick did more than resume the children that still run, or left one that holds
    /// waiting for its first `wind_down`.
    pub(super) restless: bool,
    /// The node's result, while a child holds it back.
    pub(super) succeeded: Option<bool>,
}

impl<const N: usize> Progress<N> {
    pub const START: Self = Self { ticked: [false; N], restless: true, succeeded: None };

    /// Whether a child went without this tick, so that an observer has not heard of it.
    #[inline]
    pub fn skipped(&self, index: usize) -> bool {
        self.ticked.get(index) == Some(&false)
    }
}

impl<const N: usize> PartialEq for Progress<N> {
    fn eq(&self, other: &Self) -> bool {
        (self.restless, self.succeeded) == (other.restless, other.succeeded)
    }
}

impl<const N: usize> Eq for Progress<N> {}

impl<const N: usize> Hash for Progress<N> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.restless, self.succeeded).hash(state);
    }
}

/// Generated code reaches a `Control` only through this trait, so a missing one is reported once.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Control` for the context `{C}`",
    label = "an `@` node needs a `Control<{C}>`",
    note = "write `impl Control<{C}> for {Self}`"
)]
pub trait Host<C: ?Sized> {
    fn start(&mut self, cx: &mut C);
    fn end(&mut self, cx: &mut C, how: End);
    fn describe(&self, description: &mut Description<'_>);
    fn holds<const N: usize>(&self, progress: &Progress<N>) -> bool;
    fn wake<const N: usize>(&self, progress: &Progress<N>, interrupted: bool) -> Wake;

    /// Says how the node ends, if it is time. By then no child is running.
    fn obey<const N: usize>(
        &mut self,
        order: Order,
        progress: &mut Progress<N>,
        lanes: [Lane; N],
        cx: &mut C,
        drive: impl FnMut(usize, Order, &mut C) -> (Status, Lane),
    ) -> Option<End>;
}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Control<C>> Host<C> for T {
    #[inline]
    fn start(&mut self, cx: &mut C) {
        Control::start(self, cx);
    }

    #[inline]
    fn end(&mut self, cx: &mut C, how: End) {
        Control::end(self, cx, how);
    }

    #[inline]
    fn describe(&self, description: &mut Description<'_>) {
        Control::describe(self, description);
    }

    #[inline]
    fn holds<const N: usize>(&self, progress: &Progress<N>) -> bool {
        progress.succeeded.is_none() && Control::holds(self)
    }

    #[inline]
    fn wake<const N: usize>(&self, progress: &Progress<N>, interrupted: bool) -> Wake {
        let own = if progress.succeeded.is_none() { Control::wake(self) } else { None };
        let is_stopping = interrupted || progress.succeeded.is_some();
        match own {
            Some(own) if !(is_stopping && progress.restless) => own,
            _ if progress.restless || Host::holds(self, progress) => Wake::POLL,
            _ => Wake::NEVER,
        }
    }

    #[inline]
    fn obey<const N: usize>(
        &mut self,
        order: Order,
        progress: &mut Progress<N>,
        lanes: [Lane; N],
        cx: &mut C,
        drive: impl FnMut(usize, Order, &mut C) -> (Status, Lane),
    ) -> Option<End> {
        const {
            let fits = *T::CHILDREN.start() <= N && N <= *T::CHILDREN.end();
            assert!(fits, "an `@` node has a number of children that its `CHILDREN` rules out");
        }
        let Progress { ticked, restless, succeeded } = progress;
        if order.is_a_tick() {
            *ticked = [false; N];
        }
        let mut children = View::new(ticked, lanes, drive, !matches!(order, Order::Tick));
        let result = |status: Status| status.end().map(|how| how == End::Success);
        match order {
            Order::Tick => {
                if succeeded.is_none() {
                    *succeeded = result(Control::tick(self, cx, &mut children));
                }
                if succeeded.is_none() {
                    *restless = children.is_restless();
                    return None;
                }
                (0..N).for_each(|index| children.release(index, cx));
                (0..N).for_each(|index| children.wind(index, cx));
            }
            Order::Stop(Pass::Halt) | Order::Forget => {
                (0..N).for_each(|index| children.halt(index, cx));
                return Some(End::Halted);
            }
            Order::Stop(Pass::Release) => (0..N).for_each(|index| children.release(index, cx)),
            Order::Stop(pass @ (Pass::Wind | Pass::Wait)) => {
                if pass == Pass::Wind && succeeded.is_none() {
                    *succeeded = result(Control::wind_down(self, cx, &mut children));
                }
                (0..N).for_each(|index| children.wind(index, cx));
            }
        }
        *restless = children.owed;
        match *succeeded {
            _ if children.any_running() => None,
            Some(succeeded) => Status::from(succeeded).end(),
            None => (!Control::holds(self)).then_some(End::Halted),
        }
    }
}
