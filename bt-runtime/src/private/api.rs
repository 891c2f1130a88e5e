//! The methods and traits that every tree has. They only hand on to its [`Machine`](super::Machine).

/// A tree from XML has the long form, since its machine lies in a hidden root and is handed the keys.
#[doc(hidden)]
#[macro_export]
macro_rules! __api {
    (impl[$($generics:tt)*] $tree:ty, $context:ty, $state:ident $(where $($bounds:tt)*)?) => {
        $crate::__api! {
            impl[$($generics)*] $tree, $context, $state,
            |self, cx| (Self, [self.__machine], cx) $(where $($bounds)*)?
        }
    };
    (
        impl[$($generics:tt)*] $tree:ty, $context:ty, $state:ident,
        |$this:ident, $cx:ident| ($root:ty, [$($machine:tt)*], $handed:expr) $(where $($bounds:tt)*)?
    ) => {
        impl<$($generics)*> $tree $(where $($bounds)*)? {
            /// One tick. After `Success` or `Failure` the tree is idle, and the next tick starts it afresh.
            #[inline]
            pub fn tick(&mut $this, $cx: &mut $context) -> $crate::Status {
                $($machine)*.step::<$root, _>($crate::observe::Step::Tick, $handed)
            }

            /// Ends every running action with `End::Halted`, even if it holds. Dropping the tree does not.
            #[inline]
            pub fn halt(&mut $this, $cx: &mut $context) {
                $($machine)*.step::<$root, _>($crate::observe::Step::Halt, $handed);
            }

            /// One tick of a controlled stop. Returns `Running` until nothing holds, and then `Failure`.
            #[inline]
            pub fn wind_down(&mut $this, $cx: &mut $context) -> $crate::Status {
                $($machine)*.step::<$root, _>($crate::observe::Step::WindDown, $handed)
            }

            /// Whether the last tick returned `Running`, with no halt since.
            #[must_use]
            pub const fn is_running(&$this) -> $crate::private::bool {
                !::core::matches!($($machine)*.state, $state::Idle)
            }

            /// When the next tick is needed.
            #[inline]
            pub fn wake(&$this) -> $crate::Wake {
                $($machine)*.wake::<$root>()
            }

            /// The nodes that are running, parents before their children.
            #[inline]
            pub fn active_nodes(&$this) -> impl ::core::iter::Iterator<Item = $crate::shape::Node> {
                $($machine)*.active_nodes::<$root>()
            }

            /// `tick`, with an observer that hears of every node.
            pub fn tick_observed(&mut $this, $cx: &mut $context, observer: impl $crate::observe::Observer) -> $crate::Status {
                $($machine)*.observe::<$root, _>($crate::observe::Step::Tick, $handed, observer)
            }

            /// `halt`, with an observer that hears of every node.
            pub fn halt_observed(&mut $this, $cx: &mut $context, observer: impl $crate::observe::Observer) {
                $($machine)*.observe::<$root, _>($crate::observe::Step::Halt, $handed, observer);
            }

            /// `wind_down`, with an observer that hears of every node.
            pub fn wind_down_observed(&mut $this, $cx: &mut $context, observer: impl $crate::observe::Observer) -> $crate::Status {
                $($machine)*.observe::<$root, _>($crate::observe::Step::WindDown, $handed, observer)
            }
        }

        impl<$($generics)*> $crate::Action<$context> for $tree $(where $($bounds)*)? {
            #[inline]
            fn tick(&mut self, cx: &mut $context) -> $crate::Status {
                Self::tick(self, cx)
            }

            #[inline]
            fn end(&mut self, cx: &mut $context, _: $crate::End) {
                Self::halt(self, cx);
            }

            #[inline]
            fn holds(&$this) -> $crate::private::bool {
                $($machine)*.holds()
            }

            #[inline]
            fn wind_down(&mut self, cx: &mut $context) -> $crate::Status {
                Self::wind_down(self, cx)
            }

            #[inline]
            fn wake(&self) -> $crate::Wake {
                Self::wake(self)
            }

            #[inline]
            fn interrupt_pass(&mut $this, $cx: &mut $context, pass: $crate::Pass) -> ::core::option::Option<$crate::End> {
                $($machine)*.pass::<$root, _>(pass, $handed)
            }

            #[inline]
            fn __stamp(&mut $this) -> ::core::option::Option<&mut ::core::option::Option<$crate::private::Stamp>> {
                $crate::private::StampRoom::room(&mut $($machine)*.stamp)
            }
        }

        impl<$($generics)*> $crate::Tree<$context> for $tree $(where $($bounds)*)? {
            const SHAPE: &'static $crate::shape::Shape = Self::SHAPE;

            fn is_running(&self) -> $crate::private::bool {
                Self::is_running(self)
            }

            fn active_nodes(&self) -> impl ::core::iter::Iterator<Item = $crate::shape::Node> {
                Self::active_nodes(self)
            }

            fn tick_observed(&mut self, cx: &mut $context, observer: impl $crate::observe::Observer) -> $crate::Status {
                Self::tick_observed(self, cx, observer)
            }

            fn halt_observed(&mut self, cx: &mut $context, observer: impl $crate::observe::Observer) {
                Self::halt_observed(self, cx, observer);
            }

            fn wind_down_observed(&mut self, cx: &mut $context, observer: impl $crate::observe::Observer) -> $crate::Status {
                Self::wind_down_observed(self, cx, observer)
            }

            fn interrupt_pass_observed(
                &mut $this,
                $cx: &mut $context,
                pass: $crate::Pass,
                observer: impl $crate::observe::Observer,
            ) -> ::core::option::Option<$crate::End> {
                $($machine)*.observe_pass::<$root, _>(pass, $handed, observer)
            }
        }
    };
}
