//! A built-in node's arguments and children, checked and turned into its `Op`.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::quote;

use super::arguments::{Arguments, Signature};
use super::repair::faulty;
use super::rust::Reader;
use super::{cursor, literals, scan};
use crate::syntax::{Check, Count, Expr, Length, Node, Op, Outcome, Text, Thresholds};
use crate::tokens::{is_word, stream};

/// How a built-in node is written.
pub struct Kind {
    pub signature: Signature,
    pub children: Children,
    pub op: fn(&mut Builder<'_, '_>) -> Op,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Children {
    None,
    One,
    Two,
    Some,
}

/// A node whose parts have been told apart.
pub struct Written<'a> {
    pub span: Span,
    pub arguments: Option<&'a Group>,
    pub braces: Option<&'a Group>,
    pub children: Vec<Node>,
    pub arms: Vec<Option<Arm>>,
}

/// What stands before a child's `=>`.
pub struct Arm {
    pub tokens: Vec<TokenTree>,
    pub arrow: Span,
}

pub struct Builder<'a, 'e> {
    signature: &'a Signature,
    written: &'a Written<'a>,
    arguments: Arguments<'a>,
    reader: &'a mut Reader<'e>,
}

pub fn build(kind: &Kind, written: Written<'_>, text: Text, reader: &mut Reader<'_>) -> Node {
    let tokens = cursor::tokens(written.arguments.map(Group::stream).unwrap_or_default());
    let signature = &kind.signature;
    let takes_none = signature.first.is_none() && signature.options.is_empty();
    if kind.children != Children::None
        && written.braces.is_none()
        && (takes_none && !tokens.is_empty()
            || tokens.split(scan::is_separator).skip(1).any(scan::begins_leaf))
    {
        let Signature { name, usage, .. } = signature;
        reader.errors.at(written.span, format!("the children of `{name}` go in braces: `{usage}`"));
        return repaired(written);
    }
    let arguments = Arguments::read(signature, &tokens, written.span, reader.errors);
    let op = (kind.op)(&mut Builder { signature, written: &written, arguments, reader });
    if let Some((span, message)) = wrong_children(kind, &written) {
        reader.errors.at(span, message);
        // While its children are yet to be typed, an editor still needs a node's arguments.
        let op = match op {
            _ if !written.children.is_empty() || signature.first.is_none() => {
                return repaired(written);
            }
            Op::Match { scrutinee, .. } => Op::Match { scrutinee, patterns: vec![quote!(_)] },
            op => op,
        };
        let child = (kind.children != Children::None).then(|| faulty(span));
        return Node { op, children: child.into_iter().collect(), span: written.span, text };
    }
    Node { op, children: written.children, span: written.span, text }
}

/// Keeps the children of a node that was reported, so that their expressions are still checked.
pub fn repaired(written: Written<'_>) -> Node {
    let Written { span, children, arms, .. } = written;
    // Without its `Match`, an arm would miss its bindings.
    if children.is_empty() || arms.iter().any(Option::is_some) {
        return faulty(span);
    }
    let mut node = Node { op: Op::Chain(Outcome::Failure), children, ..faulty(span) };
    for child in &mut node.children {
        if let Op::Guard(check) = &mut child.op {
            check.lower = false;
        }
    }
    node
}

fn wrong_children(kind: &Kind, written: &Written<'_>) -> Option<(Span, String)> {
    let Signature { name, usage, .. } = kind.signature;
    Some(match (kind.children, &written.children[..]) {
        (Children::None, _) => {
            (written.braces?.span(), format!("`{name}` is a leaf, and has no children: `{usage}`"))
        }
        (Children::One, [_]) | (Children::Two, [_, _]) | (Children::Some, [_, ..]) => return None,
        (Children::One, [_, second, ..]) => {
            (second.span, format!("`{name}` takes one child: put these in a `Sequence {{ .. }}`"))
        }
        (Children::One, []) => (written.span, format!("`{name}` needs a child: `{usage}`")),
        (Children::Two, children) => (
            children.get(2).map_or(written.span, |third| third.span),
            format!("`{name}` takes exactly two children: `{usage}`"),
        ),
        (Children::Some, []) => {
            (written.span, format!("`{name}` needs at least one child: `{usage}`"))
        }
    })
}

impl Builder<'_, '_> {
    pub fn length(&mut self) -> Length {
        self.arguments.first_length(self.reader)
    }

    /// A threshold of a `Parallel`, from 1 to the number of its children.
    fn threshold(&mut self, name: &str) -> Option<usize> {
        let value = self.arguments.named(name)?;
        let children = self.written.children.len();
        let message = match literals::integer(value.tokens) {
            Some(count) if (1..=children as u128).contains(&count) => return Some(count as usize),
            _ if children == 0 => return None,
            Some(0) => format!("`{name} = 0` is met before any child runs: write 1 to {children}"),
            Some(count) => {
                format!(
                    "`{name} = {count}` is out of reach: write 1 to {children}, the number of children"
                )
            }
            None => format!("a threshold is a literal: write `{name} = 1`"),
        };
        value.error(message, self.reader.errors);
        None
    }
}

