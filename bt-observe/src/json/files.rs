//! Opening and saving files.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Seek, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use super::lines::Lines;
use super::load::Contents;
use super::rotated::{relatives, rotated, staged};
use super::stream::{Origin, heading_in};
use crate::printable::Printable;
use crate::recording::Recording;
use crate::{Trace, compact};

impl Trace {
    /// Opens a saved trace, or the stream of a [`FlightRecorder`](crate::FlightRecorder) or a
    /// [`CompactRecorder`](crate::CompactRecorder).
    ///
    /// A stream may be cut short, or still growing. The other files of its run are read with it,
    /// and ticks that are damaged become [gaps](Self::gaps). If the stream has several trees, this
    /// gives the one that ticked last in this file.
    ///
    /// # Errors
    ///
    /// A file that is not a sound trace gives [`ErrorKind::InvalidData`], with one line on why.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Recording::open(path.as_ref()).map(Recording::into_latest)
    }

    /// As [`open`](Self::open), but gives a trace for each tree, in the order of their first ticks.
    /// Each version of a mission that was reloaded counts as a tree.
    pub fn open_all(path: impl AsRef<Path>) -> io::Result<Vec<Self>> {
        Ok(Recording::open(path.as_ref())?.parts.into_iter().map(|part| part.trace).collect())
    }

    /// Reads one saved trace or one stream, with the errors of [`open`](Self::open).
    pub fn read(reader: impl Read) -> io::Result<Self> {
        Recording::read(reader).map(Recording::into_latest)
    }

    /// Writes the trace to a file, as JSON.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let mut file = BufWriter::new(File::create(path)?);
        serde_json::to_writer(&mut file, self)?;
        file.flush()
    }
}

impl Recording {
    /// As [`Trace::open`].
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut own = open_rotating(path)?;
        if !own.metadata()?.is_file() {
            return Self::read(own);
        }
        let refusal = match Opening::read(&mut from_start(&own)?) {
            Ok(opening) if !opening.is_stream => return Ok(Self::of(opening.trace)),
            opening => opening.err(),
        };
        let Some(run) = run_named_in(&own) else {
            return own.rewind().and_then(|()| Self::read(own));
        };

        // All are opened before any is read, since a recorder may be moving them.
        let files = relatives(path).filter_map(|name| Some((File::open(&name).ok()?, name)));
        let files = Vec::from_iter(files.filter(|it| run_named_in(&it.0).as_ref() == Some(&run)));
        let (mut lines, mut latest) = (Lines::new(Some(run.clone())), None);
        for (file, name) in files.iter().rev() {
            if let Ok(heading) = Opening::read(&mut from_start(file)?) {
                lines.describe(heading, false);
            }
            lines.read(from_start(file)?)?;
            latest = (name == path).then_some(lines.part).or(latest);
        }
        if !lines.has_a_heading() {
            return Err(refusal.unwrap_or(ErrorKind::NotFound.into()));
        }
        let (latest, files) = (latest.unwrap_or(lines.part), files.into_iter().map(|it| it.1));
        Ok(Self { run: Some(run), files: files.collect(), ..lines.finish(latest)? })
    }

    /// As [`Trace::read`].
    pub fn read(mut reader: impl Read) -> io::Result<Self> {
        /// More than the reader of JSON takes before it gives up on something else.
        const START: u64 = 1 << 15;
        /// How far a stream is looked for, behind damage or a boot log.
        const LOOKAHEAD: u64 = 1 << 24;

        let mut start = Vec::new();
        reader.by_ref().take(START).read_to_end(&mut start)?;
        let mut text = decoded(start.as_slice().chain(&mut reader));
        let refusal = match Opening::read(&mut text) {
            Ok(opening) if !opening.is_stream => return Ok(Self::of(opening.trace)),
            Ok(heading) => return heading.read_on(text),
            Err(refusal) => refusal,
        };
        drop(text);

        reader.by_ref().take(LOOKAHEAD).read_to_end(&mut start)?;
        if compact::is_in(&start) {
            return reader
                .read_to_end(&mut start)
                .and_then(|_| compact::read(&start).map_err(invalid));
        }
        let spares = start.split(|&byte| byte == b'\n').filter_map(heading_in);
        let mut spares = spares.filter_map(|mut text| Opening::read(&mut text).ok());
        let heading = spares.find(|it| it.is_stream).ok_or(refusal)?;
        heading.read_on(decoded(start.as_slice().chain(reader)))
    }
}

/// The first value in a file: all of a trace, or the heading of a stream.
pub(super) struct Opening {
    pub(super) trace: Trace,
    pub(super) part: usize,
    is_stream: bool,
    run: Option<String>,
}

impl Opening {
    pub(super) fn read(text: &mut impl BufRead) -> io::Result<Self> {
        if text.fill_buf()?.is_empty() {
            return Err(invalid("not a pleach trace: it is empty".into()));
        }
        let mut json = serde_json::Deserializer::from_reader(text);
        let mut file = Contents::read(&mut json).map_err(invalid)?;
        let (is_stream, run, part) = (file.is_stream(), file.run.take(), file.part.unwrap_or(0));
        if !is_stream {
            json.end().map_err(|error| invalid(format!("the trace has {error}")))?;
        }
        Ok(Self { trace: file.into_trace().map_err(invalid)?, part, is_stream, run })
    }

    fn read_on(mut self, text: impl BufRead) -> io::Result<Recording> {
        let mut lines = Lines::new(self.run.take());
        lines.describe(self, false);
        lines.read(text)?;
        let latest = lines.part;
        lines.finish(latest)
    }
}

/// A recorder that is changing files, or was killed at it, has moved the old one and not the new.
fn open_rotating(path: &Path) -> io::Result<File> {
    File::open(path).or_else(|error| match error.kind() {
        ErrorKind::NotFound if fs::exists(staged(path))? => File::open(rotated(path, 1)),
        _ => File::open(path),
    })
}

/// Several lines name the run, so that a name that may be damaged need not be believed.
pub(crate) fn run_named_in(file: &File) -> Option<String> {
    let lines = from_start(file).ok()?.split(b'\n').map_while(Result::ok);
    let mut naming = lines.map(|line| Origin::of(&line)).filter(|origin| origin.run.is_some());
    let first = naming.next()?;
    let sound = if first.is_altered { naming.find(|origin| !origin.is_altered) } else { None };
    sound.unwrap_or(first).run.filter(|run| !run.is_empty())
}

fn from_start(mut file: &File) -> io::Result<impl BufRead> {
    file.rewind().map(|()| decoded(file))
}

fn decoded(reader: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytes::new(reader))
}

pub(super) fn invalid(problem: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, Printable(problem).to_string())
}
