/// Chance, as a tree's context supplies it. Only trees with `Random` or jitter ask for it.
#[diagnostic::on_unimplemented(
    message = "`Random` and `jitter` need chance, but the context `{Self}` is not an `Rng`",
    label = "this node draws a number",
    note = "write `impl Rng for {Self}`, or use `Blackboard<{Self}>` as the context"
)]
pub trait Rng {
    /// A number drawn uniformly from all of `u32`.
    fn next_u32(&mut self) -> u32;
}

#[diagnostic::do_not_recommend]
impl<R: Rng + ?Sized> Rng for &mut R {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        R::next_u32(self)
    }
}

/// SplitMix64 (Steele, Lea and Flood). Its state is a counter, so no seed is weak.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SplitMix(pub(crate) u64);

impl SplitMix {
    #[inline]
    pub(crate) fn next_u32(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 32) as u32
    }
}
