//! Which functions are called at all, and what each must be handed.

use crate::plan::{
    Access, Block, FunctionId, LocalId, Name, Part, Plan, Purpose, Step, Table, Uses, Value,
};

/// The functions that can be called. Each comes after those that it calls, but for circles.
pub fn callees_first(plan: &Plan<'_>) -> Vec<FunctionId> {
    let interface = &plan.interface;
    let methods = plan.functions.iter().filter(|(_, function)| function.purpose == Purpose::Lane);
    let roots = [interface.tick, interface.stop, interface.needs].into_iter();
    let roots =
        roots.chain(interface.is_ready).chain(interface.ready_at).chain(methods.map(|it| it.0));

    // A sequence is as long a chain of calls as it has children, so this must not recurse.
    let mut pending: Vec<_> = roots.map(|root| (root, false)).collect();
    let (mut seen, mut order) = (plan.functions.map(|_| false), Vec::new());
    while let Some((function, is_expanded)) = pending.pop() {
        if is_expanded {
            order.push(function);
        } else if !std::mem::replace(&mut seen[function], true) {
            pending.push((function, true));
            pending
                .extend(callees(&plan.functions[function].body).into_iter().map(|it| (it, false)));
        }
    }
    order
}

/// Once for each call.
pub fn callees(block: &Block) -> Vec<FunctionId> {
    let mut callees = Vec::new();
    block.walk(&mut |part| {
        if let Part::Value(Value::Call(call)) = part {
            callees.push(call.function);
        }
    });
    callees
}

pub fn analyse(plan: &mut Plan<'_>) {
    let order = callees_first(plan);
    let mut known = plan.functions.map(|_| Uses::default());
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &function in &order {
            let uses = uses_of(plan, &plan.functions[function].body, &known);
            has_changed |= std::mem::replace(&mut known[function], uses) != uses;
        }
    }
    for function in order {
        plan.functions[function].uses = Some(known[function]);
    }
}

fn uses_of(plan: &Plan<'_>, body: &Block, known: &Table<Uses, FunctionId>) -> Uses {
    let mut uses = Uses::default();
    let touch = |uses: &mut Uses, local: LocalId| match plan.locals[local].remembered_by {
        Some(_) => uses.memory = true,
        None => uses.locals = true,
    };
    body.walk(&mut |part| match part {
        Part::Block(block) => block.steps.iter().for_each(|step| match step {
            Step::Reset(local) => touch(&mut uses, *local),
            Step::Enter(..) => uses.probe = true,
            Step::Let(..) | Step::Set(..) | Step::Do(_) | Step::Nested(_) => {}
        }),
        Part::Value(Value::State | Value::Within(_)) => uses.state = true,
        Part::Value(Value::Context) => uses.context = true,
        Part::Value(Value::Probe) => uses.probe = true,
        Part::Value(Value::Children) => uses.children = true,
        Part::Value(Value::Keys | Value::Instance) => uses.keys = true,
        Part::Value(Value::Parameter(_)) => uses.locals = true,
        Part::Value(Value::Local(local)) => touch(&mut uses, *local),
        Part::Value(Value::User(expression, _)) => {
            let expression = &plan.expressions[*expression];
            uses.context |= expression.access != Access::None;
            for name in &expression.names {
                match name {
                    Name::Parameter(_) => uses.locals = true,
                    Name::Binding(local, _) => touch(&mut uses, *local),
                    Name::Untyped(_) | Name::OutOfScope(_) => {}
                }
            }
        }
        Part::Value(Value::Call(call)) => {
            let callee = known[call.function];
            uses.state |= callee.state && call.state == Value::State;
            uses.locals |= callee.locals;
            uses.memory |= callee.memory;
            uses.context |= callee.context;
            uses.probe |= callee.probe;
            uses.children |= callee.children;
            uses.keys |= callee.keys;
        }
        Part::Value(_) => {}
    });
    uses
}
