use std::cell::RefCell;
use std::collections::VecDeque;
use std::fmt::{self, Debug, Formatter};
use std::rc::Rc;
use std::time::Duration;

use pleach_machine::tree::{Count, Length, Op, Setting};
use pleach_observe::Trace;
use pleach_runtime::Status;
use pleach_runtime::observe::{Event, Step};
use pleach_runtime::shape::{Kind, NodeId};

use super::names::find;
use super::replay::{Divergence, replay};
use super::script::{Cue, Script};
use crate::exact::Bench;

const CONDITIONS: [Kind; 6] =
    [Kind::If, Kind::Guard, Kind::On, Kind::While, Kind::Forget, Kind::Scripts];
const ACTIONS: [Kind; 4] = [Kind::Run, Kind::Do, Kind::Let, Kind::Custom];
const CHOICES: [Kind; 4] = [Kind::Match, Kind::Priority, Kind::Utility, Kind::Random];

/// One run of a tree's logic, with scripted answers in place of a context.
///
/// Unless scripted, leaves succeed, conditions are true, the first arm is chosen, a computed count
/// or a `For` has one round, and a computed duration is one second. One that names only constants has
/// its real value. An `@` node that is not [exact](super::Exact) ticks its children in order.
///
/// # Panics
///
/// Each method that is given a node's name panics if the tree has no such node, or several, or if
/// it is of a kind that the method does not fit. A tick panics if a child of such an `@` node fails,
/// unless the node is scripted or an [`Assumption`](super::Assumption) says what it does.
#[must_use]
pub struct Rehearsal {
    script: Script,
    /// What a replay has found, or why it cannot say.
    replayed: Result<Option<Divergence>, String>,
}

impl Rehearsal {
    pub(super) fn new(script: Script) -> Self {
        Self { script, replayed: Ok(None) }
    }

    pub(super) fn replayed(mut self, trace: &Trace) -> Self {
        self.replayed = replay(&mut self.script, trace);
        self
    }

    /// Where the tree first did something else than in the recording, if this is a
    /// [`replay`](super::Model::replay).
    ///
    /// # Panics
    ///
    /// If there is a [`doubt`](Self::doubt), since either answer could let a wrong test pass.
    #[track_caller]
    pub fn divergence(&self) -> Option<&Divergence> {
        match &self.replayed {
            Ok(divergence) => divergence.as_ref(),
            Err(doubt) => panic!("the replay is not decided: {doubt}"),
        }
    }

    /// Why a replay cannot say whether the tree does what was recorded, if it cannot.
    pub fn doubt(&self) -> Option<&str> {
        self.replayed.as_ref().err().map(String::as_str)
    }

    /// Gives a node its next answers, one each time that it is asked. The last one repeats.
    ///
    /// They are statuses for a `run`, a `do` or a `let`, and `bool`s for an `if`, a `Guard`, a
    /// `While` or a `Forget`. A scripted `@` node gives them and leaves its children alone.
    #[track_caller]
    pub fn script(
        &mut self,
        name: &str,
        answers: impl IntoIterator<Item = impl Into<Status>>,
    ) -> &mut Self {
        let results = VecDeque::from_iter(answers.into_iter().map(Into::into));
        let (kinds, wanted) = if results.contains(&Status::Running) {
            (ACTIONS.into(), "a `run`, `do`, `let` or `@` node, which can be `Running`")
        } else {
            ([&ACTIONS[..], &CONDITIONS].concat(), "a leaf, an `@` node or a node with a condition")
        };
        let results = Rc::new(RefCell::new(results));
        self.cue(name, &kinds, wanted, |cue| cue.results = Rc::clone(&results))
    }

    /// Says whether a `run` or an `@` node holds, from its next tick on.
    #[track_caller]
    pub fn hold(&mut self, name: &str, holds: bool) -> &mut Self {
        let kinds = [Kind::Run, Kind::Let, Kind::Custom];
        self.cue(name, &kinds, "a `run` or an `@` node", |cue| cue.holds = holds)
    }

