//! Reading the lines of a stream. A line that is damaged costs its own tick, and no other.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::io::{self, BufRead};

use super::check::{check_number, check_tick};
use super::checksum::{checksum_of, is_intact};
use super::files::{Opening, invalid};
use super::load::inconsistent;
use super::stream::{Origin, heading_in};
use super::tick::StoredTick;
use crate::recording::{Part, Recording};
use crate::tick::Draft;
use crate::{Tick, Trace};

#[derive(Default)]
pub(super) struct Lines {
    run: Option<String>,
    parts: BTreeMap<usize, PartSoFar>,
    /// The part of the latest line.
    pub(super) part: usize,
    draft: Draft,
    first_damage: Option<String>,
}

/// Where a heading is damaged, ticks come before their tree is known.
#[derive(Default)]
struct PartSoFar {
    tree: Option<Trace>,
    is_tree_intact: bool,
    ticks: Trace,
    /// The highest number that a tick is known to have had, whether or not it could be read.
    last_tick: u64,
}

impl Lines {
    pub(super) fn new(run: Option<String>) -> Self {
        Self { run, ..Self::default() }
    }

    /// A heading that is not known to be intact serves until one comes that is.
    pub(super) fn describe(&mut self, heading: Opening, is_intact: bool) {
        self.part = heading.part;
        let part = self.parts.entry(heading.part).or_default();
        if part.tree.is_none() || is_intact {
            (part.tree, part.is_tree_intact) = (Some(heading.trace), is_intact);
        }
    }

    /// Adds the ticks of one file.
    pub(super) fn read(&mut self, mut file: impl BufRead) -> io::Result<()> {
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            file.read_until(b'\n', &mut line)?;
            // The file may grow meanwhile, and the rest of a line is not a line.
            let is_last = !line.ends_with(b"\n") || file.fill_buf()?.is_empty();
            // A loss of power leaves holes of zeros.
            let after_zeros = line.rsplit(|&byte| byte == 0).next().unwrap_or_default();
            if let Err(problem) = self.read_tick(after_zeros.trim_ascii(), is_last) {
                let origin = Origin::of(&line);
                if !origin.is_heading() {
                    heading_in(&line).into_iter().for_each(|text| self.read_heading(text));
                    self.parts.entry(self.part).or_default().last_tick += 1;
                    self.first_damage.get_or_insert_with(|| format!("{problem} at line {number}"));
                } else if origin.run == self.run || number == 1 {
                    self.read_heading(&line);
                } else {
                    return Err(invalid(format!(
                        "another run begins at line {number}: split the file there"
                    )));
                }
            }
            if is_last {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn has_a_heading(&self) -> bool {
        self.parts.values().any(|part| part.tree.is_some())
    }

    /// Where damage is all that there is, it is an error.
    pub(super) fn finish(self, latest: usize) -> io::Result<Recording> {
        let (mut parts, mut damage) = (Vec::new(), self.first_damage);
        for (id, part) in self.parts {
            let Some(mut trace) = part.tree else { continue };
            trace.ticks = part.ticks.ticks;
            trace.ticks.retain(|tick| {
                let checked = check_tick(tick, 0, trace.nodes.len()).map_err(inconsistent);
                checked.map_err(|problem| _ = damage.get_or_insert(problem)).is_ok()
            });
            trace.dropped_until = Some(part.last_tick).filter(|&it| it > trace.last_number());
            parts.push(Part { id, trace, starts: 1 });
        }
        if parts.iter().any(|part| !part.trace.ticks.is_empty()) {
            parts.retain(|part| !part.trace.ticks.is_empty());
        } else if let Some(problem) = damage {
            return Err(invalid(problem));
        }
        Ok(Recording::new(parts, latest))
    }

    fn read_heading(&mut self, text: &[u8]) {
        if let Ok(heading) = Opening::read(&mut &*text) {
            self.describe(heading, is_intact(text));
        }
    }

    fn read_tick(&mut self, line: &[u8], is_last: bool) -> Result<(), String> {
        let damaged = |problem: &str| format!("the trace is cut short or damaged: {problem}");
        let stored: StoredTick<'_> = match serde_json::from_slice(line) {
            Ok(stored) => stored,
            // The program was stopped while it wrote.
            Err(error) if error.is_eof() && (is_last || line.is_empty()) => return Ok(()),
            Err(error) => {
                let error = error.to_string();
                return Err(damaged(error.rsplit_once(" at line ").map_or(&*error, |it| it.0)));
            }
        };
        // A tool may have saved the same tick with other spaces or escapes.
        if stored.crc.as_ref().is_some_and(|crc| !is_intact(line) && *crc != checksum_of(&stored)) {
            return Err(damaged("a checksum is wrong"));
        }
        let tick =
            stored.load(&mut self.draft).map_err(|it| inconsistent(format!("a tick {it}")))?;
        check_number(tick.number()).map_err(inconsistent)?;

        let id = stored.part.unwrap_or(0);
        if stored.heading.is_some() && !self.parts.get(&id).is_some_and(|it| it.is_tree_intact) {
            heading_in(line).into_iter().for_each(|text| self.read_heading(text));
        }
        self.part = id;
        let part = self.parts.entry(id).or_default();
        part.last_tick = tick.number();
        // Whatever follows it, it has ended after all.
        part.ticks.ticks.pop_if(|last| last.is_stuck() && last.number() <= tick.number());
        if !stored.dropped {
            part.place(tick, stored.crc.is_some());
        }
        Ok(())
    }
}

impl PartSoFar {
    /// Of two ticks without checksums that are out of order, one has a damaged number. It is the
    /// earlier if the later fits a gap before that.
    fn place(&mut self, tick: Tick, has_checksum: bool) {
        let ticks = &mut self.ticks.ticks;
        let before_last = ticks.iter().nth_back(1).map_or(0, Tick::number);
        ticks.pop_if(|last| {
            let follows_gap = before_last + 1 < last.number();
            let fits_gap = (before_last + 1..=last.number()).contains(&tick.number());
            tick.extends(last) || !has_checksum && follows_gap && fits_gap
        });
        if tick.number() > self.ticks.last_number() {
            self.ticks.push(tick);
        }
    }
}
