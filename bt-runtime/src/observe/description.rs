use core::fmt::{self, Display};

use super::Observer;
use crate::shape::Node;

/// Where [`Action::describe`](crate::Action::describe) and
/// [`Control::describe`](crate::Control::describe) write.
pub struct Description<'a> {
    pub(crate) observer: &'a mut dyn Observer,
    pub(crate) node: Node,
}

impl Description<'_> {
    /// Labels the node for this tick.
    pub fn label(&mut self, text: impl Display) {
        self.observer.label(self.node.id(), &text);
    }

    /// Says why the node fails in this tick.
    pub fn reason(&mut self, text: impl Display) {
        self.observer.reason(self.node.id(), &text);
    }

    /// Shows a named value, such as the distance left, beside the node for this tick.
    pub fn value(&mut self, name: &str, value: impl Display) {
        self.observer.value(self.node.id(), name, &value);
    }

    /// Makes a note on a child for this tick.
    ///
    /// A note on a child that does not exist is dropped, so that observing never adds a panic.
    pub fn note(&mut self, index: usize, text: impl Display) {
        if let Some(child) = self.node.children().nth(index) {
            self.observer.note(child.id(), &text);
        }
    }
}

impl fmt::Debug for Description<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Description").field("node", &self.node).finish_non_exhaustive()
    }
}
