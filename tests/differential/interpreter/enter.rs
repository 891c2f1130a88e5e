//! What each kind of node does when it is entered.

use std::time::Duration;

use pleach::Control;
use pleach::Status::Running;
use pleach::observe::Event;

use super::scope::Value;
use super::{Context, Place};
use crate::stage::{Steer, World};
use crate::trees::Kind;

impl Place<'_> {
    pub(super) fn enter(&mut self, cx: &mut Context) {
        if !self.running {
            self.report(Event::Entered, cx);
        }
        cx.record.entered.insert(self.node.key);
        (self.running, self.run.pending) = (true, false);
        self.run.results = vec![Running; self.children.len()];
        self.start_times(cx);

        let key = self.node.key;
        match self.node.kind {
            Kind::Run(run) | Kind::Let { run: Some(run), .. } => self.start_action(run, cx),
            Kind::Subtree { argument, .. } => {
                let (parameter, number) =
                    (self.children[0].scope.parameter, self.count(argument, cx));
                self.slot.replace(Some(Value::new(parameter, key, number)));
            }
            Kind::Child(_, value) => {
                self.children.push(self.benches[0].take().expect("one at a time"));
                self.children[0].give_up_place();
                let value = value.map(|value| Value::Number(self.count(value, cx)));
                if let Kind::Inputs(_) = self.children[0].node.kind {
                    self.children[0].slot.replace(value);
                }
            }
            Kind::Retry(times) | Kind::Repeat(times) => self.run.count = self.count(times, cx),
            Kind::SequenceWithMemory => self.run.at = self.memory.at,
            Kind::Resumable => self.children[0].resume(cx),
            Kind::Forget { always } if always || self.world_mut(cx).take::<u32>(key) < Some(2) => {
                self.children[0].forget();
            }
            Kind::Custom(style) => {
                let build = || Steer::new(key, style, cx.world.count(key));
                if let Some(kept) = &mut self.memory.control {
                    Control::<World>::renew(kept, build);
                }
                self.memory.control.get_or_insert_with(build).start(cx.world);
            }
            _ => {}
        }
    }

    pub(super) fn start_times(&mut self, cx: &Context) {
        match self.node.kind {
            Kind::Wait(span) | Kind::Timeout(span) => {
                self.run.deadline = cx.world.now.saturating_add(self.time(span, cx));
            }
            Kind::Service { .. } => self.run.deadline = Duration::ZERO,
            _ => {}
        }
    }
}
