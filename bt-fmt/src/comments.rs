//! The comments and blank lines between tokens.

use crate::source::{Source, Tokens, last_line, margin};

/// The widest break between two things.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Distance {
    SameLine,
    NextLine,
    /// With a blank line between them.
    Paragraph,
}

#[derive(Clone)]
pub struct Comment<'a> {
    pub text: &'a str,
    /// That of its first line, from which its other lines are measured.
    pub margin: &'a str,
    pub before: Distance,
}

impl Comment<'_> {
    pub fn ends_line(&self) -> bool {
        self.text.starts_with("//")
    }
}

/// The comments between two tokens, where there is nothing else but separators, and the distance
/// after them.
pub fn read<'a>(source: &Source<'a>, between: Tokens) -> (Vec<Comment<'a>>, Distance) {
    let bytes = source.end(between.start)..source.start(between.end);
    let mut line = source.margin(between.start);
    let mut comments = Vec::new();
    let mut at = bytes.start;
    loop {
        let rest = &source.text[at..bytes.end];
        let Some(start) = rest.find('/') else { return (comments, distance(rest)) };
        let text = &rest[start..][..length(&rest[start..])];
        let before = distance(&rest[..start]);
        if before != Distance::SameLine {
            line = margin(last_line(&rest[..start]));
        }
        // In Markdown, two spaces at the end are a line break.
        let kept =
            if text.starts_with("///") { text.trim_end_matches('\r') } else { text.trim_end() };
        comments.push(Comment { text: kept, margin: line, before });
        if text.contains('\n') {
            line = margin(last_line(text));
        }
        at += start + text.len();
    }
}

/// What the comments in a gap say, however they are indented.
pub fn letters(gap: &str) -> impl Iterator<Item = char> {
    gap.chars().filter(|letter| !letter.is_whitespace())
}

fn distance(spaces: &str) -> Distance {
    match spaces.split([',', ';']).map(|run| run.matches('\n').count()).max() {
        None | Some(0) => Distance::SameLine,
        Some(1) => Distance::NextLine,
        Some(_) => Distance::Paragraph,
    }
}

/// Of the comment that `text` begins with.
fn length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.find('\n').unwrap_or(text.len());
    }
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    at
}
