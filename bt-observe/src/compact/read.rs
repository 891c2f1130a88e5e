//! Turns a compact stream into a trace.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use pleach_runtime::observe::{Observer, Step};
use pleach_runtime::shape::{Kind, NodeId};

use super::fields::{Fields, Frame, frames};
use super::nodes::{Tree, Trees, version_of};
use super::*;
use crate::Trace;
use crate::json::check::check_number;
use crate::mark::{CauseKind, Mark};
use crate::recording::{Part, Recording};
use crate::tape::word::{self, Words};
use crate::tape::{Outline, Reader, Tape};

/// Whether these bytes have a piece of a compact stream.
pub(crate) fn is_in(bytes: &[u8]) -> bool {
    frames(bytes).any(|frame| version_of(&frame).is_some())
}

/// An earlier tree of which too little is described is left out.
pub(crate) fn read(stream: &[u8]) -> Result<Recording, String> {
    let mut trees = Trees::default();
    let Some(described) = frames(stream).filter_map(|frame| trees.hear(&frame)).last() else {
        let version = frames(stream).find_map(|frame| version_of(&frame)).unwrap_or(0);
        return Err(format!("the trace has format version {version}: update pleach to read it"));
    };
    let is_step = |frame: &Frame| trees.0.contains_key(&frame.mask) && step_of(frame).is_some();
    let latest = frames(stream).filter(is_step).last().map_or(described, |frame| frame.mask);

    // Each tree comes with the count of steps before its first.
    let (mut replays, mut steps) = (BTreeMap::new(), 0);
    replays.insert(latest, (None, Replay::new(&trees.0[&latest]).map(Some)?));
    for frame in frames(stream) {
        let Some(tree) = trees.0.get(&frame.mask) else { continue };
        let (first, replay) =
            replays.entry(frame.mask).or_insert_with(|| (None, Replay::new(tree).ok()));
        if let Some(replay) = replay {
            replay.hear(&frame, steps);
        }
        if step_of(&frame).is_some() {
            first.get_or_insert(steps);
            steps += 1;
        }
    }
    let mut replays = Vec::from_iter(replays);
    replays.retain(|&(id, (first, _))| id == latest || first.is_some());
    replays.sort_by_key(|&(_, (first, _))| first);
    let parts = replays.into_iter().filter_map(|(id, (_, replay))| Some(replay?.finish(id)));
    Ok(Recording::new(parts.collect(), latest.into()))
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
    /// How many frames have added to that tick.
    additions: u64,
    /// What is added to such numbers, which begin again after a reset.
    offset: u64,
    /// The count of all trees' steps, up to and with the latest of ours.
    steps: u64,
    starts: u64,
}

impl Replay {
    fn new(tree: &Tree) -> Result<Self, String> {
        let trace = Trace { name: tree.name.clone(), nodes: tree.nodes()?, ..Trace::default() };
        let nodes = trace.nodes.iter();
        let nodes = nodes.map(|it| Outline { parent: it.parent, kind: Kind::__named(&it.kind) });
        let reader = Reader::of_nodes(nodes.collect());
        Ok(Self { trace, reader, last: 0, additions: 0, offset: 0, steps: 0, starts: 1 })
    }

    fn finish(mut self, id: u16) -> Part {
        self.trace.ticks.extend(self.reader.flush());
        Part { id: id.into(), trace: self.trace, starts: self.starts }
    }

    /// A frame counts only if all of it makes sense. `steps` is the count of those before it.
    fn hear(&mut self, frame: &Frame, steps: u64) -> Option<()> {
        let mut fields = frame.fields();
        let (kind, number): (u64, u64) = (fields.number()?, fields.number()?);
        let mut tape = Tape(Vec::new());
        let mut offset = self.offset;
        // The recorder counts from 1 again after a reset, and after ticks of another tree.
        let (counts_anew, skipped) = (number <= self.last, steps - self.steps);
        self.steps = if step_of(frame).is_some() { steps + 1 } else { self.steps };
        let additions = if kind == MORE { self.additions + 1 } else { 0 };
        let sent_additions = read_additions(&mut fields).unwrap_or(0);
        match step_of(frame) {
            Some(Step::Halt) if fields.is_empty() => return None,
            Some(step) => {
                if counts_anew {
                    offset += self.last;
                }
                check_number(number).and(check_number(offset.saturating_add(number))).ok()?;
                if self.last > 0 && number == self.last + 1 && sent_additions > self.additions {
                    tape.annotation(&"recorder", &"a halt or a note after this tick was lost");
                }
                tape.renumber(offset + number);
                tape.tick(step);
                if counts_anew && skipped == 0 {
                    self.starts += 1;
                    let note = format!("the firmware started again, and this is its tick {number}");
                    tape.annotation(&"recorder", &note);
                }
                if skipped > 0 {
                    let note = format!("{skipped} ticks of another tree are left out");
                    tape.annotation(&"recorder", &note);
                }
            }
            None if kind == MORE && number == self.last && number > 0 => {}
            None => return None,
        }
        read_items(fields, self.trace.nodes.len(), &mut tape)?;
        (self.last, self.additions, self.offset) = (number, additions, offset);
        for tick in tape.0.into_iter().filter_map(|word| self.reader.read(word)) {
            self.trace.push(tick);
        }
        Some(())
    }
}

/// Takes the item [`ADDITIONS`], which comes first if at all.
fn read_additions(fields: &mut Fields<'_>) -> Option<u64> {
    let mut rest = fields.clone();
    rest.number().filter(|&item: &u64| item == ADDITIONS << TAG_BITS | OTHER)?;
    let count = rest.number()?;
    *fields = rest;
    Some(count)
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
            (OTHER, CRASH) => tape.0.push(word::CRASH),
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
