//! All that built-in nodes and scripts do with keys.

use crate::literal::Plain;
use crate::model::{Given, KeyName};
use crate::script::Script;

/// Each has a reply, which is `true` unless another is given here. One that meets a key that is not
/// set, or a value that does not fit, has a fault instead, which fails its node.
pub enum Operation {
    Script(Script),
    /// Replies with the truth of its last statement.
    Condition(Script),
    Set {
        key: KeyName,
        value: Given,
    },
    Unset(KeyName),
    /// Replies whether the key has been written since this node last asked.
    WasUpdated(KeyName),
    /// Replies with the key's value, for a port of type `ty`.
    Input {
        port: String,
        key: KeyName,
        ty: Plain,
    },
    /// Replies with the position of the first case that matches, or else with their number. A key that
    /// is not set matches nothing.
    Switch {
        variable: Given,
        cases: Vec<Given>,
    },
    /// Takes the number of a loop's round, and replies whether the queue has an item for it.
    NextItem {
        item: Plain,
        queue: Given,
        value: Option<KeyName>,
    },
    /// A `SubTree`'s literals. Each sets its key in the subtree, unless that has been written.
    Preset(Vec<Given>),
}

/// The value of a built-in node's port.
pub enum Setting<T> {
    Fixed(T),
    /// An `Input`.
    Key(Operation),
}

impl Operation {
    /// Its script, and whether that is asked for its truth.
    pub fn script(&self) -> Option<(&Script, bool)> {
        match self {
            Self::Script(script) => Some((script, false)),
            Self::Condition(script) => Some((script, true)),
            _ => None,
        }
    }
}

impl<T> Setting<T> {
    pub fn operation(&self) -> Option<&Operation> {
        match self {
            Self::Fixed(_) => None,
            Self::Key(input) => Some(input),
        }
    }
}
