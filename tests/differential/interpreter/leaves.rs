//! Actions, and the `let`s that bind what they or the world give.

use pleach::Status::{self, Failure, Success};
use pleach::{Action, End, Produces};

use super::scope::Value;
use super::{Context, Place};
use crate::stage::{Leaf, World};
use crate::trees::{Kind, Run, With};

impl Place<'_> {
    pub(super) fn start_action(&mut self, run: Run, cx: &mut Context) {
        self.run.action = Some(Leaf::new(self.world(cx), self.node.key, run.pace));
        self.call_action(cx, Action::start);
    }

    pub(super) fn tick_action(&mut self, cx: &mut Context) -> Status {
        self.run.had_turn = true;
        let status = self.call_action(cx, Action::tick);
        self.produce(status, cx)
    }

    pub(super) fn end_action(&mut self, how: End, cx: &mut Context) {
        if self.run.action.is_some() {
            self.call_action(cx, |action, world| action.end(world, how));
            self.run.action = None;
        }
    }

    pub(super) fn call_action<R>(
        &mut self,
        cx: &mut Context,
        call: impl FnOnce(&mut Leaf, &mut World) -> R,
    ) -> R {
        if let Some(Run { with: With::Binding(binding), .. }) = self.node.kind.run() {
            cx.world.seeing(self.scope.read(binding, false));
        }
        call(self.run.action.as_mut().expect("built on entry"), cx.world)
    }

    /// The leaf's status, given its action's.
    pub(super) fn produce(&mut self, status: Status, cx: &mut Context) -> Status {
        let (Kind::Let { .. }, Success) = (&self.node.kind, status) else { return status };
        let number: Option<Option<u32>> = self.run.action.as_mut().and_then(Produces::take);
        self.end_action(End::Success, cx);
        if self.bind(number.flatten()) { Success } else { Failure }
    }

    /// Says whether there was something to bind.
    pub(super) fn bind(&mut self, number: Option<u32>) -> bool {
        number.map(|number| self.slot.replace(Some(self.value(number)))).is_some()
    }

    pub(super) fn value(&self, number: u32) -> Value {
        let binding = match self.node.kind {
            Kind::Let { binding, .. } => Some(binding),
            ref kind => kind.binding(),
        };
        Value::new(binding, self.node.key, number)
    }
}
