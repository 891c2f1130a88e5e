//! Reading and setting all that a tree keeps.
//!
//! The first word counts the lanes that are marked, so that asking for an interrupter is quick while
//! there is none. Then come a [`Slot`] for each lane, and the variables.

use std::ops::{Deref, DerefMut};

use pleach_machine::machine::{
    self, LaneId, Lifetime, Machine, StateId, States, Tally, Usage, VariableId,
};
use pleach_machine::tree::Row;
use pleach_runtime::End;
use pleach_runtime::private::Place;
use pleach_xml::private::Counts;

use crate::{Program, Value};

const SLOT: usize = 3;

/// The `words` of one tree, by either kind of reference.
#[derive(Clone, Copy)]
pub struct State<'a, W> {
    pub program: &'a Program,
    pub words: W,
}

/// What a lane is doing. An idle one has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot {
    /// The position of its state.
    pub state: u32,
    pub mark: u32,
    /// The host's word for an action, whether a `Child` or an `Afresh` holds, or the id of a rule's action.
    pub data: u32,
}

impl Slot {
    /// Stands in the place of a mark.
    const SUSPENDED: u32 = u32::MAX;

    #[inline]
    pub fn new(state: StateId, data: u32) -> Self {
        Self { state: state.index as u32, mark: 0, data }
    }

    /// For a node to which its keeper has come back, and that had ended so.
    pub fn suspended(state: StateId, how: End) -> Self {
        Self { mark: Self::SUSPENDED, ..Self::new(state, how as u32) }
    }

    /// How the node had ended, if it is suspended.
    #[inline]
    pub fn suspension(self) -> Option<End> {
        (self.mark == Self::SUSPENDED).then(|| End::read(&[self.data]))
    }
}

pub fn first_variable(machine: &Machine) -> usize {
    1 + SLOT * machine.lanes.count()
}

/// The words for a set of this many bits, and one more.
pub fn set_words(bits: usize) -> usize {
    bits / 32 + 1
}

#[inline]
pub fn has_bit(words: &[u32], bit: usize) -> bool {
    words[bit / 32] >> (bit % 32) & 1 != 0
}

#[inline]
pub fn put_bit(words: &mut [u32], bit: usize, is_set: bool) {
    words[bit / 32] = words[bit / 32] & !(1 << (bit % 32)) | u32::from(is_set) << (bit % 32);
}

/// In the words of a tally.
#[inline]
pub fn note_result(words: &mut [u32], position: usize, has_succeeded: bool) {
    words[0] += if has_succeeded { 1 } else { 1 << 16 };
    put_bit(&mut words[1..], 2 * position, true);
    put_bit(&mut words[1..], 2 * position + 1, has_succeeded);
}

/// The first word of a tally.
pub struct Tallied(pub u32);

impl Counts for Tallied {
    #[inline]
    fn counts(&self) -> [u16; 2] {
        [self.0 as u16, (self.0 >> 16) as u16]
    }
}

impl<'a, W: Deref<Target = [u32]>> State<'a, W> {
    #[inline]
    pub fn slot(&self, lane: LaneId) -> Slot {
        let words = &self.words[1 + SLOT * usize::from(lane)..][..SLOT];
        Slot { state: words[0], mark: words[1], data: words[2] }
    }

    /// The position of the lane's state.
    #[inline]
    pub fn index(&self, lane: LaneId) -> usize {
        self.words[1 + SLOT * usize::from(lane)] as usize
    }

