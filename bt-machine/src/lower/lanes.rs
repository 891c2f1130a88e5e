//! Adding lanes to the machine, and states to a lane.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;

use super::Lowerer;
use super::blocks::{block, dispatch, when};
use super::site::{Lowered, Site};
use crate::machine::{
    Block, Case, Content, Exit, FunctionId, Hook, Inlining, Keeper, Lane, LaneId, Need, Output,
    ReadyAt, State, StateId, States, Step, Test, Wake,
};
use crate::tree::{Row, Status};

impl<'t> Lowerer<'t> {
    /// A new lane, whose outermost node `lower` lowers.
    pub fn lane(
        &mut self,
        root: Row,
        keeper: Option<Keeper>,
        is_interruptible: bool,
        lower: impl FnOnce(&mut Self, &Site<'t>) -> Lowered,
    ) -> (LaneId, Lowered) {
        let id = LaneId::from(self.machine.lanes.count());
        let mut site = Site::root(self.tree, root, id).interruptible(is_interruptible);
        let [tick, resume] = ["tick", "resume"]
            .map(|verb| self.function(&site, verb, Output::Status, Block::default()));
        let enter = self.declare(&site, "enter");
        if id == LaneId::ROOT {
            // A `use` calls it too.
            self.inline(enter, Inlining::Hint);
        }
        let states = vec![State { node: root, phase: "", content: Content::Idle }];
        let (hooks, needs, forget, is_ready) = (Vec::new(), Vec::new(), Vec::new(), Test::TRUE);
        let (parent, restore) = (None, None);
        self.machine.lanes.push(Lane {
            root,
            parent,
            states,
            tick,
            enter,
            resume,
            restore,
            hooks,
            needs,
            forget,
            is_ready,
            ready_at: ReadyAt::Unknown,
            listener: None,
        });

        let kept = keeper.map(|keeper| self.keep_place(&mut site, keeper));
        let mut lowered = lower(self, &site);
        drop_covered(&mut self.machine.lanes[id].needs);
        self.define(tick, tick_of(id, enter, &lowered));
        match lowered.resume() {
            Block { steps, exit: Exit::Jump(only) } if steps.is_empty() => {
                self.machine.lanes[id].resume = only;
            }
            body => self.define(resume, body),
        }
        self.define(enter, mem::take(&mut lowered.enter));
        self.machine.lanes[id].listener.clone_from(&lowered.listener);
        self.machine.lanes[id].restore = kept
            .filter(|_| !self.machine.lanes[id].is_stateless())
            .map(|kept| self.restore(&site, kept));
        (id, lowered)
    }

    /// A lane for each of `children`, whose place is kept if that of `site` is.
    pub fn lanes(&mut self, site: &Site<'t>, children: &[Site<'t>]) -> Vec<LaneId> {
        self.lanes_by(site, children, Self::node)
    }

    pub fn lanes_by(
        &mut self,
        site: &Site<'t>,
        children: &[Site<'t>],
        lower: fn(&mut Self, &Site<'t>) -> Lowered,
    ) -> Vec<LaneId> {
        self.facts(site.row).overlaps_children = true;
        let keeper = self.keeper(site);
        children
            .iter()
            .map(|child| self.lane(child.row, keeper, site.is_interruptible, lower).0)
            .collect()
    }

    /// A state of the node at `site`. `phase` tells it from the node's others.
    pub fn state(&mut self, site: &Site<'_>, phase: &'static str, content: Content) -> StateId {
        let id = StateId { lane: site.lane, index: self.machine.lanes[site.lane].states.len() };
        content.lanes().iter().for_each(|&lane| self.machine.lanes[lane].parent = Some(id));
        self.machine.lanes[site.lane].states.push(State { node: site.row, phase, content });
        id
    }

    /// A state that stores nothing, and that a `Resumable` comes back to as it is.
    pub fn pause(&mut self, site: &Site<'_>, polls: bool) -> StateId {
        let state = self.state(site, "", Content::Pause { polls });
        self.on_restore(site, block![Step::Take(state)]);
        state
    }

    /// A wait until the next tick, which goes on with `next`: how to begin it, and how to resume it.
    pub fn next_tick(&mut self, site: &Site<'_>, next: FunctionId) -> (Block, Case) {
        let state = self.pause(site, true);
        (site.pause_in(state), Case::new(state, block![Step::Leave => next]))
    }

    pub fn need(&mut self, site: &Site<'_>, states: &States, wake: Wake) {
        if !states.is_empty() {
            self.machine.lanes[site.lane].needs.push(Need {
                states: states.clone(),
                node: site.row,
                wake,
            });
        }
    }

    /// Runs `steps` when a stop has ended one of `rows`. Call it after lowering the node's children.
    pub fn hook(&mut self, site: &Site<'_>, rows: Range<Row>, condition: Test, steps: Vec<Step>) {
        self.machine.lanes[site.lane].hooks.push(Hook { rows, condition, steps });
    }

    /// The statuses with which a node can finish.
    pub fn results(&self) -> &'static [Status] {
        let all = &[Status::Success, Status::Failure, Status::Skipped];
        if self.machine.skips { all } else { &all[..2] }
    }

    pub fn tick_of(&self, lane: LaneId) -> FunctionId {
        self.machine.lanes[lane].tick
    }
}

fn tick_of(lane: LaneId, enter: FunctionId, lowered: &Lowered) -> Block {
    // Written as two jumps to one function, the optimiser would copy that function.
    if let [only] = &lowered.cases[..]
        && only.resume == lowered.enter.exit.clone().into()
    {
        return block![when(Test::IsIdle(lane), block![lowered.enter.steps.clone()]) => only.resume.clone()];
    }
    dispatch([Case::new(lane.idle(), enter)].into_iter().chain(lowered.cases.clone()).collect())
}

/// Where a node needs every tick, no node below it or after it can ask for more.
fn drop_covered(needs: &mut Vec<Need>) {
    needs.sort_by_key(|need| (need.node, need.wake != Wake::Poll));
    let mut polled = BTreeMap::new();
    needs.retain(|need| {
        let Range { start, end } = need.states.indices;
        let is_covered = polled.range(..=start).next_back().is_some_and(|(_, &last)| end <= last);
        if !is_covered && need.wake == Wake::Poll {
            polled.insert(start, end);
        }
        !is_covered
    });
}
