use crate::{Children, Control, Status, Wake};

/// A fallback that begins each run after the child that finished last, as Nav2's node of this name
/// does. It suits a list of remedies, of which each should be tried once.
///
/// A child's success ends the run, and its failure moves on to the next within the tick. With no
/// child left the node fails, and the run after that begins at the first again. So the run that
/// follows a success of the last child fails at once. A child that was halted has its turn again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RoundRobin {
    pub(crate) next: u16,
}

impl RoundRobin {
    /// What `@RoundRobin` calls.
    pub const fn new() -> Self {
        Self { next: 0 }
    }
}

impl<C: ?Sized> Control<C> for RoundRobin {
    #[inline]
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        while usize::from(self.next) < children.len() {
            let status = children.tick(self.next.into(), cx);
            self.next += u16::from(status != Status::Running);
            if status != Status::Failure {
                return status;
            }
        }
        self.next = 0;
        Status::Failure
    }

    #[inline]
    fn wake(&self) -> Option<Wake> {
        Some(Wake::NEVER)
    }
}
