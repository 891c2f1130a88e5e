//! Random trees, and their source. No two leaves have the same key.

use std::fmt::Write;

use fastrand::Rng;

#[derive(Clone)]
pub struct Node {
    pub kind: &'static str,
    pub key: u32,
    pub label: Option<u32>,
    /// Varies the text of the node's expression, count or duration.
    pub variant: u32,
    pub children: Vec<Node>,
}

pub const LISTS: [&str; 9] = [
    "Sequence",
    "Sequence",
    "Fallback",
    "ReactiveSequence",
    "ReactiveFallback",
    "Parallel",
    "SequenceWithMemory",
    "Priority",
    "Loop",
];
pub const DECORATORS: [&str; 13] = [
    "Retry",
    "Repeat",
    "Timeout",
    "Cooldown",
    "Once",
    "Guard",
    "Invert",
    "Resumable",
    "Service",
    "For",
    "While",
    "Guard(let)",
    "use",
];

pub struct Generator {
    pub rng: Rng,
    keys: u32,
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
        let label = (self.rng.u8(..4) == 0).then_some(self.keys);
        Node { kind, key: self.keys, label, variant: 0, children }
    }

    pub fn branch(&mut self, depth: u32) -> Node {
        let (kind, count) = match self.rng.u32(..4) + depth {
            _ if depth == 0 => (self.pick(&["run", "run", "run", "run", "if", "Wait"]), 0),
            ..=2 => ("run", 0),
            3 | 4 if self.rng.u8(..8) == 0 => (self.pick(&["Finally", "@Rota"]), 2),
            3 | 4 => (self.pick(&DECORATORS), 1),
            _ => (self.pick(&LISTS), self.rng.usize(2..5)),
        };
        let children = (0..count).map(|_| self.branch(depth - 1)).collect();
        self.node(kind, children)
    }
}

impl Node {
    /// The path to each node, in the order of their ids.
    pub fn paths(&self) -> Vec<Vec<usize>> {
        let below = self.children.iter().enumerate().flat_map(|(index, child)| {
            child.paths().into_iter().map(move |path| [vec![index], path].concat())
        });
        [Vec::new()].into_iter().chain(below).collect()
    }

    pub fn at(&mut self, path: &[usize]) -> &mut Self {
        path.iter().fold(self, |node, &index| &mut node.children[index])
    }

    /// A `tree!` whose last tree is `Root`.
    pub fn source(&self) -> String {
        let mut trees = String::new();
        let root = self.text(&mut trees);
        declare(&mut trees, "Root", &root);
        format!("pleach::tree! {{\n{trees}}}")
    }

    fn text(&self, trees: &mut String) -> String {
        let Self { kind, key, variant, .. } = *self;
        let children = self.children.iter().map(|child| match kind {
            "Priority" => format!("w.flag({}, 0) => {}", child.key, child.text(trees)),
            _ => child.text(trees),
        });
        let children = Vec::from_iter(children).join(", ");
        let (flag, count) = (format!("w.flag({key}, {variant})"), 2 + variant);
        let head = match kind {
            "run" => format!("run Leaf::new({key}, {variant})"),
            "if" => format!("if {flag}"),
            "use" => {
                declare(trees, &format!("Part{key}"), &children);
                format!("use Part{key}")
            }
            "Wait" | "Timeout" | "Cooldown" => format!("{kind}({}ms)", 100 * count + key),
            "Retry" | "Repeat" => format!("{kind}({count})"),
            "Guard" | "While" => format!("{kind}({flag})"),
            "Guard(let)" => format!("Guard(let Some(it{key}: u32) = {flag}.then_some({key}))"),
            "For" => format!("For(it{key}: u32 in 0..{count})"),
            "Service" => format!("Service({flag}, every = {count}s)"),
            _ => kind.to_owned(),
        };
        let label = self.label.map(|label| format!("\"n{label}\": ")).unwrap_or_default();
        if self.children.is_empty() || kind == "use" {
            format!("{label}{head}")
        } else {
            format!("{label}{head} {{ {children} }}")
        }
    }
}

fn declare(trees: &mut String, name: &str, root: &str) {
    let _ = writeln!(
        trees,
        "#[derive(Serialize, Deserialize)] pub tree {name}(w: &mut World) {{ {root} }}"
    );
}
