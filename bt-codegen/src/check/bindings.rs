//! A binding without a type lasts only until its arm's leaf is built.
//!
//! Generated code makes rustc refuse every later use of one. This only says so in better words, where
//! the use is certain.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use crate::errors::Errors;
use crate::syntax::{Count, Expr, Form, Length, Node, Op, Pattern, Recheck};
use crate::tokens::{is_field, is_punct, is_word, regrouped, stream};

pub fn check(root: &mut Node, errors: &mut Errors) {
    Scope { bindings: Vec::new(), errors }.visit(root, &[]);
}

struct Binding {
    name: Ident,
    is_gone: bool,
}

struct Scope<'a> {
    /// The innermost last.
    bindings: Vec<Binding>,
    errors: &'a mut Errors,
}

impl Scope<'_> {
    /// `lent` are the untyped bindings of the arm that `node` is.
    fn visit(&mut self, node: &mut Node, lent: &[Ident]) {
        let Expressions { building, others, binds } = expressions(&mut node.op);
        building.into_iter().for_each(|expression| self.expression(expression, lent));
        others.into_iter().for_each(|expression| self.expression(expression, &[]));
        binds.inspect(|pattern| self.bind(pattern));

        let outer = self.bindings.len();
        for (index, child) in node.children.iter_mut().enumerate() {
            if let Op::Match { patterns, .. } = &mut node.op {
                let pattern = &mut patterns[index];
                self.bind(pattern);
                self.guard(pattern);
                self.visit(child, &pattern.untyped);
                self.bindings.truncate(outer);
            } else {
                let earlier = self.bindings.len();
                self.visit(child, &[]);
                if !matches!(child.op, Op::Let { .. } | Op::LetRun { .. }) {
                    self.bindings.truncate(earlier);
                }
            }
        }
    }

    fn bind(&mut self, pattern: &Pattern) {
        let typed = pattern.typed.iter().map(|typed| (&typed.name, false));
        let names = typed.chain(pattern.untyped.iter().map(|name| (name, true)));
        self.bindings.extend(names.map(|(name, is_gone)| Binding { name: name.clone(), is_gone }));
    }

    fn expression(&mut self, expression: &mut Expr, lent: &[Ident]) {
        if expression.form == Form::Parsed && self.reports(&expression.tokens, lent) {
            *expression = Expr::faulty();
        }
    }

    fn guard(&mut self, pattern: &mut Pattern) {
        let tokens = Vec::from_iter(pattern.tokens.clone());
        if let Some(at) = tokens.iter().position(|token| is_word(token, "if"))
            && self.reports(&stream(&tokens[at + 1..]), &pattern.untyped)
        {
            let unguarded = &tokens[..at];
            pattern.tokens = quote!(#(#unguarded)* if true);
        }
    }

    fn reports(&mut self, expression: &TokenStream, lent: &[Ident]) -> bool {
        if !self.bindings.iter().any(|binding| binding.is_gone) {
            return false;
        }
        let is_gone = |name: &&Ident| {
            let binding = self.bindings.iter().rfind(|binding| binding.name == **name);
            !lent.contains(name)
                && binding.is_some_and(|found| found.is_gone && same_hygiene(&found.name, name))
        };
        let (expression, mut names) = (&without_formatting(expression.clone()), Vec::new());
        variables(expression, &mut names);
        let Some(name) = names.iter().find(is_gone).filter(|name| is_only_read(expression, name))
        else {
            return false;
        };
        let message = format!(
            "`{name}` is gone once its arm is entered: give it a type in the pattern, \
             `{name}: Type`, or make the arm a subtree, `=> use Subtree({name})`"
        );
        self.errors.at(name.span(), message);
        true
    }
}

