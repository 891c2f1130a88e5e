use core::fmt::{self, Display, Formatter};
use core::iter;

use pleach_runtime::Status;
use pleach_runtime::shape::Node;

use super::text::ShortText;
use crate::draw::notation::caption;
use crate::printable::Printable;

/// Why a tree failed. It prints as one line, such as `mission > fetch > grasp: the gripper jammed`.
#[derive(Clone, Copy, Debug)]
pub struct Failure {
    pub(super) node: Node,
    pub(super) status: Status,
    pub(super) reason: Option<ShortText>,
}

impl Failure {
    /// The node that decided it: a leaf, or one that failed of itself, as a `Timeout` may.
    pub fn node(&self) -> Node {
        self.node
    }

    /// What that node returned. Under an `Invert` it is `Success`.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The nodes from the root down to that one.
    pub fn path(&self) -> impl Iterator<Item = Node> + Clone + use<> {
        let upward = iter::successors(Some(self.node), |node| node.parent());
        (0..upward.clone().count()).rev().filter_map(move |height| upward.clone().nth(height))
    }

    /// The node's reason, if it has one. It is cut after 120 bytes.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_ref().map(ShortText::as_str)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (depth, node) in self.path().enumerate() {
            let arrow = if depth == 0 { "" } else { " > " };
            write!(f, "{arrow}{}", Printable(caption(node.label(), node.source())))?;
        }
        match (self.reason(), self.status) {
            (Some(reason), _) => write!(f, ": {}", Printable(reason)),
            (None, Status::Success) => f.write_str(" succeeded"),
            (None, _) => f.write_str(" failed"),
        }
    }
}

impl core::error::Error for Failure {}
