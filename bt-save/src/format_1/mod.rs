//! Reading format 1, whose nested tuples follow the shape of the tree, which must be the same.

mod registers;

use core::fmt::{self, Write};
use core::ops::Range;
use core::time::Duration;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

use self::registers::{Registers, deadline};
use super::check::can_interrupt;
use super::draft::{Draft, Parts};
use super::loader::Request;
use super::named::{Form, Source};
use super::plain::words;
use super::read::{raise, required};
use super::refusal::{Refusal, RefusalKind};
use crate::layout::Layout;
use crate::node::Node;
use crate::purpose::Purpose;
use crate::store::Store;
use pleach_runtime::private::Mark;
use pleach_runtime::shape::Kind;

/// The hash of the saved tree's shape. Formats for people have it as text.
pub(super) struct Fingerprint;

impl<'de> DeserializeSeed<'de> for Fingerprint {
    type Value = u64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u64, D::Error> {
        match deserializer.is_human_readable() {
            false => deserializer.deserialize_u64(self),
            // What `tag` and `flatten` buffer calls itself readable, whichever format it came from.
            true if cfg!(feature = "alloc") => deserializer.deserialize_any(self),
            true => deserializer.deserialize_str(self),
        }
    }
}

impl Visitor<'_> for Fingerprint {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the fingerprint of a tree's shape")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<u64, E> {
        u64::from_str_radix(text, 16).map_err(|_| E::custom("the shape is not a fingerprint"))
    }

    fn visit_u64<E: Error>(self, saved: u64) -> Result<u64, E> {
        Ok(saved)
    }
}

pub(super) fn check_shape(layout: &'static Layout, saved: u64) -> Result<(), Refusal> {
    if saved == fingerprint(layout.root()) {
        return Ok(());
    }
    let name = layout.shape.name();
    Err(Refusal::new(
        RefusalKind::OtherTree,
        format_args!("saved from a tree of another shape than `{name}`"),
    ))
}

/// FNV-1a over a line for each of a tree's own nodes, with the fingerprints of its subtrees mixed in.
fn fingerprint(root: Node) -> u64 {
    const PRIME: u64 = 0x100_0000_01b3;
    struct Fnv(u64);

    impl Write for Fnv {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.bytes().for_each(|byte| self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(PRIME));
            Ok(())
        }
    }

    let (mut hash, nodes) = (Fnv(0xcbf2_9ce4_8422_2325), root.rows().map(|row| root.at(row)));
    for node in nodes.clone() {
        let (children, facts) = (node.own_children().count(), node.facts());
        // A node that may lead to an `On` watches too, which this format does not know.
        let is_guard = matches!(node.kind(), Kind::Guard | Kind::While);
        let [first, second] =
            [0, 1].map(|it| facts.thresholds[it] + u16::from(is_guard && facts.watches[it]));
        let _ = writeln!(hash, "{} {children} {first} {second}", node.kind().name());
    }
    let subtrees = nodes.filter_map(Node::subtree_root).map(fingerprint);
    subtrees.fold(hash.0, |hash, subtree| (hash.rotate_left(29) ^ subtree).wrapping_mul(PRIME))
}

impl Node {
    /// This format is laid out by the kinds of the nodes.
    fn kind(self) -> Kind {
        self.described().kind()
    }
}

/// One of the parts that the format is made of.
#[derive(Clone, Copy)]
enum Part {
    /// The memory and the run.
    State,
    /// What the node and all below it remember, or with `true`, only those below it.
    Memory(bool),
    /// An `@` node in the memory.
    Control,
    /// The run of the tree that the node is the root of, or of the subtree that it uses.
    Run {
        is_used: bool,
    },
    Parameters {
        is_used: bool,
    },
    /// The lane that the node is the root of, with the mark that its owner leaves on a holder.
    Branch(Mark),
    Stop(Mark),
    Action,
    /// The branches of the node's children.
    Lanes(Mark),
}

pub(super) struct Reader<'a, T> {
    draft: &'a mut Draft<T>,
    node: Node,
    part: Part,
}

/// The rows that have an entry in a memory. Those below an `@` node are in its second.
fn remembering(node: Node, rows: Range<u16>) -> impl Iterator<Item = Node> {
    let at = move |row| rows.contains(&row).then(|| node.at(row));
    let first = at(node.row).or(at(node.row + 1));
    let next =
        move |it: &Node| at(if it.kind() == Kind::Custom { it.rows().end } else { it.row + 1 });
    core::iter::successors(first, next)
        .filter(|it| matches!(it.kind(), Kind::Cooldown | Kind::Once | Kind::Use | Kind::Custom))
}

