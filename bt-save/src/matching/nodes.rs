//! The nodes of a saved tree and of the tree that loads it, side by side.

use core::iter;
use core::ops::{Index, IndexMut, Range};

use crate::refusal::Refusal;

pub(super) const NOBODY: u16 = u16::MAX;

/// One node. Its texts are hashes, or 0 where it has none.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub kind: u32,
    pub label: u32,
    pub source: u32,
    /// These two only tell like nodes apart, so they can be short.
    pub arm: u16,
    pub bindings: u16,
    /// Whether its source text is enough to match it.
    pub is_leaf: bool,
    pub parent: u16,
    /// The node after its last descendant.
    pub end: u16,
    /// The same node in the other tree.
    pub mate: u16,
    pub standing: Standing,
    /// Each pass has its own use for this.
    pub note: u32,
}

/// How a node stands to those that run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    Active,
    Behind,
    Ahead,
    /// Neither, like another arm of a `Match`.
    Aside,
}

impl Item {
    pub const BLANK: Self = Self {
        kind: 0,
        label: 0,
        source: 0,
        arm: 0,
        bindings: 0,
        is_leaf: false,
        parent: NOBODY,
        end: 0,
        mate: NOBODY,
        standing: Standing::Aside,
        note: 0,
    };

    pub fn mate(&self) -> Option<u16> {
        (self.mate != NOBODY).then_some(self.mate)
    }
}

/// The saved nodes and then the present ones, each depth first.
pub(super) struct Nodes<'a> {
    pub items: &'a mut [Item],
    /// The root of the present tree.
    pub split: u16,
}

impl Nodes<'_> {
    pub fn saved(&self) -> Range<u16> {
        0..self.split
    }

    pub fn present(&self) -> Range<u16> {
        self.split..self.items.len() as u16
    }

    pub fn all(&self) -> Range<u16> {
        0..self.items.len() as u16
    }

    /// A node with its descendants.
    pub fn branch(&self, node: u16) -> Range<u16> {
        node..self[node].end
    }

    pub fn children(&self, node: u16) -> impl Iterator<Item = u16> + Clone {
        let within = move |child: u16| (child < self[node].end).then_some(child);
        iter::successors(within(node + 1), move |&child| within(self[child].end))
    }

    /// A node, and then its ancestors.
    pub fn upwards(&self, node: u16) -> impl Iterator<Item = u16> {
        iter::successors(Some(node), |&node| Some(self[node].parent).filter(|&it| it != NOBODY))
    }

    pub fn pair(&mut self, saved: u16, present: u16) {
        (self[saved].mate, self[present].mate) = (present, saved);
    }

    /// Whether a child of this paired node is at another position among those of its mate.
    pub fn has_moved_children(&self, node: u16) -> bool {
        let others = self.branch(self[node].mate);
        let mut same = self.children(others.start).map(|it| self.branch(it));
        self.children(node).any(|child| {
            let same = same.next().unwrap_or(0..0);
            let mut mates = self.branch(child).map(|it| self[it].mate);
            !mates.clone().any(|it| same.contains(&it)) && mates.any(|it| others.contains(&it))
        })
    }

    pub fn has_same_shape(&self) -> bool {
        let alike = |(saved, present): (u16, u16)| {
            self[saved].kind == self[present].kind
                && self.branch(saved).len() == self.branch(present).len()
        };
        self.saved().zip(self.present()).all(alike)
    }
}

impl Index<u16> for Nodes<'_> {
    type Output = Item;

    fn index(&self, node: u16) -> &Item {
        &self.items[usize::from(node)]
    }
}

impl IndexMut<u16> for Nodes<'_> {
    fn index_mut(&mut self, node: u16) -> &mut Item {
        &mut self.items[usize::from(node)]
    }
}

const KIND_LENGTH: usize = 3;
const HASH_LENGTH: usize = 5;

enum Token {
    Node(u32),
    Text(u8, u32),
    Open,
    Close,
}

fn tokens(mut outline: &[u8]) -> impl Iterator<Item = Option<Token>> {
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

    iter::from_fn(move || {
        let (&first, rest) = outline.split_first()?;
        if !b"()=:#?$".contains(&first) {
            return Some(hash(&mut outline, KIND_LENGTH).map(Token::Node));
        }
        outline = rest;
        Some(match first {
            b'(' => Some(Token::Open),
            b')' => Some(Token::Close),
            sign => hash(&mut outline, HASH_LENGTH).map(|hash| Token::Text(sign, hash)),
        })
    })
}

/// How many nodes an outline has, up to its first fault.
pub(super) fn count(outline: &str) -> usize {
    let tokens = tokens(outline.as_bytes()).map_while(|token| token);
    tokens.filter(|token| matches!(token, Token::Node(_))).count()
}

/// Reads one outline, which may come in pieces.
pub(super) struct Parser {
    root: u16,
    next: u16,
    open: u16,
}

impl Parser {
    pub fn new(root: u16) -> Self {
        Self { root, next: root, open: NOBODY }
    }

    pub fn read(&mut self, piece: &str, items: &mut [Item]) -> Result<(), Refusal> {
        tokens(piece.as_bytes())
            .try_for_each(|token| self.take(token?, items))
            .ok_or_else(Refusal::impossible)
    }

    fn take(&mut self, token: Token, items: &mut [Item]) -> Option<()> {
        let last = self.next.checked_sub(1).filter(|&last| last >= self.root);
        match token {
            Token::Node(_) if self.open == NOBODY && last.is_some() => return None,
            Token::Node(kind) => {
                let (parent, end) = (self.open, self.next + 1);
                *items.get_mut(usize::from(self.next))? = Item { kind, parent, end, ..Item::BLANK };
                self.next = end;
            }
            Token::Text(sign, hash) => {
                let item = &mut items[usize::from(last?)];
                match sign {
                    b'#' => item.label = hash,
                    b'?' => item.arm = (hash as u16).max(1),
                    b'$' => item.bindings = (hash as u16).max(1),
                    _ => (item.source, item.is_leaf) = (hash, sign == b'='),
                }
            }
            Token::Open => {
                self.open = last.filter(|&last| items[usize::from(last)].parent == self.open)?;
            }
            Token::Close => {
                let item = items.get_mut(usize::from(self.open))?;
                (item.end, self.open) = (self.next, item.parent);
            }
        }
        Some(())
    }

    pub fn finish(self) -> Result<(), Refusal> {
        Refusal::unless(self.open == NOBODY && self.next > self.root)
    }
}
