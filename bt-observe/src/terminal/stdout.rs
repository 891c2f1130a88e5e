//! What standard output can show.
//!
//! A crate for this would have every user build `libc` or `windows-sys`, though most print no trace.

use std::env;
use std::io::{self, IsTerminal};
use std::process::Command;

/// `None` where there is no terminal, or no `stty`, as on Windows.
#[inline]
pub(super) fn width() -> Option<usize> {
    let terminal = Some(io::stdout()).filter(|it| cfg!(unix) && it.is_terminal())?;
    let size = Command::new("stty").arg("size").stdin(terminal).output().ok()?;
    let (_rows, columns) = str::from_utf8(&size.stdout).ok()?.trim().split_once(' ')?;
    columns.parse().ok().filter(|&columns| columns > 0)
}

#[inline]
pub(super) fn has_color() -> bool {
    let variable = |name: &str| env::var(name).unwrap_or_default();
    // Windows' old console prints the codes as they are, and sets none of these.
    let is_able = !cfg!(windows)
        || ["WT_SESSION", "TERM_PROGRAM", "TERM"].iter().any(|name| !variable(name).is_empty());
    let is_refused = !variable("NO_COLOR").is_empty()
        || variable("CLICOLOR") == "0"
        || variable("TERM") == "dumb";
    !matches!(&*variable("CLICOLOR_FORCE"), "" | "0")
        || (io::stdout().is_terminal() && is_able && !is_refused)
}
