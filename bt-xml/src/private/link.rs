//! A key, as a port reaches it.

use pleach_runtime::observe::Description;

use super::conversion::Convert;
use super::lookup::Format;
use super::report::{show, show_key};
use crate::key::Key;

/// `V` is the port's type. Each `None` is for a value that does not fit, and that stays where it is.
pub trait Link<V> {
    fn writes(&self) -> u32;
    fn is_set(&self) -> bool;
    fn copy(&self) -> Option<V>;
    fn take(&mut self) -> Option<V>;
    fn give(&mut self, field: &mut Option<V>) -> Option<()>;
    /// Shows its value as that of the port, and under its own name.
    fn show(&self, description: &mut Description<'_>, port: &str, name: &str);
}

pub(super) struct Typed<'a, T, I, O> {
    pub key: &'a mut Key<T>,
    pub inward: I,
    pub outward: O,
    pub shows: Option<Format<T>>,
}

impl<T, V, I: Convert<T, V>, O: Convert<V, T>> Link<V> for Typed<'_, T, I, O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn writes(&self) -> u32 {
        self.key.writes
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_set(&self) -> bool {
        self.key.value.is_some()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy(&self) -> Option<V> {
        self.inward.copy(self.key.get()?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self) -> Option<V> {
        self.inward.take(&mut self.key.value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn give(&mut self, field: &mut Option<V>) -> Option<()> {
        self.key.set(self.outward.take(field)?);
        Some(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn show(&self, description: &mut Description<'_>, port: &str, name: &str) {
        show(description, port, self.key.get(), self.shows);
        show_key(description, name, self.key, self.shows);
    }
}
