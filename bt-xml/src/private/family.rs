//! Which type a key gets, of those that its scripts and ports would give it.
//!
//! The reader's `Type` says which of these rules to apply to what.

use alloc::string::String;
use core::marker::PhantomData;

use super::numbers::Numbers;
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

/// How a port or a script meets a key.
#[derive(Clone, Copy)]
pub enum Flow {
    Guess,
    Input,
    /// The text of the numbers that the files set it to.
    Literal,
    Assigned,
    Output,
    /// The type is that of another key, which is copied into it.
    Copy,
    /// The type is in reserve, in case no output's holds all that is written. These are the files' numbers.
    Spare(Numbers),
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
    pub const fn strongest(claims: &[Claim]) -> usize {
        let (mut best, mut index) = (0, 0);
        while index < claims.len() {
            let [rank, most] = [claims[index].rank(claims), claims[best].rank(claims)];
            if rank > most || (rank == most && claims[index].writes_more_than(claims[best])) {
                best = index;
            }
            index += 1;
        }
        if claims[best].family.is_number() && matches!(claims[best].flow, Flow::Output) {
            return Claim::holding_all(claims, best);
        }
        best
    }
}

/// A type that something in the files would give a key.
#[derive(Clone, Copy)]
pub struct Claim {
    pub family: Family,
    pub flow: Flow,
    /// Those that a port's type holds exactly.
    pub numbers: Numbers,
}

impl Claim {
    /// Whether a key of this family would round the 64-bit integers of an output.
    pub const fn are_rounded(mut all: &[Self], key: Family) -> bool {
        while let ([first, rest @ ..], Family::Real) = (all, key) {
            if matches!(first, Self { family: Family::Long | Family::Huge, flow: Flow::Output, .. })
            {
                return true;
            }
            all = rest;
        }
        false
    }

    /// The position of `best` if its type holds all that is written, and else of the first spare that does.
    const fn holding_all(all: &[Self], best: usize) -> usize {
        let (mut written, mut index) = (Numbers::NONE, 0);
        while index < all.len() {
            written = match all[index] {
                Self { flow: Flow::Spare(numbers), .. }
                | Self { flow: Flow::Output, numbers, .. } => written.and(numbers),
                // A copy that does not fit a whole number fails, but a real number would round it.
                Self { flow: Flow::Copy, numbers, .. } if all[best].numbers.precision > 0 => {
                    written.and(numbers)
                }
                _ => written,
            };
            index += 1;
        }
        index = 0;
        while index < all.len() && !all[best].numbers.hold(written) {
            let Self { flow, numbers, .. } = all[index];
            // Nothing holds both fractions and the largest whole numbers, and `f64` comes nearest.
            let is_best_real = numbers.precision > 0 && written.precision > 0;
            if matches!(flow, Flow::Spare(_)) && (numbers.hold(written) || is_best_real) {
                return if numbers.is(all[best].numbers) { best } else { index };
            }
            index += 1;
        }
        best
    }

    /// That of a script or a literal is the last of `all`.
    const fn rank(self, all: &[Self]) -> u8 {
        // A script may write 1 for `true`, but a port takes neither for the other.
        let is_at_odds = matches!(all, [.., Self { family, flow: Flow::Assigned, .. }] if !family.converts(self.family));
        match (self.family, self.flow) {
            (_, Flow::Copy | Flow::Spare(_)) => 0,
            (Family::Own, _) | (Family::Variant, Flow::Output | Flow::Assigned) => 9,
            (Family::Real, Flow::Output) => 8,
            (_, Flow::Output) => 7,
            (_, Flow::Input) if is_at_odds => 7,
            (Family::Text, Flow::Assigned) => 6,
            (_, Flow::Literal) if Self::has_text_reader(all) => 6,
            // To a script, the name of a variant is a number.
            (Family::Variant, _) => 5,
            (_, Flow::Assigned) => 4,
            // Each reader then parses what was written, and not what suits another.
            (_, Flow::Literal) if Self::readers_differ(all) => 3,
            (Family::Text, Flow::Input) | (_, Flow::Literal) => 0,
            (_, Flow::Input) => 2,
            (_, Flow::Guess) => 1,
        }
    }

    const fn has_text_reader(mut all: &[Self]) -> bool {
        while let [first, rest @ ..] = all {
            if matches!(first, Self { family: Family::Text, flow: Flow::Input, .. }) {
                return true;
            }
            all = rest;
        }
        false
    }

    const fn readers_differ(mut all: &[Self]) -> bool {
        while let [first, rest @ ..] = all {
            if let [second @ Self { flow: Flow::Input, .. }, ..] = rest
                && (first.family as u8 != second.family as u8 || !first.numbers.is(second.numbers))
            {
                return true;
            }
            all = rest;
        }
        false
    }

    const fn writes_more_than(self, other: Self) -> bool {
        matches!((self.flow, other.flow), (Flow::Output, Flow::Output))
            && other.family.is_number()
            && self.numbers.most > other.numbers.most
    }
}

/// The end of the message for a key for which [`Claim::are_rounded`].
pub const ROUNDED: &str = "an output gives it 64-bit integers, which that would round";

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
