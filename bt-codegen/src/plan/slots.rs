//! Giving variables their room, as a stack gives it to those of a function.

use std::collections::BTreeMap;

use pleach_machine::machine::{Keeper, Lifetime, Machine, Table, Usage, Variable, VariableId};

use crate::syntax::{Count, Row};

pub type SlotId = usize;

/// A field of the tree's `Locals` or `Memory`. Variables that are never alive together share one.
pub struct Slot {
    pub storage: Storage,
    pub is_remembered: bool,
    pub variables: Vec<VariableId>,
}

/// The type of a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storage {
    /// An unsigned integer of this many bits.
    Integer(u8),
    Flag,
    Verdict,
    /// These two take no room unless the tree's user keeps its place.
    KeptVerdict,
    KeptPlace,
    Place,
    Tally(usize),
    Deadline,
    Duration,
    Wake,
    Watch,
    /// An enum, with a variant for each of its variables.
    Bindings,
    Subtree,
    Control,
}

impl Storage {
    pub fn bits(most: u64) -> u8 {
        [8, 16].into_iter().find(|bits| most >> bits == 0).unwrap_or(32)
    }

    fn of(variable: &Variable) -> Self {
        let is_users = variable.lifetime == Lifetime::Progress(Keeper::User);
        match variable.usage {
            Usage::Attempts(Count::Literal(most)) => Self::Integer(Self::bits(most.into())),
            Usage::Attempts(Count::Computed) | Usage::Rounds(_) | Usage::Round => Self::Integer(32),
            Usage::Successes(most) | Usage::Failures(most) | Usage::Next(most) => {
                Self::Integer(Self::bits(most as u64))
            }
            Usage::Chosen(children) => Self::Integer(Self::bits(children as u64 + 1)),
            Usage::HasActed
            | Usage::IsFresh
            | Usage::IsStale
            | Usage::HasEvent
            | Usage::HasFailed => Self::Flag,
            Usage::Verdict if is_users => Self::KeptVerdict,
            Usage::Verdict | Usage::Result => Self::Verdict,
            Usage::Place if is_users => Self::KeptPlace,
            Usage::Place => Self::Place,
            Usage::Tally(children) => Self::Tally(children),
            Usage::Deadline | Usage::ReadyAt => Self::Deadline,
            Usage::Length => Self::Duration,
            Usage::Wake => Self::Wake,
            Usage::Watch => Self::Watch,
            Usage::Bound | Usage::Arm | Usage::Parameters => Self::Bindings,
            Usage::Memory(_) => Self::Subtree,
            Usage::Control => Self::Control,
        }
    }
}

/// Variables can share a slot if the same node remembers them, or none does, and they have one type.
type Pool = (Option<Row>, Storage);

/// How many slots of each pool are taken.
type Taken = BTreeMap<Pool, usize>;

struct Allocator<'m> {
    machine: &'m Machine,
    by_row: BTreeMap<Row, Vec<VariableId>>,
    pools: BTreeMap<Pool, Vec<SlotId>>,
    slots: Table<Slot, SlotId>,
    slot_of: Table<SlotId, VariableId>,
}

pub fn allocate(machine: &Machine) -> (Table<Slot, SlotId>, Table<SlotId, VariableId>) {
    let mut by_row = BTreeMap::<Row, Vec<VariableId>>::new();
    machine
        .variables
        .iter()
        .for_each(|(id, variable)| by_row.entry(variable.node()).or_default().push(id));
    let (pools, slots, slot_of) = (BTreeMap::new(), Table::default(), machine.variables.map(|_| 0));
    let mut allocator = Allocator { machine, by_row, pools, slots, slot_of };
    allocator.visit(0, &mut Taken::new());
    (allocator.slots, allocator.slot_of)
}

impl Allocator<'_> {
    /// Allocates at and below `row`, and gives the most that was taken at once. What lasts beyond
    /// the node stays `taken`.
    fn visit(&mut self, row: Row, taken: &mut Taken) -> Taken {
        let (node, variables) =
            (self.machine.node(row), self.by_row.remove(&row).unwrap_or_default());
        let (lasting, own): (Vec<_>, Vec<_>) =
            variables.into_iter().partition(|&it| self.machine.variables[it].scope.end > node.end);
        lasting.into_iter().for_each(|variable| self.take(variable, taken));
        let mut taken = taken.clone();
        own.into_iter().for_each(|variable| self.take(variable, &mut taken));

        let (mut most, mut child) = (taken.clone(), row + 1);
        while child < node.end {
            for (pool, count) in self.visit(child, &mut taken) {
                let most = most.entry(pool).or_default();
                *most = count.max(*most);
            }
            if node.overlaps_children {
                taken.clone_from(&most);
            }
            child = self.machine.node(child).end;
        }
        most.retain(|(owner, _), _| *owner != Some(row));
        most
    }

    fn take(&mut self, id: VariableId, taken: &mut Taken) {
        let variable = &self.machine.variables[id];
        let (owner, storage) = (variable.remembered_by(), Storage::of(variable));
        let mut add = || {
            self.slots.push(Slot { storage, is_remembered: owner.is_some(), variables: Vec::new() })
        };
        // What is remembered is compared as it lies, so it has a slot to itself.
        let slot = if storage != Storage::Bindings && owner.is_some() {
            add()
        } else {
            let (count, pool) = (
                taken.entry((owner, storage)).or_default(),
                self.pools.entry((owner, storage)).or_default(),
            );
            pool.extend((pool.len() == *count).then(add));
            *count += 1;
            pool[*count - 1]
        };
        self.slots[slot].variables.push(id);
        self.slot_of[id] = slot;
    }
}
