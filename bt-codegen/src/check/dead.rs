//! Nodes that can never run, found from the results that each node can give.
//!
//! Every answer errs towards "can", so a warning is never a false alarm.

use pleach_machine::tree::{Order, Results};

use crate::errors::Warning;
use crate::syntax::Outcome::{Failure, Success};
use crate::syntax::{Node, Op, Outcome, Tree, callees_first};

pub fn dead_branches(tree: &Tree) -> Vec<Warning> {
    let mut analysis =
        Analysis { rules: vec![Results::ANY; tree.rules.len()], warnings: Vec::new() };
    // Callees first, so that a long chain of rules does not add up on the stack.
    for rule in callees_first(&tree.rules) {
        analysis.rules[rule] = analysis.results(&tree.rules[rule].body);
    }
    analysis.results(&tree.root);
    analysis.warnings
}

struct Analysis {
    rules: Vec<Results>,
    warnings: Vec<Warning>,
}

impl Analysis {
    fn results(&mut self, node: &Node) -> Results {
        let (order, mut reached) = (node.op.order(), Vec::new());
        for (position, child) in node.children.iter().enumerate() {
            let results = self.results(child);
            reached.push(results);
            let why = match (order, &node.op) {
                (Order::InTurn(onward) | Order::Reactive(onward), _) if !results.has(onward) => {
                    never(child, results, onward)
                }
                (_, &Op::Priority { otherwise, .. }) if otherwise == Some(position) => {
                    "the `_` before it always holds".to_owned()
                }
                _ => continue,
            };
            if let Some(dead) = node.children.get(position + 1) {
                self.warn(dead, format!("`{}` can never run, because {why}", dead.label()));
            }
            break;
        }
        match (&node.op, &node.children[..], &reached[..]) {
            (&Op::Rule(rule), ..) => return self.rules[usize::from(rule)],
            (Op::Counted { repeats: Failure, .. }, [child], &[results])
                if !results.has(Failure) =>
            {
                self.warn(
                    node,
                    format!(
                        "this `Retry` never retries, because {}",
                        never(child, results, Failure)
                    ),
                );
            }
            _ => {}
        }
        node.op.facts(&reached).results
    }

    fn warn(&mut self, node: &Node, message: String) {
        self.warnings.push(Warning { span: node.span, message });
    }
}

/// Why `node`, with these results, does not give `outcome`.
fn never(node: &Node, results: Results, outcome: Outcome) -> String {
    let never = match outcome {
        _ if node.op == Op::Decide => "always ends the tick",
        _ if !results.finishes() => "never finishes",
        Success => "never succeeds",
        Failure => "never fails",
    };
    format!("`{}` {never}", node.label())
}
