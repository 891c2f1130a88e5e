//! A node in a file. It is kept apart from the public type, which is free to change.

use alloc::string::String;

use pleach_runtime::shape::{NodeId, Role};
use serde::{Deserialize, Serialize};

use crate::TracedNode;

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a node")]
pub(super) struct StoredNode {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parent: Option<u32>,
    kind: String,
    role: StoredRole,
    label: String,
    source: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    arm: Option<String>,
    location: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredRole {
    Condition,
    Action,
    Control,
    Decorator,
    Subtree,
}

const ROLES: [(Role, StoredRole); 5] = [
    (Role::Condition, StoredRole::Condition),
    (Role::Action, StoredRole::Action),
    (Role::Control, StoredRole::Control),
    (Role::Decorator, StoredRole::Decorator),
    (Role::Subtree, StoredRole::Subtree),
];

impl From<&TracedNode> for StoredNode {
    fn from(node: &TracedNode) -> Self {
        let TracedNode { parent, kind, role, label, source, arm, location } = node.clone();
        let role = ROLES.iter().find(|it| it.0 == role).map_or(StoredRole::Control, |it| it.1);
        let parent = parent.map(|parent| parent.index() as u32);
        Self { parent, kind, role, label, source, arm, location }
    }
}

impl From<StoredNode> for TracedNode {
    fn from(StoredNode { parent, kind, role, label, source, arm, location }: StoredNode) -> Self {
        let (parent, (role, _)) = (parent.map(NodeId::new), ROLES[role as usize]);
        Self { parent, kind, role, label, source, arm, location }
    }
}
