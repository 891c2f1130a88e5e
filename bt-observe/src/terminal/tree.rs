use alloc::format;
use core::fmt::{self, Display, Formatter};

use pleach_runtime::observe::Step;

use super::outline::outline;
use super::screen::{Screen, glyph, rounded};
use super::story::stories;
use crate::Trace;
use crate::printable::Printable;

/// The tree at one tick, for a terminal. [`Trace::tree_at`] gives it.
///
/// It is fitted to standard output: as wide as its terminal, or 110 columns without one, and in
/// colour only on a terminal, unless `NO_COLOR` is set.
#[derive(Clone, Copy, Debug)]
#[must_use = "a view does nothing until it is printed"]
pub struct TreeView<'a> {
    trace: &'a Trace,
    tick: u64,
    width: Option<usize>,
    color: Option<bool>,
}

impl<'a> TreeView<'a> {
    pub(crate) fn new(trace: &'a Trace, tick: u64) -> Self {
        Self { trace, tick, width: None, color: None }
    }

    /// Fits it to this many columns instead, or to 20 if that is more.
    pub fn width(mut self, columns: usize) -> Self {
        self.width = Some(columns);
        self
    }

    /// Turns colour on or off, whatever standard output is.
    pub fn color(mut self, color: bool) -> Self {
        self.color = Some(color);
        self
    }
}

impl Display for TreeView<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (trace, screen) = (self.trace, Screen::new(self.width, self.color));
        let Some(tick) = trace.tick(self.tick) else {
            return match trace.gaps().find(|gap| gap.contains(&self.tick)) {
                Some(gap) => screen.gap(f, gap),
                None => screen.no_such_ticks(f, trace),
            };
        };

        let time = tick.time().map(|time| format!(" at {}", rounded(time))).unwrap_or_default();
        let manner = if tick.step() == Step::WindDown { ", winding down" } else { "" };
        screen.line(f, &format!("{}, tick {}{time}{manner}", Printable(&trace.name), self.tick))?;

        let names = outline(&trace.nodes, screen.width / 2);
        for (name, story) in names.iter().zip(stories(trace, tick, screen)) {
            let glyph = screen.paint(story.mark, glyph(story.mark));
            let mut line = format!("{name} {glyph} {}", story.events.join(", then "));
            for remark in story.remarks {
                line = format!("{}  {remark}", line.trim_end());
            }
            screen.line(f, &line)?;
        }
        for (node, reason) in tick.reasons() {
            let name = Printable(trace.nodes[node.index()].caption());
            screen.wrapped(f, &format!("{name} failed: {}", Printable(reason)))?;
        }
        tick.annotations().try_for_each(|(name, value)| {
            screen.line(f, &format!("{} = {}", Printable(name), Printable(value)))
        })
    }
}
