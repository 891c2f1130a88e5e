//! Fitting the tree's own values to the nodes that it has now, and checking that nothing is missing.

use crate::draft::{Parts, is_unentered};
use crate::layout::{Keeper, Local};
use crate::matching::Matches;
use crate::node::Node;
use crate::parallel::Tally;
use crate::plain::{Plain, Words};
use crate::purpose::Purpose;
use crate::refusal::{Name, Refusal, RefusalKind};
use crate::restart::{Restart, reset_progress, start_in_place};
use pleach_runtime::private::{Mark, Place, Watch};

/// Its methods give an error for damaged data. A branch that cannot go on is noted in the `matches`.
pub(crate) struct Checker<'a, 'm> {
    pub matches: &'a mut Matches<'m>,
    pub may_restart: bool,
    /// The node of the last state.
    pub stop: Option<Node>,
    /// The last saved node that had counts of successes or failures, with those.
    counts: (u32, [u32; 2]),
}

/// Whether a node that is active is at a loss without this local.
pub(crate) fn is_essential(local: &Local) -> bool {
    use Purpose::{
        Chosen, Failures, HasActed, IsFresh, Place, Successes, Thresholds, Verdict, Wake, Watch,
    };

    let has_a_default = matches!(
        local.purpose,
        Wake | Watch
            | IsFresh
            | HasActed
            | Chosen
            | Place
            | Verdict
            | Successes
            | Failures
            | Thresholds
    );
    let is_derived = local.literal.is_some() || local.purpose == Purpose::Stale;
    !local.is_remembered() && local.names.is_empty() && !is_derived && !has_a_default
}

/// Whether the interrupter that a mark names can wait for `holder`.
pub(crate) fn can_interrupt(mark: Mark, holder: Node) -> bool {
    let Some(row) = mark.row() else { return true };
    let Some(node) = holder.checked_at(row.into()).filter(|node| node.facts().interrupts) else {
        return false;
    };
    let [own, lower] = node.facts().watches;
    let end = if lower { node.parent().unwrap_or(node) } else { node }.rows().end;
    (if own || !lower { row + 1 } else { node.rows().end }..end).contains(&holder.row)
}

fn take<const N: usize>(words: Words<'_>) -> Result<[u32; N], Refusal> {
    let mut taken = [0; N];
    taken.read(words).map(|()| taken).ok_or_else(Refusal::impossible)
}

impl<'a, 'm> Checker<'a, 'm> {
    pub fn new(matches: &'a mut Matches<'m>, may_restart: bool) -> Self {
        Self { matches, may_restart, stop: None, counts: (0, [0; 2]) }
    }

    pub fn has_given_up(&self) -> bool {
        !self.may_restart && self.matches.refusal.is_some()
    }

    /// Gives up a `branch` for a fault that only an edit can excuse.
    fn fault(
        &mut self,
        parts: &mut dyn Parts<'_>,
        branch: Node,
        refusal: Refusal,
    ) -> Result<(), Refusal> {
        Refusal::unless(self.matches.is_edited || self.matches.refusal.is_some())?;
        self.refuse(parts, branch, refusal);
        Ok(())
    }

    pub fn misplaced(
        &mut self,
        parts: &mut dyn Parts<'_>,
        branch: Node,
        node: Node,
    ) -> Result<(), Refusal> {
        self.fault(parts, branch, Refusal::moved(node.label()))
    }

