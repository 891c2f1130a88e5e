//! Reading formats 2 and 3: the parameters, the heading, and then entries, each for one node.

use core::fmt;
use core::iter;
use core::time::Duration;

use serde::de::{DeserializeSeed, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::check::{Checker, is_essential};
use crate::draft::{AFRESH, Draft, Parts};
use crate::layout::Keeper;
use crate::loader::{Part, Request};
use crate::matching::{Matches, Outline, format_2};
use crate::named::{Form, Source};
use crate::node::Node;
use crate::plain::{Plain, Words};
use crate::point::Point;
use crate::purpose::Purpose;
use crate::read::{Policy, raise, required, text};
use crate::refusal::{Name, Refusal, RefusalKind, Text};
use crate::store::Store;
use pleach_runtime::private::Stamp;

/// The elements that follow the flag.
pub(crate) struct Body<'a, T>(pub &'a mut Draft<T>);

impl<'de, T: Store<'de>> Visitor<'de> for Body<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the state of a saved tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        required(elements.next_element_seed(Parameters(&mut *self.0))?)?;
        required(Matches::with(self.0.store.layout(), |matches| {
            match elements.next_element_seed(text(|it| compare(matches, it)))? {
                None => return Ok(()),
                Some(compared) => compared.map_err(|refusal| self.0.refuse(refusal))?,
            }
            let may_restart = self.0.policy == Policy::Restart;
            let mut reader = Reader { draft: self.0, checker: Checker::new(matches, may_restart) };
            while elements.next_element_seed(&mut reader)?.is_some() {}
            let Reader { draft, checker } = reader;
            draft.restart = checker.finish(draft).map_err(|refusal| draft.refuse(refusal))?;
            Ok(())
        }))?
    }
}

fn compare(matches: &mut Matches<'_>, heading: &str) -> Result<(), Refusal> {
    let (outline, points) = heading.split_once(' ').unwrap_or((heading, ""));
    let points = points.split_terminator(' ').map(Point::parse);
    matches.compare(Outline::Text(outline), points.clone().flatten())?;
    Refusal::unless(!matches.is_edited || points.into_iter().all(|point| point.is_some()))
}

struct Parameters<'a, T>(&'a mut Draft<T>);

impl<'de, T: Store<'de>> DeserializeSeed<'de> for Parameters<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, values: D) -> Result<(), D::Error> {
        self.0.read_parameters(Source { values, form: Form::Named }).map_err(|error| {
            let name = self.0.store.layout().shape.name();
            self.0.refuse(Refusal::new(
                RefusalKind::Value,
                format_args!("the parameters of `{name}` do not load: {error}"),
            ))
        })
    }
}

struct Reader<'a, 'm, T> {
    draft: &'a mut Draft<T>,
    checker: Checker<'a, 'm>,
}

impl<'de, T: Store<'de>> DeserializeSeed<'de> for &mut Reader<'_, '_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, entry: D) -> Result<(), D::Error> {
        entry.deserialize_seq(self)
    }
}

impl<'de, T: Store<'de>> Visitor<'de> for &mut Reader<'_, '_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entry of a saved tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entry: A) -> Result<(), A::Error> {
        let saved: u32 = required(entry.next_element()?)?;
        let purpose = required(entry.next_element_seed(text(Purpose::named))?)?;
        let node = self.checker.matches.present(saved);
        Refusal::unless(node.is_some() || self.checker.matches.is_edited).map_err(raise)?;
        if purpose == Some(Purpose::Result) {
            self.checker.matches.check_remembered(saved);
        }
        match (purpose, node) {
            (Some(Purpose::Name), _) => {
                required(entry.next_element_seed(text(|name| self.name(saved, node, name)))?)?;
            }
            (None, _) => {}
            (Some(Purpose::Stamp), _) => self.stamp(&mut entry)?,
            _ if self.checker.has_given_up() => {}
            (Some(Purpose::State), _) => self.state(saved, node, &mut entry)?,
            (Some(Purpose::Action), _) => {
                let action = text(|name| self.checker.action(self.draft, node, name));
                required(entry.next_element_seed(action)?)?.map_err(raise)?;
            }
            (
                Some(
                    purpose @ (Purpose::Key | Purpose::Constant | Purpose::OwnKey | Purpose::Kept),
                ),
                _,
            ) => {
                self.cell(purpose, node, &mut entry)?;
            }
            (Some(Purpose::Parked), _) => self.park(node, &mut entry)?,
            (Some(purpose), _) => self.local(saved, node, purpose, &mut entry)?,
        }
        while entry.next_element::<IgnoredAny>()?.is_some() {}
        Ok(())
    }
}

