//! Tells the names of values from those of keys, which the parser cannot.

use std::collections::{BTreeMap, BTreeSet};

use super::syntax::{Expr, Form};
use crate::keys::{Role, mentions};
use crate::literal::is_name;
use crate::model::{Node, Tree};

/// Only a name that scripts read, and that nothing else in any tree names, can be a value. One in
/// capitals then is. One such as `Dock` is if it is only ever assigned to keys or compared with them.
/// That it is less or more than a key is not enough, since `Battery > limit` is about two keys.
pub fn find_constants(trees: &mut [Tree], declared: &BTreeSet<String>) {
    let (mut keys, mut reads) = (declared.clone(), BTreeMap::<String, usize>::new());
    for tree in &*trees {
        for mention in mentions(tree) {
            let name = mention.key.trim_start_matches('@').to_owned();
            match mention.role {
                Role::Read(_) => *reads.entry(name).or_default() += 1,
                _ => keys.extend([name]),
            }
        }
        for given in tree.root.descendants().filter_map(Node::subtree).flat_map(|it| &it.ports) {
            keys.extend([given.port.as_str()].into_iter().chain(given.key()).map(str::to_owned));
        }
    }
    let is_free = |name: &str| is_name(name) && !keys.contains(name);
    let mut values = BTreeSet::new();
    each_expression(trees, |expr| {
        let is_ordering = expr.is_ordering();
        for value in values_for_keys(expr, &is_free) {
            if let Form::Key(name) = &value.form {
                reads.entry(name.clone()).and_modify(|others| *others -= 1);
                values.extend((!is_ordering).then(|| name.clone()));
            }
        }
    });
    each_expression(trees, |expr| {
        for value in values_for_keys(expr, &is_free) {
            if let Form::Key(name) = &value.form
                && is_free(name)
                && name.contains(char::is_lowercase)
                && reads.get(name) == Some(&0)
                && values.contains(name)
            {
                value.form = Form::Name(name.clone());
            }
        }
        if let Form::Key(name) = &expr.form
            && is_free(name)
            && !name.contains(char::is_lowercase)
        {
            expr.form = Form::Constant(name.clone());
        }
    });
}

fn each_expression(trees: &mut [Tree], mut visit: impl FnMut(&mut Expr)) {
    for tree in trees {
        tree.root.visit_mut(&mut |node| {
            let statements = node.scripts_mut().flat_map(|script| &mut script.statements);
            statements.for_each(|statement| statement.visit_mut(&mut visit));
        });
    }
}

/// What `expr` assigns to a key, or compares with one.
fn values_for_keys<'a>(expr: &'a mut Expr, is_free: &impl Fn(&str) -> bool) -> Vec<&'a mut Expr> {
    fn arms(value: &mut Expr) -> Vec<&mut Expr> {
        if !matches!(value.form, Form::Choose(_)) {
            return vec![value];
        }
        value.operands_mut()[1..].iter_mut().flat_map(arms).collect()
    }

    let is_key = |expr: &Expr| matches!(&expr.form, Form::Key(name) if !is_free(name));
    match &mut expr.form {
        Form::Assign { value, .. } => arms(value),
        Form::Compare(_, sides) => {
            let has_key = sides.iter().any(is_key);
            sides.iter_mut().filter(|side| has_key && !is_key(side)).collect()
        }
        _ => Vec::new(),
    }
}
