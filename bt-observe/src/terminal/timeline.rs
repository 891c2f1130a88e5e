use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt::{self, Display, Formatter, Write};
use core::iter;
use core::ops::{Bound, RangeBounds};

use pleach_runtime::Status;
use pleach_runtime::observe::Event;
use pleach_runtime::shape::{NodeId, Role};

use super::columns::{fit, width_of};
use super::outline::outline;
use super::screen::{Screen, glyph, rounded};
use super::story::how_it_stopped;
use crate::mark::Mark;
use crate::printable::Printable;
use crate::{Tick, Trace};

/// A row for each node and a column for each tick, for a terminal. [`Trace::timeline`] gives it.
///
/// Ticks that do not fit the width go on in a further block, and so do those after a gap. Under
/// each block are its times and each reason for a failure, once, with its first and its last tick. Where a node did several things in one
/// tick, a failure shows before a halt, and a halt before the rest. Width and colour are chosen as
/// for a [`TreeView`](super::TreeView).
#[derive(Clone, Copy, Debug)]
#[must_use = "a view does nothing until it is printed"]
pub struct Timeline<'a> {
    trace: &'a Trace,
    ticks: &'a [Tick],
    width: Option<usize>,
    color: Option<bool>,
}

/// A node, what there is to say after "failed", and the first and the last tick of that.
type Failure = (NodeId, String, [u64; 2]);

/// What one node did in one tick. The greater shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Mark(Option<Mark>),
    Crash,
}

impl Cell {
    #[inline]
    fn paint(self, screen: Screen, count: usize) -> String {
        let (color, glyph) = match self {
            Self::Mark(mark) => (mark, glyph(mark)),
            Self::Crash => (Some(Mark::Failure), '!'),
        };
        screen.paint(color, String::from_iter(iter::repeat_n(glyph, count)))
    }
}

impl<'a> Timeline<'a> {
    pub(crate) fn new(trace: &'a Trace) -> Self {
        Self { trace, ticks: &trace.ticks, width: None, color: None }
    }

