//! All that one tree has of its own.

use std::sync::{Mutex, PoisonError};

use pleach_interpreter::{State, View};
use pleach_machine::tree::{Role, Row};
use pleach_runtime::private::Stamp;

use super::keys::Keys;
use super::{Eye, Parts, Stage};
use crate::Borrows;
use crate::mission::{Own, Plan};

pub struct Memory<F: Borrows> {
    pub words: Box<[u32]>,
    pub keys: Keys,
    /// The lock makes a tree `Sync` though its nodes are not. A step has no need to take it.
    pub parts: Mutex<Parts<F>>,
    pub stamp: Option<Stamp>,
}

impl<F: Borrows> Memory<F> {
    pub fn new(plan: &Plan<F>) -> Self {
        let parts = plan.nodes.iter().map(|node| match &node.own {
            Own::Part(make) => Some(make()),
            Own::Nothing | Own::Condition(_) | Own::Work(_) => None,
        });
        let keys = Keys {
            cells: plan.keys.iter().map(|key| key.ty.any.new_key()).collect(),
            seen: vec![0; plan.seen_keys.len()].into(),
            epoch: 1,
        };
        Self {
            words: vec![0; plan.program.room()].into(),
            keys,
            parts: Mutex::new(parts.collect()),
            stamp: None,
        }
    }

    pub fn state<'a>(&'a self, plan: &'a Plan<F>) -> State<'a, &'a [u32]> {
        State { program: &plan.program, words: &self.words }
    }

    pub fn parts_mut(&mut self) -> &mut Parts<F> {
        self.parts.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn split(&mut self) -> (&mut Parts<F>, &mut Keys) {
        (self.parts.get_mut().unwrap_or_else(PoisonError::into_inner), &mut self.keys)
    }

    /// For the `SubTree`s that run in a tree which has been loaded. An edit may have changed their constants.
    pub fn set_constants(&mut self, plan: &Plan<F>, subtrees: &[Row]) {
        let tasks = subtrees.iter().flat_map(|&row| &plan.nodes[usize::from(row)].tasks);
        for (_, task) in tasks.filter(|it| it.0 == Role::Presets) {
            // Loading has checked each literal.
            _ = task.job.run(&mut self.keys, 0);
        }
    }

    pub fn view<'e, R>(
        &self,
        plan: &Plan<F>,
        eye: Option<Eye<'e>>,
        look: impl FnOnce(View<'_, Stage<'_, 'e, '_, F>>) -> R,
    ) -> R {
        let parts = &mut *self.parts.lock().unwrap_or_else(PoisonError::into_inner);
        // No question about a tree is one about its keys.
        let keys = &mut Keys::default();
        look(View { state: self.state(plan), host: &Stage::new(plan, parts, keys, eye) })
    }
}
