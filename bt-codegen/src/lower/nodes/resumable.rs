//! `Resumable`, and what the nodes inside one do to keep their place.
//!
//! A stop that reaches the `Resumable` notes the row at which each lane was. The next entry puts the
//! lanes back into those states and resumes them, so guards are checked as on any later tick. A leaf
//! comes back as a *suspended* state, which enters it afresh.

use std::ops::Range;

use crate::lower::builder::{Builder, apart};
use crate::lower::dispatch::Case;
use crate::lower::lane::{Kept, Lane};
use crate::lower::lane_functions::{leave, open, reaches, rows_have, take_state};
use crate::lower::site::{Lowered, Site};
use crate::plan::{
    Block, Field, Pattern, Row, Step, Type, Usage, Value, assign, branch, probe, returning,
    runtime, select, set, values, variable, when,
};

const NOWHERE: Value = Value::Runtime("Place::NONE");

impl Builder<'_> {
    pub(super) fn resumable(&mut self, site: &Site<'_>) -> Lowered {
        let (mut child, count) = (site.child(0), self.plan.locals.len());
        let kept = self.keep_place(&mut child, site.row);
        let exits: Vec<_> = self
            .results()
            .iter()
            .map(|&status| (status, self.declare(site, &format!("clear_{}", status.name()))))
            .collect();
        let lowered = self
            .node(&exits.iter().fold(child.clone(), |child, &(status, to)| child.on(status, to)));

        let counts = self.locals_since(count).filter(|(_, local)| {
            local.remembered_by == Some(site.row)
                && local.bindings.is_empty()
                && local.usage != Usage::Place
        });
        let cleared: Vec<_> = counts.map(|(local, _)| Step::Reset(local)).collect();
        for (status, exit) in exits {
            self.define(exit, site.finish(status).after(apart(cleared.clone())));
        }

        let restore = self.restore(kept, child.row);
        let restore = self.procedure(site, "restore", [], Type::UNIT, restore).call(Vec::new());
        let is_kept = Value::Local(self.kept[kept].place).ask("is_kept");
        let enter = branch(is_kept, lowered.resume().after([restore.into()]), lowered.enter);
        self.restart_at(site, child.rows(), Value::Runtime("End::Halted"));
        self.restarting(site, Lowered::new(enter, lowered.cases))
    }

    /// Has the place of the nodes at and below `site` kept by the `Resumable` at that row.
    fn keep_place(&mut self, site: &mut Site<'_>, resumable: Row) -> usize {
        let place = self.local(site, Usage::Place, Type::named("Place"), NOWHERE);
        self.plan.locals[place].remembered_by = Some(resumable);
        let note = set(place, runtime("Place::new", vec![variable("node"), variable("how")]));
        self.hook(site.lane, site.rows(), reaches(resumable), vec![note]);
        self.kept.push(Kept {
            resumable,
            place,
            states: Vec::new(),
            restarts: Vec::new(),
            pending: None,
        });
        *site.kept.insert(self.kept.len() - 1)
    }

    fn restore(&mut self, kept: usize, top: Row) -> Block {
        let Kept { place, states, restarts, pending, .. } = &mut self.kept[kept];
        let node = variable("place").field("node");
        let restarts =
            restarts.drain(..).map(|(rows, steps)| when(rows_have(rows, node.clone()), steps));
        let states = states.drain(..).map(|(row, block)| (Pattern::Number(row.into()), block));
        let steps = [
            assign("place", runtime("replace", vec![Value::Local(*place).lent(), NOWHERE])),
            when(!variable("place").ask("is_kept"), returning(Value::Tuple(Vec::new()))),
        ];
        let is_pending = variable("place").infix("==", Value::Runtime("Place::PENDING"));
        let pending = pending
            .take()
            .map(|it| when(is_pending, returning(Value::Tuple(Vec::new())).after([it])));
        let steps =
            steps.into_iter().chain(pending).chain([probe("enter_path", values![top, &node])]);
        select(node.clone(), states.chain([(Pattern::Any, Block::default())]))
            .after(steps.chain(apart(restarts.collect())))
    }

    /// A lane for each child, whose place is kept if this node's is. A node that `can_grow` may be
    /// loaded with more children than it was saved with.
    pub(super) fn kept_lanes(&mut self, site: &Site<'_>, can_grow: bool) -> Vec<Lane> {
        self.side_by_side.insert(site.row);
        let resumable = self.resumable_above(site);
        let lane = |child: Site<'_>| {
            let (lane, root) = self.open_lane(child.node);
            let mut root = root.interruptible(site.is_interruptible);
            let kept = resumable.map(|resumable| self.keep_place(&mut root, resumable));
            let mut lowered = self.node(&root);
            if can_grow {
                self.pending(&root, &lane, &mut lowered);
            }
            self.close_lane(&lane, &lowered);
            if let Some(kept) = kept {
                let restore = self.restore(kept, lane.root);
                self.define(lane.restore, restore);
            }
            lane
        };
        site.children().map(lane).collect()
    }

    /// How the lane gets back to this node. The block sees the `place`.
    pub fn on_restore(&mut self, site: &Site<'_>, block: Block) {
        if let Some(kept) = site.kept {
            self.kept[kept].states.push((site.row, block));
            self.describe(site, |entry| entry.is_place = true);
        }
    }

    /// Starts the node's times again when a place below it is restored. Call it before lowering the
    /// node's children.
    pub(super) fn on_resume(&mut self, site: &Site<'_>, steps: Vec<Step>) {
        if let Some(kept) = site.kept.filter(|_| !steps.is_empty()) {
            self.kept[kept].restarts.push((site.rows(), steps));
        }
    }

    /// Keeps this node's row in place of any of `rows`, which are below it.
    pub(super) fn restart_at(&mut self, site: &Site<'_>, rows: Range<Row>, how: Value) {
        if let Some(&Kept { resumable, place, .. }) = site.kept.map(|kept| &self.kept[kept]) {
            let note = set(place, runtime("Place::new", values![site.row, how]));
            self.hook(site.lane, rows, reaches(resumable), vec![note]);
        }
    }

    /// For a node that a `Resumable` enters afresh.
    pub(super) fn restarting(&mut self, site: &Site<'_>, mut lowered: Lowered) -> Lowered {
        if site.kept.is_some() {
            let afresh = self.place(site, "afresh", lowered.enter);
            let (suspend, case) = self.suspended(site, afresh.into());
            self.on_restore(site, suspend.into());
            lowered.enter = afresh.into();
            lowered.cases.push(case);
        }
        lowered
    }

    /// A state that stands for the node until the tick reaches it, and the step that takes it. A
    /// holder that finished while winding down gives its result from there.
    pub(super) fn suspended(&mut self, site: &Site<'_>, afresh: Block) -> (Step, Case) {
        let variant = self.variant(site, "Suspended", vec![Field::new("how", Type::named("End"))]);
        let arms = [
            ("End::Success", site.succeed()),
            ("End::Failure", site.fail()),
            ("End::Halted", afresh),
        ];
        let resume = select(variable("how"), arms.map(|(how, block)| (Pattern::unit(how), block)));
        let resume =
            resume.after([open(variant), assign("how", variable("how").pointee()), leave()]);
        let case = Case::new(variant, self.place(site, "wake", resume));
        (take_state(variant, vec![variable("place").field("how")]), case)
    }
}
