//! The drawing in a tree's rustdoc, which editors show on hover.

use super::emitter::Emitter;
use crate::syntax::{Node, Tree};

const MOST_LINES: usize = 200;

impl Emitter<'_> {
    /// A label must not close the block: what followed it would be Markdown.
    pub fn drawing(&self) -> String {
        let lines = lines(self.plan.own.syntax);
        let ticks = lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max();
        let fence = "`".repeat(ticks.unwrap_or(0).max(2) + 1);
        format!("\n{fence}text\n{}\n{fence}", lines.join("\n"))
    }
}

fn lines(tree: &Tree) -> Vec<String> {
    let mut lines = Vec::new();
    if tree.rules.is_empty() {
        draw(&tree.root, "", "", &mut lines);
    }
    for rule in &tree.rules {
        lines.push(rule.name.clone());
        draw(&rule.body, "└─ ", "   ", &mut lines);
    }
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines.push("…".to_owned());
    }
    lines
}

fn draw(node: &Node, first: &str, later: &str, lines: &mut Vec<String>) {
    if lines.len() > MOST_LINES {
        return;
    }
    let arm = node.text.arm.as_ref().map(|arm| format!("{arm} => ")).unwrap_or_default();
    let label = node.text.label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
    let line = format!("{first}{arm}{label}{}", node.text.source);
    lines.push(line.chars().map(|c| if is_safe(c) { c } else { ' ' }).collect());
    for (index, child) in node.children.iter().enumerate() {
        let (branch, stem) = if index + 1 == node.children.len() {
            ("└─ ", "   ")
        } else {
            ("├─ ", "│  ")
        };
        draw(child, &format!("{later}{branch}"), &format!("{later}{stem}"), lines);
    }
}

/// Not a character that breaks a line or turns its direction.
fn is_safe(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
