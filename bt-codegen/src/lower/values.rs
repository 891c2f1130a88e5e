//! Telling an observer the values of parameters and bindings.

use proc_macro2::Ident;

use super::builder::{Builder, apart};
use super::scope::text;
use crate::plan::{
    Block, LocalId, Pattern, Row, Step, Value, runtime, select, values, variable, when,
};

/// Says nothing of a type that cannot be printed.
fn tell(row: Row, name: &Ident, value: Value) -> Step {
    let printed = runtime("Printed::new", vec![value.borrowed()]);
    printed.method("tell", values![Value::Probe, row, Value::Text(text(name))]).into()
}

impl Builder<'_> {
    /// Each tick begins with these, so that its reports need none from before it.
    pub fn tell_values(&self) -> Option<Step> {
        let parameters = self.plan.header.parameters.iter().enumerate();
        let parameters = parameters.map(|(at, it)| tell(0, &it.name, Value::Parameter(at)));
        let bound = self.plan.locals.iter().filter(|(_, local)| !local.bindings.is_empty());
        let bound = bound.map(|(local, _)| {
            let told = self.tell_bound(local, variable("bound").pointee()).into();
            let arms = [(Pattern::Bound(local, "bound"), told), (Pattern::Any, Block::default())];
            Step::Nested(select(Value::Local(local).borrowed(), arms))
        });
        let steps: Vec<_> = parameters.chain(bound).collect();
        (!steps.is_empty()).then(|| when(Value::Probe.ask("is_observed"), apart(steps)))
    }

    pub fn tell_bound(&self, local: LocalId, bound: Value) -> Vec<Step> {
        let local = &self.plan.locals[local];
        let part =
            |at| if local.bindings.len() == 1 { bound.clone() } else { bound.clone().field(at) };
        let bindings = local.bindings.iter().enumerate();
        bindings.map(|(at, binding)| tell(local.scope.start, &binding.name, part(at))).collect()
    }
}
