//! Nodes that can never run, found from the results that each node can give.
//!
//! Every answer errs towards "can", so a warning is never a false alarm.

use crate::errors::Warning;
use crate::syntax::Outcome::{Failure, Success};
use crate::syntax::{Count, Node, Op, Outcome, Rule, Thresholds, Tree};

pub fn dead_branches(tree: &Tree) -> Vec<Warning> {
    let known = vec![None; tree.rules.len()];
    let mut analysis = Analysis { rules: &tree.rules, known, warnings: Vec::new() };
    // Callees first, so that a long chain of rules does not add up on the stack.
    for rule in crate::syntax::callees_first(&tree.rules) {
        analysis.known[rule] = Some(analysis.results(&analysis.rules[rule].body));
    }
    analysis.results(&tree.root);
    analysis.warnings
}

#[derive(Clone, Copy)]
struct Results {
    success: bool,
    failure: bool,
}

impl Results {
    const ANY: Self = Self { success: true, failure: true };
    const NONE: Self = Self { success: false, failure: false };

    fn has(self, outcome: Outcome) -> bool {
        if outcome == Success { self.success } else { self.failure }
    }

    fn set(self, outcome: Outcome, possible: bool) -> Self {
        match outcome {
            Success => Self { success: possible, ..self },
            Failure => Self { failure: possible, ..self },
        }
    }

    fn or(self, other: Self) -> Self {
        Self { success: self.success || other.success, failure: self.failure || other.failure }
    }

    /// Why `node`, with these results, does not give `outcome`.
    fn explain(self, node: &Node, outcome: Outcome) -> String {
        let never = match outcome {
            _ if matches!(node.op, Op::Decide(_)) => "always ends the tick",
            _ if !self.success && !self.failure => "never finishes",
            Success => "never succeeds",
            Failure => "never fails",
        };
        format!("`{}` {never}", node.label())
    }
}

struct Analysis<'a> {
    rules: &'a [Rule],
    known: Vec<Option<Results>>,
    warnings: Vec<Warning>,
}

impl Analysis<'_> {
    fn results(&mut self, node: &Node) -> Results {
        match &node.op {
            Op::Chain(goes_on) | Op::Reactive(goes_on) => return self.chain(node, *goes_on),
            Op::Loop => return self.chain(node, Success).set(Success, false),
            _ => {}
        }
        let children: Vec<_> = node.children.iter().map(|child| self.results(child)).collect();
        let any = children.iter().copied().fold(Results::NONE, Results::or);
        match &node.op {
            Op::Condition(_) | Op::Do(_) | Op::Run(_) | Op::Use(_) | Op::Custom(_) => Results::ANY,
            Op::Logic | Op::Word(_) => Results::ANY,
            Op::Rule(index) => self.known[*index].unwrap_or(Results::ANY),
            Op::Constant(outcome) => Results::NONE.set(*outcome, true),
            Op::Running | Op::Forever | Op::Decide(_) => Results::NONE,
            Op::Wait(_) => Results::NONE.set(Success, true),
            Op::Chain(_) | Op::Reactive(_) | Op::Loop => any,
            Op::Match { .. } | Op::Random { .. } | Op::Once | Op::Service { .. } => any,
            Op::Guard(_) | Op::Timeout(_) | Op::Cooldown(_) => any.set(Failure, true),
            Op::While(_) => any.set(Success, true),
            Op::Map { success, failure } => Results::NONE
                .set(*success, any.success)
                .or(Results::NONE.set(*failure, any.failure)),
            Op::Parallel(thresholds @ Thresholds { successes, failures, .. }) => {
                let (counted, _) = thresholds.split(&children);
                let able = |outcome| counted.iter().filter(|child| child.has(outcome)).count();
                Results {
                    success: able(Success) >= *successes,
                    failure: able(Failure) >= *failures,
                }
            }
            Op::Counted { repeats, count } => {
                if let (Failure, false, [child]) = (repeats, any.failure, &node.children[..]) {
                    let why = any.explain(child, Failure);
                    let message = format!("this `Retry` never retries, because {why}");
                    self.warnings.push(Warning { span: node.span, message });
                }
                // A count of 0 gives this result without the child.
                any.set(*repeats, any.has(*repeats) || matches!(count, Count::Computed(_)))
            }
        }
    }

    fn chain(&mut self, node: &Node, goes_on: Outcome) -> Results {
        let mut all = Results::NONE;
        for (index, child) in node.children.iter().enumerate() {
            let results = self.results(child);
            all = all.or(results);
            if !results.has(goes_on) {
                if let Some(dead) = node.children.get(index + 1) {
                    let why = results.explain(child, goes_on);
                    let message = format!("`{}` can never run, because {why}", dead.label());
                    self.warnings.push(Warning { span: dead.span, message });
                }
                return all.set(goes_on, false);
            }
        }
        all
    }
}
