//! A file's elements, read as leniently as tinyxml2 reads them.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::errors::{Error, IllFormedError};
use quick_xml::escape::unescape;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};

use crate::limits::{MAX_ATTRIBUTES, MAX_ELEMENTS, MAX_NESTING};
use crate::source::{Place, brief};

pub struct Element {
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    /// The first text between its children that is not blank.
    pub text: Option<Place>,
    /// All text between its children, as it is written.
    words: String,
    /// The `<` and the name.
    pub place: Place,
}

#[derive(Clone)]
pub struct Attribute {
    pub name: String,
    pub value: String,
    /// From the name to the closing quote.
    pub place: Place,
    /// Offsets in `value` with theirs in the file: at the start, and after each entity.
    anchors: Vec<(usize, usize)>,
}

type Refusal = (Place, String);

/// How many more a file may have.
struct Room {
    elements: usize,
    attributes: usize,
}

fn take_one(room: &mut usize, place: Place) -> Result<(), Refusal> {
    *room = room.checked_sub(1).ok_or_else(|| {
        let limit = format!("{MAX_ELEMENTS} elements and {MAX_ATTRIBUTES} attributes");
        (place, format!("a file has at most {limit}; write what repeats once, as a subtree"))
    })?;
    Ok(())
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// Its text, on one line.
    pub fn prose(&self) -> String {
        Vec::from_iter(unescaped(&self.words, 0).0.split_whitespace()).join(" ")
    }

    /// An empty attribute is an absent one.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|it| it.value.as_str()).filter(|value| !value.is_empty())
    }
}

impl Attribute {
    /// Where a part of the value is written.
    pub fn place_of(&self, part: Range<usize>) -> Place {
        let in_file = |offset: usize| {
            let passed = self.anchors.partition_point(|&(anchor, _)| anchor <= offset);
            let (anchor, written) = self.anchors[passed - 1];
            written + offset - anchor
        };
        Place { file: self.place.file, start: in_file(part.start), end: in_file(part.end) }
    }
}

/// Gives the outermost element, or the first thing that is not XML.
pub fn parse(text: &str, file: usize) -> Result<Element, Refusal> {
    let at = |start: usize| Place { file, start, end: start };
    if let Some(start) = text.find('\0') {
        return Err((at(start), "this is not UTF-8 text; save the file as UTF-8".into()));
    }
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let (mut open, mut root) = (Vec::<Element>::new(), None);
    let mut room = Room { elements: MAX_ELEMENTS, attributes: MAX_ATTRIBUTES };
    loop {
        let start = reader.buffer_position() as usize;
        let closed = match reader.read_event() {
            Ok(Event::Start(_)) if open.len() == MAX_NESTING => {
                let fix = "move a part into a subtree";
                return Err((
                    at(start),
                    format!("elements nest at most {MAX_NESTING} deep; {fix}"),
                ));
            }
            Ok(Event::Start(tag)) => {
                open.push(element(&tag, at(start), &mut room)?);
                continue;
            }
            Ok(Event::Empty(tag)) => Some(element(&tag, at(start), &mut room)?),
            Ok(Event::End(_)) => open.pop(),
            Ok(Event::DocType(declaration)) if declaration.contains("<!ENTITY") => {
                return Err((at(start), "entities are not expanded; write their text out".into()));
            }
            Ok(Event::Text(_) | Event::CData(_)) => {
                let end = reader.buffer_position() as usize;
                open.last_mut().into_iter().for_each(|it| it.words += &text[start..end]);
                let words = text[start..end].trim_start();
                if let Some(parent) = open.last_mut().filter(|_| !words.is_empty()) {
                    let start = end - words.len();
                    parent
                        .text
                        .get_or_insert(Place { end: start + words.trim_end().len(), ..at(start) });
                }
                continue;
            }
            Ok(Event::GeneralRef(_)) => {
                let end = reader.buffer_position() as usize;
                open.last_mut().into_iter().for_each(|it| it.words += &text[start..end]);
                continue;
            }
            Ok(Event::Eof) => break,
            Ok(_) => continue,
            Err(error) => return Err(ill_formed(&error, at(start), open.last())),
        };
        match (open.last_mut(), closed) {
            (Some(parent), closed) => parent.children.extend(closed),
            (None, Some(second)) if root.is_some() => {
                return Err((second.place, "a file has one `<root>`; move this into it".into()));
            }
            (None, closed) => root = closed,
        }
    }
    match open.last() {
        Some(unclosed) => Err(not_closed(unclosed)),
        None => root.ok_or((at(0), "there is no XML here; begin with `<root>`".into())),
    }
}

