use super::Row;

/// A piece of the user's Rust, or something that a tree from XML does with its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub node: Row,
    pub role: Role,
}

/// What an expression is to its node. A number is the position of a child.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Role {
    Condition,
    /// What a `do` or a `Service` does.
    Work,
    /// Makes an action, a subtree or an `@` node.
    Build,
    /// The part of the context that an action or a subtree is handed.
    With,
    /// Gives a value, and matches it against the node's pattern or those of its arms.
    Pattern,
    When(u16),
    Score(u16),
    Weight(u16),
    Margin,
    Count,
    Length,
    Jitter,
    Wake,

    /// A script that is run for what it assigns.
    Script,
    Hook(Hook),
    /// A port that is true or false. Of a control that has ended: that it was not skipped.
    Flag,
    Successes,
    Failures,
    /// The position of the child that a `Switch` takes.
    Case,
    /// Takes the next item of a queue, and says whether there was one.
    Item,
    /// Sets the keys to which a `SubTree` gives constants.
    Presets,
    /// Sets keys to the tree's parameters.
    Parameters,
}

/// The scripts that any node from XML can have, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Hook {
    FailureIf,
    SuccessIf,
    SkipIf,
    While,
    OnlyIf,
    OnStart,
    OnHalted,
    OnSuccess,
    OnFailure,
    Post,
}
