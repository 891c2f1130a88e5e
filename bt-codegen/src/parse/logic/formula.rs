//! One rule's formula or table, as nodes.

use std::collections::BTreeMap;

use heck::ToSnakeCase;
use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};
use unicode_ident::{is_xid_continue, is_xid_start};

use super::lex::{Lexed, Lexeme, Symbol};
use crate::errors::Errors;
use crate::parse::limits::Budget;
use crate::parse::{cursor, literals, scan, text};
use crate::syntax::Outcome::{Failure, Success};
use crate::syntax::{Body, Node, Op, Outcome, Role, Row, Text};

/// Each method gives `None` after it has reported a mistake.
pub struct Formulas<'a> {
    rule: &'a Ident,
    rules: &'a BTreeMap<String, usize>,
    budget: &'a mut Budget,
    errors: &'a mut Errors,
    lexed: Lexed,
    next: usize,
    depth: usize,
}

impl<'a> Formulas<'a> {
    pub fn new(
        rule: &'a Ident,
        rules: &'a BTreeMap<String, usize>,
        budget: &'a mut Budget,
        errors: &'a mut Errors,
    ) -> Self {
        Self { rule, rules, budget, errors, lexed: Lexed::default(), next: 0, depth: 0 }
    }

    /// `{"And"; "A"; "B"}`, whose entries are formulas or tables.
    pub fn table(&mut self, table: &Group) -> Option<Node> {
        let tokens = cursor::tokens(table.stream());
        let mut entries = tokens.split(scan::is_separator).filter(|entry| !entry.is_empty());
        let head = entries.next().unwrap_or_default();
        let span = head.first().map_or(table.span(), TokenTree::span);
        let operator = match head {
            [word] => literals::string(word).unwrap_or_else(|| word.to_string()),
            _ => String::new(),
        };
        let goes_on = match operator.trim() {
            "And" => Success,
            "Or" => Failure,
            _ => return self.fail(span, "a table begins with `\"And\"` or `\"Or\"`"),
        };
        let entry = |this: &mut Self, entry: &[TokenTree]| match entry {
            [TokenTree::Group(inner)] if inner.delimiter() == Delimiter::Brace => this.table(inner),
            _ => this.formula(entry),
        };
        let children: Vec<_> =
            entries.map(|each| self.nested(span, |this| entry(this, each))).collect();
        if children.is_empty() {
            return self.fail(span, "a table needs entries: `{\"And\"; \"IsHungry\"; \"[Eat]\"}`");
        }
        self.chain(goes_on, children.into_iter().collect::<Option<_>>()?, span)
    }

    pub fn formula(&mut self, tokens: &[TokenTree]) -> Option<Node> {
        (self.lexed, self.next) = (Lexed::new(tokens), 0);
        if self.lexed.lexemes.is_empty() {
            let span = tokens.first().map_or(self.rule.span(), TokenTree::span);
            return self.fail(span, "there is nothing here: write words, as in `IsHungry & [Eat]`");
        }
        let node = self.operands('|')?;
        if self.peek().is_some() { self.unexpected() } else { Some(node) }
    }

    /// One or more operands with `operator` between them.
    fn operands(&mut self, operator: char) -> Option<Node> {
        let mut operands = Vec::new();
        loop {
            operands.push(if operator == '|' { self.operands('&')? } else { self.operand()? });
            if !self.eat(operator) {
                break;
            }
        }
        if operands.len() == 1 {
            return operands.pop();
        }
        let span = operands.first()?.span;
        self.chain(if operator == '|' { Failure } else { Success }, operands, span)
    }

    fn operand(&mut self) -> Option<Node> {
        let at = self.next;
        let (symbol, span) = match self.peek() {
            Some(Lexeme { symbol, span, .. }) => (symbol.clone(), *span),
            None => return self.fail_at(at - 1, "expected a word after this, or remove it"),
        };
        self.next += 1;
        match symbol {
            Symbol::Word(word) => match self.rules.get(&word) {
                Some(&index) => self.node(Op::Rule(index as Row), "Rule", word, span, Vec::new()),
                None => {
                    let method = self.method(&word, at)?;
                    let mut node = self.node(Op::Word, "If", word, span, Vec::new())?;
                    node.code.change(Role::Condition, Body::Word(method));
                    Some(node)
                }
            },
            Symbol::Sign('!') => {
                let child = self.nested(span, Self::operand)?;
                let op = Op::Map { success: Failure, failure: Success };
                self.node(op, "Invert", "not".to_owned(), span, vec![child])
            }
            Symbol::Sign('(') => {
                let inner = self.nested(span, |this| this.operands('|'))?;
                match self.peek() {
                    None => self.fail_at(at, "this `(` is never closed: add its `)`"),
                    Some(_) => {
                        if self.eat(')') {
                            Some(inner)
                        } else {
                            self.unexpected()
                        }
                    }
                }
            }
            Symbol::Sign('[') => self.action(at),
            Symbol::Sign(sign @ ('&' | '|' | ')')) => {
                self.fail_at(at, &format!("expected a word before this `{sign}`"))
            }
            Symbol::Sign(_) => {
                self.next = at;
                self.unexpected()
            }
        }
    }

