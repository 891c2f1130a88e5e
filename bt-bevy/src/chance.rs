use bevy_ecs::prelude::*;
use pleach::{Blackboard, Rng};

/// The resource that seeds each new tree's generator.
///
/// A tree keeps its generator, and is saved with it. Save this too, and trees that are inserted
/// after loading draw as they would have. A scene that has all resources has this one.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Resource, Clone))]
pub struct Chance(pub(crate) u64);

impl Chance {
    /// The step of SplitMix64, whose state is a counter.
    const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

    #[inline]
    pub(crate) fn next_u32(&mut self) -> u32 {
        let drawn = Blackboard::new(()).with_seed(self.0).next_u32();
        self.0 = self.0.wrapping_add(Self::STEP);
        drawn
    }

    /// A generator that has nothing to do with this one.
    pub(crate) fn split(&mut self) -> Self {
        Self(u64::from(self.next_u32()) << 32 | u64::from(self.next_u32()))
    }
}
