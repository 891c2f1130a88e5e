//! A tree while it is being loaded, with its parts reached by node and purpose.

use core::ops::Range;

use serde::Deserializer;
use serde::de::Visitor;

use super::layout::{Keeper, Local};
use super::loader::{Loader, Part, Request};
use super::named::{Form, Source};
use super::plain::{Plain, Words, words};
use super::read::{Policy, raise};
use super::refusal::Refusal;
use super::restart::Restart;
use crate::node::Node;
use crate::purpose::Purpose;
use crate::store::Store;
use pleach_runtime::private::{Mark, NO_NODE};

/// The state of a node that the next tick enters.
pub(super) const AFRESH: &str = "Afresh";
/// The state of a parallel's child that is new since the parallel was entered.
pub(super) const PENDING: &str = "Pending";

/// The state of a chain that has no step left, and finishes on the next tick.
pub(super) const PASSED: &str = "Passed";

/// The state of a node to which a `Resumable` has come back.
pub(super) const SUSPENDED: &str = "Suspended";

pub(super) fn is_unentered(phase: &str) -> bool {
    [AFRESH, PENDING, PASSED].contains(&phase)
}

pub(super) struct Draft<T> {
    pub store: T,
    pub policy: Policy,
    /// Whether the save has said that it is in the format which is written.
    pub is_current: bool,
    /// Why the tree as a whole does not load.
    pub refusal: Option<Refusal>,
    pub restart: Option<Restart>,
}

impl<'de, T: Store<'de>> Draft<T> {
    pub fn new(store: T, policy: Policy) -> Self {
        Self { store, policy, is_current: false, refusal: None, restart: None }
    }

    /// Keeps the refusal, since the error of a format has only its text.
    pub fn refuse<E: serde::de::Error>(&mut self, refusal: Refusal) -> E {
        raise(self.refusal.insert(refusal).clone())
    }

    pub fn read_parameters<D: Deserializer<'de>>(
        &mut self,
        source: Source<D>,
    ) -> Result<(), D::Error> {
        self.store.read_parameters(source)
    }

    /// Gives `None` if the request finds nothing to enter or to read.
    pub fn walk<D: Deserializer<'de>>(
        &mut self,
        target: Node,
        request: Request<'_>,
        source: &mut Option<Source<D>>,
        visit: &mut dyn FnMut(Part<'_>),
    ) -> Option<Result<(), D::Error>> {
        let (root, is_current) = (self.store.layout().root(), self.is_current);
        let mut loader = Loader {
            is_current,
            root,
            target,
            request,
            source: source.take(),
            visit,
            outcome: None,
        };
        self.store.walk(&mut loader);
        *source = loader.source;
        loader.outcome
    }
}

/// A [`Draft`] of any tree, less the user's values.
pub(super) trait Parts<'de> {
    fn root(&self) -> Node;

    /// Says whether a state was entered.
    fn reach(&mut self, node: Node, request: Request<'_>, visit: &mut dyn FnMut(Part<'_>)) -> bool;
}

impl<'de, T: Store<'de>> Parts<'de> for Draft<T> {
    fn root(&self) -> Node {
        self.store.layout().root()
    }

    fn reach(&mut self, node: Node, request: Request<'_>, visit: &mut dyn FnMut(Part<'_>)) -> bool {
        // Only format 1 enters a state that has a value without one: it wrote that value as `null`.
        let null = Source { values: Null, form: Form::Positional };
        let mut source = matches!(request, Request::Enter(_)).then_some(null);
        matches!(self.walk(node, request, &mut source, visit), Some(Ok(())))
    }
}

impl dyn Parts<'_> + '_ {
    pub fn enter(&mut self, node: Node, phase: &str) -> bool {
        self.reach(node, Request::Enter(phase), &mut |_| {})
    }

    /// The first node in `numbers` at which the tick stopped, and its state.
    pub fn first_stop(&mut self, numbers: Range<u32>) -> Option<(Node, &'static str)> {
        let mut first = None::<(Node, _)>;
        self.reach(self.root(), Request::FindStop(numbers.start), &mut |part| {
            if let Part::Stop(node, phase) = part
                && node.number() < first.map_or(numbers.end, |(first, _)| first.number())
            {
                first = Some((node, phase));
            }
        });
        first
    }

