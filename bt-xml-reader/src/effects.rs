//! What each node does with keys, as far as a proof can follow it. `pleach-verify` has the same types
//! as constants, and describes them.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::keys::{Keys, Scope, mentions};
use crate::model::{Argument, Given, Kind, Node, Tree};
use crate::operation::Operation;
use crate::script::{Binary, Comparison, Expr, Form, Script, Unary};

#[derive(Debug, Default)]
pub struct Effects<'a> {
    pub keys: Vec<Key<'a>>,
    /// Each with its node, and the hook if it is one.
    pub terms: Vec<(u32, Option<u8>, Term<'a>)>,
    pub nodes: Vec<Ports<'a>>,
    pub scopes: Vec<Vec<(&'a str, u32)>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Known<'a> {
    Set,
    Truth(bool),
    Number(i64),
    Text(&'a str),
    Name(&'a str),
}

#[derive(Debug)]
pub enum Term<'a> {
    Constant(Known<'a>),
    Literal(&'a str),
    Key(u32),
    Input(u32),
    Unknown(Vec<Self>),
    Not(Box<Self>),
    Logic(bool, Vec<Self>),
    Compare(Box<[Self; 2]>, &'static [Ordering]),
    Choose(Box<[Self; 3]>),
    Switch(Vec<Self>),
    UnlessKept(u32, u32, bool, Box<Self>),
    Block(Vec<Self>),
    Assign(u32, Box<Self>),
    Unset(u32),
}

#[derive(Debug)]
pub struct Key<'a> {
    pub name: &'a str,
    pub is_root: bool,
    pub source: Source<'a>,
    pub is_opaque: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    Nobody,
    Preset(&'a str),
    Listed,
    Parameter,
}

/// A node of the user's.
#[derive(Debug)]
pub struct Ports<'a> {
    pub node: u32,
    /// Its tree, and its row there.
    pub origin: (usize, usize),
    pub given: Vec<(&'a str, Term<'a>)>,
    pub scope: usize,
}

const ANYTHING: Term<'static> = Term::Unknown(Vec::new());

impl<'a> Effects<'a> {
    pub fn of(trees: &'a [Tree], keys: &'a Keys<'a>) -> Self {
        let (Keys { scopes, declared, parameters, .. }, (opaque, effects)) =
            (keys, Default::default());
        let mut walk = Walk { trees, keys, next: 0, scope: scopes.root, opaque, effects };
        walk.tree(scopes.root);
        let keys = scopes.slots.iter().enumerate().map(|(index, slot)| {
            let source = match slot.constant.and_then(Given::literal).filter(|it| !it.is_empty()) {
                Some(text) => Source::Preset(text),
                None if parameters.contains(&index) => Source::Parameter,
                None if declared.contains(&index) => Source::Listed,
                None => Source::Nobody,
            };
            let is_opaque = walk.opaque.contains(&(index as u32));
            Key { name: slot.name, is_root: slot.scope == scopes.root, source, is_opaque }
        });
        Self { keys: keys.collect(), ..walk.effects }
    }
}

fn orders(comparison: Comparison) -> &'static [Ordering] {
    use Ordering::{Equal, Greater, Less};

    match comparison {
        Comparison::Equal => &[Equal],
        Comparison::Unequal => &[Less, Greater],
        Comparison::Less => &[Less],
        Comparison::LessOrEqual => &[Less, Equal],
        Comparison::Greater => &[Greater],
        Comparison::GreaterOrEqual => &[Greater, Equal],
    }
}

struct Walk<'a> {
    trees: &'a [Tree],
    keys: &'a Keys<'a>,
    /// The id of the next node.
    next: u32,
    scope: Scope,
    opaque: BTreeSet<u32>,
    effects: Effects<'a>,
}

impl<'a> Walk<'a> {
    fn tree(&mut self, scope: Scope) {
        let (trees, keys) = (self.trees, self.keys);
        let (tree, outer) = (&trees[scope.tree], std::mem::replace(&mut self.scope, scope));
        let mut names = BTreeSet::from_iter(mentions(tree).into_iter().map(|it| it.key));
        names.extend(keys.declared.iter().map(|&slot| keys.scopes.slots[slot].name));
        let ports = keys.scopes.user(scope).into_iter().flat_map(|(_, subtree)| &subtree.ports);
        names.extend(ports.map(|given| given.port.as_str()));
        let named = names.into_iter().filter_map(|name| Some((name, self.slot(name)?))).collect();
        self.effects.scopes.push(named);
        self.node(&tree.root, self.effects.scopes.len() - 1, &mut 0);
        self.scope = outer;
    }

    /// `position` is that of the scope in the table, and `row` the next in its tree.
    fn node(&mut self, node: &'a Node, position: usize, row: &mut usize) {
        let scripts = self.next;
        for (hook, operation) in &node.hooks {
            let term = self.operation(operation);
            self.effects.terms.push((scripts, Some(*hook as u8), term));
        }
        let wrappers = usize::from(!node.hooks.is_empty());
        let (id, origin) = (scripts + wrappers as u32, (self.scope.tree, *row + wrappers));
        (self.next, *row) = (id + 1, *row + wrappers + 1);
        for operation in node.operations().skip(node.hooks.len()) {
            let term = self.operation(operation);
            self.effects.terms.push((id, None, term));
        }
        if let Some(subtree) = node.subtree() {
            let instance = self.keys.scopes.first_instance(node.place) + self.scope.instance;
            self.tree(Scope { tree: subtree.tree, instance });
        } else if let Kind::Own(ports) = &node.kind {
            let given = ports.iter().filter(|it| it.literal() != Some(""));
            let given = given.map(|it| (it.port.as_str(), self.given(it))).collect();
            self.effects.nodes.push(Ports { node: id, origin, given, scope: position });
        }
        node.children.iter().for_each(|child| self.node(child, position, row));
    }

    fn slot(&self, name: &'a str) -> Option<u32> {
        self.keys.scopes.find(self.scope, name).map(|slot| slot as u32)
    }

    fn key(&self, name: &'a str) -> Term<'a> {
        self.slot(name).map_or(ANYTHING, Term::Key)
    }

    fn assign(&self, name: &'a str, value: Term<'a>) -> Term<'a> {
        self.slot(name).map_or(ANYTHING, |slot| Term::Assign(slot, value.into()))
    }

    fn given(&self, given: &'a Given) -> Term<'a> {
        match &given.argument {
            Argument::Literal(text) => Term::Literal(text),
            Argument::Key(key) => self.key(key),
        }
    }

    fn operation(&mut self, operation: &'a Operation) -> Term<'a> {
        match operation {
            Operation::Script(script) => self.script(script, true),
            Operation::Condition(script) => self.script(script, false),
            Operation::Set { key, value } => self.assign(&key.name, self.given(value)),
            Operation::Unset(key) => self.slot(&key.name).map_or(ANYTHING, Term::Unset),
            Operation::Input { key, .. } => self.slot(&key.name).map_or(ANYTHING, Term::Input),
            Operation::Switch { variable, cases, ty: None } => {
                Term::Switch([variable].into_iter().chain(cases).map(|it| self.given(it)).collect())
            }
            // The key is for the loop's child, which runs only if there is an item.
            Operation::NextItem { value: Some(key), .. } => self.assign(&key.name, ANYTHING),
            Operation::UnlessKept { key, stage, reply, asked } => {
                let asked = self.operation(asked);
                let Some(slot) = self.slot(&key.name) else { return asked };
                Term::UnlessKept(slot, *stage, *reply, asked.into())
            }
            Operation::WasUpdated(_) | Operation::Switch { .. } => ANYTHING,
            Operation::NextItem { .. } | Operation::Preset(_) => ANYTHING,
        }
    }

    /// Only an assignment that is a whole statement of a script which `acts` is followed.
    fn script(&mut self, script: &'a Script, acts: bool) -> Term<'a> {
        let statements = script.statements.iter().map(|statement| match &statement.form {
            Form::Assign { key, value, .. } if acts => {
                let value = value.text().map_or_else(|| self.expression(value), Term::Literal);
                self.assign(key, value)
            }
            _ => self.expression(statement),
        });
        Term::Block(statements.collect())
    }

    fn expression(&mut self, expr: &'a Expr) -> Term<'a> {
        let mut operands = Vec::from_iter(expr.operands().iter().map(|it| self.expression(it)));
        match &expr.form {
            Form::Truth(truth) => Term::Constant(Known::Truth(*truth)),
            Form::Whole(whole) => {
                Term::Constant(i64::try_from(*whole).map_or(Known::Set, Known::Number))
            }
            Form::Text(text) => Term::Constant(Known::Text(text)),
            Form::Real(_) => Term::Constant(Known::Set),
            Form::Constant(name) => Term::Constant(Known::Name(name)),
            Form::Name(name) => Term::Literal(name),
            Form::Key(key) => self.key(key),
            Form::Unary(Unary::Not, _) => Term::Not(operands.pop().unwrap_or(ANYTHING).into()),
            Form::Binary(operator @ (Binary::And | Binary::Or), _) => {
                Term::Logic(*operator == Binary::Or, operands)
            }
            Form::Compare(signs, _) => operands
                .try_into()
                .map_or_else(Term::Unknown, |it| Term::Compare(it, orders(signs[0]))),
            Form::Choose(_) => operands.try_into().map_or_else(Term::Unknown, Term::Choose),
            Form::Assign { key, .. } => {
                self.opaque.extend(self.slot(key));
                Term::Unknown(operands)
            }
            Form::Unary(..) | Form::Binary(..) => Term::Unknown(operands),
        }
    }
}
