//! The keys of all uses of all trees, with their types.

mod infer;
mod mention;
mod numbers;
mod scopes;
mod types;

use std::collections::{BTreeMap, BTreeSet};

pub use self::mention::{Need, Role, mentions, mentions_in};
pub use self::numbers::Numbers;
pub use self::scopes::{Scope, Scopes, Slot};
pub use self::types::{Basis, Claim, Flow, Type, TypeId, Types, Typing};
use super::limits::MAX_EXPANDED_MENTIONS;
use super::literal::is_name;
use super::model::{Tree, is_internal_key};
use super::names::{Namespace, snake_case};
use super::report::Reports;
use super::source::Place;

/// The name of a root key, and the source text of its type.
pub type Declaration = (String, String);

pub struct Keys<'a> {
    pub scopes: Scopes<'a>,
    pub table: Types<'a>,
    /// By slot.
    pub types: Vec<Typing>,
    /// The name in Rust of each root key, by slot.
    pub fields: BTreeMap<usize, String>,
    /// The slots that the program has declared, as keys or as parameters.
    pub declared: BTreeSet<usize>,
    /// The slot that each parameter sets.
    pub parameters: Vec<usize>,
    /// By slot, the texts that the files set it to, and that could be the names of constants.
    pub names: Vec<BTreeSet<&'a str>>,
}

impl<'a> Keys<'a> {
    pub fn new(
        trees: &'a [Tree],
        declared: &'a [Declaration],
        parameters: &'a [Declaration],
        reports: &mut Reports,
    ) -> Option<Self> {
        let scopes = Scopes::new(trees, MAX_EXPANDED_MENTIONS);
        let Some((mut names, mut scopes)) = scopes.and_then(|it| Some((names(&it)?, it))) else {
            let limit =
                format!("a tree and its subtrees name keys at most {MAX_EXPANDED_MENTIONS} times");
            reports.error(trees.last()?.place, format!("{limit}; make several trees of this"));
            return None;
        };
        let named = fields(&scopes);
        let by_field: BTreeMap<_, _> =
            named.iter().map(|(&slot, field)| (&**field, slot)).collect();
        let mut slots_of = |declarations: &'a [Declaration]| -> Vec<_> {
            let slot = |(name, ty): &'a Declaration| {
                let known = scopes.find(scopes.root, name).or(by_field.get(&**name).copied());
                (known.unwrap_or_else(|| scopes.add(scopes.root, name)), ty.as_str())
            };
            declarations.iter().map(slot).collect()
        };
        let (declared, parameters) = (slots_of(declared), slots_of(parameters));
        let listed = declared.iter().chain(&parameters).map(|&(slot, _)| slot).collect();
        let (table, types) = infer::infer(
            &scopes,
            &BTreeMap::from_iter(declared),
            &BTreeMap::from_iter(parameters.clone()),
        );
        let parameters = parameters.into_iter().map(|(slot, _)| slot).collect();
        let fields = fields(&scopes);
        names.resize(scopes.slots.len(), BTreeSet::new());
        Some(Self { fields, scopes, table, types, declared: listed, parameters, names })
    }

    /// The slots whose type may be wider than that of any output, each with the first place that names it.
    pub fn with_spares(&self) -> impl Iterator<Item = (usize, Place)> {
        self.types.iter().enumerate().filter_map(|(slot, typing)| {
            let Type::Strongest(claims) = &self.table[typing.ty] else { return None };
            let has_spares = claims.iter().any(|it| matches!(it.flow, Flow::Spare(_)));
            let (_, first) = self.scopes.slots[slot].mentions.first()?;
            (has_spares && !typing.claims.is_empty()).then_some((slot, first.place))
        })
    }

    /// Whether the key could be meant as a variant: it is named like one, and only scripts know of it.
    pub fn may_be_variant(&self, slot: usize) -> bool {
        let key = &self.scopes.slots[slot];
        is_name(key.name)
            && !self.declared.contains(&slot)
            && key.constant.is_none()
            && key.roles().all(|role| matches!(role, Role::Read(_)))
    }
}

/// A name means the same in each key that it is copied to. Each such copy counts towards the limit of mentions.
fn names<'a>(scopes: &Scopes<'a>) -> Option<Vec<BTreeSet<&'a str>>> {
    let own = scopes.slots.iter().map(|it| it.texts().filter(|it| is_name(it)).collect());
    let (mut names, mut copies) = (Vec::<BTreeSet<_>>::from_iter(own), BTreeSet::new());
    for (to, slot) in scopes.slots.iter().enumerate() {
        let sources =
            slot.mentions.iter().filter_map(|it| scopes.find(it.0, it.1.role.copied_key()?));
        copies.extend(sources.map(|from| (from, to)));
    }
    let mut pending = Vec::from_iter(
        (0..).zip(&names).flat_map(|(slot, names)| names.iter().map(move |&name| (slot, name))),
    );
    let mut left = MAX_EXPANDED_MENTIONS;
    while let Some((from, name)) = pending.pop() {
        for &(_, to) in copies.range((from, 0)..(from + 1, 0)) {
            left = left.checked_sub(1)?;
            pending.extend(names[to].insert(name).then_some((to, name)));
        }
    }
    Some(names)
}

/// Where two keys would have one name, the one that is written so keeps it.
fn fields(scopes: &Scopes<'_>) -> BTreeMap<usize, String> {
    let roots = scopes
        .slots
        .iter()
        .enumerate()
        .filter(|(_, slot)| slot.scope == scopes.root && !is_internal_key(slot.name));
    let mut roots: Vec<_> =
        roots.map(|(index, slot)| (index, slot.name, snake_case(slot.name))).collect();
    roots.sort_by_key(|(_, name, field)| name != field);
    let mut taken = Namespace::default();
    roots.into_iter().map(|(index, _, field)| (index, taken.claim(field))).collect()
}
