//! Prints a case as source. Each node has a line, which ends with its key in a comment.

mod head;
mod logic;

use std::fmt::{self, Display, Formatter};

use super::{Case, Kind, Node, Tree};

impl Display for Case {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let serde = if self.saves { ", Serialize, Deserialize" } else { "" };
        self.write(f, &format!("Clone, Debug, PartialEq, Eq, Hash{serde}"))
    }
}

impl Case {
    pub fn write(&self, f: &mut impl fmt::Write, derives: &str) -> fmt::Result {
        // Subtrees of the same macro call are inlined, unless the tree is saved.
        let is_joined = |index: usize| {
            self.shares_a_call
                && index > 0
                && self
                    .trees
                    .get(index - 1..=index)
                    .is_some_and(|pair| pair.iter().all(|it| it.rules.is_empty()))
        };
        for (index, tree) in self.trees.iter().enumerate() {
            let is_root = index + 1 == self.trees.len();
            let name = if is_root { "Root".to_owned() } else { format!("Sub{index}") };
            let context = if tree.borrows { "View<'_>" } else { "World" };
            if !is_joined(index) {
                writeln!(f, "{}! {{", if tree.rules.is_empty() { "tree" } else { "logic" })?;
            }
            writeln!(f, "    #[derive({derives})]")?;
            let parameter = head::typed(tree.parameter);
            writeln!(f, "    pub tree {name}(w: &mut {context}, {parameter}) {{")?;
            if tree.rules.is_empty() {
                Printer { case: self, tree }.node(f, &tree.root, "", 2)?;
            }
            logic::rules(f, &tree.rules)?;
            writeln!(f, "    }}{}", if is_joined(index + 1) { "" } else { "\n}" })?;
        }
        if self.trees.iter().any(|tree| !tree.rules.is_empty()) {
            writeln!(f, "impl<C: Stage> Words for C {{}}\ntrait Words: Stage {{")?;
            let mut bodies = self.trees.iter().flat_map(|tree| &tree.rules);
            bodies.try_for_each(|body| logic::methods(f, body))?;
            writeln!(f, "}}")?;
        }
        Ok(())
    }
}

struct Printer<'a> {
    case: &'a Case,
    tree: &'a Tree,
}

impl Printer<'_> {
    fn node(&self, f: &mut impl fmt::Write, node: &Node, arm: &str, depth: usize) -> fmt::Result {
        let indent = "    ".repeat(depth);
        if let Kind::Inputs(_) = node.kind {
            writeln!(f, "{indent}{} // {}", self.head(node), node.key)?;
            return self.node(f, &node.children[0], "", depth + 1);
        }
        let label = node.label.map(|label| format!("{label:?}: ")).unwrap_or_default();
        let comma = if depth > 2 { "," } else { "" };
        let tail = if node.children.is_empty() { comma } else { " {" };
        writeln!(f, "{indent}{arm}{label}{}{tail} // {}", self.head(node), node.key)?;
        if node.children.is_empty() {
            return Ok(());
        }
        for (index, child) in node.children.iter().enumerate() {
            let arm = head::arm(node, index).map(|arm| arm + " => ").unwrap_or_default();
            self.node(f, child, &arm, depth + 1)?;
        }
        writeln!(f, "{indent}}}{comma}")
    }
}
