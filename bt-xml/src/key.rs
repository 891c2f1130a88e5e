use core::fmt;
use core::hash::{Hash, Hasher};

/// One entry of an XML tree's blackboard: a value, or none yet.
///
/// ```
/// # use pleach_xml::Key;
/// let mut speed = Key::new();
/// speed.set(0.5);
/// assert_eq!(speed.get(), Some(&0.5));
/// assert_eq!(speed.take(), Some(0.5));
/// assert_eq!(speed.get(), None);
/// ```
#[derive(Clone, Copy)]
pub struct Key<T> {
    pub(crate) value: Option<T>,
    /// Readers keep the last count that they saw. It wraps around.
    pub(crate) writes: u32,
}

impl<T> Key<T> {
    /// A key that is not set.
    pub const fn new() -> Self {
        Self { value: None, writes: 0 }
    }

    /// The value, if the key is set.
    #[inline]
    pub const fn get(&self) -> Option<&T> {
        self.value.as_ref()
    }

    /// Writes the key. A running node that reads it has the new value before its next tick.
    #[inline]
    pub fn set(&mut self, value: T) {
        self.value = Some(value);
        self.writes = self.writes.wrapping_add(1);
    }

    /// Moves the value out, and leaves the key unset. A running node keeps the copy that it has.
    #[inline]
    pub const fn take(&mut self) -> Option<T> {
        self.value.take()
    }
}

impl<T> Default for Key<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: fmt::Debug> fmt::Debug for Key<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// Compares the values, however often they were written.
impl<T: PartialEq> PartialEq for Key<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq> Eq for Key<T> {}

impl<T: Hash> Hash for Key<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}
