//! The questions of a tree from XML. Each method of its keys becomes the oracle's of a fitting name.

use crate::plan::{Row, Value};
use crate::syntax::xml::{Extras, Method, Op, Scripts, Setting};

/// The user's nodes and the subtrees' types are replaced like those of `tree!`.
pub fn ask<Used>(op: &mut Op<Used>, is_condition: bool) {
    match op {
        Op::Test(test) => rename(test, if is_condition { "flag" } else { "script" }),
        Op::Subtree(_, scope) => scope.presets.iter_mut().for_each(|it| rename(it, "script")),
        Op::Sleep(length) | Op::Timeout(length) | Op::Delay(length) => set(length, "millis"),
        Op::TryCatch { on_halt: flag, .. } | Op::RunOnce { then_skip: flag } => {
            set(flag, "condition")
        }
        Op::Parallel { successes, failures } => {
            successes.iter_mut().for_each(|it| set(it, "successes"));
            set(failures, "failures");
        }
        Op::Switch(choice) => rename(choice, "case"),
        Op::Scripted(scripts) => ask_of_scripts(scripts),
        Op::Precondition { condition, .. } => rename(condition, "condition"),
        Op::Counted { count, .. } => set(count, "cycles"),
        Op::Loop { next, .. } => rename(next, "next_item"),
        Op::Action(_) | Op::Control(_) => {}
        Op::Chain { .. } | Op::IfThenElse | Op::WhileDoElse | Op::KeepRunningUntilFailure => {}
    }
}

fn ask_of_scripts(scripts: &mut Scripts) {
    let Scripts { on_entry, watched, on_halted, on_success, on_failure, post } = scripts;
    on_entry.iter_mut().for_each(|(condition, _)| rename(condition, "objection"));
    watched.iter_mut().for_each(|condition| rename(condition, "condition"));
    [on_success, on_failure, post].into_iter().flatten().for_each(|it| rename(it, "script"));
    *on_halted = None;
}

/// Those of the piece at `index`. The first has the root.
pub fn extras(mut extras: Extras, index: usize) -> Extras {
    extras.sets_parameters.take_if(|_| index > 0);
    extras.sets_parameters.iter_mut().for_each(|it| rename(it, "script"));
    extras
}

fn rename(method: &mut Method, question: &str) {
    question.clone_into(&mut method.0);
}

fn set<T>(setting: &mut Setting<T>, question: &str) {
    if let Setting::Key(method) = setting {
        rename(method, question);
    }
}

/// The same call on the oracle, if `value` calls a method of the keys.
pub fn question(value: &Value, origin: impl Fn(Row) -> Row) -> Option<Value> {
    let Value::Apply(_, checked) = value else { return None };
    let [Value::Apply(method, arguments), _, Value::Number(row)] = &checked[..] else {
        return None;
    };
    let Value::Field(owner, name) = &**method else { return None };
    let arguments =
        [origin(*row as Row).into()].into_iter().chain(arguments.iter().skip(1).cloned());
    (**owner == Value::Keys).then(|| Value::Context.field(name).apply(arguments.collect()))
}
