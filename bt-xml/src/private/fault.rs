use core::fmt::{self, Display, Formatter};

/// Why a node fails before it has had its say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// With the name of a key.
    Unset(&'static str),
    /// With the name of a key or a port.
    Unfit(&'static str),
    /// An operator of a script met a value that it cannot take.
    Operand,
    Threshold,
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset(key) => write!(f, "the key `{key}` is not set"),
            Self::Unfit(name) => write!(f, "a value does not fit the type of `{name}`"),
            Self::Operand => f.write_str("an operator in the script cannot take its value"),
            Self::Threshold => f.write_str("a threshold is more than there are children"),
        }
    }
}
