//! Running a model in every way, and running it again in one.

use std::cell::{Cell, OnceCell, RefCell};
use std::mem;
use std::ops::ControlFlow;
use std::rc::Rc;

use pleach_observe::{Recorder, Trace};
use pleach_runtime::Status;
use pleach_runtime::observe::{Event, Observer, Step};
use pleach_runtime::private::FullStatus;
use pleach_runtime::shape::NodeId;
use rustc_hash::FxHashSet;

use super::journal::{Entry, Fact, Journal};
use super::monitor::Effect;
use super::setting::Setting;
use super::table::{Bound, Label, Move, Table};
use crate::choices::{Answers, Choices};
use crate::keys::Keyring;
use crate::limits::Limit;
use crate::link::PartId;
use crate::stage::{PartCall, Position, Request, Stage, StateId, World};

/// One way through a step.
pub struct Way {
    choices: Choices,
    pub journal: Journal,
    pub effect: Effect,
    /// It has joined one that was followed before, or has left the run that it was to follow.
    pub is_dropped: bool,
    /// The leaf or `@` node that has just been wound down.
    pub wound: Option<NodeId>,
    /// Whether the next event is of a node that is skipped.
    pub is_skipping: bool,
    /// How many of the expected events have come.
    pub matched: usize,
}

/// What else a step is run for than its outcome.
pub enum Purpose<'a> {
    Search,
    /// To record it, by running the parts for which the search had tables.
    Film(Box<Film<'a>>),
    /// To see whether it can have these events.
    Follow(Vec<(NodeId, Event)>),
}

impl Purpose<'_> {
    /// What is running follows from the other events.
    pub fn is_compared(event: Event) -> bool {
        !matches!(event, Event::Returned(Status::Running) | Event::Held { .. })
    }
}

pub struct Film<'a> {
    pub recorder: RefCell<Recorder>,
    /// False once a guard has fired that really would not.
    pub is_real: Cell<bool>,
    searcher: &'a Explorer<'a>,
    /// For each part, the searcher's state that stands for the present one.
    twins: Vec<Cell<StateId>>,
}

/// A point within a step: the journal, the effect so far, how many expected events have come, and what is
/// known of the keys.
type Point = (Box<[Entry]>, Effect, usize, u32);

pub struct Explorer<'a> {
    pub setting: &'a Setting<'a>,
    pub stage: Stage,
    pub keys: Keyring,
    pub way: RefCell<Way>,
    pub purpose: Purpose<'a>,
    /// Which moves of the tables it takes.
    pub bound: Cell<Bound>,
    /// Whether it takes the coarse ones, where a table has those.
    is_coarse: bool,
    /// Where the ways through this step have been.
    seen: RefCell<FxHashSet<Point>>,
    seen_bytes: Cell<usize>,
}

impl<'a> Explorer<'a> {
    pub fn new(setting: &'a Setting<'a>) -> Self {
        let way = Way {
            choices: Choices::all(),
            journal: Journal::default(),
            effect: Effect::NONE,
            is_dropped: false,
            wound: None,
            is_skipping: false,
            matched: 0,
        };
        Self {
            setting,
            stage: Stage::new(setting.layout),
            keys: Keyring::new(Rc::clone(setting.layout), Rc::clone(&setting.plan)),
            way: RefCell::new(way),
            purpose: Purpose::Search,
            bound: Cell::new(Bound::Upper),
            is_coarse: false,
            seen: RefCell::default(),
            seen_bytes: Cell::new(0),
        }
    }

    /// One that takes coarse moves, if there are any.
    pub fn coarse(setting: &'a Setting<'a>) -> Option<Self> {
        let mut tables = setting.tables.iter().filter_map(OnceCell::get);
        tables.any(|it| it.coarse.is_some()).then(|| Self { is_coarse: true, ..Self::new(setting) })
    }

    /// Runs `step` in each way, and shows `visit` what came of it, until that has what it wants.
    pub fn each_way<T, B>(
        &self,
        step: impl Fn() -> T,
        mut visit: impl FnMut(T, Effect) -> ControlFlow<B>,
    ) -> Result<Option<B>, Limit> {
        let budget = self.setting.budget;
        self.way.borrow_mut().choices = Choices::all();
        *self.seen.borrow_mut() = FxHashSet::default();
        self.seen_bytes.set(0);
        let (mut found, mut scratch) = (None, 0);
        while found.is_none() && self.begin_way() {
            let (states, bytes) = self.stage.size();
            let outcome = step();
            let way = self.way.borrow();
            let grown = way.choices.bytes() + self.seen_bytes.get() - scratch;
            scratch += grown;
            budget.take(self.stage.size().0 - states, self.stage.size().1 - bytes + grown);
            if !way.is_dropped {
                found = visit(outcome, way.effect).break_value();
            }
            budget.step()?;
        }
        budget.give_back(scratch);
        Ok(found)
    }

    /// A step of the whole model, which has no table.
    pub fn step(&self, position: &mut Position, step: Step) {
        self.stage.step(self.setting.layout, self, position, step);
        position.keys = self.keys.after_program(position.keys);
    }

    pub fn is_running(&self, position: Position) -> bool {
        self.stage.posture(0, position.root).is_running
    }

    fn begin_way(&self) -> bool {
        let way = &mut *self.way.borrow_mut();
        way.journal.clear();
        (way.effect, way.is_dropped, way.wound, way.matched) = (Effect::NONE, false, None, 0);
        way.choices.advance()
    }

    /// The answers of the way that `visit` is being shown.
    pub fn answers(&self) -> Answers {
        self.way.borrow().choices.answers()
    }

