//! Why a tree was not loaded, kept without an allocator.

use core::fmt::{self, Debug, Display, Write};

/// Text in a buffer of `N` bytes. What does not fit is cut.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Text<const N: usize> {
    length: u8,
    bytes: [u8; N],
}

impl<const N: usize> Text<N> {
    pub fn of(text: impl Display) -> Self {
        let mut kept = Self { length: 0, bytes: [0; N] };
        // An error says no more than that the buffer is full.
        let _ = write!(kept, "{text}");
        kept
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..usize::from(self.length)]).unwrap_or_default()
    }
}

impl<const N: usize> Write for Text<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let start = usize::from(self.length);
        let room = text.len().min(N - start);
        let fits = (0..=room).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        self.bytes[start..start + fits].copy_from_slice(&text.as_bytes()[..fits]);
        self.length += fits as u8;
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl<const N: usize> Display for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// A node's name, short enough for two to fit in a [`Refusal`].
pub(crate) type Name = Text<88>;

/// Why a saved tree was not loaded. It prints as a sentence that names the nodes at fault.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Refusal {
    kind: RefusalKind,
    reason: Text<255>,
}

/// The cause of a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RefusalKind {
    /// A node that was running is no longer in the tree.
    Gone,
    /// A node that was running cannot be told from others like it.
    Ambiguous,
    /// A node that was running is of another kind or type now, or has other thresholds or children.
    Changed,
    /// A node that was running now lies under other parents.
    Moved,
    /// A step that was done now comes after the running one, or one that was to come before it.
    Reordered,
    /// What a node remembers as done may no longer be true of the steps that it has now.
    Replaced,
    /// A running node now needs something that was not saved, such as the deadline of a new `Timeout`.
    MissingState,
    /// The `Deserialize` of an action, a parameter or another of your values gave an error.
    Value,
    /// The tree has changed, but it is too large for that, or was saved in format 1.
    OtherTree,
    /// The tree was saved by a later release.
    Version,
    /// The data is not something that this tree could have saved.
    Damaged,
}

/// For the other packages of pleach.
pub fn refusal(kind: RefusalKind, reason: impl Display) -> Refusal {
    Refusal::new(kind, reason)
}

impl Refusal {
    #[cold]
    pub(crate) fn new(kind: RefusalKind, reason: impl Display) -> Self {
        Self { kind, reason: Text::of(reason) }
    }

    /// For the node of this `name`, which was running.
    pub(crate) fn running(kind: RefusalKind, name: &str, fate: impl Display) -> Self {
        Self::new(kind, format_args!("`{}` was running, but {fate}", Name::of(name)))
    }

    pub(crate) fn moved(name: &str) -> Self {
        let fate = "now lies under other parents, which leaves its state incomplete";
        Self::running(RefusalKind::Moved, name, fate)
    }

    pub(crate) fn impossible() -> Self {
        Self::new(RefusalKind::Damaged, "the saved state is impossible for this tree")
    }

    pub(crate) fn unless(is_possible: bool) -> Result<(), Self> {
        if is_possible { Ok(()) } else { Err(Self::impossible()) }
    }

    /// The cause, for a program to match on.
    pub const fn kind(&self) -> RefusalKind {
        self.kind
    }

    /// The reason, cut at 255 bytes.
    pub fn as_str(&self) -> &str {
        self.reason.as_str()
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Refusal").field(&self.kind).field(&self.as_str()).finish()
    }
}

impl core::error::Error for Refusal {}