    /// Makes a `Match`, `Priority`, `Utility` or `Random` choose its child `arm` from now on.
    #[track_caller]
    pub fn choose(&mut self, arm: &str) -> &mut Self {
        let layout = &self.script.layout;
        for id in find(layout, arm) {
            let is_choice = |&it: &NodeId| CHOICES.contains(&layout.node(it).kind());
            let Some(parent) = layout.parent(id).filter(is_choice) else {
                panic!("{arm:?} is no arm of a `Match`, a `Priority`, a `Utility` or a `Random`");
            };
            let earlier = layout.node(parent).children().take_while(|child| child.id() != id);
            self.script.cues[parent.index()].arm = Some(earlier.count());
        }
        self
    }

    /// Makes each condition of a `Priority` false, or each score or weight 0, from now on. A node
    /// that cannot be left without an arm takes its last.
    #[track_caller]
    pub fn choose_none(&mut self, name: &str) -> &mut Self {
        self.cue(name, &CHOICES[1..], "a `Priority`, a `Utility` or a `Random`", |cue| {
            cue.arm = Some(usize::MAX);
        })
    }

    /// Sets how many items a `For` has, or what the computed count of a `Retry`, a `Repeat` or a
    /// `Recovery` is.
    #[track_caller]
    pub fn rounds(&mut self, name: &str, rounds: u32) -> &mut Self {
        let kinds = [Kind::For, Kind::Retry, Kind::Repeat, Kind::Custom];
        self.cue(name, &kinds, "a `For`, a `Retry` or a `Repeat`", |cue| cue.count = Some(rounds));
        assert!(self.computes(name).0, "{name:?} has no computed count that could be set");
        self
    }

    /// Sets the computed duration of a `Wait`, `Timeout`, `Cooldown`, `Service` or `Throttle`.
    #[track_caller]
    pub fn duration(&mut self, name: &str, duration: Duration) -> &mut Self {
        let kinds =
            [Kind::Wait, Kind::Timeout, Kind::Cooldown, Kind::Service, Kind::Delay, Kind::Custom];
        self.cue(name, &kinds, "a node with a duration", |cue| cue.length = Some(duration));
        assert!(self.computes(name).1, "{name:?} has no computed duration that could be set");
        self
    }

    /// Gives a `Guard` with `on_change = restart` another value than the one it has.
    #[track_caller]
    pub fn change(&mut self, guard: &str) -> &mut Self {
        self.cue(guard, &[Kind::Guard], "a `Guard`", |cue| cue.changes += 1)
    }

    /// Moves the clock on. It starts at zero, and only this moves it.
    pub fn advance(&mut self, time: Duration) -> &mut Self {
        self.script.now = self.script.now.saturating_add(time);
        self
    }

    /// One tick.
    pub fn tick(&mut self) -> Status {
        self.script.step(Step::Tick)
    }

    /// A hard stop.
    pub fn halt(&mut self) {
        self.script.step(Step::Halt);
    }

    /// One tick of a controlled stop. It gives `Running` until the tree is idle.
    pub fn wind_down(&mut self) -> Status {
        self.script.step(Step::WindDown)
    }

    /// Whether the node is running now.
    #[track_caller]
    pub fn is_running(&self, name: &str) -> bool {
        let events = self.script.events.borrow();
        find(&self.script.layout, name).into_iter().any(|node| {
            let last = events.iter().rfind(|(id, _)| *id == node);
            last.and_then(|&(_, event)| status_in(event)) == Some(Status::Running)
        })
    }

    /// What the node last returned in the latest step, counting one that holds as `Running`.
    #[track_caller]
    pub fn status(&self, name: &str) -> Option<Status> {
        self.events_of(name).into_iter().rev().find_map(status_in)
    }

