//! The names that each expression can see, and what follows from them for its node.
//!
//! Fetching a binding has a cost, so an expression gets only those that it could mean. Which of them
//! it does mean is for rustc to say.

use std::collections::{BTreeMap, BTreeSet};

use pleach_machine::tree::Utility;
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use crate::syntax::{
    Access, Binder, Expr, Expression, Header, Name, Node, Op, Pattern, Role, Row, Tree, Waking,
};
use crate::tokens::{is_group, is_punct, is_word, spelling, words};

pub fn resolve(tree: &mut Tree) {
    let mut resolver =
        Resolver { header: &tree.header, scope: Vec::new(), bound: BTreeMap::new(), next_row: 0 };
    resolver.node(&mut tree.root);
}

struct Resolver<'t> {
    header: &'t Header,
    /// The bindings that can be seen, outermost first.
    scope: Vec<(String, Name)>,
    /// The last binding of each name, whether or not it is still in scope.
    bound: BTreeMap<String, Ident>,
    next_row: Row,
}

impl Resolver<'_> {
    fn node(&mut self, node: &mut Node) {
        let (row, is_match) = (self.next_row, matches!(node.op, Op::Match { .. }));
        self.next_row = row.saturating_add(1);
        let built = self.find_built_arms(node);
        for (&role, expression) in &mut node.code.expressions {
            let patterns = node.code.patterns.iter().map(|pattern| &pattern.tokens).chain(&built);
            let written = expression.body.written().iter().map(|it| &it.tokens);
            let words = words(written.chain(patterns.filter(|_| role == Role::Pattern)));
            expression.names = self.names(&words, role == Role::With);
            if node.op.may_listen() && !matches!(node.op, Op::Child(_)) {
                self.keep_named_parameters(expression, &words);
            }
        }
        self.settle_options(node);

        let outer = self.scope.len();
        node.code
            .patterns
            .iter()
            .filter(|_| !is_match)
            .for_each(|it| self.bind(it, Binder { row, is_arm: false }));
        for (position, child) in node.children.iter_mut().enumerate() {
            if let Some(pattern) = node.code.patterns.get(position).filter(|_| is_match) {
                self.scope.truncate(outer);
                self.bind(pattern, Binder { row: self.next_row, is_arm: true });
            }
            self.node(child);
        }
        if !node.op.is_let() {
            self.scope.truncate(outer);
        }
    }

    fn bind(&mut self, pattern: &Pattern, binder: Binder) {
        self.scope.extend(
            pattern.untyped.iter().map(|name| (spelling(name), Name::Untyped(name.clone()))),
        );
        for (position, typed) in pattern.typed.iter().enumerate() {
            self.scope
                .push((spelling(&typed.name), Name::Binding(binder, position, typed.clone())));
            self.bound.insert(spelling(&typed.name), typed.name.clone());
        }
    }

    /// A `with` may be evaluated for an idle subtree, which has no parameters, so it gets only those that it names.
    fn names(&self, words: &BTreeSet<String>, is_part: bool) -> Vec<Name> {
        // An editor offers only what is in scope, and so does rustc for a slip.
        let unknown: Vec<_> = words.iter().filter(|word| self.is_unknown(word)).collect();
        let may_be_any =
            !is_part && unknown.iter().any(|word| !word.starts_with(char::is_uppercase));
        let parameters = self.header.parameters.iter().enumerate();
        let parameters =
            parameters.filter(|(_, it)| may_be_any || words.contains(&spelling(&it.name)));
        let is_meant = |name: &String| {
            words.contains(name) || unknown.iter().any(|&word| name.starts_with(word))
        };
        let bindings =
            self.scope.iter().filter(|(name, _)| is_meant(name)).map(|(_, name)| name.clone());
        let ended =
            unknown.iter().filter_map(|&word| self.bound.get(word)).cloned().map(Name::OutOfScope);
        parameters
            .map(|(position, _)| Name::Parameter(position))
            .chain(bindings)
            .chain(ended)
            .collect()
    }

    /// A look for events that reads a parameter costs an evaluation of the subtree's arguments.
    fn keep_named_parameters(&self, expression: &mut Expression, words: &BTreeSet<String>) {
        let written = expression.body.written();
        expression.names.retain(|name| {
            let &Name::Parameter(position) = name else { return true };
            let name = spelling(&self.header.parameters[position].name);
            let is_begun = |word: &str| self.is_unknown(word) && name.starts_with(word);
            words.contains(&name) || written.iter().any(|it| has_value(&it.tokens, &is_begun))
        });
    }

    fn is_unknown(&self, word: &str) -> bool {
        let mut declared = self.header.parameters.iter().chain([&self.header.context]);
        !word.is_empty()
            && !declared.any(|it| spelling(&it.name) == word)
            && self.scope.iter().all(|(name, _)| name != word)
    }

    /// Notes each arm whose leaf is made from names that are not stored, and gives those leaves' Rust.
    fn find_built_arms(&self, node: &mut Node) -> Vec<TokenStream> {
        let (Op::Match { arms, .. }, mut built) = (&mut node.op, Vec::new()) else {
            return Vec::new();
        };
        for ((arm, pattern), child) in arms.iter_mut().zip(&node.code.patterns).zip(&node.children)
        {
            let is_leaf = matches!(child.op, Op::Run { pattern: None, .. } | Op::Use(_));
            let Some(body) = child.code.body(Role::Build).filter(|_| is_leaf) else { continue };
            let (written, unstored) = (
                body.written().iter().map(|it| &it.tokens),
                Vec::from_iter(pattern.untyped.iter().map(spelling)),
            );
            // A value that is unknown, and begins such a name, is one that an editor is to complete.
            let is_begun = |word: &str| {
                self.is_unknown(word) && unstored.iter().any(|name| name.starts_with(word))
            };
            arm.builds = words(written.clone()).iter().any(|word| unstored.contains(word))
                || written.clone().any(|tokens| has_value(tokens, &is_begun));
            built.extend(written.filter(|_| arm.builds).cloned());
        }
        built
    }

    fn settle_options(&self, node: &mut Node) {
        let context = &self.header.context.name;
        if let Op::Use(used) = &mut node.op {
            used.has_own_clock = node.code.part().is_some_and(|part| has_own_clock(part, context));
            used.reads_locals =
                node.code.expressions.get(&Role::With).is_some_and(|it| !it.names.is_empty());
        }
        let waking = match &mut node.op {
            Op::Guard(check) | Op::While(check) | Op::On(check) => &mut check.waking,
            Op::Match { recheck: Some(waking), .. }
            | Op::Utility(Utility { recheck: Some(waking), .. }) => waking,
            Op::Priority { recheck, .. } => recheck,
            _ => return,
        };
        if let Some(wake) = node.code.expressions.get_mut(&Role::Wake)
            && !wake.body.written().iter().any(|it| it.mentions(context))
        {
            (*waking, wake.access) = (Waking::Constant, Access::None);
        }
    }
}

