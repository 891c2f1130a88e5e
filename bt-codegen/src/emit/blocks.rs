//! Blocks: their steps, their exits, and the patterns in those.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;

use super::emitter::{Emitter, ident, index, number};
use super::enums::{PAGE, fields};
use crate::plan::{Block, EnumId, Exit, Pattern, Step, Value, VariantId};

/// Where code is printed.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub emitter: &'a Emitter<'a>,
    /// The enum that `Self` is.
    pub own: Option<EnumId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// Its value is the function's.
    Tail,
    Inner,
}

impl<'a> Scope<'a> {
    pub fn of(emitter: &'a Emitter<'a>, lane: EnumId) -> Self {
        Self { emitter, own: Some(lane) }
    }

    pub fn outside(emitter: &'a Emitter<'a>) -> Self {
        Self { emitter, own: None }
    }

    /// Without braces.
    pub fn block(self, block: &Block, position: Position) -> TokenStream {
        let (steps, exit) =
            (block.steps.iter().map(|step| self.step(step)), self.exit(&block.exit, position));
        code!(#(#steps)* #exit)
    }

    /// With braces, if it needs them.
    pub fn expression(self, block: &Block, position: Position) -> TokenStream {
        let code = self.block(block, position);
        if block.steps.is_empty() && !code.is_empty() { code } else { code!({ #code }) }
    }

    fn step(self, step: &Step) -> TokenStream {
        match step {
            Step::Let(pattern, value) => {
                let is_sure =
                    matches!(pattern, Pattern::Any | Pattern::Variable(_) | Pattern::Mutable(_));
                let otherwise = (!is_sure).then(|| code!(else { return __pleach::Lost::LOST }));
                let (pattern, value) = (self.pattern(pattern), self.value(value));
                code!(let #pattern = #value #otherwise;)
            }
            // Clippy would ask the user for this.
            Step::Set(place, Value::Infix(same, "-", less)) if place == &**same => {
                let (place, less) = (self.value(place), self.value(less));
                code!(#place -= #less;)
            }
            Step::Set(place, value) => {
                let (place, value) = (self.value(place), self.value(value));
                code!(#place = #value;)
            }
            Step::Do(value) => {
                let value = self.value(value);
                code!(#value;)
            }
            Step::Reset(local) => {
                let (plan, place) = (self.emitter.plan, self.value(&Value::Local(*local)));
                let own = &plan.locals[*local];
                if own.bindings.is_empty() {
                    let value = self.value(&own.initial);
                    return code!(#place = #value;);
                }
                // In a debug build the empty slot takes stack, which the closure gives back.
                let empty = self.value(&plan.slot_of(*local).initial);
                code!(__pleach::evaluate(|| #place = #empty);)
            }
            Step::Enter(top, last) => {
                let (top, last) = (number(*top), number(*last));
                code!(probe.enter(#top, #last);)
            }
            Step::Nested(block) => self.expression(block, Position::Inner),
        }
    }

    fn exit(self, exit: &Exit, position: Position) -> TokenStream {
        match exit {
            Exit::Next => code!(),
            Exit::Return(Value::Tuple(unit)) if unit.is_empty() => code!(return),
            Exit::Give(Value::Tuple(unit)) if unit.is_empty() => code!(),
            Exit::Return(value) if position == Position::Inner => {
                let value = self.value(value);
                code!(return #value)
            }
            Exit::Give(value) | Exit::Return(value) => self.value(value),
            Exit::If(condition, yes, no) => {
                self.conditional(self.value(condition), yes, no, position)
            }
            Exit::Match(value, arms) => match &arms[..] {
                [(Pattern::Any, only)] => {
                    let (value, only) = (self.value(value), self.block(only, position));
                    code!({ let _ = #value; #only })
                }
                [(pattern, yes), (Pattern::Any, no)]
                    if self.variants(pattern).len() <= 4 * PAGE =>
                {
                    let (pattern, value) = (self.pattern(pattern), self.value(value));
                    self.conditional(code!(let #pattern = #value), yes, no, position)
                }
                _ => self.select(value, arms, position),
            },
        }
    }

    fn conditional(
        self,
        condition: TokenStream,
        yes: &Block,
        no: &Block,
        position: Position,
    ) -> TokenStream {
        let (yes, otherwise) = (self.block(yes, position), self.block(no, position));
        match no {
            _ if otherwise.is_empty() => code!(if #condition { #yes }),
            Block { steps, exit: Exit::If(..) } if steps.is_empty() => {
                code!(if #condition { #yes } else #otherwise)
            }
            _ => code!(if #condition { #yes } else { #otherwise }),
        }
    }

    fn select(self, value: &Value, arms: &[(Pattern, Block)], position: Position) -> TokenStream {
        let listed: usize = arms.iter().map(|(pattern, _)| self.variants(pattern).len()).sum();
        if let (Value::State, Some(lane), true) = (value, self.own, listed > 4 * PAGE) {
            return self.select_by_page(lane, arms, position);
        }
        let arms = arms
            .iter()
            .map(|(pattern, block)| (self.pattern(pattern), self.expression(block, position)));
        let (value, arms) =
            (self.value(value), arms.map(|(pattern, block)| code!(#pattern => #block,)));
        code!(match #value { #(#arms)* })
    }

    /// The borrow checker's time is quadratic in the length of a function, so each page gets a closure.
    /// The arms of so large a `match` either all jump, or all give a value.
    fn select_by_page(
        self,
        lane: EnumId,
        arms: &[(Pattern, Block)],
        position: Position,
    ) -> TokenStream {
        let (mut pages, mut otherwise) =
            (BTreeMap::<Option<usize>, TokenStream>::new(), &Block::default());
        for (pattern, block) in arms {
            let variants = self.variants(pattern);
            if variants.is_empty() {
                otherwise = block;
            }
            for variants in
                variants.chunk_by(|a, b| self.emitter.page_of(*a) == self.emitter.page_of(*b))
            {
                let page = self.emitter.page_of(variants[0]);
                let patterns = variants.iter().map(|&variant| self.one_of(pattern, variant));
                let block =
                    self.expression(block, if page.is_some() { Position::Tail } else { position });
                pages.entry(page).or_default().extend(code!(#(#patterns)|* => #block,));
            }
        }
        let leave = (position == Position::Inner && jumps(otherwise)).then(|| code!(return));
        let (inner, outer) =
            (self.expression(otherwise, Position::Tail), self.expression(otherwise, position));
        let pages = pages.into_iter().map(|(page, arms)| match page.map(|page| self.emitter.page(lane, page).0) {
            Some(page) => code!(Self::#page(_) => #leave __pleach::evaluate(|| match self { #arms _ => #inner }),),
            None => arms,
        });
        code!(match self { #(#pages)* _ => #outer })
    }

    fn variants(self, pattern: &Pattern) -> Vec<VariantId> {
        match pattern {
            Pattern::Fields(variants) | Pattern::Owned(variants) => variants.clone(),
            Pattern::Among(variants) => variants.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub fn pattern(self, pattern: &Pattern) -> TokenStream {
        match pattern {
            Pattern::Any => code!(_),
            Pattern::Variable(name) => self.value(&Value::Variable((*name).to_owned())),
            Pattern::Mutable(name) => {
                let name = ident(name);
                code!(mut #name)
            }
            Pattern::Number(value) => {
                let value = index(*value);
                code!(#value)
            }
            Pattern::Status(status) => self.value(&Value::Status(*status)),
            Pattern::Runtime(path, inner) => {
                let (path, inner) =
                    (self.emitter.runtime(path), fields(inner.iter().map(|it| self.pattern(it))));
                code!(#path #inner)
            }
            Pattern::Fields(_) | Pattern::Owned(_) | Pattern::Among(_) => {
                let variants =
                    self.variants(pattern).into_iter().map(|it| self.one_of(pattern, it));
                code!(#(#variants)|*)
            }
            Pattern::Bound(local, name) => {
                let name = ident(name);
                self.bound(*local, code!(#name))
            }
        }
    }

    /// One alternative of a pattern for several variants.
    fn one_of(self, pattern: &Pattern, variant: VariantId) -> TokenStream {
        let names =
            self.emitter.plan.variant(variant).fields.iter().map(|field| ident(&field.name));
        let each = names.enumerate().map(|(position, name)| match (pattern, position) {
            (Pattern::Owned(_), 0) => code!(mut #name),
            (Pattern::Owned(_), _) => code!(_),
            _ => code!(#name),
        });
        match pattern {
            Pattern::Fields(_) | Pattern::Owned(_) => self.emitter.filled(variant, each, self.own),
            _ => self.emitter.any_of(variant, self.own),
        }
    }
}

fn jumps(block: &Block) -> bool {
    match &block.exit {
        Exit::Next | Exit::Give(_) => false,
        Exit::Return(_) => true,
        Exit::If(_, yes, _) => jumps(yes),
        Exit::Match(_, arms) => arms.iter().all(|(_, block)| jumps(block)),
    }
}
