use serde::ser::{Serialize, SerializeMap, Serializer};

use super::node::StoredNode;
use super::tick::StoredTick;
use super::{TRACE, VERSION};
use crate::{Tick, Trace};

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let follows_gap = |index: usize, tick: &Tick| {
            index > 0 && self.ticks[index - 1].number() + 1 < tick.number()
        };
        let ticks = self.ticks.iter().enumerate();
        let ticks = ticks.map(|(index, tick)| StoredTick::new(tick, follows_gap(index, tick)));

        let mut file =
            serializer.serialize_map(Some(6 + usize::from(self.dropped_until.is_some())))?;
        file.serialize_entry("format", TRACE)?;
        file.serialize_entry("version", &VERSION)?;
        file.serialize_entry("tree", &self.name)?;
        file.serialize_entry("nodes", &Each(self.nodes.iter().map(StoredNode::from)))?;
        file.serialize_entry("first_tick", &self.ticks.first().map_or(1, Tick::number))?;
        file.serialize_entry("ticks", &Each(ticks))?;
        if let Some(last) = &self.dropped_until {
            file.serialize_entry("last_tick", last)?;
        }
        file.end()
    }
}

/// A list that is converted as it is written, so that a long trace is never in memory twice.
struct Each<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}