/// Whether what a `with` hands over may have a clock of its own. `(cx.now(), ..)` is the manual's way
/// to hand the context's on.
pub fn has_own_clock(part: &Expr, context: &Ident) -> bool {
    let mut tokens = Vec::from_iter(part.tokens.clone());
    if let [TokenTree::Group(tuple)] = &tokens[..] {
        tokens = Vec::from_iter(tuple.stream());
    }
    let first = tokens.split(|token| is_punct(token, ',')).next().unwrap_or_default();
    !method_of(context, first).is_some_and(|method| is_word(method, "now"))
}

/// Whether it is a view that the context gives of itself, as in `with cx.arm_and_clock()`.
pub fn is_view(part: &Expr, context: &Ident) -> bool {
    method_of(context, &Vec::from_iter(part.tokens.clone())).is_some()
}

/// The method's name, if `tokens` are `context.method(..)` and no more.
fn method_of<'a>(context: &Ident, tokens: &'a [TokenTree]) -> Option<&'a TokenTree> {
    let [owner, dot, method, call] = tokens else { return None };
    (is_word(owner, &context.to_string())
        && is_punct(dot, '.')
        && is_group(call, Delimiter::Parenthesis))
    .then_some(method)
}

/// Whether `wanted` is true of a name that stands alone: not in a path, and not as a field or a function.
fn has_value(tokens: &TokenStream, wanted: &impl Fn(&str) -> bool) -> bool {
    let tokens = Vec::from_iter(tokens.clone());
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => has_value(&group.stream(), wanted),
        TokenTree::Ident(word) => {
            let is_joined = |it: &TokenTree| is_punct(it, ':') || is_punct(it, '!');
            let is_called = |it: &TokenTree| is_joined(it) || matches!(it, TokenTree::Group(_));
            let is_member = match &tokens[..at] {
                [.., first, second] if is_punct(first, ':') && is_punct(second, ':') => true,
                before => before.last().is_some_and(|it| is_punct(it, '.')),
            };
            !is_member && !tokens.get(at + 1).is_some_and(is_called) && wanted(&spelling(word))
        }
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
