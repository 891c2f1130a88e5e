//! The arguments of parallels, decorators and built-in leaves, checked and turned into their `Op`.

use std::time::Duration;

use super::builder::Builder;
use super::{binding, extent, literals, pattern};
use crate::syntax::{Body, Check, Count, Expr, Length, Op, Pattern, Role, Thresholds, Waking};

/// Stands in for a duration that is missing, which was reported.
const FAULTY_LENGTH: Length = Length::Literal(Duration::MAX);

impl Builder<'_, '_> {
    pub fn length(&mut self) -> Length {
        let first = self.arguments.first();
        first.map_or(FAULTY_LENGTH, |first| first.length(Role::Length, &mut self.code, self.reader))
    }

    /// The first argument, as a count of runs.
    pub fn count(&mut self) -> Count {
        let (name, Some(first)) = (self.signature.name, self.arguments.first()) else {
            return Count::Literal(1);
        };
        let message = match literals::integer(first.tokens).map(u32::try_from) {
            None => {
                self.code.read(Role::Count, Body::Value(first.expression(self.reader)));
                return Count::Computed;
            }
            Some(Ok(0)) => {
                format!("`{name}(0)` would never run its child: the least is `{name}(1)`")
            }
            Some(Ok(count)) => return Count::Literal(count),
            Some(Err(_)) => "a count is a `u32`; for no limit, use `Loop` or `Forever`".to_owned(),
        };
        first.error(message, self.reader.errors);
        Count::Literal(1)
    }

    /// From `wake =`. Whether that reads the context is seen later.
    pub fn waking(&mut self) -> Waking {
        let Some(wake) = self.arguments.named("wake") else { return Waking::Poll };
        self.code.read(Role::Wake, Body::Value(wake.expression(self.reader)));
        Waking::Contextual
    }

    /// A threshold of a `Parallel`, from 1 to the number of its children.
    fn threshold(&mut self, name: &str) -> Option<usize> {
        let value = self.arguments.named(name)?;
        let children = self.written.children.len();
        let message = match literals::integer(value.tokens) {
            Some(count) if (1..=children as u128).contains(&count) => return Some(count as usize),
            _ if children == 0 => return None,
            Some(0) => format!("`{name} = 0` is met before any child runs: write 1 to {children}"),
            Some(count) => {
                format!(
                    "`{name} = {count}` is out of reach: write 1 to {children}, the number of children"
                )
            }
            None => format!("a threshold is a literal: write `{name} = 1`"),
        };
        value.error(message, self.reader.errors);
        None
    }
}

pub fn parallel(builder: &mut Builder<'_, '_>) -> Op {
    let children = builder.written.children.len();
    let successes = builder.threshold("success").unwrap_or(children);
    let out_of_reach = children - successes + 1;
    let failures = builder.threshold("failure").map_or(out_of_reach, |f| f.min(out_of_reach));
    Op::Parallel(Thresholds { successes, failures, background: false })
}

pub fn first_result(background: bool) -> Op {
    Op::Parallel(Thresholds { successes: 1, failures: 1, background })
}

pub fn guard(builder: &mut Builder<'_, '_>) -> Op {
    let mut check = check(builder, true);
    if let Some(change) = builder.arguments.named("on_change") {
        let mistake = if !change.is("restart") {
            Some("write `on_change = restart`; without it, the child goes on with the new value")
        } else if check.pattern.is_none() {
            Some(
                "only bindings can change: write `Guard(let PATTERN = value, on_change = restart)`",
            )
        } else if !check.own {
            Some(
                "this guard does not watch while its child runs: write `abort = self` or `abort = both`",
            )
        } else {
            None
        };
        check.restarts =
            mistake.inspect(|mistake| change.error(mistake, builder.reader.errors)).is_none();
    }
    Op::Guard(check)
}

/// It watches later siblings, unless `check` finds that it can have none in a `Fallback`.
pub fn on(builder: &mut Builder<'_, '_>) -> Op {
    let Builder { signature, arguments, reader, code, .. } = builder;
    let event = arguments.first().and_then(|first| {
        if extent::has_in(first.tokens) {
            let (pattern, queue) = binding::items(first.tokens, first.span, reader);
            return Some((pattern, Body::Event(queue)));
        }
        let (pattern, event) =
            binding::condition(first.without_keyword(reader.errors), first.span, reader);
        if pattern.is_none() && !event.is_faulty() {
            let other = "or `Guard(condition, abort = lower)` for a condition";
            let message = format!("`On` takes an event: write `{}`, {other}", signature.usage);
            first.error(message, reader.errors);
        }
        Some((pattern?, Body::Find(event)))
    });
    let (pattern, event) =
        event.unwrap_or_else(|| (Pattern::wildcard(), Body::Find(Expr::faulty())));
    let pattern = Some(pattern::add(pattern, code));
    code.change(Role::Pattern, event);
    code.watching_span = arguments.named("wake").map(|wake| wake.span);
    Op::On(Check { pattern, restarts: false, own: false, lower: true, waking: builder.waking() })
}

