//! As much of JSON as the page needs, which does without the feature `serde`.

use core::fmt::{self, Display, Formatter, Write};

use crate::printable::{Printable, map_chars};

pub fn list<T>(
    f: &mut Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    f.write_char('[')?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            f.write_char(',')?;
        }
        write(f, item)?;
    }
    f.write_char(']')
}

/// A JSON string that cannot end the `<script>` around it.
pub struct Quoted<T>(pub T);

impl<T: Display> Display for Quoted<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        map_chars(Printable(&self.0), |c| match c {
            '"' | '\\' => write!(f, "\\{c}"),
            '<' => f.write_str("\\u003c"),
            _ => f.write_char(c),
        })?;
        f.write_char('"')
    }
}
