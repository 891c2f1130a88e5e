//! One state of an exact node, whatever its type.

use std::any::Any;
use std::hash::{Hash, Hasher};

use pleach_runtime::{Children, Control, End, Status};

use super::children::Borrowed;
use super::{Bench, Exact, Shipped};
use crate::stage::Act;

pub trait Instance: Any {
    fn renew(&mut self, bench: &Bench<'_>);
    fn start(&mut self, bench: &mut Bench<'_>);
    fn step(&mut self, act: Act, bench: &mut Bench<'_>, children: &mut dyn Children<()>) -> Status;
    /// Says whether a success stands for a skip, if that is known.
    fn end(&mut self, bench: &mut Bench<'_>, how: End) -> Option<bool>;
    fn holds(&self) -> bool;

    fn cloned(&self) -> Box<dyn Instance>;
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl PartialEq for dyn Instance {
    fn eq(&self, other: &Self) -> bool {
        self.equals(other)
    }
}

impl Eq for dyn Instance {}

impl Hash for dyn Instance {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.feed(hasher);
    }
}

#[derive(Clone, PartialEq)]
pub struct Users<T>(pub T);

#[derive(Clone, PartialEq)]
pub struct Ours<T>(pub T);

macro_rules! for_either {
    () => {
        fn renew(&mut self, bench: &Bench<'_>) {
            self.0.renew(|| bench.instance::<Self>().0);
        }

        fn holds(&self) -> bool {
            self.0.holds()
        }

        fn cloned(&self) -> Box<dyn Instance> {
            Box::new(self.clone())
        }

        fn equals(&self, other: &dyn Any) -> bool {
            other.downcast_ref() == Some(self)
        }

        fn feed(&self, mut hasher: &mut dyn Hasher) {
            self.0.hash(&mut hasher);
        }
    };
}

fn step<C, T>(node: &mut T, act: Act, cx: &mut C, children: &mut impl Children<C>) -> Status
where
    T: Control<C>,
{
    if act == Act::WindDown { node.wind_down(cx, children) } else { node.tick(cx, children) }
}

impl<T: Exact> Instance for Users<T> {
    fn start(&mut self, _: &mut Bench<'_>) {
        self.0.start(&mut ());
    }

    fn step(&mut self, act: Act, _: &mut Bench<'_>, children: &mut dyn Children<()>) -> Status {
        step(&mut self.0, act, &mut (), &mut Borrowed::new(children, &|_| (), &|| true))
    }

    fn end(&mut self, _: &mut Bench<'_>, how: End) -> Option<bool> {
        self.0.end(&mut (), how);
        None
    }

    for_either!();
}

impl<T: Shipped> Instance for Ours<T> {
    fn start(&mut self, bench: &mut Bench<'_>) {
        self.0.fill(bench);
        self.0.start(bench);
        self.0.drain(bench);
    }

    fn step(&mut self, act: Act, bench: &mut Bench<'_>, children: &mut dyn Children<()>) -> Status {
        self.0.update(bench);
        let (outer, is_open) = (bench.clone(), self.0.has_open_retries());
        if is_open {
            outer.world.will_retry(outer.node);
        }
        let exchange = |node: &mut dyn Any| {
            if let Some(node) = node.downcast_mut::<T>() {
                node.drain(&outer);
                node.update(&outer);
            }
        };
        let tries_again = || !is_open || outer.world.tries_again(outer.node);
        let status =
            step(&mut self.0, act, bench, &mut Borrowed::new(children, &exchange, &tries_again));
        self.0.drain(bench);
        status
    }

    fn end(&mut self, bench: &mut Bench<'_>, how: End) -> Option<bool> {
        self.0.end(bench, how);
        let was_skipped = self.0.was_skipped();
        if T::START_CLEARS {
            self.0.start(bench);
            self.0.drain(bench);
        }
        Some(was_skipped)
    }

    for_either!();
}
