use core::fmt::Display;

use pleach_runtime::Status;
use pleach_runtime::observe::{Cause, Event, Observer, Step};
use pleach_runtime::shape::{Kind, Node, NodeId, Shape};

use super::failure::Failure;
use super::text::ShortText;

/// How many nodes can wait for holders or clean-ups at once, each with the reason for the result it will give.
const WAITING: usize = 4;

/// An [`Observer`] that says why the root failed. It needs no allocator.
///
/// ```
/// use pleach::observe::LastFailure;
/// use pleach::{Status, tree};
///
/// tree! {
///     tree Leave(fuel: &mut u32) {
///         "leave": Sequence { "fuelled?": if *fuel > 0, "go": do *fuel -= 1 }
///     }
/// }
///
/// let mut last = LastFailure::new();
/// assert_eq!(Leave::new().tick_observed(&mut 0, &mut last), Status::Failure);
/// assert_eq!(last.get().unwrap().to_string(), "leave > fuelled? failed");
/// ```
#[derive(Clone, Debug, Default)]
pub struct LastFailure {
    shape: Option<&'static Shape>,
    /// The node that finished last, and what its result goes back to.
    latest: Option<(Node, Status, Failure)>,
    /// The reason given for the next result.
    reason: Option<(NodeId, ShortText)>,
    /// Nodes that have settled on a result, and give it once their children have stopped or cleaned up.
    waiting: [Option<(NodeId, Failure)>; WAITING],
    failure: Option<Failure>,
}

impl LastFailure {
    /// One that has heard of no failure.
    pub const fn new() -> Self {
        Self { shape: None, latest: None, reason: None, waiting: [None; WAITING], failure: None }
    }

    /// The latest failure of the root. It stays until the next one.
    pub fn get(&self) -> Option<&Failure> {
        self.failure.as_ref()
    }

    fn finish(&mut self, node: Node, status: Status) {
        let reason = self.reason.take_if(|(id, _)| *id == node.id()).map(|(_, reason)| reason);
        let settled = self.stop_waiting(node.id());
        let passed_up = self.latest.filter(|(child, returned, _)| {
            let is_child = child.parent().is_some_and(|parent| parent.id() == node.id());
            // What a `Child` stands for lies under the `use`.
            let is_source = is_child || node.kind() == Kind::Child;
            is_source && (*returned == status || node.kind() == Kind::Invert)
        });
        let inherited = settled.or(passed_up.map(|(.., origin)| origin));
        let origin = inherited.filter(|_| reason.is_none());
        let origin = origin.unwrap_or(Failure { node, status, reason });
        self.latest = Some((node, status, origin));
        let finally = node.parent().filter(|parent| parent.kind() == Kind::Finally);
        if let Some(finally) = finally.filter(|it| it.id().index() + 1 == node.id().index()) {
            self.wait(finally.id(), origin);
        }
        if node.id().index() == 0 && status == Status::Failure {
            self.failure = Some(origin);
        }
    }

    fn wait(&mut self, node: NodeId, origin: Failure) {
        if let Some(place) = self.waiting.iter_mut().find(|place| place.is_none()) {
            *place = Some((node, origin));
        }
    }

    fn stop_waiting(&mut self, node: NodeId) -> Option<Failure> {
        let mut places = self.waiting.iter_mut();
        Some(places.find_map(|place| place.take_if(|(id, _)| *id == node))?.1)
    }
}

impl Observer for LastFailure {
    fn begin(&mut self, shape: &'static Shape, _: Step) {
        (self.shape, self.latest, self.reason) = (Some(shape), None, None);
    }

    fn event(&mut self, id: NodeId, event: Event) {
        match event {
            Event::Returned(Status::Running) | Event::Held { .. } => {}
            Event::Returned(status) => {
                if let Some(node) = self.shape.and_then(|shape| shape.node(id)) {
                    self.finish(node, status);
                }
            }
            _ => drop(self.stop_waiting(id)),
        }
    }

    fn reason(&mut self, node: NodeId, text: &dyn Display) {
        self.reason = Some((node, ShortText::new(text)));
    }

    fn cause(&mut self, id: NodeId, cause: Cause) {
        self.stop_waiting(id);
        let own = |reason: &str| {
            let (node, reason) = (self.shape?.node(id)?, Some(ShortText::new(&reason)));
            Some(Failure { node, status: Status::Failure, reason })
        };
        let origin = match cause {
            Cause::Returned(child, Status::Success | Status::Failure) => {
                self.latest.filter(|(node, ..)| node.id() == child).map(|(.., origin)| origin)
            }
            Cause::Timeout => own("its time ran out"),
            Cause::Condition => own("its condition no longer held"),
            _ => None,
        };
        if let Some(origin) = origin {
            self.wait(id, origin);
        }
    }
}
