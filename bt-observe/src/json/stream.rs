//! The lines of a stream: a heading, and then one for each tick, so that any piece can be read.
//!
//! A recorder may be handed several trees, as when a mission is reloaded. Each is a *part* of the
//! run, with a heading and tick numbers of its own.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::checksum::{is_intact, push_line};
use super::node::StoredNode;
use super::tick::StoredTick;
use super::{STREAM, VERSION};
use crate::{Tick, Trace};

/// One tick in so many names its run, for when the file's heading is damaged.
const RUN_EVERY: usize = 16;
const HEADING_KEY: &str = "\"heading\":";

/// How a run ended, from best to worst. Names are of one length, so that any can overwrite another.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Exit {
    #[default]
    Clean,
    /// It was killed, or has yet to end.
    Dirty,
    /// Its root failed.
    Fault,
    Panic,
}

impl Exit {
    /// What went wrong, to follow the words "the run".
    pub fn trouble(self) -> Option<&'static str> {
        match self {
            Self::Clean => None,
            Self::Dirty => Some("was killed, or has not ended"),
            Self::Fault => Some("ended with its root failing"),
            Self::Panic => Some("ended in a panic"),
        }
    }
}

/// Describes one tree of a run.
#[derive(Clone, Default)]
pub(crate) struct Heading {
    pub(crate) run: String,
    pub(crate) part: usize,
    pub(crate) tree: Trace,
}

/// What the first line of a file adds to its heading, for the choice of which file to delete.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub(crate) exit: Exit,
    /// How the run before this one ended.
    pub(crate) after: Exit,
    /// The name that the recorder was given.
    pub(crate) file: String,
}

impl Heading {
    pub(crate) fn line(&self, stamp: Option<&Stamp>) -> Vec<u8> {
        #[derive(Serialize)]
        struct Line<'a> {
            format: &'a str,
            version: u64,
            run: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            part: Option<usize>,
            #[serde(flatten)]
            stamp: Option<&'a Stamp>,
            tree: &'a str,
            nodes: Vec<StoredNode>,
        }

        let (run, part, tree) = (&*self.run, self.stored_part(), &*self.tree.name);
        let nodes = self.tree.nodes.iter().map(StoredNode::from).collect();
        let mut line = Vec::new();
        let heading = Line { format: STREAM, version: VERSION, run, part, stamp, tree, nodes };
        push_line(&mut line, &heading);
        line
    }

    pub(crate) fn push_ticks(&self, lines: &mut Vec<u8>, ticks: &[Tick]) {
        for (index, tick) in ticks.iter().enumerate() {
            let mut stored = StoredTick::new(tick, true);
            stored.part = self.stored_part();
            stored.run = ((ticks.len() - index) % RUN_EVERY == 1).then(|| (&*self.run).into());
            push_line(lines, &stored);
        }
    }

    /// Says that the tree went on to this tick, though its last ticks were dropped.
    pub(crate) fn final_gap(&self, last_tick: u64) -> Vec<u8> {
        let (mut stored, mut line) = (StoredTick::default(), Vec::new());
        (stored.tick, stored.part, stored.dropped) = (Some(last_tick), self.stored_part(), true);
        push_line(&mut line, &stored);
        line
    }

    /// A tick's line with this heading added to it.
    pub(crate) fn added_to(&self, line: &[u8]) -> Vec<u8> {
        let unclosed = line.strip_suffix(b"}\n").unwrap_or(line);
        [unclosed, b",", HEADING_KEY.as_bytes(), self.line(None).trim_ascii_end(), b"}\n"].concat()
    }

    fn stored_part(&self) -> Option<usize> {
        Some(self.part).filter(|&part| part > 0)
    }
}

/// The rest of a tick's line, from where the heading that was added to it begins.
pub(crate) fn heading_in(line: &[u8]) -> Option<&[u8]> {
    Some(str::from_utf8(line).ok()?.split_once(HEADING_KEY)?.1.as_bytes())
}

/// What any one line says of its stream.
#[derive(Default, Deserialize)]
pub(crate) struct Origin {
    format: Option<String>,
    pub(crate) run: Option<String>,
    crc: Option<String>,
    /// It has a checksum that does not fit.
    #[serde(skip)]
    pub(crate) is_altered: bool,
}

impl Origin {
    pub(crate) fn of(line: &[u8]) -> Self {
        let origin: Self = serde_json::from_slice(line).unwrap_or_default();
        Self { is_altered: origin.crc.is_some() && !is_intact(line), ..origin }
    }

    pub(crate) fn is_heading(&self) -> bool {
        self.format.as_deref() == Some(STREAM)
    }
}
