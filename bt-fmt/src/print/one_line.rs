//! Things on one line. Each gives `None` if it may not be so, or takes more than its `room`.

use super::Printer;
use crate::layout::{Break, Entry, Item, List, ListKind, Part};

impl Printer<'_, '_, '_> {
    pub(super) fn list_on_one_line(&mut self, list: &List<'_>, room: usize) -> Option<String> {
        let [open, close] = list.brackets;
        let (padding, inner_room) = match (list.kind, list.entries.len()) {
            (_, 0) => return Some([open, close].concat()),
            (ListKind::Trees | ListKind::Root | ListKind::Rules | ListKind::Arms, _) => {
                return None;
            }
            (ListKind::Arguments | ListKind::Table, _) => ("", room.checked_sub("()".len())?),
            (ListKind::Children, 1) => (" ", room.checked_sub("{  }".len())?),
            // Siblings are easier to tell apart in a column, unless they are short.
            (ListKind::Children, _) => {
                (" ", room.checked_sub("{  }".len())?.min(self.style.max_width / 2))
            }
        };
        let mut line = String::new();
        for (at, entry) in list.entries.iter().enumerate() {
            let Entry::Item(item) = entry else { return None };
            if at > 0 {
                line += &format!("{} ", list.kind.separator());
            }
            line +=
                &self.item_on_one_line(item, inner_room.checked_sub(self.style.columns(&line))?)?;
        }
        let keeps_semicolon = list.kind == ListKind::Table && list.ends_in_separator;
        let end = if keeps_semicolon { ";" } else { "" };
        Some([open, padding, &line, end, padding, close].concat())
    }

    fn item_on_one_line(&mut self, item: &Item<'_>, room: usize) -> Option<String> {
        let head = self.parts_on_one_line(&item.head, room)?;
        let Some(body) = &item.body else { return Some(head) };
        let body = self.list_on_one_line(body, room - self.style.columns(&head))?;
        Some(head + &body)
    }

    pub(super) fn parts_on_one_line(&mut self, parts: &[Part<'_>], room: usize) -> Option<String> {
        let mut line = String::new();
        for part in parts {
            match part {
                Part::Text(text) => line += text,
                Part::Space | Part::Break(Break::Gladly | Break::IfNeeded) => line.push(' '),
                Part::Rust(piece) => line += &self.embedded.one_line(piece)?,
                Part::List(list) => line += &self.list_on_one_line(list, room)?,
                Part::Break(Break::Always) | Part::Comment(_) => return None,
            }
        }
        (self.style.columns(&line) <= room && !line.contains('\n')).then_some(line)
    }
}
