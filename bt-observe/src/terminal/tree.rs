use alloc::format;
use alloc::string::String;
use core::fmt::{self, Display, Formatter};

use pleach_runtime::observe::Step;

use super::columns::{cut, width_of};
use super::outline::outline;
use super::screen::{Screen, glyph, rounded};
use super::story::stories;
use crate::Trace;
use crate::printable::Printable;

/// The tree at one tick, for a terminal. [`Trace::tree_at`] gives it.
///
/// It is fitted to standard output: as wide as its terminal, or 110 columns without one and on
/// Windows, and in colour only on a terminal, unless `NO_COLOR` is set.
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
    #[inline]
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
            let line = format!("{name} {glyph} {}", story.events.join(", then "));
            write_remarks(screen, f, line, width_of(name) + 3, &story.remarks)?;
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

/// Writes `line` and its remarks. Those that do not fit on it go below, at `indent`.
#[inline]
fn write_remarks(
    screen: Screen,
    f: &mut Formatter<'_>,
    mut line: String,
    indent: usize,
    remarks: &[String],
) -> fmt::Result {
    const LONGEST: usize = 400;

    let finish = |f: &mut Formatter<'_>, line: &str, is_below: bool| {
        if is_below { screen.hanging(f, line, indent + 2) } else { screen.line(f, line) }
    };
    let mut is_below = false;
    for remark in remarks.iter().map(|remark| cut(remark, LONGEST)) {
        let joined = format!("{}  {remark}", line.trim_end());
        if width_of(&joined) <= screen.width {
            line = joined;
        } else {
            finish(f, &line, is_below)?;
            (line, is_below) = (format!("{:indent$}{remark}", ""), !remark.contains('\x1b'));
        }
    }
    finish(f, &line, is_below)
}
