//! What the text of an attribute could be, before the type of its reader is known.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Truth(bool),
    Whole(i128),
    Real(f64),
    Text,
}

impl Literal {
    pub fn of(text: &str) -> Self {
        match text.trim() {
            "true" | "True" | "TRUE" => Self::Truth(true),
            "false" | "False" | "FALSE" => Self::Truth(false),
            text => match (text.parse(), text.parse()) {
                (Ok(whole), _) => Self::Whole(whole),
                (_, Ok(real)) => Self::Real(real),
                _ => Self::Text,
            },
        }
    }

    pub fn truth(self) -> Option<bool> {
        match self {
            Self::Truth(truth) => Some(truth),
            Self::Whole(whole @ 0..=1) => Some(whole == 1),
            _ => None,
        }
    }

    /// `1e3` and `4.0` are whole too.
    pub fn whole(self) -> Option<i128> {
        match self {
            Self::Whole(whole) => Some(whole),
            Self::Real(real) if real.fract() == 0.0 && real.abs() < 1e38 => Some(real as i128),
            _ => None,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Whole(_) | Self::Real(_))
    }
}

/// The items of a list. The last may be followed by a `;`.
pub fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split_terminator(';')
}

/// The types that the compiler itself can give a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Plain {
    Bool,
    I32,
    U32,
    I64,
    F64,
    String,
}

impl Plain {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::I64 => "i64",
            Self::F64 => "f64",
            Self::String => "String",
        }
    }

    pub fn is_number(self) -> bool {
        !matches!(self, Self::Bool | Self::String)
    }

    pub fn reads(self, text: &str) -> bool {
        let literal = Literal::of(text);
        let within = |least: i128, most: i128| {
            literal.whole().is_some_and(|it| (least..=most).contains(&it))
        };
        match self {
            Self::Bool => literal.truth().is_some(),
            Self::I32 => within(i32::MIN.into(), i32::MAX.into()),
            Self::U32 => within(0, u32::MAX.into()),
            Self::I64 => within(i64::MIN.into(), i64::MAX.into()),
            Self::F64 => literal.is_number(),
            Self::String => true,
        }
    }

    /// What to write for a value of this type.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Bool => "`true` or `false`",
            Self::I32 | Self::I64 => "a whole number",
            Self::U32 => "a whole number from 0 to 4294967295",
            Self::F64 => "a number",
            Self::String => "text",
        }
    }
}