impl<'a, 'de, T: Store<'de>> Reader<'a, T> {
    pub fn new(draft: &'a mut Draft<T>) -> Self {
        Self { node: draft.root(), draft, part: Part::State }
    }

    fn parts(&mut self) -> &mut dyn Parts<'de> {
        self.draft
    }

    fn next<A: SeqAccess<'de>>(
        &mut self,
        tuple: &mut A,
        node: Node,
        part: Part,
    ) -> Result<(), A::Error> {
        required(tuple.next_element_seed(Reader { draft: &mut *self.draft, node, part })?)
    }

    fn remembering(&self, is_below: bool) -> impl Iterator<Item = Node> + use<T> {
        remembering(self.node, self.node.row + u16::from(is_below)..self.node.rows().end)
    }

    fn value<D: Deserializer<'de>>(
        &mut self,
        request: Request<'_>,
        values: D,
    ) -> Result<(), D::Error> {
        let mut source = Some(Source { values, form: Form::Positional });
        required(self.draft.walk(self.node, request, &mut source, &mut |_| {}))?
    }

    fn memory<A: SeqAccess<'de>>(&mut self, is_below: bool, tuple: &mut A) -> Result<(), A::Error> {
        for node in self.remembering(is_below) {
            match node.kind() {
                Kind::Cooldown => {
                    let ready_at = deadline(required(tuple.next_element()?)?);
                    self.parts().set(node, Purpose::ReadyAt, &ready_at).map_err(raise)?;
                }
                Kind::Once => {
                    let result: Option<bool> = required(tuple.next_element()?)?;
                    self.parts().set(node, Purpose::Result, &result).map_err(raise)?;
                }
                Kind::Use => {
                    self.next(tuple, required(node.subtree_root())?, Part::Memory(false))?
                }
                _ => {
                    self.next(tuple, node, Part::Control)?;
                    self.next(tuple, node, Part::Memory(true))?;
                }
            }
        }
        Ok(())
    }

    fn run<A: SeqAccess<'de>>(&mut self, is_used: bool, tuple: &mut A) -> Result<(), A::Error> {
        let root = if is_used { required(self.node.subtree_root())? } else { self.node };
        self.next(tuple, self.node, Part::Parameters { is_used })?;
        self.next(tuple, root, Part::Branch(Mark::OWNER))?;
        required(tuple.next_element_seed(Registers { parts: self.parts(), root })?)
    }

    fn stop<A: SeqAccess<'de>>(&mut self, owner: Mark, tuple: &mut A) -> Result<(), A::Error> {
        let lane = self.node;
        let is_in_lane = |node: &Node| {
            let mut between = node.upwards().skip(1).take_while(|it| it.row >= lane.row);
            lane.contains(*node)
                && !between
                    .any(|it| it.local(Purpose::Thresholds).is_some() || it.kind() == Kind::Custom)
        };
        let row: u16 = required(tuple.next_element()?)?;
        let node = required(lane.checked_at(row.into()).filter(is_in_lane))?;
        let mark = match required(tuple.next_element::<Option<u16>>()?)? {
            None => Mark::NONE,
            Some(0) => owner,
            Some(by) => required(
                Some(Mark::by(by - 1)).filter(|&it| by > lane.row && can_interrupt(it, node)),
            )?,
        };

        let is_parallel = node.local(Purpose::Thresholds).is_some();
        if !matches!(node.kind(), Kind::Run | Kind::Use) {
            let can_hold = is_parallel || node.kind() == Kind::Custom;
            Refusal::unless((can_hold || !mark.is_set()) && self.parts().enter(node, ""))
                .map_err(raise)?;
        }
        match node.kind() {
            Kind::Run => self.next(tuple, node, Part::Action)?,
            Kind::Use => self.next(tuple, node, Part::Run { is_used: true })?,
            Kind::Custom => self.next(tuple, node, Part::Lanes(Mark::OWNER))?,
            _ if is_parallel => self.next(
                tuple,
                node,
                Part::Lanes(if mark.is_set() { mark } else { Mark::by(row) }),
            )?,
            Kind::Wait => {
                let time: Option<Duration> = required(tuple.next_element()?)?;
                self.parts().set(node, Purpose::Deadline, &deadline(time)).map_err(raise)?;
            }
            _ if node.subtree_root().is_some() => {
                let offset: u32 = required(tuple.next_element()?)?;
                let action = node.numbered(node.number().saturating_add(offset));
                required(action.filter(|&it| it.facts().decides && node.contains(it)))?;
                self.parts().set(node, Purpose::Action, &offset).map_err(raise)?;
            }
            _ => required(tuple.next_element::<()>()?)?,
        }
        // This format took every part of a context to have the tree's clock.
        let parts = self.parts();
        parts
            .set(node, Purpose::SameClock, &true)
            .and(parts.set(node, Purpose::Mark, &mark.0))
            .map_err(raise)
    }

    fn lanes<A: SeqAccess<'de>>(&mut self, owner: Mark, tuple: &mut A) -> Result<(), A::Error> {
        let node = self.node;
        let progress: Option<(bool, Option<bool>)> =
            if node.kind() == Kind::Custom { Some(required(tuple.next_element()?)?) } else { None };
        node.children().try_for_each(|child| self.next(tuple, child, Part::Branch(owner)))?;
        let Some((is_restless, result)) = progress else { return Ok(()) };

        let ([result], parts) = (words(&result), self.parts());
        let progress = |words: &mut dyn Iterator<Item = u32>, parts: &mut dyn Parts<'_>| {
            parts.read(
                node,
                Purpose::Progress,
                &mut [result, is_restless.into()].into_iter().chain(words),
            )
        };
        progress(&mut core::iter::empty(), parts).map_err(raise)?;
        for (index, child) in (0..).zip(node.children()) {
            if parts.is_active(child) {
                progress(&mut core::iter::once(index), parts).map_err(raise)?;
            }
        }
        Ok(())
    }
}

