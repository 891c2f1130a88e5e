//! Replacing the user's expressions with questions to the oracle, and their types with stand-ins.

use proc_macro2::{Delimiter, Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote;

use super::draft::{Draft, Link};
use super::xml;
use crate::syntax::xml::Op as Xml;
use crate::syntax::xml::{Op as XmlOp, Setting};
use crate::syntax::{
    Check, Count, Expr, Form, Length, Mode, Op, Outcome, Pattern, Recheck, Stored, Typed,
};

/// A count above this is not counted: any round may be the last.
pub const MOST_COUNTED: u32 = 8;

/// Whether a node from XML has a literal count that is not counted.
pub fn has_large_count<Used>(op: &XmlOp<Used>) -> bool {
    matches!(*op, XmlOp::Counted { count: Setting::Fixed(count), .. } if count > MOST_COUNTED as i32)
}

/// `support` is the path of the library's module for models.
pub fn ask(root: &mut Draft, support: &TokenStream) {
    root.visit_mut(&mut |node| replace(node, support));
}

pub fn oracle() -> Ident {
    Ident::new("__oracle", Span::call_site())
}

fn replace(node: &mut Draft, support: &TokenStream) {
    let (row, arms, oracle) = (node.origin, node.children.len(), oracle());
    let is_true = || expr(quote!(#oracle.is_true(#row)));
    let of_arm = |question: TokenStream, index: usize, choices: usize| {
        expr(quote!(#oracle.#question(#row, #index, #choices)))
    };
    let unknown_length = |length: &mut Length| {
        if let Length::Computed(computed) = length {
            *computed = expr(quote!(#oracle.length(#row)));
        }
    };

    match &mut node.op {
        Op::Condition(condition) | Op::Forget(Some(condition)) => *condition = is_true(),
        Op::Do(work) => *work = expr(quote!(#oracle.act(#row))),
        // A value that is missing, or does not match, fails the leaf as the action could.
        Op::Run(_) | Op::LetRun { .. } | Op::Xml(Xml::Action(_)) => {
            let source = expr(quote!(#support::Leaf::new(#row)));
            node.op = Op::Run(Stored { ty: quote!(#support::Leaf), source, with: None });
        }
        Op::Custom(_) | Op::Xml(Xml::Control(_)) => {
            let source = vec![expr(quote!(#row))];
            node.op = Op::Custom(Stored { ty: quote!(#support::Control), source, with: None });
        }
        Op::Use(subtree) => {
            node.link = Some(Link::Subtree(subtree.ty.clone()));
            node.op = Draft::unlinked_use();
        }
        Op::Let { pattern, .. } if is_irrefutable(pattern) => {
            node.op = Op::Constant(Outcome::Success)
        }
        Op::Let { .. } => node.op = Op::Condition(is_true()),

        Op::Match { scrutinee, patterns, recheck } => {
            *scrutinee = expr(quote!(#oracle.arm(#row, #arms)));
            let numbers = (1..arms).map(|next| Literal::usize_unsuffixed(next - 1));
            let numbers =
                numbers.map(|number| Pattern { tokens: quote!(#number), ..Pattern::wildcard() });
            *patterns = numbers.chain([Pattern::wildcard()]).take(arms).collect();
            recheck.iter_mut().for_each(stay_awake);
        }
        Op::Priority { conditions, recheck } => {
            let asked = conditions.iter().take_while(|condition| condition.is_some()).count();
            for (index, condition) in conditions.iter_mut().enumerate() {
                *condition = (index < asked).then(|| of_arm(quote!(is_arm), index, asked + 1));
            }
            stay_awake(recheck);
        }
        Op::Utility { scores, margin, recheck } => {
            let choices = arms + usize::from(!scores.iter().any(is_positive));
            *scores = (0..arms).map(|index| of_arm(quote!(score), index, choices)).collect();
            *margin = None;
            recheck.iter_mut().for_each(stay_awake);
        }
        Op::Random { weights } => {
            let choices =
                arms + usize::from(weights.iter().all(|it| matches!(it, Count::Computed(_))));
            *weights = (0..arms)
                .map(|index| Count::Computed(of_arm(quote!(weight), index, choices)))
                .collect();
        }

        Op::Counted { count, .. } => {
            let written = match *count {
                Count::Literal(..=MOST_COUNTED) => return,
                Count::Literal(count) => quote!(::core::option::Option::Some(#count)),
                Count::Computed(_) => quote!(::core::option::Option::None),
            };
            *count = Count::Computed(expr(quote!(#oracle.count(#row, #written))));
        }
        Op::For { pattern, items } => {
            (*pattern, *items) = (Pattern::wildcard(), expr(quote!(#oracle.items(#row))));
        }
        Op::While(check) | Op::Guard(check) => {
            let restarts =
                check.restarts && check.pattern.as_ref().is_some_and(|it| !it.typed.is_empty());
            let condition =
                if restarts { expr(quote!(#oracle.value_if_true(#row))) } else { is_true() };
            *check = Check {
                condition,
                pattern: restarts.then(some_value),
                restarts,
                wake: None,
                ..*check
            };
        }
        Op::Wait(length) | Op::Timeout(length) | Op::Cooldown(length) => unknown_length(length),
        Op::Service { work, every, jitter } => {
            (*work, *jitter) = (expr(quote!(())), None);
            unknown_length(every);
        }

        Op::Child(_) | Op::Yield | Op::Constant(_) | Op::Running => {}
        Op::Chain(_) | Op::Reactive(_) | Op::Loop | Op::SequenceWithMemory => {}
        Op::Parallel(_) | Op::Finally | Op::Map { .. } | Op::Forever => {}
        Op::Resumable | Op::Forget(None) | Op::Once => {}
        // A word is asked by its place in the whole tree, which only the plan can name.
        Op::Logic | Op::Rule(_) | Op::Word(_) | Op::Decide(_) => {}
        Op::Xml(op) => {
            if let Xml::Subtree(subtree, _) = op {
                subtree.source.clear();
                node.link = Some(Link::Subtree(subtree.ty.clone()));
            }
            xml::ask(op, node.kind == "If");
        }
    }
}

pub fn expr(tokens: TokenStream) -> Expr {
    Expr { tokens, form: Form::Parsed }
}

/// A model is ticked in every round.
fn stay_awake(recheck: &mut Recheck) {
    recheck.wake = None;
}

fn some_value() -> Pattern {
    let name = Ident::new("__value", Span::call_site());
    let tokens = quote!(::core::option::Option::Some(#name));
    let typed = vec![Typed { name, ty: quote!(::core::primitive::u32), mode: Mode::Copy }];
    Pattern { tokens, typed, untyped: Vec::new() }
}

fn is_positive(score: &Expr) -> bool {
    syn::parse2::<syn::LitFloat>(score.tokens.clone())
        .is_ok_and(|it| it.base10_parse().is_ok_and(|score: f32| score > 0.0))
}

/// Whether it is made of bindings, `_` and tuples alone. A path could be one variant of several.
fn is_irrefutable(pattern: &Pattern) -> bool {
    let mut streams = vec![pattern.tokens.clone()];
    while let Some(stream) = streams.pop() {
        for token in stream {
            match token {
                TokenTree::Group(group)
                    if matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None) =>
                {
                    streams.push(group.stream());
                }
                TokenTree::Ident(word)
                    if word == "_" || pattern.typed.iter().any(|it| it.name == word) => {}
                TokenTree::Punct(punct) if matches!(punct.as_char(), ',' | '&' | '.') => {}
                _ => return false,
            }
        }
    }
    true
}
