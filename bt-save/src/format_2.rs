//! Reading format 2: the parameters, the heading, and then entries, each for one node.

use core::fmt;
use core::iter;

use serde::de::{DeserializeSeed, Error, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::check::{can_interrupt, complete, is_essential};
use super::draft::{Draft, Parts};
use super::loader::{DeserializeTree, Errand, Part};
use super::matching::{Loss, Matches};
use super::named::{Form, Source};
use super::parallel::Tally;
use super::plain::{Plain, Words};
use super::point::{AFRESH, Holding};
use super::refusal::{Name, Refusal, Text, required};
use super::text::ReadText;
use crate::node::Node;
use pleach_runtime::private::{Mark, Place, Subtree};
use pleach_runtime::shape::Kind;

/// The elements that follow the flag.
pub(super) struct Body<'a, T: Subtree>(pub &'a mut Draft<T>);

impl<'de, T: DeserializeTree<'de>> Visitor<'de> for Body<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the state of a saved tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        required(elements.next_element_seed(Parameters(&mut *self.0))?)?;
        required(Matches::with(T::LAYOUT, |matches| {
            let Some(heading) =
                elements.next_element_seed(ReadText(|it: &str| matches.read(it)))?
            else {
                return Ok(());
            };
            heading.map_err(Refusal::raise)?;
            let mut reader =
                Reader { draft: self.0, notes: Notes { matches, stop: None, counts: (0, [0; 2]) } };
            while elements.next_element_seed(&mut reader)?.is_some() {}
            Refusal::unless(reader.notes.matches.lost.is_none())
                .and_then(|()| complete(reader.draft, reader.notes.matches))
                .map_err(Refusal::raise)
        }))?
    }
}

struct Parameters<'a, T: Subtree>(&'a mut Draft<T>);

impl<'de, T: DeserializeTree<'de>> DeserializeSeed<'de> for Parameters<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, values: D) -> Result<(), D::Error> {
        let read = self.0.read_parameters(Source { values, form: Form::Version2 });
        read.map_err(|error| {
            Error::custom(format_args!(
                "the parameters of `{}` do not load: {error}",
                T::OUTLINE.name()
            ))
        })
    }
}

struct Reader<'a, 'm, T: Subtree> {
    draft: &'a mut Draft<T>,
    notes: Notes<'a, 'm>,
}

/// What the entries so far have said.
struct Notes<'a, 'm> {
    matches: &'a mut Matches<'m>,
    /// The node of the last state.
    stop: Option<Node>,
    /// The last saved node that had counts of successes or failures, with those.
    counts: (u32, [u32; 2]),
}

impl<'de, T: DeserializeTree<'de>> DeserializeSeed<'de> for &mut Reader<'_, '_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, entry: D) -> Result<(), D::Error> {
        entry.deserialize_seq(self)
    }
}

impl<'de, T: DeserializeTree<'de>> Visitor<'de> for &mut Reader<'_, '_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entry of a saved tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entry: A) -> Result<(), A::Error> {
        let saved: u32 = required(entry.next_element()?)?;
        let purpose = word(&mut entry)?;
        let node = self.notes.matches.present(saved);
        let holding = Holding::ALL.into_iter().find(|it| it.purpose() == purpose.as_str());
        match (self.notes.matches.lost, purpose.as_str(), node) {
            (Some((lost, loss)), "name", _) if lost == saved => {
                return Err(required(
                    entry.next_element_seed(ReadText(|it: &str| loss.of(Name::of(it))))?,
                )?
                .raise());
            }
            (Some(_), ..) | (_, "name", _) => {}
            (_, "acts", _) => {
                let acts = ReadText(|name: &str| self.notes.acts(self.draft, node, name));
                required(entry.next_element_seed(acts)?)?.map_err(Refusal::raise)?;
            }
            (_, "state", _) => self.state(required(node)?, &mut entry)?,
            _ if holding.is_some() => self.cell(required(holding)?, node, &mut entry)?,
            (_, purpose, Some(node)) => self.local(saved, node, purpose, &mut entry)?,
            (.., None) => Refusal::unless(self.notes.matches.is_edited).map_err(Refusal::raise)?,
        }
        while entry.next_element::<IgnoredAny>()?.is_some() {}
        Ok(())
    }
}

fn word<'de, A: SeqAccess<'de>>(entry: &mut A) -> Result<Text<32>, A::Error> {
    required(entry.next_element_seed(ReadText(|it: &str| Text::from(it)))?)
}

