//! The column of names at the left of both views.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use super::columns::{fit, width_of};
use crate::TracedNode;
use crate::draw::notation::{guide_below, guide_to, name};

/// A line for each node, all of one width, which is at most `room`.
#[inline]
pub(super) fn outline(nodes: &[TracedNode], room: usize) -> Vec<String> {
    let mut depths = vec![0_usize; nodes.len()];
    let mut last_children = vec![0; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            depths[index] = depths[parent.index()] + 1;
            last_children[parent.index()] = index;
        }
    }
    let name = |it: &TracedNode| name(it.symbol(), it.arm.as_deref(), it.caption()).to_string();
    let names: Vec<String> = nodes.iter().map(name).collect();
    let widest = |indent: usize| {
        let widths = names.iter().map(|name| width_of(name));
        widths.zip(&depths).map(|(name, depth)| name + depth * indent).max().unwrap_or(0)
    };

    // Short of room the guides narrow, and then the outer ones give way, to leave names half of it.
    let deepest = depths.iter().copied().max().unwrap_or(0);
    let fits = |&indent: &usize| widest(indent) <= room || deepest * indent <= room / 2;
    let (indent, most_guides) =
        [3, 2, 1].into_iter().find(fits).map_or((1, room / 2), |indent| (indent, deepest));
    let width = widest(indent).min(room);

    let mut lasts = Vec::new();
    let line = |(index, node): (usize, &TracedNode)| {
        lasts.truncate(depths[index].saturating_sub(1));
        let hidden = depths[index].saturating_sub(most_guides);
        let mut guides = String::from(if hidden > 0 { "…" } else { "" });
        for &last in &lasts[hidden..] {
            guides.extend(guide_below(last).chars().take(indent));
        }
        if let Some(parent) = node.parent {
            let last = last_children[parent.index()] == index;
            guides.extend(guide_to(last).chars().take(indent));
            lasts.push(last);
        }
        fit(&format!("{guides}{}", names[index]), width)
    };
    nodes.iter().enumerate().map(line).collect()
}
