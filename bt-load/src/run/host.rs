//! The interpreter's questions, each handed to the task or the part that can answer it.

use std::any::Any;
use std::marker::PhantomData;
use std::time::Duration;

use pleach_interpreter::{Host, Lent, Posture};
use pleach_machine::tree::{Expr, Row};
use pleach_runtime::private::{Activity, Blind, Command, Deadline, FullStatus, Probe};
use pleach_runtime::{End, Pass, Status, Wake};
use pleach_xml::private::checked;

use super::keys::Keys;
use super::{BoxedPart, Eye, IDLE, Part};
use crate::Borrows;
use crate::mission::{Own, Plan};

/// A tree for the length of one step.
pub struct Stage<'a, 'e, 'c, F: Borrows> {
    pub(crate) plan: &'a Plan<F>,
    pub parts: &'a mut [Option<BoxedPart<F>>],
    pub keys: &'a mut Keys,
    /// What each observed `impl Probe` is, but for its stopper.
    pub eye: Option<Eye<'e>>,
    /// The control that is being called, if a value has not fitted in its exchange.
    pub unfit: Option<Row>,
    context: PhantomData<&'c ()>,
}

impl<'a, 'e, F: Borrows> Stage<'a, 'e, '_, F> {
    #[inline]
    pub fn new(
        plan: &'a Plan<F>,
        parts: &'a mut [Option<BoxedPart<F>>],
        keys: &'a mut Keys,
        eye: Option<Eye<'e>>,
    ) -> Self {
        Self { plan, parts, keys, eye, unfit: None, context: PhantomData }
    }

    #[inline]
    fn part(&self, row: Row) -> Option<&(dyn Part<F> + Send)> {
        self.parts[usize::from(row)].as_deref()
    }

    #[inline]
    fn eye(&self, probe: impl Probe) -> Option<Eye<'e>> {
        self.eye.filter(|_| probe.is_observed()).map(|eye| eye.by_stopper(probe.stopper()))
    }
}

macro_rules! never_asked {
    ($(fn $name:ident($($parameter:tt)*) $(-> $output:ty)?;)*) => {$(
        fn $name($($parameter)*) $(-> $output)? {
            unreachable!("only the nodes of `tree!` ask this")
        }
    )*};
}

impl<'c, F: Borrows> Host for Stage<'_, '_, 'c, F> {
    type Context = F::For<'c>;

    #[inline]
    fn condition(&mut self, expr: Expr, cx: &mut F::For<'c>, _: impl Probe) -> bool {
        matches!(&self.plan.nodes[usize::from(expr.node)].own, Own::Condition(test) if test(cx))
    }

    #[inline]
    fn work(&mut self, expr: Expr, cx: &mut F::For<'c>, probe: impl Probe) -> Status {
        let Own::Work(work) = &self.plan.nodes[usize::from(expr.node)].own else {
            return Status::Failure;
        };
        let (status, error) = (work.call)(cx);
        error.inspect(|error| probe.describe(expr.node, |description| description.reason(error)));
        status
    }

    fn perform(&mut self, expr: Expr, cx: &mut F::For<'c>, probe: impl Probe) {
        self.find(expr, 0, cx, probe);
    }

    #[inline]
    fn find(
        &mut self,
        expr: Expr,
        round: u32,
        _: &mut F::For<'c>,
        probe: impl Probe,
    ) -> Option<i64> {
        let row = usize::from(expr.node);
        let Some((_, task)) = self.plan.nodes[row].tasks.iter().find(|it| it.0 == expr.role) else {
            // All that is asked of a control.
            return Some(self.parts[row].as_mut()?.has_acted().into());
        };
        let found = checked(task.job.run(self.keys, round), probe, expr.node)?;
        if !task.written.is_empty() {
            probe.describe(expr.node, |description| {
                task.written
                    .iter()
                    .for_each(|key| self.keys[*key].show(description, None, key.name));
            });
        }
        Some(found)
    }

    #[inline]
    fn now(&self, cx: &F::For<'c>) -> Duration {
        self.plan.clock.map_or(Duration::ZERO, |now| now(cx))
    }

    #[inline]
    fn start(&mut self, row: Row, _: &mut u32, cx: &mut F::For<'c>, probe: impl Probe) -> bool {
        let Some(part) = &mut self.parts[usize::from(row)] else { return true };
        checked(part.start(self.keys, cx), probe, row).is_some()
    }

