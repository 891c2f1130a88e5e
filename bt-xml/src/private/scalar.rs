//! Truths, numbers and text: the types that convert into each other.

use alloc::string::String;

use super::family::Family;
use super::value::Value;

#[derive(Clone, Copy)]
pub enum Sort {
    Truth,
    Whole {
        least: i128,
        most: i128,
    },
    Real {
        most: f64,
    },
    Text,
    /// With their names.
    Variants(&'static [&'static str]),
    /// Only of literals.
    Duration,
}

/// What a script can read.
#[diagnostic::on_unimplemented(
    message = "a script cannot compute with a `{Self}`",
    label = "a script in this file names a constant of that type",
    note = "it can be compared with, or assigned to, a key that `keys {{ .. }}` gives the same type"
)]
pub trait Operand {
    /// As many bytes as the number of its `Family`.
    type Tag;

    const SORT: Sort;

    fn value(&self) -> Value<'_>;
}

pub trait Scalar: Operand + Sized {
    const FAMILY: Family;
    /// What a file should write for it.
    const ADVICE: &'static str;

    fn from_value(value: Value<'_>) -> Option<Self>;
}

macro_rules! scalar {
    ($ty:ty, $family:ident, $sort:expr, $advice:expr, |$this:ident| $value:expr, |$other:ident| $from:expr) => {
        #[diagnostic::do_not_recommend]
        impl Operand for $ty {
            type Tag = [u8; Family::$family as usize];

            const SORT: Sort = $sort;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn value(&self) -> Value<'_> {
                let $this = self;
                $value
            }
        }

        impl Scalar for $ty {
            const FAMILY: Family = Family::$family;
            const ADVICE: &'static str = $advice;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_value($other: Value<'_>) -> Option<Self> {
                $from
            }
        }
    };
}

macro_rules! whole {
    ($family:ident: $($ty:ty),*) => {$(
        scalar!(
            $ty,
            $family,
            Sort::Whole { least: Self::MIN as i128, most: Self::MAX as i128 },
            concat!("a whole number that fits `", stringify!($ty), "`"),
            |whole| Value::Whole(*whole as i128),
            |value| value.to_whole()?.try_into().ok()
        );
    )*};
}

whole!(Whole: i8, i16, i32, isize, u8, u16, u32, usize);
whole!(Long: i64);
whole!(Huge: u64, i128);
scalar!(bool, Truth, Sort::Truth, "`true` or `false`", |truth| Value::truth(*truth), |value| {
    value.to_whole().filter(|whole| matches!(whole, 0 | 1)).map(|whole| whole == 1)
});
scalar!(
    f64,
    Real,
    Sort::Real { most: Self::MAX },
    "a number",
    |real| Value::Real(*real),
    |value| value.to_real()
);
scalar!(
    f32,
    Real,
    Sort::Real { most: Self::MAX as f64 },
    "a number that fits `f32`",
    |real| Value::Single(*real),
    |value| match value {
        Value::Single(real) => Some(real),
        _ => value.to_real().filter(|&it| fits(it, Self::MAX.into())).map(|real| real as Self),
    }
);
scalar!(String, Text, Sort::Text, "text", |text| Value::text(text), |value| {
    Some(value.into_text().into_owned())
});

#[diagnostic::do_not_recommend]
impl Operand for &str {
    type Tag = [u8; Family::Text as usize];

    const SORT: Sort = Sort::Text;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&self) -> Value<'_> {
        Value::text(self)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) const fn fits(real: f64, most: f64) -> bool {
    real.abs() <= most || !real.is_finite()
}