    /// [`each_way`](Self::each_way), for a request to one part.
    pub fn each_move<B>(
        &self,
        part: PartId,
        from: StateId,
        request: Request,
        mut visit: impl FnMut(Move) -> ControlFlow<B>,
    ) -> Result<Option<B>, Limit> {
        let step = || {
            let mut state = from;
            let call =
                PartCall { part, request, state: &mut state, stopper: None, handed: &mut () };
            (self.stage.call(self.setting.layout, self, call), state)
        };
        self.each_way(step, |(outcome, to), effect| {
            visit(Move { label: Label::new(self.bound.get(), request, outcome, effect), to })
        })
    }

    /// One of `0..count`, for a question of this node's.
    pub fn pick(&self, node: NodeId, count: usize) -> usize {
        if count == 1 {
            return 0;
        }
        let way = &mut *self.way.borrow_mut();
        if way.choices.is_open() && !way.is_dropped {
            let point =
                (Box::from(&way.journal.entries[..]), way.effect, way.matched, self.keys.now.get());
            let bytes = size_of_val(&point) + size_of_val(&*point.0);
            if self.seen.borrow_mut().insert(point) {
                self.seen_bytes.update(|seen| seen + bytes);
                way.choices.fork(count);
            } else {
                way.is_dropped = true;
            }
        }
        let answer = way.choices.answer();
        way.journal.note(node, Fact::Answer(answer as u32));
        answer
    }

    /// Hands a request to a part's table, or to its code if it has none.
    pub fn call_part(&self, call: PartCall<'_>) -> FullStatus {
        let PartCall { part, request, state, stopper, handed } = call;
        let (layout, placed) = (self.setting.layout, &self.setting.layout.parts[part]);
        if request == Request::Look && !placed.listens() {
            return FullStatus::Failure;
        }
        let floor = self.way.borrow_mut().journal.open();
        let call = PartCall { part, request, state: &mut *state, stopper, handed };
        let outcome = match (self.setting.tables[part].get(), &self.purpose) {
            (None, _) => self.stage.call(layout, self, call),
            (Some(table), Purpose::Film(film)) => self.act_out(table, film, call),
            (Some(table), _) => {
                let chosen = self.pick_move(part, table, *state, request);
                *state = chosen.to;
                let way = &mut *self.way.borrow_mut();
                way.effect = self.setting.monitor.join(way.effect, chosen.label.effect);
                chosen.label.outcome()
            }
        };
        let (journal, posture) = (&mut self.way.borrow_mut().journal, self.posture(part, *state));
        journal.close(floor, placed.takes_children());
        // Otherwise each retry of an exact node would multiply the ways through a tick.
        if layout.parent(placed.first).is_some_and(|user| layout.is_exact(user)) {
            journal.outdate(part);
        }
        let flags = u8::from(posture.is_running)
            | u8::from(posture.holder.is_some()) << 1
            | u8::from(posture.is_winding_down()) << 2;
        journal.leave(placed.first, part, *state, outcome as u8 | flags << 2);
        outcome
    }

    fn pick_move(&self, part: PartId, table: &Table, class: StateId, request: Request) -> Move {
        let (bound, coarse) = (self.bound.get(), table.coarse.as_ref().filter(|_| self.is_coarse));
        let moves = coarse.unwrap_or(&table.moves).of(class, bound, request);
        if moves.is_empty() {
            // A coarse row may have no move that is sure. Any will do to get to the end of the step.
            self.way.borrow_mut().is_dropped = true;
            return table.moves.of(class, bound, request)[0];
        }
        moves[self.pick(self.setting.layout.parts[part].first, moves.len())]
    }

    /// Runs a part's code with answers that make the move which the search took from its table.
    fn act_out(&self, table: &Table, film: &Film<'_>, call: PartCall<'_>) -> FullStatus {
        let twin = &film.twins[call.part];
        if *call.state == 0 {
            twin.set(0);
        }
        let wanted =
            self.pick_move(call.part, table, table.classes[twin.get() as usize], call.request);
        let found = film.searcher.each_move(call.part, twin.get(), call.request, |found| {
            if found.label == wanted.label && table.classes[found.to as usize] == wanted.to {
                return ControlFlow::Break((film.searcher.answers(), found.to));
            }
            ControlFlow::Continue(())
        });
        let (answers, to) = found.ok().flatten().expect("each state of a class has all its moves");
        twin.set(to);

        let outer = mem::replace(&mut self.way.borrow_mut().choices, Choices::only(answers));
        let reply = self.stage.call(self.setting.layout, self, call);
        self.way.borrow_mut().choices = outer;
        reply
    }

    /// The trace of steps that this explorer has found, unless the tree could not really take them.
    pub fn film(&'a self, steps: &[(Step, Answers)]) -> Option<Trace> {
        let layout = self.setting.layout;
        let twins = vec![Cell::new(0); layout.parts.len()];
        let film = Box::new(Film {
            recorder: RefCell::default(),
            is_real: Cell::new(true),
            searcher: self,
            twins,
        });
        let camera = Self { purpose: Purpose::Film(film), ..Self::new(self.setting) };
        let Purpose::Film(film) = &camera.purpose else { unreachable!("it was just set") };

        let mut state = Position::default();
        // A halt of an idle tree shows the recorder the nodes, and is no tick.
        for (step, answers) in [(Step::Halt, Answers::new())].iter().chain(steps) {
            camera.way.borrow_mut().choices = Choices::only(answers.clone());
            film.recorder.borrow_mut().begin(layout.shape, *step);
            if camera.is_running(state) || *step != Step::Halt {
                camera.step(&mut state, *step);
            }
            film.recorder.borrow_mut().end();
        }
        film.is_real.get().then(|| film.recorder.borrow().trace())
    }
}