pub fn repeat_while(builder: &mut Builder<'_, '_>) -> Op {
    Op::While(check(builder, false))
}

fn check(builder: &mut Builder<'_, '_>, is_guard: bool) -> Check {
    const MODES: [(&str, bool, bool); 4] = [
        ("none", false, false),
        ("self", true, false),
        ("lower", false, true),
        ("both", true, true),
    ];

    let Builder { arguments, reader, code, .. } = builder;
    let (pattern, condition) = arguments.first().map_or((None, Expr::faulty()), |first| {
        binding::condition(first.without_keyword(reader.errors), first.span, reader)
    });
    let (modes, expected) = match pattern {
        _ if is_guard => (&MODES[..], "the abort modes are `none`, `self`, `lower` and `both`"),
        None => (&MODES[..2], "a `While` aborts `self` or `none`"),
        Some(_) => (
            &MODES[..1],
            "`While(let ..)` checks only before each start: remove `abort`, or use `Guard(let ..)`",
        ),
    };
    let own = is_guard || pattern.is_none();
    let pattern = pattern.map(|pattern| pattern::add(pattern, code));
    match pattern {
        None => code.read(Role::Condition, Body::Value(condition)),
        Some(_) if is_guard => code.read(Role::Pattern, Body::Find(condition)),
        Some(_) => code.change(Role::Pattern, Body::Find(condition)),
    }
    let mut check = Check { pattern, restarts: false, own, lower: false, waking: Waking::Poll };
    if let Some(abort) = arguments.named("abort") {
        match modes.iter().find(|(mode, ..)| abort.is(mode)) {
            Some(&(_, own, lower)) => {
                (check.own, check.lower, code.watching_span) =
                    (own, lower, Some(abort.tokens[0].span()));
            }
            None => abort.error(expected, reader.errors),
        }
    }
    if let Some(wake) = arguments.named("wake") {
        if check.own || check.lower {
            check.waking = builder.waking();
        } else {
            let when = if own { "with `abort = none`" } else { "in `While(let ..)`" };
            reader.errors.at(wake.span, format!("{when} nothing is watched: remove `wake`"));
        }
    }
    check
}

pub fn for_each(builder: &mut Builder<'_, '_>) -> Op {
    let (pattern, items) = match builder.arguments.first() {
        Some(first) => binding::items(first.tokens, first.span, builder.reader),
        None => (Pattern::wildcard(), Expr::faulty()),
    };
    builder.code.read(Role::Pattern, Body::Item(items));
    Op::For(pattern::add(pattern, &mut builder.code))
}

pub fn forget(builder: &mut Builder<'_, '_>) -> Op {
    let condition = builder.arguments.first().map(|condition| condition.expression(builder.reader));
    let condition =
        condition.map(|condition| builder.code.change(Role::Condition, Body::Value(condition)));
    Op::Forget { has_condition: condition.is_some() }
}

pub fn service(builder: &mut Builder<'_, '_>) -> Op {
    let Builder { signature, written, arguments, reader, code } = builder;
    code.change(Role::Work, Body::Effect(arguments.first_expression(reader)));
    let every = arguments.named("every").map(|every| every.length(Role::Length, code, reader));
    if every.is_none() && !arguments.faulty && arguments.first().is_some() {
        reader
            .errors
            .at(written.span, format!("`Service` needs an interval: write `{}`", signature.usage));
    }
    let jitter = arguments.named("jitter").map(|value| {
        let jitter = value.length(Role::Jitter, code, reader);
        if let (Length::Literal(jitter), Some(Length::Literal(every))) = (&jitter, &every)
            && jitter > every
        {
            value.error(
                format!("the jitter is above its interval: write at most `{every:?}`")
                    .replace('µ', "u"),
                reader.errors,
            );
        }
        jitter
    });
    Op::Service { every: every.unwrap_or(FAULTY_LENGTH), jitter }
}
