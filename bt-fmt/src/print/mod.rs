//! Layout to text: where the lines break.

mod one_line;
mod page;

pub use self::page::Page;
use crate::embedded::{Embedded, Piece, Position};
use crate::layout::{Break, Entry, Item, List, ListKind, Part};
use crate::rustfmt::Style;

pub struct Printer<'p, 's, 'a> {
    pub page: Page<'a>,
    pub embedded: &'p mut Embedded<'s, 'a>,
    pub style: Style,
}

impl Printer<'_, '_, '_> {
    /// `reserved` is the width of what must follow on the same line.
    pub fn list(&mut self, list: &List<'_>, indent: usize, reserved: usize) {
        match self.list_on_one_line(list, self.room(reserved)) {
            Some(line) => self.page.write(&line),
            None => self.column(list, indent),
        }
    }

    fn column(&mut self, list: &List<'_>, indent: usize) {
        let inner = indent + self.style.tab_spaces;
        let last = list.entries.iter().rposition(|entry| matches!(entry, Entry::Item(_)));
        self.page.write(list.brackets[0]);
        for (at, entry) in list.entries.iter().enumerate() {
            match entry {
                Entry::Item(item) => {
                    let is_separated = Some(at) != last || list.ends_in_separator;
                    let separator = if is_separated { list.kind.separator() } else { "" };
                    self.page.new_line(inner);
                    self.item(item, separator.len());
                    self.page.write(separator);
                }
                Entry::BlankLine => self.page.end_line(),
                Entry::Comment(comment) => {
                    self.page.new_line(inner);
                    self.page.comment(comment);
                }
                Entry::TrailingComment(comment) => self.page.comment(comment),
                Entry::Verbatim { margin: Some(margin), text } => {
                    self.page.end_line();
                    self.page.write(&[*margin, text].concat());
                }
                Entry::Verbatim { margin: None, text } => {
                    self.page.new_line(inner);
                    self.page.write(text);
                }
            }
        }
        self.page.new_line(indent);
        self.page.write(list.brackets[1]);
    }

    fn item(&mut self, item: &Item<'_>, reserved: usize) {
        let (indent, start) = (self.page.indent(), self.page.line_start());
        let opening = item.body.as_ref().map_or(reserved, |body| body.brackets[0].len());
        let indent = self.parts(&item.head, indent, opening);
        let Some(body) = &item.body else { return };
        if self.page.line_is_empty() {
            self.page.start_line(indent);
        }
        // After a head of several lines, children are easily missed at the end of the last.
        let head_is_tall = self.page.line_start() != start;
        if head_is_tall && body.kind == ListKind::Children && !body.entries.is_empty() {
            self.column(body, indent);
        } else {
            self.list(body, indent, reserved);
        }
    }

    /// Takes the indent of the item, and gives that of its body.
    fn parts(&mut self, parts: &[Part<'_>], indent: usize, reserved: usize) -> usize {
        let further = indent + self.style.tab_spaces;
        let mut body = indent;
        for (at, part) in parts.iter().enumerate() {
            let rest = &parts[at + 1..];
            match part {
                Part::Text(text) => self.page.write(text),
                Part::Space => self.page.space(),
                Part::Break(Break::Always) => self.page.start_line(indent),
                &Part::Break(when) => {
                    self.page.space();
                    if !self.page.line_is_empty() && self.breaks(when, rest, indent, reserved) {
                        self.page.new_line(further);
                    }
                    if self.page.line_is_empty() {
                        body = further;
                    }
                }
                Part::Rust(piece) => self.rust(piece, self.width_to_break(rest, reserved)),
                Part::List(list) => {
                    self.list(list, self.page.indent(), self.width_to_break(rest, reserved));
                }
                Part::Comment(comment) => {
                    self.page.comment(comment);
                    self.page.space();
                    if comment.ends_line() {
                        self.page.new_line(further);
                    }
                }
            }
        }
        body
    }

    /// Whether `rest` is better on the next line.
    fn breaks(&mut self, when: Break, rest: &[Part<'_>], indent: usize, reserved: usize) -> bool {
        let further = indent + self.style.tab_spaces;
        if self.parts_on_one_line(rest, self.room(reserved)).is_some() {
            return false;
        }
        let room_below = self.style.max_width.saturating_sub(further + reserved);
        if when == Break::Gladly && self.parts_on_one_line(rest, room_below).is_some() {
            return true;
        }
        let mut overflow = |breaks: bool| {
            let mut draft = Printer { page: self.page.draft(), embedded: self.embedded, ..*self };
            if breaks {
                draft.page.new_line(further);
            }
            draft.parts(rest, indent, reserved);
            draft.page.overflow(reserved)
        };
        let here = overflow(false);
        here > 0 && overflow(true) < here
    }

    fn rust(&mut self, piece: &Piece, reserved: usize) {
        let line = self.embedded.one_line(piece);
        if let Some(line) = line.filter(|line| self.style.columns(line) <= self.room(reserved)) {
            return self.page.write(&line);
        }
        let indent = self.page.indent();
        let taken = (self.page.column() + reserved).saturating_sub(indent);
        let position = Position { indent, taken };
        for word in self.embedded.lines(piece, position).words {
            self.page.gap(&word.gap, indent);
            self.page.write(&word.text);
        }
    }

    fn room(&self, reserved: usize) -> usize {
        self.style.max_width.saturating_sub(self.page.column() + reserved)
    }

    /// The width of `parts` up to the first place where a line can end.
    fn width_to_break(&self, parts: &[Part<'_>], reserved: usize) -> usize {
        match parts {
            [] => reserved,
            [Part::Text(text), rest @ ..] => {
                self.style.columns(text) + self.width_to_break(rest, reserved)
            }
            [Part::Space, rest @ ..] => 1 + self.width_to_break(rest, reserved),
            [Part::List(list), ..] => list.brackets[0].len(),
            [Part::Break(_) | Part::Rust(_) | Part::Comment(_), ..] => 0,
        }
    }
}