impl<'de, T: Store<'de>> Reader<'_, '_, T> {
    fn name(&mut self, saved: u32, node: Option<Node>, name: &str) {
        let matches = &mut *self.checker.matches;
        matches.name(saved, name);
        if let Some((node, record)) = node.and_then(|it| Some((it, matches.of_mut(it)?))) {
            record.may_be_retyped &= !format_2::has_same_type(name, node.described().source());
        }
    }

    fn stamp<A: SeqAccess<'de>>(&mut self, entry: &mut A) -> Result<(), A::Error> {
        let mut stamp = Stamp { now: Duration::ZERO, generator: 0 };
        required(with_words(entry, |words| stamp.read(words))?)?;
        self.draft.store.set_stamp(stamp);
        Ok(())
    }

    fn state<A: SeqAccess<'de>>(
        &mut self,
        saved: u32,
        node: Option<Node>,
        entry: &mut A,
    ) -> Result<(), A::Error> {
        let phase: Text<32> = required(entry.next_element_seed(text(|it| Text::of(it)))?)?;
        let (phase, matches) = (phase.as_str(), &mut *self.checker.matches);
        if let Some(node) = node.filter(|&it| matches.of(it).may_be_retyped && phase != AFRESH) {
            let fate = "has changed, and a save in format 2 does not say whether its type has";
            matches.refuse(node, Refusal::running(RefusalKind::Changed, node.label(), fate));
        }
        self.checker.stop = None;
        if matches.dropped(saved).is_none() {
            let node = required(node)?;
            self.checker.stop = match self.value(node, Request::Enter(phase), entry)? {
                Some(is_entered) => is_entered.then_some(node),
                None => {
                    // A leaf that its `Match` builds is entered afresh by matching again.
                    let parent = node.parent().filter(|_| phase == AFRESH);
                    let parts: &mut dyn Parts<'de> = self.draft;
                    iter::once(node).chain(parent).find(|&node| parts.enter(node, phase))
                }
            };
            if self.checker.stop.is_none() && self.checker.matches.dropped(saved).is_none() {
                self.checker.misplaced(self.draft, node, node).map_err(raise)?;
            }
        }
        if let Some(branch) = self.checker.matches.dropped(saved) {
            self.checker.enter_afresh(self.draft, branch);
        } else if let Some(node) = node.filter(|&it| self.checker.matches.has_other_arguments(it)) {
            let parts: &mut dyn Parts<'de> = self.draft;
            parts.set(node, Purpose::Stale, &true).map_err(raise)?;
        }
        Ok(())
    }

    fn park<A: SeqAccess<'de>>(
        &mut self,
        user: Option<Node>,
        entry: &mut A,
    ) -> Result<(), A::Error> {
        let parts: &mut dyn Parts<'de> = self.draft;
        let user =
            user.filter(|&it| parts.is_kept_at(it) && self.checker.matches.restarted(it).is_none());
        let Some((node, keeper)) = user.and_then(|it| it.subtree_root().zip(it.place_keeper()))
        else {
            return Ok(());
        };
        let value = Value { draft: &mut *self.draft, node, request: Request::Park };
        if let Err(refusal) = required(entry.next_element_seed(value)?)? {
            self.checker.refuse(self.draft, keeper, refusal);
        }
        Ok(())
    }

    /// What belongs to a node that is gone is dropped with it.
    fn cell<A: SeqAccess<'de>>(
        &mut self,
        purpose: Purpose,
        owner: Option<Node>,
        entry: &mut A,
    ) -> Result<(), A::Error> {
        let was_constant = purpose == Purpose::Constant;
        let purpose = if was_constant { Purpose::Key } else { purpose };
        let node = match purpose {
            Purpose::Key => owner.and_then(Node::subtree_root),
            Purpose::OwnKey => Some(self.draft.root()),
            _ => owner,
        };
        let Some(node) = node else { return Ok(()) };
        let whole = text(|it| (it.len() <= 255).then(|| Text::<255>::of(it)));
        let name = required(entry.next_element_seed(whole)?)?;
        let name = name
            .ok_or_else(|| serde::de::Error::custom("a key's name may have at most 255 bytes"))?;
        let (request, mut writes) =
            (Request::Cell(purpose, name.as_str()), required(entry.next_element()?)?);

        // A constant that only its `SubTree` has set is set again, to what the new tree says.
        let parts: &mut dyn Parts<'de> = self.draft;
        let user =
            owner.filter(|&it| purpose == Purpose::Key && self.checker.matches.of(it).is_retuned);
        let is_constant = user.is_some_and(|it| it.facts().constants.contains(&name.as_str()));
        if let Some(user) = user.filter(|_| writes == 1 && (was_constant || is_constant)) {
            if !is_constant
                || !parts.is_active(node)
                || self.checker.matches.restarted(user).is_some()
            {
                return Ok(());
            }
            writes = 0;
        }
        parts.reach(node, request, &mut |part| {
            if let Part::Plain(count) = part {
                count.read(&mut iter::once(writes));
            }
        });
        self.value(node, request, entry).map(drop)
    }

    fn local<A: SeqAccess<'de>>(
        &mut self,
        saved: u32,
        node: Option<Node>,
        purpose: Purpose,
        entry: &mut A,
    ) -> Result<(), A::Error> {
        use Purpose::{Arm, Bound, Control, Failures, Memory, Successes, Thresholds, Watch};

        let parts: &mut dyn Parts<'de> = self.draft;
        let is_link = purpose.is_place() || matches!(purpose, Successes | Failures | Thresholds);
        let local = node.filter(|_| !is_link).and_then(|node| Some((node, node.local(purpose)?)));
        if let Some((node, (index, local))) = local {
            // The slot of a local that is not alive may be another's.
            let is_lasting = local.keeper == Keeper::Node(node.row) && purpose != Arm;
            if purpose == Memory || !(is_lasting || parts.is_alive(node, local)) {
                return Ok(());
            }
            let is_stale = purpose == Control && self.checker.matches.has_other_arguments(node);
            if let Some(record) = self.checker.matches.of_mut(node) {
                // An idle `@` node starts as new, since it may hold its arguments, or positions.
                if is_stale || (purpose == Control && record.has_moved_children) {
                    return Ok(());
                }
                record.loaded = record.loaded.saturating_add(is_essential(local).into());
                record.has_watch |= purpose == Watch;
                record.has_acted |= purpose == Purpose::HasActed;
            }
            if matches!(purpose, Bound | Arm | Control) {
                return required(self.value(node, Request::Local(index), entry)?).map(drop);
            }
        }
        with_words(entry, |words| self.checker.words(parts, saved, node, purpose, words))?
            .map_err(raise)
    }

    /// Loads the entry's next element if it has one, and says whether the tree had a use for it.
    fn value<A: SeqAccess<'de>>(
        &mut self,
        node: Node,
        request: Request<'_>,
        entry: &mut A,
    ) -> Result<Option<bool>, A::Error> {
        let loaded = entry.next_element_seed(Value { draft: &mut *self.draft, node, request })?;
        Ok(loaded.map(|loaded| {
            loaded.map_err(|refusal| self.checker.refuse(self.draft, node, refusal)) == Ok(true)
        }))
    }
}

