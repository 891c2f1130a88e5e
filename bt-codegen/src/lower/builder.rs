//! The plan while it is being written: adding functions, locals and types to it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, TokenStream};

use super::lane::{Draft, Kept};
use super::names::label;
use super::site::Site;
use crate::plan::{
    Block, EnumId, ExpressionId, Function, FunctionId, Inlining, Interface, Local, LocalId, Name,
    Plan, Purpose, Role, Row, SlotId, Status, Step, Stored, StoredId, Table, Type, Usage, Value,
    VariantId, runtime,
};
use crate::syntax::{Trait, Tree};

/// The borrow checker's time is quadratic in the length of a function, so none has many more steps.
pub const MOST_STEPS: usize = 48;

pub struct Builder<'t> {
    pub tree: &'t Tree,
    pub plan: Plan<'t>,
    pub drafts: BTreeMap<EnumId, Draft>,
    pub kept: Vec<Kept>,
    /// The bindings that the node being lowered can see, outermost first.
    pub scope: Vec<(String, Name)>,
    /// The last binding of each name, whether or not it is still in scope.
    pub bound: BTreeMap<String, Ident>,
    /// The nodes whose children can be active at once.
    pub side_by_side: BTreeSet<Row>,
    /// Each `Child` so far, and the position that it stands for.
    pub child_leaves: Vec<(Row, usize)>,
    pub rules: BTreeMap<usize, Rule>,
    pub within_rule: Option<WithinRule>,
    /// Added to a row to make a name, since each rule counts its rows from 0.
    pub first_number: usize,
    pub context_methods: BTreeMap<&'static str, ExpressionId>,
    stored: BTreeMap<(Role, String), StoredId>,
    names: BTreeSet<(EnumId, String)>,
}

/// A rule of a `logic!` tree.
#[derive(Clone, Copy)]
pub struct Rule {
    pub function: FunctionId,
    pub outline: usize,
    /// Its nodes, with those of the rules that it calls.
    pub len: u32,
}

/// The rule that is being lowered.
pub struct WithinRule {
    /// The state that has the id of the action that was reached.
    pub acting: VariantId,
    /// The id of each node, counting from the rule's root and through the rules that it calls.
    pub offsets: Vec<u32>,
}

