use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pleach::observe::Trace;

use crate::recording::Recording;

/// Open a recorded run in the browser, or write its page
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
    // It is kept, since the browser reads it after this program has ended.
    let (file, path) =
        tempfile::Builder::new().prefix("pleach-").suffix(".html").tempfile()?.keep()?;
    write_page(file, trace).with_context(|| path.display().to_string())?;
    writeln!(io::stdout(), "{}", path.display())?;
    ensure!(open::that(&path).is_ok(), "no browser started: open {} yourself", path.display());
    Ok(())
}

fn write_page(writer: impl Write, trace: &Trace) -> io::Result<()> {
    let mut writer = BufWriter::new(writer);
    write!(writer, "{}", trace.html())?;
    writer.flush()
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    fs::canonicalize(one).is_ok_and(|one| fs::canonicalize(other).is_ok_and(|other| one == other))
}
