//! Precedence climbing, from assignment, the loosest, to the prefix operators.

use std::ops::Range;

use super::lex::{Spanned, Token, tokens};
use super::syntax::{Binary, Comparison, Expr, Form, Script, Unary};
use crate::limits::{MAX_NESTING, MAX_SCRIPT_BYTES};
use crate::literal::{Literal, Plain};
use crate::source::{Place, brief};

type Parsed<T> = Result<T, (Place, String)>;

const COMPARISON: u8 = 3;
const PREFIX: u8 = 8;

/// `locate` says where a part of `text` is written.
pub fn parse(text: &str, locate: &dyn Fn(Range<usize>) -> Place) -> Parsed<Script> {
    if text.len() > MAX_SCRIPT_BYTES {
        let limit = format!("a script has at most {} KB", MAX_SCRIPT_BYTES >> 10);
        return Err((locate(0..0), format!("{limit}; split this among several `<Script>`s")));
    }
    let tokens = tokens(text).map_err(|(message, part)| (locate(part), message))?;
    let mut parser = Parser { text, tokens, at: 0, depth: 0, locate };
    let mut statements = vec![parser.expression()?];
    while parser.peek() != Token::End {
        if !parser.eat(";") && !parser.begins_line() {
            return Err(parser.unexpected("an operator, or `;` between statements"));
        }
        while parser.eat(";") {}
        if parser.peek() != Token::End {
            statements.push(parser.expression()?);
        }
    }
    Ok(Script { statements })
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Spanned<Token<'a>>>,
    at: usize,
    depth: usize,
    locate: &'a dyn Fn(Range<usize>) -> Place,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.at].0
    }

    fn place(&self) -> Place {
        (self.locate)(self.tokens[self.at].1.clone())
    }

    fn begins_line(&self) -> bool {
        self.text[self.tokens[self.at - 1].1.end..self.tokens[self.at].1.start].contains('\n')
    }

    fn eat(&mut self, sign: &'static str) -> bool {
        let is_next = self.peek() == Token::Sign(sign);
        self.at += usize::from(is_next);
        is_next
    }

    fn unexpected(&self, wanted: &str) -> (Place, String) {
        let message = match &self.text[self.tokens[self.at].1.clone()] {
            "" => format!("the script ends too soon: expected {wanted}"),
            "and" => "write `&&` for `and`".to_owned(),
            "or" => "write `||` for `or`".to_owned(),
            found => format!("expected {wanted}, and found `{}`", brief(found)),
        };
        (self.place(), message)
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        self.depth += 1;
        let parsed =
            if self.depth > MAX_NESTING { Err(too_deep(self.place())) } else { parse(self) };
        self.depth -= 1;
        parsed
    }

    fn expression(&mut self) -> Parsed<Expr> {
        self.nested(Self::assignment)
    }

    fn assignment(&mut self) -> Parsed<Expr> {
        let target = self.choice()?;
        let place = self.place();
        let is_plain = matches!(self.peek(), Token::Sign("="));
        let operator = match self.peek() {
            Token::Sign(":=" | "=") => None,
            Token::Sign("+=") => Some(Binary::Add),
            Token::Sign("-=") => Some(Binary::Subtract),
            Token::Sign("*=") => Some(Binary::Multiply),
            Token::Sign("/=") => Some(Binary::Divide),
            _ => return Ok(target),
        };
        let Form::Key(key) = &target.form else {
            return Err((place, "only a key can be assigned to; to compare, write `==`".into()));
        };
        let (key, key_place) = (key.clone(), target.place);
        self.at += 1;
        let mut value = self.expression()?;
        if let Some(operator) = operator {
            value = build(Form::Binary(operator, Box::new([target, value])), place)?;
        }
        build(Form::Assign { key, value: Box::new(value), is_plain }, key_place)
    }

    fn choice(&mut self) -> Parsed<Expr> {
        let condition = self.binary(0)?;
        let place = self.place();
        if !self.eat("?") {
            return Ok(condition);
        }
        let first = self.expression()?;
        if !self.eat(":") {
            return Err(self.unexpected("`:` and the value for when the condition is false"));
        }
        let second = self.nested(Self::choice)?;
        build(Form::Choose(Box::new([condition, first, second])), place)
    }

    /// Takes the operators that bind more tightly than `level`.
    fn binary(&mut self, level: u8) -> Parsed<Expr> {
        let mut left = self.operand()?;
        loop {
            let place = self.place();
            if level < COMPARISON && comparison(self.peek()).is_some() {
                let (mut comparisons, mut operands) = (Vec::new(), vec![left]);
                while let Some(comparison) = comparison(self.peek()) {
                    self.at += 1;
                    comparisons.push(comparison);
                    operands.push(self.nested(|parser| parser.binary(COMPARISON))?);
                }
                left = build(Form::Compare(comparisons, operands), place)?;
            } else if let Some((operator, own)) = binary(self.peek()).filter(|it| it.1 > level) {
                self.at += 1;
                let right = self.nested(|parser| parser.binary(own))?;
                left = build(Form::Binary(operator, Box::new([left, right])), place)?;
            } else {
                return Ok(left);
            }
        }
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let place = self.place();
        let form = match self.peek() {
            Token::Whole(whole) => Form::Whole(whole.into()),
            Token::Real(real) => Form::Real(real),
            Token::Text(text) => Form::Text(text.to_owned()),
            Token::Name(name) => match Literal::of(name) {
                Literal::Truth(truth) => Form::Truth(truth),
                _ => Form::Key(name.to_owned()),
            },
            Token::Sign("-") => return self.prefixed(Unary::Negate),
            Token::Sign("~") => return self.prefixed(Unary::Complement),
            Token::Sign("!") => return self.prefixed(Unary::Not),
            Token::Sign("(") => {
                self.at += 1;
                let inner = self.expression()?;
                return if self.eat(")") { Ok(inner) } else { Err(self.unexpected("`)`")) };
            }
            _ => return Err(self.unexpected("a key, a number or text in quotes")),
        };
        self.at += 1;
        build(form, place)
    }

    fn prefixed(&mut self, operator: Unary) -> Parsed<Expr> {
        let place = self.place();
        self.at += 1;
        let operand = self.nested(|parser| parser.binary(PREFIX))?;
        let form = match (operator, &operand.form) {
            (Unary::Negate, &Form::Whole(whole)) => Form::Whole(-whole),
            (Unary::Negate, &Form::Real(real)) => Form::Real(-real),
            _ => Form::Unary(operator, Box::new(operand)),
        };
        build(form, place)
    }
}

