//! What standard output can show.

#[cfg(not(windows))]
use std::io::{self, IsTerminal};

/// A crate for this would have every user build `libc`, whether or not they print a trace.
#[cfg(not(windows))]
pub(super) fn width() -> Option<usize> {
    let terminal = Some(io::stdout()).filter(IsTerminal::is_terminal)?;
    let size = std::process::Command::new("stty").arg("size").stdin(terminal).output().ok()?;
    let (_rows, columns) = str::from_utf8(&size.stdout).ok()?.trim().split_once(' ')?;
    columns.parse().ok().filter(|&columns| columns > 0)
}

#[cfg(not(windows))]
pub(super) fn has_color() -> bool {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let is_refused = !variable("NO_COLOR").is_empty()
        || variable("CLICOLOR") == "0"
        || variable("TERM") == "dumb";
    !matches!(&*variable("CLICOLOR_FORCE"), "" | "0") || (io::stdout().is_terminal() && !is_refused)
}

#[cfg(windows)]
pub(super) use console::colors_enabled as has_color;

#[cfg(windows)]
pub(super) fn width() -> Option<usize> {
    console::Term::stdout().size_checked().map(|(_, columns)| columns.into())
}
