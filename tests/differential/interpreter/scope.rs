//! Bindings, parameters and handed children: all that a node finds by name.

use std::cell::RefCell;
use std::rc::Rc;

use super::Place;
use crate::stage::{Bound, Token};
use crate::trees::{Binding, Mode};

#[derive(PartialEq)]
pub(super) enum Value {
    Number(u32),
    Token(Token),
}

impl Value {
    /// What the node with this key would bind.
    pub(super) fn new(binding: Option<Binding>, key: usize, number: u32) -> Self {
        match binding.map(|binding| binding.mode) {
            Some(Mode::Ref | Mode::RefMut) => Self::Token(Token::make(key, number)),
            _ => Self::Number(number),
        }
    }
}

/// Empty outside the binding's scope.
pub(super) type Slot = Rc<RefCell<Option<Value>>>;

/// Where a handed child waits while no `Child` runs it.
pub(super) type Bench<'c> = Rc<RefCell<Option<Place<'c>>>>;

#[derive(Clone, Default)]
pub(super) struct Scope<'c> {
    /// Inner ones last.
    slots: Vec<(&'static str, Slot)>,
    pub(super) handed: Vec<Bench<'c>>,
    pub(super) parameter: Option<Binding>,
    /// Whether the tree is reached through a `with`.
    pub(super) borrows: bool,
}

impl Scope<'_> {
    pub(super) fn declare(&mut self, binding: Binding, slot: &Slot) {
        self.slots.push((binding.name, slot.clone()));
    }

    /// `changes` says whether the expression may change a `ref mut`.
    pub(super) fn read(&self, binding: Binding, changes: bool) -> u32 {
        let (_, slot) = self.slots.iter().rfind(|(name, _)| *name == binding.name).expect("a name");
        match slot.borrow_mut().as_mut().expect("a value in scope") {
            Value::Number(number) => *number,
            Value::Token(token) if changes && binding.mode == Mode::RefMut => token.bump(),
            Value::Token(token) => token.get(),
        }
    }
}
