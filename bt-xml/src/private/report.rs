//! What an observer is told that only trees from XML have.

use core::fmt::{self, Display, Formatter, Write};

use pleach_runtime::observe::Description;
use pleach_runtime::private::Probe;

use super::fault::Fault;
use super::lookup::Format;
use super::port::is_internal;
use crate::key::Key;

/// In characters. A path has thousands, and is shown on every tick.
const LONGEST_VALUE: usize = 120;

/// Tells an observer what the node at `row` has written, or the fault for which it is about to fail.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn checked<R: Reply>(reply: R, probe: impl Probe, row: u16) -> Option<R::Value> {
    reply
        .result(probe, row)
        .map_err(|fault| probe.describe(row, |description| description.reason(fault)))
        .ok()
}

/// What a method of a tree's keys gives.
pub trait Reply {
    type Value;

    fn result(self, probe: impl Probe, row: u16) -> Result<Self::Value, Fault>;
}

impl<T> Reply for Result<T, Fault> {
    type Value = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn result(self, _: impl Probe, _: u16) -> Self {
        self
    }
}

/// The reply of a method that writes keys, with a function that shows them.
pub struct Wrote<F>(pub Result<bool, Fault>, pub F);

impl<F: FnOnce(&mut Description<'_>)> Reply for Wrote<F> {
    type Value = bool;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn result(self, probe: impl Probe, row: u16) -> Result<bool, Fault> {
        self.0.inspect(|_| probe.describe(row, self.1))
    }
}

/// Leaves out a value whose type has neither `Display` nor `Debug`.
pub fn show<T>(
    description: &mut Description<'_>,
    name: &str,
    value: Option<&T>,
    shows: Option<Format<T>>,
) {
    if let (Some(value), Some(shows), false) = (value, shows, is_internal(name)) {
        description.value(name, Cut(&Shown(value, shows)));
    }
}

/// The name is put in braces, which tells it from a port's. That of an internal key begins with a space.
pub fn show_key<T>(
    description: &mut Description<'_>,
    name: &str,
    key: &Key<T>,
    shows: Option<Format<T>>,
) {
    if let (Some(value), Some(shows), false) = (key.get(), shows, name.starts_with(' ')) {
        description.value(&alloc::format!("{{{name}}}"), Cut(&Shown(value, shows)));
    }
}

struct Shown<'a, T>(&'a T, Format<T>);

impl<T> Display for Shown<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.1(self.0, f)
    }
}

/// Stops formatting at the limit, so that a long value costs no more than a short one.
struct Cut<'a>(&'a dyn Display);

impl Display for Cut<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut limited = Limited { f, room: Some(LONGEST_VALUE) };
        let written = write!(limited, "{}", self.0);
        if limited.room.is_none() { f.write_char('…') } else { written }
    }
}

struct Limited<'a, 'f> {
    f: &'a mut Formatter<'f>,
    room: Option<usize>,
}

impl Write for Limited<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|letter| {
            self.room = self.room.and_then(|room| room.checked_sub(1));
            self.room.map_or(Err(fmt::Error), |_| self.f.write_char(letter))
        })
    }
}
