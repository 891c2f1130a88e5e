//! The constant that tells saving what it must know of a tree. bt-save's `layout` describes each field.

use std::collections::BTreeMap;
use std::iter;

use heck::ToUpperCamelCase;
use pleach_machine::machine::{Usage, Variable};
use pleach_machine::saving::{Facts, Keeper, Local, Order, Positions, Survey};
use proc_macro2::{Ident, TokenStream};

use super::emitter::{Emitter, index, number};
use super::identity::written;
use super::names::ident;
use super::shape::rule_shape;
use crate::syntax::{Name, Op, Outcome, Row, callees_first};
use crate::tokens::spelling;

impl Emitter<'_> {
    /// Nothing, unless the tree is saved. Such a tree has nothing inlined, so its rows are its own.
    pub fn layout(&self) -> Option<TokenStream> {
        let plan = Some(self.plan).filter(|plan| plan.options.is_saved)?;
        let survey = &Survey::new(&plan.own.tree, &plan.machine);
        let rules = callees_first(&plan.own.syntax.rules).into_iter().map(|rule| {
            let body = plan.own.bodies[rule];
            let (name, shape) = (rule_layout(body), rule_shape(body));
            let layout = self.layout_of(survey, body, &code!(&#shape));
            code!(static #name: __pleach::save::Layout = #layout;)
        });
        let own = self.layout_of(survey, 0, &code!(<Self as __pleach::Subtree>::OUTLINE));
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
    pub fn saved_locals(&self) -> Vec<Local> {
        let tree = &self.plan.own.tree;
        let survey = Survey::new(tree, &self.plan.machine);
        (0..tree.next_row()).flat_map(|row| survey.locals(row)).collect()
    }

    /// That of the tree, or of the rule whose body is at `root`.
    fn layout_of(&self, survey: &Survey<'_>, root: Row, shape: &TokenStream) -> TokenStream {
        let (machine, tree) = (&self.plan.machine, &self.plan.own.tree);
        let links = tree.rows(root).filter_map(|row| {
            let (at, layout) = (number(row - root), self.nested_layout(row)?);
            Some(code!(__pleach::save::Link::new(#at, #layout, || #layout)))
        });
        let facts = tree.rows(root).filter_map(|row| self.facts(survey.facts(row), row, root));

        let locals = if root == 0 { self.saved_locals() } else { Vec::new() };
        let readers = self.last_readers();
        let locals = locals.into_iter().map(|local| self.local(local, &readers));
        let has_places = machine.variables.values().any(Variable::is_place);
        let (outline, digest) =
            survey.outline(root, &|row| written(self.plan.own.nodes[usize::from(row)]));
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

    /// `None` for a plain node.
    fn facts(&self, facts: Facts, row: Row, root: Row) -> Option<TokenStream> {
        let order = match facts.order {
            Order::Sequential => None,
            Order::Parallel => Some(code!(Parallel)),
            Order::Unordered => Some(code!(Unordered)),
        };
        let positions = match facts.positions {
            Positions::Free => None,
            Positions::Running => Some(code!(Running)),
            Positions::All => Some(code!(All)),
        };
        let code = &self.plan.node(row).code;
        let reads_names = matches!(self.plan.own.tree.op(row), Op::Custom { .. })
            && !self.plan.node(row).text.arguments.is_empty()
            && code.expressions.values().any(|it| !it.names.is_empty());
        let flags = [
            ("reads_names", reads_names),
            ("delegates", facts.delegates),
            ("interrupts", facts.interrupts),
            ("is_place", facts.is_place),
            ("remembers_child", facts.remembers_child),
            ("decides", facts.decides),
        ];
        let mut fields = Vec::from_iter(flags.into_iter().filter(|it| it.1).map(|(name, _)| {
            let name = ident(name);
            code!(#name: true)
        }));
        fields.extend(order.map(|it| code!(order: __pleach::save::Order::#it)));
        fields.extend(positions.map(|it| code!(positions: __pleach::save::Positions::#it)));
        fields.extend(facts.thresholds.map(|it| {
            let [successes, failures, counted] = it.map(index);
            code!(thresholds: [#successes, #failures], counted: #counted)
        }));
        fields.extend(facts.watches.map(|it| code!(watches: [#(#it),*])));
        if let Some(wiring) = code.wiring.as_ref().filter(|it| !it.constants.is_empty()) {
            let names = wiring.constants.iter().map(|it| &it.0);
            fields.push(code!(constants: &[#(#names),*]));
        }
        let row = number(row - root);
        (!fields.is_empty()).then(|| code!(__pleach::save::Facts { row: #row, #(#fields,)* ..__pleach::save::Facts::PLAIN }))
    }

    fn local(&self, local: Local, readers: &BTreeMap<Row, Row>) -> TokenStream {
        let Local { variable: id, purpose, scope, keeper, most, literal } = local;
        let keeper = match keeper {
            Keeper::Nobody => code!(Nobody),
            Keeper::User => code!(User),
            Keeper::Node(row) => {
                let row = number(row);
                code!(Node(#row))
            }
        };
        let mut fields = vec![code!(keeper: __pleach::save::Keeper::#keeper)];
        fields.extend(most.map(|most| code!(most: #most)));
        if let Some(it) = literal {
            let (seconds, nanos) = (it.as_secs(), it.subsec_nanos());
            fields.push(code!(literal: __pleach::Some(__pleach::Duration::new(#seconds, #nanos))));
        }
        let names = Vec::from_iter(
            id.into_iter().flat_map(|id| self.bindings(id)).map(|it| spelling(&it.name)),
        );
        fields.extend((!names.is_empty()).then(|| code!(names: &[#(#names),*])));
        let (row, usage) = (scope.start, id.map(|id| self.plan.machine.variables[id].usage));
        if self.plan.own.tree.op(row).is_let() && usage == Some(Usage::Bound) {
            let end =
                number(readers.get(&row).map_or(row, |&reader| self.needed_until(row, reader)));
            fields.push(code!(needed_until: #end));
        }
        let (purpose, [start, end]) =
            (saved_purpose(purpose), [scope.start, scope.end].map(number));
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

/// The variant of `Purpose` that has this name.
pub fn saved_purpose(name: &str) -> TokenStream {
    let variant = ident(&name.to_upper_camel_case());
    code!(__pleach::save::Purpose::#variant)
}

fn rule_layout(body: Row) -> Ident {
    ident(&format!("__RULE_LAYOUT_{body}"))
}