impl<'de, T: DeserializeTree<'de>> Reader<'_, '_, T> {
    fn state<A: SeqAccess<'de>>(&mut self, node: Node, entry: &mut A) -> Result<(), A::Error> {
        let phase = word(entry)?;
        let errand = Errand::Enter(phase.as_str());
        let value = Value { draft: &mut *self.draft, node, errand, form: Form::Version2 };
        let entered = match entry.next_element_seed(value)? {
            Some(is_entered) => is_entered.then_some(node),
            None => {
                // A leaf that its `Match` builds is entered afresh by matching again.
                let parent =
                    node.parent().filter(|it| phase.as_str() == AFRESH && it.kind() == Kind::Match);
                let parts: &mut dyn Parts<'de> = self.draft;
                iter::once(node).chain(parent).find(|&node| parts.enter(node, phase.as_str()))
            }
        };
        self.notes.stop = Some(entered.ok_or_else(|| self.notes.misplaced(node).raise())?);
        Ok(())
    }

    /// What belongs to a node that is gone is dropped with it.
    fn cell<A: SeqAccess<'de>>(
        &mut self,
        holding: Holding,
        owner: Option<Node>,
        entry: &mut A,
    ) -> Result<(), A::Error> {
        let node = match holding {
            Holding::Key => owner.and_then(Node::subtree_root),
            Holding::OwnKey => Some(T::LAYOUT.root()),
            Holding::Kept => owner,
        };
        let Some(node) = node else { return Ok(()) };
        let name = required(entry.next_element_seed(ReadText(|it: &str| Text::<255>::whole(it)))?)?;
        let name = name.ok_or_else(|| Error::custom("a key's name may have at most 255 bytes"))?;
        let (errand, count) =
            (Errand::Cell(holding, name.as_str()), required(entry.next_element()?)?);
        self.draft.reach(node, errand, &mut |part| {
            if let Part::Plain(writes) = part {
                writes.read(&mut iter::once(count));
            }
        });
        entry
            .next_element_seed(Value { draft: self.draft, node, errand, form: Form::Version2 })
            .map(drop)
    }

    fn local<A: SeqAccess<'de>>(
        &mut self,
        saved: u32,
        node: Node,
        purpose: &str,
        entry: &mut A,
    ) -> Result<(), A::Error> {
        let parts: &mut dyn Parts<'de> = self.draft;
        let is_link = matches!(purpose, "place" | "next" | "successes" | "failures" | "thresholds");
        if let Some((index, local)) = node.local(purpose).filter(|_| !is_link) {
            // The slot of a local that is not alive may be another's.
            let is_lasting = local.keeper == Some(node.row) && !matches!(purpose, "bound" | "arm");
            if purpose == "memory" || !(is_lasting || parts.is_alive(node, local)) {
                return Ok(());
            }
            if let Some(record) = self.notes.matches.record(node) {
                // An idle `@` node starts as new, since what it remembers may be positions.
                if purpose == "control" && record.has_moved_children {
                    return Ok(());
                }
                record.loaded = record.loaded.saturating_add(is_essential(local).into());
                record.has_watch |= purpose == "watch";
            }
            let mut is_plain = false;
            parts.reach(node, Errand::Local(index), &mut |part| {
                is_plain = matches!(part, Part::Plain(_))
            });
            if !is_plain {
                let is_reworded = self.notes.matches.record(node).is_some_and(|it| it.is_reworded);
                let form = if is_reworded { Form::Doubtful } else { Form::Version2 };
                let value =
                    Value { draft: &mut *self.draft, node, errand: Errand::Local(index), form };
                return required(entry.next_element_seed(value)?).map(drop);
            }
        }
        let mut error = None;
        let mut words =
            iter::from_fn(|| entry.next_element().unwrap_or_else(|it| error.replace(it).and(None)))
                .fuse();
        let read = self.notes.plain(parts, saved, node, purpose, &mut words);
        error.map_or(read.map_err(Refusal::raise), Err)
    }
}

fn take<const N: usize>(words: Words<'_>) -> Result<[u32; N], Refusal> {
    let mut taken = [0; N];
    taken.read(words).map(|()| taken).ok_or_else(Refusal::impossible)
}

impl Notes<'_, '_> {
    fn misplaced(&self, node: Node) -> Refusal {
        if self.matches.is_edited {
            Loss::Moved.of(Name::of(node.label()))
        } else {
            Refusal::impossible()
        }
    }

    fn plain(
        &mut self,
        parts: &mut dyn Parts<'_>,
        saved: u32,
        node: Node,
        purpose: &str,
        words: Words<'_>,
    ) -> Result<(), Refusal> {
        if self.counts.0 != saved {
            self.counts = (saved, [0; 2]);
        }
        match purpose {
            "mark" => self.mark(parts, saved, take(words)?),
            "place" => self.place(parts, node, take(words)?),
            "next" => {
                let [next] = take(words)?;
                let mut children = (0..).zip(node.children());
                let next = children.find(|&(index, it)| {
                    if self.matches.is_edited { self.matches.begins(it) } else { index == next }
                });
                next.map_or(Ok(()), |(next, _): (u32, _)| parts.set(node, purpose, &next))
            }
            "attempts" => {
                let most = node.local(purpose).map_or(0, |(_, local)| local.most);
                parts.set(node, purpose, &take::<1>(words)?[0].min(most))
            }
            "successes" | "failures" => {
                [self.counts.1[usize::from(purpose == "failures")]] = take(words)?;
                Ok(())
            }
            "thresholds" => {
                let [children, successes, failures] = take(words)?;
                Refusal::unless(node.local(purpose).is_some())?;
                Tally { children, thresholds: [successes, failures], counts: self.counts.1 }.load(
                    parts,
                    self.matches,
                    node,
                )
            }
            "tally" if node.local(purpose).is_none() || !self.matches.has_same_children(node) => {
                let name = Name::of(node.label());
                Err(Refusal::new(format_args!("`{name}` was running, but has other children")))
            }
            _ => parts.read(node, purpose, words),
        }
    }

