use std::cmp::Reverse;
use std::env;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pleach::observe::Trace;

use crate::recording::Recording;

const PAGE_PREFIX: &str = "pleach-view-";
const RANDOM_LETTERS: usize = 10;
const MOST_PAGES: usize = 10;

/// Open a recorded run in the browser, or write its page
///
/// On Linux, the last ten pages are kept in ~/pleach-pages, since a browser from a snap cannot read /tmp.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    recording: Recording,

    /// Write the page here, or with - to standard output, instead of opening it
    #[arg(short, long, value_name = "PAGE")]
    output: Option<PathBuf>,
}

pub fn run(Args { recording, output }: Args) -> Result<()> {
    let mut trace = recording.load()?;
    if let Some(numbers) = recording.ticks {
        trace.retain(numbers);
    }
    match output {
        Some(path) if path.as_os_str() == "-" => Ok(write_page(io::stdout().lock(), &trace)?),
        Some(path) => {
            let name = path.display();
            ensure!(!is_same_file(&path, &recording.file), "{name}: that is the recording itself");
            let written = File::create(&path).and_then(|file| write_page(file, &trace));
            written.with_context(|| name.to_string())
        }
        None => open_page(&trace),
    }
}

fn open_page(trace: &Trace) -> Result<()> {
    let mut names = tempfile::Builder::new();
    names.prefix(PAGE_PREFIX).rand_bytes(RANDOM_LETTERS).suffix(".html");
    let at_home = folder_at_home().and_then(|folder| names.tempfile_in(folder).ok());
    // It is kept, since the browser reads it after this program has ended.
    let (file, path) = at_home.map_or_else(|| names.tempfile(), Ok)?.keep()?;
    write_page(file, trace).with_context(|| path.display().to_string())?;
    writeln!(io::stdout(), "{}", path.display())?;
    ensure!(open::that(&path).is_ok(), "no browser started: open {} yourself", path.display());
    Ok(())
}

/// A browser from a snap, as on Ubuntu, can read neither `/tmp` nor a hidden folder.
fn folder_at_home() -> Option<PathBuf> {
    let home = env::home_dir().filter(|home| cfg!(target_os = "linux") && home.is_dir())?;
    let folder = home.join("pleach-pages");
    fs::create_dir_all(&folder).ok()?;
    _ = remove_old_pages(&folder);
    Some(folder)
}

/// Leaves room for one more. A page that the user has renamed is theirs.
fn remove_old_pages(folder: &Path) -> io::Result<()> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        let random =
            name.to_str().and_then(|it| it.strip_prefix(PAGE_PREFIX)?.strip_suffix(".html"));
        if random.is_some_and(|random| random.len() == RANDOM_LETTERS) {
            pages.push((Reverse(entry.metadata()?.modified()?), entry.path()));
        }
    }
    pages.sort();
    pages.iter().skip(MOST_PAGES - 1).try_for_each(|(_, page)| fs::remove_file(page))
}

fn write_page(writer: impl Write, trace: &Trace) -> io::Result<()> {
    let mut writer = BufWriter::new(writer);
    write!(writer, "{}", trace.html())?;
    writer.flush()
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}
