//! What the compiler says of a model.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::store::{Code, Store, store};
use crate::shape::Shape;

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no model",
    label = "a tree with a model needs one of each subtree",
    note = "add `#[derive(Model)]` to `{Self}`",
    note = "a subtree from another crate needs it outside `cfg(test)`: put it behind a feature"
)]
pub trait Modelled {
    #[doc(hidden)]
    fn blueprint() -> Blueprint;
}

/// One tree, without its subtrees.
pub struct Blueprint {
    pub(super) shape: &'static Shape,
    /// The first has the root.
    pub(super) pieces: Vec<Piece>,
}

impl Blueprint {
    pub fn new<const N: usize>(shape: &'static Shape, pieces: [Piece; N]) -> Self {
        Self { shape, pieces: pieces.into() }
    }
}

pub struct Piece {
    pub(super) store: fn() -> Box<dyn Store>,
    pub(super) shape: &'static Shape,
    pub(super) takes_children: bool,
    pub(super) origins: &'static [(u16, bool)],
    pub(super) links: Vec<(u16, Link)>,
    pub(super) remembering: &'static [u16],
    pub(super) lingering: &'static [u16],
}

#[derive(Clone, Copy)]
pub enum Link {
    /// Another piece of the same tree.
    Piece(usize),
    Subtree(fn() -> Blueprint),
}

impl Piece {
    /// - `origins` has, for each row of the piece, the tree's row and whether it is that very node,
    ///   or one added above it. It is empty if the piece has the tree's own shape.
    /// - `links` has the piece's row of each `use`.
    /// - `remembering` has the tree's rows that keep something between runs, and `lingering` those
    ///   that keep something until their parent has finished.
    pub fn new<T: Code>(
        origins: &'static [(u16, bool)],
        links: &[(u16, Link)],
        remembering: &'static [u16],
        lingering: &'static [u16],
    ) -> Self {
        let (shape, takes_children, links) = (T::OUTLINE, T::CHILDREN > 0, links.into());
        Self { store: store::<T>, shape, takes_children, origins, links, remembering, lingering }
    }
}
