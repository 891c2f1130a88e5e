//! Finding a key, and holding its type against what is done with it.

use std::collections::BTreeSet;

use pleach_xml::private::{Direction, Family, Literal, is_a_default};
use pleach_xml_reader::keys::{self, Basis};
use pleach_xml_reader::lints::{self, OneSided, PortKind};
use pleach_xml_reader::model::Kind;
use pleach_xml_reader::source::{Place, brief};

use super::Linker;
use super::literals::advice;
use crate::Borrows;
use crate::catalog::Meaning;
use crate::intern;
use crate::run::keys::KeyRef;
use crate::types::Type;

/// A key, with where the file names it.
#[derive(Clone, Copy)]
pub struct Mention {
    pub key: KeyRef,
    pub place: Place,
}

impl<'a, F: Borrows> Linker<'a, F> {
    /// `None` for a key that no tree makes use of.
    pub(super) fn key(&self, name: &'a str, place: Place) -> Option<Mention> {
        let slot = self.keys.scopes.find(self.scope, name)?;
        Some(Mention { key: KeyRef { slot, name: intern::text(name) }, place })
    }

    pub(super) fn ty(&self, mention: Mention) -> &Type {
        &self.types[mention.key.slot].ty
    }

    pub(super) fn type_name(&self, mention: Mention) -> String {
        self.types[mention.key.slot].name.clone()
    }

    /// Reports the key's type, where it has that from, and what is `wrong` with it at `place`.
    fn refuse(&mut self, key: KeyRef, place: Place, wrong: &str) {
        let (typed, typing) = (&self.types[key.slot], &self.keys.types[key.slot]);
        let (table, sources) = (&self.keys.table, &self.project.sources);
        let (basis, ty) = match (&table[typing.ty], typed.winner) {
            (keys::Type::Strongest(claims), Some(winner)) if !typing.claims.is_empty() => {
                (typing.claims[winner], &table[claims[winner].ty])
            }
            (ty, _) => (typing.basis, ty),
        };
        let origin = match (basis, ty) {
            (Basis::Macro, _) => "as the registry declares".to_owned(),
            (Basis::File(at), keys::Type::Port { port, .. }) => {
                format!("from the port `{}` at {}", brief(port), sources.position(at))
            }
            (Basis::File(at) | Basis::Guess(at), _) => format!("from {}", sources.position(at)),
        };
        if !typed.name.is_empty() {
            let (name, ty) = (brief(key.name), &typed.name);
            self.reports.error(place, format!("the key `{name}` is `{ty}`, {origin}, but {wrong}"));
        }
    }

    /// `need` is a clause that says why the key's type must fit.
    pub(super) fn require(&mut self, mention: Mention, fits: bool, need: impl FnOnce() -> String) {
        if !fits {
            let wrong = format!("here {}; give them one type, or use two keys", need());
            self.refuse(mention.key, mention.place, &wrong);
        }
    }

    pub(super) fn read(&mut self, mention: Mention, reader: &str) -> KeyRef {
        self.require(mention, self.ty(mention).is_operand, || {
            format!("{reader} needs a truth, a number or text")
        });
        mention.key
    }

    /// The key `from`, whose value `to` gets.
    pub(super) fn copied(&mut self, from: Mention, to: Mention) -> KeyRef {
        let other = self.type_name(from);
        let fits = self.ty(from).copies(self.ty(to)) || other.is_empty();
        self.require(to, fits, || {
            format!("it gets a clone of `{}`, a `{other}`", brief(from.key.name))
        });
        from.key
    }

    /// Text that the key is set to.
    pub(super) fn constant(&mut self, key: KeyRef, text: &str, place: Place) -> Literal {
        let (literal, ty) = (self.catalog.literal(text), &self.types[key.slot].ty);
        self.refuse_unless(
            ty.class.reads(&literal) && ty.any.parses(&literal),
            key,
            &literal,
            place,
        );
        literal
    }

    /// Text that the key is compared with.
    pub(super) fn case(&mut self, key: KeyRef, text: &str, place: Place) -> Literal {
        let literal = self.catalog.literal(text);
        self.refuse_unless(
            !self.types[key.slot].ty.class.rules_out(&literal),
            key,
            &literal,
            place,
        );
        literal
    }

    /// A name without quotes that a script has beside the key.
    pub(super) fn name(&mut self, key: KeyRef, text: &str, place: Place) -> Literal {
        let (literal, class) = (self.catalog.literal(text), self.types[key.slot].ty.class);
        if !literal.is_constant() && matches!(class.family, Family::Text | Family::Own) {
            let fix = "put text in quotes, or register the name";
            self.refuse(
                key,
                place,
                &format!("`{}` is no key, constant or variant; {fix}", brief(text)),
            );
        } else {
            self.refuse_unless(class.reads(&literal), key, &literal, place);
        }
        literal
    }

    /// Keeps a variant of `peer` from being read as a key that is never set.
    pub(super) fn refuse_variant(&mut self, key: KeyRef, peer: Mention) {
        if self.keys.may_be_variant(key.slot) && self.ty(peer).class.has_variant(key.name) {
            let fix = "put a variant in quotes, or declare a key with `key` on the registry";
            self.refuse(
                peer.key,
                peer.place,
                &format!("`{}` is read as a key here; {fix}", key.name),
            );
        }
    }

    fn refuse_unless(&mut self, fits: bool, key: KeyRef, literal: &Literal, place: Place) {
        if !fits && !literal.is_empty() {
            let advice = advice(literal, self.types[key.slot].ty.class);
            self.refuse(key, place, &format!("that cannot be {advice}"));
        }
    }

    /// What the reader has worded, and what holds only if the ports go one way.
    pub(super) fn doubts(&mut self, declared: &BTreeSet<String>) {
        lints::indirect_keys(self.project, self.keys, self.reports);
        let own = self.project.nodes().filter(|node| matches!(node.kind, Kind::Own(_)));
        let used = BTreeSet::from_iter(own.map(|node| node.id.as_str()));
        let tables =
            Vec::from_iter(used.into_iter().filter_map(|id| match self.catalog.nodes.get(id)? {
                Meaning::Node(node) => Some(node.ports),
                Meaning::Condition(_) | Meaning::Work(_) | Meaning::Tree(..) => None,
            }));
        let how = |key: &str| format!("declare `{key}` with `key` on the registry");
        for doubt in lints::one_sided_keys(self.project, self.keys, declared, how) {
            let OneSided { key, severity, place, message, ports, kind } = doubt;
            let goes_one_way = |&(node, port): &(&str, &str)| {
                self.catalog.port(node, port).is_some_and(|(port, _)| {
                    let is_required = !port.is_optional && port.default.is_none();
                    match kind {
                        PortKind::Output => port.direction == Direction::Output,
                        PortKind::Input => port.direction == Direction::Input,
                        PortKind::RequiredInput => {
                            port.direction == Direction::Input && is_required
                        }
                    }
                })
            };
            if ports.iter().all(goes_one_way)
                && !tables.iter().any(|ports| is_a_default(key, ports))
            {
                self.reports.add(severity, Some(place), message);
            }
        }
    }
}
