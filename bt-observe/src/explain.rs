use core::fmt::{self, Display, Formatter};

use pleach_runtime::Status;
use pleach_runtime::observe::Cause;
use pleach_runtime::shape::NodeId;

use crate::printable::Printable;

/// A [`Cause`] in words, such as `sensor ok failed`.
pub(crate) struct Because<F> {
    pub(crate) cause: Cause,
    pub(crate) label_of: F,
}

impl<'a, F: Fn(NodeId) -> &'a str> Display for Because<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let label = |node| Printable((self.label_of)(node));
        match self.cause {
            Cause::Returned(node, Status::Success) => write!(f, "{} succeeded", label(node)),
            Cause::Returned(node, Status::Failure) => write!(f, "{} failed", label(node)),
            Cause::Returned(node, Status::Running) => write!(f, "{} began to run", label(node)),
            Cause::Chose(node) => write!(f, "it chose {}", label(node)),
            Cause::Timeout => f.write_str("its time ran out"),
            _ => f.write_str("its condition no longer held"),
        }
    }
}
