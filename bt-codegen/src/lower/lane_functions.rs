//! Opening a lane, giving it states, and writing its functions once all of them are known.

use std::collections::HashMap;
use std::ops::Range;

use heck::ToUpperCamelCase;

use super::builder::{Builder, apart};
use super::dispatch::{Case, dispatch};
use super::lane::{Conduct, Draft, Ending, Hook, Lane, Need};
use super::names::label;
use super::numbered::Numbered;
use super::site::{Lowered, Site};
use crate::plan::{
    Block, Contents, Enum, EnumId, Field, Inlining, Interface, Pattern, Purpose, Row, Step, Trait,
    Type, Value, Variant, VariantId, Variants, assign, give, returning, select, set, some, state,
    values, variable, when,
};

pub const IDLE: Value = Value::Runtime("Lane::IDLE");

/// Binds the fields of the state, which is known to be `variant`.
pub fn open(variant: VariantId) -> Step {
    Step::Let(Pattern::Fields(vec![variant]), Value::State)
}

pub fn leave() -> Step {
    state("leave", Vec::new()).into()
}

pub fn take_state(variant: VariantId, fields: Vec<Value>) -> Step {
    let build = Box::new(give(Value::Variant(variant, fields)));
    state("set", vec![Value::Closure(&[], build)]).into()
}

pub fn rows_have(rows: Range<Row>, row: Value) -> Value {
    Value::Rows(rows).method("contains", vec![row.borrowed()])
}

pub fn earliest(wakes: impl IntoIterator<Item = Value>) -> Value {
    let or = |first: Value, second| first.method("or", vec![second]);
    crate::plan::joined(Vec::from_iter(wakes), &or).unwrap_or(Value::Runtime("Wake::NEVER"))
}

impl<'t> Builder<'t> {
    pub fn root(&mut self, root: &Numbered<'t>) {
        let (lane, site) = self.open_lane(root);
        self.outline_tree(root);
        let mut lowered = self.node(&site);
        lowered.enter = self.with_parameters_set(&site, lowered.enter);
        self.close_lane(&lane, &lowered);
        self.lay_out(root);
        let told = self.tell_values();
        self.plan.functions[lane.tick].body.steps.splice(..0, told);

        let readiness = lowered.readiness.filter(|readiness| !readiness.reads_locals);
        let mut query = |name: &str, purpose, output, value| {
            let id = self.function(name.to_owned(), lane.id, output);
            let function = &mut self.plan.functions[id];
            (function.purpose, function.body) = (purpose, returning(value));
            id
        };
        let deadline = Type::named("Deadline").optional();
        let (is_ready, ready_at) =
            readiness.map(|it| (it.is_ready, (it.ready_at, it.is_on_clock))).unzip();
        self.plan.interface = Interface {
            tick: lane.tick,
            stop: lane.stop,
            needs: lane.needs,
            is_ready: is_ready.map(|it| query("is_ready", Purpose::Step, Type::BOOL, it)),
            ready_at: ready_at.map(|(at, is_on_clock)| {
                // Whoever asks cannot know of another clock, and is told to look at once.
                let at = if is_on_clock {
                    at
                } else {
                    at.method("and", vec![some(Value::Runtime("Deadline::PAST"))])
                };
                query("ready_at", Purpose::Query, deadline, at)
            }),
        };
    }

