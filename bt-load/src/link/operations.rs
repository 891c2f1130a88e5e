//! What built-in nodes do with keys.

use pleach_xml_reader::keys::mentions_in;
use pleach_xml_reader::literal::Plain;
use pleach_xml_reader::model::{Argument, Given, KeyName};
use pleach_xml_reader::operation::Operation;

use super::keys::Mention;
use super::{Linker, Pass};
use crate::Borrows;
use crate::mission::Access;
use crate::run::job::{Case, Job, Queue, Side, Statement, Task};
use crate::run::script::{Assignment, Source};
use crate::types::Type;

impl<'a, F: Borrows> Linker<'a, F> {
    pub(super) fn task(&mut self, operation: &'a Operation) -> Option<Task> {
        if self.pass == Pass::Build {
            self.note_uses(operation);
        }
        let written = operation
            .written()
            .into_iter()
            .filter_map(|(name, place)| Some(self.key(name, place)?.key));
        Some(Task { written: written.collect(), job: self.job(operation)? })
    }

    fn note_uses(&mut self, operation: &'a Operation) {
        for mention in mentions_in(operation) {
            let access = match mention.role {
                role if role.reads() => Access::Reads,
                role if role.writes() && !mention.updates() => Access::Writes,
                _ => continue,
            };
            if let Some(slot) = self.keys.scopes.find(self.scope, mention.key) {
                self.uses[slot].push((self.row, access));
            }
        }
    }

    fn named(&self, key: &'a KeyName) -> Option<Mention<'a>> {
        self.key(&key.name, key.place)
    }

    fn job(&mut self, operation: &'a Operation) -> Option<Job> {
        Some(match *operation {
            Operation::Script(ref script) => self.script(script, false)?,
            Operation::Condition(ref script) => self.script(script, true)?,
            Operation::Set { ref key, ref value } => {
                let key = self.named(key)?;
                let source = match &value.argument {
                    Argument::Key(source) => {
                        Source::Key(self.copied(self.key(source, value.place)?, key))
                    }
                    Argument::Literal(text) => {
                        Source::Literal(self.constant(key, text, value.place))
                    }
                };
                Job::Script(
                    [Statement::Assign(Assignment { key: key.key, source, nests: false })].into(),
                    None,
                )
            }
            Operation::Unset(ref key) => Job::Unset(self.named(key)?.key),
            Operation::WasUpdated(ref key) => {
                let key = self.named(key)?.key;
                self.seen_keys.push((self.row, key.name));
                Job::WasUpdated(key, self.seen_keys.len() - 1)
            }
            Operation::Input { ref port, ref key, ty } => {
                let key = self.named(key)?;
                let fits = self.ty(key).converts(Type::plain(ty));
                self.require(key, fits, || format!("the port `{port}` is `{}`", ty.name()));
                Job::Input { key: key.key, port: self.text(port), ty }
            }
            Operation::Switch { ref variable, ref cases, ty } => {
                let key = variable.key().and_then(|key| self.key(key, variable.place));
                let variable = self.side(variable)?;
                let cases = cases
                    .iter()
                    .map(|case| self.switch_case(key, case, ty))
                    .collect::<Option<_>>()?;
                Job::Switch { variable, cases }
            }
            Operation::NextItem { item, ref queue, ref value } => {
                self.next_item(item, queue, value.as_ref())?
            }
            Operation::Preset(ref ports) => {
                let presets = ports.iter().filter_map(|given| {
                    let (key, text) = (self.key(&given.port, given.place)?, given.literal()?);
                    let is_given = !text.is_empty() || self.ty(key).class.is_text();
                    Some((key.key, is_given.then(|| self.constant(key, text, given.place))))
                });
                Job::Preset(presets.collect())
            }
            Operation::UnlessKept { ref key, stage, reply, ref asked } => Job::UnlessKept {
                key: self.named(key)?.key,
                stage,
                reply,
                asked: Box::new(self.job(asked)?),
            },
        })
    }

    fn side(&mut self, given: &'a Given) -> Option<Side> {
        let reader = "a `Switch`, which also takes an enum that derives `XmlEnum`,";
        Some(match &given.argument {
            Argument::Literal(text) => Side::Text(self.text(text)),
            Argument::Key(key) => Side::Key(self.read(self.key(key, given.place)?, reader)),
        })
    }

    fn switch_case(
        &mut self,
        variable: Option<Mention<'_>>,
        case: &'a Given,
        ty: Option<Plain>,
    ) -> Option<Case> {
        Some(match (ty, case.literal(), variable) {
            (Some(ty), ..) => Case::As(ty, self.side(case)?),
            (None, Some(text), Some(key)) => {
                let literal = self.case(key, text, case.place);
                match self.names_in(key.key).filter(|_| case.is_number()) {
                    Some(names) => Case::Number(literal, names),
                    None => Case::Literal(literal),
                }
            }
            (None, Some(text), None) => {
                Case::Literal(self.literal(text, Type::plain(Plain::String).class))
            }
            (None, None, _) => {
                let other = case.key().and_then(|key| self.key(key, case.place));
                let names = [(variable, other), (other, variable)]
                    .map(|(side, peer)| self.names_beside(side?, peer?));
                Case::Given(self.side(case)?, names.map(Option::unwrap_or_default))
            }
        })
    }

    fn next_item(
        &mut self,
        item: Plain,
        given: &'a Given,
        value: Option<&'a KeyName>,
    ) -> Option<Job> {
        let (name, value) = (item.name(), value.and_then(|key| self.named(key)));
        let queue = match &given.argument {
            Argument::Literal(text) => Queue::Items(self.items(text).into()),
            Argument::Key(key) => {
                let key = self.key(key, given.place)?;
                self.require(key, self.ty(key).loops, || {
                    format!("a loop needs a `Vec<{name}>` or a `VecDeque<{name}>`")
                });
                Queue::Key(key.key)
            }
        };
        if let Some(key) = value {
            self.require(key, Type::plain(item).converts(self.ty(key)), || {
                format!("the loop's `value` is `{name}`")
            });
        }
        Some(Job::NextItem {
            queue,
            item,
            port: self.text(&given.port),
            value: value.map(|it| it.key),
        })
    }
}