/// Makes a call of each of Rust's formatting macros, with the names in its string as arguments.
fn without_formatting(expression: TokenStream) -> TokenStream {
    const MACROS: [&str; 9] = [
        "format",
        "format_args",
        "print",
        "println",
        "eprint",
        "eprintln",
        "write",
        "writeln",
        "panic",
    ];

    let mut all = Vec::new();
    for token in expression {
        let TokenTree::Group(group) = token else {
            all.push(token);
            continue;
        };
        let input = Vec::from_iter(without_formatting(group.stream()));
        let formats = matches!(&all[..], [.., name, bang]
            if is_punct(bang, '!') && MACROS.iter().any(|known| is_word(name, known)));
        // An argument with a name hides the variable.
        if formats && !input.iter().any(|token| is_punct(token, '=')) {
            let names = input.iter().find_map(captured).unwrap_or_default();
            all.pop();
            all.extend(quote!((#(#names,)* #(#input)*)));
        } else {
            all.push(regrouped(&group, input));
        }
    }
    all.into_iter().collect()
}

/// The names in the braces of a format string.
fn captured(token: &TokenTree) -> Option<Vec<Ident>> {
    let format: syn::LitStr = syn::parse2(token.clone().into()).ok()?;
    let text = format.value().replace("{{", "");
    let holes = text.split('{').skip(1).filter_map(|hole| hole.split([':', '}']).next());
    let is_name = |hole: &&str| {
        hole.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
            && hole.chars().all(unicode_ident::is_xid_continue)
    };
    Some(holes.filter(is_name).map(|name| Ident::new(name, token.span())).collect())
}

/// Collects the words that are no field or method.
fn variables(expression: &TokenStream, found: &mut Vec<Ident>) {
    let tokens = Vec::from_iter(expression.clone());
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Group(group) => variables(&group.stream(), found),
            TokenTree::Ident(name) if !is_field(&tokens, at) => found.push(name.clone()),
            _ => {}
        }
    }
}

/// Whether `name` is an operand wherever it stands, so that the expression does not bind it anew.
/// If so, the expression still parses with a sum in its place, which is no pattern, type or path.
fn is_only_read(expression: &TokenStream, name: &Ident) -> bool {
    fn replaced(tokens: TokenStream, name: &Ident, in_macro: bool) -> Option<TokenStream> {
        let tokens = Vec::from_iter(tokens);
        let replace = |(at, token): (usize, &TokenTree)| match token {
            TokenTree::Group(group) => {
                let is_input = matches!(&tokens[..at], [.., TokenTree::Ident(_), bang] if is_punct(bang, '!'))
                    || tokens[..at].last().is_some_and(|hash| is_punct(hash, '#'));
                Some(regrouped(group, replaced(group.stream(), name, in_macro || is_input)?).into())
            }
            // A macro can make anything of it.
            TokenTree::Ident(word) if word == name && !is_field(&tokens, at) => {
                (!in_macro).then(|| quote!((0 + 0)))
            }
            _ => Some(token.clone().into()),
        };
        tokens.iter().enumerate().map(replace).collect()
    }

    replaced(expression.clone(), name, false)
        .is_some_and(|tokens| syn::parse2::<syn::Expr>(tokens).is_ok())
}

/// A name from a `macro_rules!` is not its caller's. Only `Debug` can tell two spans apart.
fn same_hygiene(one: &Ident, other: &Ident) -> bool {
    format!("{:?}", one.span()) == format!("{:?}", one.span().resolved_at(other.span()))
}

#[derive(Default)]
struct Expressions<'a> {
    /// Those that build a `run` or a `use`.
    building: Vec<&'a mut Expr>,
    others: Vec<&'a mut Expr>,
    /// For the nodes below, or for those after a `let`.
    binds: Option<&'a Pattern>,
}

fn expressions(op: &mut Op) -> Expressions<'_> {
    fn length(length: &mut Length) -> Option<&mut Expr> {
        if let Length::Computed(expression) = length { Some(expression) } else { None }
    }
    fn count(count: &mut Count) -> Option<&mut Expr> {
        if let Count::Computed(expression) = count { Some(expression) } else { None }
    }
    fn wake(recheck: &mut Option<Recheck>) -> Option<&mut Expr> {
        recheck.as_mut()?.wake.as_mut()
    }

    let mut all = Expressions::default();
    let Expressions { building, others, binds } = &mut all;
    match op {
        Op::Run(run) => {
            building.push(&mut run.source);
            others.extend(&mut run.with);
        }
        Op::Use(subtree) => {
            building.extend(&mut subtree.source);
            others.extend(&mut subtree.with);
        }
        Op::LetRun { pattern, action } => {
            others.extend(action.with.iter_mut().chain([&mut action.source]));
            *binds = Some(pattern);
        }
        Op::Let { pattern, value } | Op::For { pattern, items: value } => {
            others.push(value);
            *binds = Some(pattern);
        }
        Op::While(check) | Op::Guard(check) => {
            // The `wake` of a `Guard(let ..)` may mean that pattern's bindings.
            others.extend(check.wake.as_mut().filter(|_| check.pattern.is_none()));
            others.push(&mut check.condition);
            *binds = check.pattern.as_ref();
        }
        Op::Condition(only) | Op::Do(only) => others.push(only),
        Op::Custom(custom) => others.extend(&mut custom.source),
        Op::Forget(condition) => others.extend(condition),
        Op::Wait(time) | Op::Timeout(time) | Op::Cooldown(time) => others.extend(length(time)),
        Op::Counted { count: times, .. } => others.extend(count(times)),
        Op::Random { weights } => others.extend(weights.iter_mut().filter_map(count)),
        Op::Match { scrutinee, recheck, .. } => {
            others.extend([scrutinee].into_iter().chain(wake(recheck)));
        }
        Op::Priority { conditions, recheck } => {
            others.extend(conditions.iter_mut().flatten().chain(&mut recheck.wake));
        }
        Op::Utility { scores, margin, recheck } => {
            others.extend(scores.iter_mut().chain(margin).chain(wake(recheck)));
        }
        Op::Service { work, every, jitter } => {
            others.extend(jitter.iter_mut().chain([every]).filter_map(length).chain([work]));
        }
        Op::Child(_) | Op::Yield | Op::Constant(_) | Op::Running | Op::Xml(_) => {}
        Op::Chain(_) | Op::Reactive(_) | Op::Loop | Op::SequenceWithMemory => {}
        Op::Parallel(_) | Op::Finally | Op::Map { .. } | Op::Forever | Op::Resumable | Op::Once => {
        }
        Op::Logic | Op::Rule(_) | Op::Word(_) | Op::Decide(_) => {}
    }
    all
}
