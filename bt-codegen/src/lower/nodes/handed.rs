//! Lanes that are handed to code from elsewhere: to an `@` node, or to a subtree with a `Child`.

use crate::lower::builder::Builder;
use crate::lower::lane::Lane;
use crate::lower::site::{Readiness, Site};
use crate::plan::{
    Block, FunctionId, Inlining, Pattern, Step, Type, Value, give, returning, runtime, select,
    values, variable,
};

const FAILURE: Value = Value::Runtime("Outcome::Failure");

pub struct Handed {
    pub lanes: Vec<Lane>,
    /// The function by which each takes an `Order`.
    orders: Vec<FunctionId>,
    readiness: Vec<Option<Readiness>>,
}

pub fn outcome_of(is_ready: Value) -> Value {
    runtime("outcome", vec![is_ready])
}

fn by_index(arms: impl IntoIterator<Item = Value>, otherwise: Value) -> Box<Block> {
    let arms = arms.into_iter().enumerate().map(|(index, arm)| (Pattern::Number(index), give(arm)));
    Box::new(select(variable("index"), arms.chain([(Pattern::Any, give(otherwise))])))
}

fn handed(
    lanes: Vec<Value>,
    standings: Vec<Value>,
    orders: impl IntoIterator<Item = Value>,
) -> Value {
    let standing =
        Value::Closure(&["lanes", "index"], by_index(standings, Value::Runtime("Standing::IDLE")));
    let order = Value::Closure(&["lanes", "index", "order", "cx"], by_index(orders, FAILURE));
    runtime("handed", vec![Value::Tuple(lanes), standing, order])
}

impl Handed {
    /// The runtime's `Handed`, once their parent's state is opened.
    pub fn value(&self) -> Value {
        let lane = |index| variable("lanes").field(index);
        let standings =
            (0..self.lanes.len()).map(|index| runtime("Standing::of", vec![lane(index)]));
        let orders = self.orders.iter().enumerate();
        let orders = orders.map(|(index, order)| {
            order.call_on(lane(index), Value::Probe, vec![variable("order")])
        });
        handed(
            self.lanes.iter().map(|lane| lane.variable().pointee().lent()).collect(),
            standings.collect(),
            orders,
        )
    }

    /// The same while their parent is idle, and they can only be asked whether they are ready.
    pub fn idle_value(&self) -> Value {
        let is_ready =
            |it: &Option<Readiness>| it.as_ref().map_or(true.into(), |it| it.is_ready.clone());
        handed(Vec::new(), Vec::new(), self.readiness.iter().map(is_ready).map(outcome_of))
    }

    pub fn reads_locals(&self) -> bool {
        self.readiness.iter().flatten().any(|readiness| readiness.reads_locals)
    }
}

impl Builder<'_> {
    pub(super) fn handed(&mut self, site: &Site<'_>) -> Handed {
        self.side_by_side.insert(site.row);
        let mut handed = Handed { lanes: Vec::new(), orders: Vec::new(), readiness: Vec::new() };
        for child in site.children() {
            let ((lane, root), count) = (self.open_lane(child.node), self.plan.locals.len());
            let lowered = self.node(&root);
            self.close_lane(&lane, &lowered);
            let is_ready = lowered.readiness.as_ref().map_or(true.into(), |it| it.is_ready.clone());
            handed.orders.push(self.order(&lane, self.forgetting(count, lane.root), is_ready));
            handed.lanes.push(lane);
            handed.readiness.push(lowered.readiness);
        }
        handed
    }

    fn order(&mut self, lane: &Lane, forget: Vec<Step>, is_ready: Value) -> FunctionId {
        let stop = runtime("Stop::by_owner", values![variable("pass"), lane.root]);
        let probe = Value::Probe.method("by_stopper", vec![variable("stopper")]);
        let stop = Step::Do(lane.stop.call_on(Value::State, probe, vec![stop]));
        let pass = Pattern::Runtime(
            "Order::Stop",
            vec![Pattern::Variable("pass"), Pattern::Variable("stopper")],
        );
        let arms = [
            (
                Pattern::unit("Order::Tick"),
                returning(runtime("outcome", vec![lane.tick.call(Vec::new())])),
            ),
            (pass, returning(FAILURE).after([stop])),
            (Pattern::unit("Order::Forget"), returning(FAILURE).after(forget)),
            (Pattern::unit("Order::IsReady"), returning(outcome_of(is_ready))),
        ];
        let id = self.function("order".to_owned(), lane.id, Type::named("Outcome"));
        let function = &mut self.plan.functions[id];
        function.parameters = vec![("order", Type::named("Order"))];
        (function.body, function.inlining) = (select(variable("order"), arms), Inlining::Always);
        id
    }
}