    /// What follows the `[` at `open`.
    fn action(&mut self, open: usize) -> Option<Node> {
        let Some(Lexeme { symbol: Symbol::Word(word), span, .. }) = self.peek() else {
            return self.fail_at(open, "expected one word in these brackets: `[Eat]`");
        };
        let (word, span) = (word.clone(), *span);
        self.next += 1;
        if !self.eat(']') {
            return self
                .fail_at(open, &format!("this `[` needs its `]` after one word: `[{word}]`"));
        }
        let method = self.method(&word, open + 1)?;
        let mut node = self.node(Op::Decide, "Do", format!("[{word}]"), span, Vec::new())?;
        node.code.change(Role::Work, Body::Decision(method));
        Some(node)
    }

    fn method(&mut self, word: &str, at: usize) -> Option<Ident> {
        let name = word.to_snake_case();
        let is_name = word.chars().all(is_xid_continue)
            && name.starts_with(is_xid_start)
            && name.chars().all(is_xid_continue)
            && !["self", "super", "crate"].contains(&name.as_str());
        if !is_name {
            return self.fail_at(
                at,
                &format!("`{word}` cannot name a method: write a word like `IsHungry`"),
            );
        }
        let span = self.lexed.lexemes[at].span;
        let plain = Ident::new(&name, span);
        let is_keyword = name == "gen" || syn::parse2::<Ident>(quote::quote!(#plain)).is_err();
        Some(if is_keyword { Ident::new_raw(&name, span) } else { plain })
    }

    fn chain(&mut self, goes_on: Outcome, children: Vec<Node>, span: Span) -> Option<Node> {
        let (kind, source) =
            if goes_on == Success { ("Sequence", "and") } else { ("Fallback", "or") };
        self.node(Op::chain(goes_on), kind, source.to_owned(), span, children)
    }

    fn node(
        &mut self,
        op: Op,
        kind: &'static str,
        source: String,
        span: Span,
        children: Vec<Node>,
    ) -> Option<Node> {
        let text = Text { kind, source: text::cut(&source), ..Text::default() };
        self.budget
            .admits(self.depth, span, self.errors)
            .then(|| Node { children, ..Node::new(op, span, text) })
    }

    fn nested(
        &mut self,
        span: Span,
        parse: impl FnOnce(&mut Self) -> Option<Node>,
    ) -> Option<Node> {
        self.depth += 1;
        let node =
            self.budget.reaches(self.depth, span, self.errors).then(|| parse(self)).flatten();
        self.depth -= 1;
        node
    }

    fn peek(&self) -> Option<&Lexeme> {
        self.lexed.lexemes.get(self.next)
    }

    fn eat(&mut self, sign: char) -> bool {
        let found = self.peek().is_some_and(|next| next.symbol == Symbol::Sign(sign));
        self.next += usize::from(found);
        found
    }

    fn unexpected<T>(&mut self) -> Option<T> {
        let after_word =
            self.next > 0 && matches!(self.lexed.lexemes[self.next - 1].symbol, Symbol::Word(_));
        let message = match self.peek()?.symbol {
            Symbol::Sign('(') if after_word => {
                "a word takes no arguments: remove the brackets".into()
            }
            Symbol::Word(_) | Symbol::Sign('(' | '[' | '!') => {
                "expected `&` or `|` before this".into()
            }
            Symbol::Sign(close @ (')' | ']')) => {
                format!("this `{close}` closes nothing: remove it")
            }
            Symbol::Sign(other) => {
                format!(
                    "`{}` has no meaning here: the operators are `!`, `&` and `|`",
                    other.escape_debug()
                )
            }
        };
        self.fail_at(self.next, &message)
    }

    fn fail_at<T>(&mut self, at: usize, message: &str) -> Option<T> {
        let Lexeme { span, place, .. } = self.lexed.lexemes[at];
        let excerpt = place.map(|place| self.lexed.excerpt(place)).unwrap_or_default();
        self.fail(span, &format!("{message}{excerpt}"))
    }

    fn fail<T>(&mut self, span: Span, message: &str) -> Option<T> {
        self.errors.at(span, format!("in the rule `{}`: {message}", self.rule));
        None
    }
}
