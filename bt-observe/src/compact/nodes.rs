//! Puts a tree together from the pieces of its description that came through.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use pleach_runtime::shape::NodeId;

use super::fields::{Fields, Frame};
use super::{NODE, OUTLINE, ROLES, VERSION};
use crate::TracedNode;
use crate::json::check::check_order;

/// The version of the format, if this frame is a sound piece of a description.
pub(super) fn version_of(frame: &Frame) -> Option<u8> {
    let mut fields = frame.fields();
    (frame.mask == 0 && matches!(fields.number()?, OUTLINE | NODE)).then(|| fields.number())?
}

/// The trees that a stream describes, by their ids.
#[derive(Default)]
pub(super) struct Trees(pub(super) BTreeMap<u16, Tree>);

#[derive(Default)]
pub(super) struct Tree {
    pub(super) name: String,
    pub(super) count: u32,
    nodes: BTreeMap<u32, TracedNode>,
}

impl Trees {
    /// Gives the id of the tree, if the frame describes one.
    pub(super) fn hear(&mut self, frame: &Frame) -> Option<u16> {
        version_of(frame).filter(|&version| u64::from(version) == VERSION)?;
        let mut fields = frame.fields();
        let (kind, _version): (u64, u64) = (fields.number()?, fields.number()?);
        let (id, count, first) = (fields.number()?, fields.number()?, fields.number()?);
        let tree = self.0.entry(id).or_default();
        if tree.count != count {
            *tree = Tree { count, ..Tree::default() };
        }
        if kind == OUTLINE {
            tree.name = fields.text()?.into();
            for index in first..count {
                let Some(node) = placed(index, &mut fields) else { break };
                tree.nodes.entry(index).or_insert(node);
            }
        } else if first < count {
            tree.nodes.insert(first, described(first, &mut fields)?);
        }
        Some(id)
    }
}

impl Tree {
    pub(super) fn nodes(&self) -> Result<Vec<TracedNode>, String> {
        let (known, count) = (self.nodes.len(), self.count);
        if known < count as usize {
            return Err(format!(
                "the stream has only {known} of its tree's {count} nodes: record for longer, or from the start"
            ));
        }
        let nodes = Vec::from_iter(self.nodes.values().cloned());
        check_order(&nodes).map_err(|problem| format!("the trace is inconsistent: {problem}"))?;
        Ok(nodes)
    }
}

/// A node of which only the place is known.
fn placed(index: u32, fields: &mut Fields<'_>) -> Option<TracedNode> {
    let (back, role): (u32, usize) = (fields.number()?, fields.number()?);
    let label = format!("node {index}");
    Some(TracedNode {
        parent: index.checked_sub(back).filter(|_| back > 0).map(NodeId::new),
        kind: "Unknown".into(),
        role: *ROLES.get(role)?,
        source: label.clone(),
        label,
        arm: None,
        location: "not in the stream".into(),
    })
}

fn described(index: u32, fields: &mut Fields<'_>) -> Option<TracedNode> {
    let place = placed(index, fields)?;
    let (kind, source, label) = (fields.text()?, fields.text()?, fields.text()?);
    let (arm, file) = (fields.text()?, fields.text()?);
    let (line, column): (u32, u32) = (fields.number()?, fields.number()?);
    Some(TracedNode {
        kind: kind.into(),
        source: source.into(),
        label: if label.is_empty() { source } else { label }.into(),
        arm: (!arm.is_empty()).then(|| arm.into()),
        location: format!("{file}:{line}:{column}"),
        ..place
    })
}