    /// A holder that names itself is interrupted by its lane's owner.
    fn mark(
        &mut self,
        parts: &mut dyn Parts<'_>,
        saved: u32,
        [flags, by]: [u32; 2],
    ) -> Result<(), Refusal> {
        let holder = self.stop.ok_or_else(Refusal::impossible)?;
        if parts.get::<1>(holder, "mark").is_none() {
            return Ok(());
        }
        let interrupter = self.matches.present(by).filter(|node| node.is_beside(holder));
        let mark =
            if by == saved { Some(Mark::OWNER) } else { interrupter.map(|it| Mark::by(it.row)) };
        match mark.filter(|&mark| can_interrupt(mark, holder)) {
            Some(mark) => parts.set(holder, "mark", &mark.with_flags(flags).0),
            None if self.matches.is_edited => {
                let name = Name::of(holder.label());
                Err(Refusal::new(format_args!(
                    "`{name}` was winding down for a node that no longer interrupts it"
                )))
            }
            None => Err(Refusal::impossible()),
        }
    }

    fn place(
        &mut self,
        parts: &mut dyn Parts<'_>,
        node: Node,
        [keeper, how, is_pending]: [u32; 3],
    ) -> Result<(), Refusal> {
        let Some(keeper) = self.matches.present(keeper) else { return Ok(()) };
        let lane = node.upwards().find_map(|lane| Some((lane, lane.local("place")?.1)));
        let lane = lane.filter(|(lane, place)| {
            let can_return =
                if is_pending == 0 { node.settings().is_place } else { lane.row == node.row };
            can_return && keeper.is_beside(node) && place.keeper == Some(keeper.row)
        });
        // Each lane around this one has its place already, at the node that owns the next.
        let lane = lane.filter(|&(lane, _)| {
            let owner = lane.parent().filter(|owner| owner.row != keeper.row);
            let is_owned = owner.is_none_or(|owner| {
                let outer = owner.upwards().find(|it| it.local("place").is_some());
                outer.and_then(|outer| parts.get(outer, "place")) == Some([owner.row.into()])
            });
            is_owned && parts.get(lane, "place") == Some([Place::NONE.node.into()])
        });
        let (lane, _) = lane.ok_or_else(|| self.misplaced(node))?;
        let row = if is_pending == 0 { node.row } else { Place::PENDING.node };
        parts.set(lane, "place", &[row.into(), how])
    }

    /// The action of a `logic!` tree. Each tick finds it anew, so any of its name will do.
    fn acts(
        &mut self,
        parts: &mut dyn Parts<'_>,
        action: Option<Node>,
        name: &str,
    ) -> Result<(), Refusal> {
        let root = self.stop.ok_or_else(Refusal::impossible)?;
        let numbers = if self.matches.is_edited { root.numbers() } else { 0..0 };
        let alike =
            numbers.filter_map(|number| root.numbered(number)).filter(|node| node.label() == name);
        let action = action
            .into_iter()
            .chain(alike)
            .find(|&node| node.kind() == Kind::Do && root.contains(node));
        let action = action.ok_or_else(|| Loss::Gone.of(Name::of(name)))?;
        parts.set(root, "action", &(action.number() - root.number()))
    }
}

/// Loads one of the user's values, and says whether the tree had a use for it.
struct Value<'a, T: Subtree> {
    draft: &'a mut Draft<T>,
    node: Node,
    errand: Errand<'a>,
    form: Form,
}

impl<'de, T: DeserializeTree<'de>> DeserializeSeed<'de> for Value<'_, T> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, values: D) -> Result<bool, D::Error> {
        let mut source = Some(Source { values, form: self.form });
        let outcome = self.draft.walk(self.node, self.errand, &mut source, &mut |_| {});
        if let Some(unread) = source {
            IgnoredAny::deserialize(unread.values)?;
        }
        let name = self.node.label();
        let outcome = outcome.transpose().map_err(|error| {
            Error::custom(format_args!(
                "what was saved for `{}` does not load: {error}",
                Name::of(name)
            ))
        });
        outcome.map(|outcome| outcome.is_some())
    }
}