    /// The state that a lane is in.
    #[inline]
    pub fn of(&self, lane: LaneId) -> &'a machine::State {
        self.program.machine.state(StateId { lane, index: self.index(lane) })
    }

    #[inline]
    pub fn is_idle(&self, lane: LaneId) -> bool {
        self.index(lane) == 0
    }

    #[inline]
    pub fn is_among(&self, states: &States) -> bool {
        states.indices.contains(&self.index(states.lane))
    }

    /// An action that the host may tick by itself, in the place of a tick that nobody observes. Once that
    /// has a result, [`Run::conclude`](crate::Run::conclude) does the rest.
    #[inline]
    pub fn sole_action(&self) -> Option<Row> {
        let [0, state, ..] = *self.words else { return None };
        self.program.sole_actions.get(state as usize)?.map(|(row, _)| row)
    }

    /// Whether the tree was stopped with its place kept by its user.
    pub fn is_parked(&self) -> bool {
        self.program.place.is_some_and(|place| self.get::<Option<Place>>(place).is_some())
    }

    #[inline]
    pub fn get<T: Value>(&self, variable: impl Into<VariableId>) -> T {
        T::read(self.variable(variable.into()))
    }

    #[inline]
    pub fn variable(&self, variable: VariableId) -> &[u32] {
        &self.words[self.program.words[variable].clone()]
    }

    /// Whether the child at this position has succeeded, once it has finished.
    #[inline]
    pub fn tallied(&self, tally: Tally, position: usize) -> Option<bool> {
        let bits = &self.variable(tally.0)[1..];
        has_bit(bits, 2 * position).then(|| has_bit(bits, 2 * position + 1))
    }

    #[inline]
    pub(crate) fn has_marks(&self) -> bool {
        self.words[0] != 0
    }
}

impl<'a, W: DerefMut<Target = [u32]>> State<'a, W> {
    #[inline]
    pub fn set_slot(&mut self, lane: LaneId, slot: Slot) {
        let words = &mut self.words[1 + SLOT * usize::from(lane)..][..SLOT];
        let was_marked = words[1] != 0;
        words.copy_from_slice(&[slot.state, slot.mark, slot.data]);
        if was_marked != (slot.mark != 0) {
            self.words[0] = if was_marked { self.words[0] - 1 } else { self.words[0] + 1 };
        }
    }

    #[inline]
    pub fn set(&mut self, variable: impl Into<VariableId>, value: impl Value) {
        value.write(self.variable_mut(variable.into()));
    }

    #[inline]
    pub fn variable_mut(&mut self, variable: VariableId) -> &mut [u32] {
        &mut self.words[self.program.words[variable].clone()]
    }

    /// Notes the result of the child at this position, which had none.
    #[inline]
    pub fn tally(&mut self, tally: Tally, position: usize, has_succeeded: bool) {
        note_result(self.variable_mut(tally.0), position, has_succeeded);
    }

    /// Clears the variables that will be set before they are next read, so that trees which will
    /// behave alike have equal words.
    pub fn tidy(&mut self) {
        let machine = &self.program.machine;
        let running = machine.lanes.ids().filter(|&lane| !self.is_idle(lane));
        let places = machine.variables.iter().filter(|(_, it)| it.usage == Usage::Place);
        let mut rows = Vec::from_iter(running.map(|lane| self.of(lane).node));
        let active = rows.len();
        rows.extend(places.filter_map(|(id, _)| Some(self.get::<Option<Place>>(id)?.node)));

        for (id, variable) in machine.variables.iter() {
            let readers = match variable.lifetime {
                Lifetime::Run => &rows[..active],
                Lifetime::Progress(_) if variable.usage != Usage::Place => &rows,
                Lifetime::Progress(_) | Lifetime::Memory(_) => continue,
            };
            if !readers.iter().any(|row| variable.scope.contains(row)) {
                self.variable_mut(id).fill(0);
            }
        }
    }

    #[inline]
    pub(crate) fn data_mut(&mut self, lane: LaneId) -> &mut u32 {
        &mut self.words[SLOT + SLOT * usize::from(lane)]
    }

    #[inline]
    pub(crate) fn leave(&mut self, lane: LaneId) {
        self.set_slot(lane, Slot::default());
    }

    #[inline]
    pub(crate) fn lend(&mut self) -> State<'_, &mut [u32]> {
        State { program: self.program, words: &mut self.words }
    }

    #[inline]
    pub(crate) fn shared(&self) -> State<'_, &[u32]> {
        State { program: self.program, words: &self.words }
    }
}
