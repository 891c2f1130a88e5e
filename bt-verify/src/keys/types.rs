//! What is known of a value once it has the type of a key or a port, and how two such compare.

use std::cmp::Ordering;

use pleach_xml::private::{Class, Family, Scalar, Sort, Value};

use super::table::Known;

/// Each type of number holds the whole numbers up to this exactly, or refuses them.
const MOST_EXACT: u64 = 1 << 24;

#[derive(Clone, Copy)]
pub enum Fit {
    Fits(Known),
    /// It is this if it fits.
    Doubtful(Known),
    Unfit,
}

impl Fit {
    pub fn known(self) -> Known {
        if let Self::Fits(known) | Self::Doubtful(known) = self { known } else { Known::Set }
    }
}

fn variant(names: &'static [&'static str], text: &str) -> Option<Known> {
    Value::text(text).variant(names, &[]).map(|position| Known::Variant(names[position]))
}

fn may_name_a_constant(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
}

/// The text of an attribute. The macro has checked that a plain type can read it.
pub fn read(class: Class, text: &'static str) -> Fit {
    let Some(sort) = class.scalar() else { return Fit::Doubtful(Known::Set) };
    let known = match sort {
        Sort::Text => Some(Known::Text(text)),
        _ if text.trim() != text => None,
        Sort::Variants(names) => variant(names, text),
        Sort::Truth => bool::from_value(Value::text(text)).map(Known::Truth),
        Sort::Whole { .. } | Sort::Real { .. } => text.parse().ok().map(Known::Number),
        Sort::Duration => None,
    };
    match (known, sort) {
        (Some(known), _) => convert(class, known),
        _ if may_name_a_constant(text) => Fit::Doubtful(Known::Name(text)),
        (None, Sort::Variants(_)) => Fit::Doubtful(Known::Set),
        (None, _) => Fit::Fits(Known::Set),
    }
}

fn whole(known: Known) -> Option<i64> {
    if let Known::Truth(truth) = known { Some(truth.into()) } else { known.number() }
}

pub fn convert(class: Class, known: Known) -> Fit {
    let fits = |known: Option<Known>| known.map_or(Fit::Unfit, Fit::Fits);
    let exact =
        |it: i64| if it.unsigned_abs() <= MOST_EXACT { Known::Number(it) } else { Known::Set };
    match (class.scalar(), whole(known), known) {
        (Some(Sort::Truth), Some(whole), _) => {
            fits(bool::from_value(Value::Whole(whole.into())).map(Known::Truth))
        }
        (Some(Sort::Whole { least, most }), Some(whole), _) => {
            fits((least..=most).contains(&whole.into()).then(|| exact(whole)))
        }
        (Some(Sort::Real { .. }), Some(whole), _) => Fit::Fits(exact(whole)),
        (Some(Sort::Text), _, Known::Text(text) | Known::Variant(text)) => {
            Fit::Fits(Known::Text(text))
        }
        (Some(Sort::Text), ..) => Fit::Fits(Known::Set),
        (Some(Sort::Variants(names)), _, Known::Text(text) | Known::Variant(text)) => {
            variant(names, text).map_or(Fit::Doubtful(Known::Set), Fit::Fits)
        }
        (.., Known::Name(_)) if class.family == Family::Own => Fit::Fits(known),
        (.., Known::Name(_)) => Fit::Doubtful(known),
        _ => Fit::Doubtful(Known::Set),
    }
}

/// Whether each value of one type fits another with which it may share a key.
pub fn holds_all(to: Class, from: Class) -> bool {
    match (to.scalar(), from.scalar()) {
        (Some(Sort::Whole { least, most }), Some(Sort::Whole { least: low, most: high })) => {
            least <= low && high <= most
        }
        (Some(Sort::Real { most }), Some(Sort::Real { most: high })) => high <= most,
        (Some(Sort::Real { .. }), Some(Sort::Whole { .. })) => true,
        _ => to.family == Family::Text || to.family == from.family && !to.family.is_number(),
    }
}

/// Whether the order of the two is one of those `wanted`, if that is known.
pub fn compare(one: Known, other: Known, wanted: &[Ordering]) -> Option<bool> {
    let is_equal = match (one, other) {
        (Known::Text(one), Known::Text(other)) => return Some(wanted.contains(&one.cmp(other))),
        (Known::Name(one), Known::Name(other)) if one == other => true,
        (Known::Variant(one), Known::Variant(other)) => one == other,
        (Known::Variant(name), Known::Text(text)) | (Known::Text(text), Known::Variant(name)) => {
            Value::Variant(name, 0).equals(&Value::text(text)).ok()?
        }
        _ => return Some(wanted.contains(&whole(one)?.cmp(&whole(other)?))),
    };
    // Variants are ordered by numbers that the model does not have.
    let is_equality = wanted.contains(&Ordering::Less) == wanted.contains(&Ordering::Greater);
    is_equality.then(|| wanted.contains(&if is_equal { Ordering::Equal } else { Ordering::Less }))
}

/// Whether a `Switch` takes the `variable` for this case, if that is known.
pub fn is_case(variable: Known, case: Known) -> Option<bool> {
    match (variable, case) {
        (Known::Text(text), Known::Text(case)) => {
            let is_case = Value::text(text).is_case(&Value::text(case));
            let is_open = may_name_a_constant(case)
                || may_name_a_constant(text) && !case.starts_with(char::is_alphabetic);
            (is_case || !is_open).then_some(is_case)
        }
        _ => compare(variable, case, &[Ordering::Equal]),
    }
}
