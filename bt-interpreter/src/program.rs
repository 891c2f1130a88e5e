//! A machine that is ready to run.

use std::ops::Range;

use pleach_machine::machine::{
    Content, Keeper, Lane, LaneId, Lifetime, Machine, Step, Table, Usage, VariableId,
};
use pleach_machine::tree::Row;
use pleach_runtime::private::{Flow, Probe};

use crate::code::{Address, Code, assemble};
use crate::state::{first_variable, set_words};

pub struct Program {
    pub(crate) machine: Machine,
    plain: Code,
    observed: Code,
    /// Where each variable lies among the words.
    pub(crate) words: Table<Range<usize>, VariableId>,
    /// For each state of each lane.
    pub(crate) duties: Table<Vec<Duties>, LaneId>,
    /// The place of the root's lane, if the tree's user can keep it.
    pub(crate) place: Option<VariableId>,
    /// All that the user keeps with that place.
    pub(crate) parked: Vec<VariableId>,
    /// For each state of the root's lane.
    pub(crate) sole_actions: Vec<Option<(Row, [Address; 4])>>,
    size: usize,
    scratch: usize,
}

/// Those of a lane's hooks and needs that bear on one state, by their positions.
#[derive(Clone, Default)]
pub struct Duties {
    pub hooks: Vec<usize>,
    pub needs: Vec<usize>,
}

impl Program {
    pub fn new(mut machine: Machine) -> Self {
        // The root is lent to the tree's user as any lane is to its owner.
        let root = &mut machine.lanes[LaneId::ROOT];
        root.forget = machine.variables.ids().map(Step::Reset).collect();
        machine.readiness.iter().for_each(|it| root.is_ready = it.is_ready.clone());

        let mut children = vec![0; machine.nodes.len()];
        for (row, node) in machine.nodes.iter().enumerate() {
            children[usize::from(node.parent)] += usize::from(usize::from(node.parent) != row);
        }
        let mut size = first_variable(&machine);
        let words = machine.variables.map(|variable| {
            let first = size;
            size += words_for(variable.usage, children[usize::from(variable.node())]);
            first..size
        });
        // An `@` node works in three sets, but for their first words, and a choice in a word for each child.
        let states = machine.lanes.values().flat_map(|lane| &lane.states);
        let controls = states.filter(|state| matches!(state.content, Content::Control { .. }));
        let sets: usize =
            controls.map(|state| 3 * (set_words(state.content.lanes().len()) - 1)).sum();
        let scratch = sets + children.into_iter().max().unwrap_or(0);

        let parked = Vec::from_iter(machine.variables.iter().filter_map(|(id, it)| {
            let user = Keeper::User;
            (it.lifetime == Lifetime::Progress(user) || it.usage == Usage::Memory(Some(user)))
                .then_some(id)
        }));
        let functions = machine.callees_first();
        let (plain, states) = (
            assemble(&machine, &functions, &words, false),
            machine.lanes[LaneId::ROOT].states.len(),
        );
        Self {
            sole_actions: (0..states).map(|state| plain.sole_action(state)).collect(),
            plain,
            observed: assemble(&machine, &functions, &words, true),
            duties: machine.lanes.map(duties),
            place: parked.iter().copied().find(|&id| machine.variables[id].usage == Usage::Place),
            parked,
            words,
            size,
            scratch,
            machine,
        }
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// How many words say all of a tree's state. Only these need be compared or kept.
    pub fn size(&self) -> usize {
        self.size
    }

    /// How many words a [`Run`](crate::Run) needs: those of the state, and then some to work in.
    pub fn room(&self) -> usize {
        self.size + self.scratch
    }

    /// For the [`Rows`](pleach_runtime::private::Rows) of a probe.
    #[inline]
    pub fn flow(&self, row: Row) -> Flow {
        let node = self.machine.node(row);
        let passes_on = node.passes_on.iter().rfold(0, |flags, &flag| flags << 1 | u16::from(flag));
        Flow { parent: node.parent, flags: passes_on | u16::from(node.is_entered_with_parent) << 4 }
    }

    #[inline]
    pub(crate) fn code(&self, probe: impl Probe) -> &Code {
        if probe.is_observed() { &self.observed } else { &self.plain }
    }
}

fn words_for(usage: Usage, children: usize) -> usize {
    match usage {
        Usage::Attempts(_) | Usage::Rounds(_) | Usage::Round | Usage::Next(_) => 1,
        Usage::Successes(_) | Usage::Failures(_) | Usage::Result | Usage::Verdict => 1,
        Usage::Place | Usage::Watch | Usage::HasActed | Usage::IsFresh | Usage::IsStale => 1,
        Usage::HasEvent | Usage::HasFailed | Usage::Chosen(_) => 1,
        Usage::Bound | Usage::Arm | Usage::Parameters | Usage::Memory(_) => 1,
        Usage::Deadline | Usage::ReadyAt | Usage::Length => 3,
        Usage::Wake => 4,
        // The two counts, and then two bits for each child.
        Usage::Tally(children) => 1 + set_words(2 * children),
        // The host's word, the node's result, and the children that the last tick reached.
        Usage::Control => 2 + set_words(children),
    }
}

fn duties(lane: &Lane) -> Vec<Duties> {
    let mut duties = vec![Duties::default(); lane.states.len()];
    let mut by_row = Vec::from_iter(lane.states.iter().map(|state| state.node).zip(0..).skip(1));
    by_row.sort_unstable();
    for (position, hook) in lane.hooks.iter().enumerate() {
        let later = &by_row[by_row.partition_point(|&(row, _)| row < hook.rows.start)..];
        for &(_, state) in later.iter().take_while(|(row, _): &&(Row, usize)| *row < hook.rows.end)
        {
            duties[state].hooks.push(position);
        }
    }
    for (position, need) in lane.needs.iter().enumerate() {
        duties[need.states.indices.clone()].iter_mut().for_each(|it| it.needs.push(position));
    }
    duties
}
