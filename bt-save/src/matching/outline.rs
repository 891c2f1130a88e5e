//! The text in which a layout describes its nodes, and which a saved tree begins with.

use core::{fmt, iter};

use super::nodes::{Item, NOBODY};
use super::{MAX_NODES, format_2};
use crate::layout::Layout;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    Node(u32),
    /// A sign, and the hash that follows it.
    Text(u8, u32),
    Stateless,
    Open,
    Close,
}

/// Gives `None` for each fault.
pub(super) fn tokens(outline: &str) -> impl Iterator<Item = Option<Token>> {
    /// Never 0.
    fn hash(rest: &mut &[u8], length: usize) -> Option<u32> {
        rest.split_off(..length)?.iter().try_fold(1, |hash: u32, &digit| {
            let value = match digit {
                b'A'..=b'Z' => digit - b'A',
                b'a'..=b'z' => digit - b'a' + 26,
                b'0'..=b'9' => digit - b'0' + 52,
                b'-' => 62,
                b'_' => 63,
                _ => return None,
            };
            Some(hash << 6 | u32::from(value))
        })
    }

    let mut rest = outline.as_bytes();
    iter::from_fn(move || {
        let before = rest;
        Some(match *rest.split_off_first()? {
            b'(' => Some(Token::Open),
            b')' => Some(Token::Close),
            b'.' => Some(Token::Stateless),
            sign @ (b'=' | b':' | b'~' | b'#' | b'?' | b'$') => {
                hash(&mut rest, 5).map(|hash| Token::Text(sign, hash))
            }
            sign @ (b'+' | b'*' | b'&' | b'%') => {
                hash(&mut rest, 3).map(|hash| Token::Text(sign, hash))
            }
            _ => {
                rest = before;
                hash(&mut rest, 3).map(Token::Node)
            }
        })
    })
}

/// A tree that is too large to edit writes a hash in place of its outline.
pub fn write_outline(layout: &Layout, to: &mut impl fmt::Write) -> fmt::Result {
    if layout.shape.node_count() > MAX_NODES {
        return write!(to, "!{:016x}", layout.digest);
    }
    layout.outline(&mut |piece| to.write_str(piece))
}

/// The nodes of the tree that was saved.
#[derive(Clone, Copy)]
pub enum Outline<'a> {
    Text(&'a str),
    Of(&'static Layout),
}

impl Outline<'_> {
    /// Whether it describes the tree that has this `layout`.
    pub(super) fn describes(self, layout: &Layout) -> bool {
        /// Takes text that is the start of its own, and keeps the rest.
        struct Prefix<'a>(&'a str);

        impl fmt::Write for Prefix<'_> {
            fn write_str(&mut self, piece: &str) -> fmt::Result {
                self.0 = self.0.strip_prefix(piece).ok_or(fmt::Error)?;
                Ok(())
            }
        }

        match self {
            Self::Of(own) => own.digest == layout.digest,
            Self::Text(text) => {
                let mut rest = Prefix(text);
                (write_outline(layout, &mut rest).is_ok() && rest.0.is_empty())
                    || format_2::describes(text, layout)
            }
        }
    }

    /// How many nodes it has, up to its first fault.
    pub(super) fn count(self) -> usize {
        match self {
            Self::Of(layout) => layout.shape.node_count(),
            Self::Text(text) if text.starts_with('!') => usize::MAX,
            Self::Text(text) => {
                tokens(text).map_while(|it| it).filter(|it| matches!(it, Token::Node(_))).count()
            }
        }
    }

    /// Whether it knows a long element of XML by all its text, as format 2 does not.
    pub(super) fn is_uncut(self) -> bool {
        !matches!(self, Self::Text(text) if !text.contains('~'))
    }

    /// Fills `items` from `root` on. Gives `None` unless it is one whole tree.
    pub(super) fn parse(self, root: u16, is_uncut: bool, items: &mut [Item]) -> Option<()> {
        let mut parser = Parser { is_uncut, root, next: root, open: NOBODY, items };
        let mut read = |piece: &str| tokens(piece).try_for_each(|it| parser.take(it?)).ok_or(());
        match self {
            Self::Of(layout) => layout.outline(&mut read).ok()?,
            Self::Text(text) => read(text).ok()?,
        }
        (parser.open == NOBODY && parser.next > root).then_some(())?;
        if let Self::Text(text) = self {
            format_2::complete(text, parser.items);
        }
        Some(())
    }
}

struct Parser<'a> {
    is_uncut: bool,
    root: u16,
    next: u16,
    open: u16,
    items: &'a mut [Item],
}

impl Parser<'_> {
    fn take(&mut self, token: Token) -> Option<()> {
        let last = self.next.checked_sub(1).filter(|&last| last >= self.root);
        match token {
            Token::Node(_) if self.open == NOBODY && last.is_some() => return None,
            Token::Node(kind) => {
                let (parent, end) = (self.open, self.next + 1);
                *self.items.get_mut(usize::from(self.next))? =
                    Item { kind, parent, end, ..Item::BLANK };
                self.next = end;
            }
            Token::Text(sign, hash) => {
                let (item, short) = (&mut self.items[usize::from(last?)], (hash as u16).max(1));
                match sign {
                    b'~' if self.is_uncut => item.source = hash,
                    b'~' => {}
                    b'#' => item.label = hash,
                    b'?' => item.arm = short,
                    b'$' => item.bindings = short,
                    b'+' => (item.without_numbers, item.without_literals) = (short, short),
                    b'*' => item.without_literals = short,
                    b'&' => item.ty = short,
                    b'%' => item.constants = short,
                    _ => (item.source, item.is_leaf) = (hash, sign == b'='),
                }
            }
            Token::Stateless => self.items[usize::from(last?)].is_stateless = true,
            Token::Open => {
                self.open = last.filter(|&it| self.items[usize::from(it)].parent == self.open)?;
            }
            Token::Close => {
                let item = self.items.get_mut(usize::from(self.open))?;
                (item.end, self.open) = (self.next, item.parent);
            }
        }
        Some(())
    }
}
