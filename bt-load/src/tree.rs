//! A mission while it runs.

use std::cell::RefCell;
use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;
use std::sync::PoisonError;

use pleach_interpreter::{Run, State, View};
use pleach_machine::machine::LaneId;
use pleach_runtime::observe::{Event, Observer, Step};
use pleach_runtime::private::{Blind, Command, Probe, Stamp, Watching, halted_if};
use pleach_runtime::shape::{Node, NodeId, Shape};
use pleach_runtime::{Action, End, Pass, Status, Tree, Wake};

use crate::access::{Copies, Given};
use crate::run::{Eye, Memory, Stage};
#[cfg(feature = "watch")]
use crate::watch::Following;
use crate::{Cx, Mission, Mode, Standard};

pub const NO_ROW: usize = usize::MAX;

/// A tree that runs a [`Mission`]. It has the methods of a compiled tree, and reaches its keys by name.
pub struct LoadedTree<C: ?Sized, M: Mode<C> = Standard> {
    pub(crate) mission: Mission<C, M>,
    pub(crate) memory: Memory<M::Family>,
    pub(crate) given: Given,
    pub(crate) copies: Copies,
    /// The row of the action whose tick is all of the tree's next one, or else [`NO_ROW`].
    pub(crate) sole_action: usize,
    /// Whether a reload has edited an input since the last step.
    pub(crate) has_news: bool,
    #[cfg(feature = "watch")]
    pub(crate) following: Following<M::Family>,
    /// Keeps a tree that is `Local` on its thread.
    mode: PhantomData<M>,
}

impl<C: ?Sized, M: Mode<C>> LoadedTree<C, M> {
    pub(crate) fn new(mission: Mission<C, M>, memory: Memory<M::Family>) -> Self {
        Self {
            mission,
            memory,
            given: Given::default(),
            copies: Copies::default(),
            sole_action: NO_ROW,
            has_news: false,
            #[cfg(feature = "watch")]
            following: Following::new(),
            mode: PhantomData,
        }
    }

    /// The mission that it runs.
    pub fn mission(&self) -> &Mission<C, M> {
        &self.mission
    }

    /// One tick. After `Success` or `Failure` the tree is idle, and the next tick starts it afresh.
    pub fn tick(&mut self, cx: &mut Cx<'_, C, M>) -> Status {
        self.copies.clear();
        let (parts, keys) = self.memory.split();
        let Some(Some(part)) = parts.get_mut(self.sole_action) else {
            return self.step(Step::Tick, cx);
        };
        match part.tick(keys, cx) {
            Status::Running => Status::Running,
            status => self.conclude(status, cx),
        }
    }

    /// Ends every running action with `End::Halted`, even if it holds. Dropping the tree does not.
    pub fn halt(&mut self, cx: &mut Cx<'_, C, M>) {
        self.step(Step::Halt, cx);
    }

    /// One tick of a controlled stop. Returns `Running` until nothing holds, and then `Failure`.
    pub fn wind_down(&mut self, cx: &mut Cx<'_, C, M>) -> Status {
        self.step(Step::WindDown, cx)
    }

    /// [`tick`](Self::tick), with an observer that hears of every node.
    pub fn tick_observed(&mut self, cx: &mut Cx<'_, C, M>, mut observer: impl Observer) -> Status {
        self.observe(Step::Tick, cx, &mut observer)
    }

    /// [`halt`](Self::halt), with an observer that hears of every node.
    pub fn halt_observed(&mut self, cx: &mut Cx<'_, C, M>, mut observer: impl Observer) {
        self.observe(Step::Halt, cx, &mut observer);
    }

    /// [`wind_down`](Self::wind_down), with an observer that hears of every node.
    pub fn wind_down_observed(
        &mut self,
        cx: &mut Cx<'_, C, M>,
        mut observer: impl Observer,
    ) -> Status {
        self.observe(Step::WindDown, cx, &mut observer)
    }

    /// Whether the last tick returned `Running`, with no halt since.
    #[must_use]
    pub fn is_running(&self) -> bool {
        !self.memory.state(&self.mission.0).is_idle(LaneId::ROOT)
    }

    /// When the next tick is needed.
    pub fn wake(&self) -> Wake {
        #[cfg(feature = "watch")]
        if self.following.polls.strong_count() > 0 {
            return Wake::POLL;
        }
        if self.has_news { Wake::POLL } else { self.view(None, |view| view.wake()) }
    }

