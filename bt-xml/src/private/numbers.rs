//! Which numbers a type holds, or a file writes.

use super::scalar::Sort;

/// All numbers between two.
#[derive(Clone, Copy)]
pub struct Numbers {
    pub least: i128,
    pub most: i128,
    pub has_fractions: bool,
}

impl Numbers {
    pub const NONE: Self = Self { least: 0, most: 0, has_fractions: false };

    /// For a real type, those among which it misses no whole one.
    pub(super) const fn of(sort: Sort) -> Self {
        match sort {
            Sort::Whole { least, most } => Self { least, most, has_fractions: false },
            Sort::Real { most } => {
                let is_single = most <= f32::MAX as f64;
                let most = 1 << if is_single { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
                Self { least: -most, most, has_fractions: true }
            }
            _ => Self::NONE,
        }
    }

    pub(super) const fn and(self, other: Self) -> Self {
        Self {
            least: if self.least < other.least { self.least } else { other.least },
            most: if self.most > other.most { self.most } else { other.most },
            has_fractions: self.has_fractions || other.has_fractions,
        }
    }

    pub(super) const fn hold(self, other: Self) -> bool {
        self.and(other).is(self)
    }

    pub(super) const fn is(self, other: Self) -> bool {
        self.least == other.least
            && self.most == other.most
            && self.has_fractions == other.has_fractions
    }
}