    /// Shows only the ticks with these numbers, such as `20..=30`.
    pub fn ticks(mut self, numbers: impl RangeBounds<u64>) -> Self {
        let from_start = (numbers.start_bound(), Bound::Unbounded);
        let all = self.trace.ticks();
        let rest = &all[all.partition_point(|tick| !from_start.contains(&tick.number()))..];
        self.ticks = &rest[..rest.partition_point(|tick| numbers.contains(&tick.number()))];
        self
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

    #[inline]
    fn block(
        &self,
        screen: Screen,
        f: &mut Formatter<'_>,
        names: &[String],
        ticks: &[Tick],
    ) -> fmt::Result {
        let mut rows = vec![vec![Cell::Mark(None); ticks.len()]; names.len()];
        for (column, tick) in ticks.iter().enumerate() {
            for &(node, event) in tick.events().iter().filter(|(_, event)| *event != Event::Entered)
            {
                let cell = &mut rows[node.index()][column];
                *cell = Cell::Mark(Some(Mark::of(event).0)).max(*cell);
            }
            for node in
                iter::successors(tick.crashed_at(), |it| self.trace.nodes[it.index()].parent)
            {
                rows[node.index()][column] = Cell::Crash;
            }
        }
        for (name, row) in names.iter().zip(rows) {
            let mut line = format!("{name} ");
            for run in row.chunk_by(PartialEq::eq) {
                line += &run[0].paint(screen, run.len());
            }
            screen.line(f, &line)?;
        }
        Ok(())
    }

    /// The values with which each leaf fails in this tick, such as the code of its error.
    #[inline]
    fn values_of_failures(&self, tick: &Tick) -> BTreeMap<NodeId, String> {
        // A leaf may run several times in a tick, and gives its values after each.
        let mut runs = BTreeMap::<_, Vec<Vec<(&str, &str)>>>::new();
        for (node, name, value) in tick.values() {
            let runs = runs.entry(node).or_default();
            match runs.last_mut().filter(|run| run.iter().all(|&(given, _)| given != name)) {
                Some(run) => run.push((name, value)),
                None => runs.push(vec![(name, value)]),
            }
        }
        let (mut counts, mut values) = (BTreeMap::<_, usize>::new(), BTreeMap::new());
        for &(node, event) in tick.events() {
            let (Event::Returned(status), Some(runs)) = (event, runs.get(&node)) else { continue };
            let count = counts.entry(node).or_default();
            let run = &runs[(*count).min(runs.len() - 1)];
            *count += 1;
            let role = self.trace.nodes[node.index()].role;
            if status == Status::Failure && matches!(role, Role::Action | Role::Condition) {
                let run = run.iter().map(|(name, value)| format!("{name} = {value}"));
                values.insert(node, Vec::from_iter(run).join(", "));
            }
        }
        values
    }

    /// Each way in which a node fails, with the first and the last tick in which it does.
    #[inline]
    fn failures(&self, ticks: &[Tick]) -> Vec<Failure> {
        let (mut failures, mut positions) = (Vec::<Failure>::new(), BTreeMap::new());
        for tick in ticks {
            let reasons = tick.reasons().map(|(node, reason)| (node, format!(": {reason}")));
            let values = self.values_of_failures(tick).into_iter();
            for (node, what) in
                reasons.chain(values.map(|(node, it)| (node, format!(" with {it}"))))
            {
                let position = *positions.entry((node, what.clone())).or_insert_with(|| {
                    failures.push((node, what, [tick.number(); 2]));
                    failures.len() - 1
                });
                failures[position].2[1] = tick.number();
            }
        }
        abridged(failures)
    }

    /// The times that a block covers, and each reason in it, once.
    #[inline]
    fn footnotes(&self, screen: Screen, f: &mut Formatter<'_>, ticks: &[Tick]) -> fmt::Result {
        let times = || ticks.iter().filter_map(Tick::time).map(rounded);
        if let Some((first, last)) = times().next().zip(times().next_back()) {
            screen.line(f, &format!("time: {first} to {last}"))?;
        }
        let name = |node: NodeId| Printable(self.trace.nodes[node.index()].caption());
        let mut failures = self.failures(ticks).into_iter().peekable();
        for tick in ticks {
            while let Some((node, what, [first, last])) =
                failures.next_if(|(.., [first, _])| *first == tick.number())
            {
                let again = (last > first).then(|| format!(" (last in tick {last})"));
                let (name, what, again) = (name(node), Printable(&what), again.unwrap_or_default());
                screen.wrapped(f, &format!("tick {first}: {name} failed{what}{again}"))?;
            }
            if let Some(node) = tick.crashed_at() {
                let (number, how) = (tick.number(), how_it_stopped(tick));
                let place = Printable(&self.trace.nodes[node.index()].location);
                let mut text = format!("tick {number}: {how} at {} ({place})", name(node));
                tick.suspects().try_for_each(|it| write!(text, ", or in {} itself", name(it)))?;
                screen.wrapped(f, &text)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn legend(&self, screen: Screen, f: &mut Formatter<'_>) -> fmt::Result {
        let mut line = String::new();
        let marks = [Mark::Running, Mark::Success, Mark::Failure, Mark::Halted, Mark::Held];
        let crash = self.ticks.iter().rfind(|tick| tick.crashed_at().is_some());
        let crash = crash.map(|tick| (Cell::Crash, how_it_stopped(tick)));
        for (cell, name) in
            marks.map(|it| (Cell::Mark(Some(it)), it.name())).into_iter().chain(crash)
        {
            let entry = format!("{} {name}", cell.paint(screen, 1));
            if width_of(&line) + width_of(&entry) > screen.width {
                screen.line(f, &line)?;
                line.clear();
            }
            write!(line, "{entry}  ")?;
        }
        screen.line(f, &line)
    }
}

impl Display for Timeline<'_> {
    #[inline]
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { trace, ticks, .. } = *self;
        let screen = Screen::new(self.width, self.color);
        if ticks.is_empty() {
            return screen.no_such_ticks(f, trace);
        }

        let spare = screen.width.saturating_sub(ticks.len() + 1);
        let names = outline(&trace.nodes, spare.max((screen.width / 2).min(36)));
        let margin = names.first().map_or(0, |name| width_of(name));
        let title = fit(&Printable(&trace.name).to_string(), margin);

        let mut columns = screen.width - margin - 1;
        if ticks.len() > columns && columns > 10 {
            columns -= columns % 10;
        }
        let stretches = ticks.chunk_by(|tick, next| tick.number() + 1 == next.number());
        let mut expected = ticks[0].number();
        for block in stretches.flat_map(|stretch| stretch.chunks(columns)) {
            if block[0].number() > expected {
                screen.gap(f, expected..=block[0].number() - 1)?;
                writeln!(f)?;
            }
            expected = block[0].number() + block.len() as u64;
            let ruler = ruler(block, screen.width - margin - 1);
            screen.line(f, &format!("{title} {}", screen.paint(None, ruler)))?;
            self.block(screen, f, &names, block)?;
            self.footnotes(screen, f, block)?;
            writeln!(f)?;
        }
        if let Some(gap) = trace.final_gap().filter(|gap| *gap.start() == expected) {
            screen.gap(f, gap)?;
            writeln!(f)?;
        }
        self.legend(screen, f)
    }
}

/// A leaf whose values drift fails in another way in each tick. Of those, this keeps the first few and
/// the last, and one line for all between.
#[inline]
fn abridged(failures: Vec<Failure>) -> Vec<Failure> {
    const FIRST_FEW: usize = 4;

    let mut ways = BTreeMap::<_, Vec<_>>::new();
    for (position, (node, what, _)) in failures.iter().enumerate() {
        ways.entry(*node).or_default().extend(what.starts_with(" with").then_some(position));
    }
    let mut failures = Vec::from_iter(failures.into_iter().map(Some));
    for (node, ways) in ways.into_iter().filter(|(_, ways)| ways.len() > FIRST_FEW + 2) {
        let between = &ways[FIRST_FEW..ways.len() - 1];
        let ticks = between.iter().filter_map(|&position| Some(failures[position].take()?.2));
        let ticks = ticks.reduce(|[first, last], [_, later]| [first, last.max(later)]);
        let what = format!(" with {} other sets of values", between.len());
        failures[between[0]] = ticks.map(|ticks| (node, what, ticks));
    }
    failures.into_iter().flatten().collect()
}

/// The numbers of the first tick and of each tenth that fits, each starting in its tick's column.
#[inline]
fn ruler(ticks: &[Tick], room: usize) -> String {
    let mut ruler = String::new();
    for (column, tick) in ticks.iter().enumerate() {
        if column == 0 || (tick.number() % 10 == 0 && column > ruler.len()) {
            let number = tick.number().to_string();
            if column == 0 || column + number.len() <= room {
                ruler.extend(iter::repeat_n(' ', column - ruler.len()));
                ruler.push_str(&number);
            }
        }
    }
    ruler
}
