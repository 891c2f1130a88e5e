//! What trees bind.

use std::cell::RefCell;

use pleach::{Action, Status};
use serde::{Deserialize, Serialize};

/// A number below four, in one of the two types that carry it.
pub trait Bound {
    /// `key` is that of the node that binds it.
    fn make(key: usize, number: u32) -> Self;
}

impl Bound for u32 {
    fn make(_: usize, number: u32) -> Self {
        number
    }
}

/// A value that is not `Copy`, and whose life is written in the [`Ledger`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Token {
    key: usize,
    number: u32,
}

impl Bound for Token {
    fn make(key: usize, number: u32) -> Self {
        LEDGER.with_borrow_mut(|ledger| ledger.made.push((key, number)));
        Self { key, number }
    }
}

impl Token {
    pub fn get(&self) -> u32 {
        self.number
    }

    pub fn bump(&mut self) -> u32 {
        self.number = (self.number + 1) % 4;
        self.number
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        LEDGER.with_borrow_mut(|ledger| ledger.dropped.push((self.key, self.number)));
    }
}

/// The key and the number of each token that has been made or dropped.
#[derive(Debug, Default, PartialEq)]
pub struct Ledger {
    pub made: Vec<(usize, u32)>,
    pub dropped: Vec<(usize, u32)>,
}

thread_local! {
    /// A drop has no context to report to.
    static LEDGER: RefCell<Ledger> = RefCell::default();
}

impl Ledger {
    /// All since the last call. The language leaves some of the order of drops open.
    pub fn take() -> Self {
        let mut ledger = LEDGER.take();
        ledger.dropped.sort_unstable();
        ledger
    }
}

/// An action whose context is a binding. It takes so many ticks.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tend(pub u32);

impl Action<Token> for Tend {
    fn tick(&mut self, token: &mut Token) -> Status {
        token.bump();
        self.0 -= 1;
        if self.0 == 0 { Status::Success } else { Status::Running }
    }
}
