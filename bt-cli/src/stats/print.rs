//! The tallies as a table, as JSON and as CSV.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use pleach_observe::private::Printable;
use serde::Serialize;

use super::tally::{Counts, NodeTally, TreeTally};
use crate::recording::plural;

/// How many of each node's reasons are given.
const REASONS: usize = 3;
const COUNTS: [&str; 7] =
    ["entered", "success", "failure", "halted", "crashed", "suspected", "ticks"];

fn counts(tally: &NodeTally) -> [u64; 7] {
    let Counts { entered, success, failure, halted, crashed, suspected, ticks } = tally.counts;
    [entered, success, failure, halted, crashed, suspected, ticks]
}

/// The total, the mean and the longest.
fn times(tally: &NodeTally) -> [Option<Duration>; 3] {
    tally.time.map_or([None; 3], |time| [Some(time.total), time.mean(), Some(time.longest)])
}

pub(super) fn text(out: &mut impl Write, trees: &[TreeTally]) -> io::Result<()> {
    for (index, tree) in trees.iter().enumerate() {
        let (recordings, ticks) =
            (plural(tree.recordings, "recording"), plural(tree.ticks, "tick"));
        let gap = if index == 0 { "" } else { "\n" };
        write!(out, "{gap}{}", Printable(&tree.name))?;
        if trees.iter().any(|other| other.name == tree.name && other.version > 1) {
            write!(out, ", version {}", tree.version)?;
        }
        write!(out, ": {recordings}, {ticks}")?;
        if tree.dropped_ticks > 0 {
            write!(out, ", and {} dropped", tree.dropped_ticks)?;
        }
        if tree.earlier_ticks() > 0 {
            write!(out, ", after {} that were not kept", tree.earlier_ticks())?;
        }
        writeln!(out, "\n")?;
        table(out, tree)?;
        reasons(out, tree)?;
        unreached(out, tree)?;
    }
    Ok(())
}

pub(super) fn bad_runs(out: &mut impl Write, runs: &[(PathBuf, &str)]) -> io::Result<()> {
    if !runs.is_empty() {
        writeln!(out, "\nRuns that went wrong")?;
    }
    runs.iter().try_for_each(|(file, trouble)| writeln!(out, "  {} {trouble}", file.display()))
}

fn table(out: &mut impl Write, tree: &TreeTally) -> io::Result<()> {
    const DEEPEST: usize = 30;

    let cells = |tally: &NodeTally| {
        let counts = counts(tally).map(|it| if it == 0 { String::new() } else { it.to_string() });
        let times =
            times(tally).map(|it| it.filter(|it| !it.is_zero()).map(brief).unwrap_or_default());
        [&counts[..], &times].concat()
    };
    let rows = Vec::from_iter(tree.nodes.iter().map(cells));
    let headings = COUNTS.into_iter().chain(["time", "mean", "longest"]).enumerate();
    // A column with nothing in it is left out.
    let columns = Vec::from_iter(headings.filter_map(|(column, heading)| {
        let width =
            rows.iter().map(|row| row[column].chars().count()).max().filter(|&it| it > 0)?;
        Some((column, heading, width.max(heading.len())))
    }));

    columns.iter().try_for_each(|(_, heading, width)| write!(out, "{heading:>width$}  "))?;
    writeln!(out, "node")?;
    for (tally, row) in tree.nodes.iter().zip(&rows) {
        columns
            .iter()
            .try_for_each(|&(column, _, width)| write!(out, "{:>width$}  ", row[column]))?;
        writeln!(out, "{}{}", "  ".repeat(tally.depth.min(DEEPEST)), name(tally))?;
    }
    Ok(())
}

fn reasons(out: &mut impl Write, tree: &TreeTally) -> io::Result<()> {
    let mut heading = Some("\nCommonest reasons\n");
    for tally in &tree.nodes {
        let reasons = tally.commonest_reasons(REASONS);
        if !reasons.is_empty() {
            writeln!(out, "{}  {}", heading.take().unwrap_or_default(), place(tally))?;
        }
        reasons
            .iter()
            .try_for_each(|(text, count)| writeln!(out, "    {count} × {}", Printable(text)))?;
    }
    Ok(())
}

/// Names only the top of each branch that never ran.
fn unreached(out: &mut impl Write, tree: &TreeTally) -> io::Result<()> {
    let mut rest = &tree.nodes[..];
    let heading = if rest.iter().all(NodeTally::has_run) {
        "Every node ran."
    } else if tree.dropped_ticks > 0 || tree.earlier_ticks() > 0 {
        "Did not run in the ticks that were kept"
    } else {
        "Never ran"
    };
    writeln!(out, "\n{heading}")?;
    while let Some(start) = rest.iter().position(|tally| !tally.has_run()) {
        let (top, after) = (&rest[start], &rest[start + 1..]);
        let below = after.iter().take_while(|it| it.depth > top.depth && !it.has_run()).count();
        match below {
            0 => writeln!(out, "  {}", place(top))?,
            _ => writeln!(out, "  {}, and {below} below it", place(top))?,
        }
        rest = &after[below..];
    }
    Ok(())
}

