//! These read the compiled tree's calls and events alone, without the interpreter.

use std::collections::BTreeSet;
use std::iter;

use pleach::observe::Event;
use pleach::shape::{Kind, Node};
use pleach::{End, Status};

use super::{Heard, assert_enough, for_all, require, same};
use crate::stage::{Call, Step};
use crate::trees::Kind::{Resumable, Subtree, Tend};
use crate::trees::Link;

#[test]
fn only_a_hard_stop_halts_a_holding_action() {
    let mut holders_halted = 0;
    for_all(|trial| {
        let (mut tree, mut world) = trial.compiled();
        let shape = tree.shape();
        // Each halt is matched with its event. There are no events from a tree that is an action,
        // and no calls for a `Tend`, or for a resumed leaf that no tick has reached.
        if trial.has(|kind| {
            matches!(kind, Subtree { link: Link::Run | Link::Boxed, .. } | Tend(_) | Resumable)
        }) {
            return Ok(());
        }

        let kind = |id| shape.node(id).map(|node| node.kind());
        trial.each_round(|round| {
            let (heard, outcome) = Heard::play(&mut *tree, round, &mut world);
            let halters = Vec::from_iter(heard.events.iter().filter_map(|&(id, event)| {
                let Event::Halted { by } = event else { return None };
                matches!(kind(id).map(Kind::name), Some("Run" | "Let" | "Custom"))
                    .then_some((id, by))
            }));
            let halts = Vec::from_iter(outcome.calls.iter().filter_map(|call| match call {
                Call::End { how: End::Halted, held, .. } => Some(*held),
                _ => None,
            }));
            same("the number of halts that were reported", halters.len(), halts.len())?;

            iter::zip(halters, halts).try_for_each(|((id, by), held)| {
                holders_halted += usize::from(held);
                let is_hard = match by.and_then(kind) {
                    None => round.step == Step::Halt,
                    Some(Kind::ReactiveSequence | Kind::ReactiveFallback) => true,
                    Some(Kind::Custom) => outcome.calls.iter().any(is_call_of_halt),
                    Some(_) => false,
                };
                require(is_hard || !held, || format!("{by:?} halted {id:?}, which held"))
            })
        })
    });
    assert_enough("holders were halted", holders_halted, 50);
}

fn is_call_of_halt(call: &Call) -> bool {
    matches!(call, Call::Saw(text) if text.starts_with("halt"))
}

#[test]
fn nothing_starts_in_an_interrupted_branch_and_it_never_goes_on() {
    for_all(|trial| {
        let (mut tree, mut world) = trial.compiled();
        let (mut held, is_erratic) = (BTreeSet::new(), trial.is_erratic());
        trial.each_round(|round| {
            let (heard, _) = Heard::play(&mut *tree, round, &mut world);
            heard.events.into_iter().try_for_each(|(id, event)| {
                let above = |node: &Node| node.parent().filter(|_| !may_go_on(*node));
                let mut path = iter::successors(tree.shape().node(id), above);
                let is_interrupted = path.any(|node| held.contains(&node.id()));
                match event {
                    // What an `@` node leaves alone is reported as running, even if it is held.
                    Event::Returned(Status::Running) if is_erratic => return Ok(()),
                    Event::Entered | Event::Returned(Status::Running) => {
                        return require(!is_interrupted, || format!("{id:?} got to {event:?}"));
                    }
                    Event::Held { .. } => held.insert(id),
                    _ => held.remove(&id),
                };
                Ok(())
            })
        })
    });
}

/// Whether it is a clean-up, is uninterruptible, or is a handed child that a subtree might use so.
fn may_go_on(node: Node) -> bool {
    node.parent().is_some_and(|parent| {
        let is_first = parent.children().next().is_some_and(|first| first.id() == node.id());
        parent.kind() == Kind::Uninterruptible
            || (!is_first && matches!(parent.kind(), Kind::Finally | Kind::Use))
    })
}
