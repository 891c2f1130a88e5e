//! The world of one replayed tick. What the recording does not say is a choice.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use pleach_interpreter::Posture;
use pleach_observe::Trace;
use pleach_observe::private::Printable;
use pleach_runtime::Status;
use pleach_runtime::observe::{Cause, Event, Step};
use pleach_runtime::private::{Deadline, FullStatus};
use pleach_runtime::shape::{Kind, NodeId};

use super::Divergence;
use super::pairing::Pairing;
use super::recorded::{Deed, Recorded, plain};
use super::timing::rests;
use crate::choices::Choices;
use crate::keys::Keyring;
use crate::link::PartId;
use crate::script::Script;
use crate::stage::{Act, Branches, LATE, PartCall, Position, Reply, StateId, World};

const STEPS: [Step; 3] = [Step::Tick, Step::Halt, Step::WindDown];
const STATUSES: [Status; 3] = [Status::Success, Status::Failure, Status::Running];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mode {
    /// To see whether it can be the recorded tick.
    Try,
    /// To stand for a step that is missing before that one.
    CatchUp,
    /// To let the rehearsal hear of it.
    Film,
}

/// What all ticks of a replay have in common.
pub struct Shared {
    pub pairing: Pairing,
    pub is_clock_real: bool,
    /// Whether a leaf may hold that is not stopped soon after its tick.
    pub any_may_hold: Cell<bool>,
    /// For each node, whether its duration has turned out to be computed.
    pub is_computed: Vec<Cell<bool>>,
}

pub struct Replayer<'a> {
    script: &'a Script,
    tick: &'a Recorded,
    shared: &'a Shared,
    mode: Mode,
    choices: RefCell<Choices>,
    /// The deeds that are yet to be done.
    left: RefCell<Vec<Deed>>,
    /// How many were done before the first that differs, and that one.
    matched: Cell<usize>,
    unexpected: Cell<Option<(NodeId, Event)>>,
    /// The nodes that have been entered.
    entered: RefCell<Vec<NodeId>>,
    /// The first edited node to do as recorded only because the model cannot know better, and why.
    guessed: Cell<Option<(NodeId, &'static str)>>,
}

impl<'a> Replayer<'a> {
    pub fn new(
        script: &'a Script,
        tick: &'a Recorded,
        shared: &'a Shared,
        mode: Mode,
        choices: Choices,
    ) -> Self {
        let left = if mode == Mode::CatchUp { Vec::new() } else { tick.deeds.clone() };
        let (choices, left, matched, unexpected) =
            (choices.into(), left.into(), 0.into(), None.into());
        let (entered, guessed) = Default::default();
        Self { script, tick, shared, mode, choices, left, matched, unexpected, entered, guessed }
    }

    pub fn step(&self, mut position: Position) -> Position {
        let Script { stage, layout, .. } = self.script;
        let steps = match self.mode {
            Mode::CatchUp if !stage.posture(0, position.root).is_running => {
                [Some(Step::Tick), None]
            }
            Mode::CatchUp => [Some(STEPS[self.pick(STEPS.len())]), None],
            Mode::Try | Mode::Film => [Some(self.tick.step), self.tick.halts.then_some(Step::Halt)],
        };
        for step in steps.into_iter().flatten() {
            let mut take = || stage.step(layout, self, &mut position, step);
            _ = if self.mode == Mode::Film { self.script.recording(step, take) } else { take() };
        }
        Position { keys: self.keys().after_program(position.keys), ..position }
    }

    /// How many deeds have matched, whether the whole tick has, and the ways that are left.
    pub fn finish(self) -> (usize, bool, Choices) {
        (self.matched.get(), self.agrees(), self.choices.into_inner())
    }

    fn agrees(&self) -> bool {
        self.matched.get() == self.tick.deeds.len()
            && (self.unexpected.get().is_none() || self.tick.is_cut)
    }

