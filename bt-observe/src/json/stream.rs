//! Writing a stream: a heading, and then a line for each tick, so that any part of it can be read.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::node::StoredNode;
use super::tick::StoredTick;
use super::{STREAM, VERSION};
use crate::{Tick, Trace};

/// These are of one length, so that the second can be written over the first.
const EXITS: [&str; 2] = ["dirty", "clean"];
/// One tick in so many names its run, for when the file's heading is damaged.
const RUN_EVERY: usize = 16;

/// The first line of each file of a recording.
#[derive(Default)]
pub(crate) struct Heading {
    pub(crate) run: String,
    pub(crate) tree: Trace,
}

impl Heading {
    pub(crate) fn line(&self, ended_well: bool) -> Vec<u8> {
        #[derive(Serialize)]
        struct Line<'a> {
            format: &'a str,
            version: u64,
            run: &'a str,
            exit: &'a str,
            tree: &'a str,
            nodes: Vec<StoredNode>,
        }

        let (run, tree, exit) = (&self.run, &self.tree.name, EXITS[usize::from(ended_well)]);
        let nodes = self.tree.nodes.iter().map(StoredNode::from).collect();
        let mut line = Vec::new();
        push_json(&mut line, &Line { format: STREAM, version: VERSION, run, exit, tree, nodes });
        line
    }
}

/// What any one line says of its stream.
#[derive(Default, Deserialize)]
pub(crate) struct Origin {
    format: Option<String>,
    pub(crate) run: Option<String>,
    exit: Option<String>,
}

impl Origin {
    pub(crate) fn of(line: &[u8]) -> Self {
        serde_json::from_slice(line).unwrap_or_default()
    }

    pub(crate) fn is_heading(&self) -> bool {
        self.format.as_deref() == Some(STREAM)
    }

    pub(crate) fn ended_well(&self) -> bool {
        self.exit.as_deref() == Some(EXITS[1])
    }
}

pub(crate) fn push_lines(lines: &mut Vec<u8>, ticks: &[Tick], run: &str) {
    for (index, tick) in ticks.iter().enumerate() {
        let mut stored = StoredTick::new(tick, true);
        stored.run = ((ticks.len() - index) % RUN_EVERY == 1).then_some(run);
        push_json(lines, &stored);
    }
}

/// A tick's line with the heading added to it, for when the file's first line is damaged.
pub(crate) fn with_spare_heading(line: &[u8], heading: &[u8]) -> Vec<u8> {
    let open_line = line.strip_suffix(b"}\n").unwrap_or(line);
    [open_line, b",\"heading\":", heading.trim_ascii_end(), b"}\n"].concat()
}

pub(crate) fn spare_heading(line: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Line {
        heading: serde_json::Value,
    }

    serde_json::from_slice(line).ok().map(|line: Line| line.heading.to_string())
}

/// Says that the run went on to this tick, though the last ticks were dropped.
pub(crate) fn final_gap(last_tick: u64) -> String {
    format!("{{\"tick\":{last_tick},\"events\":[],\"dropped\":true}}\n")
}

fn push_json(lines: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(&mut *lines, value).expect("lists, strings and numbers fit in a `Vec`");
    lines.push(b'\n');
}
