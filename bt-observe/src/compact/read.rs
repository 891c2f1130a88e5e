//! Turns a compact stream into a trace.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;
use std::io::{self, Read};

use pleach_runtime::observe::{Observer, Step};
use pleach_runtime::shape::NodeId;

use super::fields::{Fields, Frame, frames};
use super::nodes::{Trees, version_of};
use super::*;
use crate::Trace;
use crate::json::check::check_number;
use crate::json::files::invalid;
use crate::mark::{CauseKind, Mark};
use crate::tape::word::Words;
use crate::tape::{Reader, Tape};

/// The first bytes of an input, kept while it is tried as JSON.
pub(crate) struct Start(Vec<u8>);

impl Start {
    /// More than the reader of JSON takes before it gives up.
    const LENGTH: u64 = 1 << 15;
    /// How far a stream is looked for. A boot log may come first.
    const LOOKAHEAD: u64 = 1 << 24;

    pub(crate) fn of(reader: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        reader.take(Self::LENGTH).read_to_end(&mut bytes).map(|_| Self(bytes))
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Gives `None` if the input is not a compact stream.
    pub(crate) fn read_on(self, mut rest: impl Read) -> io::Result<Option<Trace>> {
        let mut stream = self.0;
        rest.by_ref().take(Self::LOOKAHEAD).read_to_end(&mut stream)?;
        if !frames(&stream).any(|frame| version_of(&frame).is_some()) {
            return Ok(None);
        }
        rest.read_to_end(&mut stream)?;
        read(&stream).map(Some).map_err(invalid)
    }
}

/// A trace has one tree, so this reads the last that ticked.
fn read(stream: &[u8]) -> Result<Trace, String> {
    let mut trees = Trees::default();
    let Some(described) = frames(stream).filter_map(|frame| trees.hear(&frame)).last() else {
        let version = frames(stream).find_map(|frame| version_of(&frame)).unwrap_or(0);
        return Err(format!("the trace has format version {version}: update pleach to read it"));
    };
    let steps =
        || frames(stream).filter(|it| trees.0.contains_key(&it.mask) && step_of(it).is_some());
    let id = steps().last().map_or(described, |frame| frame.mask);
    let tree = &trees.0[&id];
    let trace = Trace { name: tree.name.clone(), nodes: tree.nodes()?, ..Trace::default() };

    let reader = Reader::with_parents(trace.nodes.iter().map(|node| node.parent).collect());
    let mut replay = Replay { trace, reader, last: 0, offset: 0, skipped: 0 };
    for frame in frames(stream) {
        if frame.mask == id {
            replay.hear(&frame);
        } else if trees.0.contains_key(&frame.mask) && step_of(&frame).is_some() {
            replay.skipped += 1;
        }
    }
    replay.trace.ticks.extend(replay.reader.flush());
    Ok(replay.trace)
}

fn step_of(frame: &Frame) -> Option<Step> {
    match frame.fields().number()? {
        TICK => Some(Step::Tick),
        WIND_DOWN => Some(Step::WindDown),
        HALT => Some(Step::Halt),
        _ => None,
    }
}

struct Replay {
    trace: Trace,
    reader: Reader,
    /// The firmware's number for the latest tick.
    last: u64,
    /// What is added to such numbers, which begin again after a reset.
    offset: u64,
    /// Ticks of other trees, since the latest of ours.
    skipped: u64,
}

impl Replay {
    /// A frame counts only if all of it makes sense.
    fn hear(&mut self, frame: &Frame) -> Option<()> {
        let mut fields = frame.fields();
        let (kind, number): (u64, u64) = (fields.number()?, fields.number()?);
        let mut tape = Tape(Vec::new());
        let mut offset = self.offset;
        match step_of(frame) {
            Some(Step::Halt) if fields.is_empty() => return None,
            Some(step) => {
                let is_restart = number <= self.last;
                if is_restart {
                    offset += self.last + 1;
                }
                check_number(number).and(check_number(offset.saturating_add(number))).ok()?;
                tape.renumber(offset + number);
                tape.tick(step);
                if is_restart {
                    let note = format!("the firmware started again, and this is its tick {number}");
                    tape.annotation(&"recorder", &note);
                }
                if self.skipped > 0 {
                    let note = format!("{} ticks of another tree are left out", self.skipped);
                    tape.annotation(&"recorder", &note);
                }
            }
            None if kind == MORE && number == self.last && number > 0 => {}
            None => return None,
        }
        read_items(fields, self.trace.nodes.len(), &mut tape)?;
        (self.last, self.offset, self.skipped) = (number, offset, 0);
        for tick in tape.0.into_iter().filter_map(|word| self.reader.read(word)) {
            self.trace.push(tick);
        }
        Some(())
    }
}

fn read_items(mut fields: Fields<'_>, node_count: usize, tape: &mut Tape<Vec<u32>>) -> Option<()> {
    let node = |index: u64| (index < node_count as u64).then(|| NodeId::new(index as u32));
    let mut by = None;
    while !fields.is_empty() {
        let item: u64 = fields.number()?;
        match (item % (1 << TAG_BITS), item >> TAG_BITS) {
            (BY, index) => by = Some(node(index)?),
            (OTHER, TIME) => {
                let (seconds, rest): (u64, u64) = (fields.number()?, fields.number()?);
                let rest = (rest >> 2).checked_mul((*UNITS.get(rest as usize % 4)?).into())?;
                tape.time(Duration::from_secs(seconds).saturating_add(Duration::from_nanos(rest)));
            }
            (OTHER, LABEL) => tape.label(node(fields.number()?)?, &fields.text()?),
            (OTHER, NOTE) => tape.note(node(fields.number()?)?, &fields.text()?),
            (OTHER, REASON) => tape.reason(node(fields.number()?)?, &fields.text()?),
            (OTHER, VALUE) => tape.value(node(fields.number()?)?, fields.text()?, &fields.text()?),
            (OTHER, ANNOTATION) => tape.annotation(&fields.text()?, &fields.text()?),
            (OTHER, CAUSE) => {
                let (decider, kind): (_, usize) = (node(fields.number()?)?, fields.number()?);
                if let Some(cause) = CauseKind::ALL.get(kind)?.cause(node(fields.number()?)) {
                    tape.cause(decider, cause);
                }
            }
            (OTHER, _) => return None,
            (mark, index) => tape.event(node(index)?, Mark::ALL[mark as usize].event(by.take())),
        }
    }
    Some(())
}

impl Words for Vec<u32> {
    fn push(&mut self, word: u32) {
        Self::push(self, word);
    }

    fn longest_text(&self) -> usize {
        usize::MAX
    }
}
