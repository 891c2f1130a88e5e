//! One state of an exact node, whatever its type.

use std::any::Any;
use std::hash::{Hash, Hasher};

use pleach_runtime::{Children, Control, End, Status};

use super::children::Borrowed;
use super::{Bench, Exact, Shipped};
use crate::stage::Act;

pub trait Instance: Any {
    fn start(&mut self, bench: &mut Bench<'_>);
    fn step(&mut self, act: Act, bench: &mut Bench<'_>, children: &mut dyn Children<()>) -> Status;
    fn end(&mut self, bench: &mut Bench<'_>, how: End);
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

macro_rules! as_a_value {
    () => {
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
        step(&mut self.0, act, &mut (), &mut Borrowed(children))
    }

    fn end(&mut self, _: &mut Bench<'_>, how: End) {
        self.0.end(&mut (), how);
    }

    fn holds(&self) -> bool {
        self.0.holds()
    }

    as_a_value!();
}

impl<T: Shipped> Instance for Ours<T> {
    fn start(&mut self, bench: &mut Bench<'_>) {
        self.0.fill(bench);
        self.0.start(bench);
        self.0.drain(bench);
    }

    fn step(&mut self, act: Act, bench: &mut Bench<'_>, children: &mut dyn Children<()>) -> Status {
        Shipped::renew(&mut self.0, bench);
        let status = step(&mut self.0, act, bench, &mut Borrowed(children));
        self.0.drain(bench);
        status
    }

    fn end(&mut self, bench: &mut Bench<'_>, how: End) {
        self.0.end(bench, how);
        if T::START_CLEARS {
            self.0.start(bench);
            self.0.drain(bench);
        }
    }

    fn holds(&self) -> bool {
        self.0.holds()
    }

    as_a_value!();
}
