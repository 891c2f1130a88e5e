use std::fmt::{self, Display, Formatter};

use pleach_observe::Trace;

use super::limits::{Effort, Limit};

/// What [`Model::check`](super::Model::check) found. Printed, a broken one shows its run.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "a verdict does not fail a test: use `Model::assert`, or ask whether it `holds`"]
pub enum Verdict {
    /// The rule is true of the model.
    #[non_exhaustive]
    Holds {
        /// What it takes for granted or leaves open, beside your assumptions.
        provisos: Vec<String>,
        /// What it took to know.
        effort: Effort,
    },
    /// The rule is false of the model.
    #[non_exhaustive]
    Broken {
        /// A shortest run that breaks it, after any earlier runs that it needs.
        trace: Trace,
        /// What went wrong, and in which tick.
        sentence: String,
        /// What it took to know.
        effort: Effort,
    },
    /// No run enters one of the rule's nodes, so the rule says nothing.
    #[non_exhaustive]
    Vacuous {
        /// Which node that is.
        sentence: String,
        /// What it took to know.
        effort: Effort,
    },
    /// The model is too large to decide it.
    #[non_exhaustive]
    Unknown {
        /// What stopped the search.
        limit: Limit,
        /// How far it got.
        effort: Effort,
    },
}

impl Verdict {
    /// Whether it is [`Holds`](Self::Holds). It is `false` for a rule that is vacuous or was not decided.
    pub fn holds(&self) -> bool {
        matches!(self, Self::Holds { .. })
    }

    /// What the check took, whatever came of it.
    pub fn effort(&self) -> Effort {
        let (Self::Holds { effort, .. }
        | Self::Broken { effort, .. }
        | Self::Vacuous { effort, .. }
        | Self::Unknown { effort, .. }) = self;
        *effort
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Holds { provisos, .. } => {
                f.write_str("holds")?;
                provisos.iter().try_for_each(|proviso| write!(f, ", {proviso}"))
            }
            Self::Broken { trace, sentence, .. } if trace.ticks().is_empty() => {
                write!(f, "broken: {sentence}")
            }
            Self::Broken { trace, sentence, .. } => {
                write!(f, "broken: {sentence}\n\n{}", trace.timeline())
            }
            Self::Vacuous { sentence, .. } => write!(f, "vacuous: {sentence}"),
            Self::Unknown { limit, .. } => write!(
                f,
                "not decided within {limit}: raise the `Limits`, assume more, or check a subtree"
            ),
        }
    }
}
