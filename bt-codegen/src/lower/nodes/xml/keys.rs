//! Calls on the tree's keys.

use crate::lower::site::Site;
use crate::plan::{Block, Status, Value, if_some, runtime, some, values, variable};
use crate::syntax::xml::{Method, Setting, Verdict};

/// A `Result` as an `Option`, once an observer has been told of its fault.
pub fn checked(site: &Site<'_>, result: Value) -> Value {
    runtime("xml::checked", values![result, Value::Probe, site.row])
}

/// The method's reply, in the use of a tree that has the number `at`.
pub fn call_at(site: &Site<'_>, Method(name): &Method, at: Value, arguments: Vec<Value>) -> Value {
    checked(site, Value::Keys.field(name).apply([vec![at], arguments].concat()))
}

pub fn call(site: &Site<'_>, method: &Method) -> Value {
    call_at(site, method, Value::Instance, Vec::new())
}

pub fn is_true(site: &Site<'_>, method: &Method) -> Value {
    call(site, method).infix("==", some(true))
}

/// Goes on with `then`, which is given the port's value.
pub fn with_setting<T: Copy + Into<Value>>(
    site: &Site<'_>,
    (name, setting): (&'static str, &Setting<T>),
    then: impl FnOnce(Value) -> Block,
    faulty: Block,
) -> Block {
    match setting {
        Setting::Fixed(value) => then((*value).into()),
        Setting::Key(method) => if_some(name, call(site, method), then(variable(name)), faulty),
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Success => Self::Success,
            Verdict::Failure => Self::Failure,
            Verdict::Skipped => Self::Skipped,
            Verdict::Running => Self::Running,
        }
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        let size = Self::from(number.unsigned_abs());
        if number < 0 { Self::Prefix("-", Box::new(size)) } else { size }
    }
}
