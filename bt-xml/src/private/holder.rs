//! Where a leaf lives. Only its own derive knows whether it is kept between runs.

pub trait Holder: Sized {
    type Node;
    /// What the tree stores for the leaf while it is not running.
    type Kept;

    const NOTHING_KEPT: Self::Kept;

    fn new(node: Self::Node) -> Self;
    fn node(&self) -> Option<&Self::Node>;
    fn node_mut(&mut self) -> Option<&mut Self::Node>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn kept(_: &mut Self::Kept) -> Option<&mut Option<Self::Node>> {
        None
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keep(&mut self, _: &mut Self::Kept) {}
}

/// A leaf that is dropped at its end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Transient<N>(pub(super) N);

impl<N> Holder for Transient<N> {
    type Node = N;
    type Kept = ();

    const NOTHING_KEPT: () = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(node: N) -> Self {
        Self(node)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn node(&self) -> Option<&N> {
        Some(&self.0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn node_mut(&mut self) -> Option<&mut N> {
        Some(&mut self.0)
    }
}

/// A leaf with `#[xml(keep)]`.
impl<N> Holder for Option<N> {
    type Node = N;
    type Kept = Self;

    const NOTHING_KEPT: Self = None;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(node: N) -> Self {
        Some(node)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn node(&self) -> Option<&N> {
        self.as_ref()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn node_mut(&mut self) -> Option<&mut N> {
        self.as_mut()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn kept(kept: &mut Self) -> Option<&mut Self> {
        Some(kept)
    }

    #[inline]
    fn keep(&mut self, kept: &mut Self) {
        *kept = self.take();
    }
}
