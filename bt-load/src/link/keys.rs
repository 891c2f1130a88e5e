//! Finding a key, and holding its type against what is done with it.

use std::collections::BTreeSet;

use pleach_xml::private::{Direction, Family, Literal, LiteralRef, ROUNDED, is_a_default};
use pleach_xml_reader::keys::{self, Basis};
use pleach_xml_reader::lints::{self, OneSided, PortKind};
use pleach_xml_reader::model::Kind;
use pleach_xml_reader::source::{Place, brief};

use super::literals::advice;
use super::{Linker, Pass};
use crate::Borrows;
use crate::catalog::Meaning;
use crate::run::keys::KeyRef;
use crate::types::Type;

/// A key, with where the file names it.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub key: KeyRef,
    pub name: &'a str,
    pub place: Place,
}

impl<'a, F: Borrows> Linker<'a, F> {
    /// `None` for a key that no tree makes use of.
    pub(super) fn key(&self, name: &'a str, place: Place) -> Option<Mention<'a>> {
        let slot = self.keys.scopes.find(self.scope, name)?;
        Some(Mention { key: KeyRef { slot, name: self.text(name) }, name, place })
    }

    pub(super) fn ty(&self, mention: Mention<'_>) -> &Type {
        &self.types[mention.key.slot].ty
    }

    pub(super) fn type_name(&self, mention: Mention<'_>) -> String {
        self.types[mention.key.slot].name.clone()
    }

    /// Reports the key's type, where it has that from, and what is `wrong` with it at `place`.
    fn refuse(&mut self, Mention { key, name, .. }: Mention<'_>, place: Place, wrong: &str) {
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
            let (name, ty) = (brief(name), &typed.name);
            self.reports.error(place, format!("the key `{name}` is `{ty}`, {origin}, but {wrong}"));
        }
    }

    /// `need` is a clause that says why the key's type must fit.
    pub(super) fn require(
        &mut self,
        mention: Mention<'_>,
        fits: bool,
        need: impl FnOnce() -> String,
    ) {
        if !fits {
            let wrong = format!("here {}; give them one type, or use two keys", need());
            self.refuse(mention, mention.place, &wrong);
        }
    }

    pub(super) fn read(&mut self, mention: Mention<'_>, reader: &str) -> KeyRef {
        self.require(mention, self.ty(mention).is_operand, || {
            format!("{reader} needs a truth, a number or text")
        });
        mention.key
    }

    /// The key `from`, whose value `to` gets.
    pub(super) fn copied(&mut self, from: Mention<'_>, to: Mention<'_>) -> KeyRef {
        let other = self.type_name(from);
        let fits = self.ty(from).copies(self.ty(to)) || other.is_empty();
        self.require(to, fits, || {
            format!("it gets a clone of `{}`, a `{other}`", brief(from.name))
        });
        from.key
    }

    /// Text that the key is set to.
    pub(super) fn constant(&mut self, key: Mention<'_>, text: &str, place: Place) -> Literal {
        self.checked_literal(key, text, place, |ty, literal| ty.reads(literal))
    }

    /// Text that the key is compared with.
    pub(super) fn case(&mut self, key: Mention<'_>, text: &str, place: Place) -> Literal {
        self.checked_literal(key, text, place, |ty, literal| !ty.class.rules_out(literal))
    }

    /// A name without quotes that a script has beside the key.
    pub(super) fn name(&mut self, key: Mention<'_>, text: &str, place: Place) -> Literal {
        if matches!(self.ty(key).class.family, Family::Text | Family::Own)
            && !self.catalog.check(text, |literal| literal.is_constant())
        {
            let fix = "put text in quotes, or register the name";
            let wrong = format!("`{}` is no key, constant or variant; {fix}", brief(text));
            self.refuse(key, place, &wrong);
            return Literal::Text("");
        }
        self.checked_literal(key, text, place, |ty, literal| ty.class.reads(literal))
    }

    fn checked_literal(
        &mut self,
        key: Mention<'_>,
        text: &str,
        place: Place,
        fits: impl FnOnce(&Type, &LiteralRef<'_>) -> bool,
    ) -> Literal {
        let class = self.ty(key).class;
        if self.pass == Pass::Check
            && !self.catalog.check(text, |literal| fits(self.ty(key), literal))
        {
            self.refuse(
                key,
                place,
                &format!("that cannot be {}", advice(text, class, &self.type_name(key))),
            );
        }
        self.literal(text, class)
    }

    /// Keeps a variant of `peer` from being read as a key that is never set.
    pub(super) fn refuse_variant(&mut self, key: Mention<'_>, peer: Mention<'_>) {
        if self.keys.may_be_variant(key.key.slot) && self.ty(peer).class.has_variant(key.name) {
            let fix = "put a variant in quotes, or declare a key with `key` on the registry";
            self.refuse(peer, peer.place, &format!("`{}` is read as a key here; {fix}", key.name));
        }
    }

    /// What the reader has worded, and what holds only if the ports go one way.
    pub(super) fn doubts(&mut self, declared: &BTreeSet<String>) {
        let keys = self.keys;
        for (slot, place) in keys.with_spares() {
            let name = keys.scopes.slots[slot].name;
            let mention = Mention { key: KeyRef { slot, name: "" }, name, place };
            self.require(mention, !self.types[slot].rounds, || ROUNDED.to_owned());
        }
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