pub fn parallel(builder: &mut Builder<'_, '_>) -> Op {
    let children = builder.written.children.len();
    let successes = builder.threshold("success").unwrap_or(children);
    let out_of_reach = children - successes + 1;
    let failures = builder.threshold("failure").map_or(out_of_reach, |f| f.min(out_of_reach));
    Op::Parallel(Thresholds { successes, failures, background: false })
}

pub fn first_result(background: bool) -> Op {
    Op::Parallel(Thresholds { successes: 1, failures: 1, background })
}

pub fn choice(builder: &mut Builder<'_, '_>) -> Op {
    let Builder { written, arguments, reader, .. } = builder;
    let scrutinee = arguments.first_expression(reader);
    let pattern = |(arm, child): (&Option<Arm>, &Node)| -> TokenStream {
        if let Some(arm) = arm {
            return reader.pattern(&arm.tokens, arm.arrow);
        }
        reader.errors.at(child.span, "a child of `Match` needs a pattern: `PATTERN => node`");
        quote!(_)
    };
    Op::Match {
        scrutinee,
        patterns: written.arms.iter().zip(&written.children).map(pattern).collect(),
    }
}

pub fn random(builder: &mut Builder<'_, '_>) -> Op {
    let Builder { written, reader, .. } = builder;
    let weighted = written.arms.iter().any(Option::is_some);
    let mut room = u32::MAX - written.arms.len() as u32;
    let weight = |(arm, child): (&Option<Arm>, &Node)| -> u32 {
        let Some(Arm { tokens, arrow }) = arm else {
            if weighted {
                reader.errors.at(child.span, "give every child a weight, or none: `1 => node`");
            }
            return 1;
        };
        let message = match literals::integer(tokens) {
            Some(0) => "a child of weight 0 is never chosen: remove it, or write 1 or more",
            Some(weight) if weight - 1 <= u128::from(room) => {
                room -= (weight - 1) as u32;
                return weight as u32;
            }
            Some(_) => "the weights add up to more than `u32::MAX`: scale them down",
            None => "a weight is a whole number, written out: `3 => node`",
        };
        match &tokens[..] {
            [] => reader.errors.at(*arrow, message),
            tokens => reader.errors.over(stream(tokens), message),
        }
        1
    };
    Op::Random { weights: written.arms.iter().zip(&written.children).map(weight).collect() }
}

pub fn counted(builder: &mut Builder<'_, '_>, repeats: Outcome) -> Op {
    let Builder { signature: Signature { name, .. }, arguments, reader, .. } = builder;
    let count = arguments.first().and_then(|first| {
        let message = match literals::integer(first.tokens).map(u32::try_from) {
            None => return Some(Count::Computed(first.expression(reader))),
            Some(Ok(0)) => {
                format!("`{name}(0)` would never run its child: the least is `{name}(1)`")
            }
            Some(Ok(count)) => return Some(Count::Literal(count)),
            Some(Err(_)) => "a count is a `u32`; for no limit, use `Loop` or `Forever`".to_owned(),
        };
        first.error(message, reader.errors);
        None
    });
    Op::Counted { repeats, count: count.unwrap_or(Count::Literal(1)) }
}

pub fn check(builder: &mut Builder<'_, '_>, has_siblings_to_watch: bool) -> Check {
    const MODES: [(&str, bool, bool); 4] = [
        ("none", false, false),
        ("self", true, false),
        ("lower", false, true),
        ("both", true, true),
    ];

    let Builder { written, arguments, reader, .. } = builder;
    let condition = arguments.first_expression(reader);
    let mut check =
        Check { condition, own: true, lower: false, abort_span: written.span, wake: None };
    if let Some(abort) = arguments.named("abort") {
        let modes = &MODES[..if has_siblings_to_watch { 4 } else { 2 }];
        match modes.iter().find(|(mode, ..)| matches!(abort.tokens, [word] if is_word(word, mode)))
        {
            Some(&(_, own, lower)) => {
                check = Check { own, lower, abort_span: abort.tokens[0].span(), ..check };
            }
            None if has_siblings_to_watch => {
                abort
                    .error("the abort modes are `none`, `self`, `lower` and `both`", reader.errors);
            }
            None => abort.error("a `While` aborts `self` or `none`", reader.errors),
        }
    }
    if let Some(wake) = arguments.named("wake") {
        check.wake = Some(wake.expression(reader));
        if !check.watches() {
            reader.errors.at(wake.span, "with `abort = none` nothing is watched: remove `wake`");
        }
    }
    check
}

pub fn service(builder: &mut Builder<'_, '_>) -> Op {
    let Builder { signature, written, arguments, reader } = builder;
    let work = arguments.first_expression(reader);
    let every = arguments.named("every").map(|every| every.length(reader));
    if every.is_none() && !arguments.faulty && arguments.first().is_some() {
        reader
            .errors
            .at(written.span, format!("`Service` needs an interval: write `{}`", signature.usage));
    }
    let jitter = arguments.named("jitter").map(|value| {
        let jitter = value.length(reader);
        if let (Length::Literal(jitter), Some(Length::Literal(every))) = (&jitter, &every)
            && jitter > every
        {
            value.error(
                format!("the jitter is above its interval: write at most `{every:?}`")
                    .replace('µ', "u"),
                reader.errors,
            );
        }
        jitter
    });
    Op::Service { work, every: every.unwrap_or(Length::Computed(Expr::faulty())), jitter }
}