    pub fn open_lane<'n>(&mut self, root: &'n Numbered<'n>) -> (Lane, Site<'n>) {
        let is_first = self.drafts.is_empty();
        let name = if is_first { "State".to_owned() } else { format!("Lane{}", root.row) };
        let idle = Variant::new("Idle".to_owned(), root.row, Vec::new());
        let id = self.plan.enums.push(Enum {
            name,
            holds: Contents::Lane(root.row),
            variants: vec![idle],
        });
        let mut function = |name: &str, output| self.function(name.to_owned(), id, output);
        let lane = Lane {
            id,
            root: root.row,
            field: format!("{}_{}", label(root.node), root.row),
            tick: function("tick", Type::Status),
            enter: function("enter", Type::Status),
            resume: function("resume", Type::Status),
            stop: function("stop", Type::UNIT),
            interrupt: function("interrupt", Type::named("Interruption")),
            needs: function("needs", Type::named("Wake")),
            restore: function("restore", Type::UNIT),
        };
        let (states, needs, hooks) = (Vec::new(), Vec::new(), Vec::new());
        let draft = Draft { lane: lane.clone(), states, needs, hooks, endings: Vec::new() };
        self.drafts.insert(id, draft);
        (lane, Site::root(root, id))
    }

    pub fn draft(&mut self, lane: EnumId) -> &mut Draft {
        self.drafts.get_mut(&lane).expect("each site is in a lane that was opened")
    }

    /// A state of the node at `site`. `suffix` tells it from the node's others.
    pub fn variant(&mut self, site: &Site<'_>, suffix: &str, fields: Vec<Field>) -> VariantId {
        let name = format!("{}{suffix}_{}", label(site.node.node).to_upper_camel_case(), site.row);
        let variants = &mut self.plan.enums[site.lane].variants;
        variants.push(Variant { name, row: site.row, phase: suffix.to_owned(), fields });
        VariantId { of: site.lane, index: variants.len() - 1 }
    }

    pub fn conduct(&mut self, variant: VariantId, conduct: Conduct) {
        self.draft(variant.of).states.push((variant, conduct));
    }

    /// A state that stores nothing, and that a `Resumable` comes back to as it is.
    pub fn pause(&mut self, site: &Site<'_>, conduct: Conduct) -> VariantId {
        let variant = self.variant(site, "", Vec::new());
        self.conduct(variant, conduct);
        self.on_restore(site, take_state(variant, Vec::new()).into());
        variant
    }

    pub fn need(&mut self, site: &Site<'_>, states: &Variants, wake: Value) {
        if !states.is_empty() {
            self.draft(site.lane).needs.push(Need { states: states.clone(), row: site.row, wake });
        }
    }

    /// Runs `steps` when the node at `site` is halted. Call it after lowering the node's children.
    pub fn on_halt(&mut self, site: &Site<'_>, steps: Vec<Step>) {
        self.hook(site.lane, site.rows(), reaches(site.row), steps);
    }

    pub fn hook(&mut self, lane: EnumId, rows: Range<Row>, condition: Value, steps: Vec<Step>) {
        self.draft(lane).hooks.push(Hook { rows, condition, steps });
    }

    pub fn close_lane(&mut self, lane: &Lane, lowered: &Lowered) {
        self.define(lane.enter, lowered.enter.clone());
        self.define(lane.resume, lowered.resume());
        self.plan.functions[lane.enter].inlining = Inlining::Splice;
        self.define(lane.tick, tick(lane, lowered));

        self.define_endings(lane);
        self.define_stop(lane);
        self.define_interrupt(lane);
        self.define_needs(lane);
        self.implement(lane, "holds", Type::BOOL, false.into(), |it| it.holds.clone().map(give));
        let unmarked = Value::Runtime("Mark::NONE");
        self.implement(lane, "mark", Type::named("Mark"), unmarked, |it| it.mark.clone().map(give));
        self.implement(lane, "report_below", Type::UNIT, Value::Tuple(Vec::new()), |it| {
            (!it.report.is_empty()).then(|| it.report.clone().into())
        });
    }

    /// The arms of a `match` on the state, for those that have a `part`. Equal ones are merged.
    pub fn arms(
        &self,
        states: &[(VariantId, Conduct)],
        part: impl Fn(&Conduct) -> Option<Block>,
    ) -> Vec<(Pattern, Block)> {
        let (mut arms, mut known) = (Vec::<(Vec<VariantId>, Block)>::new(), HashMap::new());
        for (variant, conduct) in states {
            let Some(block) = part(conduct) else { continue };
            let key = (block.clone(), &self.plan.variant(*variant).fields);
            let arm = *known.entry(key).or_insert_with(|| {
                arms.push((Vec::new(), block));
                arms.len() - 1
            });
            arms[arm].0.push(*variant);
        }
        arms.into_iter().map(|(variants, block)| (Pattern::Fields(variants), block)).collect()
    }

    /// A method of `Lane`, unless the default does.
    fn implement(
        &mut self,
        lane: &Lane,
        name: &str,
        output: Type,
        otherwise: Value,
        part: impl Fn(&Conduct) -> Option<Block>,
    ) {
        let mut arms = self.arms(&self.drafts[&lane.id].states, part);
        if !arms.is_empty() {
            arms.push((Pattern::Any, give(otherwise)));
            let id = self.function(name.to_owned(), lane.id, output);
            self.plan.functions[id].purpose = Purpose::Lane;
            self.define(id, select(Value::State, arms));
        }
    }

    /// The action leaves the state first, so that a panic in `end` cannot lead to a second one.
    fn define_endings(&mut self, lane: &Lane) {
        for Ending { action, function, variants } in
            std::mem::take(&mut self.draft(lane.id).endings)
        {
            let method = Value::Item(Type::Stored(action), Trait::ForContext("Action"), "end");
            let call =
                method.apply(values![variable("action").lent(), Value::Context, variable("how")]);
            self.define(function, ending(variants, call));
        }
    }

    /// An idle lane needs nothing: whether it is to be entered is its owner's matter.
    fn define_needs(&mut self, lane: &Lane) {
        let idle = Pattern::Among(VariantId { of: lane.id, index: 0 }.into());
        let mut arms = vec![(idle, give(Value::Runtime("Wake::NEVER")))];
        arms.extend(self.arms(&self.drafts[&lane.id].states, |it| it.wake.clone().map(give)));
        arms.push((Pattern::Any, give(Value::Runtime("Wake::POLL"))));
        let own = Step::Let(Pattern::Mutable("wake"), select(Value::State, arms).into());
        let needs = std::mem::take(&mut self.draft(lane.id).needs).into_iter().map(|need| {
            let is_spared = variable("mark").method("spares", values![need.row]);
            let sooner = set(variable("wake"), earliest([variable("wake"), need.wake]));
            when(Value::Within(need.states).and(is_spared), sooner)
        });
        let steps = [assign("mark", state("mark", Vec::new())), own];
        let wake = variable("mark").method("hurries", vec![variable("wake")]);
        self.plan.functions[lane.needs].purpose = Purpose::Query;
        self.define(
            lane.needs,
            returning(wake).after(steps.into_iter().chain(apart(needs.collect()))),
        );
    }
}

fn tick(lane: &Lane, lowered: &Lowered) -> Block {
    // Written as two jumps to one place, the optimiser would copy that place.
    if let [only] = &lowered.cases[..]
        && only.resume == lowered.enter.exit.clone().into()
    {
        let enter = when(state("is_idle", Vec::new()), lowered.enter.steps.clone());
        return only.resume.clone().after([enter]);
    }
    let idle = Case::new(VariantId { of: lane.id, index: 0 }, lane.enter);
    dispatch([idle].into_iter().chain(lowered.cases.clone()).collect())
}

/// Takes a state that is one of `variants`, and calls `end` with its fields.
pub fn ending(variants: Vec<VariantId>, end: impl Into<Block>) -> Block {
    let arms = [(Pattern::Owned(variants), end.into()), (Pattern::Any, Block::default())];
    select(state("take", Vec::new()), arms)
}

/// Whether `stop` stops the node at `row`, and not only what is below it.
pub fn reaches(row: Row) -> Value {
    variable("stop").method("reaches", values![row])
}
