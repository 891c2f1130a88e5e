//! Opening and saving files.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use std::fs;
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use super::load::File;
use super::stream::{read_line, rotated};
use crate::Trace;
use crate::printable::Printable;
use crate::tick::Draft;

impl Trace {
    /// Opens a saved trace, or the stream of a [`FlightRecorder`](crate::FlightRecorder).
    ///
    /// A stream may be cut short, or still growing. Earlier ticks of its run, in the files that
    /// were rotated out beside it, are read too.
    ///
    /// # Errors
    ///
    /// A file that is not a sound trace gives [`ErrorKind::InvalidData`], with one line on why.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let newest = Source::new(fs::File::open(path)?)?;
        let Some(run) = newest.run.clone() else { return newest.read_after(None) };

        let mut parts = vec![(path.to_path_buf(), newest)];
        loop {
            let earlier = rotated(path, parts.len());
            match fs::File::open(&earlier).and_then(Source::new) {
                Ok(part) if part.run.as_ref() == Some(&run) => parts.push((earlier, part)),
                _ => break,
            }
        }
        let mut trace = None;
        for (name, part) in parts.into_iter().rev() {
            trace = Some(part.read_after(trace).map_err(|error| {
                if name == path {
                    return error;
                }
                io::Error::new(error.kind(), format!("in {}: {error}", name.display()))
            })?);
        }
        Ok(trace.unwrap_or_default())
    }

    /// Reads one saved trace or one stream, with the errors of [`open`](Self::open).
    pub fn read(reader: impl Read) -> io::Result<Self> {
        Source::new(reader)?.read_after(None)
    }

    /// Writes the trace to a file, as JSON.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let mut file = BufWriter::new(fs::File::create(path)?);
        serde_json::to_writer(&mut file, self)?;
        file.flush()
    }
}

/// A file whose first value has been read: all of a trace, or the heading of a stream.
struct Source<R> {
    trace: Trace,
    is_stream: bool,
    run: Option<String>,
    rest: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
}

impl<R: Read> Source<R> {
    fn new(reader: R) -> io::Result<Self> {
        let mut rest = BufReader::new(DecodeReaderBytes::new(reader));
        if rest.fill_buf()?.is_empty() {
            return Err(invalid("not a pleach trace: it is empty".into()));
        }
        let mut json = serde_json::Deserializer::from_reader(&mut rest);
        let mut file = File::read(&mut json).map_err(invalid)?;
        let (is_stream, run) = (file.is_stream(), file.run.take());
        if !is_stream {
            json.end().map_err(|error| invalid(format!("the trace has {error}")))?;
        }
        Ok(Self { trace: file.into_trace().map_err(invalid)?, is_stream, run, rest })
    }

    fn read_after(mut self, earlier: Option<Trace>) -> io::Result<Trace> {
        let mut trace = earlier.unwrap_or(self.trace);
        let (mut draft, mut line, mut number) = (Draft::default(), Vec::new(), 1);
        let mut is_last = !self.is_stream;
        while !is_last {
            self.rest.read_until(b'\n', &mut line)?;
            // The file may grow meanwhile, and the rest of a line is not a line.
            is_last = !line.ends_with(b"\n") || self.rest.fill_buf()?.is_empty();
            read_line(&mut trace, &mut draft, &line, number, is_last).map_err(invalid)?;
            line.clear();
            number += 1;
        }
        Ok(trace)
    }
}

fn invalid(problem: String) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, Printable(problem).to_string())
}
