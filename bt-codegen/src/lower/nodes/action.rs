//! `run`, and `let .. = run`.

use proc_macro2::{Delimiter, TokenTree};

use crate::lower::builder::{Builder, MOST_STEPS};
use crate::lower::dispatch::{Case, by_status};
use crate::lower::lane::{Conduct, Ending};
use crate::lower::lane_functions::{ending, open, reaches};
use crate::lower::site::{Lowered, Site};
use crate::lower::stopping::{marking, own_mark};
use crate::plan::{
    self, Access, Block, Body, ExpressionId, Field, FunctionId, Role, Scrutinee, Source, Step,
    StoredId, Trait, Type, Value, VariantId, assign, branch, give, if_some, runtime, set, some,
    values, variable,
};
use crate::syntax::{Expr, Pattern, Stored};
use crate::tokens::{is_group, is_punct, is_word};

/// Calls on an action, which go through its port if it has a `with`.
struct Calls {
    action: StoredId,
    port: Option<ExpressionId>,
}

impl Calls {
    fn direct(&self, method: &'static str) -> Value {
        Value::Item(Type::Stored(self.action), Trait::ForContext("Action"), method)
    }

    /// A method that takes the context after the action.
    fn act(&self, [method, request]: [&'static str; 2], mut arguments: Vec<Value>) -> Value {
        if let Some(port) = self.port {
            return Value::User(port, vec![runtime(request, arguments)]);
        }
        arguments.insert(1, Value::Context);
        self.direct(method).apply(arguments)
    }

    /// A method that takes only the action.
    fn ask(&self, [method, request]: [&'static str; 2]) -> Value {
        match self.port {
            Some(port) => Value::Ask(port, Box::new(runtime(request, vec![variable("action")]))),
            None => self.direct(method).apply(vec![variable("action")]),
        }
    }
}

/// A part that a `with` hands over may have a clock of its own, whose times mean nothing to a driver.
/// So the leaf's state says whether the two clocks agreed when it was last ticked.
pub struct Clocks {
    may_differ: bool,
    /// Whether the part is a view that the context gives of itself, as in `with cx.arm_and_clock()`.
    is_view: bool,
}

impl Clocks {
    pub fn field(&self) -> Option<Field> {
        self.may_differ.then(|| Field::new("same_clock", Type::BOOL))
    }

    pub fn initial(&self) -> Option<Value> {
        self.may_differ.then_some(true.into())
    }

    pub fn may_differ(&self) -> bool {
        self.may_differ
    }

    /// The first half of `reply`, whose second is the time on the part's clock.
    pub fn compare(&self, reply: Value) -> Value {
        if !self.may_differ {
            return reply.field(0);
        }
        let own = runtime("Time::new", vec![Value::Context]).ask("read");
        let own = Value::Closure(&[], Box::new(give(own)));
        runtime("compare_clocks", values![reply, variable("same_clock"), self.is_view, own])
    }

    pub fn trust(&self, wake: Value) -> Value {
        if self.may_differ {
            runtime("on_clock", vec![wake, variable("same_clock").pointee()])
        } else {
            wake
        }
    }
}

/// The method's name, if `tokens` are `context.method(..)` and no more.
fn method_of<'a>(context: &str, tokens: &'a [TokenTree]) -> Option<&'a TokenTree> {
    let [owner, dot, method, call] = tokens else { return None };
    (is_word(owner, context) && is_punct(dot, '.') && is_group(call, Delimiter::Parenthesis))
        .then_some(method)
}

