use pleach_runtime::Status;
use pleach_runtime::shape::{Kind, NodeId};

use super::names::find_each;
use crate::link::Layout;
use crate::stage::Reply;

/// Something that you know of a node and the model cannot see, for
/// [`Model::assume`](super::Model::assume). A proof is as good as its assumptions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assumption {
    name: String,
    fact: Fact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fact {
    Instant,
    NeverHolds,
    Never(Status),
    Always(bool),
    NeverExpires,
    KeysFit,
    ProgramSets,
    Steers(Steering),
}

impl Assumption {
    /// This `run` or `do`, or each below this node, never runs longer than a tick.
    pub fn instant(name: impl Into<String>) -> Self {
        Self { name: name.into(), fact: Fact::Instant }
    }

    /// This `run` or `@` node, or each below this node, never holds.
    pub fn never_holds(name: impl Into<String>) -> Self {
        Self { name: name.into(), fact: Fact::NeverHolds }
    }

    /// This `run`, `do`, `if` or `let` never fails.
    pub fn never_fails(name: impl Into<String>) -> Self {
        Self { name: name.into(), fact: Fact::Never(Status::Failure) }
    }

    /// This `run`, `do`, `if` or `let` never succeeds.
    pub fn never_succeeds(name: impl Into<String>) -> Self {
        Self { name: name.into(), fact: Fact::Never(Status::Success) }
    }

    /// The condition of this `if`, `Guard`, `On`, `While` or `Forget` always has this value.
    pub fn always(name: impl Into<String>, value: bool) -> Self {
        Self { name: name.into(), fact: Fact::Always(value) }
    }

    /// The time of this `Timeout` never runs out.
    pub fn never_expires(name: impl Into<String>) -> Self {
        Self { name: name.into(), fact: Fact::NeverExpires }
    }

    /// In a tree from XML, each key that this node or one below it reads is set, and its
    /// value fits. Otherwise any of them may fail for that reason.
    pub fn keys_fit(name: impl Into<String>) -> Self {
        Self { name: name.into(), fact: Fact::KeysFit }
    }

    /// In a tree from XML, the program sets this root key before the first tick, and may change it
    /// between ticks.
    pub fn program_sets(key: impl Into<String>) -> Self {
        Self { name: key.into(), fact: Fact::ProgramSets }
    }

    /// This `@` node ticks a child only while no other child is running.
    pub fn one_at_a_time(name: impl Into<String>) -> Self {
        Self { name: name.into(), fact: Fact::Steers(Steering::OneAtATime) }
    }

    /// This `@` node does what a `Sequence` would.
    pub fn like_sequence(name: impl Into<String>) -> Self {
        Self { name: name.into(), fact: Fact::Steers(Steering::InOrder(Status::Success)) }
    }

    /// This `@` node does what a `Fallback` would.
    pub fn like_fallback(name: impl Into<String>) -> Self {
        Self { name: name.into(), fact: Fact::Steers(Steering::InOrder(Status::Failure)) }
    }

    #[track_caller]
    pub(super) fn narrow(&self, layout: &Layout, freedoms: &mut [Freedom], given: &mut Vec<usize>) {
        let name = &self.name;
        let (kinds, wanted): (&[Kind], _) = match self.fact {
            Fact::Instant => (&[Kind::Run, Kind::Do, Kind::Let], "a `run` or a `do`, or above one"),
            Fact::NeverHolds => {
                (&[Kind::Run, Kind::Let, Kind::Custom], "a `run` or an `@` node, or above one")
            }
            Fact::Never(_) => {
                (&[Kind::Run, Kind::Do, Kind::If, Kind::Let], "a `run`, `do`, `if` or `let`")
            }
            Fact::Always(_) => (
                &[Kind::If, Kind::Guard, Kind::On, Kind::While, Kind::Forget, Kind::Scripts],
                "an `if`, `Guard`, `While` or `Forget`",
            ),
            Fact::NeverExpires => (&[Kind::Timeout], "a `Timeout`"),
            Fact::Steers(_) => (&[Kind::Custom], "an `@` node"),
            Fact::KeysFit => (&[], "any node"),
            Fact::ProgramSets => {
                let (keys, before) = (layout.keys.all.iter().enumerate(), given.len());
                given.extend(
                    keys.filter(|(_, (key, _))| key.is_root && key.name == name).map(|it| it.0),
                );
                return assert!(given.len() > before, "the tree has no root key called {name:?}");
            }
        };
        let mut nodes = find_each(layout, name);
        if nodes.is_empty() {
            return;
        }
        if matches!(self.fact, Fact::Instant | Fact::NeverHolds | Fact::KeysFit) {
            nodes = nodes.into_iter().flat_map(|id| layout.downward(id)).collect();
        }
        nodes.retain(|&id| kinds.is_empty() || kinds.contains(&layout.node(id).kind()));
        assert!(!nodes.is_empty(), "this can be assumed of {wanted}, and {name:?} is not");

        for id in nodes {
            let freedom = &mut freedoms[id.index()];
            freedom.narrow(self.fact);
            assert!(freedom.has_an_answer(layout, id), "the assumptions leave {name:?} no answer");
        }
    }
}

/// What a node may do, under the assumptions.
#[derive(Clone)]
pub struct Freedom {
    /// A condition is true with `Success`, and false with `Failure`. The likeliest comes first.
    pub replies: Vec<Reply>,
    pub may_expire: bool,
    pub may_fault: bool,
    pub may_lack_keys: bool,
    pub steering: Steering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Steering {
    Free,
    OneAtATime,
    /// Goes on to the next child after this status.
    InOrder(Status),
}

impl Default for Freedom {
    fn default() -> Self {
        let holding = Reply { status: Status::Running, holds: true };
        let replies =
            [Status::Success.into(), Status::Failure.into(), Status::Running.into(), holding];
        Self {
            replies: replies.into(),
            may_expire: true,
            may_fault: true,
            may_lack_keys: true,
            steering: Steering::Free,
        }
    }
}

impl Freedom {
    fn narrow(&mut self, fact: Fact) {
        match fact {
            Fact::Instant => self.replies.retain(|reply| reply.status != Status::Running),
            Fact::NeverHolds => self.replies.retain(|reply| !reply.holds),
            Fact::Never(status) => {
                self.replies.retain(|reply| reply.status != status);
                self.may_fault &= status != Status::Failure;
            }
            Fact::Always(value) => self.replies.retain(|reply| reply.status == value.into()),
            Fact::NeverExpires => self.may_expire = false,
            Fact::KeysFit => (self.may_fault, self.may_lack_keys) = (false, false),
            Fact::ProgramSets => {}
            Fact::Steers(steering) => self.steering = steering,
        }
    }

    /// What the node's type has shown. The assumptions come first, if they leave it nothing else.
    pub fn make_instant(&mut self) {
        if self.replies.iter().any(|reply| reply.status != Status::Running) {
            self.narrow(Fact::Instant);
        }
    }

    fn has_an_answer(&self, layout: &Layout, id: NodeId) -> bool {
        let may_run = matches!(layout.node(id).kind(), Kind::Run | Kind::Do);
        self.replies.iter().any(|reply| may_run || reply.status != Status::Running)
    }

    /// Whether it can run, hold and finish as it likes.
    pub fn is_whole(&self) -> bool {
        self.replies.len() == 4
    }
}
