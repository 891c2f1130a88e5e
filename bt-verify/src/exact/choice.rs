//! How generated code finds out whether an `@` node is exact, and in the same way whether an action is a tree.
//!
//! It calls `(&&&Candidate(..)).maker()`, and the trait with the most references that fits the type wins.

use std::marker::PhantomData;
use std::rc::Rc;

use pleach_runtime::private::Subtree;
use pleach_xml::XmlNode;
use pleach_xml::private::{Bound, Phase, Transient, Wiring};

use super::instance::{Ours, Users};
use super::{Bench, Exact, Instance, Shipped};

/// Builds a node.
pub type Maker = Rc<dyn Fn(&Bench<'_>) -> Box<dyn Instance>>;

/// Has the node as the tree writes it, unless its arguments are computed. Only an exact one is built.
/// It also says whether the node has ports that name keys.
pub struct Candidate<T>(pub fn() -> Option<(T, bool)>);

/// A node from XML with the literals of its element, unless it needs a key. `keys` are as new.
pub fn from_literals<N: XmlNode, const ID: usize, const KEYS: usize>(
    mut keys: impl Wiring<N, ID>,
    _: PhantomData<Bound<Transient<N>, ID, KEYS>>,
) -> Option<(N, bool)> {
    let (mut inputs, mut seen) = (N::NO_INPUTS, [0; KEYS]);
    keys.wire(0, &mut Phase::Entry(&mut inputs, &mut seen)).ok()?;
    Some((N::build(inputs).ok()?, KEYS > 0))
}

pub trait AsShipped {
    fn maker(&self) -> Option<Maker>;
}

pub trait AsExact {
    fn maker(&self) -> Option<Maker>;
}

pub trait AsUnknown {
    fn maker(&self) -> Option<Maker> {
        None
    }
}

impl<T: Shipped> AsShipped for &&Candidate<T> {
    fn maker(&self) -> Option<Maker> {
        shipped(self.0())
    }
}

impl<T: Exact> AsExact for &Candidate<T> {
    fn maker(&self) -> Option<Maker> {
        exact(self.0())
    }
}

impl<T> AsUnknown for Candidate<T> {}

pub trait AsTree {
    fn is_tree(&self) -> bool {
        true
    }
}

pub trait AsAction {
    fn is_tree(&self) -> bool {
        false
    }
}

/// A box may have one.
impl<T: ?Sized> AsTree for &&PhantomData<Box<T>> {}

impl<T: Subtree> AsTree for &PhantomData<T> {}

impl<T> AsAction for PhantomData<T> {}

/// These two take what a [`Candidate`] has.
pub fn shipped<T: Shipped>(written: Option<(T, bool)>) -> Option<Maker> {
    let written = written.map(|(node, _)| node);
    Some(Rc::new(move |bench| Box::new(Ours(T::build(written.clone(), bench)))))
}

pub fn exact<T: Exact>(written: Option<(T, bool)>) -> Option<Maker> {
    let (written, false) = written? else { return None };
    Some(Rc::new(move |_| Box::new(Users(written.clone()))))
}
