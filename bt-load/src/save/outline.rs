//! What a save knows each node by, as the compiler writes it.

use pleach_machine::spelling::{Omit, digits, element, items, listed};
use pleach_machine::tree::{Op, Row};

use crate::Borrows;
use crate::mission::Plan;

/// That of the node at `row`, without its subtrees. Unless it `is_whole`, it has only what format 2 had.
///
/// A node `counts` if it has a count or a deadline, and `nests` if the layout has a link there.
pub fn outline<F: Borrows>(
    plan: &Plan<F>,
    row: Row,
    is_whole: bool,
    counts: &dyn Fn(Row) -> bool,
    nests: &dyn Fn(Row) -> bool,
) -> String {
    let (line, op, mut to) = (plan.line(row), plan.tree.op(row), String::new());
    let is_leaf = plan.tree.rows(row).len() == 1 || nests(row);
    let [whole, without_numbers, without_literals] = [Omit::Nothing, Omit::Numbers, Omit::Literals]
        .map(|omit| element(line.uncut.unwrap_or(line.source()), omit));
    let source = line.source();
    let (is_tuned, constants) = (is_whole && is_leaf, listed(line.constants.iter().copied()));
    let ty = match op {
        Op::Run { .. } | Op::Custom { .. } => source.split(' ').next().map(str::to_owned),
        Op::Queue { .. } => Some(items(whole.clone())),
        _ => None,
    };
    let texts = [
        (if is_leaf { '=' } else { ':' }, 5, (is_leaf || source != line.kind).then_some(source)),
        ('~', 5, line.uncut.filter(|_| is_whole)),
        ('#', 5, line.label()),
        ('+', 3, (is_tuned && without_numbers != whole).then_some(&without_numbers)),
        ('*', 3, (is_tuned && without_literals != without_numbers).then_some(&without_literals)),
        ('&', 3, ty.as_deref().filter(|_| is_whole)),
        ('%', 3, Some(&*constants).filter(|it| is_whole && !it.is_empty())),
    ];
    digits(format!("{} 0 0", line.kind).bytes(), 3, &mut to);
    for (sign, count, text) in texts {
        if let Some(text) = text {
            to.push(sign);
            digits(text.bytes(), count, &mut to);
        }
    }
    if is_whole && !is_leaf && !op.has_lanes() && !counts(row) {
        to.push('.');
    }
    if nests(row) {
        to.push_str("(@)");
    } else if !is_leaf {
        to.push('(');
        to.extend(plan.tree.children(row).map(|it| outline(plan, it, is_whole, counts, nests)));
        to.push(')');
    }
    to
}
