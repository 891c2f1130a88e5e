//! The text of an attribute as a value of its reader's type.

use alloc::vec::Vec;
use core::str::FromStr;

use super::scalar::{Scalar, Sort, fits};
use super::value::{Value, whole_of};

/// Text, with what the macro has found that it could be.
#[derive(Clone, Copy)]
pub enum Literal {
    Truth(&'static str, bool),
    Whole(&'static str, i128),
    Real(&'static str, f64),
    Text(&'static str),
    /// Has a `;`.
    List(&'static str, &'static [Self]),
}

impl Literal {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn text(&self) -> &'static str {
        let (Self::Truth(text, _)
        | Self::Whole(text, _)
        | Self::Real(text, _)
        | Self::Text(text)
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scalar<T: Scalar>(&self) -> Option<T> {
        T::from_value(match (T::SORT, self) {
            (Sort::Text, _) | (_, Self::Text(_) | Self::List(..)) => Value::text(self.text()),
            (_, &Self::Truth(_, truth)) => Value::truth(truth),
            (_, &Self::Whole(_, whole)) => Value::Whole(whole),
            (_, &Self::Real(_, real)) => Value::Real(real),
        })
    }
}

/// What can be known of a type's literals while compiling.
#[derive(Clone, Copy)]
pub struct Class {
    /// Of the type, or of its items. `None` for any other than a scalar.
    sort: Option<Sort>,
    has_literals: bool,
    pub(super) is_list: bool,
    pub(super) advice: &'static str,
}

impl Class {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn is_text(self) -> bool {
        !self.is_list && matches!(self.sort, Some(Sort::Text))
    }

    pub const fn is_scalar(self) -> bool {
        !self.is_list && self.sort.is_some()
    }

    /// For [`Pick`](super::Pick): what `+` makes of this.
    pub const fn sum(self) -> u8 {
        if self.is_text() { 3 } else { 2 }
    }

    pub(super) const fn reads(self, literal: &Literal) -> bool {
        let Some(sort) = self.sort else { return self.has_literals };
        let mut items = if self.is_list { literal.items() } else { core::slice::from_ref(literal) };
        while let [item, rest @ ..] = items {
            let whole = match *item {
                Literal::Whole(_, whole) => Some(whole),
                Literal::Real(_, real) => whole_of(real),
                _ => None,
            };
            let is_read = match (sort, *item, whole) {
                (Sort::Whole { least, most }, _, Some(whole)) => least <= whole && whole <= most,
                (Sort::Real { most }, Literal::Real(_, real), _) => fits(real, most),
                (Sort::Truth, Literal::Truth(..) | Literal::Whole(_, 0 | 1), _)
                | (Sort::Real { .. }, Literal::Whole(..), _)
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
    pub read: fn(&Literal) -> Option<T>,
}

impl<T> Reader<T> {
    const NONE: Self = Self::unchecked(false, "a `{key}`, or give the type a `FromStr`", |_| None);

    const fn unchecked(
        has_literals: bool,
        advice: &'static str,
        read: fn(&Literal) -> Option<T>,
    ) -> Self {
        Self { class: Class { sort: None, has_literals, is_list: false, advice }, read }
    }

    /// The first that was found.
    pub const fn among(found: [Option<Self>; 4]) -> Self {
        match found {
            [Some(it), ..] | [_, Some(it), ..] | [_, _, Some(it), _] | [.., Some(it)] => it,
            _ => Self::NONE,
        }
    }
}

impl<T: Scalar> Reader<T> {
    pub(super) const SCALAR: Self = Self {
        class: Class { sort: Some(T::SORT), has_literals: true, is_list: false, advice: T::ADVICE },
        read: Literal::scalar,
    };
    pub(super) const SCALARS: Reader<Vec<T>> = Reader {
        class: Class { is_list: true, ..Self::SCALAR.class },
        read: |list| list.items().iter().map(Literal::scalar).collect(),
    };
}

impl<T: FromStr> Reader<T> {
    pub(super) const PARSED: Self = Self::unchecked(true, "", |it| it.text().parse().ok());
    pub(super) const PARSED_ITEMS: Reader<Vec<T>> = Reader::unchecked(true, "", |list| {
        list.items().iter().map(|item| item.text().parse().ok()).collect()
    });
}