    /// Takes an entry that is a list of numbers.
    pub fn words(
        &mut self,
        parts: &mut dyn Parts<'_>,
        saved: u32,
        node: Option<Node>,
        purpose: Purpose,
        words: Words<'_>,
    ) -> Result<(), Refusal> {
        if self.counts.0 != saved {
            self.counts = (saved, [0; 2]);
        }
        if purpose == Purpose::Mark {
            return self.mark(parts, saved, take(words)?);
        }
        if let Some(branch) = self.matches.dropped(saved).filter(|_| purpose == Purpose::Place) {
            // The lanes within a branch that cannot go on all give way to one place, at its start.
            let has_place = branch.lane_with_place().is_some_and(|it| parts.has_place(it.0));
            let [keeper] = take(words)?;
            return if has_place { Ok(()) } else { self.place(parts, branch, [keeper, 0, 0]) };
        }
        let Some(node) = node else { return Ok(()) };
        let (record, is_edited) = (self.matches.of(node), self.matches.is_edited);
        match purpose {
            Purpose::Place => self.place(parts, node, take(words)?),
            Purpose::Next => {
                let [next] = take(words)?;
                let mut children = (0_u32..).zip(node.children());
                let next = children.find(|&(index, it)| {
                    if is_edited { self.matches.of(it).begins } else { index == next }
                });
                next.map_or(Ok(()), |(next, _)| parts.set(node, purpose, &next))
            }
            Purpose::Attempts => {
                let most = node.local(purpose).map_or(0, |(_, local)| local.most);
                let [left] = take(words)?;
                // The runs that are done count towards the new limit. The present one is finished.
                let done =
                    words.next().filter(|_| most < u32::MAX).map(|it| it.saturating_sub(left));
                let left = done.map_or(left.min(most), |done| most.saturating_sub(done).max(1));
                parts.set(node, purpose, &left)
            }
            Purpose::HasEvent
                if node.local(Purpose::Bound).is_some_and(|it| !parts.is_bound(node, it.0)) =>
            {
                let name = Name::of(node.label());
                let refusal = Refusal::new(
                    RefusalKind::MissingState,
                    format_args!("`{name}` had taken an event, but now binds other names"),
                );
                self.fault(parts, node, refusal)
            }
            Purpose::Successes | Purpose::Failures => {
                [self.counts.1[usize::from(purpose == Purpose::Failures)]] = take(words)?;
                Ok(())
            }
            Purpose::Thresholds | Purpose::Tally | Purpose::Holds
                if self.matches.restarted(node).is_some() =>
            {
                Ok(())
            }
            // A `Switch` that has changed chooses again.
            Purpose::Chosen if record.is_retuned || record.has_other_children => Ok(()),
            Purpose::Thresholds if node.local(Purpose::Tally).is_some() => {
                self.tally(words)?.load_by_child(parts, self.matches, node)
            }
            Purpose::Thresholds | Purpose::Tally
                if node.local(purpose).is_none()
                    || (purpose == Purpose::Tally && record.has_other_children) =>
            {
                let refusal =
                    Refusal::running(RefusalKind::Changed, node.label(), "has other children");
                self.fault(parts, node, refusal)
            }
            Purpose::Thresholds => {
                self.tally(words)?.load(parts, self.matches, node).or_else(|refusal| {
                    let keeper = node.place_keeper().filter(|_| !parts.is_active(node));
                    self.fault(parts, keeper.unwrap_or(node), refusal)
                })
            }
            // An action that was not saved may be entered by its `Match`.
            Purpose::Holds => parts.read(self.stop.unwrap_or(node), purpose, words),
            _ => parts.read(node, purpose, words),
        }
    }

    fn tally(&self, words: Words<'_>) -> Result<Tally, Refusal> {
        let [children, successes, failures] = take(words)?;
        Ok(Tally { children, thresholds: [successes, failures], counts: self.counts.1 })
    }

    /// A holder that names itself is interrupted by its lane's owner.
    fn mark(
        &mut self,
        parts: &mut dyn Parts<'_>,
        saved: u32,
        [flags, by]: [u32; 2],
    ) -> Result<(), Refusal> {
        let restarted = self.matches.dropped(saved);
        let holder = restarted.or(self.stop).ok_or_else(Refusal::impossible)?;
        if parts.get::<1>(holder, Purpose::Mark).is_none() {
            return Ok(());
        }
        let interrupter = self.matches.present(by).filter(|node| node.is_beside(holder));
        let mark = match interrupter {
            _ if by != saved => interrupter.map(|it| Mark::by(it.row)),
            _ => Some(Mark::OWNER).filter(|_| restarted.is_none()),
        };
        match mark.filter(|&mark| can_interrupt(mark, holder)) {
            Some(mark) => parts.set(holder, Purpose::Mark, &mark.with_flags(flags).0),
            None if restarted.is_some() => Ok(()),
            None => {
                let name = Name::of(holder.label());
                let refusal = Refusal::new(
                    RefusalKind::Moved,
                    format_args!(
                        "`{name}` was winding down for a node that no longer interrupts it"
                    ),
                );
                self.fault(parts, holder, refusal)
            }
        }
    }

