//! The nodes from which a saved tree goes on. They follow its outline, each after a space.

use core::fmt;

#[derive(Clone, Copy)]
pub enum Point {
    /// The last tick stopped here.
    Stop(u32),
    /// A `Resumable`, and a node whose place it keeps.
    Kept(u32, u32),
    /// A `SequenceWithMemory`, and the child at which it begins.
    Next(u32, u32),
}

impl Point {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let pair =
            |sign| text.split_once(sign).and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        let kept = || pair('~').map(|(keeper, node)| Self::Kept(keeper, node));
        let next = || pair('^').map(|(keeper, node)| Self::Next(keeper, node));
        text.parse().ok().map(Self::Stop).or_else(kept).or_else(next)
    }

    /// The outermost node that it is a matter of, and the node itself.
    pub(crate) fn ends(self) -> (u32, u32) {
        match self {
            Self::Stop(node) => (0, node),
            Self::Kept(keeper, node) | Self::Next(keeper, node) => (keeper, node),
        }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stop(node) => write!(f, " {node}"),
            Self::Kept(keeper, node) => write!(f, " {keeper}~{node}"),
            Self::Next(keeper, node) => write!(f, " {keeper}^{node}"),
        }
    }
}