impl<'t> Builder<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        let header = &tree.header;
        let plan = Plan {
            header,
            outlines: Vec::new(),
            drawing: Vec::new(),
            stored: Table::default(),
            enums: Table::default(),
            locals: Table::default(),
            slots: Table::default(),
            expressions: Table::default(),
            functions: Table::default(),
            interface: Interface::default(),
            children: 0,
            skips: tree.extras.skips,
            keyed: tree.keyed.as_ref(),
        };
        let mut builder = Self {
            tree,
            plan,
            drafts: BTreeMap::new(),
            kept: Vec::new(),
            scope: Vec::new(),
            bound: BTreeMap::new(),
            side_by_side: BTreeSet::new(),
            child_leaves: Vec::new(),
            rules: BTreeMap::new(),
            within_rule: None,
            first_number: 0,
            context_methods: BTreeMap::new(),
            stored: BTreeMap::new(),
            names: BTreeSet::new(),
        };
        for parameter in &header.parameters {
            builder.stored(&parameter.ty, Role::Parameter);
        }
        builder
    }

    pub fn is_saved(&self) -> bool {
        self.is_loaded() || self.derives(Trait::Serialize)
    }

    pub fn is_loaded(&self) -> bool {
        self.derives(Trait::Deserialize)
    }

    fn derives(&self, name: Trait) -> bool {
        cfg!(feature = "serde")
            && self.plan.header.attributes.derives.iter().any(|it| it.name == name)
    }

    pub fn stored(&mut self, ty: &TokenStream, role: Role) -> StoredId {
        let add = || self.plan.stored.push(Stored { ty: ty.clone(), role });
        *self.stored.entry((role, ty.to_string())).or_insert_with(add)
    }

    /// What tells this node's names from all others.
    pub fn number(&self, site: &Site<'_>) -> usize {
        self.first_number + usize::from(site.row)
    }

    pub fn name(&self, site: &Site<'_>) -> String {
        format!("{}_{}", label(site.node.node), self.number(site))
    }

    /// The statuses with which a node can finish.
    pub fn results(&self) -> &'static [Status] {
        let all = &[Status::Success, Status::Failure, Status::Skipped];
        if self.plan.skips { all } else { &all[..2] }
    }

    /// A function whose body [`define`](Self::define) gives later.
    pub fn function(&mut self, mut name: String, lane: EnumId, output: Type) -> FunctionId {
        while !self.names.insert((lane, name.clone())) {
            name.push_str("_too");
        }
        self.plan.functions.push(Function {
            name,
            lane,
            purpose: Purpose::Step,
            parameters: Vec::new(),
            output,
            body: Block::default(),
            inlining: Inlining::Hint,
            uses: None,
        })
    }

    /// A place in a tick, which control jumps to and does not come back from.
    pub fn declare(&mut self, site: &Site<'_>, verb: &str) -> FunctionId {
        let place = self.procedure(site, verb, [], site.output.clone(), Block::default());
        self.plan.functions[place].inlining = Inlining::Splice;
        place
    }

    pub fn define(&mut self, function: FunctionId, body: Block) {
        self.plan.functions[function].body = body;
    }

    pub fn place(&mut self, site: &Site<'_>, verb: &str, body: Block) -> FunctionId {
        let place = self.declare(site, verb);
        self.define(place, body);
        place
    }

    /// A function that returns to its caller. What a debug build gives it of the stack is then free
    /// again, so large values are only ever handled in these.
    pub fn procedure(
        &mut self,
        site: &Site<'_>,
        verb: &str,
        parameters: impl Into<Vec<(&'static str, Type)>>,
        output: Type,
        body: Block,
    ) -> FunctionId {
        let id = self.function(format!("{verb}_{}", self.name(site)), site.lane, output);
        let function = &mut self.plan.functions[id];
        (function.parameters, function.body) = (parameters.into(), body);
        id
    }

    /// `steps` and then `last`, over as many places as their number calls for. They share no variable.
    pub fn in_turn(&mut self, site: &Site<'_>, mut steps: Vec<Step>, mut last: Block) -> Block {
        while steps.len() > 2 * MOST_STEPS {
            let later = steps.split_off(steps.len() - MOST_STEPS);
            let part = self.place(site, &format!("part_{}", steps.len()), last.after(later));
            self.plan.functions[part].inlining = Inlining::Never;
            last = part.into();
        }
        last.after(steps)
    }

    /// A local that is alive while the node is active. Whoever enters the node sets it.
    pub fn local(&mut self, site: &Site<'_>, usage: Usage, ty: Type, initial: Value) -> LocalId {
        self.plan.locals.push(Local {
            usage,
            scope: site.rows(),
            remembered_by: None,
            ty,
            initial,
            bindings: Vec::new(),
            slot: SlotId::default(),
            variant: None,
        })
    }

    /// A local that is part of the place which a `Resumable` keeps.
    pub fn progress(&mut self, site: &Site<'_>, usage: Usage, ty: Type, initial: Value) -> LocalId {
        let local = self.local(site, usage, ty, initial);
        self.plan.locals[local].remembered_by = self.resumable_above(site);
        local
    }

    /// A local that outlives a run.
    pub fn memory(&mut self, site: &Site<'_>, usage: Usage, ty: Type, initial: Value) -> LocalId {
        let local = self.local(site, usage, ty, initial);
        self.plan.locals[local].remembered_by = Some(site.row);
        local
    }

    /// The `Resumable` that keeps this node's place.
    pub fn resumable_above(&self, site: &Site<'_>) -> Option<Row> {
        site.kept.map(|kept| self.kept[kept].resumable)
    }

    /// The locals that were added since there were `count`.
    pub fn locals_since(&self, count: usize) -> impl Iterator<Item = (LocalId, &Local)> {
        (count..self.plan.locals.len()).map(LocalId::from).map(|id| (id, &self.plan.locals[id]))
    }
}

/// Steps that do not jump, in closures if they are many.
pub fn apart(steps: Vec<Step>) -> Vec<Step> {
    if steps.len() <= 2 * MOST_STEPS {
        return steps;
    }
    let closure = |steps: &[Step]| Value::Closure(&[], Box::new(steps.to_vec().into()));
    steps.chunks(MOST_STEPS).map(|steps| runtime("evaluate", vec![closure(steps)]).into()).collect()
}
