use core::fmt::Display;
use core::time::Duration;

use pleach_runtime::observe::{Cause, Event, Observer, Step};
use pleach_runtime::shape::{NodeId, Shape};
use tracing::{Level, field};

use crate::explain::because;
use crate::mark::Mark;
use crate::printable::Printable;

/// An [`Observer`] that logs to the [`tracing`] crate, under the target `pleach`.
///
/// | Level | Messages |
/// | --- | --- |
/// | `DEBUG` | `success`, `failure`, `halted`, `held`, and the `reason` for a failure |
/// | `TRACE` | `entered`, `running`, `label`, `note`, `value`, and the `cause` of a halt |
///
/// Each has the fields `tree`, `tick`, `node` (the id) and `label`, and `time` if the context is a
/// clock. `halted` and `held` add `by`, the label of the node responsible, unless it was the
/// program. `reason`, `label`, `note` and `cause` add `text`, and `value` adds `name` and `text`.
/// Ticks are counted from 1, so keep the tracer from one to the next.
///
/// ```
/// use pleach::observe::Tracer;
/// use pleach::tree;
///
/// tree! {
///     tree Check(ready: &mut bool) { "ready?": if *ready }
/// }
///
/// let mut tracer = Tracer::new();
/// // DEBUG pleach: failure tree="Check" tick=1 node=0 label="ready?"
/// Check::new().tick_observed(&mut false, &mut tracer);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Tracer {
    shape: Option<&'static Shape>,
    tick: u64,
    time: Option<Duration>,
}

/// A macro because a level is part of its call site. Fields are worked out only when it is enabled.
macro_rules! log {
    ($tracer:ident, $level:ident, $node:ident, $($rest:tt)*) => {
        tracing::event!(
            target: "pleach",
            Level::$level,
            tree = $tracer.shape.map(Shape::name),
            tick = $tracer.tick,
            time = $tracer.time.map(field::debug),
            node = $node.index(),
            label = $tracer.label_of($node),
            $($rest)*
        )
    };
}

impl Tracer {
    /// A tracer whose next tick is the first.
    pub const fn new() -> Self {
        Self { shape: None, tick: 0, time: None }
    }

    fn label_of(&self, node: NodeId) -> Option<&'static str> {
        Some(self.shape?.node(node)?.label())
    }
}

impl Observer for Tracer {
    fn begin(&mut self, shape: &'static Shape, step: Step) {
        self.shape = Some(shape);
        if step != Step::Halt {
            (self.tick, self.time) = (self.tick + 1, None);
        }
    }

    fn time(&mut self, now: Duration) {
        self.time = Some(now);
    }

    fn event(&mut self, node: NodeId, event: Event) {
        let (mark, by) = Mark::of(event);
        let label_of = |by| self.label_of(by);
        if mark <= Mark::Running {
            log!(self, TRACE, node, "{}", mark.name());
        } else {
            log!(self, DEBUG, node, by = by.and_then(label_of), "{}", mark.name());
        }
    }

    fn label(&mut self, node: NodeId, text: &dyn Display) {
        log!(self, TRACE, node, text = %Printable(text), "label");
    }

    fn note(&mut self, node: NodeId, text: &dyn Display) {
        log!(self, TRACE, node, text = %Printable(text), "note");
    }

    fn reason(&mut self, node: NodeId, text: &dyn Display) {
        log!(self, DEBUG, node, text = %Printable(text), "reason");
    }

    fn value(&mut self, node: NodeId, name: &str, value: &dyn Display) {
        log!(self, TRACE, node, name, text = %Printable(value), "value");
    }

    fn cause(&mut self, node: NodeId, cause: Cause) {
        let because = because(cause, |node| self.label_of(node).unwrap_or("?"));
        log!(self, TRACE, node, text = %because, "cause");
    }
}