    fn place(
        &mut self,
        parts: &mut dyn Parts<'_>,
        node: Node,
        [keeper, how, is_pending]: [u32; 3],
    ) -> Result<(), Refusal> {
        // A lane that is yet to be entered has no result.
        Refusal::unless(is_pending == 0 || how == 0)?;
        let keeper = self.matches.present(keeper);
        let Some(keeper) = keeper.filter(|&it| self.matches.restarted(it).is_none()) else {
            return Ok(());
        };
        let lane = node.lane_with_place().filter(|&(lane, place)| {
            let can_return =
                if is_pending == 0 { node.facts().is_place } else { lane.row == node.row };
            // The lane's owner has its place already, unless it still waits for a holder.
            let owner = lane.parent().filter(|owner| owner.number() != keeper.number());
            can_return
                && lane.keeper(place).is_some_and(|it| it.number() == keeper.number())
                && parts.get::<1>(lane, Purpose::Place).is_some()
                && owner.is_none_or(|owner| parts.is_kept_at(owner) || parts.is_active(owner))
                && !parts.has_place(lane)
        });
        let Some((lane, _)) = lane else { return self.misplaced(parts, keeper, node) };
        let row = if is_pending == 0 { node.row } else { Place::PENDING.node };
        parts.set(lane, Purpose::Place, &[row.into(), how])
    }

    /// The action of a `logic!` tree. Each tick finds it anew, so any of its name will do.
    pub fn action(
        &mut self,
        parts: &mut dyn Parts<'_>,
        action: Option<Node>,
        name: &str,
    ) -> Result<(), Refusal> {
        let Some(root) = self.stop.filter(|&it| self.matches.restarted(it).is_none()) else {
            return Refusal::unless(self.matches.refusal.is_some());
        };
        let numbers = if self.matches.is_edited { root.numbers() } else { 0..0 };
        let alike = numbers.filter_map(|it| root.numbered(it)).filter(|it| it.label() == name);
        match action.into_iter().chain(alike).find(|&it| it.facts().decides && root.contains(it)) {
            Some(action) => parts.set(root, Purpose::Action, &(action.number() - root.number())),
            None => self.fault(parts, root, Refusal::running(RefusalKind::Gone, name, "is gone")),
        }
    }

    /// Checks the whole tree, once its entries are read.
    pub fn finish(mut self, parts: &mut dyn Parts<'_>) -> Result<Option<Restart>, Refusal> {
        while !self.has_given_up() {
            let Err((branch, refusal)) = self.complete(parts) else { break };
            // A branch that still lacks something once it is restarted takes its parent with it.
            let wider = self.matches.restarted(branch).map_or(Some(branch), Node::parent);
            self.fault(
                parts,
                wider.filter(|_| !self.matches.is_too_large()).ok_or_else(|| refusal.clone())?,
                refusal,
            )?;
        }
        self.outcome()
    }

    fn complete(&self, parts: &mut dyn Parts<'_>) -> Result<(), (Node, Refusal)> {
        let root = parts.root();
        parts.each_stop(root.numbers(), |parts, stop, phase| {
            for (child, node) in stop.upwards().zip(stop.upwards().skip(1)) {
                if node.facts().remembers_child {
                    let next = node.children().take_while(|it| it.row != child.row).count() as u32;
                    parts.set(node, Purpose::Next, &next).map_err(|refusal| (node, refusal))?;
                }
            }
            if is_unentered(phase) {
                reset_progress(parts, stop).map_err(|refusal| (stop, refusal))?;
            }
            self.needs(parts, stop, None, is_unentered(phase))
        })?;
        self.places(parts, root)
    }

