//! A mission as the model checker takes it.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use pleach_machine::tree::{Op, Row};
use pleach_runtime::shape::NodeId;
use pleach_verify::__private::{
    self as verify, Blueprint, Key, KeyTable, Known, Maker, Ports, Shipped, Source, Term, exact,
    model_of, shipped,
};
use pleach_verify::{Exact, Model};
use pleach_xml::private::{Class, Port};
use pleach_xml_reader::effects::{self, Effects};
use pleach_xml_reader::keys::{Declaration, Keys};
use pleach_xml_reader::model::Tree;
use pleach_xml_reader::read::Builtin;
use pleach_xml_reader::report::Reports;

use crate::catalog::{Catalog, Meaning, Work};
use crate::intern::{self, Interner};
use crate::link::shape::{Definition, Used};
use crate::mission::{KeyPlan, Own, Plan};
use crate::run::Memory;
use crate::{Borrows, Mission, Mode};

/// Makes a control exact, from what its element writes of it, and whether a port of it names a key.
pub type Modeller = fn(Option<(Box<dyn Any>, bool)>) -> Option<Maker>;

/// What a mission keeps only for its model.
pub struct Sources {
    trees: Vec<Tree>,
    declared: Vec<Declaration>,
    /// These two are by ID.
    nodes: BTreeMap<&'static str, NodePorts>,
    modellers: BTreeMap<&'static str, Modeller>,
    ids: Vec<&'static str>,
}

struct NodePorts {
    id: TypeId,
    ports: &'static [Port],
    classes: Vec<Class>,
    refuses_default: fn(&str) -> bool,
}

impl Sources {
    pub fn new<F: Borrows>(catalog: &Catalog<F>, declared: Vec<Declaration>) -> Self {
        let ports = catalog.nodes.iter().filter_map(|(&id, meaning)| match meaning {
            Meaning::Node(node) => {
                let classes = node.types.iter().map(|it| it.ty.class).collect();
                let (ports, refuses_default) = (node.ports, node.refuses_default);
                Some((id, NodePorts { id: node.id, ports, classes, refuses_default }))
            }
            Meaning::Condition(_) | Meaning::Work(_) | Meaning::Tree(..) => None,
        });
        let modellers = catalog.nodes.iter().filter_map(|(&id, meaning)| {
            let Meaning::Node(node) = meaning else { return None };
            Some((id, *catalog.modellers.get(&node.id)?))
        });
        Self {
            trees: Vec::new(),
            declared,
            nodes: ports.collect(),
            modellers: modellers.collect(),
            ids: catalog.ids().collect(),
        }
    }

    /// Once linking has done with them.
    pub fn with(self, trees: Vec<Tree>) -> Self {
        Self { trees, ..self }
    }
}

impl<F: Borrows> Catalog<F> {
    #[doc(hidden)]
    pub fn with_shipped<N: Shipped>(mut self) -> Self {
        self.modellers.insert(TypeId::of::<N>(), |written| shipped::<N>(downcast(written)));
        self
    }

    #[doc(hidden)]
    pub fn exact<N: Exact>(&mut self) {
        self.modellers.insert(TypeId::of::<N>(), |written| exact::<N>(downcast(written)));
    }
}

fn downcast<N: Any>(written: Option<(Box<dyn Any>, bool)>) -> Option<(N, bool)> {
    written.and_then(|(node, names_keys)| Some((*node.downcast().ok()?, names_keys)))
}

