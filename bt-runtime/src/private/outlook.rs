use super::deadline::Deadline;
use crate::Wake;

/// What a subtree or a handed child tells the nodes around it while it is idle.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// When it can start, if that is a matter of time.
    pub ready_at: Option<Deadline>,
    /// When an `On` that watches from its root needs to look for an event.
    pub wake: Wake,
}

impl Outlook {
    pub const PLAIN: Self = Self { ready_at: None, wake: Wake::NEVER };

    #[inline]
    pub fn of_child(children: &[Self], position: usize) -> Self {
        children.get(position).copied().unwrap_or(Self::PLAIN)
    }

    #[inline]
    pub fn soonest<const N: usize>(wakes: [Wake; N]) -> Wake {
        wakes.into_iter().fold(Wake::NEVER, Wake::or)
    }

    /// An `On` looks for nothing while another `Child` runs it.
    #[inline]
    pub fn while_idle(self, is_idle: bool) -> Self {
        Self { wake: if is_idle { self.wake } else { Wake::NEVER }, ..self }
    }
}
