use core::ops::RangeInclusive;

use crate::{Children, Control, Rng, Status, Wake};

macro_rules! shuffled {
    ($(#[$docs:meta])* $name:ident goes on after $status:ident) => {
        $(#[$docs])*
        ///
        /// Every order is as likely as any other. The node draws one number from the context's
        /// [`Rng`] for each child that it enters, except the last that is left. It takes up to 32
        /// children.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name {
            entered: Entered,
        }

        impl $name {
            #[doc = concat!("What `@", stringify!($name), "` calls.")]
            pub const fn new() -> Self {
                Self { entered: Entered(0) }
            }
        }

        impl<C: Rng + ?Sized> Control<C> for $name {
            const CHILDREN: RangeInclusive<usize> = 0..=u32::BITS as usize;

            #[inline]
            fn start(&mut self, _: &mut C) {
                *self = Self::new();
            }

            #[inline]
            fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
                self.entered.tick_while(Status::$status, cx, children)
            }

            #[inline]
            fn wake(&self) -> Option<Wake> {
                Some(Wake::NEVER)
            }
        }
    };
}

shuffled! {
    /// A `Sequence` that takes its children in a new random order in each run.
    ShuffledSequence goes on after Success
}

shuffled! {
    /// A `Fallback` that takes its children in a new random order in each run. Unlike `Random`, it
    /// tries another child when one fails.
    ShuffledFallback goes on after Failure
}

/// A bit for each child that this run has entered. Drawing as the run goes spares storing an order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
struct Entered(u32);

impl Entered {
    /// Ticks one child after another for as long as they give `goes_on`.
    #[inline]
    fn tick_while<C: Rng + ?Sized>(
        &mut self,
        goes_on: Status,
        cx: &mut C,
        children: &mut impl Children<C>,
    ) -> Status {
        let mut running = (0..children.len()).find(|&child| children.is_running(child));
        while let Some(child) = running.take().or_else(|| self.draw(children.len(), cx)) {
            let status = children.tick(child, cx);
            if status != goes_on {
                return status;
            }
        }
        goes_on
    }

    /// Picks one of the `len` children that has not been entered, and marks it.
    fn draw(&mut self, len: usize, rng: &mut (impl Rng + ?Sized)) -> Option<usize> {
        let entered = self.0;
        let mut left = (0..len).filter(move |child| entered & (1 << child) == 0);
        let place = match left.clone().count() as u64 {
            0 | 1 => 0,
            count => (u64::from(rng.next_u32()) * count) >> u32::BITS,
        };
        let child = left.nth(place as usize)?;
        self.0 |= 1 << child;
        Some(child)
    }
}
