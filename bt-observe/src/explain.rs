use core::fmt::Display;

use pleach_runtime::Status;
use pleach_runtime::observe::Cause;
use pleach_runtime::shape::NodeId;

use crate::printable::{Printable, display};

/// A [`Cause`] in words, such as `sensor ok failed`.
pub(crate) fn because<'a>(
    cause: Cause,
    label_of: impl Fn(NodeId) -> &'a str + Copy,
) -> impl Display {
    let label = move |node| Printable(label_of(node));
    display(move |f| match cause {
        Cause::Returned(node, Status::Success) => write!(f, "{} succeeded", label(node)),
        Cause::Returned(node, Status::Failure) => write!(f, "{} failed", label(node)),
        Cause::Returned(node, Status::Running) => write!(f, "{} began to run", label(node)),
        Cause::Chose(node) => write!(f, "it chose {}", label(node)),
        Cause::Timeout => f.write_str("its time ran out"),
        _ => f.write_str("its condition no longer held"),
    })
}
