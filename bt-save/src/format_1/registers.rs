//! What the active nodes kept, as one sequence in the order of the nodes.

use core::fmt;
use core::time::Duration;

use serde::de::{DeserializeSeed, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::draft::Parts;
use crate::node::Node;
use crate::parallel::counted;
use crate::purpose::Purpose;
use crate::read::raise;
use crate::refusal::Refusal;
use pleach_runtime::Wake;
use pleach_runtime::private::{Deadline, Mark, Watch};
use pleach_runtime::shape::Kind;

#[derive(Deserialize)]
enum Register {
    Count(u32),
    Deadline(Option<Duration>),
    Length(Duration),
    #[serde(with = "SavedWatch")]
    Watch(Watch),
    Wake((Option<Duration>, bool)),
}

#[derive(Deserialize)]
#[serde(remote = "Watch", rename = "Watch")]
enum SavedWatch {
    False,
    Cooling,
    WasFalse,
    True,
    WasTrue,
}

pub(super) fn deadline(time: Option<Duration>) -> Deadline {
    time.map_or(Deadline::NEVER, Deadline::at)
}

/// Those of the tree or subtree that has this root.
pub(super) struct Registers<'a, 'de> {
    pub parts: &'a mut dyn Parts<'de>,
    pub root: Node,
}

impl<'de> DeserializeSeed<'de> for Registers<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Registers<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the registers of a saved tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut registers: A) -> Result<(), A::Error> {
        let mut error = None;
        let mut next = || registers.next_element().unwrap_or_else(|it| error.replace(it).and(None));
        let read = Walk { parts: self.parts, next: &mut next }.branch(self.root);
        let read = read.and_then(|()| Refusal::unless(next().is_none()));
        error.map_or(read.map_err(raise), Err)
    }
}

struct Walk<'a, 'de> {
    parts: &'a mut dyn Parts<'de>,
    next: &'a mut dyn FnMut() -> Option<Register>,
}

macro_rules! next {
    ($walk:ident, $register:ident) => {
        match ($walk.next)() {
            Some(Register::$register(value)) => value,
            _ => return Err(Refusal::impossible()),
        }
    };
}

impl Walk<'_, '_> {
    fn branch(&mut self, node: Node) -> Result<(), Refusal> {
        if !self.parts.is_active(node) {
            return Ok(());
        }
        self.own(node)?;
        for child in node.own_children() {
            let is_watching = child.kind() == Kind::Guard && child.facts().watches[1];
            if is_watching
                && self.parts.first_stop(child.numbers().end..node.numbers().end).is_some()
            {
                self.own(child)?;
            }
            self.branch(child)?;
        }
        Ok(())
    }

    fn own(&mut self, node: Node) -> Result<(), Refusal> {
        match node.kind() {
            Kind::Retry | Kind::Repeat => {
                let left = next!(self, Count)
                    .min(node.local(Purpose::Attempts).map_or(0, |(_, it)| it.most));
                Refusal::unless(left > 0)?;
                self.parts.set(node, Purpose::Attempts, &left)
            }
            Kind::Parallel | Kind::Race | Kind::SimpleParallel => self.parallel(node),
            Kind::Timeout => {
                // The deadline was put off for good with the first `wind_down`.
                let time = next!(self, Deadline);
                let flags = if time.is_some() { Mark::PENDING } else { 0 };
                self.flag(node, |mark| mark.is_by(node.row), flags)?;
                self.parts.set(node, Purpose::Deadline, &deadline(time))
            }
            Kind::Cooldown => self.length(node, Purpose::Length),
            Kind::Service => {
                self.parts.set(node, Purpose::Deadline, &deadline(next!(self, Deadline)))?;
                // Its interval and its jitter, which the tree now reads for itself.
                _ = (next!(self, Length), next!(self, Length));
                Ok(())
            }
            Kind::Guard | Kind::While if node.facts().watches != [false; 2] => {
                if node.facts().watches[1] {
                    self.parts.set(node, Purpose::Watch, &next!(self, Watch))?;
                }
                let (time, on_change) = next!(self, Wake);
                let wake = time.map_or(Wake::NEVER, Wake::at);
                self.parts.set(
                    node,
                    Purpose::Wake,
                    &if on_change { wake.or(Wake::ON_CHANGE) } else { wake },
                )
            }
            Kind::Custom => {
                // It asked for a poll while a child that it had stopped was owed a `wind_down`.
                let is_restless =
                    self.parts.get(node, Purpose::Progress).is_some_and(|[_, it]| it != 0);
                self.flag(node, Mark::is_by_owner, if is_restless { Mark::PENDING } else { 0 })
            }
            _ => Ok(()),
        }
    }

    /// A literal comes from the tree that loads.
    fn length(&mut self, node: Node, purpose: Purpose) -> Result<(), Refusal> {
        let (saved, literal) =
            (next!(self, Length), node.local(purpose).and_then(|(_, it)| it.literal));
        self.parts.set(node, purpose, &literal.unwrap_or(saved))
    }

    fn parallel(&mut self, node: Node) -> Result<(), Refusal> {
        let limits = node.facts().thresholds.map(u32::from);
        let counts = [next!(self, Count).min(limits[0]), next!(self, Count).min(limits[1])];
        let is_owed = next!(self, Count) > 0;
        let finished = counted(node).filter(|&child| !self.parts.is_active(child)).count() as u32;
        let (is_decided, sum) =
            (counts[0] == limits[0] || counts[1] == limits[1], counts[0] + counts[1]);

        let mut mark = Mark::NONE;
        self.parts.each_stop(node.numbers(), |parts, stop, _| {
            let own = stop.is_beside(node).then(|| parts.mark(stop));
            mark = Mark::outer(Some(mark), own).unwrap_or(mark);
            Ok::<_, Refusal>(())
        })?;
        let is_stopping = is_decided || (!mark.spares(node.row) && !mark.is_by(node.row));
        Refusal::unless(sum == finished || (sum < finished && is_stopping))?;

        self.flag(node, |mark| !mark.spares(node.row), if is_owed { Mark::PENDING } else { 0 })?;
        self.flag(
            node,
            |mark| mark.is_by(node.row),
            if counts[0] == limits[0] { Mark::SUCCEEDED } else { 0 },
        )?;
        self.parts.set(node, Purpose::Successes, &counts[0])?;
        self.parts.set(node, Purpose::Failures, &counts[1])
    }

    /// Adds `flags` to the marks below `node` that it is a matter for.
    fn flag(
        &mut self,
        node: Node,
        is_meant: impl Fn(Mark) -> bool,
        flags: u32,
    ) -> Result<(), Refusal> {
        let below = node.numbers();
        self.parts.each_stop(below.start + 1..below.end, |parts, stop, _| {
            let mark = parts.mark(stop);
            if stop.is_beside(node) && is_meant(mark) {
                parts.set(stop, Purpose::Mark, &mark.with_flags(flags).0)
            } else {
                Ok(())
            }
        })
    }
}
