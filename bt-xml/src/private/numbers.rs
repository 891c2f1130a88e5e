//! Which numbers a type holds, or a file writes.

use super::scalar::Sort;

/// All numbers between two.
#[derive(Clone, Copy)]
pub struct Numbers {
    pub least: i128,
    pub most: i128,
    /// The binary digits of the fractions among them, or 0 if there are none.
    pub precision: u32,
}

impl Numbers {
    pub const NONE: Self = Self { least: 0, most: 0, precision: 0 };

    /// For a real type, those among which it misses no whole one.
    pub(super) const fn of(sort: Sort) -> Self {
        match sort {
            Sort::Whole { least, most } => Self { least, most, precision: 0 },
            Sort::Real { most } => {
                let is_single = most <= f32::MAX as f64;
                let precision = if is_single { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
                Self { least: -(1 << precision), most: 1 << precision, precision }
            }
            _ => Self::NONE,
        }
    }

    pub(super) const fn and(self, other: Self) -> Self {
        Self {
            least: if self.least < other.least { self.least } else { other.least },
            most: if self.most > other.most { self.most } else { other.most },
            precision: if self.precision > other.precision {
                self.precision
            } else {
                other.precision
            },
        }
    }

    pub(super) const fn hold(self, other: Self) -> bool {
        self.and(other).is(self)
    }

    pub(super) const fn is(self, other: Self) -> bool {
        self.least == other.least && self.most == other.most && self.precision == other.precision
    }
}