    pub fn divergence(&self, trace: &Trace) -> Option<Divergence> {
        let tell = |deed: Option<(&str, Event)>| {
            let Some((label, event)) = deed else { return "nothing more happens".to_owned() };
            let verb = match event {
                Event::Entered => "is entered",
                Event::Returned(Status::Success) => "succeeds",
                Event::Returned(Status::Failure) => "fails",
                Event::Halted { .. } => "is halted",
                Event::Held { .. } => "holds",
                _ => "runs",
            };
            format!("`{}` {verb}", Printable(label))
        };
        let then = self.tick.deeds.get(self.matched.get());
        let then = tell(then.map(|it| (&*trace.nodes()[it.recorded_node.index()].label, it.event)));
        let now =
            tell(self.unexpected.get().map(|it| (self.script.layout.node(it.0).label(), it.1)));
        let tick = self.tick.number;
        let mut sentence = format!("tick {tick}: in the recording {then}, and now {now}");
        if !self.shared.pairing.mates.iter().flatten().any(|&it| self.script.layout.is_leaf(it)) {
            let name = Printable(trace.name());
            sentence += &format!(
                ". The recording is of `{name}`, which has no leaf in common with this tree"
            );
        }
        (!self.agrees()).then_some(Divergence { tick, sentence })
    }

    pub fn doubt(&self) -> Option<String> {
        let ((node, reason), tick) = (self.guessed.get()?, self.tick.number);
        let label = Printable(self.script.layout.node(node).label());
        Some(format!("tick {tick}: `{label}` was edited, and {reason}"))
    }

    fn is_edited(&self, node: NodeId) -> bool {
        self.shared.pairing.is_edited[node.index()]
    }

    fn note_guess(&self, node: NodeId, reason: &'static str) {
        if self.is_edited(node) {
            self.note_doubt(node, reason);
        }
    }

    fn note_doubt(&self, node: NodeId, reason: &'static str) {
        self.guessed.update(|first| first.or(Some((node, reason))));
    }

    /// One of `0..count`. Once the tick has gone another way, other answers cannot mend that.
    fn pick(&self, count: usize) -> usize {
        let choices = &mut *self.choices.borrow_mut();
        if choices.is_open() && self.unexpected.get().is_none() {
            choices.fork(count);
        }
        choices.answer()
    }

    fn either(&self, likelier: bool) -> bool {
        likelier == (self.pick(2) == 0)
    }

    /// What the recording has this leaf do next.
    fn next_of(&self, leaf: NodeId) -> Option<Event> {
        let left = self.left.borrow();
        left.iter()
            .find(|it| it.node == Some(leaf) && it.event != Event::Entered)
            .map(|it| it.event)
    }

    /// The children that the recording has this node enter before the next deed.
    fn admitted(&self, node: NodeId) -> impl Iterator<Item = Option<NodeId>> {
        let done =
            (self.mode != Mode::CatchUp).then(|| self.tick.deeds.len() - self.left.borrow().len());
        self.tick.entries.iter().filter(move |it| Some(it.0) == done && it.1 == node).map(|it| it.2)
    }

    /// Once its child has had its tick, a guard may be asked again, and be false.
    fn is_upheld(&self, node: NodeId) -> bool {
        let is_below =
            |deed: &Deed| deed.node.is_some_and(|it| self.script.layout.contains(node, it));
        self.tick.upheld.contains(&node) && self.left.borrow().first().is_some_and(is_below)
    }

    fn reply(&self, node: NodeId, act: Act, recorded: Option<Event>) -> Reply {
        let was_running = self.tick.running.contains(&node);
        let status = match recorded {
            Some(Event::Returned(status)) => status,
            Some(Event::Held { .. }) => return Reply { status: Status::Running, holds: true },
            Some(_) => Status::Running,
            None if self.mode == Mode::CatchUp => {
                STATUSES[(self.pick(3) + 2 * usize::from(was_running)) % 3]
            }
            None if was_running => Status::Running,
            None => Status::Success,
        };
        let may_show = || {
            self.shared.any_may_hold.get()
                || self.script.layout.upward(node).any(|it| self.tick.stopped.contains(&it))
        };
        let may_hold = status == Status::Running && act != Act::Do && may_show();
        Reply { status, holds: may_hold && self.either(false) }
    }

