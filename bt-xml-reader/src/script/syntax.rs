use crate::literal::{Plain, is_name};
use crate::source::Place;

pub struct Script {
    /// At least one. The last gives the value.
    pub statements: Vec<Expr>,
}

pub struct Expr {
    pub form: Form,
    /// The operator, or all of a name or literal.
    pub place: Place,
    pub height: usize,
}

pub enum Form {
    Truth(bool),
    Whole(i128),
    Real(f64),
    Text(String),
    Key(String),
    /// A name in capitals that is no key. The parser takes every name for a key.
    Constant(String),
    /// A name such as `Dock` that is no key, and that is compared with a key or assigned to one. It is
    /// a variant of that key's type, or else a constant.
    Name(String),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// A chain, such as `a < b <= c`, with one operand more than it has comparisons.
    Compare(Vec<Comparison>, Vec<Expr>),
    /// `condition ? a : b`.
    Choose(Box<[Expr; 3]>),
    /// `a += b` is held as `a = a + b`.
    Assign {
        key: String,
        value: Box<Expr>,
        /// Whether its sign is `=`, which could be a slip for `==`.
        is_plain: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unary {
    Negate,
    Complement,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Join,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Binary {
    pub fn needs_numbers(self) -> bool {
        !matches!(self, Self::Add | Self::Join | Self::And | Self::Or)
    }
}

impl Expr {
    pub fn operands(&self) -> &[Self] {
        match &self.form {
            Form::Unary(_, only) | Form::Assign { value: only, .. } => std::slice::from_ref(only),
            Form::Binary(_, operands) => &operands[..],
            Form::Choose(operands) => &operands[..],
            Form::Compare(_, operands) => operands,
            _ => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Self] {
        match &mut self.form {
            Form::Unary(_, only) | Form::Assign { value: only, .. } => std::slice::from_mut(only),
            Form::Binary(_, operands) => &mut operands[..],
            Form::Choose(operands) => &mut operands[..],
            Form::Compare(_, operands) => operands,
            _ => &mut [],
        }
    }

    /// This and all within it.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let expr = pending.pop()?;
            pending.extend(expr.operands());
            Some(expr)
        })
    }

    /// Visits this and all within it, parents first.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        self.operands_mut().iter_mut().for_each(|operand| operand.visit_mut(visit));
    }

    pub fn text(&self) -> Option<&str> {
        if let Form::Text(text) = &self.form { Some(text) } else { None }
    }

    /// Whether it is a comparison other than one `==` or `!=`.
    pub fn is_ordering(&self) -> bool {
        let Form::Compare(signs, _) = &self.form else { return false };
        !matches!(signs[..], [Comparison::Equal | Comparison::Unequal])
    }

    /// Whether a key that is compared with it should be a number.
    pub fn is_numeric(&self) -> bool {
        matches!(self.form, Form::Constant(_) | Form::Name(_))
            || self.plain_type().is_some_and(Plain::is_number)
    }

    /// A key among the other `sides` of a comparison, and if possible not one that is named like a variant.
    pub fn peer_key<'a>(&self, sides: &'a [Self]) -> Option<&'a str> {
        let keys = sides.iter().filter_map(|side| match &side.form {
            Form::Key(key) if !std::ptr::eq(side, self) => Some(key.as_str()),
            _ => None,
        });
        keys.min_by_key(|key| is_name(key))
    }

    pub fn assigns(&self) -> bool {
        matches!(self.form, Form::Assign { .. }) || self.operands().iter().any(Self::assigns)
    }

    /// The type, where it depends on no key or constant. Arithmetic is real, as in BehaviorTree.CPP.
    pub fn plain_type(&self) -> Option<Plain> {
        Some(match &self.form {
            Form::Truth(_) | Form::Compare(..) | Form::Unary(Unary::Not, _) => Plain::Bool,
            Form::Binary(Binary::And | Binary::Or, _) => Plain::Bool,
            Form::Whole(_) => Plain::I64,
            Form::Text(_) | Form::Binary(Binary::Join, _) => Plain::String,
            Form::Binary(Binary::Add, operands) => {
                match operands.iter().find_map(Self::plain_type)? {
                    Plain::String => Plain::String,
                    _ => Plain::F64,
                }
            }
            Form::Real(_) | Form::Unary(..) | Form::Binary(..) => Plain::F64,
            Form::Choose(operands) => {
                match (operands[1].plain_type()?, operands[2].plain_type()?) {
                    (first, second) if first == second => first,
                    (Plain::String, _) | (_, Plain::String) => Plain::String,
                    _ => Plain::F64,
                }
            }
            Form::Assign { value, .. } => value.plain_type()?,
            Form::Key(_) | Form::Constant(_) | Form::Name(_) => return None,
        })
    }
}
