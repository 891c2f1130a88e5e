//! Prints a node without its children, and what stands before each of them.

use crate::trees::{Binding, Count, Guard, Kind, Link, Mode, Node, Run, Time, Weights, With};

use super::Printer;

impl Printer<'_> {
    pub(super) fn head(&self, node: &Node) -> String {
        let key = node.key;
        let count = |count| match count {
            Count::Literal(count) => count.to_string(),
            Count::Computed => format!("w.count({key})"),
            Count::Named(binding) => read(binding),
        };
        let time = |time| match time {
            Time::Millis(millis) => format!("{millis}ms"),
            Time::Computed => format!("w.time({key})"),
            Time::Slack => format!("w.slack({key})"),
        };
        let wake = |sleeps: bool| sleeps.then(|| "wake = Wake::ON_CHANGE".to_owned());
        let never = |watches: bool| (!watches).then(|| "abort = none".to_owned());
        let (w, w_mut) = (world(node), world_mut(node));
        let some = |binding, world: &str, method: &str| {
            format!(
                "let Some({}) = {world}.{method}::<{}>({key})",
                typed(binding),
                type_of(binding)
            )
        };
        let action = |Run { pace, with }| {
            let with = match with {
                With::Nothing => String::new(),
                With::View => " with w.view()".to_owned(),
                With::Binding(binding) => format!(" with w.view_and({})", read(binding)),
            };
            format!("run Leaf::new({w}, {key}, Pace::{pace:?}){with}")
        };

        match node.kind {
            Kind::If => format!("if {w}.check({key})"),
            Kind::Do => format!("do {w_mut}.act({key})"),
            Kind::Stir => format!("do {w_mut}.stir({key})"),
            Kind::Run(run) => action(run),
            Kind::Tend(binding) => format!("run Tend(2) with {}", binding.name),
            Kind::Let { binding, run: None } => some(binding, &w_mut, "take"),
            Kind::Let { binding, run: Some(run) } => {
                format!("let Some({}) = {}", typed(binding), action(run))
            }
            Kind::Subtree { tree, link, argument } => match self.case.trees[tree].parameter.mode {
                Mode::Copy => self.subtree(tree, link, &count(argument)),
                _ => self.subtree(tree, link, &format!("w.token({key}, {})", count(argument))),
            },
            Kind::Inputs(binding) => format!("|{}|", typed(binding)),
            Kind::Child(index, Some(Count::Named(Binding { name, mode: Mode::Copy }))) => {
                format!("Child({index}, {name})")
            }
            Kind::Child(index, Some(value)) => format!("Child({index}, {} as u32)", count(value)),
            Kind::Child(index, None) if index > 0 || key.is_multiple_of(2) => {
                format!("Child({index})")
            }
            Kind::Wait(span) => format!("Wait({})", time(span)),
            Kind::Parallel { success, failure } => call(
                "Parallel",
                [
                    success.map(|s| format!("success = {s}")),
                    failure.map(|f| format!("failure = {f}")),
                ],
            ),
            Kind::Match { binding, watches, sleeps } => {
                let subject = match binding {
                    Some(binding) => format!("{w}.pick::<{}>({key})", type_of(binding)),
                    None if watches => format!("{w}.pick::<u32>({key}).0"),
                    None => format!("{w_mut}.choose({key})"),
                };
                let abort = watches.then(|| "abort = self".to_owned());
                call("Match", [Some(subject), abort, wake(sleeps)])
            }
            Kind::Priority { sleeps, .. } => call("Priority", [wake(sleeps)]),
            Kind::Utility { margin, tries_next, watches, sleeps } => {
                let margin = margin.map(|margin| format!("margin = {margin}"));
                let next = tries_next.then(|| "on_failure = next".to_owned());
                call("Utility", [margin, next, never(watches), wake(sleeps)])
            }
            Kind::Custom(style) => format!("@Steer({key}, Style::{style:?}, w.count({key}))"),
            Kind::Retry(times) => format!("Retry({})", count(times)),
            Kind::Repeat(times) => format!("Repeat({})", count(times)),
            Kind::While { watches, sleeps } => {
                call("While", [Some(format!("{w}.check({key})")), never(watches), wake(sleeps)])
            }
            Kind::On { binding, sleeps } => {
                call("On", [Some(some(binding, "w", "event")), wake(sleeps)])
            }
            Kind::WhileLet(binding) => format!("While({})", some(binding, &w_mut, "take")),
            Kind::For(binding) => {
                format!("For({} in {w}.items::<{}>({key}))", typed(binding), type_of(binding))
            }
            Kind::Timeout(span) => format!("Timeout({})", time(span)),
            Kind::Cooldown(span) => format!("Cooldown({})", time(span)),
            Kind::Service { every, jitter } => {
                let jitter = jitter.map(|j| format!(", jitter = {}", time(j))).unwrap_or_default();
                format!("Service({w_mut}.serve({key}), every = {}{jitter})", time(every))
            }
            Kind::Guard(Guard { watches_self, watches_lower, sleeps, binding, restarts }) => {
                let condition = match binding {
                    Some(binding) => some(binding, &w, "peek"),
                    None => format!("{w}.check({key})"),
                };
                let abort = match (watches_self, watches_lower) {
                    (false, false) => Some("none"),
                    (true, false) => Some("self").filter(|_| key % 2 == 1),
                    (false, true) => Some("lower"),
                    (true, true) => Some("both"),
                };
                let abort = abort.map(|mode| format!("abort = {mode}"));
                let on_change = restarts.then(|| "on_change = restart".to_owned());
                call("Guard", [Some(condition), abort, on_change, wake(sleeps)])
            }
            Kind::Forget { always: false } => {
                format!("Forget({w_mut}.take::<u32>({key}) < Some(2))")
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

/// What stands before the `=>` of the child at `index`.
pub fn arm(node: &Node, index: usize) -> Option<String> {
    let (key, is_last) = (node.children[index].key, index + 1 == node.children.len());
    Some(match node.kind {
        Kind::Random(Weights::Literal(ref weights)) => weights[index].to_string(),
        Kind::Random(Weights::Computed) => format!("w.weight({key})"),
        Kind::Match { binding: Some(binding), .. } if is_last => format!("(_, {})", typed(binding)),
        Kind::Match { binding: Some(binding), .. } => format!("({index}, {})", typed(binding)),
        Kind::Match { .. } if is_last => Binding::UNTYPED.name.to_owned(),
        Kind::Match { .. } if index == 1 => "other if other == 1".to_owned(),
        Kind::Match { .. } => index.to_string(),
        Kind::Priority { otherwise: true, .. } if is_last => "_".to_owned(),
        Kind::Priority { .. } => format!("{}.when({key})", world(node)),
        Kind::Utility { .. } => format!("{}.score({key})", world(node)),
        _ => return None,
    })
}

fn call<const N: usize>(kind: &str, arguments: [Option<String>; N]) -> String {
    match Vec::from_iter(arguments.into_iter().flatten()).join(", ").as_str() {
        "" => kind.to_owned(),
        arguments => format!("{kind}({arguments})"),
    }
}

fn world(node: &Node) -> String {
    node.reads.map_or("w".to_owned(), |binding| format!("w.seeing({})", read(binding)))
}

fn world_mut(node: &Node) -> String {
    node.reads.map_or("w".to_owned(), |binding| match binding.mode {
        Mode::RefMut => format!("w.seeing_mut(Token::bump({}))", binding.name),
        _ => format!("w.seeing_mut({})", read(binding)),
    })
}

fn read(Binding { name, mode }: Binding) -> String {
    if mode == Mode::Copy { name.to_owned() } else { format!("Token::get({name})") }
}

pub fn typed(binding: Binding) -> String {
    let mode = match binding.mode {
        Mode::Copy => "",
        Mode::Ref => "ref ",
        Mode::RefMut => "ref mut ",
    };
    format!("{mode}{}: {}", binding.name, type_of(binding))
}

fn type_of(binding: Binding) -> &'static str {
    if binding.mode == Mode::Copy { "u32" } else { "Token" }
}