    /// Whether the recording leaves it open when the node's time is up.
    fn is_untimed(&self, node: NodeId) -> bool {
        let reason = if self.shared.is_computed[node.index()].get() {
            "its duration is computed"
        } else if self.tick.time.is_none() || self.script.layout.has_own_clock(node) {
            "the recording does not have its clock"
        } else if self.tick.timing.hides_timer(node, self.tick.number) && !self.has_just_begun(node)
        {
            "its timer may have started before the recording"
        } else {
            return false;
        };
        self.note_guess(node, reason);
        true
    }

    /// Whether the node has started its timer in this tick.
    fn has_just_begun(&self, node: NodeId) -> bool {
        !rests(self.script.layout.kind(node)) && self.entered.borrow().contains(&node)
    }

    /// How much later than recorded the node's timer may have started, and may be looked at. An edit is
    /// held against the times as they are, unless the clock is known to move within a tick.
    fn slack(&self, node: NodeId) -> [Duration; 2] {
        if self.is_edited(node) && !self.shared.is_clock_real {
            return [Duration::ZERO; 2];
        }
        [self.tick.timing.lag(node, self.tick.number), self.tick.span]
    }

    /// Has an `@` node that is not exact turn to the child with the next deed. Says whether one was done.
    fn steer_once(&self, node: NodeId, Branches { children, .. }: &mut Branches<'_>) -> bool {
        let (layout, before) = (&self.script.layout, self.left.borrow().len());
        let next = self.left.borrow().first().and_then(|it| it.node);
        let towards =
            |leaf| layout.node(node).children().position(|it| layout.encloses(it.id(), leaf));
        let Some(child) = next.and_then(towards) else { return false };
        match self.pick(5) {
            0 => _ = children.tick(child, &mut ()),
            1 => {}
            2 => children.halt(child, &mut ()),
            3 => _ = children.wind_down(child, &mut ()),
            _ => {
                children.reset(child, &mut ());
                children.tick(child, &mut ());
            }
        }
        self.left.borrow().len() < before
    }
}

