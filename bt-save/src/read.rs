//! What stands around a saved tree, and says which format it is in.

use core::cell::Cell;
use core::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

use super::draft::Draft;
use super::format_1::{self, Fingerprint};
use super::format_2::Body;
use super::frame::{is_frame_reader, read_framed};
use super::loader::DeserializeTree;
use super::recover;
use super::refusal::{Refusal, required};
use super::version::Version;
use pleach_runtime::private::Subtree;

const FIELDS: &[&str] = &["format_version", "shape", "state"];

pub fn load_tree<'de, T: DeserializeTree<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let mut draft = Draft::new();
    deserializer.deserialize_struct(
        "Tree",
        FIELDS,
        Envelope { draft: &mut draft, refused: None },
    )?;
    required(draft.finish())
}

/// After the inner error, the format can go on with what follows the tree.
pub(super) fn load_or_refuse<'de, T: DeserializeTree<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Result<T, Refusal>, D::Error> {
    let (mut draft, refused) = (Draft::new(), Cell::new(None));
    let envelope = Envelope { draft: &mut draft, refused: Some(&refused) };
    let read = if deserializer.is_human_readable() || is_frame_reader::<D>() {
        recover::read_struct(deserializer, "Tree", FIELDS, envelope)?
    } else {
        Ok(deserializer.deserialize_struct("Tree", FIELDS, envelope)?)
    };
    Ok(refused.take().map_or(read, Err).and_then(|()| required(draft.finish())))
}

struct Envelope<'a, T: Subtree> {
    draft: &'a mut Draft<T>,
    /// Where a refusal of a framed tree goes, if it is not to be an error.
    refused: Option<&'a Cell<Option<Refusal>>>,
}

#[derive(serde::Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    FormatVersion,
    Shape,
    State,
}

impl<T: Subtree> Envelope<'_, T> {
    fn state(&mut self, version: Option<Version>) -> State<'_, T> {
        State { draft: self.draft, refused: self.refused, version }
    }
}

impl<'de, T: DeserializeTree<'de>> Visitor<'de> for Envelope<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved tree")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        let version = required(fields.next_element()?)?;
        if version == Version::One {
            required(fields.next_element_seed(Fingerprint(T::LAYOUT))?)?;
        }
        required(fields.next_element_seed(self.state(Some(version)))?).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        let (mut version, mut has_shape, mut read) = (None, false, None);
        while let Some(field) = fields.next_key()? {
            match field {
                Field::FormatVersion => version = Some(fields.next_value()?),
                Field::Shape => {
                    has_shape = fields.next_value_seed(Fingerprint(T::LAYOUT)).map(|()| true)?
                }
                Field::State if read.is_some() => return Err(Error::duplicate_field("state")),
                Field::State => read = Some(fields.next_value_seed(self.state(version))?),
            }
        }
        match (version, read) {
            (None, _) => Err(Error::missing_field("format_version")),
            (_, None) => Err(Error::missing_field("state")),
            (Some(Version::One), _) if !has_shape => Err(Error::missing_field("shape")),
            _ => Refusal::unless(version == read).map_err(Refusal::raise),
        }
    }
}

/// Gives the version that it was in. A database may put the version after it, and then its form tells.
struct State<'a, T: Subtree> {
    draft: &'a mut Draft<T>,
    refused: Option<&'a Cell<Option<Refusal>>>,
    version: Option<Version>,
}

impl<'de, T: DeserializeTree<'de>> DeserializeSeed<'de> for State<'_, T> {
    type Value = Version;

    fn deserialize<D: Deserializer<'de>>(self, state: D) -> Result<Version, D::Error> {
        match self.version {
            Some(Version::One) => {
                format_1::Reader::new(self.draft).deserialize(state).map(|()| Version::One)
            }
            Some(Version::Two) => state.deserialize_seq(self),
            None => state.deserialize_any(self),
        }
    }
}

impl<'de, T: DeserializeTree<'de>> Visitor<'de> for State<'_, T> {
    type Value = Version;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the state of a saved tree")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Version, A::Error> {
        format_1::Reader::new(self.draft).visit_map(fields).map(|()| Version::One)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<Version, A::Error> {
        let is_framed: bool = required(elements.next_element()?)?;
        if !is_framed {
            Body(self.draft).visit_seq(elements)?;
        } else if let Err(refusal) = read_framed(elements, Body(self.draft))? {
            let Some(refused) = self.refused else { return Err(refusal.raise()) };
            refused.set(Some(refusal));
        }
        Ok(Version::Two)
    }
}
