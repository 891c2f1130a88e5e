//! Tokens to layout, for trees that the compiler has accepted.

mod logic;
mod node;
mod rust;

use pleach_codegen::Language;

use crate::comments::{self, Distance};
use crate::find;
use crate::layout::{Break, Entry, Item, List, ListKind, Part};
use crate::source::{Fault, Kind, Source, Tokens};

pub fn tree<'a>(
    source: &Source<'a>,
    tokens: Tokens,
    language: Language,
) -> Result<Item<'a>, Fault> {
    let mut parser = Parser::new(source, tokens.clone());
    let body = find::body(source, tokens.clone());
    let has_where = source.outermost(tokens.start..body).any(|at| source.token(at) == "where");
    parser.header(body)?;
    parser.push(if has_where { Part::Break(Break::Always) } else { Part::Space });
    let body = match language {
        Language::Tree => parser.children(ListKind::Root)?,
        Language::Logic => parser.rules()?,
    };
    Ok(Item { head: parser.parts, body: Some(body) })
}

/// Puts the comments and blank lines of the brackets at `open` among their `items`.
pub fn list<'a>(
    source: &Source<'a>,
    open: usize,
    kind: ListKind,
    items: Vec<(Tokens, Entry<'a>)>,
) -> List<'a> {
    let close = source.inside(open).end;
    let ends_in_separator = match kind {
        ListKind::Children => items.len() > 1,
        ListKind::Arms | ListKind::Arguments => true,
        ListKind::Trees | ListKind::Root | ListKind::Rules | ListKind::Table => {
            source.token(close - 1) == ";"
        }
    };
    let mut entries = Vec::new();
    let mut last = open;
    for (tokens, item) in items {
        extend(&mut entries, source, last..tokens.start, Some(item));
        last = tokens.end - 1;
    }
    extend(&mut entries, source, last..close, None);
    List { kind, brackets: [source.token(open), source.token(close)], entries, ends_in_separator }
}

/// Adds what lies `between` two tokens, and then `item`.
fn extend<'a>(
    entries: &mut Vec<Entry<'a>>,
    source: &Source<'a>,
    between: Tokens,
    mut item: Option<Entry<'a>>,
) {
    let (mut comments, mut distance) = comments::read(source, between);
    // A comment on the line of an item, and before it, is part of it.
    while distance == Distance::SameLine
        && let Some(Entry::Item(item)) = &mut item
        && let Some(comment) = comments.pop()
    {
        distance = comment.before;
        item.head.insert(0, Part::Comment(comment));
    }
    let mut line_is_open = true;
    let comments = comments.into_iter().map(|comment| {
        let trails = comment.before == Distance::SameLine && line_is_open;
        line_is_open = !comment.ends_line();
        (comment.before, if trails { Entry::TrailingComment } else { Entry::Comment }(comment))
    });
    for (before, entry) in comments.chain(item.map(|item| (distance, item))) {
        if before == Distance::Paragraph && !entries.is_empty() {
            entries.push(Entry::BlankLine);
        }
        entries.push(entry);
    }
}

/// Reads one item from the front of `rest`.
struct Parser<'s, 'a> {
    source: &'s Source<'a>,
    rest: Tokens,
    parts: Vec<Part<'a>>,
}

impl<'s, 'a> Parser<'s, 'a> {
    fn new(source: &'s Source<'a>, rest: Tokens) -> Self {
        Self { source, rest, parts: Vec::new() }
    }

    fn sees(&self, tokens: &[&str]) -> bool {
        self.source.has(self.rest.start, tokens)
    }

    fn kind(&self, ahead: usize) -> Kind {
        self.source.kind(self.rest.start + ahead)
    }

    fn push(&mut self, part: Part<'a>) {
        self.parts.push(part);
    }

    /// Moves on to `end`, and keeps the comments before the tokens that it passes.
    fn take(&mut self, end: usize) -> Tokens {
        let start = std::mem::replace(&mut self.rest.start, end);
        if !self.parts.is_empty() {
            let (comments, _) = comments::read(self.source, start - 1..start);
            self.parts.extend(comments.into_iter().map(Part::Comment));
        }
        start..end
    }

    /// Takes `count` tokens, to print with nothing between them.
    fn copy(&mut self, count: usize) {
        for _ in 0..count {
            let token = self.take(self.rest.start + 1).start;
            self.push(Part::Text(self.source.token(token)));
        }
    }

    /// Takes brackets, and reads each of the items in them with `read`.
    fn list(
        &mut self,
        kind: ListKind,
        read: impl Fn(&mut Self) -> Result<Option<List<'a>>, Fault>,
    ) -> Result<List<'a>, Fault> {
        let open = self.take(self.source.next(self.rest.start)).start;
        let mut parser = Self::new(self.source, self.source.inside(open));
        let mut items = Vec::new();
        while !parser.rest.is_empty() {
            if parser.sees(&[","]) || parser.sees(&[";"]) {
                parser.rest.start += 1;
                continue;
            }
            let start = parser.rest.start;
            let body = read(&mut parser)?;
            let item = Item { head: std::mem::take(&mut parser.parts), body };
            items.push((start..parser.rest.start, Entry::Item(item)));
        }
        Ok(list(self.source, open, kind, items))
    }
}
