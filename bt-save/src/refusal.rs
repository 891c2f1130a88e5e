//! Why a tree was not loaded, kept without an allocator.

use core::fmt::{self, Debug, Display, Write};

/// Text in a buffer of `N` bytes. What does not fit is cut.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Text<const N: usize> {
    length: u8,
    bytes: [u8; N],
}

impl<const N: usize> Text<N> {
    pub(super) fn of(text: impl Display) -> Self {
        let mut kept = Self { length: 0, bytes: [0; N] };
        // An error says no more than that the buffer is full.
        let _ = write!(kept, "{text}");
        kept
    }

    /// `None` if it would be cut.
    pub(super) fn whole(text: &str) -> Option<Self> {
        (text.len() <= N).then(|| text.into())
    }

    pub(super) fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..usize::from(self.length)]).unwrap_or_default()
    }
}

impl<const N: usize> From<&str> for Text<N> {
    fn from(text: &str) -> Self {
        let mut kept = Self { length: 0, bytes: [0; N] };
        let _ = kept.write_str(text);
        kept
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
pub(super) type Name = Text<88>;

/// Why a saved tree was not loaded. It prints as a sentence that names the nodes at fault.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Refusal(Text<255>);

impl Refusal {
    #[cold]
    pub(super) fn new(reason: impl Display) -> Self {
        Self(Text::of(reason))
    }

    pub(super) fn impossible() -> Self {
        Self(Text::from("the saved state is impossible for this tree"))
    }

    pub(super) fn unless(is_possible: bool) -> Result<(), Self> {
        if is_possible { Ok(()) } else { Err(Self::impossible()) }
    }

    /// The same, as the error of a format.
    pub(super) fn raise<E: serde::de::Error>(self) -> E {
        E::custom(self)
    }

    /// The reason, cut at 255 bytes.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

impl Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Refusal").field(&self.as_str()).finish()
    }
}

impl serde::de::StdError for Refusal {}

impl serde::de::Error for Refusal {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

impl serde::ser::Error for Refusal {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

/// An element that the format cannot do without.
pub(super) fn required<T, E: serde::de::Error>(element: Option<T>) -> Result<T, E> {
    element.ok_or_else(|| Refusal::impossible().raise())
}
