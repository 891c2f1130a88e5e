//! What can be asked of a tree between its steps.

use pleach_machine::machine::{self, Content, LaneId, ReadyAt, Subtree, Test, VariableId};
use pleach_machine::tree::Row;
use pleach_runtime::private::{Activity, Deadline, Mark, Place, Probe, Watch, control_wake};
use pleach_runtime::{Status, Wake};

use crate::state::has_bit;
use crate::{Host, Posture, State, Value};

pub struct View<'a, H> {
    pub state: State<'a, &'a [u32]>,
    pub host: &'a H,
}

impl<H: Host> View<'_, H> {
    pub fn posture(&self) -> Posture {
        Posture {
            is_running: !self.state.is_idle(LaneId::ROOT),
            is_parked: self.state.is_parked(),
            holder: self.holder(LaneId::ROOT).map(Mark::outside),
        }
    }

    /// When the next tick is needed.
    pub fn wake(&self) -> Wake {
        if self.state.is_idle(LaneId::ROOT) { Wake::POLL } else { self.needs(LaneId::ROOT) }
    }

    /// Reports each active node of a lane as running.
    pub fn report(&self, lane: LaneId, probe: impl Probe) {
        let machine::State { node, content, .. } = self.state.of(lane);
        match content {
            Content::Idle => return,
            Content::Subtree(it) => self.host.report(*node, self.state.get(it.memory), probe),
            Content::Rules { .. } => probe.acted(self.state.slot(lane).data, Status::Running),
            Content::Pause { .. } | Content::Suspended(_) | Content::Action(_) => {}
            Content::Control { .. } | Content::Child { .. } | Content::Lanes(_) => {}
            Content::Holder { .. } | Content::Afresh | Content::Pending(_) => {}
        }
        content.lanes().iter().for_each(|&lane| self.report(lane, probe));
        probe.still_running(*node, self.state.program.machine.lanes[lane].root);
    }

    /// If something in the lane holds, who interrupts that.
    pub(crate) fn holder(&self, lane: LaneId) -> Option<Mark> {
        let (slot, machine::State { node, content, .. }) =
            (self.state.slot(lane), self.state.of(lane));
        let holds = match content {
            Content::Idle | Content::Pause { .. } | Content::Suspended(_) => false,
            Content::Rules { .. } | Content::Pending(_) => false,
            Content::Action(_) => slot.suspension().is_none() && self.host.holds(*node, slot.data),
            Content::Subtree(Subtree { memory, is_marked, .. }) => {
                let holder = self.host.posture(*node, self.state.get(*memory)).holder;
                return holder.map(|inner| if *is_marked { Mark(slot.mark) } else { inner });
            }
            Content::Control { memory, lanes, .. } => {
                let (word, succeeded, _) = self.control(*memory);
                succeeded.is_none() && self.host.holds(*node, word)
                    || lanes.iter().any(|&lane| self.holds(lane))
            }
            Content::Child { .. } => slot.data != 0,
            Content::Lanes(lanes) => {
                return lanes.iter().map(|&lane| self.holder(lane)).fold(None, Mark::outer);
            }
            Content::Holder { .. } => true,
            Content::Afresh => slot.data != 0 || Mark(slot.mark).is_set(),
        };
        holds.then_some(Mark(slot.mark))
    }

    #[inline]
    pub fn holds(&self, lane: LaneId) -> bool {
        self.holder(lane).is_some()
    }

    #[inline]
    pub(crate) fn mark(&self, lane: LaneId) -> Mark {
        if self.state.has_marks() { self.holder(lane).unwrap_or(Mark::NONE) } else { Mark::NONE }
    }

    #[inline]
    pub(crate) fn activity(&self, lane: LaneId) -> Activity {
        if self.state.is_idle(lane) {
            return Activity::IDLE;
        }
        let holder = self.holder(lane);
        Activity {
            is_running: !self.state.is_idle(lane),
            holds: holder.is_some(),
            is_winding_down: holder.is_some_and(Mark::is_by_owner),
        }
    }

    /// Of the subtree with this memory.
    pub(crate) fn subtree(&self, memory: VariableId) -> Posture {
        self.host.posture(self.node_of(memory), self.state.get(memory))
    }

    pub(crate) fn node_of(&self, variable: VariableId) -> Row {
        self.state.program.machine.variables[variable].node()
    }

    /// The answer to a test that only looks at the tree. Any other needs a step.
    #[inline]
    pub(crate) fn answer(&self, test: &Test) -> Option<bool> {
        let state = &self.state;
        let each = |tests: &[Test], decisive: bool| {
            let mut answers = tests.iter().map(|test| self.answer(test));
            answers.find(|&answer| answer != Some(!decisive)).unwrap_or(Some(!decisive))
        };
        Some(match *test {
            Test::Always(answer) => answer,
            Test::Not(ref test) => !self.answer(test)?,
            Test::All(ref tests) => each(tests, false)?,
            Test::Any(ref tests) => each(tests, true)?,
            Test::IsAmong(ref states) => state.is_among(states),
            Test::IsIdle(lane) => state.is_idle(lane),
            Test::Holds(lane) => self.holds(lane),
            Test::IsAwaited(lane, row) => self.mark(lane).is_by(row),
            Test::HasPlace(place) => state.get::<Option<Place>>(place).is_some(),
            Test::IsParked(memory) => self.subtree(memory).is_parked,
            Test::IsSet(flag) => state.get(flag),
            Test::HasResult(verdict) => state.get::<Option<bool>>(verdict).is_some(),
            Test::HasSucceeded(verdict) => state.get::<Option<bool>>(verdict) == Some(true),
            Test::IsAtLeast(position, least) => state.get::<u32>(position) as usize >= least,
            Test::IsZero(attempts) => state.get::<u32>(attempts) == 0,
            Test::IsTallied(tally, position) => state.tallied(tally, position).is_some(),

            Test::MakesWay(..) => None?,
            Test::Call(..) | Test::Reported(..) | Test::Condition(_) | Test::Script(_) => None?,
            Test::Found(_) | Test::HasChanged(_) | Test::AwaitsSuccess | Test::Starts(_) => None?,
            Test::IsSubtreeReady(..) | Test::IsChildReady(_) | Test::Interrupts(..) => None?,
            Test::SubtreeHasEvent(..) | Test::ChildHasEvent(_) => None?,
            Test::PassIs(_) | Test::Reaches(_) | Test::Keeps(_) | Test::WasHalted => None?,
            Test::TakesAnother(_) | Test::IsBelow(..) | Test::IsUp(..) => None?,
            Test::Fires(..) | Test::Quorum(..) => None?,
        })
    }

    /// The host's word for an `@` node, its result if that waits, and the children that it last ticked.
    fn control(&self, memory: VariableId) -> (u32, Option<bool>, &[u32]) {
        let words = self.state.variable(memory);
        (words[0], Value::read(&words[1..]), &words[2..])
    }

    /// An idle lane needs nothing: whether it is to be entered is its owner's matter.
    fn needs(&self, lane: LaneId) -> Wake {
        let (program, mark) = (self.state.program, self.mark(lane));
        if mark.is_pending() {
            return Wake::POLL;
        }
        let below = self.state.of(lane).content.lanes().iter().map(|&lane| self.needs(lane));
        let needs = program.duties[lane][self.state.index(lane)].needs.iter();
        let needs = needs.map(|&position| &program.machine.lanes[lane].needs[position]);
        let needs = needs.filter(|need| mark.spares(need.node)).map(|need| self.need(&need.wake));
        below.chain(needs).fold(self.own_need(lane), Wake::or)
    }

    fn own_need(&self, lane: LaneId) -> Wake {
        let (slot, machine::State { node, content, .. }) =
            (self.state.slot(lane), self.state.of(lane));
        let asked = |word| self.host.wake(*node, word);
        match content {
            Content::Idle | Content::Pause { polls: false } | Content::Child { .. } => Wake::NEVER,
            Content::Lanes(_) | Content::Holder { .. } => Wake::NEVER,
            Content::Pause { polls: true } | Content::Suspended(_) => Wake::POLL,
            Content::Rules { .. } | Content::Afresh | Content::Pending(_) => Wake::POLL,
            Content::Action(_) if slot.suspension().is_some() => Wake::POLL,
            Content::Action(_) => asked(slot.data).unwrap_or(Wake::POLL),
            Content::Subtree(it) => asked(self.state.get(it.memory)).unwrap_or(Wake::POLL),
            Content::Control { memory, lanes, .. } => {
                let (word, None, ticked) = self.control(*memory) else { return Wake::NEVER };
                control_wake(
                    asked(word),
                    self.host.holds(*node, word),
                    Mark(slot.mark).is_set(),
                    |index| has_bit(ticked, index),
                    lanes.iter().map(|&lane| self.state.is_idle(lane)),
                )
            }
        }
    }

    fn need(&self, wake: &machine::Wake) -> Wake {
        match *wake {
            machine::Wake::PollIf(ref test) if self.answer(test) == Some(false) => Wake::NEVER,
            machine::Wake::Poll | machine::Wake::PollIf(_) => Wake::POLL,
            // Only models have these, and a model never sleeps.
            machine::Wake::Subtree(_) | machine::Wake::Child(_) => Wake::POLL,
            machine::Wake::At(timer) => self.state.get::<Deadline>(timer).wake(),
            machine::Wake::Computed(expr) => self.host.wake_by(expr, None),
            machine::Wake::Stored(wake) => self.state.get(wake),
            machine::Wake::Watch(watch, at) => {
                self.state.get::<Watch>(watch).wake(self.ready_at(at))
            }
        }
    }

    /// When a node that cannot start yet will be able to.
    pub fn ready_at(&self, at: ReadyAt) -> Option<Deadline> {
        let of_subtree = |memory| self.host.ready_at(self.node_of(memory), self.state.get(memory));
        match at {
            ReadyAt::Unknown | ReadyAt::Child(_) => None,
            ReadyAt::Timer(timer) => Some(self.state.get(timer)),
            ReadyAt::Subtree(memory) => of_subtree(memory),
            ReadyAt::OtherClock(memory) => of_subtree(memory).and(Some(Deadline::PAST)),
        }
    }
}
