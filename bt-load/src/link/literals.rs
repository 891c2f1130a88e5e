//! Text of the files as the runtime's `Literal`s.

use pleach_xml::private::{Class, Literal, Meaning, Value};
use pleach_xml_reader::literal::{self as reader, is_list, is_name, items};
use pleach_xml_reader::source::brief;

use crate::Borrows;
use crate::catalog::Catalog;
use crate::intern::{self, Interner};

impl<F: Borrows> Catalog<F> {
    /// That of a name has the constant of that name.
    pub(super) fn literal(&self, text: &str) -> Literal {
        static VALUES: Interner<String, &Value<'static>> = Interner::new();
        static LISTS: Interner<&str, &[Literal]> = Interner::new();

        if is_name(text) {
            let value = self.constants.get(text).and_then(|it| self.value_of(&**it)).map(|value| {
                let spelt = format!("{value:?}");
                VALUES.get(spelt.as_str(), || (spelt.clone(), &*Box::leak(Box::new(value))))
            });
            Literal::Name(intern::text(text), self.family_of(text), Meaning::Loaded(value))
        } else if is_list(text) {
            let text = intern::text(text);
            Literal::List(text, LISTS.get(text, || (text, intern::leak(list(text)))))
        } else {
            item(text)
        }
    }
}

pub fn list(text: &str) -> Vec<Literal> {
    items(text).iter().map(|it| item(it)).collect()
}

/// An item is no list, whatever it has in it.
fn item(text: &str) -> Literal {
    let text = intern::text(text);
    match reader::Literal::of(text) {
        reader::Literal::Truth(truth) => Literal::Truth(text, truth),
        reader::Literal::Whole(whole) => Literal::Whole(text, whole),
        reader::Literal::Real(real) => Literal::Real(text, real),
        reader::Literal::Text => Literal::Text(text),
    }
}

/// The end of a sentence that says what a key or a port cannot be.
pub fn advice(literal: &Literal, class: Class) -> String {
    let list = if class.is_list { "a list with `;` between its items, each " } else { "" };
    let may_be_constant = matches!(literal, Literal::Name(..)) && class.family.is_number();
    let constant = if may_be_constant { ", or register a constant of that name" } else { "" };
    let advice = if class.advice.is_empty() { "what its type can parse" } else { class.advice };
    format!("`{}`; write {list}{advice}{constant}", brief(literal.text()))
}
