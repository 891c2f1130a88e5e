//! Text of the files as the runtime's `Literal`s.

use pleach_xml::private::{Class, Literal, LiteralRef, Meaning, Value};
use pleach_xml_reader::literal::{self as reader, is_list, is_name, items};
use pleach_xml_reader::source::brief;

use super::{Linker, Pass};
use crate::Borrows;
use crate::catalog::Catalog;
use crate::intern::{self, Interner};

impl<F: Borrows> Catalog<F> {
    /// Lends the text as a literal, and keeps none of it.
    pub(super) fn check<R>(&self, text: &str, check: impl FnOnce(&LiteralRef<'_>) -> R) -> R {
        if !is_list(text) {
            return check(&self.single(text));
        }
        let items = items(text);
        check(&LiteralRef::List(text, &Vec::from_iter(items.iter().map(|it| item(it)))))
    }

    /// That of a name has the constant of that name.
    fn single<'t>(&self, text: &'t str) -> LiteralRef<'t> {
        static VALUES: Interner<String, &Value<'static>> = Interner::new();

        if !is_name(text) {
            return item(text);
        }
        let value = self.constants.get(text).and_then(|it| self.value_of(&**it)).map(|value| {
            let spelt = format!("{value:?}");
            VALUES.get(spelt.as_str(), || (spelt.clone(), &*Box::leak(Box::new(value))))
        });
        LiteralRef::Name(text, self.family_of(text), Meaning::Loaded(value))
    }
}

impl<F: Borrows> Linker<'_, F> {
    pub(super) fn text(&self, text: &str) -> &'static str {
        match self.pass {
            Pass::Check => "",
            Pass::Build => intern::text(text),
        }
    }

    /// For a type of this `class`. A scalar takes a list as it is written.
    pub(super) fn literal(&self, text: &str, class: Class) -> Literal {
        let text = self.text(text);
        match is_list(text) {
            true if class.scalar().is_some() => Literal::Text(text),
            true => Literal::List(text, self.items(text)),
            false => self.catalog.single(text),
        }
    }

    pub(super) fn items(&self, text: &str) -> &'static [Literal] {
        static LISTS: Interner<&str, &[Literal]> = Interner::new();

        let text = self.text(text);
        LISTS.get(text, || {
            (text, intern::leak(items(text).iter().map(|it| item(intern::text(it))).collect()))
        })
    }
}

/// An item is no list, whatever it has in it.
fn item(text: &str) -> LiteralRef<'_> {
    match reader::Literal::of(text) {
        reader::Literal::Truth(truth) => LiteralRef::Truth(text, truth),
        reader::Literal::Whole(whole) => LiteralRef::Whole(text, whole),
        reader::Literal::Real(real) => LiteralRef::Real(text, real),
        reader::Literal::Text => LiteralRef::Text(text),
    }
}

/// The end of a sentence that says what a key or a port cannot be.
pub fn advice(text: &str, class: Class, ty: &str) -> String {
    let list = if class.is_list { "a list with `;` between its items, each " } else { "" };
    let may_be_constant = is_name(text) && class.family.is_number();
    let constant = if may_be_constant { ", or register a constant of that name" } else { "" };
    let advice = match class.advice {
        _ if !class.has_literals && class.scalar().is_none() => {
            "a `{key}`, or give the type a `FromStr`, and if the node is generic, call `parsed_type`"
        }
        "" => &format!("what `{ty}` can parse"),
        advice => advice,
    };
    format!("`{}`; write {list}{advice}{constant}", brief(text))
}
