//! What a script computes with.
//!
//! Every operand's type is known where the script is compiled, so once these methods are inlined
//! the enum is gone.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::ToString;
use core::cmp::Ordering;

use super::fault::Fault;
use super::names::{alike, variant};

/// BehaviorTree.CPP takes real numbers that are this close for equal.
const TOLERANCE: f64 = f32::EPSILON as f64;

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// Also a truth, as 0 or 1.
    Whole(i128),
    Real(f64),
    /// An `f32`, which is compared as one.
    Single(f32),
    Text(Cow<'a, str>),
    /// Of an enum, with its name and its number.
    Variant(&'static str, i128),
}

enum Numbers {
    Whole(i128, i128),
    Real(f64, f64),
}

macro_rules! arithmetic {
    ($($name:ident $sign:tt $checked:ident)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name(self, other: Value<'_>) -> Result<Value<'static>, Fault> {
            if let (&Self::Whole(a), &Value::Whole(b)) = (&self, &other)
                && let Some(exact) = a.$checked(b)
            {
                return Ok(Value::Whole(exact));
            }
            Ok(Value::Real(self.number()? $sign other.number()?))
        }
    )*};
}

macro_rules! bitwise {
    ($($name:ident $sign:tt)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name(self, other: Value<'_>) -> Result<Value<'static>, Fault> {
            Ok(Value::Whole(self.bits()? $sign other.bits()?))
        }
    )*};
}

impl<'a> Value<'a> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn text(text: &'a str) -> Self {
        Self::Text(Cow::Borrowed(text))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn truth(truth: bool) -> Self {
        Self::Whole(truth as i128)
    }

    /// For a value that outlasts a write to its key.
    #[inline]
    pub fn owned(self) -> Value<'static> {
        match self {
            Self::Whole(whole) => Value::Whole(whole),
            Self::Real(real) => Value::Real(real),
            Self::Single(real) => Value::Single(real),
            Self::Text(text) => Value::Text(Cow::Owned(text.into_owned())),
            Self::Variant(name, number) => Value::Variant(name, number),
        }
    }

    /// Arithmetic is real in BehaviorTree.CPP, which shows when its result becomes text.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn computed(self) -> Self {
        match self {
            Self::Whole(whole) if whole.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS => {
                Self::Real(whole as f64)
            }
            exact => exact,
        }
    }

    /// Whether this is a whole number, and its `copy` a real one that misses it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_rounded_to(&self, copy: &Value<'_>) -> bool {
        match (self, copy) {
            (&Self::Whole(whole), &Value::Real(real)) => whole_of(real) != Some(whole),
            (&Self::Whole(whole), &Value::Single(real)) => whole_of(real.into()) != Some(whole),
            _ => false,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_true(&self) -> Result<bool, Fault> {
        let real = if let Self::Single(real) = *self { Some(real.into()) } else { self.to_real() };
        real.map(|real| real != 0.0).ok_or(Fault::Operand)
    }

    /// The condition of `?:`, where text is true unless it is empty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn chooses_first(&self) -> Result<bool, Fault> {
        if let Self::Text(text) = self { Ok(!text.is_empty()) } else { self.is_true() }
    }

    arithmetic!(sum + checked_add minus - checked_sub times * checked_mul);
    bitwise!(bit_and & bit_or | bit_xor ^);

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plus(self, other: Value<'_>) -> Result<Value<'static>, Fault> {
        match (&self, &other) {
            (Self::Text(_), Value::Text(_)) => self.join(other),
            _ => self.sum(other),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn over(self, other: Value<'_>) -> Result<Value<'static>, Fault> {
        Ok(Value::Real(self.number()? / other.number()?))
    }

    #[inline]
    pub fn join(self, other: Value<'_>) -> Result<Value<'static>, Fault> {
        Ok(Value::Text(Cow::Owned(self.into_text().into_owned() + &other.into_text())))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn negated(self) -> Result<Value<'static>, Fault> {
        Self::Whole(0).minus(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn complement(self) -> Result<Value<'static>, Fault> {
        Ok(Value::Whole(!self.bits()?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn equals(&self, other: &Value<'_>) -> Result<bool, Fault> {
        Ok(match (self, other) {
            (Self::Text(a), Value::Text(b)) => a == b,
            (Self::Variant(a, _), Value::Variant(b, _)) => a == b,
            (Self::Variant(name, _), Value::Text(text))
            | (Self::Text(text), Value::Variant(name, _)) => alike(name, text),
            _ => match self.numbers(other)? {
                Numbers::Whole(a, b) => a == b,
                Numbers::Real(a, b) => a == b || (a - b).abs() <= TOLERANCE,
            },
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is(&self, wanted: fn(Ordering) -> bool, other: &Value<'_>) -> Result<bool, Fault> {
        Ok(match (self, other) {
            (Self::Text(a), Value::Text(b)) => wanted(a.cmp(b)),
            _ => match self.numbers(other)? {
                Numbers::Whole(a, b) => wanted(a.cmp(&b)),
                Numbers::Real(a, b) => a.partial_cmp(&b).is_some_and(wanted),
            },
        })
    }

    /// Both, in the form in which they are compared.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn numbers(&self, other: &Value<'_>) -> Result<Numbers, Fault> {
        if let (Some(a), Some(b)) = (self.exact(), other.exact()) {
            return Ok(Numbers::Whole(a, b));
        }
        let reals = match (self, other) {
            (Self::Single(_), _) | (_, Value::Single(_)) => {
                self.to_single().map(f64::from).zip(other.to_single().map(f64::from))
            }
            _ => self.to_real().zip(other.to_real()),
        };
        reals.map(|(a, b)| Numbers::Real(a, b)).ok_or(Fault::Operand)
    }

    /// The whole number that it is, without a detour through a real one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn exact(&self) -> Option<i128> {
        match self {
            Self::Whole(whole) | Self::Variant(_, whole) => Some(*whole),
            Self::Real(_) | Self::Single(_) => None,
            Self::Text(text) => text.trim().parse().ok(),
        }
    }

    /// Whether a `Switch` takes this for `case`: as the same text or name, or else as the same number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_case(&self, case: &Value<'_>) -> bool {
        let is_same = match (self, case) {
            (Self::Text(a), Value::Text(b)) => a == b,
            (Self::Variant(..), Value::Variant(..)) => return self.equals(case) == Ok(true),
            (Self::Variant(..), Value::Text(_)) | (Self::Text(_), Value::Variant(..)) => {
                self.equals(case) == Ok(true)
            }
            _ => false,
        };
        is_same || self.numeral().zip(case.numeral()).is_some_and(|(a, b)| a.equals(&b) == Ok(true))
    }

    /// For a `Switch`, text is a number only if it is nothing else: not `true`, and not `5 `.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn numeral(&self) -> Option<Value<'static>> {
        match self {
            Self::Text(text) => {
                text.parse().map(Value::Whole).or_else(|_| text.parse().map(Value::Real)).ok()
            }
            number => Some(number.clone().owned()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn number(&self) -> Result<f64, Fault> {
        if let Self::Text(_) = self { None } else { self.to_real() }.ok_or(Fault::Operand)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bits(&self) -> Result<i128, Fault> {
        if let Self::Text(_) = self { None } else { self.to_whole() }.ok_or(Fault::Operand)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn to_real(&self) -> Option<f64> {
        match self {
            Self::Whole(whole) | Self::Variant(_, whole) => Some(*whole as f64),
            Self::Real(real) => Some(*real),
            Self::Single(real) => Some(as_written(*real)),
            Self::Text(text) => truth_of(text).map(f64::from).or_else(|| text.trim().parse().ok()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_single(&self) -> Option<f32> {
        if let Self::Single(real) = self { Some(*real) } else { self.to_real().map(|it| it as f32) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn to_whole(&self) -> Option<i128> {
        self.exact().or_else(|| whole_of(self.to_real()?))
    }

    /// A real number gets six decimals, as in BehaviorTree.CPP.
    #[inline]
    pub(super) fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Whole(whole) => whole.to_string().into(),
            Self::Real(real) => format!("{real:.6}").into(),
            Self::Single(real) => format!("{real:.6}").into(),
            Self::Text(text) => text,
            Self::Variant(name, _) => name.into(),
        }
    }

    /// The position of the variant that it stands for, by its name or else by its number.
    #[inline]
    pub fn variant(&self, names: &[&str], numbers: &[i128]) -> Option<usize> {
        let by_number =
            || self.to_whole().and_then(|whole| numbers.iter().position(|&it| it == whole));
        match self {
            Self::Text(text) => variant(names, text.trim()).or_else(by_number),
            Self::Variant(name, _) => variant(names, name),
            _ => by_number(),
        }
    }
}

/// The shortest decimal that an `f32` stands for: 36.6, and not 36.599998. Only so is `-heat == -36.6` true.
#[inline]
fn as_written(single: f32) -> f64 {
    /// Fewer digits come out the same as these.
    const LEAST_DIGITS: f64 = 10_u32.pow(f32::DIGITS - 1) as f64;
    /// The last power of ten that is exact.
    const MOST_SCALE: f64 = 1e22;

    let (exact, mut scale) = (f64::from(single), 1.0);
    let is_whole = !exact.is_finite() || exact.abs() > 1e18 || exact as i64 as f64 == exact;
    while !is_whole && scale <= MOST_SCALE {
        let digits = exact.abs() * scale;
        if digits >= LEAST_DIGITS {
            let decimal = ((digits + 0.5) as i64 as f64 / scale).copysign(exact);
            if decimal as f32 == single {
                return decimal;
            }
        }
        scale *= 10.0;
    }
    exact
}

#[inline]
pub(super) const fn whole_of(real: f64) -> Option<i128> {
    let whole = real as i128;
    if whole as f64 == real && whole != i128::MAX { Some(whole) } else { None }
}

fn truth_of(text: &str) -> Option<bool> {
    match text.trim() {
        "true" | "True" | "TRUE" => Some(true),
        "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}
