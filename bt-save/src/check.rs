//! Whether a loaded tree has all that its active nodes need, and is one that ticking can give.

use super::draft::Parts;
use super::layout::Local;
use super::matching::{Loss, Matches};
use super::point::{AFRESH, PENDING};
use super::refusal::{Name, Refusal};
use crate::node::Node;
use pleach_runtime::private::{Mark, Watch};
use pleach_runtime::shape::Kind;

/// Whether a node that is active is at a loss without this local.
pub(super) fn is_essential(local: &Local) -> bool {
    let has_a_default = matches!(
        local.purpose,
        "wake" | "watch" | "jitter" | "successes" | "failures" | "is_fresh"
    );
    local.keeper.is_none() && local.names.is_empty() && !has_a_default
}

/// Whether the interrupter that a mark names can wait for `holder`.
pub(super) fn can_interrupt(mark: Mark, holder: Node) -> bool {
    let Some(row) = mark.row() else { return true };
    let Some(node) = holder.checked_at(row.into()).filter(|node| node.settings().interrupts) else {
        return false;
    };
    let [own, lower] = if node.kind() == Kind::Guard { node.settings().modes } else { [1, 0] };
    let end = if lower == 1 { node.parent().unwrap_or(node) } else { node }.rows().end;
    (if own == 1 { row + 1 } else { node.rows().end }..end).contains(&holder.row)
}

pub(super) fn complete(
    parts: &mut dyn Parts<'_>,
    matches: &mut Matches<'_>,
) -> Result<(), Refusal> {
    let root = parts.root();
    parts.each_stop(root.numbers(), |parts, stop, phase| {
        let mut child = None;
        for node in stop.upwards() {
            if let Some(child) = child.filter(|_| node.kind() == Kind::SequenceWithMemory) {
                let next = node.children().take_while(|it| it.row != child).count();
                parts.set(node, "next", &(next as u32))?;
            }
            child = Some(node.row);
        }
        needs(parts, matches, stop, None, phase == PENDING || phase == AFRESH)
    })?;
    places(parts, matches, root)
}

fn places(parts: &mut dyn Parts<'_>, matches: &mut Matches<'_>, root: Node) -> Result<(), Refusal> {
    for local in if root.owner.has_places { root.owner.locals } else { &[] } {
        let node = root.at(local.scope.start);
        if let Some(subtree) = node.subtree_root().filter(|_| local.purpose == "memory") {
            places(parts, matches, subtree)?;
        } else if let Some(point) = parts.kept_point(node, local) {
            needs(parts, matches, point, local.keeper, local.purpose == "next")?;
        }
    }
    Ok(())
}

/// Checks the locals that are alive at `point`: all, or those of a `keeper`. A node that `is_unentered`
/// has none of its own yet.
fn needs(
    parts: &mut dyn Parts<'_>,
    matches: &mut Matches<'_>,
    point: Node,
    keeper: Option<u16>,
    is_unentered: bool,
) -> Result<(), Refusal> {
    let lacks = |what: &str| {
        let [point, what] = [point.label(), what].map(Name::of);
        Refusal::new(format_args!(
            "`{point}` was running, but nothing was saved for `{what}`, which it now needs"
        ))
    };
    for (index, local) in point.owner.locals.iter().enumerate() {
        let (node, is_own) = (point.at(local.scope.start), local.scope.start == point.row);
        let is_alive =
            local.scope.contains(&point.row) && !(is_own && is_unentered && local.purpose != "arm");
        if !is_alive || (keeper.is_some() && local.keeper != keeper) {
            continue;
        }
        let record = matches.record(node).copied();
        let essentials = || {
            node.locals().filter(|(_, it)| is_essential(it) && it.purpose != "thresholds").count()
        };
        match local.purpose {
            // A node has yet to bind its names while the tick stops at the node itself.
            "bound" if is_own || is_spent(node, local, point) => {}
            "bound" | "arm" if !parts.is_bound(node, index) => {
                return Err(lacks(if local.names.len() == 1 {
                    local.names[0]
                } else {
                    node.label()
                }));
            }
            // A chain from XML that pauses has a child to go on with.
            "next" if is_own && parts.get(node, "next") == Some([0]) => {
                return Err(Loss::Moved.of(Name::of(node.label())));
            }
            "attempts" if parts.get(node, "attempts") == Some([0]) => {
                return Err(lacks(node.label()));
            }
            // A guard that is new has not seen its condition turn true.
            "watch"
                if record.is_some_and(|it| !it.has_watch)
                    && (local.keeper.is_none() || matches.is_new(node)) =>
            {
                parts.set(node, "watch", &Watch::WasTrue)?;
            }
            _ if is_essential(local)
                && record.is_some_and(|it| usize::from(it.loaded) < essentials()) =>
            {
                return Err(lacks(node.label()));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Whether `node` is a `let` whose readers all lie behind `point` for good.
fn is_spent(node: Node, local: &Local, point: Node) -> bool {
    let between = point.upwards().take_while(|it| it.row > node.row);
    let again = between.filter(|it| it.kind() != Kind::Sequence).last().unwrap_or(point);
    node.kind() == Kind::Let && local.last_reader < again.row
}
