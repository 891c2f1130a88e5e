//! Which key a name stands for, in each use of each tree.
//!
//! The uses of a tree are numbered so that those made at one place are a run, in the order of
//! their users. So a subtree's number is its user's plus a constant.

use std::collections::BTreeMap;

use super::mention::{Mention, Role, mentions};
use crate::model::{Argument, Given, Sharing, Subtree, Tree, is_internal_key};
use crate::source::Place;

/// One use of a tree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope {
    pub tree: usize,
    pub instance: usize,
}

/// A key that exists at run time.
pub struct Slot<'a> {
    pub scope: Scope,
    pub name: &'a str,
    /// In the order of the files.
    pub mentions: Vec<(Scope, Mention<'a>)>,
    /// What the use of the subtree sets it to.
    pub constant: Option<&'a Given>,
}

pub struct Scopes<'a> {
    pub slots: Vec<Slot<'a>>,
    pub root: Scope,
    /// For each use of each tree but the main one, its user.
    users: Vec<Vec<(Scope, &'a Subtree)>>,
    /// The number of the first use that each `SubTree` makes.
    first_instances: BTreeMap<Place, usize>,
    indices: BTreeMap<(Scope, &'a str), usize>,
}

impl<'a> Scopes<'a> {
    /// The main tree is the last. Gives `None` past `most` mentions.
    pub fn new(trees: &'a [Tree], most: usize) -> Option<Self> {
        let mut scopes = Self {
            slots: Vec::new(),
            root: Scope { tree: trees.len().checked_sub(1)?, instance: 0 },
            users: vec![Vec::new(); trees.len()],
            first_instances: BTreeMap::new(),
            indices: BTreeMap::new(),
        };
        let mut left = most;
        for (index, tree) in trees.iter().enumerate().rev() {
            let (mentions, uses) = (mentions(tree), scopes.uses_of(index));
            left = left.checked_sub(mentions.len().checked_mul(uses.len())?)?;
            for node in tree.root.descendants() {
                let Some(subtree) = node.subtree() else { continue };
                let users = &mut scopes.users[subtree.tree];
                scopes.first_instances.insert(node.place, users.len());
                users.extend(uses.clone().map(|user| (user, subtree)));
            }
            for scope in uses {
                for &mention in &mentions {
                    let slot = scopes.add(scope, mention.key);
                    scopes.slots[slot].mentions.push((scope, mention));
                }
            }
        }
        for slot in &mut scopes.slots {
            slot.mentions.sort_by_key(|(_, mention)| mention.place);
        }
        Some(scopes)
    }

    pub fn uses_of(&self, tree: usize) -> impl ExactSizeIterator<Item = Scope> + Clone + use<> {
        (0..self.users[tree].len().max(1)).map(move |instance| Scope { tree, instance })
    }

    /// The use of a tree in which `scope` is made, and what makes it.
    pub fn user(&self, scope: Scope) -> Option<(Scope, &'a Subtree)> {
        self.users[scope.tree].get(scope.instance).copied()
    }

    /// `place` is that of a `SubTree`.
    pub fn first_instance(&self, place: Place) -> usize {
        self.first_instances[&place]
    }

    /// The slot that `name` stands for in `scope`, if any tree makes use of it.
    pub fn find(&self, scope: Scope, name: &'a str) -> Option<usize> {
        let (scope, name, _) = self.follow(scope, name);
        self.indices.get(&(scope, name)).copied()
    }

    pub fn add(&mut self, scope: Scope, name: &'a str) -> usize {
        let (scope, name, constant) = self.follow(scope, name);
        *self.indices.entry((scope, name)).or_insert_with(|| {
            self.slots.push(Slot { scope, name, mentions: Vec::new(), constant });
            self.slots.len() - 1
        })
    }

    fn follow(&self, mut scope: Scope, mut name: &'a str) -> (Scope, &'a str, Option<&'a Given>) {
        loop {
            if let Some(global) = name.strip_prefix('@') {
                return (self.root, global, None);
            }
            let Some((user, subtree)) = self.user(scope).filter(|_| !is_internal_key(name)) else {
                return (scope, name, None);
            };
            let port = subtree.ports.binary_search_by(|given| given.port.as_str().cmp(name));
            match (port.map(|port| &subtree.ports[port]), subtree.sharing) {
                (Ok(Given { argument: Argument::Key(outer), .. }), _) => name = outer,
                (Ok(constant), _) => return (scope, name, Some(constant)),
                (Err(_), Sharing::All) => {}
                (Err(_), Sharing::Public) if !name.starts_with('_') => {}
                (Err(_), _) => return (scope, name, None),
            }
            scope = user;
        }
    }
}

impl<'a> Slot<'a> {
    pub fn roles(&self) -> impl Iterator<Item = Role<'a>> + Clone {
        self.mentions.iter().map(|(_, mention)| mention.role)
    }

    /// Its constants, and the texts in quotes that scripts assign it.
    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        let assigned = self.roles().filter_map(|role| match role {
            Role::Assigned { value, .. } => value.text(),
            _ => None,
        });
        self.constants().chain(assigned)
    }

    /// The texts that the files set it to.
    pub fn constants(&self) -> impl Iterator<Item = &'a str> + Clone {
        let set = self.roles().filter_map(|role| match role {
            Role::Constant(text) => Some(text),
            _ => None,
        });
        set.chain(self.constant.and_then(Given::literal).filter(|text| !text.is_empty()))
    }
}