fn binary(token: Token<'_>) -> Option<(Binary, u8)> {
    let Token::Sign(sign) = token else { return None };
    Some(match sign {
        "||" => (Binary::Or, 1),
        "&&" => (Binary::And, 2),
        "|" => (Binary::BitOr, 4),
        "^" => (Binary::BitXor, 4),
        "&" => (Binary::BitAnd, 5),
        "+" => (Binary::Add, 6),
        "-" => (Binary::Subtract, 6),
        ".." => (Binary::Join, 6),
        "*" => (Binary::Multiply, 7),
        "/" => (Binary::Divide, 7),
        _ => return None,
    })
}

fn comparison(token: Token<'_>) -> Option<Comparison> {
    let Token::Sign(sign) = token else { return None };
    Some(match sign {
        "==" => Comparison::Equal,
        "!=" => Comparison::Unequal,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        _ => return None,
    })
}

/// Refuses what is too deep, and arithmetic that could never work.
fn build(form: Form, place: Place) -> Parsed<Expr> {
    let mut expr = Expr { form, place, height: 0 };
    let operands = expr.operands();
    let links = if matches!(expr.form, Form::Compare(..)) { operands.len() - 1 } else { 1 };
    let height = links + operands.iter().map(|operand| operand.height).max().unwrap_or(0);
    let count = |wanted: fn(Plain) -> bool| {
        operands.iter().filter(|operand| operand.plain_type().is_some_and(wanted)).count()
    };
    let texts = count(|ty| ty == Plain::String);
    let misuses_text = match expr.form {
        Form::Unary(operator, _) => operator != Unary::Not && texts > 0,
        Form::Binary(Binary::Add, _) => texts > 0 && count(|ty| ty != Plain::String) > 0,
        Form::Binary(operator, _) => operator.needs_numbers() && texts > 0,
        _ => false,
    };
    if height > MAX_NESTING {
        return Err(too_deep(place));
    } else if misuses_text {
        return Err((place, "this needs numbers, and has text; to join text, write `..`".into()));
    }
    expr.height = height;
    Ok(expr)
}

fn too_deep(place: Place) -> (Place, String) {
    (place, format!("operators nest at most {MAX_NESTING} deep; split this into statements"))
}
