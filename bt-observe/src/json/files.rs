//! Opening and saving files.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::fs;
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use super::lines::Lines;
use super::load::File;
use super::rotated::{relatives, rotated, staged};
use super::stream::{Origin, spare_heading};
use crate::printable::Printable;
use crate::{Trace, compact};

impl Trace {
    /// Opens a saved trace, or the stream of a [`FlightRecorder`](crate::FlightRecorder) or a
    /// [`CompactRecorder`](crate::CompactRecorder).
    ///
    /// A stream may be cut short, or still growing. The other files of its run are read with it,
    /// and ticks that are damaged become [gaps](Self::gaps).
    ///
    /// # Errors
    ///
    /// A file that is not a sound trace gives [`ErrorKind::InvalidData`], with one line on why.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let file = open_rotating(path)?;
        if !file.metadata()?.is_file() {
            return Self::read(file);
        }
        let own = Part::new(file)?;
        let Some(run) = own.run.clone() else {
            return match own.opening {
                Ok(opening) => opening.read_on(from_start(&own.file)?),
                Err(_) => (&own.file).rewind().and_then(|()| Self::read(own.file)),
            };
        };

        let parts =
            relatives(path).filter_map(|name| fs::File::open(name).and_then(Part::new).ok());
        let parts = parts.filter(|part| part.run == own.run);
        let (files, openings): (Vec<_>, Vec<_>) = parts.map(|it| (it.file, it.opening)).unzip();
        let opening = openings.into_iter().reduce(Result::or).ok_or(ErrorKind::NotFound)??;
        let mut lines = Lines::new(opening.trace, Some(run));
        files.iter().rev().try_for_each(|file| lines.read(from_start(file)?))?;
        lines.into_trace()
    }

    /// Reads one saved trace or one stream, with the errors of [`open`](Self::open).
    pub fn read(mut reader: impl Read) -> io::Result<Self> {
        let start = compact::Start::of(&mut reader)?;
        let mut text = decoded(start.bytes().chain(&mut reader));
        let refusal = match Opening::read(&mut text) {
            Ok(opening) => return opening.read_on(text),
            Err(refusal) => refusal,
        };
        drop(text);
        start.read_on(reader)?.ok_or(refusal)
    }

    /// Writes the trace to a file, as JSON.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let mut file = BufWriter::new(fs::File::create(path)?);
        serde_json::to_writer(&mut file, self)?;
        file.flush()
    }
}

/// What all the files of one recording have in common, if `path` is a flight recorder's.
pub fn run_of(path: &Path) -> Option<String> {
    let file = Some(path).filter(|path| path.is_file()).map(fs::File::open)?.ok()?;
    run_named_in(&file)
}

/// The files that are read with `path`, which is of this run.
pub fn files_of_run(path: &Path, run: &str) -> impl Iterator<Item = PathBuf> {
    relatives(path).filter(move |file| run_of(file).as_deref() == Some(run))
}

/// A file that may be part of a recording.
struct Part {
    file: fs::File,
    opening: io::Result<Opening>,
    run: Option<String>,
}

impl Part {
    fn new(file: fs::File) -> io::Result<Self> {
        let opening = Opening::read(&mut from_start(&file)?).or_else(|error| {
            let spare = lines_of(&file).find_map(|line| spare_heading(&line)).ok_or(error)?;
            Opening::read(&mut spare.as_bytes())
        });
        let is_trace = opening.as_ref().is_ok_and(|opening| !opening.is_stream);
        Ok(Self { run: if is_trace { None } else { run_named_in(&file) }, file, opening })
    }
}

/// The first value in a file: all of a trace, or the heading of a stream.
struct Opening {
    trace: Trace,
    is_stream: bool,
    run: Option<String>,
}

impl Opening {
    fn read(text: &mut impl BufRead) -> io::Result<Self> {
        if text.fill_buf()?.is_empty() {
            return Err(invalid("not a pleach trace: it is empty".into()));
        }
        let mut json = serde_json::Deserializer::from_reader(text);
        let mut file = File::read(&mut json).map_err(invalid)?;
        let (is_stream, run) = (file.is_stream(), file.run.take());
        if !is_stream {
            json.end().map_err(|error| invalid(format!("the trace has {error}")))?;
        }
        Ok(Self { trace: file.into_trace().map_err(invalid)?, is_stream, run })
    }

    fn read_on(self, text: impl BufRead) -> io::Result<Trace> {
        if !self.is_stream {
            return Ok(self.trace);
        }
        let mut lines = Lines::new(self.trace, self.run);
        lines.read(text)?;
        lines.into_trace()
    }
}

/// A recorder that is changing files, or was killed at it, has moved the old one and not the new.
fn open_rotating(path: &Path) -> io::Result<fs::File> {
    fs::File::open(path).or_else(|error| match error.kind() {
        ErrorKind::NotFound if staged(path).exists() => fs::File::open(rotated(path, 1)),
        _ => fs::File::open(path),
    })
}

/// Several lines name the run, so that a damaged name is outvoted.
fn run_named_in(file: &fs::File) -> Option<String> {
    const MOST_LINES: usize = 100;

    let from_first = lines_of(file).map(|line| Origin::of(&line).run).skip_while(Option::is_none);
    let names = from_first.take(MOST_LINES).flatten();
    let mut names = Vec::from_iter(names.take(3));
    let agreed = usize::from(names.len() == 3 && names[1] == names[2]);
    names.drain(..).nth(agreed).filter(|run| !run.is_empty())
}

fn lines_of(file: &fs::File) -> impl Iterator<Item = Vec<u8>> {
    from_start(file).into_iter().flat_map(|text| text.split(b'\n').map_while(Result::ok))
}

fn from_start(mut file: &fs::File) -> io::Result<impl BufRead> {
    file.rewind().map(|()| decoded(file))
}

fn decoded(reader: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytes::new(reader))
}

pub(crate) fn invalid(problem: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, Printable(problem).to_string())
}