    fn places(&self, parts: &mut dyn Parts<'_>, root: Node) -> Result<(), (Node, Refusal)> {
        for local in if root.has_places() { root.owner.locals } else { &[] } {
            let node = root.at(local.scope.start);
            if let Some(subtree) = node.subtree_root().filter(|_| local.purpose == Purpose::Memory)
            {
                self.places(parts, subtree)?;
            } else if let Some((point, keeper)) =
                parts.kept_point(node, local).zip(node.keeper(local))
            {
                let needs =
                    self.needs(parts, point, Some(local.keeper), local.purpose == Purpose::Next);
                needs.map_err(|(_, refusal)| (keeper, refusal))?;
            }
        }
        Ok(())
    }

    /// Checks the locals that are alive at `point`: all, or those of a `keeper`. A node that
    /// `is_unentered` has none of its own yet. The error has the branch that lacks one.
    fn needs(
        &self,
        parts: &mut dyn Parts<'_>,
        point: Node,
        keeper: Option<Keeper>,
        is_unentered: bool,
    ) -> Result<(), (Node, Refusal)> {
        for (index, local) in point.owner.locals.iter().enumerate() {
            let (node, is_own) = (point.at(local.scope.start), local.scope.start == point.row);
            let is_alive = local.scope.contains(&point.row)
                && point.row < local.needed_until
                && !(is_own && is_unentered && local.purpose != Purpose::Arm);
            if !is_alive || keeper.is_some_and(|it| it != local.keeper) {
                continue;
            }
            let (record, is_edited) = (self.matches.of(node), self.matches.is_edited);
            let essentials = || node.locals().filter(|(_, it)| is_essential(it)).count();
            let is_missing = match local.purpose {
                // A node has yet to bind its names while the tick stops at the node itself.
                Purpose::Bound if is_own => false,
                Purpose::Bound | Purpose::Arm => !parts.is_bound(node, index),
                // A chain from XML that pauses has a child to go on with.
                Purpose::Next => is_own && parts.get(node, Purpose::Next) == Some([0]),
                Purpose::Attempts if parts.get(node, Purpose::Attempts) == Some([0]) => true,
                // A chain that could not be skipped when it was saved takes what is done for no skip.
                Purpose::HasActed => {
                    let is_past_first =
                        node.children().next().is_some_and(|it| !it.contains(point));
                    let is_unsaved = !record.has_acted && !self.matches.is_too_large();
                    is_unsaved
                        && is_past_first
                        && !is_own
                        && parts.set(node, Purpose::HasActed, &true).is_err()
                }
                // A guard that is new has not seen its condition turn true.
                Purpose::Watch => {
                    let is_unseen = !local.is_remembered() || self.matches.is_new(node);
                    is_edited
                        && !record.has_watch
                        && is_unseen
                        && parts.set(node, Purpose::Watch, &Watch::WasTrue).is_err()
                }
                Purpose::Stale => {
                    let has_new_length = record.is_retuned && node.local(Purpose::Length).is_some();
                    has_new_length && parts.set(node, Purpose::Stale, &true).is_err()
                }
                // Only a deadline is kept through an edit. An interval comes from the new tree.
                purpose => match local.literal {
                    Some(literal) => parts.set(node, purpose, &literal).is_err(),
                    None if keeper.is_some() || self.matches.is_too_large() => false,
                    None => is_essential(local) && usize::from(record.loaded) < essentials(),
                },
            };
            let is_added = || keeper.is_none() && self.matches.is_new(node);
            if is_missing && !(is_added() && start_in_place(parts, node, local)) {
                let what = Name::of(if let [name] = local.names { name } else { node.label() });
                let refusal = Refusal::running(
                    RefusalKind::MissingState,
                    point.label(),
                    format_args!("nothing was saved for `{what}`, which it now needs"),
                );
                return Err((
                    point.upwards().find(|it| it.contains(node)).unwrap_or(point),
                    refusal,
                ));
            }
        }
        Ok(())
    }
}
