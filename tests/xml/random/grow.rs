//! Writes random trees.

use std::fmt::Write;

/// Each with the least and the most children that it is given.
const PARENTS: &[(&str, usize, usize)] = &[
    ("Sequence", 2, 3),
    ("Fallback", 2, 3),
    ("ReactiveSequence", 2, 3),
    ("ReactiveFallback", 2, 3),
    ("SequenceWithMemory", 2, 3),
    ("AsyncSequence", 2, 2),
    ("Parallel", 2, 3),
    (r#"Parallel success_count="1""#, 2, 3),
    (r#"ParallelAll max_failures="2""#, 2, 2),
    ("IfThenElse", 2, 3),
    ("WhileDoElse", 3, 3),
    (r#"Switch2 variable="{@n}" case_1="0" case_2="2""#, 3, 3),
    ("Inverter", 1, 1),
    ("RunOnce", 1, 1),
    ("KeepRunningUntilFailure", 1, 1),
    (r#"Repeat num_cycles="2""#, 1, 1),
    (r#"RetryUntilSuccessful num_attempts="3""#, 1, 1),
    (r#"Timeout msec="150""#, 1, 1),
    (r#"Timeout msec="250""#, 1, 1),
    (r#"Delay delay_msec="100""#, 1, 1),
    (r#"LoopInt queue="1;2" value="{@n}""#, 1, 1),
    (r#"RecoveryNode number_of_retries="2""#, 2, 2),
    ("RecoveryNode", 2, 2),
    ("RoundRobin wrap_around=\"true\"", 2, 3),
];

const SCRIPTS: &[&str] = &[
    r#" _skipIf="@n == 1""#,
    r#" _while="@n != 2""#,
    r#" _onSuccess="@n += 1""#,
    r#" _onHalted="@n := 0""#,
];

struct Grower {
    seed: u64,
    names: usize,
    subtrees: String,
}

/// A file with the trees `r0`, `r1` and so on, each of about `size` nodes.
pub fn file(seed: u64, trees: usize, size: usize) -> String {
    let (mut grower, mut text) =
        (Grower { seed, names: 0, subtrees: String::new() }, String::new());
    for index in 0..trees {
        let (start, body) = (r#"<Script code="n := 0"/>"#, grower.node(size));
        _ = writeln!(
            text,
            "<BehaviorTree ID=\"r{index}\"><Sequence>{start}\n{body}</Sequence></BehaviorTree>"
        );
    }
    format!("<root BTCPP_format=\"4\">\n{text}{}</root>\n", grower.subtrees)
}

impl Grower {
    fn below(&mut self, end: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 33) as usize % end
    }

    fn node(&mut self, size: usize) -> String {
        self.names += 1;
        let (name, scripts) = (self.names, SCRIPTS.get(self.below(20)).unwrap_or(&""));
        if self.below(5) == 0 {
            let body = self.node(size);
            _ = writeln!(self.subtrees, "<BehaviorTree ID=\"s{name}\">{body}</BehaviorTree>");
            return format!("<SubTree ID=\"s{name}\"{scripts}/>\n");
        }
        if size <= 1 {
            let letters = String::from_iter(
                (0..4).map(|_| ['S', 'S', 'F', 'R', 'R', 'H', 'H'][self.below(7)]),
            );
            return match self.below(10) {
                0 => format!("<Sleep msec=\"150\"{scripts}/>\n"),
                1 => format!("<Say text=\"{{@n}}\"{scripts}/>\n"),
                _ => format!("<Play id=\"p{name}\" script=\"{letters}\"{scripts}/>\n"),
            };
        }
        let (element, least, most) = PARENTS[self.below(PARENTS.len())];
        let count = least + self.below(most - least + 1);
        let children = String::from_iter(
            (0..count).map(|_| self.node(size / count - usize::from(count == 1))),
        );
        let id = element.split(' ').next().unwrap_or(element);
        format!("<{element}{scripts}>\n{children}</{id}>\n")
    }
}
