//! The nodes from which a saved tree goes on. They follow its outline, each after a space.

use core::fmt;

/// The state of a `run` leaf whose action was not saved.
pub(super) const AFRESH: &str = "Afresh";
/// The state of a parallel's child that is new since the parallel was entered.
pub(super) const PENDING: &str = "Pending";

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
    pub(super) fn parse(text: &str) -> Option<Self> {
        let pair =
            |sign| text.split_once(sign).and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        let kept = || pair('~').map(|(keeper, node)| Self::Kept(keeper, node));
        let next = || pair('^').map(|(keeper, node)| Self::Next(keeper, node));
        text.parse().ok().map(Self::Stop).or_else(kept).or_else(next)
    }

    /// The outermost node that it is a matter of, and the node itself.
    pub(super) fn ends(self) -> (u32, u32) {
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

/// How a node holds something that a tree from XML has among its keys.
#[derive(Clone, Copy, PartialEq)]
pub enum Holding {
    /// A key of the subtree that the node uses.
    Key,
    /// A key of the whole tree, whatever becomes of its root.
    OwnKey,
    /// What the node itself keeps between runs.
    Kept,
}

impl Holding {
    pub(super) const ALL: [Self; 3] = [Self::Key, Self::OwnKey, Self::Kept];

    pub(super) fn purpose(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::OwnKey => "own key",
            Self::Kept => "kept",
        }
    }
}
