//! The program rustfmt, with the settings that hold in a folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt, fs, thread};

use anyhow::{Context, Result, ensure};
use unicode_width::UnicodeWidthStr;

use crate::source::{line_ending, margin};

/// For a file that neither a manifest nor `rustfmt.toml` gives an edition.
const EDITION: &str = "2024";

pub struct Rustfmt {
    folder: PathBuf,
    edition: String,
    keeps_line_endings: bool,
    pub is_disabled: bool,
    pub style: Style,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub max_width: usize,
    pub tab_spaces: usize,
    pub hard_tabs: bool,
}

/// What rustfmt said, when it ran and failed.
#[derive(Debug)]
pub struct Refusal(String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rustfmt failed: {}", self.0.trim_end())
    }
}

impl Rustfmt {
    /// rustfmt finds its own settings, and is asked for them. The folder is an absolute path.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let settings: toml::Table =
            run(folder, &["--print-config", "current", "any.rs"], "")?.parse()?;
        let number = |name: &str| {
            let value = settings.get(name).and_then(toml::Value::as_integer);
            usize::try_from(value.unwrap_or(-1)).with_context(|| format!("rustfmt gave no {name}"))
        };
        let is_on = |name: &str| settings.get(name).and_then(toml::Value::as_bool) == Some(true);
        let style = Style {
            max_width: number("max_width")?,
            tab_spaces: number("tab_spaces")?.max(1),
            hard_tabs: is_on("hard_tabs"),
        };
        // rustfmt says 2015 where nothing is set.
        let own = settings.get("edition").and_then(toml::Value::as_str).filter(|&it| it != "2015");
        let edition = edition(folder).unwrap_or_else(|| own.unwrap_or(EDITION).to_owned());
        let keeps_line_endings =
            settings.get("newline_style").and_then(toml::Value::as_str) == Some("Auto");
        let is_disabled = is_on("disable_all_formatting");
        Ok(Self { folder: folder.to_owned(), edition, keeps_line_endings, is_disabled, style })
    }

    /// Formats a whole file, as `cargo fmt` would.
    pub fn format_file(&self, text: &str) -> Result<String> {
        // On standard input, rustfmt does not notice CRLF.
        let is_crlf = self.keeps_line_endings && line_ending(text, 0) == "\r\n";
        let formatted = self.format(text, if is_crlf { "newline_style=Windows" } else { "" })?;
        // It prints nothing for a file that it is told to skip.
        Ok(if formatted.is_empty() { text.to_owned() } else { formatted })
    }

    /// `settings` override the folder's, and are written as for `--config`.
    pub fn format(&self, text: &str, settings: &str) -> Result<String> {
        let mut arguments = vec!["--edition", &self.edition];
        if !settings.is_empty() {
            arguments.extend(["--config", settings]);
        }
        run(&self.folder, &arguments, text)
    }
}

impl Style {
    pub fn columns(self, line: &str) -> usize {
        line.split('\t').map(|run| run.width() + self.tab_spaces).sum::<usize>() - self.tab_spaces
    }

    /// Moves each line of a gap but the first, so that what began in column `from` begins in `to`.
    pub fn reindent(self, gap: &str, from: usize, to: usize) -> String {
        let mut lines = gap.split('\n');
        let mut moved = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            moved.truncate(moved.trim_end_matches([' ', '\t', '\r']).len());
            let indent = self.columns(margin(line)).saturating_sub(from) + to;
            moved += &format!("\n{}{}", " ".repeat(indent), &line[margin(line).len()..]);
        }
        moved
    }
}

/// The edition that `cargo fmt` would pass: the nearest package's, which may be its workspace's.
fn edition(folder: &Path) -> Option<String> {
    let mut manifests = folder.ancestors().filter_map(|folder| {
        fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse::<toml::Table>().ok()
    });
    manifests.find_map(|manifest| {
        let shared = manifest.get("workspace").and_then(|workspace| workspace.get("package"));
        let mut packages = [manifest.get("package"), shared].into_iter();
        packages.find_map(|package| Some(package?.get("edition")?.as_str()?.to_owned()))
    })
}

fn run(folder: &Path, arguments: &[&str], input: &str) -> Result<String> {
    let mut child = Command::new(env::var_os("RUSTFMT").unwrap_or_else(|| "rustfmt".into()))
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot run rustfmt, which `rustup component add rustfmt` installs")?;
    let stdin = child.stdin.take();
    let output = thread::scope(|scope| {
        // If rustfmt stops reading, its exit status tells why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    })?;
    ensure!(output.status.success(), Refusal(String::from_utf8_lossy(&output.stderr).into()));
    Ok(String::from_utf8(output.stdout)?)
}
