//! How generated code finds out whether an `@` node is exact.
//!
//! It calls `(&&&Candidate(..)).maker()`, and the trait with the most references that fits the type wins.

use std::rc::Rc;

use super::instance::{Ours, Users};
use super::{Bench, Exact, Instance, Shipped};

/// Builds a node.
pub type Maker = Rc<dyn Fn(&Bench<'_>) -> Box<dyn Instance>>;

/// Has the node as the tree writes it, unless its arguments are computed. Only an exact one is built.
pub struct Candidate<T>(pub fn() -> Option<T>);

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
        let written = self.0();
        Some(Rc::new(move |bench| Box::new(Ours(T::build(written.clone(), bench)))))
    }
}

impl<T: Exact> AsExact for &Candidate<T> {
    fn maker(&self) -> Option<Maker> {
        let written = self.0()?;
        Some(Rc::new(move |_| Box::new(Users(written.clone()))))
    }
}

impl<T> AsUnknown for Candidate<T> {}
