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

    fn finishes(self) -> bool {
        self.success || self.failure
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
            _ if !self.finishes() => "never finishes",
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
            Op::Condition(_) | Op::Do(_) | Op::Run(_) | Op::Child(_) => Results::ANY,
            Op::Let { .. } | Op::LetRun { .. } => Results::ANY,
            Op::Use(_) | Op::Custom(_) => self.any(&node.children).or(Results::ANY),
            Op::Logic | Op::Word(_) | Op::Xml(_) => Results::ANY,
            Op::Rule(index) => self.known[*index].unwrap_or(Results::ANY),
            Op::Constant(outcome) => Results::NONE.set(*outcome, true),
            Op::Running | Op::Decide(_) => Results::NONE,
            Op::Wait(_) | Op::Yield => Results::NONE.set(Success, true),
            Op::Chain(goes_on) | Op::Reactive(goes_on) => self.chain(node, *goes_on),
            Op::SequenceWithMemory => self.chain(node, Success),
            Op::Loop => self.chain(node, Success).set(Success, false),
            Op::Forever => self.any(&node.children).set(Success, false).set(Failure, false),
            Op::Match { .. } | Op::Once | Op::Service { .. } | Op::Resumable | Op::Forget(_) => {
                self.any(&node.children)
            }
            Op::Guard(_) | Op::Timeout(_) | Op::Cooldown(_) | Op::Utility { .. } => {
                self.any(&node.children).set(Failure, true)
            }
            Op::While(_) | Op::For { .. } => self.any(&node.children).set(Success, true),
            Op::Random { weights } => {
                let may_be_zero = weights.iter().all(|weight| matches!(weight, Count::Computed(_)));
                self.any(&node.children).or(Results::NONE.set(Failure, may_be_zero))
            }
            Op::Priority { conditions, .. } => {
                let Some(last) = conditions.iter().position(Option::is_none) else {
                    return self.any(&node.children).set(Failure, true);
                };
                let (reached, dead) = node.children.split_at(last + 1);
                dead.first()
                    .inspect(|dead| self.never_runs(dead, "the `_` before it always holds"));
                self.any(reached)
            }
            Op::Finally => {
                let (main, cleanup) = node.children.split_at(1);
                let (main, cleanup) = (self.any(main), self.any(cleanup));
                if cleanup.finishes() { main } else { Results::NONE }
            }
            Op::Map { success, failure } => {
                let child = self.any(&node.children);
                let mapped = |outcome: &Outcome, possible| Results::NONE.set(*outcome, possible);
                mapped(success, child.success).or(mapped(failure, child.failure))
            }
            Op::Parallel(thresholds @ Thresholds { successes, failures, .. }) => {
                let children: Vec<_> =
                    node.children.iter().map(|child| self.results(child)).collect();
                let (counted, _) = thresholds.split(&children);
                let able = |outcome| counted.iter().filter(|child| child.has(outcome)).count();
                Results {
                    success: able(Success) >= *successes,
                    failure: able(Failure) >= *failures,
                }
            }
            Op::Counted { repeats, count } => {
                let any = self.any(&node.children);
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

    /// What any of `nodes` can give.
    fn any(&mut self, nodes: &[Node]) -> Results {
        nodes.iter().fold(Results::NONE, |all, node| all.or(self.results(node)))
    }

    fn never_runs(&mut self, node: &Node, why: &str) {
        let message = format!("`{}` can never run, because {why}", node.label());
        self.warnings.push(Warning { span: node.span, message });
    }

    fn chain(&mut self, node: &Node, goes_on: Outcome) -> Results {
        let mut all = Results::NONE;
        for (index, child) in node.children.iter().enumerate() {
            let results = self.results(child);
            all = all.or(results);
            if !results.has(goes_on) {
                if let Some(dead) = node.children.get(index + 1) {
                    self.never_runs(dead, &results.explain(child, goes_on));
                }
                return all.set(goes_on, false);
            }
        }
        all
    }
}
