//! Reading the ticks of a stream. A line that is damaged costs its own tick, and no other.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::io::{self, BufRead};

use super::check::check_tick;
use super::files::invalid;
use super::load::inconsistent;
use super::stream::Origin;
use super::tick::StoredTick;
use crate::tick::Draft;
use crate::{Tick, Trace};

pub(super) struct Lines {
    trace: Trace,
    run: Option<String>,
    draft: Draft,
    /// The highest number that a tick is known to have had, whether or not it could be read.
    last_tick: u64,
    first_damage: Option<String>,
}

impl Lines {
    /// `tree` and `run` are from the heading.
    pub(super) fn new(tree: Trace, run: Option<String>) -> Self {
        Self { trace: tree, run, draft: Draft::default(), last_tick: 0, first_damage: None }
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
            if let Err(problem) = self.read_line(after_zeros.trim_ascii(), is_last) {
                let origin = Origin::of(&line);
                if !origin.is_heading() {
                    self.last_tick += 1;
                    self.first_damage.get_or_insert_with(|| format!("{problem} at line {number}"));
                } else if origin.run != self.run && number > 1 {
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

    /// Where damage is all that there is, it is an error.
    pub(super) fn into_trace(mut self) -> io::Result<Trace> {
        if let Some(problem) = self.first_damage.filter(|_| self.trace.ticks.is_empty()) {
            return Err(invalid(problem));
        }
        self.trace.dropped_until = Some(self.last_tick).filter(|&it| it > self.trace.last_number());
        Ok(self.trace)
    }

    fn read_line(&mut self, line: &[u8], is_last: bool) -> Result<(), String> {
        let stored: StoredTick<'_> = match serde_json::from_slice(line) {
            Ok(stored) => stored,
            // The program was stopped while it wrote.
            Err(error) if error.is_eof() && (is_last || line.is_empty()) => return Ok(()),
            Err(error) => {
                let error = error.to_string();
                let problem = error.rsplit_once(" at line ").map_or(&*error, |(front, _)| front);
                return Err(format!("the trace is cut short or damaged: {problem}"));
            }
        };
        let tick =
            stored.load(&mut self.draft).map_err(|it| inconsistent(format!("a tick {it}")))?;
        check_tick(&tick, 0, self.trace.nodes.len()).map_err(inconsistent)?;
        self.last_tick = tick.number();
        if !stored.dropped {
            self.place(tick);
        }
        Ok(())
    }

    /// Of two ticks that are out of order, one has a damaged number. It is the earlier if the later
    /// fits a gap before that.
    fn place(&mut self, tick: Tick) {
        let ticks = &mut self.trace.ticks;
        let before_last = ticks.iter().nth_back(1).map_or(0, Tick::number);
        ticks.pop_if(|last| {
            let follows_gap = before_last + 1 < last.number();
            tick.extends(last)
                || follows_gap && (before_last + 1..=last.number()).contains(&tick.number())
        });
        if tick.number() > self.trace.last_number() {
            self.trace.push(tick);
        }
    }
}