/// Has `read` take the numbers that are left in an entry.
fn with_words<'de, A: SeqAccess<'de>, R>(
    entry: &mut A,
    read: impl FnOnce(Words<'_>) -> R,
) -> Result<R, A::Error> {
    let mut error = None;
    let next = || entry.next_element().unwrap_or_else(|it| error.replace(it).and(None));
    let read = read(&mut iter::from_fn(next).fuse());
    error.map_or(Ok(read), Err)
}

/// One of the user's values.
struct Value<'a, T> {
    draft: &'a mut Draft<T>,
    node: Node,
    request: Request<'a>,
}

impl<'de, T: Store<'de>> DeserializeSeed<'de> for Value<'_, T> {
    type Value = Result<bool, Refusal>;

    fn deserialize<D: Deserializer<'de>>(self, values: D) -> Result<Self::Value, D::Error> {
        let mut source = Some(Source { values, form: Form::Named });
        let outcome = self.draft.walk(self.node, self.request, &mut source, &mut |_| {});
        if let Some(unread) = source {
            IgnoredAny::deserialize(unread.values)?;
        }
        let Some(Err(error)) = outcome else { return Ok(Ok(outcome.is_some())) };
        let name = Name::of(self.node.label());
        let refusal = Refusal::new(
            RefusalKind::Value,
            format_args!("what was saved for `{name}` does not load: {error}"),
        );
        // Only a format that is read with care can go on after an error.
        if self.draft.policy == Policy::Restart {
            Ok(Err(refusal))
        } else {
            Err(self.draft.refuse(refusal))
        }
    }
}
