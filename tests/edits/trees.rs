//! Random trees, and their source. No two nodes have the same key.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone)]
pub struct Node {
    pub kind: &'static str,
    pub key: u32,
    pub label: Option<u32>,
    /// Varies a literal of the node, and leaves what it does as it was.
    pub tuning: u32,
    /// Changes more of a leaf's text than its literals, and also leaves what it does.
    pub is_reworked: bool,
    pub children: Vec<Node>,
}

const LEAVES: [&str; 12] =
    ["run", "run", "run", "run", "do", "do", "do", "if", "Wait", "Wait", "Yield", "let"];
const PAIRS: [&str; 8] = [
    "Finally",
    "Finally",
    "@Rota",
    "@Recovery",
    "Match",
    "SimpleParallel",
    "Utility",
    "use with two",
];
pub const LISTS: [&str; 14] = [
    "Sequence",
    "Sequence",
    "Sequence",
    "Fallback",
    "ReactiveSequence",
    "ReactiveFallback",
    "Parallel",
    "Parallel",
    "Race",
    "SequenceWithMemory",
    "SequenceWithMemory",
    "Priority",
    "Random",
    "Loop",
];
pub const DECORATORS: [&str; 22] = [
    "Retry",
    "Repeat",
    "Forever",
    "Timeout",
    "Cooldown",
    "Once",
    "Once",
    "Forget",
    "Guard",
    "Invert",
    "ForceSuccess",
    "ForceFailure",
    "Resumable",
    "Resumable",
    "Uninterruptible",
    "On",
    "Service",
    "For",
    "While",
    "Guard(let)",
    "use",
    "use with Child",
];

pub fn all_kinds() -> BTreeSet<&'static str> {
    [&LEAVES[..], &PAIRS, &LISTS, &DECORATORS].concat().into_iter().collect()
}

pub struct Generator {
    pub rng: Rng,
    pub keys: u32,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), keys: 0 }
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    pub fn node(&mut self, kind: &'static str, children: Vec<Node>) -> Node {
        self.keys += 1;
        let label = (self.rng.u8(..5) == 0).then_some(self.keys);
        Node { kind, key: self.keys, label, tuning: 0, is_reworked: false, children }
    }

    pub fn branch(&mut self, depth: u32) -> Node {
        let (kind, count) = match self.rng.u32(..10) {
            draw if depth == 0 || draw + depth < 5 => (self.pick(&LEAVES), 0),
            ..=4 => (self.pick(&DECORATORS), 1),
            5 | 6 => (self.pick(&PAIRS), 2),
            _ => (self.pick(&LISTS), self.rng.usize(2..4)),
        };
        let children = (0..count).map(|_| self.branch(depth - 1)).collect();
        self.node(kind, children)
    }
}

impl Node {
    /// The path to each node, parents first.
    pub fn paths(&self) -> Vec<Vec<usize>> {
        let below = self.children.iter().enumerate().flat_map(|(index, child)| {
            child.paths().into_iter().map(move |path| [vec![index], path].concat())
        });
        [Vec::new()].into_iter().chain(below).collect()
    }

    pub fn at(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |node, &index| &mut node.children[index])
    }

    /// This node and all below it.
    pub fn nodes(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.children.iter().flat_map(Self::nodes)).collect()
    }

    pub fn keys(&self) -> Vec<u32> {
        self.nodes().iter().map(|it| it.key).collect()
    }

    pub fn kinds(&self) -> BTreeSet<&'static str> {
        self.nodes().iter().map(|it| it.kind).collect()
    }

    /// A `tree!` whose last tree is `Root`. A `shift` changes numbers in the text, and not what it does.
    pub fn source(&self, shift: u32) -> String {
        let mut trees = String::new();
        let root = self.text(shift, &mut trees);
        declare(&mut trees, "Root", &root);
        format!("const SHIFT: u32 = {shift};\npleach::tree! {{\n{trees}}}")
    }

    /// Each `do` differs from the others only in its numbers. Other nodes have their key as a constant.
    fn text(&self, shift: u32, trees: &mut String) -> String {
        let Self { kind, key, tuning, .. } = *self;
        let children = self.children.iter().enumerate().map(|(index, child)| {
            let arm = match kind {
                "Priority" => format!("w.flag(K{}, 1) => ", child.key),
                "Match" => format!("{} => ", index == 0),
                "Utility" => format!("w.score(K{}) => ", child.key),
                "Random" => "1 => ".to_owned(),
                _ => String::new(),
            };
            arm + &child.text(shift, trees)
        });
        let children = Vec::from_iter(children).join(", ");
        let flag = format!("w.flag(K{key}, {tuning})");
        let name =
            if kind == "do" { format!("{} - SHIFT", key + shift) } else { format!("K{key}") };
        let arguments = format!("{name}, {tuning}{}", if self.is_reworked { " + K1" } else { "" });
        // The clock moves by whole seconds.
        let length = format!("{}ms", 1000 + 4 * (key + shift) + tuning);
        let head = match kind {
            "run" => format!("run Leaf::new({arguments})"),
            "do" => format!("do w.step({arguments})"),
            "note" => format!("do w.note({arguments})"),
            "if" => format!("if {flag}"),
            "let" => format!("let it{key}: u32 = {tuning}"),
            "use" => {
                declare(trees, &format!("Part{key}"), &children);
                format!("use Part{key}")
            }
            "use with Child" => {
                declare(trees, &format!("Part{key}"), "Retry(2) { Child }");
                format!("use Part{key}")
            }
            "use with two" => {
                declare(trees, &format!("Part{key}"), "Sequence { Child(0), Child(1) }");
                format!("use Part{key}")
            }
            "On" => format!("On(let Some(it{key}: u32) = {flag}.then_some({key}))"),
            "Wait" | "Timeout" | "Cooldown" => format!("{kind}({length})"),
            "Retry" | "Repeat" | "@Recovery" => format!("{kind}(2)"),
            "Guard" | "While" | "Match" => format!("{kind}({flag})"),
            "Forget" => format!("Forget(!{flag})"),
            "Guard(let)" => format!("Guard(let Some(it{key}: u32) = {flag}.then_some({key}))"),
            "For" => format!("For(it{key}: u32 in 0..2)"),
            "Service" => format!("Service(w.note({arguments}), every = {length})"),
            _ => kind.to_owned(),
        };
        let label = self.label.map(|label| format!("\"n{label}\": ")).unwrap_or_default();
        match kind {
            // A `let` must stand in a sequence.
            "let" => format!("Sequence {{ {label}{head}, run Leaf::new(K{key}, it{key}) }}"),
            // An `On` must not stand directly in a `Cooldown`.
            "Cooldown" if self.children[0].kind == "On" => {
                format!("{label}{head} {{ Sequence {{ {children} }} }}")
            }
            _ if self.children.is_empty() || kind == "use" => format!("{label}{head}"),
            _ => format!("{label}{head} {{ {children} }}"),
        }
    }
}

fn declare(trees: &mut String, name: &str, root: &str) {
    let _ = writeln!(
        trees,
        "#[derive(Serialize, Deserialize)] pub tree {name}(w: &mut World) {{ {root} }}"
    );
}
