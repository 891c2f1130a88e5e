//! The states that only loading leads to. Each enters its node on the next tick.

use crate::lower::builder::Builder;
use crate::lower::dispatch::Case;
use crate::lower::lane::{Conduct, Lane};
use crate::lower::lane_functions::{leave, reaches, take_state};
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::{marking, own_mark};
use crate::plan::{Block, Value, give, returning, runtime, set, variable, when};

impl Builder<'_> {
    /// For a node whose action may not have been saved.
    pub(super) fn afresh(&mut self, site: &Site<'_>, mut lowered: Lowered) -> Lowered {
        if self.is_loaded() {
            let variant = self.variant(site, "Afresh", vec![self.mark_field()]);
            // If the action was winding down, its interrupter still waits, and finds it gone.
            let is_waited_for = own_mark().ask("is_set");
            let is_over = (!is_waited_for.clone()).or(!variable("stop").ask("releases"));
            let stop = Some(give(marking(runtime("halted_if", vec![is_over]))));
            let mark = Some(own_mark());
            self.conduct(
                variant,
                Conduct { stop, holds: Some(is_waited_for), mark, ..Conduct::PLAIN },
            );

            let enter = self.place(site, "enter_afresh", lowered.enter);
            lowered.cases.push(Case::new(variant, Block::from(enter).after([leave()])));
            lowered.enter = enter.into();
        }
        lowered
    }

    /// For a child that may have been added since its parent was entered.
    pub(super) fn pending(&mut self, root: &Site<'_>, lane: &Lane, lowered: &mut Lowered) {
        if !self.is_loaded() {
            return;
        }
        let variant = self.variant(root, "Pending", Vec::new());
        lowered.cases.push(Case::new(variant, Block::from(lane.enter).after([leave()])));

        // No node has been entered, so none is told of the stop.
        let keep = root.kept.map(|kept| {
            let kept = &mut self.kept[kept];
            kept.pending = Some(take_state(variant, Vec::new()));
            when(reaches(kept.resumable), set(kept.place, Value::Runtime("Place::PENDING")))
        });
        let stop = returning(Value::Tuple(Vec::new())).after([leave()].into_iter().chain(keep));
        self.conduct(variant, Conduct { stop: Some(stop), ..Conduct::PLAIN });
    }
}
