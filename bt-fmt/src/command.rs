//! The command: which files to read, and what to do with the result.

use std::collections::hash_map::{Entry, HashMap};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result, ensure};
use similar::TextDiff;
use tempfile::NamedTempFile;
use walkdir::{DirEntry, WalkDir};

use crate::rustfmt::Rustfmt;
use crate::source::{Fault, last_line};
use crate::{file, find};

/// syn recurses for each operator of the longest expression that is allowed.
const STACK_BYTES: usize = 512 << 20;

/// Format the trees in Rust files
#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search. With --stdin, the file that the text is from [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Change nothing: print what would change, and fail if anything would
    #[arg(long)]
    check: bool,

    /// Format standard input, as the path - does, and print the result. A faulty tree is only a warning
    #[arg(long)]
    stdin: bool,

    /// Format the rest of each file too, with rustfmt
    #[arg(long)]
    rustfmt: bool,
}

impl Args {
    fn is_of_stdin(&self) -> bool {
        self.stdin || self.paths.iter().any(|path| path.as_os_str() == "-")
    }
}

/// Runs `pleach fmt`, and reports what goes wrong on standard error.
pub fn run(args: &Args) -> ExitCode {
    let mut run = Run { args, rustfmts: HashMap::new(), failed: false };
    let finished = thread::scope(|scope| {
        let worker =
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || run.all());
        worker.map(|worker| worker.join().is_ok())
    });
    match finished {
        Ok(finished) => run.failed |= !finished,
        Err(error) => run.report(Err(error.into())),
    }
    if run.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

struct Run<'a> {
    args: &'a Args,
    /// By folder.
    rustfmts: HashMap<PathBuf, Rustfmt>,
    failed: bool,
}

impl Run<'_> {
    fn all(&mut self) {
        if self.args.is_of_stdin() {
            let outcome = self.stdin();
            return self.report(outcome);
        }
        let here = [PathBuf::from(".")];
        for path in if self.args.paths.is_empty() { &here[..] } else { &self.args.paths } {
            for entry in WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_wanted)
            {
                let outcome = match entry {
                    Ok(entry) if entry.path().is_dir() => Ok(()),
                    Ok(entry) => {
                        self.file(entry.path()).context(entry.path().display().to_string())
                    }
                    Err(error) => Err(anyhow::anyhow!("{error}")),
                };
                self.report(outcome);
            }
        }
    }

    fn stdin(&mut self) -> Result<()> {
        ensure!(self.args.paths.len() <= 1, "--stdin formats one file, so give one path at most");
        let path = self.args.paths.first().filter(|path| path.as_os_str() != "-");
        let path = path.map_or(Path::new("<stdin>"), PathBuf::as_path);
        let text = io::read_to_string(io::stdin()).context("cannot read standard input")?;
        let formatted = self.format(path, &text)?;
        if !self.args.check {
            io::stdout().write_all(formatted.as_bytes())?;
        }
        Ok(())
    }

    fn file(&mut self, path: &Path) -> Result<()> {
        let text = fs::read_to_string(path)?;
        let formatted = self.format(path, &text)?;
        if !self.args.check && formatted != text {
            replace(path, &formatted)?;
        }
        Ok(())
    }

    /// Reports the trees that are left, and with `--check` the differences.
    fn format(&mut self, path: &Path, original: &str) -> Result<String> {
        let (mark, mut text) = original.split_at(3 * usize::from(original.starts_with('\u{feff}')));
        let whole;
        if self.args.rustfmt {
            whole = self.rustfmt(path)?.format_file(text)?;
            text = &whole;
        }
        let mut formatted = text.to_owned();
        if find::may_have_calls(text) && !self.rustfmt(path)?.is_disabled {
            let result = file::format(text, self.rustfmt(path)?, file::compiles)?;
            // Places are those in the file as the user will next see it.
            let (seen, faults) = match self.args.check {
                true => (text, &result.faults_before),
                false => (result.text.as_str(), &result.faults),
            };
            faults.iter().for_each(|fault| self.report_fault(path, seen, fault));
            formatted = result.text;
        }
        let formatted = [mark, &formatted].concat();
        if self.args.check && formatted != original {
            self.failed = true;
            let name = path.display().to_string();
            let diff = TextDiff::from_lines(original, &formatted);
            // A reader that has gone changes nothing about the exit status.
            let _ = diff.unified_diff().header(&name, &name).to_writer(io::stdout());
        }
        Ok(formatted)
    }

    fn rustfmt(&mut self, file: &Path) -> Result<&Rustfmt> {
        let file = path::absolute(file)?;
        // An editor may name a file whose folder is yet to be made.
        let folder = file.ancestors().find(|it| it.is_dir()).context("no such folder")?;
        Ok(match self.rustfmts.entry(folder.canonicalize()?) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let rustfmt = Rustfmt::in_folder(new.key())?;
                new.insert(rustfmt)
            }
        })
    }

    fn report_fault(&mut self, path: &Path, text: &str, Fault { offset, message }: &Fault) {
        let before = text.get(..*offset).unwrap_or(text);
        let (line, column) =
            (before.matches('\n').count() + 1, last_line(before).chars().count() + 1);
        // An editor throws away all that a command prints if it fails.
        let fails = self.args.check || !self.args.is_of_stdin();
        let (level, path) = (if fails { "error" } else { "warning" }, path.display());
        let _ = writeln!(io::stderr(), "{level}: {path}:{line}:{column}: not formatted: {message}");
        self.failed |= fails;
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            self.failed = true;
        }
    }
}

/// Writes beside the file and then renames, so that a full disk leaves the file as it was.
fn replace(path: &Path, text: &str) -> Result<()> {
    let path = path.canonicalize()?;
    // Renaming would get round a file that is read-only.
    let permissions = File::options().write(true).open(&path)?.metadata()?.permissions();
    let mut new = NamedTempFile::new_in(path.parent().context("it is in no folder")?)?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(permissions)?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}

/// A search passes over links, hidden files, and what cargo has built or vendored.
fn is_wanted(entry: &DirEntry) -> bool {
    let path = entry.path();
    let is_ours = if entry.file_type().is_dir() {
        !["CACHEDIR.TAG", ".cargo-checksum.json"].iter().any(|mark| path.join(mark).exists())
    } else {
        entry.file_type().is_file() && path.extension().is_some_and(|it| it == "rs")
    };
    entry.depth() == 0 || (is_ours && !entry.file_name().as_encoded_bytes().starts_with(b"."))
}