    pub fn each_stop<E>(
        &mut self,
        mut numbers: Range<u32>,
        mut visit: impl FnMut(&mut Self, Node, &'static str) -> Result<(), E>,
    ) -> Result<(), E> {
        while let Some((node, phase)) = self.first_stop(numbers.clone()) {
            visit(self, node, phase)?;
            numbers.start = node.number() + 1;
        }
        Ok(())
    }

    pub fn is_active(&mut self, node: Node) -> bool {
        self.first_stop(node.numbers()).is_some()
    }

    /// Calls `visit` with the node's local for a `purpose`, or else its state's field of that name.
    pub fn plain<R>(
        &mut self,
        node: Node,
        purpose: Purpose,
        mut visit: impl FnMut(&mut dyn Plain) -> R,
    ) -> Option<R> {
        let request =
            node.local(purpose).map_or(Request::Field(purpose), |(index, _)| Request::Local(index));
        let mut result = None;
        self.reach(node, request, &mut |part| {
            if let Part::Plain(value) = part {
                result = Some(visit(value));
            }
        });
        result
    }

    pub fn get<const N: usize>(&mut self, node: Node, purpose: Purpose) -> Option<[u32; N]> {
        self.plain(node, purpose, |value| words(value))
    }

    /// Does nothing if the node keeps no such thing.
    pub fn read(&mut self, node: Node, purpose: Purpose, words: Words<'_>) -> Result<(), Refusal> {
        Refusal::unless(self.plain(node, purpose, |value| value.read(words)) != Some(None))
    }

    pub fn set(&mut self, node: Node, purpose: Purpose, value: &dyn Plain) -> Result<(), Refusal> {
        let (all, mut count) = (words::<4>(value), 0);
        value.write(&mut |_| count += 1);
        self.read(node, purpose, &mut all.into_iter().take(count))
    }

    pub fn mark(&mut self, node: Node) -> Mark {
        self.get(node, Purpose::Mark).map_or(Mark::NONE, |[mark]| Mark(mark))
    }

    pub fn is_bound(&mut self, node: Node, index: usize) -> bool {
        let mut is_bound = true;
        self.reach(node, Request::Local(index), &mut |part| {
            is_bound = !matches!(part, Part::Bindings(false))
        });
        is_bound
    }

    pub fn has_place(&mut self, lane: Node) -> bool {
        self.get(lane, Purpose::Place).is_some_and(|[row]| row != NO_NODE.into())
    }

    /// Whether a `Resumable` goes on at this very node.
    pub fn is_kept_at(&mut self, node: Node) -> bool {
        node.lane_with_place()
            .is_some_and(|(lane, _)| self.get(lane, Purpose::Place) == Some([node.row.into()]))
    }

    /// Where the `Resumable` or `SequenceWithMemory` that keeps `local` goes on, if this says so.
    pub fn kept_point(&mut self, node: Node, local: &Local) -> Option<Node> {
        let [number] = local.purpose.is_place().then(|| self.get(node, local.purpose))??;
        if local.purpose == Purpose::Place {
            // Lanes that never run together may share a slot.
            node.checked_at(number).filter(|it| local.scope.contains(&it.row))
        } else {
            node.children().nth(number as usize)
        }
    }

    /// Whether a node that needs `local` is active, or has its place kept.
    pub fn is_alive(&mut self, node: Node, local: &Local) -> bool {
        if self.first_stop(node.span(local.scope.clone())).is_some() {
            return true;
        }
        let others = if node.has_places() { node.owner.locals } else { &[] };
        let others =
            others.iter().filter(|it| it.keeper == local.keeper && it.keeper != Keeper::Nobody);
        others
            .filter_map(|it| self.kept_point(node.at(it.scope.start), it))
            .any(|it| local.scope.contains(&it.row))
    }
}

/// JSON's `null`, which stands for a unit, for `None`, and for a newtype around either.
struct Null;

impl<'de> Deserializer<'de> for Null {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
