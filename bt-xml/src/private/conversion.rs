//! Values on their way between a key and a port, another key or a constant.

use super::fault::Fault;
use super::literal::Literal;
use super::scalar::{Operand, Scalar, Sort};

/// Each gives `None` for a value that does not fit.
pub struct Conversion<A, B> {
    /// Whether ports of the two types may share a key.
    pub converts: bool,
    pub copies: bool,
    pub(super) copy: fn(&A) -> Option<B>,
    /// A copy that rounds no whole number. Only a user's port asks for that, by its type.
    pub(super) exact: fn(&A) -> Option<B>,
    /// Leaves a value that does not fit where it is.
    pub(super) take: fn(&mut Option<A>) -> Option<B>,
}

impl<A, B> Clone for Conversion<A, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A, B> Copy for Conversion<A, B> {}

/// A [`Conversion`], or what stands for one where the types are not known together.
pub trait Convert<A, B> {
    fn copy(&self, value: &A) -> Option<B>;
    fn take(&self, value: &mut Option<A>) -> Option<B>;
}

impl<A, B> Convert<A, B> for Conversion<A, B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy(&self, value: &A) -> Option<B> {
        (self.copy)(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&self, value: &mut Option<A>) -> Option<B> {
        (self.take)(value)
    }
}

impl<A, B> Conversion<A, B> {
    const NONE: Self =
        Self { converts: false, copies: false, copy: |_| None, exact: |_| None, take: |_| None };

    /// The first that was found.
    pub const fn among(found: [Option<Self>; 3]) -> Self {
        match found {
            [Some(it), ..] | [_, Some(it), _] | [.., Some(it)] => it,
            _ => Self::NONE,
        }
    }
}

impl<T> Conversion<T, T> {
    pub(super) const MOVED: Self = Self { converts: true, take: Option::take, ..Self::NONE };
}

impl<T: Clone> Conversion<T, T> {
    pub(super) const CLONED: Self = Self {
        copies: true,
        copy: |it| Some(it.clone()),
        exact: |it| Some(it.clone()),
        ..Self::MOVED
    };
}

impl<A: Scalar, B: Scalar> Conversion<A, B> {
    pub(super) const SCALARS: Self = Self {
        converts: A::FAMILY.converts(B::FAMILY),
        copies: true,
        copy: |it| B::from_value(it.value()),
        exact: |it| B::from_value(it.value()).filter(|new| !it.value().is_rounded_to(&new.value())),
        take: |it| B::from_value(it.as_ref()?.value()).inspect(|_| *it = None),
    };
}

/// A key's value and a constant, whose type the macro cannot name. The inherent methods are for
/// scalars, and those of the traits for two values of any one type.
pub struct Pair<A, B>(pub A, pub B);

impl<A: Operand, B: Operand> Pair<&A, &B> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn equals(self, names: &[Literal]) -> Result<bool, Fault> {
        let names = if matches!(B::SORT, Sort::Text) { &[] } else { names };
        Literal::numbered(names, self.0.value()).equals(&self.1.value())
    }
}

impl<A: Scalar, B: Operand> Pair<Option<A>, B> {
    /// The constant as a value of the first type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn converted(self) -> Option<A> {
        A::from_value(self.1.value())
    }
}

pub trait EqualsAsIs {
    fn equals(self, names: &[Literal]) -> Result<bool, Fault>;
}

impl<T: PartialEq> EqualsAsIs for Pair<&T, &T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn equals(self, _: &[Literal]) -> Result<bool, Fault> {
        Ok(self.0 == self.1)
    }
}

pub trait ConvertedAsIs<T> {
    fn converted(self) -> Option<T>;
}

impl<T> ConvertedAsIs<T> for Pair<Option<T>, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn converted(self) -> Option<T> {
        Some(self.1)
    }
}
