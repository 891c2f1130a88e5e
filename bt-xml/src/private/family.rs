//! Which type a key gets, of those that its scripts and ports would give it.
//!
//! The reader's `Type` says which of these rules to apply to what.

use alloc::string::String;
use core::marker::PhantomData;

use super::port::{Direction, NO_PORT, Port};

/// The numbers are in order of width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Truth,
    /// Whole numbers that an `f64` holds exactly.
    Whole,
    /// `i64`.
    Long,
    /// `u64` and `i128`.
    Huge,
    Real,
    Text,
    /// An enum that derives `XmlEnum`.
    Variant,
    /// Converts into no other.
    Own,
}

/// How a port or a script meets a key, from the weakest claim on its type.
#[derive(Clone, Copy)]
pub enum Flow {
    Guess,
    Input,
    Assigned,
    Output,
}

impl Family {
    pub const fn is_number(self) -> bool {
        matches!(self, Self::Whole | Self::Long | Self::Huge | Self::Real)
    }

    /// That of the result of arithmetic. It is real, as in BehaviorTree.CPP, unless that would round.
    pub const fn computed(joins: bool, mut operands: &[Self]) -> Self {
        let mut result = Self::Whole;
        while let [operand, others @ ..] = operands {
            if joins && matches!(operand, Self::Text) {
                return Self::Text;
            }
            (result, operands) = (result.widened(&[*operand]), others);
        }
        if matches!(result, Self::Whole) { Self::Real } else { result }
    }

    /// That of a key which is first given `self`, and later `others`.
    pub const fn widened(mut self, mut others: &[Self]) -> Self {
        while let [other, rest @ ..] = others {
            if self.is_number() && other.is_number() && *other as u8 > self as u8 {
                self = *other;
            }
            others = rest;
        }
        self
    }

    /// Whether ports of the two may share a key, if their types differ.
    pub const fn converts(self, other: Self) -> bool {
        match (self, other) {
            (Self::Own, _) | (_, Self::Own) | (Self::Variant, Self::Variant) => false,
            (Self::Truth, other) | (other, Self::Truth) => {
                matches!(other, Self::Truth | Self::Text)
            }
            _ => true,
        }
    }

    /// The position of the claim that gives a key its type. What writes a key decides, and readers
    /// convert, so text that is only read has the least say.
    pub const fn strongest(claims: &[(Self, Flow)]) -> usize {
        let (mut best, mut most, mut index) = (0, 0, 0);
        while index < claims.len() {
            let (family, flow) = claims[index];
            // A script may write 1 for `true`, but a port takes neither for the other.
            let is_at_odds =
                matches!(claims, [.., (last, Flow::Assigned)] if !last.converts(family));
            let rank = match (family, flow) {
                (Self::Own | Self::Variant, _) => 6,
                (Self::Real, Flow::Output) => 5,
                (_, Flow::Output) => 4,
                (_, Flow::Input) if is_at_odds => 4,
                (_, Flow::Assigned) => 3,
                (Self::Text, Flow::Input) => 0,
                (_, Flow::Input) => 2,
                (_, Flow::Guess) => 1,
            };
            if rank > most {
                (best, most) = (index, rank);
            }
            index += 1;
        }
        best
    }
}

pub const fn flow_of(ports: &[Port], index: usize) -> Flow {
    if index == NO_PORT || matches!(ports[index].direction, Direction::Input) {
        Flow::Input
    } else {
        Flow::Output
    }
}

/// Names a type by constants.
pub trait Picked {
    type Type;
}

/// The type that a script gives a key, by its `Family`.
pub struct Pick<const FAMILY: usize>;

macro_rules! pick {
    ($($family:ident $ty:ty),*) => {$(
        impl Picked for Pick<{ Family::$family as usize }> {
            type Type = $ty;
        }
    )*};
}

pick!(Truth bool, Whole i64, Long i64, Huge i128, Real f64, Text String, Variant i64, Own String);

pub const PICKED_NAMES: [&str; 8] =
    ["bool", "i64", "i64", "i128", "f64", "String", "i64", "String"];

pub struct Either<const IS_FIRST: bool, A, B>(PhantomData<(A, B)>);

impl<A, B> Picked for Either<true, A, B> {
    type Type = A;
}

impl<A, B> Picked for Either<false, A, B> {
    type Type = B;
}
