//! What the text of an attribute could be, before the type of its reader is known.

use serde_json::Value as Json;

use crate::names::is_identifier;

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

/// Whether the text is a list of another length than one.
pub fn is_list(text: &str) -> bool {
    text.contains(';') || json_items(text).is_some()
}

/// The items of `a;b`, where the last may be followed by a `;`, or of `json:["a", "b"]`.
pub fn items(text: &str) -> Vec<String> {
    json_items(text).unwrap_or_else(|| text.split_terminator(';').map(str::to_owned).collect())
}

fn json_items(text: &str) -> Option<Vec<String>> {
    let items: Vec<Json> = serde_json::from_str(text.strip_prefix("json:")?).ok()?;
    let text = |item| if let Json::String(text) = item { text } else { item.to_string() };
    Some(items.into_iter().map(text).collect())
}

/// Whether the text looks like the name of a constant or of a variant, as `DOCK` and `Dock` do.
pub fn is_name(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && is_identifier(text)
        && Literal::of(text) == Literal::Text
}

/// The types that the compiler itself can give a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Plain {
    Bool,
    I32,
    U32,
    I64,
    U64,
    I128,
    F64,
    String,
}

impl Plain {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I32 => "i32",
            Self::U32 => "u32",
            Self::I64 => "i64",
            Self::U64 => "u64",
            Self::I128 => "i128",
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
            Self::U64 => within(0, u64::MAX.into()),
            Self::I128 => literal.whole().is_some(),
            Self::F64 => literal.is_number(),
            Self::String => true,
        }
    }

    /// What to write for a value of this type.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Bool => "`true` or `false`",
            Self::I32 | Self::I64 | Self::I128 => "a whole number",
            Self::U64 => "a whole number from 0",
            Self::U32 => "a whole number from 0 to 4294967295",
            Self::F64 => "a number",
            Self::String => "text",
        }
    }
}