impl<C: ?Sized, M: Mode<C>> Mission<C, M> {
    /// The mission's logic without its context, to rehearse and to check before it may run.
    ///
    /// In a rule, the ID of a node or of a subtree stands for every node of that ID, whatever its `name`, and for no
    /// other. Any other name stands for all nodes that have it, even if there is none.
    ///
    /// A compiled tree that the registry has added is one action there, which may do anything.
    pub fn model(&self) -> Model {
        let mut blueprints = Vec::<Rc<dyn Fn() -> Blueprint>>::new();
        let facts = controls(&self.0).into_iter().zip(instant_rows(&self.0));
        for (definition, (controls, instant)) in self.0.definitions.iter().zip(facts) {
            let (mut own, mut links, mut subtrees) =
                (Definition { uses: Vec::new(), ..definition.clone() }, Vec::new(), Vec::new());
            for &(row, used) in &definition.uses {
                if let Used::Definition(index) = used {
                    links.push((row, blueprints[index]().shape));
                    subtrees.push(Rc::clone(&blueprints[index]));
                } else {
                    own.tree.nodes[usize::from(row)].op =
                        Op::Run { pattern: None, has_with: false, has_ports: false };
                    own.lines[usize::from(row)].kind = "Run";
                }
            }
            let (shape, tree) = (own.shape(&links, &[]), serialised(&own));
            blueprints.push(Rc::new(move || Blueprint {
                subtrees: subtrees.clone(),
                controls: controls.clone().into_iter().collect(),
                instant: instant.iter().copied().collect(),
                ..Blueprint::new(shape, tree, &[])
            }));
        }
        model_of(Blueprint {
            keys: key_table(&self.0),
            mission: Some(mission(&self.0)),
            ..blueprints[self.0.definitions.len() - 1]()
        })
    }
}

/// With its compiled trees as leaves, a model numbers its nodes as the machine does its rows.
fn mission<F: Borrows>(plan: &Plan<F>) -> verify::Mission {
    let ids = plan.proof.ids.iter().copied().chain(Builtin::all().map(|it| it.name));
    let mut registered = BTreeMap::from_iter(ids.map(|id| (id, Vec::new())));
    for (row, node) in (0..).zip(&plan.nodes) {
        let id = match plan.tree.op(row) {
            Op::Scripted(_) => continue,
            Op::InlinedUse { .. } => {
                plan.definitions[plan.nodes[usize::from(row) + 1].origin.0].name
            }
            _ => node.id,
        };
        registered.entry(id).or_default().push(NodeId::new(row.into()));
    }
    let compiled = plan.tree.rows(0).find(|&row| matches!(plan.tree.op(row), Op::Use(_)));
    verify::Mission { registered, opaque: compiled.map(|row| plan.nodes[usize::from(row)].id) }
}

/// For each tree, its controls that are exact.
fn controls<F: Borrows>(plan: &Plan<F>) -> Vec<BTreeMap<Row, Maker>> {
    let (mut controls, Memory { mut keys, parts, .. }) =
        (vec![BTreeMap::new(); plan.definitions.len()], Memory::new(plan));
    for (node, part) in plan.nodes.iter().zip(parts.into_inner().unwrap_or_default()) {
        let maker = plan
            .proof
            .modellers
            .get(node.id)
            .zip(part)
            .and_then(|(it, mut part)| it(part.written(&mut keys)));
        controls[node.origin.0].extend(maker.map(|maker| (node.origin.1, maker)));
    }
    controls
}

/// For each tree, its work that cannot give `Running`.
fn instant_rows<F: Borrows>(plan: &Plan<F>) -> Vec<BTreeSet<Row>> {
    let mut rows = vec![BTreeSet::new(); plan.definitions.len()];
    let is_instant = |own: &Own<F>| matches!(own, Own::Work(Work { is_instant: true, .. }));
    for node in plan.nodes.iter().filter(|it| is_instant(&it.own)) {
        rows[node.origin.0].insert(node.origin.1);
    }
    rows
}

fn serialised(definition: &Definition) -> &'static [u8] {
    static TREES: Interner<&[u8], &[u8]> = Interner::new();
    let bytes = postcard::to_allocvec(&definition.tree).expect("a tree is plain data");
    TREES.get(&bytes[..], || {
        let kept = intern::leak(bytes.clone());
        (kept, kept)
    })
}