fn name(NodeTally { node, .. }: &NodeTally) -> String {
    let label = Printable(if node.label.trim().is_empty() { &node.source } else { &node.label });
    node.arm.as_ref().map_or(label.to_string(), |arm| format!("{} => {label}", Printable(arm)))
}

fn place(tally: &NodeTally) -> String {
    format!("{} ({})", name(tally), Printable(&tally.node.location))
}

fn brief(time: Duration) -> String {
    format!("{time:.1?}")
}

#[derive(Serialize)]
struct TreeRecord<'a> {
    tree: &'a str,
    version: usize,
    recordings: u64,
    ticks: u64,
    dropped_ticks: u64,
    earlier_ticks: u64,
    nodes: Vec<NodeRecord<'a>>,
    never_ran: Vec<usize>,
}

#[derive(Serialize)]
struct NodeRecord<'a> {
    id: usize,
    parent: Option<usize>,
    kind: &'a str,
    label: &'a str,
    arm: Option<&'a str>,
    location: &'a str,
    #[serde(flatten)]
    counts: &'a Counts,
    total_seconds: Option<f64>,
    mean_seconds: Option<f64>,
    longest_seconds: Option<f64>,
    reasons: Vec<ReasonRecord<'a>>,
}

#[derive(Serialize)]
struct ReasonRecord<'a> {
    text: &'a str,
    count: u64,
}

pub(super) fn json(out: &mut impl Write, trees: &[TreeTally]) -> io::Result<()> {
    fn node((id, tally): (usize, &NodeTally)) -> NodeRecord<'_> {
        let [total_seconds, mean_seconds, longest_seconds] = seconds(tally);
        let reasons = tally.commonest_reasons(REASONS).into_iter();
        NodeRecord {
            id,
            parent: tally.node.parent.map(|parent| parent.index()),
            kind: &tally.node.kind,
            label: &tally.node.label,
            arm: tally.node.arm.as_deref(),
            location: &tally.node.location,
            counts: &tally.counts,
            total_seconds,
            mean_seconds,
            longest_seconds,
            reasons: reasons.map(|(text, count)| ReasonRecord { text, count }).collect(),
        }
    }
    let records = trees.iter().map(|tree| TreeRecord {
        tree: &tree.name,
        version: tree.version,
        recordings: tree.recordings,
        ticks: tree.ticks,
        dropped_ticks: tree.dropped_ticks,
        earlier_ticks: tree.earlier_ticks(),
        nodes: tree.nodes.iter().enumerate().map(node).collect(),
        never_ran: (0..tree.nodes.len()).filter(|&id| !tree.nodes[id].has_run()).collect(),
    });
    serde_json::to_writer_pretty(&mut *out, &Vec::from_iter(records))?;
    writeln!(out)
}

fn seconds(tally: &NodeTally) -> [Option<f64>; 3] {
    times(tally).map(|time| time.map(|time| time.as_secs_f64()))
}

pub(super) fn csv(out: &mut impl Write, trees: &[TreeTally]) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let headings = ["tree", "version", "id", "parent", "kind", "label", "arm", "location"];
    let headings = headings.into_iter().chain(COUNTS);
    let headings = headings.chain(["total_seconds", "mean_seconds", "longest_seconds", "ran"]);
    let reasons =
        (1..=REASONS).flat_map(|it| [format!("reason_{it}"), format!("reason_{it}_count")]);
    table.write_record(headings.map(String::from).chain(reasons))?;

    for tree in trees {
        for (id, tally @ NodeTally { node, .. }) in tree.nodes.iter().enumerate() {
            let parent = node.parent.map(|parent| parent.index().to_string()).unwrap_or_default();
            let mut row =
                vec![as_text(&tree.name), tree.version.to_string(), id.to_string(), parent];
            let arm = node.arm.as_deref().unwrap_or_default();
            row.extend([&node.kind, &node.label, arm, &node.location].map(as_text));
            row.extend(counts(tally).map(|count| count.to_string()));
            row.extend(seconds(tally).map(|it| it.map(|it| it.to_string()).unwrap_or_default()));
            row.push(tally.has_run().to_string());
            let length = row.len() + 2 * REASONS;
            for (text, count) in tally.commonest_reasons(REASONS) {
                row.extend([as_text(text), count.to_string()]);
            }
            row.resize(length, String::new());
            table.write_record(row)?;
        }
    }
    out.write_all(&table.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// Puts an apostrophe before what a spreadsheet might take for a formula, a number or a date.
fn as_text(text: &str) -> String {
    let is_word = text.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '_');
    let text = Printable(text).to_string();
    if is_word || text.is_empty() { text } else { format!("'{text}") }
}
