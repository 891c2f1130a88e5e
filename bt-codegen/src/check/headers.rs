//! Mistakes in a header that rustc would report once for each generated type.

use std::collections::BTreeSet;

use crate::errors::Errors;
use crate::syntax::{Derive, Header, Trait, Tree};

pub fn check(trees: &mut Vec<Tree>, errors: &mut Errors) {
    let mut names = BTreeSet::new();
    trees.retain(|Tree { header, .. }| {
        // Under different `cfg`s, one name may serve twice.
        let is_new = names.insert((header.name.to_string(), header.attributes.on_all.to_string()));
        if !is_new {
            errors.at(
                header.name.span(),
                format!("there is a tree `{}` already: rename one", header.name),
            );
        }
        is_new
    });
    trees.iter_mut().for_each(|tree| header(&mut tree.header, errors));
}

pub fn header(header: &mut Header, errors: &mut Errors) {
    // A tree without parameters has `Default` whether it asks or not.
    if let (Some(span), [_, ..]) = (header.attributes.default, &header.parameters[..]) {
        errors.at(span, "a tree with parameters is made by `new`: remove `Default`");
    }
    let derives = &mut header.attributes.derives;
    for (derived, base, name) in
        [(Trait::Copy, Trait::Clone, "Clone"), (Trait::Eq, Trait::PartialEq, "PartialEq")]
    {
        let find = |wanted| derives.iter().find(|derive| derive.name == wanted);
        if let (Some(&Derive { span, .. }), None) = (find(derived), find(base)) {
            errors.at(span, format!("derive `{name}` too, which this builds on"));
            derives.push(Derive { name: base, span, conditions: Vec::new() });
        }
    }
}
