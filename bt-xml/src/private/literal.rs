//! The text of an attribute as a value of its reader's type.

use alloc::vec::Vec;
use core::str::FromStr;
use core::time::Duration;

use super::family::Family;
use super::names::{same, variant};
use super::numbers::Numbers;
use super::scalar::{Scalar, Sort, fits};
use super::value::{Value, whole_of};
use crate::duration;

/// Text, with what the macro has found that it could be.
pub type Literal = LiteralRef<'static>;

/// The same while a file that may yet be refused is being checked.
#[derive(Clone, Copy)]
pub enum LiteralRef<'a> {
    Truth(&'a str, bool),
    Whole(&'a str, i128),
    Real(&'a str, f64),
    Text(&'a str),
    /// Could be a variant or a constant. The family is `Own` if there is no constant that a script can read.
    Name(&'a str, Family, Meaning),
    /// Has a `;`, or is in JSON.
    List(&'a str, &'a [Self]),
}

/// The value of the constant that a name stands for, if there is one.
#[derive(Clone, Copy)]
pub enum Meaning {
    Compiled(fn() -> Option<Value<'static>>),
    Loaded(Option<&'static Value<'static>>),
}

impl Meaning {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(self) -> Option<Value<'static>> {
        match self {
            Self::Compiled(value) => value(),
            Self::Loaded(value) => value.cloned(),
        }
    }
}

impl<'a> LiteralRef<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn text(&self) -> &'a str {
        let (Self::Truth(text, _)
        | Self::Whole(text, _)
        | Self::Real(text, _)
        | Self::Text(text)
        | Self::Name(text, ..)
        | Self::List(text, _)) = self;
        text
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn is_empty(&self) -> bool {
        self.text().is_empty()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn items(&self) -> &[Self] {
        match self {
            Self::List(_, items) => items,
            _ if self.is_empty() => &[],
            only => core::slice::from_ref(only),
        }
    }

    /// Whether a `Switch` takes `value` for this case.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_case_of(&self, value: &Value<'_>) -> bool {
        match (*self, value) {
            (_, Value::Text(text)) if text == self.text() => true,
            (Self::Truth(..) | Self::Text(_) | Self::List(..), Value::Text(_)) => false,
            (Self::Truth(_, truth), _) => *value == Value::truth(truth),
            (Self::Name(text, ..), Value::Variant(..)) if value.is_case(&Value::text(text)) => true,
            (Self::Name(_, _, constant), _) => {
                constant.value().is_some_and(|it| value.is_case(&it))
            }
            _ if self.text().trim_ascii().len() < self.text().len() => false,
            (Self::Whole(_, whole), _) => value.is_case(&Value::Whole(whole)),
            (Self::Real(_, real), _) => value.is_case(&Value::Real(real)),
            (Self::Text(text) | Self::List(text, _), _) => value.is_case(&Value::text(text)),
        }
    }

    pub const fn is_constant(&self) -> bool {
        matches!(self, Self::Name(_, family, _) if !matches!(family, Family::Own))
    }
}

impl Literal {
    /// What a script makes of this name where it is less or more than a key. `read` is the name as a
    /// value of that key's type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn beside(&self, read: Option<Value<'_>>, is_quoted: bool) -> Value<'static> {
        match (read, *self) {
            (Some(Value::Variant(name, number)), _) => Value::Variant(name, number),
            (_, Self::Name(text, _, constant)) if !is_quoted => {
                constant.value().unwrap_or(Value::text(text))
            }
            _ => Value::text(self.text()),
        }
    }

    /// The number that `value` stands for, if it is the text of one of these `names` of constants.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn numbered<'a>(names: &[Self], value: Value<'a>) -> Value<'a> {
        let Value::Text(text) = &value else { return value };
        let number = |name: &Self| match *name {
            Self::Name(name, _, constant) if name == text => {
                constant.value().filter(|it| !matches!(it, Value::Text(_)))
            }
            _ => None,
        };
        names.iter().find_map(number).unwrap_or(value)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn scalar<T: Scalar>(literal: &LiteralRef<'_>) -> Option<T> {
    T::from_value(match (T::SORT, literal) {
        (Sort::Text, _) | (_, LiteralRef::Text(_) | LiteralRef::List(..)) => {
            Value::text(literal.text())
        }
        (Sort::Variants(names), LiteralRef::Name(text, ..)) if variant(names, text).is_some() => {
            Value::text(text)
        }
        (_, LiteralRef::Name(_, _, constant)) => constant.value()?,
        (_, &LiteralRef::Truth(_, truth)) => Value::truth(truth),
        (_, &LiteralRef::Whole(_, whole)) => Value::Whole(whole),
        (_, &LiteralRef::Real(_, real)) => Value::Real(real),
    })
}

/// What can be known of a type's literals while compiling.
#[derive(Clone, Copy)]
pub struct Class {
    /// Of the type, or of its items. `None` for any other than a scalar.
    sort: Option<Sort>,
    pub family: Family,
    pub has_literals: bool,
    pub is_list: bool,
    pub advice: &'static str,
    /// The name of a port's `parse = ..`, or else nothing.
    pub parser: &'static str,
}

impl Class {
    /// The sort of a type that is no list, if its literals are read as that sort's are.
    pub const fn scalar(self) -> Option<Sort> {
        if self.is_list { None } else { self.sort }
    }

    pub const fn has_variant(self, name: &str) -> bool {
        matches!(self.scalar(), Some(Sort::Variants(names)) if variant(names, name).is_some())
    }

    /// Whether no value of the type could be this case. Other words are only a case that is not met.
    pub const fn rules_out(self, case: &LiteralRef<'_>) -> bool {
        let is_named =
            matches!(self.family, Family::Variant) || matches!(case, LiteralRef::Name(..));
        is_named && !case.is_empty() && !matches!(self.family, Family::Own) && !self.reads(case)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn is_text(self) -> bool {
        !self.is_list && matches!(self.sort, Some(Sort::Text))
    }

    pub const fn numbers(self) -> Numbers {
        if let Some(sort) = self.scalar() { Numbers::of(sort) } else { Numbers::NONE }
    }

    pub const fn reads(self, literal: &LiteralRef<'_>) -> bool {
        let Some(sort) = self.sort else { return self.has_literals };
        let mut items = if self.is_list { literal.items() } else { core::slice::from_ref(literal) };
        while let [item, rest @ ..] = items {
            let whole = match *item {
                LiteralRef::Whole(_, whole) => Some(whole),
                LiteralRef::Real(_, real) => whole_of(real),
                _ => None,
            };
            let is_read = match (sort, *item, whole) {
                (Sort::Whole { least, most }, _, Some(whole)) => least <= whole && whole <= most,
                (Sort::Real { most }, LiteralRef::Real(_, real), _) => fits(real, most),
                (Sort::Duration, ..) => duration::parse(item.text(), None).is_some(),
                (Sort::Variants(names), _, None) if variant(names, item.text()).is_some() => true,
                (Sort::Variants(_), _, Some(_)) => true,
                (_, LiteralRef::Name(..), _) if item.is_constant() => true,
                (Sort::Truth, LiteralRef::Truth(..) | LiteralRef::Whole(_, 0 | 1), _)
                | (Sort::Real { .. }, LiteralRef::Whole(..), _)
                | (Sort::Text, ..) => true,
                _ => false,
            };
            if !is_read {
                return false;
            }
            items = rest;
        }
        true
    }
}

pub struct Reader<T> {
    pub class: Class,
    pub read: fn(&LiteralRef<'_>) -> Option<T>,
}

impl<T> Clone for Reader<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Reader<T> {}

impl<T> Reader<T> {
    const NONE: Self = Self::unchecked(false, "a `{key}`, or give the type a `FromStr`", |_| None);

    const fn unchecked(
        has_literals: bool,
        advice: &'static str,
        read: fn(&LiteralRef<'_>) -> Option<T>,
    ) -> Self {
        Self {
            class: Class {
                sort: None,
                family: Family::Own,
                has_literals,
                is_list: false,
                advice,
                parser: "",
            },
            read,
        }
    }

    /// The first that was found.
    pub const fn among(mut found: &[Option<Self>]) -> Self {
        while let [first, others @ ..] = found {
            if let Some(reader) = first {
                return *reader;
            }
            found = others;
        }
        Self::NONE
    }

    /// That of a key of this type, whose ports may have `parsers`. If those differ, none has the say.
    pub const fn unless_parsed(self, mut parsers: &[Option<Self>]) -> Self {
        let first = Self::among(parsers);
        while let [parser, others @ ..] = parsers {
            if matches!(parser, Some(it) if !same(it.class.parser, first.class.parser)) {
                return self;
            }
            parsers = others;
        }
        if first.class.parser.is_empty() { self } else { first }
    }

    /// That of a port with `parse = ..`. Keys still convert into it as they do into its type.
    pub const fn parsed_by(
        self,
        parser: &'static str,
        read: fn(&LiteralRef<'_>) -> Option<T>,
    ) -> Self {
        Self {
            class: Class {
                family: self.class.family,
                parser,
                ..Self::unchecked(true, "", read).class
            },
            read,
        }
    }
}

impl Reader<Duration> {
    pub(super) const DURATION: Self = Self {
        class: Class {
            sort: Some(Sort::Duration),
            advice: "a time with its unit, such as `1.5s` or `200ms`, or give the port `parse = pleach::xml::seconds` or `milliseconds`",
            ..Self::NONE.class
        },
        read: |it| duration::parse(it.text(), None),
    };
}

/// What a port's `parse = ..` may give.
pub trait Parsed<T> {
    fn parsed(self) -> Option<T>;
}

impl<T> Parsed<T> for Option<T> {
    fn parsed(self) -> Self {
        self
    }
}

impl<T, E> Parsed<T> for Result<T, E> {
    fn parsed(self) -> Option<T> {
        self.ok()
    }
}

impl<T: Scalar> Reader<T> {
    pub(super) const SCALAR: Self = Self {
        class: Class {
            sort: Some(T::SORT),
            family: T::FAMILY,
            has_literals: true,
            is_list: false,
            advice: T::ADVICE,
            parser: "",
        },
        read: scalar,
    };
    pub(super) const SCALARS: Reader<Vec<T>> = Reader {
        class: Class { is_list: true, family: Family::Own, ..Self::SCALAR.class },
        read: |list| list.items().iter().map(scalar).collect(),
    };
}

impl<T: FromStr> Reader<T> {
    pub(super) const PARSED: Self = Self::unchecked(true, "", |it| it.text().parse().ok());
    pub(super) const PARSED_ITEMS: Reader<Vec<T>> = Reader::unchecked(true, "", |list| {
        list.items().iter().map(|item| item.text().parse().ok()).collect()
    });
}
