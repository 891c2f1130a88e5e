//! The numbers that the files write to a key.

use super::mention::Role;
use super::scopes::Slot;
use crate::literal::Literal;
use crate::script::{Binary, Expr, Form, Unary};

/// As the runtime's `Numbers`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Numbers {
    pub least: i128,
    pub most: i128,
    pub precision: u32,
}

impl Numbers {
    pub fn written_to(slot: &Slot<'_>) -> Self {
        let assigned = slot.roles().flat_map(|role| match role {
            Role::Assigned { value, .. } => literals(value),
            _ => Vec::new(),
        });
        slot.constants().map(Literal::of).chain(assigned).fold(Self::default(), Self::with)
    }

    pub fn fit_any_type(self) -> bool {
        self.least >= 0 && self.most <= i8::MAX.into() && self.precision == 0
    }

    fn with(self, literal: Literal) -> Self {
        match (literal.whole(), literal) {
            (Some(it), _) => Self { least: self.least.min(it), most: self.most.max(it), ..self },
            (None, Literal::Real(real)) => {
                let is_single = (real as f32).to_string() == real.to_string();
                let needed = if is_single { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
                Self { precision: self.precision.max(needed), ..self }
            }
            (None, _) => self,
        }
    }
}

/// The numbers that `value` can be, as far as they are written out, and the fractions that it adds.
fn literals(value: &Expr) -> Vec<Literal> {
    match &value.form {
        Form::Choose(operands) => operands[1..].iter().flat_map(literals).collect(),
        &Form::Whole(whole) => vec![Literal::Whole(whole)],
        &Form::Real(real) => vec![Literal::Real(real)],
        Form::Unary(Unary::Negate, operand) => match operand.form {
            Form::Whole(whole) => vec![Literal::Whole(whole.saturating_neg())],
            Form::Real(real) => vec![Literal::Real(-real)],
            _ => Vec::new(),
        },
        Form::Binary(Binary::Add | Binary::Subtract, operands) => {
            operands.iter().flat_map(literals).filter(|it| it.whole().is_none()).collect()
        }
        _ => Vec::new(),
    }
}