impl<'de, T: Store<'de>> DeserializeSeed<'de> for Reader<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, values: D) -> Result<(), D::Error> {
        let length = match self.part {
            Part::State => return values.deserialize_struct("State", &["memory", "run"], self),
            Part::Branch(_) => return values.deserialize_option(self),
            Part::Parameters { is_used: false } => {
                return self.draft.read_parameters(Source { values, form: Form::Positional });
            }
            Part::Parameters { is_used: true } | Part::Action => {
                return self.value(Request::Enter(""), values);
            }
            Part::Control => {
                // A run that came first has taken the node for one that was written as `null`.
                let node = self.node;
                Refusal::unless(!self.parts().is_active(node)).map_err(raise)?;
                return self
                    .value(Request::Local(required(node.local(Purpose::Control))?.0), values);
            }
            Part::Run { .. } | Part::Stop(_) => 3,
            Part::Lanes(_) => {
                self.node.children().count() + usize::from(self.node.kind() == Kind::Custom)
            }
            Part::Memory(is_below) => self
                .remembering(is_below)
                .map(|it| 1 + usize::from(it.kind() == Kind::Custom))
                .sum(),
        };
        values.deserialize_tuple(length, self)
    }
}

#[derive(serde::Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    Memory,
    Run,
}

impl<'de, T: Store<'de>> Visitor<'de> for Reader<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a part of a saved tree")
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        Refusal::unless(matches!(self.part, Part::Branch(_))).map_err(raise)
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.visit_none()
    }

    fn visit_some<D: Deserializer<'de>>(self, stop: D) -> Result<(), D::Error> {
        let Part::Branch(owner) = self.part else { return required(None) };
        Self { part: Part::Stop(owner), ..self }.deserialize(stop)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut seen = [false; 2];
        while let Some(field) = fields.next_key::<Field>()? {
            let part = match field {
                Field::Memory => Part::Memory(false),
                Field::Run => Part::Run { is_used: false },
            };
            let is_new = !core::mem::replace(&mut seen[field as usize], true);
            Refusal::unless(is_new && matches!(self.part, Part::State)).map_err(raise)?;
            fields.next_value_seed(Reader { draft: &mut *self.draft, node: self.node, part })?;
        }
        Refusal::unless(seen == [true; 2]).map_err(raise)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut tuple: A) -> Result<(), A::Error> {
        match self.part {
            Part::State => {
                self.next(&mut tuple, self.node, Part::Memory(false))?;
                self.next(&mut tuple, self.node, Part::Run { is_used: false })
            }
            Part::Memory(is_below) => self.memory(is_below, &mut tuple),
            Part::Run { is_used } => self.run(is_used, &mut tuple),
            Part::Stop(owner) => self.stop(owner, &mut tuple),
            Part::Lanes(owner) => self.lanes(owner, &mut tuple),
            Part::Control | Part::Parameters { .. } | Part::Branch(_) | Part::Action => {
                required(None)
            }
        }
    }
}
