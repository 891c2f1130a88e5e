//! What the variants of the enums hold: states, and bindings.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;
use pleach_machine::machine::{Content, Keeper, LaneId, State};
use proc_macro2::TokenStream;

use super::emitter::{Emitter, bound_type, index};
use super::enums::{Enum, EnumId, Variant};
use super::names::label;
use crate::plan::Storage;
use crate::resolve::has_own_clock;
use crate::syntax::{Op, Row};
use crate::tokens::{first_span, located_at};

#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Mark,
    /// Whether the clock of what a `with` hands over agreed with the context's in the last tick.
    SameClock,
    /// Whether what is out of reach holds: the lane of a `Child`, or an action that was not saved.
    Holds,
    /// Whether an `@` node was loaded in mid-run with other arguments than it was built from.
    Stale,
    Progress,
    Suspended,
    /// The id of the action of a `logic!` tree.
    Acting,
    /// The runtime's `Run`.
    Run,
    /// An action that is called through a `with` or through its ports.
    Action,
    /// The state of the subtree at this row, if its place is kept by this keeper. Its locals follow.
    Subtree(Row, Option<Keeper>),
    SubtreeLocals,
    Control,
    Lane(LaneId),
    Bound,
}

impl Emitter<'_> {
    pub fn stored_enums(&self) -> BTreeMap<EnumId, Enum> {
        let (machine, mut enums) = (&self.plan.machine, BTreeMap::new());
        for (id, lane) in machine.lanes.iter().filter(|(id, _)| self.has_enum(*id)) {
            let name =
                if id == LaneId::ROOT { "State".to_owned() } else { format!("Lane{}", lane.root) };
            enums.insert(
                EnumId::Lane(id),
                Enum { name, variants: lane.states.iter().map(|it| self.variant_of(it)).collect() },
            );
        }
        for (id, slot) in
            self.plan.slots.iter().filter(|(_, slot)| slot.storage == Storage::Bindings)
        {
            let variants = (1..).zip(&slot.variables).map(|(position, &variable)| {
                let name = format!("Bound{position}_{}", machine.variables[variable].node());
                Variant {
                    name,
                    fields: vec![(Field::Bound, bound_type(&self.bindings(variable)))],
                    uses_keep: false,
                }
            });
            let variants = [Variant::unit("Empty")].into_iter().chain(variants).collect();
            enums.insert(EnumId::Bindings(id), Enum { name: format!("Bindings{id}"), variants });
        }
        enums
    }

    /// A lane that never runs for longer than a tick has none.
    pub fn has_enum(&self, lane: LaneId) -> bool {
        lane == LaneId::ROOT || !self.plan.machine.lanes[lane].is_stateless()
    }

    pub fn has_own_clock(&self, row: Row) -> bool {
        let context = &self.plan.origin(row).0.syntax.header.context.name;
        self.plan.node(row).code.part().is_some_and(|part| has_own_clock(part, context))
    }

    /// Whether it is a `run`, or a `Match` that builds one.
    pub fn has_own_action(&self, row: Row) -> bool {
        matches!(self.plan.node(row).op, Op::Run { .. })
            || self.plan.machine.node(row).start_held.is_some()
    }

    /// An enum with a `repr` keeps the order of the fields, so the small ones come first, beside the tag.
    fn variant_of(&self, &State { node, phase, ref content }: &State) -> Variant {
        let (private, stored, mut uses_keep) = (&self.private, self.stored(node), false);
        let mut keep = |keeper| {
            uses_keep |= keeper == Some(Keeper::User);
            self.keep(keeper)
        };
        let mut fields =
            Vec::from_iter(content.is_marked().then(|| {
                (Field::Mark, self.integer((self.plan.machine.nodes.len() as u64 + 2) << 2))
            }));
        let flag = |field| (field, self.runtime("bool"));
        match *content {
            Content::Idle => return Variant::unit("Idle"),
            Content::Action(ref action)
                if action.has_ports || self.plan.node(node).code.part().is_some() =>
            {
                fields.extend(self.has_own_clock(node).then(|| flag(Field::SameClock)));
                fields.push((Field::Action, stored));
            }
            Content::Action(ref action) => {
                let keep = keep(action.suspends_for);
                // A trait that the action lacks is then reported where the user wrote it.
                let at = first_span(&stored);
                let [run, rest] =
                    [code!(#private::Run<), code!(, #keep>)].map(|it| located_at(it, at));
                fields.push((Field::Run, code!(#run #stored #rest)));
            }
            Content::Subtree(ref subtree) => {
                let keep = keep(subtree.keeper);
                fields.extend(self.has_own_clock(node).then(|| flag(Field::SameClock)));
                fields.push((
                    Field::Subtree(node, subtree.keeper),
                    code!(#private::StateOf<#stored, #keep>),
                ));
                fields.push((Field::SubtreeLocals, code!(#private::LocalsOf<#stored, #keep>)));
            }
            Content::Control { ref lanes, .. } => {
                let (count, bytes) = (index(lanes.len()), index(lanes.len() / 8 + 1));
                fields.extend(self.plan.options.is_loaded.then(|| flag(Field::Stale)));
                fields.extend([
                    (Field::Progress, code!(#private::Progress<#count, #bytes>)),
                    (Field::Control, stored),
                ]);
            }
            Content::Suspended(keeper) => {
                let keep = keep(Some(keeper));
                fields.push((Field::Suspended, code!(#private::Suspended<#keep>)));
            }
            Content::Afresh if self.has_own_action(node) => fields.push(flag(Field::Holds)),
            Content::Child { .. } => fields.push(flag(Field::Holds)),
            Content::Rules { len } => fields.push((Field::Acting, self.integer(len.into()))),
            Content::Pause { .. }
            | Content::Lanes(_)
            | Content::Holder { .. }
            | Content::Afresh
            | Content::Pending(_) => {}
        }
        for &lane in content.lanes().iter().filter(|&&lane| self.has_enum(lane)) {
            fields.push((
                Field::Lane(lane),
                self.kept(
                    &self.part(&format!("Lane{}", self.plan.machine.lanes[lane].root)),
                    &self.keep,
                ),
            ));
            uses_keep = true;
        }
        Variant {
            name: format!("{}{phase}_{node}", label(self.plan.node(node)).to_upper_camel_case()),
            fields,
            uses_keep,
        }
    }

    /// The variable that a field is bound to.
    pub fn field_name(&self, field: Field) -> String {
        let name = match field {
            Field::Lane(lane) => {
                let root = self.plan.machine.lanes[lane].root;
                return format!("{}_{root}", label(self.plan.node(root)));
            }
            Field::Mark => "mark",
            Field::SameClock => "same_clock",
            Field::Holds => "holds",
            Field::Stale => "is_stale",
            Field::Progress => "progress",
            Field::Suspended => "suspended",
            Field::Acting | Field::Run | Field::Action => "action",
            Field::Subtree(..) => "subtree",
            Field::SubtreeLocals => "subtree_locals",
            Field::Control => "control",
            Field::Bound => "bound",
        };
        name.to_owned()
    }

    /// The smallest that has room for `most`.
    pub fn integer(&self, most: u64) -> TokenStream {
        self.runtime(&format!("u{}", Storage::bits(most)))
    }
}