    #[inline]
    fn end(&mut self, row: Row, _: &mut u32, how: End, cx: &mut F::For<'c>) {
        if let Some(part) = &mut self.parts[usize::from(row)] {
            part.end(self.keys, cx, how, self.eye.as_ref(), row);
        }
    }

    #[inline]
    fn holds(&self, row: Row, _: u32) -> bool {
        self.part(row).is_some_and(|part| part.holds())
    }

    fn wake(&self, row: Row, _: u32) -> Option<Wake> {
        self.part(row)?.wake()
    }

    fn forget(&mut self, row: Row) {
        self.parts[usize::from(row)].iter_mut().for_each(|part| part.forget());
    }

    #[inline]
    fn tick(&mut self, row: Row, _: &mut u32, cx: &mut F::For<'c>, probe: impl Probe) -> Status {
        let Some(part) = &mut self.parts[usize::from(row)] else { return Status::Failure };
        match &self.eye {
            Some(eye) if probe.is_observed() => part.tick_observed(self.keys, cx, eye, row),
            _ => part.tick(self.keys, cx),
        }
    }

    fn pass(&mut self, row: Row, _: &mut u32, pass: Pass, cx: &mut F::For<'c>) -> Option<End> {
        let Some(part) = &mut self.parts[usize::from(row)] else { return Some(End::Halted) };
        part.pass(self.keys, cx, pass, self.eye.as_ref(), row)
    }

    fn step(
        mut children: Lent<'_, Self, impl Probe>,
        _: &mut u32,
        pass: Option<Pass>,
        cx: &mut F::For<'c>,
    ) -> Option<End> {
        let Some(stepper) = children.host.part(children.row).and_then(|part| part.stepper()) else {
            return Some(End::Failure);
        };
        let outer = children.host.unfit;
        let how = match children.host.eye(children.probe) {
            None => (stepper.plain)(children.with_probe(Blind), pass, cx),
            Some(eye) => (stepper.observed)(children.with_probe(eye), pass, cx),
        };
        children.host.unfit = outer;
        how
    }

    fn exchange(&mut self, row: Row, node: &mut dyn Any) {
        if self.parts[usize::from(row)].as_mut().is_some_and(|part| !part.exchange(self.keys, node))
        {
            self.unfit = Some(row);
        }
    }

    #[inline]
    fn is_unfit(&self, row: Row) -> bool {
        self.unfit == Some(row)
    }

    fn call(
        children: Lent<'_, Self, impl Probe>,
        _: &mut u32,
        command: Command,
        cx: &mut F::For<'c>,
    ) -> FullStatus {
        let eye = children.host.eye(children.probe).map(|eye| eye.subtree(children.row));
        let part = children.host.parts[usize::from(children.row)].as_mut();
        part.map_or(FullStatus::Failure, |part| part.call(command, cx, eye))
    }

    fn posture(&self, row: Row, _: u32) -> Posture {
        self.part(row).map_or(IDLE, |part| part.posture())
    }

    fn ready_at(&self, row: Row, _: u32) -> Option<Deadline> {
        self.part(row)?.ready_at()
    }

    fn report(&self, row: Row, _: u32, probe: impl Probe) {
        if let Some((part, eye)) = self.part(row).zip(self.eye(probe)) {
            part.report(eye.subtree(row));
        }
    }

    never_asked! {
        fn count(&mut self, _: Expr, _: &mut F::For<'c>) -> u32;
        fn weight(&mut self, _: Expr, _: Option<u32>, _: &mut F::For<'c>) -> u32;
        fn score(&mut self, _: Expr, _: &mut F::For<'c>) -> f32;
        fn length(&mut self, _: Expr, _: &mut F::For<'c>) -> Duration;
        fn wake_by(&self, _: Expr, _: Option<&F::For<'c>>) -> Wake;
        fn draw(&mut self, _: &mut F::For<'c>) -> u32;
        fn product(&mut self, _: Row) -> Option<u32>;
        fn abandon(&mut self, _: Row, _: &mut u32);
        fn activity(&self, _: usize) -> Activity;
        fn command(&mut self, _: usize, _: Command, _: &mut F::For<'c>) -> FullStatus;
    }
}