fn key_table<F: Borrows>(plan: &Plan<F>) -> Option<KeyTable> {
    static TABLES: Interner<(String, Vec<TypeId>), KeyTable> = Interner::new();

    let Sources { trees, declared, nodes, .. } = &plan.proof;
    let keys = Keys::new(trees, declared, &[], &mut Reports::default())?;
    let effects = Effects::of(trees, &keys);
    let type_of = |node: u32| nodes.get(plan.nodes[node as usize].id);
    let types = effects.nodes.iter().filter_map(|it| Some(type_of(it.node)?.id));
    let identity =
        (format!("{effects:?}"), types.chain(plan.keys.iter().map(|it| it.ty.id)).collect());
    Some(TABLES.get(&identity, || {
        let nodes = effects.nodes.iter().filter_map(
            |&effects::Ports { node, ref given, scope, .. }| {
                let &NodePorts { ports, ref classes, refuses_default, .. } = type_of(node)?;
                let given = given.iter().filter_map(|(name, it)| {
                    let (port, class) = ports.iter().zip(classes).find(|it| it.0.name == *name)?;
                    Some((port.name, term(it), *class))
                });
                // Loading has read each attribute.
                let (given, refuses_attribute) = (intern::leak(given.collect()), || false);
                Some(Ports { node, ports, given, refuses_attribute, refuses_default, scope })
            },
        );
        let table = KeyTable {
            keys: intern::leak(
                effects.keys.iter().zip(&plan.keys).map(|(it, plan)| key(it, plan)).collect(),
            ),
            terms: kept(&effects.terms, |(node, hook, it)| (*node, *hook, term(it))),
            nodes: intern::leak(nodes.collect()),
            scopes: kept(&effects.scopes, |named| {
                kept(named, |&(name, slot)| (intern::text(name), slot))
            }),
        };
        (identity.clone(), table)
    }))
}

fn kept<A, B>(items: &[A], convert: impl FnMut(&A) -> B) -> &'static [B] {
    intern::leak(items.iter().map(convert).collect())
}

fn key(
    &effects::Key { name, is_root, source, is_opaque }: &effects::Key<'_>,
    plan: &KeyPlan,
) -> Key {
    let source = match source {
        effects::Source::Nobody => Source::Nobody,
        effects::Source::Preset(text) => Source::Preset(intern::text(text)),
        effects::Source::Listed => Source::Listed,
        effects::Source::Parameter => Source::Parameter,
    };
    Key {
        name: intern::text(name),
        class: plan.ty.class,
        ty: intern::text(&plan.type_name),
        is_root,
        source,
        is_opaque,
    }
}

fn known(value: effects::Known<'_>) -> Known {
    match value {
        effects::Known::Set => Known::Set,
        effects::Known::Truth(truth) => Known::Truth(truth),
        effects::Known::Number(number) => Known::Number(number),
        effects::Known::Text(text) => Known::Text(intern::text(text)),
        effects::Known::Name(name) => Known::Name(intern::text(name)),
    }
}

fn term(it: &effects::Term<'_>) -> Term {
    let one = |it| &*Box::leak(Box::new(term(it)));
    match it {
        effects::Term::Constant(value) => Term::Constant(known(*value)),
        effects::Term::Literal(text) => Term::Literal(intern::text(text)),
        effects::Term::Input(key) => Term::Input(*key),
        effects::Term::Key(key) => Term::Key(*key),
        effects::Term::Unknown(terms) => Term::Unknown(kept(terms, term)),
        effects::Term::Not(it) => Term::Not(one(it)),
        effects::Term::Logic(truth, terms) => Term::Logic(*truth, kept(terms, term)),
        effects::Term::Compare(terms, orders) => {
            Term::Compare(Box::leak(Box::new(terms.each_ref().map(term))), orders)
        }
        effects::Term::Choose(terms) => {
            Term::Choose(Box::leak(Box::new(terms.each_ref().map(term))))
        }
        effects::Term::Switch(terms) => Term::Switch(kept(terms, term)),
        effects::Term::UnlessKept(key, stage, reply, asked) => {
            Term::UnlessKept(*key, *stage, *reply, one(asked))
        }
        effects::Term::Block(terms) => Term::Block(kept(terms, term)),
        effects::Term::Assign(key, value) => Term::Assign(*key, one(value)),
        effects::Term::Unset(key) => Term::Unset(*key),
    }
}
