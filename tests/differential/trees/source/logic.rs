//! Prints the rules of a `logic!` tree, and the methods that their words call.

use std::fmt::{self, Write};

use crate::trees::{Kind, Node};

/// Rules take turns to be bare, quoted and tables. Only a bare one has a line for each node.
pub fn rules(f: &mut impl Write, rules: &[Node]) -> fmt::Result {
    for (index, body) in rules.iter().enumerate() {
        match body.key % 3 {
            0 => writeln!(f, "        Rule{index} = {:?}; // quoted", formula(body, false))?,
            1 if body.children.len() > 1 => {
                writeln!(f, "        Rule{index} = {}; // quoted", table(body))?;
            }
            _ => writeln!(f, "        Rule{index} =\n{}        ;", formula(body, true))?,
        }
    }
    Ok(())
}

fn formula(node: &Node, on_lines: bool) -> String {
    let key = node.key;
    let end = if on_lines { format!(" // {key}\n") } else { String::new() };
    let operand = |child: &Node| match (&node.kind, &child.kind) {
        // Precedence does the grouping.
        (Kind::Fallback, Kind::Sequence) => formula(child, on_lines),
        (_, Kind::Sequence | Kind::Fallback) => format!("({})", formula(child, on_lines)),
        _ => formula(child, on_lines),
    };
    let operands = Vec::from_iter(node.children.iter().map(operand));
    match node.kind {
        Kind::Sequence => operands.join(" & "),
        Kind::Fallback => operands.join(" | "),
        Kind::Invert => format!("!{end}{}", operands[0]),
        Kind::Rule(index) => format!("Rule{index}{end}"),
        Kind::Do => format!("[Act{key}]{end}"),
        _ => format!("Is{key}{end}"),
    }
}

fn table(node: &Node) -> String {
    let operator = if matches!(node.kind, Kind::Sequence) { "And" } else { "Or" };
    let entries = node.children.iter().map(|child| format!("; {:?}", formula(child, false)));
    format!("{{{operator:?}{}}}", String::from_iter(entries))
}

pub fn methods(f: &mut impl Write, node: &Node) -> fmt::Result {
    let key = node.key;
    match node.kind {
        Kind::If if key.is_multiple_of(3) => writeln!(
            f,
            "    fn is{key}(&mut self) -> Option<bool> {{ self.world().check({key}).then_some(true) }}"
        ),
        Kind::If => {
            writeln!(f, "    fn is{key}(&mut self) -> bool {{ self.world().check({key}) }}")
        }
        Kind::Do => {
            writeln!(f, "    fn act{key}(&mut self) -> Status {{ self.world().act({key}) }}")
        }
        _ => node.children.iter().try_for_each(|child| methods(f, child)),
    }
}
