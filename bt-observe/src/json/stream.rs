//! A stream: a heading, and then a line for each tick, so that any beginning of it can be read.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::check::check_tick;
use super::load::inconsistent;
use super::node::StoredNode;
use super::tick::StoredTick;
use super::{STREAM, VERSION};
use crate::tick::Draft;
use crate::{Tick, Trace};

/// `run` is the same in all the files of one recording.
pub(crate) fn heading(trace: &Trace, run: &str) -> Vec<u8> {
    #[derive(Serialize)]
    struct Heading<'a> {
        format: &'a str,
        version: u64,
        run: &'a str,
        tree: &'a str,
        nodes: Vec<StoredNode>,
    }

    let nodes = trace.nodes.iter().map(StoredNode::from).collect();
    let mut line = Vec::new();
    push_json(
        &mut line,
        &Heading { format: STREAM, version: VERSION, run, tree: &trace.name, nodes },
    );
    line
}

pub(crate) fn push_line(lines: &mut Vec<u8>, tick: &Tick) {
    push_json(lines, &StoredTick::new(tick, true));
}

fn push_json(lines: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(&mut *lines, value).expect("lists, strings and numbers fit in a `Vec`");
    lines.push(b'\n');
}

/// Adds the tick in `line`, which is the line with this number, to `trace`.
pub(super) fn read_line(
    trace: &mut Trace,
    draft: &mut Draft,
    line: &[u8],
    number: usize,
    is_last: bool,
) -> Result<(), String> {
    let line = line.trim_ascii();
    if line.is_empty() {
        return Ok(());
    }
    let stored: StoredTick<'_> = match serde_json::from_slice(line) {
        Ok(stored) => stored,
        // The program was stopped while it wrote. After a loss of power, zeros may follow.
        Err(error) if is_last && (error.is_eof() || line.ends_with(b"\0")) => return Ok(()),
        Err(error) => {
            let (error, place) = (error.to_string(), format!(" at line {} ", error.line()));
            let problem = error.rsplit_once(&place).map_or(&*error, |(problem, _)| problem);
            return Err(format!("the trace is cut short or damaged: {problem} at line {number}"));
        }
    };
    if stored.tick.is_none() {
        return Err(inconsistent(format!("line {number} lacks \"tick\"")));
    }
    let tick = stored.load(draft).map_err(|it| inconsistent(format!("line {number} {it}")))?;
    let previous = trace.ticks.last().map(Tick::number).filter(|&last| last != tick.number());
    check_tick(&tick, previous.unwrap_or(0), trace.nodes.len()).map_err(inconsistent)?;
    trace.ticks.pop_if(|last| last.number() == tick.number());
    trace.push(tick);
    Ok(())
}

/// What `run.jsonl` is called after it has been rotated `age` times: `run.1.jsonl`, and so on.
pub(crate) fn rotated(path: &Path, age: usize) -> PathBuf {
    if age == 0 {
        return path.into();
    }
    let mut name = path.file_stem().unwrap_or_default().to_os_string();
    name.push(format!(".{age}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}
