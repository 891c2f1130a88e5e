//! Prints a case as source. Each node has a line, which ends with its key in a comment.

mod logic;

use std::fmt::{self, Display, Formatter};

use super::{Case, Count, Kind, Link, Node, Time, Tree};

impl Display for Case {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let serde = if self.saves { ", Serialize, Deserialize" } else { "" };
        for (index, tree) in self.trees.iter().enumerate() {
            let is_root = index + 1 == self.trees.len();
            let name = if is_root { "Root".to_owned() } else { format!("Sub{index}") };
            let context = if tree.borrows { "View<'_>" } else { "World" };
            writeln!(f, "{}! {{", if tree.rules.is_empty() { "tree" } else { "logic" })?;
            writeln!(f, "    #[derive(Clone, Debug, PartialEq, Eq, Hash{serde})]")?;
            writeln!(f, "    pub tree {name}(w: &mut {context}, n: u32) {{")?;
            if tree.rules.is_empty() {
                Printer { case: self, tree }.node(f, &tree.root, "", 2)?;
            }
            logic::rules(f, &tree.rules)?;
            writeln!(f, "    }}\n}}")?;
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
    fn node(&self, f: &mut Formatter<'_>, node: &Node, arm: &str, depth: usize) -> fmt::Result {
        let indent = "    ".repeat(depth);
        let label = node.label.map(|label| format!("{label:?}: ")).unwrap_or_default();
        let comma = if depth > 2 { "," } else { "" };
        let tail = if node.children.is_empty() { comma } else { " {" };
        writeln!(f, "{indent}{arm}{label}{}{tail} // {}", self.head(node), node.key)?;
        if node.children.is_empty() {
            return Ok(());
        }
        for (index, child) in node.children.iter().enumerate() {
            let arm = match &node.kind {
                Kind::Random { weights: Some(weights) } => format!("{} => ", weights[index]),
                Kind::Match if index + 1 == node.children.len() => "bound => ".to_owned(),
                Kind::Match if index == 1 => "other if other == 1 => ".to_owned(),
                Kind::Match => format!("{index} => "),
                _ => String::new(),
            };
            self.node(f, child, &arm, depth + 1)?;
        }
        writeln!(f, "{indent}}}{comma}")
    }

    /// The node without its children.
    fn head(&self, node: &Node) -> String {
        let key = node.key;
        let count = |count| match count {
            Count::Literal(count) => count.to_string(),
            Count::Computed => format!("w.count({key})"),
            Count::Parameter => "n".to_owned(),
            Count::Bound => "bound".to_owned(),
        };
        let time = |time| match time {
            Time::Millis(millis) => format!("{millis}ms"),
            Time::Computed => format!("w.time({key})"),
            Time::Slack => format!("w.slack({key})"),
        };
        let wake = |sleeps| if sleeps { ", wake = Wake::ON_CHANGE" } else { "" };

        match node.kind {
            Kind::If => format!("if w.check({key})"),
            Kind::Do => format!("do w.act({key})"),
            Kind::Stir => format!("do w.stir({key})"),
            Kind::Run { pace, with } => {
                let with = if with { " with w.view()" } else { "" };
                format!("run Leaf::new(w, {key}, Pace::{pace:?}){with}")
            }
            Kind::Subtree { tree, link, argument } => self.subtree(tree, link, &count(argument)),
            Kind::Wait(span) => format!("Wait({})", time(span)),
            Kind::Parallel { success, failure } => match (success, failure) {
                (None, None) => "Parallel".to_owned(),
                (Some(s), None) => format!("Parallel(success = {s})"),
                (None, Some(f)) => format!("Parallel(failure = {f})"),
                (Some(s), Some(f)) => format!("Parallel(success = {s}, failure = {f})"),
            },
            Kind::Match => format!("Match(w.choose({key}))"),
            Kind::Custom(style) => format!("@Steer({key}, Style::{style:?}, w.count({key}))"),
            Kind::Retry(times) => format!("Retry({})", count(times)),
            Kind::Repeat(times) => format!("Repeat({})", count(times)),
            Kind::While { watches, sleeps } => {
                let abort = if watches { "" } else { ", abort = none" };
                format!("While(w.check({key}){abort}{})", wake(sleeps))
            }
            Kind::Timeout(span) => format!("Timeout({})", time(span)),
            Kind::Cooldown(span) => format!("Cooldown({})", time(span)),
            Kind::Service { every, jitter } => {
                let jitter = jitter.map(|j| format!(", jitter = {}", time(j))).unwrap_or_default();
                format!("Service(w.serve({key}), every = {}{jitter})", time(every))
            }
            Kind::Guard { watches_self, watches_lower, sleeps } => {
                let abort = match (watches_self, watches_lower) {
                    (false, false) => ", abort = none",
                    (true, false) if key.is_multiple_of(2) => "",
                    (true, false) => ", abort = self",
                    (false, true) => ", abort = lower",
                    (true, true) => ", abort = both",
                };
                format!("Guard(w.check({key}){abort}{})", wake(sleeps))
            }
            Kind::Fallback if key.is_multiple_of(5) => "Selector".to_owned(),
            _ => node.kind.name().to_owned(),
        }
    }

    fn subtree(&self, tree: usize, link: Link, argument: &str) -> String {
        let with = match (self.tree.borrows, self.case.trees[tree].borrows) {
            (false, true) => " with w.view()",
            (true, false) => " with *w.world()",
            _ => "",
        };
        let name = format!("Sub{tree}");
        match link {
            Link::Use => format!("use {name}({argument}){with}"),
            Link::Run => format!("run {name}::new({argument}){with}"),
            Link::Boxed => format!("run Box::new({name}::new({argument})) as Box<{name}>{with}"),
        }
    }
}

impl Kind {
    /// As a compiled tree's shape names it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::If => "If",
            Self::Do | Self::Stir => "Do",
            Self::Subtree { link: Link::Use, .. } => "Use",
            Self::Run { .. } | Self::Subtree { .. } => "Run",
            Self::Rule(_) => "Rule",
            Self::Success => "Success",
            Self::Failure => "Failure",
            Self::Running => "Running",
            Self::Wait(_) => "Wait",
            Self::Sequence => "Sequence",
            Self::Fallback => "Fallback",
            Self::ReactiveSequence => "ReactiveSequence",
            Self::ReactiveFallback => "ReactiveFallback",
            Self::Parallel { .. } => "Parallel",
            Self::Race => "Race",
            Self::SimpleParallel => "SimpleParallel",
            Self::Match => "Match",
            Self::Random { .. } => "Random",
            Self::Loop => "Loop",
            Self::Custom(_) => "Custom",
            Self::Invert => "Invert",
            Self::ForceSuccess => "ForceSuccess",
            Self::ForceFailure => "ForceFailure",
            Self::Retry(_) => "Retry",
            Self::Repeat(_) => "Repeat",
            Self::Forever => "Forever",
            Self::While { .. } => "While",
            Self::Timeout(_) => "Timeout",
            Self::Cooldown(_) => "Cooldown",
            Self::Once => "Once",
            Self::Service { .. } => "Service",
            Self::Guard { .. } => "Guard",
        }
    }
}
