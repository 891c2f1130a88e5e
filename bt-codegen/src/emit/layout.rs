//! The constant that tells saving what it must know of a tree. bt-save's `layout` describes each field.

use std::collections::BTreeMap;
use std::iter;

use heck::ToUpperCamelCase;
use pleach_machine::machine::{Content, Keeper, Lifetime, Usage, Variable, VariableId};
use pleach_machine::spelling::fnv;
use pleach_machine::tree::{Order, Pace, Setting};
use proc_macro2::{Ident, TokenStream};

use super::emitter::{Emitter, index, number};
use super::identity::purpose;
use super::names::ident;
use super::shape::rule_shape;
use crate::syntax::{Count, Length, Name, Op, Outcome, Row, callees_first};
use crate::tokens::spelling;

/// A variable, or with `None`, the thresholds of the parallel at that row, which are saved like one.
pub type SavedLocal = (Row, Option<VariableId>);

impl Emitter<'_> {
    /// Nothing, unless the tree is saved. Such a tree has nothing inlined, so its rows are its own.
    pub fn layout(&self) -> Option<TokenStream> {
        let plan = Some(self.plan).filter(|plan| plan.options.is_saved)?;
        let rules = callees_first(&plan.own.syntax.rules).into_iter().map(|rule| {
            let body = plan.own.bodies[rule];
            let (name, shape) = (rule_layout(body), rule_shape(body));
            let layout = self.layout_of(body, &code!(&#shape));
            code!(static #name: __pleach::save::Layout = #layout;)
        });
        let own = self.layout_of(0, &code!(<Self as __pleach::Subtree>::OUTLINE));
        let subtrees = self.subtrees().into_iter().map(|(ty, _)| ty);
        let implemented = self.has_layout(&plan.header.name, subtrees, &code!(&#own));
        Some(code!(#(#rules)* #implemented))
    }

    /// The binder leaves it to the tree's derives to report a subtree that has none.
    pub fn has_layout(
        &self,
        tree: &Ident,
        subtrees: impl Iterator<Item = TokenStream>,
        layout: &TokenStream,
    ) -> TokenStream {
        let (generics, _, where_clause) = self.plan.header.generics.split_for_impl();
        let own = where_clause.iter().flat_map(|clause| &clause.predicates);
        let tree = self.generic(tree);
        code! {
            impl #generics __pleach::save::HasLayout for #tree
            where #(#own,)* #(for<'__unchecked> #subtrees: __pleach::save::HasLayout,)*
            {
                const LAYOUT: &'static __pleach::save::Layout = #layout;
            }
        }
    }

    /// In order of rows. Saving reaches one by its position here.
    pub fn saved_locals(&self) -> Vec<SavedLocal> {
        let (machine, tree) = (&self.plan.machine, &self.plan.own.tree);
        let variables = machine.variables.iter().map(|(id, it)| (it.node(), Some(id)));
        let parallels = tree.rows(0).filter(|&row| matches!(tree.op(row), Op::Parallel(_)));
        let mut locals = Vec::from_iter(variables.chain(parallels.map(|row| (row, None))));
        locals.sort_by_key(|local| local.0);
        locals
    }

    /// That of the tree, or of the rule whose body is at `root`.
    fn layout_of(&self, root: Row, shape: &TokenStream) -> TokenStream {
        let (machine, tree) = (&self.plan.machine, &self.plan.own.tree);
        let links = tree.rows(root).filter_map(|row| {
            let (at, layout) = (number(row - root), self.nested_layout(row)?);
            Some(code!(__pleach::save::Link::new(#at, #layout, || #layout)))
        });
        let states = machine.lanes.values().flat_map(|lane| &lane.states);
        let states = states.filter(|state| {
            !state.content.lanes().is_empty() || matches!(state.content, Content::Subtree(_))
        });
        let contents = BTreeMap::from_iter(states.map(|state| (state.node, &state.content)));
        let facts =
            tree.rows(root).filter_map(|row| self.facts(row, root, contents.get(&row).copied()));

        let locals = if root == 0 { self.saved_locals() } else { Vec::new() };
        let readers = self.last_readers();
        let locals = locals.into_iter().map(|local| self.local(local, &readers));
        let has_places = machine.variables.values().any(|it| {
            matches!(
                (it.usage, it.lifetime),
                (Usage::Next(_), _) | (_, Lifetime::Progress(Keeper::Resumable(_)))
            )
        });
        let (outline, digest) = (self.outline(root, true), fnv(self.outline(root, false).bytes()));
        code! {
            __pleach::save::Layout {
                shape: #shape, links: const { &[#(#links),*] }, outline: #outline, digest: #digest,
                has_places: #has_places, facts: &[#(#facts),*], locals: &[#(#locals),*]
            }.linked()
        }
    }

    fn nested_layout(&self, row: Row) -> Option<TokenStream> {
        let op = self.plan.own.tree.op(row);
        let (rule, ty) = (op.rule().map(rule_layout), self.stored(row));
        let used =
            matches!(op, Op::Use(_)).then(|| code!(<#ty as __pleach::save::HasLayout>::LAYOUT));
        used.or_else(|| rule.map(|rule| code!(&#rule)))
    }

    /// `None` for a plain node. `content` is that of its state, if that has lanes or a subtree.
    fn facts(&self, row: Row, root: Row, content: Option<&Content>) -> Option<TokenStream> {
        let (op, node) = (self.plan.own.tree.op(row), self.plan.machine.node(row));
        let thresholds = if let Op::Parallel(thresholds) = op { Some(thresholds) } else { None };
        let has_background = thresholds.is_some_and(|it| it.background);
        let order = match op.order() {
            Order::Single | Order::InTurn(_) | Order::Reactive(_) | Order::Phases => None,
            Order::SideBySide if !has_background => Some(code!(Parallel)),
            Order::SideBySide | Order::Choice | Order::Lent => Some(code!(Unordered)),
        };
        let positions = match content {
            Some(Content::Control { .. } | Content::Subtree(_)) => Some(code!(All)),
            Some(Content::Holder { lanes, .. }) if lanes.len() == 1 => Some(code!(Running)),
            _ => has_background.then(|| code!(Running)),
        };
        let code = &self.plan.node(row).code;
        let reads_names = matches!(op, Op::Custom { .. })
            && !self.plan.node(row).text.arguments.is_empty()
            && code.expressions.values().any(|it| !it.names.is_empty());
        let flags = [
            ("reads_names", reads_names),
            ("delegates", op.order() == Order::Lent),
            ("interrupts", node.interrupts),
            ("is_place", node.is_place),
            (
                "remembers_child",
                matches!(op, Op::SequenceWithMemory | Op::Chain { pace: Pace::Memory, .. }),
            ),
            ("decides", *op == Op::Decide),
        ];
        let mut fields = Vec::from_iter(flags.into_iter().filter(|it| it.1).map(|(name, _)| {
            let name = ident(name);
            code!(#name: true)
        }));
        fields.extend(order.map(|it| code!(order: __pleach::save::Order::#it)));
        fields.extend(positions.map(|it| code!(positions: __pleach::save::Positions::#it)));
        fields.extend(thresholds.map(|it| {
            let counted = it.split(&self.plan.node(row).children).0.len();
            let [successes, failures, counted] = [it.successes, it.failures, counted].map(index);
            code!(thresholds: [#successes, #failures], counted: #counted)
        }));
        let watches = op.check().map(|it| [it.own, it.lower]);
        let watches = watches.or((node.interrupts && op.may_watch()).then_some([false, true]));
        fields.extend(watches.map(|it| code!(watches: [#(#it),*])));
        if let Some(wiring) = code.wiring.as_ref().filter(|it| !it.constants.is_empty()) {
            let names = wiring.constants.iter().map(|it| &it.0);
            fields.push(code!(constants: &[#(#names),*]));
        }
        let row = number(row - root);
        (!fields.is_empty()).then(|| code!(__pleach::save::Facts { row: #row, #(#fields,)* ..__pleach::save::Facts::PLAIN }))
    }

    fn local(&self, (row, id): SavedLocal, readers: &BTreeMap<Row, Row>) -> TokenStream {
        let (machine, op) = (&self.plan.machine, self.plan.own.tree.op(row));
        // Thresholds live as long as their parallel's verdict.
        let verdict = || self.variable(row, |usage| usage == Usage::Verdict);
        let (scope, lifetime) = match id.or_else(verdict).map(|id| &machine.variables[id]) {
            Some(Variable { scope, lifetime, .. }) => (scope.clone(), *lifetime),
            None => (self.plan.own.tree.rows(row), Lifetime::Run),
        };
        let usage = id.map(|id| machine.variables[id].usage);
        let mut fields = vec![match lifetime {
            Lifetime::Run => code!(keeper: __pleach::save::Keeper::Nobody),
            Lifetime::Progress(Keeper::User) => code!(keeper: __pleach::save::Keeper::User),
            Lifetime::Progress(Keeper::Resumable(row)) | Lifetime::Memory(row) => keeper(row),
            Lifetime::Progress(Keeper::Subtree(child)) => keeper(machine.node(child).parent),
        }];
        let most = match (usage, op) {
            (Some(Usage::Attempts(Count::Literal(most))), _) => Some(most),
            (_, Op::CountedAtOnce { count: Setting::Fixed(most @ 1..), .. }) => {
                Some(most.unsigned_abs())
            }
            _ => None,
        };
        fields.extend(most.map(|most| code!(most: #most)));
        if let (Some(Usage::Length), Op::Cooldown(Length::Literal(it))) = (usage, op) {
            let (seconds, nanos) = (it.as_secs(), it.subsec_nanos());
            fields.push(code!(literal: __pleach::Some(__pleach::Duration::new(#seconds, #nanos))));
        }
        let names = Vec::from_iter(
            id.into_iter().flat_map(|id| self.bindings(id)).map(|it| spelling(&it.name)),
        );
        fields.extend((!names.is_empty()).then(|| code!(names: &[#(#names),*])));
        if op.is_let() && usage == Some(Usage::Bound) {
            let end =
                number(readers.get(&row).map_or(row, |&reader| self.needed_until(row, reader)));
            fields.push(code!(needed_until: #end));
        }
        let (purpose, [start, end]) = (
            saved_purpose(usage.map_or("thresholds", purpose)),
            [scope.start, scope.end].map(number),
        );
        code!(__pleach::save::Local { purpose: #purpose, scope: #start..#end, #(#fields,)* ..__pleach::save::Local::PLAIN })
    }

    /// For each node that binds names, the last node with an expression that could mean one of them.
    fn last_readers(&self) -> BTreeMap<Row, Row> {
        let mut readers = BTreeMap::new();
        for (row, node) in (0..).zip(&self.plan.own.nodes) {
            for name in node.code.expressions.values().flat_map(|it| &it.names) {
                if let Name::Binding(binder, ..) = name
                    && !binder.is_arm
                {
                    readers.insert(binder.row, row);
                }
            }
        }
        readers
    }

    /// The end of the outermost node after the `let` at `row` that can come back to its `reader`.
    fn needed_until(&self, row: Row, reader: Row) -> Row {
        let own = self.plan.own;
        let upwards = iter::successors(Some(reader), |&it| Some(own.parents[usize::from(it)]));
        let again = upwards
            .take_while(|&it| it > row)
            .filter(|&it| *own.tree.op(it) != Op::chain(Outcome::Success));
        again.last().map_or(reader + 1, |it| own.tree.rows(it).end)
    }
}

fn keeper(row: Row) -> TokenStream {
    let row = number(row);
    code!(keeper: __pleach::save::Keeper::Node(#row))
}

/// The variant of `Purpose` that has this name.
pub fn saved_purpose(name: &str) -> TokenStream {
    let variant = ident(&name.to_upper_camel_case());
    code!(__pleach::save::Purpose::#variant)
}

fn rule_layout(body: Row) -> Ident {
    ident(&format!("__RULE_LAYOUT_{body}"))
}
