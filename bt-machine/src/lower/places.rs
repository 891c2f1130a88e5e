//! What nodes do so that a `Resumable`, or a save, can bring them back.
//!
//! A stop that reaches the keeper notes the row at which each lane was. The next entry puts the lanes
//! back into those states and resumes them, so guards are checked as on any later tick. A leaf comes
//! back as a *suspended* state, which enters it afresh once the tick reaches it.

use std::mem;
use std::ops::Range;

use super::Lowerer;
use super::blocks::{block, poll};
use super::site::{Lowered, Site};
use crate::machine::{
    Block, Case, Content, End, Exit, FunctionId, Keeper, LaneId, Lifetime, Output, Place, Poll,
    Restore, Source, StateId, Step, Test, Usage,
};
use crate::tree::{Op, Order, Pace, Row, Status};

/// How one lane gets back to its place.
pub struct Kept {
    keeper: Keeper,
    restore: Restore,
}

impl<'t> Lowerer<'t> {
    pub fn keeper(&self, site: &Site<'_>) -> Option<Keeper> {
        site.kept.map(|kept| self.kept[kept].keeper)
    }

    pub fn place(&self, kept: usize) -> Place {
        self.kept[kept].restore.place
    }

    /// Has `keeper` keep the place of the nodes at and below `site`.
    pub fn keep_place(&mut self, site: &mut Site<'_>, keeper: Keeper) -> usize {
        let place = Place(self.variable(site, Usage::Place, Lifetime::Progress(keeper)));
        self.hook(
            site,
            site.rows(),
            Test::Keeps(keeper),
            vec![Step::Keep { place, node: None, how: None }],
        );
        let restore = Restore {
            place,
            top: site.row,
            pending: None,
            restarts: Vec::new(),
            states: Vec::new(),
        };
        self.kept.push(Kept { keeper, restore });
        *site.kept.insert(self.kept.len() - 1)
    }

    /// The function that goes back to the place, once all the nodes below its keeper are lowered.
    pub fn restore(&mut self, site: &Site<'_>, kept: usize) -> FunctionId {
        let restore = &mut self.kept[kept].restore;
        let (restarts, states) = (mem::take(&mut restore.restarts), mem::take(&mut restore.states));
        let body = Exit::Restore(Box::new(Restore { restarts, states, ..*restore }));
        self.function(site, "restore", Output::Nothing, body.into())
    }

    /// Has each of the lanes go back to its own place.
    pub fn restore_lanes(&self, lanes: &[LaneId]) -> Vec<Step> {
        lanes.iter().filter_map(|&lane| self.machine.lanes[lane].restore).map(Step::Call).collect()
    }

    /// How the lane gets back to this node.
    pub fn on_restore(&mut self, site: &Site<'_>, block: Block) {
        if let Some(kept) = site.kept {
            self.kept[kept].restore.states.push((site.row, block));
            self.facts(site.row).is_place = true;
        }
    }

    /// Starts the node's times again when a place below it is restored. Call it before lowering the
    /// node's children.
    pub fn on_resume(&mut self, site: &Site<'_>, restart: Block) {
        if let Some(kept) = site.kept.filter(|_| !restart.is_empty()) {
            self.kept[kept].restore.restarts.push((site.rows(), restart.steps));
        }
    }

    /// Keeps this node's row in place of any of `rows`, which are below it.
    pub fn restart_at(&mut self, site: &Site<'_>, rows: Range<Row>, how: Option<End>) {
        if let Some((kept, keeper)) = site.kept.zip(self.keeper(site)) {
            let keep = Step::Keep { place: self.place(kept), node: Some(site.row), how };
            self.hook(site, rows, Test::Keeps(keeper), vec![keep]);
        }
    }

    /// For a node that its keeper enters afresh.
    pub fn restarting(&mut self, site: &Site<'_>, mut lowered: Lowered) -> Lowered {
        if let Some(suspend) = self.suspended(site, &mut lowered) {
            self.on_restore(site, block![suspend]);
        }
        lowered
    }

    /// Adds a state that stands for the node until the tick reaches it, and gives the step that takes
    /// it. A holder that finished while winding down gives its result from there.
    pub fn suspended(&mut self, site: &Site<'_>, lowered: &mut Lowered) -> Option<Step> {
        let state = self.state(site, "Suspended", Content::Suspended(self.keeper(site)?));
        let afresh = self.entry(site, lowered);
        let wake = poll(Poll::Suspended(state), |status| match status {
            Status::Running | Status::Skipped => afresh.into(),
            Status::Success | Status::Failure => site.finish(status),
        });
        lowered.cases.push(Case::new(state, self.label(site, "wake", wake)));
        Some(Step::Suspend(state))
    }

    /// For a node whose action may not have been saved.
    pub fn afresh(&mut self, site: &Site<'_>, mut lowered: Lowered) -> Lowered {
        if self.options.is_loaded {
            let (state, afresh) =
                (self.state(site, "Afresh", Content::Afresh), self.entry(site, &mut lowered));
            lowered.cases.push(Case::new(state, block![Step::Leave => afresh]));
        }
        lowered
    }

    /// Lets a load enter the node afresh if what was saved of it cannot go on. Its states begin at `first`.
    /// A leaf that never runs for longer than a tick is entered with its parent, unless steps come before it.
    pub fn restartable(&mut self, site: &Site<'_>, first: usize, lowered: Lowered) -> Lowered {
        let (lane, is_leaf) = (&self.machine.lanes[site.lane], site.rows().len() == 1);
        // Such a state comes after those of the node's descendants.
        let mut own = lane.states[first..].iter().rev().take_while(|it| it.node == site.row);
        let parent = self.machine.node(site.row).parent;
        let is_later_step =
            site.row > parent + 1 && matches!(self.tree.op(parent).order(), Order::InTurn(_));
        let is_needed = !own.any(|it| it.content == Content::Afresh)
            && (!is_leaf || is_later_step || lane.states.len() > first || lane.root == site.row)
            && site.source == Source::Own
            && *site.op() != Op::Inputs
            && site.output != Output::Ruling;
        if !self.options.is_loaded || !is_needed {
            return lowered;
        }
        let state = StateId { lane: site.lane, index: lane.states.len() };
        let mut lowered = self.afresh(site, lowered);
        if !self.facts(site.row).is_place {
            self.on_restore(site, block![Step::Take(state)]);
        }
        // For a chain whose last step was running, and is gone.
        if let Op::Chain { onward, pace: Pace::Plain, .. } = *site.op() {
            let passed = self.state(site, "Passed", Content::Afresh);
            lowered.cases.push(Case::new(passed, block![Step::Leave => site.finish(onward)]));
        }
        lowered
    }

    /// Lowers the outermost node of a lane that may have been added since its parent was entered.
    pub fn pending(&mut self, site: &Site<'t>) -> Lowered {
        let mut lowered = self.node(site);
        if self.options.is_loaded {
            let place = site.kept.map(|kept| (self.place(kept), self.kept[kept].keeper));
            let state = self.state(site, "Pending", Content::Pending(place));
            site.kept.inspect(|&kept| self.kept[kept].restore.pending = Some(state));
            lowered
                .cases
                .push(Case::new(state, block![Step::Leave => self.machine.lanes[site.lane].enter]));
        }
        lowered
    }

    /// Makes a function of the node's entry, so that others can jump there too.
    fn entry(&mut self, site: &Site<'_>, lowered: &mut Lowered) -> FunctionId {
        let entry = self.label(site, "start", mem::take(&mut lowered.enter));
        lowered.enter = entry.into();
        entry
    }
}