    /// The nodes of the mission that it runs now.
    pub fn shape(&self) -> &'static Shape {
        self.mission.0.shape
    }

    /// The nodes that are running, parents before their children.
    pub fn active_nodes(&self) -> impl Iterator<Item = Node> + use<C, M> {
        struct Heard(Vec<NodeId>);

        impl Observer for Heard {
            fn event(&mut self, node: NodeId, _: Event) {
                self.0.push(node);
            }
        }

        let (shape, mut heard) = (self.shape(), Heard(Vec::new()));
        let observer = RefCell::new(&mut heard as &mut dyn Observer);
        let eye = Watching::new(shape, &observer);
        self.view(Some(eye), |view| view.report(LaneId::ROOT, eye));
        heard.0.sort_unstable();
        heard.0.dedup();
        heard.0.into_iter().filter_map(|id| shape.node(id))
    }

    fn view<'e, R>(
        &self,
        eye: Option<Eye<'e>>,
        look: impl FnOnce(View<'_, Stage<'_, 'e, '_, M::Family>>) -> R,
    ) -> R {
        self.memory.view(&self.mission.0, eye, look)
    }

    #[inline]
    fn run<'e, 'c, R>(
        &mut self,
        cx: &mut Cx<'c, C, M>,
        eye: Option<Eye<'e>>,
        step: impl FnOnce(&mut Run<'_, Stage<'_, 'e, 'c, M::Family>>) -> R,
    ) -> R {
        (self.sole_action, self.has_news) = (NO_ROW, false);
        self.copies.clear();
        let (plan, Memory { words, keys, parts, .. }) = (&*self.mission.0, &mut self.memory);
        let host = &mut Stage::new(
            plan,
            parts.get_mut().unwrap_or_else(PoisonError::into_inner),
            keys,
            eye,
        );
        let run = &mut Run { state: State { program: &plan.program, words }, host, cx };
        let result = step(run);
        self.sole_action = run.state.sole_action().map_or(NO_ROW, usize::from);
        result
    }

    /// These two are out of line, so that most ticks have no registers to save.
    #[inline(never)]
    fn conclude(&mut self, status: Status, cx: &mut Cx<'_, C, M>) -> Status {
        self.run(cx, None, |run| run.conclude(status))
    }

    #[inline(never)]
    fn step(&mut self, step: Step, cx: &mut Cx<'_, C, M>) -> Status {
        self.run(cx, None, |run| run.step(step, Blind))
    }

    fn observe(
        &mut self,
        step: Step,
        cx: &mut Cx<'_, C, M>,
        observer: &mut dyn Observer,
    ) -> Status {
        self.observed(step, cx, observer, |tree, cx, eye| {
            tree.run(cx, Some(eye), |run| run.step(step, eye))
        })
    }

    fn observed<'c, R>(
        &mut self,
        step: Step,
        cx: &mut Cx<'c, C, M>,
        observer: &mut dyn Observer,
        run: impl FnOnce(&mut Self, &mut Cx<'c, C, M>, Eye<'_>) -> R,
    ) -> R {
        let shape = self.shape();
        observer.begin(shape, step);
        self.mission.0.clock.inspect(|now| observer.time(now(cx)));
        let result = run(self, cx, Watching::new(shape, &RefCell::new(&mut *observer)));
        observer.end();
        result
    }

    fn pass(
        &mut self,
        pass: Pass,
        cx: &mut Cx<'_, C, M>,
        eye: Option<Eye<'_>>,
        probe: impl Probe,
    ) -> Option<End> {
        self.run(cx, eye, |run| run.command(Command::Stop { pass, keeps: false, by: None }, probe));
        halted_if(!self.is_running())
    }
}

impl<'c, C: ?Sized, M: Mode<C>> Action<Cx<'c, C, M>> for LoadedTree<C, M> {
    fn tick(&mut self, cx: &mut Cx<'c, C, M>) -> Status {
        Self::tick(self, cx)
    }

    fn end(&mut self, cx: &mut Cx<'c, C, M>, _: End) {
        Self::halt(self, cx);
    }

    fn holds(&self) -> bool {
        self.view(None, |view| view.posture().holder.is_some())
    }

    fn wind_down(&mut self, cx: &mut Cx<'c, C, M>) -> Status {
        Self::wind_down(self, cx)
    }

    fn wake(&self) -> Wake {
        Self::wake(self)
    }

    fn interrupt_pass(&mut self, cx: &mut Cx<'c, C, M>, pass: Pass) -> Option<End> {
        self.pass(pass, cx, None, Blind)
    }

    fn __stamp(&mut self) -> Option<&mut Option<Stamp>> {
        Some(&mut self.memory.stamp)
    }
}

impl<'c, C: ?Sized, M: Mode<C>> Tree<Cx<'c, C, M>> for LoadedTree<C, M> {
    /// The type does not say what was loaded, so a program that names this does not build.
    const SHAPE: &'static Shape =
        panic!("a loaded tree has the shape of its mission: call `shape()`");

    fn shape(&self) -> &'static Shape {
        Self::shape(self)
    }

    fn is_running(&self) -> bool {
        Self::is_running(self)
    }

    #[allow(refining_impl_trait, reason = "an opaque type would capture the context's lifetime")]
    fn active_nodes(&self) -> std::vec::IntoIter<Node> {
        Vec::from_iter(Self::active_nodes(self)).into_iter()
    }

    fn tick_observed(&mut self, cx: &mut Cx<'c, C, M>, observer: impl Observer) -> Status {
        Self::tick_observed(self, cx, observer)
    }

    fn halt_observed(&mut self, cx: &mut Cx<'c, C, M>, observer: impl Observer) {
        Self::halt_observed(self, cx, observer);
    }

    fn wind_down_observed(&mut self, cx: &mut Cx<'c, C, M>, observer: impl Observer) -> Status {
        Self::wind_down_observed(self, cx, observer)
    }

    fn interrupt_pass_observed(
        &mut self,
        cx: &mut Cx<'c, C, M>,
        pass: Pass,
        mut observer: impl Observer,
    ) -> Option<End> {
        // Only the pass that winds down is a tick of its own.
        let step = if pass == Pass::Wind { Step::WindDown } else { Step::Halt };
        self.observed(step, cx, &mut observer, |tree, cx, eye| tree.pass(pass, cx, Some(eye), eye))
    }
}

impl<C: ?Sized, M: Mode<C>> Debug for LoadedTree<C, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let active = Vec::from_iter(self.active_nodes().map(Node::label));
        f.debug_struct(self.shape().name()).field("active", &active).finish_non_exhaustive()
    }
}
