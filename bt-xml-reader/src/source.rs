//! The text of the files, and places in it.

use std::path::PathBuf;

use quick_xml::Reader;
use quick_xml::events::Event;

/// A stretch of a file. Places sort in the order of the files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

pub struct Source {
    /// The path as the user would write it.
    pub name: String,
    /// The same for every path to the file.
    pub identity: PathBuf,
    pub text: String,
    line_starts: Vec<usize>,
    /// How many characters begin before each block, so that a column of a long line is quick to find.
    blocks: Vec<usize>,
}

const BLOCK: usize = 256;

fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl Source {
    fn characters_before(&self, at: usize) -> usize {
        self.blocks[at / BLOCK] + characters(&self.text.as_bytes()[at - at % BLOCK..at])
    }
}

#[derive(Default)]
pub struct Sources(pub Vec<Source>);

impl Sources {
    /// Gives the file's number.
    pub fn add(&mut self, name: String, identity: PathBuf, bytes: &[u8]) -> usize {
        let text = decode(bytes);
        let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(breaks).collect();
        let mut blocks = vec![0];
        for block in text.as_bytes().chunks(BLOCK) {
            blocks.push(blocks[blocks.len() - 1] + characters(block));
        }
        self.0.push(Source { name, identity, text, line_starts, blocks });
        self.0.len() - 1
    }

    /// Both count from 1.
    pub fn line_and_column(&self, place: Place) -> (usize, usize) {
        let (line, before, _) = self.split_line(place);
        let source = &self.0[place.file];
        let start = source.line_starts[line - 1];
        (line, source.characters_before(start + before.len()) - source.characters_before(start) + 1)
    }

    /// `file:line:column`.
    pub fn position(&self, place: Place) -> String {
        let (line, column) = self.line_and_column(place);
        format!("{}:{line}:{column}", printable(&self.0[place.file].name))
    }

    /// The line, or the part of a long one around `place`, with `place` underlined.
    pub fn excerpt(&self, place: Place) -> String {
        const REACH: usize = 70;

        let (line, before, after) = self.split_line(place);
        let before = match before.char_indices().nth_back(REACH) {
            Some((cut, _)) => format!("…{}", before[cut..].trim_start()),
            None => before.trim_start().to_owned(),
        };
        let marked = after.char_indices().take_while(|(at, _)| place.start + at < place.end);
        let marks = "^".repeat(marked.take(REACH).count().max(1));
        let after = match after.char_indices().nth(REACH) {
            Some((cut, _)) => format!("{}…", &after[..cut]),
            None => after.to_owned(),
        };
        let (gutter, indent) = (line.to_string().len(), before.chars().count());
        let text = printable(&(before + &after));
        format!("{line} | {text}\n{:gutter$} | {:indent$}{marks}", "", "")
    }

    /// The number of the line, and its text before and from `place`.
    fn split_line(&self, place: Place) -> (usize, &str, &str) {
        let Source { text, line_starts, .. } = &self.0[place.file];
        let at = (0..=place.start.min(text.len())).rfind(|&at| text.is_char_boundary(at));
        let at = at.unwrap_or(0);
        let line = line_starts.partition_point(|&start| start <= at);
        let end = line_starts.get(line).map_or(text.len(), |next| next - 1);
        (line, &text[line_starts[line - 1]..at], &text[at..end])
    }
}

/// By the file's byte order mark or its declaration, or else as UTF-8. A comment may be in any
/// encoding, so it is `document` that refuses damage to text that matters.
fn decode(bytes: &[u8]) -> String {
    let declared = match Reader::from_reader(bytes.trim_ascii_start()).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    let (text, ..) = declared.map_or(encoding_rs::UTF_8, |it| it.output_encoding()).decode(bytes);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

/// Text from a file, unable to steer a terminal.
pub fn printable(text: &str) -> String {
    let shown = |letter: char| match letter {
        '\t' | '\n' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(shown).collect()
}

/// Printable text of a length to quote.
pub fn brief(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(text),
    }
}
