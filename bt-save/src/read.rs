//! What stands around a saved tree, and says which format it is in.

use core::fmt::{self, Display};

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

use crate::draft::Draft;
use crate::entries::Body;
use crate::format_1::{self, Fingerprint};
use crate::frame::{is_frame_reader, read_framed};
use crate::loader::DeserializeTree;
use crate::recover;
use crate::refusal::{Refusal, RefusalKind};
use crate::store::{Compiled, Store};

/// The format that is written.
pub(crate) const VERSION: u32 = 3;
const FIELDS: &[&str] = &["format_version", "shape", "state"];

/// What becomes of a refusal.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Policy {
    /// It is an error of the format.
    Fail,
    /// It is left in the draft, and the format goes on with what follows the tree.
    Report,
    /// The same, unless it is about one branch. That is entered afresh.
    Restart,
}

pub fn load_tree<'de, T: DeserializeTree<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    required(load_or_fail(Compiled::new(), deserializer)?.finish())
}

pub(crate) fn load_or_fail<'de, T: Store<'de>, D: Deserializer<'de>>(
    store: T,
    deserializer: D,
) -> Result<T, D::Error> {
    let mut draft = Draft::new(store, Policy::Fail);
    deserializer.deserialize_struct("Tree", FIELDS, Envelope(&mut draft))?;
    Ok(draft.store)
}

pub(crate) fn load<'de, T: Store<'de>, D: Deserializer<'de>>(
    store: T,
    deserializer: D,
    policy: Policy,
) -> Result<Draft<T>, D::Error> {
    let mut draft = Draft::new(store, policy);
    if !deserializer.is_human_readable() && !is_frame_reader::<D>() {
        deserializer.deserialize_struct("Tree", FIELDS, Envelope(&mut draft))?;
    } else if let Err(refusal) =
        recover::read_struct(deserializer, "Tree", FIELDS, Envelope(&mut draft))?
    {
        draft.refusal.get_or_insert(refusal);
    }
    Ok(draft)
}

struct Envelope<'a, T>(&'a mut Draft<T>);

#[derive(serde::Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    FormatVersion,
    Shape,
    State,
}

impl<'de, T: Store<'de>> Envelope<'_, T> {
    /// Formats 2 and 3 differ only in their outline, which shows which it is.
    fn is_format_1<E: Error>(&mut self, version: u32) -> Result<bool, E> {
        if (1..=VERSION).contains(&version) {
            self.0.is_current = version == VERSION;
            return Ok(version == 1);
        }
        // A database may have put the state first, and that will have been refused.
        self.0.refusal = None;
        Err(self.0.refuse(Refusal::new(
            RefusalKind::Version,
            format_args!("saved in format version {version}, but this release of pleach reads versions 1 to {VERSION}"),
        )))
    }

    fn check_shape<E: Error>(&mut self, fingerprint: u64) -> Result<(), E> {
        format_1::check_shape(self.0.store.layout(), fingerprint)
            .map_err(|refusal| self.0.refuse(refusal))
    }
}

impl<'de, T: Store<'de>> Visitor<'de> for Envelope<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        let is_format_1 = self.is_format_1(required(fields.next_element()?)?)?;
        if is_format_1 {
            self.check_shape(required(fields.next_element_seed(Fingerprint)?)?)?;
        }
        required(fields.next_element_seed(State(self.0, Some(is_format_1)))?).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        let (mut is_format_1, mut shape, mut read) = (None, None, None);
        while let Some(field) = fields.next_key()? {
            match field {
                Field::FormatVersion => is_format_1 = Some(self.is_format_1(fields.next_value()?)?),
                Field::Shape => {
                    shape = Some(self.check_shape(fields.next_value_seed(Fingerprint)?)?)
                }
                Field::State if read.is_some() => return Err(Error::duplicate_field("state")),
                Field::State => read = Some(fields.next_value_seed(State(self.0, is_format_1))?),
            }
        }
        match (is_format_1, shape, read) {
            (None, ..) => Err(Error::missing_field("format_version")),
            (.., None) => Err(Error::missing_field("state")),
            (Some(true), None, _) => Err(Error::missing_field("shape")),
            _ => Refusal::unless(is_format_1 == read).map_err(raise),
        }
    }
}

/// Takes and gives whether it is in format 1. A database may put the version after it, and then its
/// form tells.
struct State<'a, T>(&'a mut Draft<T>, Option<bool>);

impl<'de, T: Store<'de>> DeserializeSeed<'de> for State<'_, T> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, state: D) -> Result<bool, D::Error> {
        match self.1 {
            Some(true) => format_1::Reader::new(self.0).deserialize(state).map(|()| true),
            Some(false) => state.deserialize_seq(self),
            None => state.deserialize_any(self),
        }
    }
}

impl<'de, T: Store<'de>> Visitor<'de> for State<'_, T> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the state of a saved tree")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<bool, A::Error> {
        format_1::Reader::new(self.0).visit_map(fields).map(|()| true)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<bool, A::Error> {
        let is_framed: bool = required(elements.next_element()?)?;
        if !is_framed {
            Body(self.0).visit_seq(elements)?;
        } else if let Err(refusal) = read_framed(elements, Body(self.0))? {
            if self.0.policy == Policy::Fail {
                return Err(raise(refusal));
            }
            self.0.refusal.get_or_insert(refusal);
        }
        Ok(false)
    }
}

/// Reads a string that the format lends for no longer than a visit.
pub(crate) fn text<T, F: FnOnce(&str) -> T>(take: F) -> ReadText<F> {
    ReadText(take)
}

pub(crate) struct ReadText<F>(F);

impl<T, F: FnOnce(&str) -> T> Visitor<'_> for ReadText<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        Ok(self.0(text))
    }
}

impl<'de, T, F: FnOnce(&str) -> T> DeserializeSeed<'de> for ReadText<F> {
    type Value = T;

    /// CBOR lends only short strings, and JSON without an allocator can only lend.
    fn deserialize<D: Deserializer<'de>>(self, text: D) -> Result<T, D::Error> {
        if text.is_human_readable() {
            text.deserialize_str(self)
        } else {
            text.deserialize_string(self)
        }
    }
}

/// A refusal as the error of a format, which keeps only its text.
pub(crate) fn raise<E: Error>(refusal: Refusal) -> E {
    E::custom(refusal)
}

/// An element that the format cannot do without.
pub(crate) fn required<T, E: Error>(element: Option<T>) -> Result<T, E> {
    element.ok_or_else(|| raise(Refusal::impossible()))
}

impl Error for Refusal {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(RefusalKind::Damaged, reason)
    }
}

impl serde::ser::Error for Refusal {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(RefusalKind::Value, reason)
    }
}
