use pleach_macros::XmlNode;

use crate::{Children, Control, End, Status, Wake, nodes};

/// A fallback that begins each run after the child that finished last. A skipped child is passed over
/// like one that fails. A failure of the node, or a halt, sends it back to the first child.
///
/// Unless it wraps around, it fails after its last child, even if that has succeeded. For the node of
/// Humble, Jazzy and Kilted, see [`jazzy`](super::jazzy).
#[derive(XmlNode, Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[xml(crate = crate)]
pub struct RoundRobin {
    /// Whether the first child follows the last, so that only a failure of all in a row fails the node.
    #[input(default = "false")]
    pub(super) wrap_around: bool,
    turns: nodes::RoundRobin,
    failures: Passed,
    #[xml(skipped)]
    #[cfg_attr(feature = "serde", serde(skip))]
    is_skipped: bool,
}

/// How many children have failed in this run, and in the high half, how many were skipped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
struct Passed(u64);

impl Passed {
    #[inline]
    fn add(&mut self, was_skipped: bool) {
        self.0 = self.0.saturating_add(if was_skipped { 1 << u32::BITS } else { 1 });
    }

    #[inline]
    fn skips(&self) -> usize {
        (self.0 >> u32::BITS) as usize
    }

    #[inline]
    fn all(&self) -> usize {
        self.skips().saturating_add(self.0 as u32 as usize)
    }

    /// Ticks from the child `next`. Gives `None` for a skip.
    #[inline]
    fn go_round<C: ?Sized>(
        &mut self,
        next: &mut u16,
        wraps: bool,
        cx: &mut C,
        children: &mut impl Children<C>,
    ) -> Option<Status> {
        while self.all() < children.len() {
            let turn = if usize::from(*next) < children.len() { *next } else { 0 };
            let status = children.tick(turn.into(), cx);
            *next = turn + u16::from(status != Status::Running);
            let is_over = !wraps && usize::from(*next) == children.len();
            if status == Status::Failure || children.was_skipped(turn.into()) {
                self.add(children.was_skipped(turn.into()));
            } else if !is_over {
                return Some(status);
            }
            if is_over {
                break;
            }
        }
        *next = 0;
        (self.skips() < children.len()).then_some(Status::Failure)
    }
}

macro_rules! round_robin {
    (|$node:ident| $wraps:expr) => {
        impl<C: ?Sized> Control<C> for RoundRobin {
            #[inline]
            fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
                let $node = &*self;
                let wraps = $wraps;
                let status = self.failures.go_round(&mut self.turns.next, wraps, cx, children);
                self.is_skipped = status.is_none();
                status.unwrap_or(Status::Success)
            }

            #[inline]
            fn end(&mut self, _: &mut C, how: End) {
                if how == End::Halted {
                    self.turns.next = 0;
                }
            }

            #[inline]
            fn start(&mut self, _: &mut C) {
                self.failures = Passed(0);
            }

            #[inline]
            fn wake(&self) -> Option<Wake> {
                Some(Wake::NEVER)
            }
        }
    };
}

round_robin!(|node| node.wrap_around);

pub(super) mod wrapping {
    use super::{Children, Control, End, Passed, Status, Wake, XmlNode, nodes};

    /// A [`RoundRobin`](super::RoundRobin) that always wraps around, and has no port.
    #[derive(XmlNode, Clone, Debug, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    #[xml(crate = crate)]
    pub struct RoundRobin {
        turns: nodes::RoundRobin,
        failures: Passed,
        #[xml(skipped)]
        #[cfg_attr(feature = "serde", serde(skip))]
        is_skipped: bool,
    }

    round_robin!(|_node| true);
}