impl World for Replayer<'_> {
    fn act(&self, leaf: NodeId, act: Act) -> Reply {
        self.reply(leaf, act, self.next_of(leaf))
    }

    fn is_true(&self, node: NodeId) -> bool {
        match self.next_of(node).filter(|_| self.script.layout.is_leaf(node)) {
            Some(event) => event != Event::Returned(Status::Failure),
            None if self.script.layout.node(node).kind() == Kind::Forget => self.either(true),
            None if self.is_upheld(node) => true,
            None => self.admitted(node).next().is_some() || self.either(true),
        }
    }

    fn is_faulty(&self, _: NodeId) -> bool {
        self.either(false)
    }

    fn starts(&self, node: NodeId, is_open: bool) -> bool {
        !is_open || !self.script.layout.is_exact(node) || self.either(true)
    }

    fn keys(&self) -> &Keyring {
        &self.script.keys
    }

    /// An exact node does not number its choices by its children.
    fn arm(&self, node: NodeId, choices: usize) -> usize {
        let chooser = self.script.layout.node(node);
        let by_child = !matches!(chooser.kind(), Kind::Custom | Kind::Parallel);
        let position = |arm| chooser.children().position(|it| Some(it.id()) == arm);
        let recorded =
            self.admitted(node).find_map(position).filter(|&it| by_child && it < choices);
        recorded.unwrap_or_else(|| self.pick(choices))
    }

    fn value(&self, _: NodeId) -> u32 {
        self.pick(2) as u32
    }

    fn count(&self, node: NodeId, known: Option<u32>) -> u32 {
        known.unwrap_or_else(|| u32::from(self.either(true)) * self.keys().bound(node).unwrap_or(1))
    }

    fn is_counted(&self, node: NodeId, most: Option<u32>) -> bool {
        let is_entered = self.entered.borrow().contains(&node);
        most.is_some() && !self.tick.timing.hides_count(node, self.tick.number, is_entered)
    }

    fn has_more(&self, node: NodeId) -> bool {
        self.note_guess(node, "its count is computed, or has begun before the recording");
        self.either(true)
    }

    fn has_item(&self, _: NodeId, _: u32) -> bool {
        self.either(true)
    }

    fn length(&self, node: NodeId, known: Option<Duration>) -> Duration {
        self.shared.is_computed[node.index()].update(|is_computed| is_computed || known.is_none());
        self.script.length(node, known)
    }

    fn now(&self) -> Duration {
        // Not zero, which as a deadline is one that was never set.
        self.tick.time.unwrap_or(Duration::from_secs(1))
    }

    fn time_to_compare(&self, node: NodeId) -> Duration {
        let (now, [lag, span]) = (self.now(), self.slack(node));
        let [lag, span] = [lag, span].map(|it| it.saturating_sub(Duration::from_nanos(1)));
        match self.is_untimed(node) {
            true => [now, LATE, Duration::ZERO][self.pick(3)],
            false if (lag + span).is_zero() => now,
            false => [now, now.saturating_add(span), now.saturating_sub(lag)][self.pick(3)],
        }
    }

    fn retries(&self, _: NodeId, known: Option<u32>) -> Option<u32> {
        known
    }

    fn tries_again(&self, node: NodeId) -> bool {
        self.note_guess(node, "its count is computed");
        self.either(self.unexpected.get().is_none() && self.admitted(node).next().is_some())
    }

    fn has_passed(&self, node: NodeId, deadline: Deadline) -> bool {
        let (now, time) = (self.now(), deadline.time().filter(|time| !time.is_zero()));
        let (has_passed, [lag, span]) = (deadline.has_passed(now), self.slack(node));
        let is_near = |time: Duration| time.abs_diff(now) < if has_passed { lag } else { span };
        // The work of a `Service` is no node, so nothing shows when that is done.
        let is_open = self.script.layout.kind(node) != Kind::Service
            && time.is_some_and(|time| self.is_untimed(node) || is_near(time));
        if is_open { self.either(has_passed) } else { has_passed }
    }

    fn dictates(&self, _: NodeId) -> bool {
        false
    }

    fn steer(&self, node: NodeId, act: Act, mut branches: Branches<'_>) -> Reply {
        self.note_guess(node, "the model does not run it: implement `Exact`");
        if self.mode == Mode::CatchUp {
            for child in (0..branches.children.len()).filter(|_| self.either(true)) {
                branches.children.tick(child, &mut ());
            }
            return self.reply(node, act, None);
        }
        while self.steer_once(node, &mut branches) {}
        let results = Vec::from_iter(self.tick.results.iter().filter(|it| it.0 == node));
        self.reply(node, act, results.get(self.pick(results.len().max(1))).map(|it| it.1))
    }

    fn call(&self, call: PartCall<'_>) -> FullStatus {
        self.script.stage.call(&self.script.layout, self, call)
    }

    fn posture(&self, part: PartId, state: StateId) -> Posture {
        self.script.posture(part, state)
    }

    fn report(&self, part: PartId, state: StateId) {
        self.script.stage.report(&self.script.layout, self, part, state);
    }

    fn skip(&self, node: NodeId) {
        if self.mode == Mode::Film {
            self.script.skip(node);
        }
    }

    fn hear(&self, node: NodeId, event: Event) {
        match self.mode {
            Mode::CatchUp => return,
            Mode::Try => {}
            Mode::Film => self.script.hear(node, event),
        }
        if event == Event::Entered {
            self.entered.borrow_mut().push(node);
        }
        if self.shared.pairing.is_rewired[node.index()] {
            self.note_doubt(node, "the recorded answers came from other values of the keys");
        }
        if self.script.layout.is_leaf(node) || node.index() == 0 && event != Event::Entered {
            let left = &mut *self.left.borrow_mut();
            let found =
                left.iter().position(|it| (it.node, it.event) == (Some(node), plain(event)));
            match self.unexpected.get() {
                None if found == Some(0) => self.matched.update(|matched| matched + 1),
                None => self.unexpected.set(Some((node, event))),
                Some(_) => {}
            }
            if let Some(found) = found {
                left.remove(found);
            }
        }
    }

    fn cause(&self, node: NodeId, cause: Cause) {
        if self.mode == Mode::Film {
            self.script.cause(node, cause);
        }
    }
}
