//! All that built-in nodes and scripts do with keys.

use std::collections::BTreeMap;

use crate::literal::Plain;
use crate::model::{Given, KeyName};
use crate::script::{Expr, Form, Script};
use crate::source::Place;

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
        /// What both sides become before they are compared, if they are not taken as they are.
        ty: Option<Plain>,
    },
    /// Takes the number of a loop's round, and replies whether the queue has an item for it.
    NextItem {
        item: Plain,
        queue: Given,
        value: Option<KeyName>,
    },
    /// A `SubTree`'s literals. Each sets its key in the subtree, unless that has been written.
    Preset(Vec<Given>),
    /// Gives `reply` if the bit `stage` of the key is set, and else is `asked`. See [`nav2`](crate::nav2).
    UnlessKept {
        key: KeyName,
        stage: u32,
        reply: bool,
        asked: Box<Operation>,
    },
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
            Self::UnlessKept { asked, .. } => asked.script(),
            _ => None,
        }
    }

    /// The keys that it can write, for an observer.
    pub fn written(&self) -> BTreeMap<&str, Place> {
        match self {
            Self::Script(script) | Self::Condition(script) => {
                let all = script.statements.iter().flat_map(Expr::descendants);
                let assigned = all.filter_map(|expr| match &expr.form {
                    Form::Assign { key, .. } => Some((key.as_str(), expr.place)),
                    _ => None,
                });
                assigned.collect()
            }
            Self::Set { key, .. } | Self::NextItem { value: Some(key), .. } => {
                [(&*key.name, key.place)].into()
            }
            Self::UnlessKept { asked, .. } => asked.written(),
            _ => BTreeMap::new(),
        }
    }

    pub fn script_mut(&mut self) -> Option<&mut Script> {
        match self {
            Self::Script(script) | Self::Condition(script) => Some(script),
            Self::UnlessKept { asked, .. } => asked.script_mut(),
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
