//! A binding without a type lasts only until its arm's leaf is built.
//!
//! Generated code makes rustc refuse every later use of one. This only says so in better words, where
//! the use is certain.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use crate::errors::Errors;
use crate::syntax::{Expr, Form, Node, Op, Pattern, Role};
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
        let is_match = matches!(node.op, Op::Match { .. });
        let is_built = matches!(node.op, Op::Run { pattern: None, .. } | Op::Use(_));
        for (&role, expression) in &mut node.code.expressions {
            // The `wake` of a `Guard(let ..)` may mean that pattern's bindings.
            if role != Role::Wake || is_match || node.code.patterns.is_empty() {
                let lent = if is_built && role == Role::Build { lent } else { &[] };
                expression.body.written_mut().iter_mut().for_each(|it| self.expression(it, lent));
            }
        }
        node.code.patterns.iter().filter(|_| !is_match).for_each(|pattern| self.bind(pattern));

        let outer = self.bindings.len();
        for (index, child) in node.children.iter_mut().enumerate() {
            if is_match {
                let pattern = &mut node.code.patterns[index];
                self.bind(pattern);
                self.guard(pattern);
                self.visit(child, &pattern.untyped);
                self.bindings.truncate(outer);
            } else {
                let earlier = self.bindings.len();
                self.visit(child, &[]);
                if !child.op.is_let() {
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
