//! Reading a trace or a stream's heading, and saying what is wrong with one that cannot be read.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Formatter};

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::check::{check_number, check_order, check_tick};
use super::node::StoredNode;
use super::tick::StoredTick;
use super::{STREAM, TRACE, VERSION};
use crate::Trace;
use crate::printable::Printable;
use crate::tick::Draft;

impl<'de> Deserialize<'de> for Trace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let trace = Contents::read(deserializer).and_then(|file| {
            if file.is_stream() {
                return Err("not a pleach trace, but a stream: use `Trace::open`".into());
            }
            file.into_trace()
        });
        trace.map_err(|problem| D::Error::custom(Printable(problem)))
    }
}

/// As much of a file as has been read.
#[derive(Default)]
pub(super) struct Contents {
    format: Option<String>,
    version: Option<u64>,
    pub(super) run: Option<String>,
    pub(super) part: Option<usize>,
    tree: Option<String>,
    nodes: Option<Vec<StoredNode>>,
    first_tick: Option<u64>,
    last_tick: Option<u64>,
    ticks: Option<Ticks>,
}

impl Contents {
    pub(super) fn read<'de>(deserializer: impl Deserializer<'de>) -> Result<Self, String> {
        let mut file = Self::default();
        let read = deserializer.deserialize_map(&mut file);
        // What the file claims to be explains an error better than the place where reading stopped.
        Err(match (file.format.as_deref(), file.version, read) {
            (None, _, Err(error)) => {
                format!("not a pleach trace, or cut short at its start: {error}")
            }
            (None, _, Ok(())) => format!("not a pleach trace: it lacks \"format\": \"{TRACE}\""),
            (Some(other), ..) if ![TRACE, STREAM].contains(&other) => {
                format!("not a pleach trace: its format is {other:?}")
            }
            (_, Some(version), _) if version > VERSION => format!(
                "the trace has format version {version}, and this pleach reads up to {VERSION}: \
                 update pleach"
            ),
            (.., Err(error)) => format!("the trace is cut short or damaged: {error}"),
            (.., Ok(())) => return Ok(file),
        })
    }

    pub(super) fn is_stream(&self) -> bool {
        self.format.as_deref() == Some(STREAM)
    }

    /// That of a stream has no ticks yet.
    pub(super) fn into_trace(self) -> Result<Trace, String> {
        self.check().map_err(inconsistent)
    }

    fn check(self) -> Result<Trace, String> {
        let is_stream = self.is_stream();
        if required(self.version, "version")? == 0 {
            return Err("there is no format version 0".into());
        }
        let name = required(self.tree, "tree")?;
        let nodes: Vec<_> = required(self.nodes, "nodes")?.into_iter().map(Into::into).collect();
        check_order(&nodes)?;
        if is_stream {
            return Ok(Trace { name, nodes, ..Trace::default() });
        }

        let first = required(self.first_tick, "first_tick")?;
        let Ticks(ticks) = required(self.ticks, "ticks")?;
        let mut ticks = ticks?.ticks;
        if nodes.is_empty() && !ticks.is_empty() {
            return Err("it has ticks but no nodes".into());
        }
        check_number(first)?;
        let mut previous = first - 1;
        for tick in &mut ticks {
            if tick.number == 0 {
                tick.number = previous + 1;
            }
            check_tick(tick, previous, nodes.len())?;
            previous = tick.number;
        }
        let dropped_until = self.last_tick.filter(|&last| last > previous);
        dropped_until.map(check_number).transpose()?;
        Ok(Trace { name, nodes, ticks, dropped_until })
    }
}

impl<'de> Visitor<'de> for &mut Contents {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let repeated = match key.as_str() {
                "format" => self.format.replace(map.next_value()?).is_some(),
                "version" => self.version.replace(map.next_value()?).is_some(),
                "run" if self.is_stream() => self.run.replace(map.next_value()?).is_some(),
                "part" if self.is_stream() => self.part.replace(map.next_value()?).is_some(),
                "tree" => self.tree.replace(map.next_value()?).is_some(),
                "nodes" => self.nodes.replace(map.next_value()?).is_some(),
                "first_tick" => self.first_tick.replace(map.next_value()?).is_some(),
                "last_tick" => self.last_tick.replace(map.next_value()?).is_some(),
                "ticks" => self.ticks.replace(map.next_value()?).is_some(),
                _ => map.next_value().map(|IgnoredAny| false)?,
            };
            if repeated {
                return Err(A::Error::custom(format_args!("it has \"{key}\" twice")));
            }
        }
        Ok(())
    }
}

/// Each is packed as it is read. The checks wait, since the nodes may come later in the file.
struct Ticks(Result<Trace, String>);

impl<'de> Deserialize<'de> for Ticks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Ok(Trace::default())))
    }
}

impl<'de> Visitor<'de> for Ticks {
    type Value = Self;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a list of ticks")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        let mut draft = Draft::default();
        while let Some(stored) = list.next_element::<StoredTick<'_>>()? {
            let Ok(trace) = &mut self.0 else { continue };
            match stored.load(&mut draft) {
                Ok(tick) => trace.push(tick),
                Err(problem) => self.0 = Err(format!("tick {} {problem}", trace.ticks.len() + 1)),
            }
        }
        Ok(self)
    }
}

fn required<T>(value: Option<T>, key: &str) -> Result<T, String> {
    value.ok_or_else(|| format!("it lacks \"{key}\""))
}

pub(super) fn inconsistent(problem: String) -> String {
    format!("the trace is inconsistent: {problem}")
}