fn not_closed(element: &Element) -> Refusal {
    let name = brief(&element.name);
    (element.place, format!("`<{name}>` is not closed; end it with `/>`, or add `</{name}>`"))
}

fn ill_formed(error: &Error, place: Place, open: Option<&Element>) -> Refusal {
    match (error, open) {
        (Error::IllFormed(IllFormedError::MismatchedEndTag { found, .. }), Some(open)) => {
            let (place, message) = not_closed(open);
            (place, format!("{message} before `</{}>`", brief(found)))
        }
        (Error::Syntax(_), _) => (place, format!("{error}; look for a missing quote or `>`")),
        _ => (place, brief(&error.to_string())),
    }
}

/// `opening` is the place of the `<`.
fn element(tag: &BytesStart<'_>, opening: Place, room: &mut Room) -> Result<Element, Refusal> {
    let in_file = |offset: usize| opening.start + 1 + offset;
    let offset_of = |part: &str| part.as_ptr().addr().saturating_sub(tag.as_ptr().addr());
    let name = tag.name().0.to_owned();
    let place = Place { end: in_file(name.len()), ..opening };
    if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return Err((place, "expected the name of an element after `<`".into()));
    }
    take_one(&mut room.elements, place)?;
    let mut attributes = Vec::new();
    for attribute in tag.attributes() {
        take_one(&mut room.attributes, place)?;
        let attribute = attribute.map_err(|error| {
            let (offset, message) = match error {
                AttrError::Duplicated(offset, _) => (offset, "this is given twice; remove one"),
                AttrError::ExpectedEq(offset)
                | AttrError::ExpectedName(offset)
                | AttrError::ExpectedValue(offset)
                | AttrError::UnquotedValue(offset)
                | AttrError::ExpectedQuote(offset, _) => {
                    (offset, "expected `name=\"value\"`, with the value in straight quotes")
                }
            };
            (Place { start: in_file(offset), end: in_file(offset), ..place }, message.to_owned())
        })?;
        let (name, raw) = (attribute.key.0, &*attribute.value);
        let (start, value_start) = (in_file(offset_of(name)), in_file(offset_of(raw)));
        let place = Place { start, end: value_start + raw.len() + 1, ..place };
        if raw.contains(char::REPLACEMENT_CHARACTER) && name != "_description" {
            return Err((place, "this is not UTF-8 text; save the file as UTF-8".into()));
        }
        let (value, anchors) = unescaped(raw, value_start);
        attributes.push(Attribute { name: name.to_owned(), value, place, anchors });
    }
    Ok(Element { name, attributes, children: Vec::new(), text: None, words: String::new(), place })
}

/// An `&` that begins no entity stands for itself, as in `a && b`.
fn unescaped(raw: &str, start: usize) -> (String, Vec<(usize, usize)>) {
    let mut pieces = raw.split('&');
    let mut value = pieces.next().unwrap_or_default().to_owned();
    let (mut anchors, mut at) = (vec![(0, start)], value.len());
    for piece in pieces {
        let entity = &raw[at..=at + piece.find(';').map_or(0, |end| end + 1)];
        match unescape(entity) {
            Ok(letter) => {
                value.push_str(&letter);
                anchors.push((value.len(), start + at + entity.len()));
            }
            Err(_) => value.push_str(entity),
        }
        value.push_str(&piece[entity.len() - 1..]);
        at += 1 + piece.len();
    }
    (value, anchors)
}
