//! Takes a built-in node's ports from its attributes.

use super::document::Attribute;
use crate::literal::{Literal, Plain, items};
use crate::model::{Argument, Given, KeyName, Verdict};
use crate::operation::{Operation, Setting};
use crate::report::{listed, nearest};
use crate::script::{self, Script};
use crate::source::{Place, brief};

pub type Taken<T> = Result<T, (Place, String)>;

pub struct Ports<'a> {
    pub node: &'a str,
    pub place: Place,
    pub attributes: &'a [&'a Attribute],
}

impl<'a> Ports<'a> {
    /// Refuses an attribute that is not among `known`.
    pub fn only(&self, known: &[&str]) -> Taken<()> {
        let is_known = |name: &str| known.iter().any(|&port| current_name(name) == port);
        let Some(unknown) = self.attributes.iter().find(|it| !is_known(&it.name)) else {
            return Ok(());
        };
        let fix = match nearest(&unknown.name, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if known.is_empty() => "it has none, so remove this".to_owned(),
            None => format!("it has {}", listed(known.iter().copied())),
        };
        Err((
            unknown.place,
            format!("`{}` has no port `{}`; {fix}", self.node, brief(&unknown.name)),
        ))
    }

    fn find(&self, port: &str) -> Option<&'a Attribute> {
        self.attributes.iter().copied().find(|attribute| current_name(&attribute.name) == port)
    }

    fn filled(&self, port: &str) -> Option<&'a Attribute> {
        self.find(port).filter(|attribute| !attribute.value.trim().is_empty())
    }

    fn missing(&self, port: &str, advice: &str) -> (Place, String) {
        match self.find(port) {
            Some(empty) => (empty.place, format!("`{port}` is empty; write {advice}")),
            None => (self.place, format!("`{}` needs `{port}`; add it, with {advice}", self.node)),
        }
    }

    /// A literal of type `ty`, or a key.
    pub fn value(&self, port: &str, ty: Plain, default: Option<&str>) -> Taken<Given> {
        let found = if ty == Plain::String { self.find(port) } else { self.filled(port) };
        let given = match (found, default) {
            (Some(attribute), _) => Given::new(port, &attribute.value, attribute.place),
            (None, Some(default)) => Given::new(port, default, self.place),
            (None, None) => return Err(self.missing(port, ty.advice())),
        };
        match given.literal() {
            Some(text) if !ty.reads(text) => Err(unreadable(&given, text, ty)),
            _ => Ok(given),
        }
    }

    fn setting<T>(
        &self,
        port: &str,
        ty: Plain,
        default: Option<&str>,
        read: fn(Literal) -> Option<T>,
    ) -> Taken<Setting<T>> {
        let given = self.value(port, ty, default)?;
        match &given.argument {
            Argument::Literal(text) => read(Literal::of(text))
                .map(Setting::Fixed)
                .ok_or_else(|| unreadable(&given, text, ty)),
            Argument::Key(name) => {
                let key = KeyName { name: name.clone(), place: given.place };
                Ok(Setting::Key(Operation::Input { port: given.port, key, ty }))
            }
        }
    }

    pub fn flag(&self, port: &str, default: &str) -> Taken<Setting<bool>> {
        self.setting(port, Plain::Bool, Some(default), Literal::truth)
    }

    pub fn millis(&self, port: &str) -> Taken<Setting<u32>> {
        self.millis_or(port, None)
    }

    pub fn millis_or(&self, port: &str, default: Option<&str>) -> Taken<Setting<u32>> {
        self.setting(port, Plain::U32, default, |it| it.whole()?.try_into().ok())
    }

    pub fn on_mismatch(&self) -> Taken<Verdict> {
        match self.verdict("return_on_mismatch", Verdict::Failure)? {
            Verdict::Skipped => {
                Err((self.place, "format 3 has no `SKIPPED`; use a `Precondition` for that".into()))
            }
            verdict => Ok(verdict),
        }
    }

    pub fn count(&self, port: &str, default: Option<&str>) -> Taken<Setting<i32>> {
        self.setting(port, Plain::I32, default, |it| it.whole()?.try_into().ok())
    }

    /// How many of `children` must have a result. A negative number counts back from all.
    pub fn threshold(&self, port: &str, default: &str, children: usize) -> Taken<Setting<i32>> {
        match (self.count(port, Some(default))?, self.find(port)) {
            (Setting::Fixed(count @ 0..), Some(attribute)) if count as usize > children => {
                let fix = format!("write {children} or less, or -1 for all");
                Err((attribute.place, format!("`{port}` is more than there are children; {fix}")))
            }
            (setting, _) => Ok(setting),
        }
    }

    pub fn list(&self, port: &str, item: Plain) -> Taken<Given> {
        let missing = || self.missing(port, "a `{key}`, or a list such as `1;2;3`");
        let attribute = self.find(port).ok_or_else(missing)?;
        let given = Given::new(port, &attribute.value, attribute.place);
        match items(given.literal().unwrap_or_default()).iter().find(|text| !item.reads(text)) {
            Some(text) => Err(unreadable(&given, text, item)),
            None => Ok(given.clone()),
        }
    }

    /// The name of a key, with or without braces.
    pub fn key(&self, port: &str) -> Taken<KeyName> {
        self.optional_key(port).ok_or_else(|| self.missing(port, "the name of a key"))
    }

    pub fn optional_key(&self, port: &str) -> Option<KeyName> {
        let Attribute { value, place, .. } = self.filled(port)?;
        let (Argument::Key(name) | Argument::Literal(name)) =
            Given::new(port, value, *place).argument;
        Some(KeyName { name: name.trim().to_owned(), place: *place })
    }

    pub fn verdict(&self, port: &str, default: Verdict) -> Taken<Verdict> {
        let Some(attribute) = self.filled(port) else { return Ok(default) };
        match attribute.value.trim() {
            "SUCCESS" => Ok(Verdict::Success),
            "FAILURE" => Ok(Verdict::Failure),
            "SKIPPED" => Ok(Verdict::Skipped),
            "RUNNING" => Ok(Verdict::Running),
            other => {
                let fix = "write `SUCCESS`, `FAILURE`, `SKIPPED` or `RUNNING`";
                Err((attribute.place, format!("`{}` is not a status; {fix}", brief(other))))
            }
        }
    }

    pub fn script(&self, port: &str) -> Taken<Script> {
        parse_script(self.filled(port).ok_or_else(|| self.missing(port, "a script"))?)
    }
}

pub fn parse_script(attribute: &Attribute) -> Taken<Script> {
    script::parse(&attribute.value, &|part| attribute.place_of(part))
}

/// What format 4 calls a port of an earlier format.
fn current_name(port: &str) -> &str {
    match port {
        "success_threshold" | "threshold" => "success_count",
        "failure_threshold" => "failure_count",
        current => current,
    }
}

fn unreadable(given: &Given, text: &str, ty: Plain) -> (Place, String) {
    let (port, text, advice) = (&given.port, brief(text), ty.advice());
    (given.place, format!("`{port}` cannot be `{text}`; write {advice}, or a `{{key}}`"))
}