impl Builder<'_> {
    pub(super) fn run(
        &mut self,
        site: &Site<'_>,
        leaf: &Stored<Expr>,
        pattern: Option<&Pattern>,
    ) -> Lowered {
        let action = self.stored(&leaf.ty, Role::Action);
        let (built, parameters) = self.built(site, action, Source::Expr(leaf.source.clone()));
        let port = leaf.with.clone().map(|part| {
            self.expression(site, "port", Access::Mutable, Type::UNIT, Body::Port { action, part })
        });
        let (calls, clocks) = (Calls { action, port }, self.clocks(leaf.with.as_ref()));
        let fields = [
            Some(Field::new("action", Type::Stored(action))),
            clocks.field(),
            Some(self.mark_field()),
        ];
        let variant = self.variant(site, "", fields.into_iter().flatten().collect());

        let fields = [Some(variable("action")), clocks.initial(), Some(0_u32.into())];
        let start = vec![
            Step::Let(plan::Pattern::Mutable("action"), built),
            calls.act(["start", "request::start"], vec![variable("action").lent()]).into(),
            set(
                Value::State.pointee(),
                Value::Variant(variant, fields.into_iter().flatten().collect()),
            ),
        ];
        let start = self.start(site, parameters, start);

        let end = self.end(site, &calls, variant);
        let end_as = |how| Step::Do(end.call(vec![Value::Runtime(how)]));
        let produced = pattern.map(|pattern| {
            let argument = Some(variable("action"));
            let found =
                self.find(site, Access::Shared, Scrutinee::Produced(action), pattern, argument);
            let before =
                [open(variant), assign("found", found.value.clone()), end_as("End::Success")];
            (found.local, self.bind_after(site, before, variable("found"), found.local))
        });
        let success = match &produced {
            Some((_, is_bound)) => site.succeed_if(is_bound.clone()),
            None => site.succeed().after([end_as("End::Success")]),
        };
        let tick = calls
            .act(["__tick", "request::tick"], values![variable("action"), Value::Probe, site.row]);
        let status = if port.is_some() { clocks.compare(tick) } else { tick };
        let failure = site.fail().after([end_as("End::Failure")]);
        let resume = by_status(status, site.running(), success, failure).after([open(variant)]);
        let resume = self.place(site, "resume", resume);

        let (binds, is_bound) = produced.unzip();
        let conduct = Conduct {
            stop: Some(self.stop_action(site, &calls, end, is_bound)),
            holds: Some(calls.ask(["holds", "request::holds"])),
            mark: Some(own_mark()),
            wake: Some(clocks.trust(calls.ask(["wake", "request::wake"]))),
            ..Conduct::PLAIN
        };
        self.conduct(variant, conduct);
        let lowered =
            Lowered::new(Block::from(resume).after([start]), vec![Case::new(variant, resume)]);
        let lowered = if site.is_built { lowered } else { self.afresh(site, lowered) };
        Lowered { binds: binds.flatten(), ..self.restarting(site, lowered) }
    }

    /// A leaf's value, and the parameters that its `start` needs for it.
    pub(super) fn built(
        &mut self,
        site: &Site<'_>,
        ty: StoredId,
        source: Source,
    ) -> (Value, Vec<(&'static str, Type)>) {
        if site.is_built {
            return (variable("built"), vec![("built", Type::Stored(ty))]);
        }
        let build =
            self.expression(site, "build", Access::Shared, Type::Stored(ty), Body::Value(source));
        (Value::User(build, Vec::new()), Vec::new())
    }

    /// Calls a procedure that puts a leaf into the state.
    pub(super) fn start(
        &mut self,
        site: &Site<'_>,
        parameters: Vec<(&'static str, Type)>,
        steps: Vec<Step>,
    ) -> Step {
        let arguments = parameters.iter().map(|(name, _)| variable(name)).collect();
        self.procedure(site, "start", parameters, Type::UNIT, steps.into()).call(arguments).into()
    }

    pub(super) fn clocks(&self, with: Option<&Expr>) -> Clocks {
        let context = self.plan.header.context.name.to_string();
        let tokens = with.map(|with| Vec::from_iter(with.tokens.clone())).unwrap_or_default();
        let parts = match &tokens[..] {
            [TokenTree::Group(tuple)] => Vec::from_iter(tuple.stream()),
            _ => tokens.clone(),
        };
        // `(cx.now(), ..)` is the manual's way to hand the clock on.
        let first = parts.split(|token| is_punct(token, ',')).next().unwrap_or_default();
        let is_own = method_of(&context, first).is_some_and(|method| is_word(method, "now"));
        let is_view = method_of(&context, &tokens).is_some();
        Clocks { may_differ: with.is_some() && !is_own, is_view }
    }

    /// The procedure that ends the action. Those of one type share it, unless they have a port.
    fn end(&mut self, site: &Site<'_>, calls: &Calls, variant: VariantId) -> FunctionId {
        let how = [("how", Type::named("End"))];
        if calls.port.is_some() {
            let call = calls
                .act(["end", "request::end"], vec![variable("action").lent(), variable("how")]);
            return self.procedure(site, "end", how, Type::UNIT, ending(vec![variant], call));
        }
        let shared = self.draft(site.lane).endings.iter_mut().rfind(|it| it.action == calls.action);
        if let Some(ending) = shared.filter(|ending| ending.variants.len() < MOST_STEPS) {
            ending.variants.push(variant);
            return ending.function;
        }
        let function = self.procedure(site, "end", how, Type::UNIT, Block::default());
        self.draft(site.lane).endings.push(Ending {
            action: calls.action,
            function,
            variants: vec![variant],
        });
        function
    }

    fn stop_action(
        &self,
        site: &Site<'_>,
        calls: &Calls,
        end: FunctionId,
        is_bound: Option<Value>,
    ) -> Block {
        let pass = vec![variable("action"), variable("stop").field("pass")];
        let how =
            assign("how", marking(calls.act(["interrupt_pass", "request::interrupt_pass"], pass)));
        let ended = if_some(
            "how",
            variable("how"),
            Step::Do(end.call(vec![variable("how")])).into(),
            Block::default(),
        );
        let plain = give(variable("how")).after([Step::Nested(ended)]);

        // What a holder produces as it winds down is of use only to a tree that will go on.
        let Some((is_bound, resumable)) = is_bound.zip(self.resumable_above(site)) else {
            return plain.after([how]);
        };
        let has_succeeded = variable("how").infix("==", some(Value::Runtime("End::Success")));
        let produced = give(runtime("Status::from", vec![is_bound]).ask("end"));
        branch(has_succeeded.and(reaches(resumable)), produced, plain).after([how])
    }
}