    /// Whether the latest step entered the node.
    #[track_caller]
    pub fn was_started(&self, name: &str) -> bool {
        self.events_of(name).contains(&Event::Entered)
    }

    /// Whether the latest step halted the node.
    #[track_caller]
    pub fn was_halted(&self, name: &str) -> bool {
        self.events_of(name).into_iter().any(is_halt)
    }

    /// The labels of the leaves that the latest step entered, in order.
    pub fn started(&self) -> Vec<&'static str> {
        self.leaves(|event| event == Event::Entered)
    }

    /// The labels of the leaves that gave a status in the latest step, in order.
    pub fn ran(&self) -> Vec<&'static str> {
        self.leaves(|event| status_in(event).is_some())
    }

    /// The labels of the leaves that the latest step halted, in order.
    pub fn halted(&self) -> Vec<&'static str> {
        self.leaves(is_halt)
    }

    /// All that has happened so far.
    pub fn trace(&self) -> Trace {
        self.script.recorder.borrow().trace()
    }

    #[track_caller]
    fn cue(
        &mut self,
        name: &str,
        kinds: &[Kind],
        wanted: &str,
        set: impl Fn(&mut Cue),
    ) -> &mut Self {
        for id in find(&self.script.layout, name) {
            let kind = self.script.layout.node(id).kind();
            assert!(
                kinds.contains(&kind),
                "{name:?} cannot be scripted so: its kind is `{}`, and this is for {wanted}",
                kind.name()
            );
            set(&mut self.script.cues[id.index()]);
        }
        self
    }

    /// Whether the node has a count, and whether it has a duration, that is not written out.
    #[track_caller]
    fn computes(&self, name: &str) -> (bool, bool) {
        let layout = &self.script.layout;
        let id = find(layout, name)[0];
        if let Some(maker) = layout.maker(id) {
            let bench = Bench::new(&self.script, id, maker, 0);
            maker(&bench);
            return (bench.has_count.get(), bench.has_length.get());
        }
        match layout.op(id) {
            Some(Op::For(_) | Op::Queue { .. }) => (true, false),
            Some(Op::Counted { count, .. }) => (*count == Count::Computed, false),
            Some(Op::CountedAtOnce { count, .. }) => (*count == Setting::Key, false),
            Some(Op::Wait(length) | Op::Delay(length) | Op::Cooldown(length))
            | Some(Op::Timeout { length, .. } | Op::Service { every: length, .. }) => {
                (false, !matches!(length, Length::Literal(_)))
            }
            _ => (false, false),
        }
    }

    #[track_caller]
    fn events_of(&self, name: &str) -> Vec<Event> {
        let (nodes, events) = (find(&self.script.layout, name), self.script.events.borrow());
        events.iter().filter(|(id, _)| nodes.contains(id)).map(|&(_, event)| event).collect()
    }

    fn leaves(&self, wanted: impl Fn(Event) -> bool) -> Vec<&'static str> {
        let (layout, events) = (&self.script.layout, self.script.events.borrow());
        let mut events = Vec::from_iter(events.iter().copied().filter(|it| layout.is_leaf(it.0)));
        events.retain(|&(_, event)| wanted(event) || event == Event::Entered);
        // A leaf that is interrupted after its tick reports twice.
        events
            .dedup_by(|next, last| next.0 == last.0 && ![next.1, last.1].contains(&Event::Entered));
        events.into_iter().filter(|it| wanted(it.1)).map(|it| layout.node(it.0).label()).collect()
    }
}

fn status_in(event: Event) -> Option<Status> {
    match event {
        Event::Returned(status) => Some(status),
        Event::Held { .. } => Some(Status::Running),
        _ => None,
    }
}

fn is_halt(event: Event) -> bool {
    matches!(event, Event::Halted { .. })
}

impl Debug for Rehearsal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rehearsal")
            .field("shape", self.script.layout.shape)
            .field("now", &self.script.now)
            .finish_non_exhaustive()
    }
}
