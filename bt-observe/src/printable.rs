//! Users' text, made safe to show.

use core::fmt::{self, Display, Formatter, Write};

/// What prints by calling `write`.
pub(crate) fn display<F: Fn(&mut Formatter<'_>) -> fmt::Result + Copy>(
    write: F,
) -> impl Display + Copy {
    #[derive(Clone, Copy)]
    struct FromFn<F>(F);

    impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for FromFn<F> {
        fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
            self.0(f)
        }
    }

    FromFn(write)
}

/// Writes `text`, but lets `write` decide what becomes of each character.
pub(crate) fn map_chars(text: impl Display, write: impl FnMut(char) -> fmt::Result) -> fmt::Result {
    struct EachChar<F>(F);

    impl<F: FnMut(char) -> fmt::Result> Write for EachChar<F> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().try_for_each(&mut self.0)
        }
    }

    write!(EachChar(write), "{text}")
}

/// Text on one line, with Rust's escapes for characters that act instead of showing.
#[derive(Clone, Copy)]
pub struct Printable<T>(pub T);

impl<T: Display> Display for Printable<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        map_chars(&self.0, |c| if acts(c) { c.escape_default().fmt(f) } else { f.write_char(c) })
    }
}

fn acts(c: char) -> bool {
    let breaks_line = matches!(c, '\u{2028}' | '\u{2029}');
    let turns_line = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_svg = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_control() || breaks_line || turns_line || breaks_svg
}
