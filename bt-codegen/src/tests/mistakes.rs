//! What the first stages say of a tree. tests/ui shows how such messages look beside rustc's.

use crate::check::{check, dead_branches};
use crate::errors::Errors;
use crate::parse::{Language, parse};

/// The errors, or else the warnings.
fn messages(body: &str) -> Vec<String> {
    let source = format!("tree Task(cx: &mut Cx, limit: u32) {{ {body} }}");
    let mut errors = Errors::default();
    let mut trees = parse(source.parse().unwrap(), Language::Tree, &mut errors);
    check(&mut trees, &mut errors);
    if errors.is_empty() {
        return dead_branches(&trees[0]).into_iter().map(|warning| warning.message).collect();
    }
    let errors = errors.to_compile_errors().to_string();
    errors.split("compile_error").skip(1).map(str::to_owned).collect()
}

#[track_caller]
fn assert_each_draws_one(cases: &[(&str, &str)]) {
    let wrong = cases.iter().map(|&(body, expected)| (body, expected, messages(body)));
    let wrong: Vec<_> = wrong
        .filter(|(_, expected, got)| !matches!(&got[..], [only] if only.contains(expected)))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn assert_each_draws_none(bodies: &[&str]) {
    let all = bodies.iter().map(|body| (body, messages(body)));
    let wrong: Vec<_> = all.filter(|(_, got)| !got.is_empty()).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn bindings_and_choices_are_accepted() {
    assert_each_draws_none(&[
        "Sequence { let ref route: Vec<Pose> = run Plan::to(a) with cx.map, run Drive }",
        "Sequence { let Some(x: u8) = run plan() as Box<dyn Plan<A, B>>, if x > 1 }",
        "Loop { let (a: u8, ref mut b: Map<A, B>) = cx.pair(), let _ = cx.f(), let 1..=3 = a }",
        "SequenceWithMemory { let Order { id: (id: u32), .. } = cx.order, Yield }",
        "Sequence { let run: u8 = 1, let b: u8 = run + 1, let c: u8 = run }",
        "Sequence { let ref a: Vec<u8>= vec![], let f: fn(u8) -> u8 = |x| x, let n: u8 @ 1..=3 = 2 }",
        "Guard(let Some(goal: Pose) = cx.goal, on_change = restart, wake = W) { run Go(goal) }",
        "While(let Some(ref o: Order<A, B>) = cx.orders.pop()) { Finally { run A, run B } }",
        "For((i: usize, p: Pose) in cx.route.iter().copied().enumerate()) { run Go(p) }",
        "Match(cx.mode, abort = self) { A(x: u8) | B(x: u8) if x > 1 => if x > 2, _ => Yield }",
        "Priority(wake = W) { cx.a < 15 || cx.b() => use A, Limit < cx.a => Once { run B } _ => run C }",
        "Utility(margin = 0.1) { 0.5 => run A, if cx.a { 1.0 } else { 0.0 } => run B, -cx.c => run C }",
        "Random { cx.a * 2 => run A, LIMIT => run B, 3 => \"c\": run C }",
        "Forget(cx.fresh()) { Resumable { Forget { use Carefully(1) { run A, \"b\": Child(0) } } } }",
    ]);
}

#[test]
fn a_mistake_in_a_binding_is_one_error() {
    assert_each_draws_one(&[
        ("Sequence { let x = cx.a, if x > 1 }", "write `x: Type`, or `ref x: Type`"),
        ("Sequence { let Order { id, .. } = cx.a, if id > 1 }", "`id: (id: Type)`"),
        ("Sequence { let Order { id: u32 } = cx.a, if id > 1 }", "`id: (id: u32)`"),
        ("Sequence { let Order { id: n: u32 } = cx.a, if n > 1 }", "`id: (n: u32)`"),
        ("Sequence { let Some(x): Option<u8> = cx.a, if x > 1 }", "not a whole pattern"),
        ("Sequence { let mut x: u8 = 0, do x += 1 }", "write `ref mut x`"),
        ("Sequence { let x: Vec<_> = cx.a, if x > 1 }", "write the type out"),
        ("Sequence { let x: &str = cx.a, if x > 1 }", "lifetime needs a name"),
        ("Sequence { let x: u8, if x > 1 }", "a pattern and a value"),
        ("Sequence { let x: u8 = 1; if x > 1 }", "separated by commas"),
        ("Sequence { let x: u8 = use Sub, if x > 1 }", "gives no value"),
        ("Sequence { let Some(x: u8) = cx.a else { Failure }, if x > 1 }", "remove this `else`"),
        ("Fallback { let x: u8 = cx.a, if x > 1 }", "belongs in a `Sequence`"),
        ("ReactiveSequence { let x: u8 = run A, if x > 1 }", "belongs in a `Sequence`"),
        ("use Sub { let x: u8 = cx.a }", "belongs in a `Sequence`"),
        ("let x: u8 = cx.a", "belongs in a `Sequence`"),
        ("Sequence { if let Some(x) = cx.a, if x > 1 }", "`if` cannot bind"),
        ("Guard(let Some(x) = cx.a) { if x > 1 }", "needs a type"),
        ("Guard(let Some(x: u8) = cx.a && x > 1) { Success }", "the whole condition"),
        ("Guard(cx.a, on_change = restart) { Success }", "only bindings can change"),
        ("While(let Some(x: u8) = cx.a, abort = self) { Success }", "remove `abort`"),
        ("For(x in 0..3) { if x > 1 }", "needs a type"),
        ("For(0..3) { Success }", "a pattern and `in`"),
    ]);
}

#[test]
fn a_mistake_in_an_event_is_one_error() {
    assert_each_draws_one(&[
        ("On(cx.heard) { run A }", "`Guard(condition, abort = lower)` for a condition"),
        ("On { run A }", "needs an event: write `On(event: Type in queue)"),
        ("On(let Some(x) = cx.take()) { if x > 1 }", "needs a type"),
        ("On(let Some(_) = cx.take(), abort = lower) { run A }", "no argument `abort`"),
        ("Once { On(let Some(_) = cx.take(), wake = W) { run A } }", "looks only on entry"),
        (
            "use Sub { |x: u8| Fallback { run B, On(_ in cx.queue) { run A } } }",
            "write it above the `Child`",
        ),
        (
            "Fallback { Cooldown(1s) { On(_ in cx.queue) { run A } }, run B }",
            "write `On(..) { Cooldown",
        ),
        ("On(x in cx.queue) { if x > 1 }", "needs a type"),
        ("use Sub { |x: u8| On(_ in cx.queue, wake = W) { run A } }", "write it above the `Child`"),
        (
            "Fallback { On(let Some(E::A) = cx.q.pop()) { run A }, On(let Some(e: E) = cx.q.pop()) { run B } }",
            "write `On(PATTERN in queue)`",
        ),
        (
            "Fallback { On(let Some(1) = cx.q.pop()) { run A }, On(let Some(2) = cx.q.pop()) { run B } }",
            "write `On(PATTERN in queue)`",
        ),
        (
            "Once { Fallback { run B, On(let 1 = cx.take(), wake = W) { run A } } }",
            "looks only on entry",
        ),
        ("Uninterruptible { run A, run B }", "put these in a `Sequence"),
    ]);
    assert_each_draws_none(&[
        "Forever { On(let Some(ref x: Map<A, B>) = cx.take()) { run A } }",
        "Fallback { On(let true = cx.take(), wake = W) { run A }, run B }",
        "On(ref x: Map<A, B> in cx.queue(), wake = W) { run A }",
        "Fallback { On(E::A in cx.q) { run A }, On(E::B { x: (x: u8), .. } in cx.q) { run B } }",
        "Fallback { On(let Some(E::A) = cx.take()) { run A }, On(let Some(F::A) = cx.take()) { run B } }",
    ]);
}

#[test]
fn await_needs_an_async_around_it() {
    assert_each_draws_one(&[
        ("do cx.fetch().await", "run Await::new(future)"),
        ("do { cx.goal = f(fetch().await?); }", "run Await::new(future)"),
        ("Sequence { let x: u8 = fetch().await, if x > 1 }", "AwaitValue"),
    ]);
    assert_each_draws_none(&[
        "run Await::new(async move { fetch().await })",
        "do spawn(async || fetch().await)",
        "do later!(fetch().await)",
    ]);
}

#[test]
fn a_mistake_in_a_choice_is_one_error() {
    assert_each_draws_one(&[
        ("Priority { cx.a => run A, run B }", "needs a condition"),
        ("Utility { cx.a => run A, _ => run B }", "each branch has a score"),
        ("Utility(on_failure = retry) { cx.a => run A }", "write `on_failure = next`"),
        ("Match(cx.a, wake = W) { _ => run A }", "chooses only on entry"),
        ("Match(cx.a, abort = lower) { _ => run A }", "aborts `self` or `none`"),
        ("Finally { run A }", "exactly two children"),
        ("SequenceStar { run A }", "`SequenceWithMemory { a, b }`"),
    ]);
}

#[test]
fn a_child_runs_in_one_place_at_a_time() {
    assert_each_draws_one(&[
        ("Parallel { Child, Child(0) }", "two branches of a `Parallel`"),
        ("Race { Once { Child(1) }, Sequence { Child(1), Child(1) }, Child }", "of a `Race`"),
        ("ReactiveFallback { Child, Invert { Child } }", "of a `ReactiveFallback`"),
        ("@Own { Child, Child }", "of an `@` node"),
        ("use Sub { Child, Child }", "of a `use`"),
        ("use Sub { run A } with cx.arm", "takes no `with`"),
        ("use Sub with cx.arm { run A }", "takes no `with`"),
        ("Child(limit)", "is a literal"),
    ]);
    assert_each_draws_none(&[
        "Sequence { Child, Child }",
        "Finally { Child, Child }",
        "Priority { cx.a => Child, _ => Child }",
        "Parallel { Fallback { Child, Child }, Child(1) }",
    ]);
}

#[test]
fn a_mistake_in_handing_values_is_one_error() {
    assert_each_draws_one(&[
        ("Child(0, cx.target)", "write `value as Type`"),
        ("Sequence { Child(0, limit), Child(0) }", "as many values as the first"),
        ("Sequence { |x: u8| if x > 1 }", "only a child of a `use`"),
        ("use Sub { |x| if x > 1 }", "needs a type"),
        ("use Sub { || Yield }", "a name and a type"),
    ]);
    assert_each_draws_none(&[
        "Sequence { let x: u8 = 1, Child(0, x, limit, cx.all() as Map<A, B>) }",
        "use Sub { \"a\": |x: u8, ref y: Map<A, B>| if x > 1, |z: u8| \"b\": Child(0, z) }",
    ]);
}

#[test]
fn an_untyped_binding_is_refused_only_where_it_is_certainly_meant() {
    let arm = |node| format!("Match(cx.a) {{ Some(limit) => {node}, None => Failure }}");
    for node in [
        "do { let t = limit; cx.limit = t }",
        "if cx.seen.iter().any(|x| *x == limit)",
        "do cx.said = format!(\"{limit:?}\")",
        "do println!(\"{}\", limit)",
        "if (0..limit).len() > 1",
        "Match(cx.b) { x if x == limit => Success, _ => Failure }",
        "run Walk with cx.arms[limit]",
        "use Sub { run Walk(limit) }",
        "Priority { limit > 1 => Success }",
        "Sequence { let limit: u8 = limit }",
        "Sequence { Sequence { let limit: u8 = 1 }, if limit > 1 }",
        "Sequence { For(limit: u8 in 0..3) { Success }, if limit > 1 }",
    ] {
        assert_each_draws_one(&[(&arm(node), "`limit` is gone")]);
    }
    for node in [
        "run Walk(limit)",
        "use Sub(limit) { Success }",
        "if cx.limit > limit::MAX",
        "if cx.seen.iter().any(|limit| *limit > 1)",
        "do { let limit = 1; cx.a = limit }",
        "do { cx.a = limit(); fn limit() {} }",
        "do cx.say(stringify!(limit))",
        "do println!(\"{{limit}} {}\", \"{limit}\")",
        "do println!(\"{limit}\", limit = 1)",
        "run Walk with Part { limit: 1 }",
        "Match(cx.b) { limit if limit > 1 => run Walk(limit), _ => Failure }",
        "Match(cx.b) { limit: u8 => if limit > 1 }",
        "Sequence { let limit: u8 = 1, if limit > 1 }",
        "Guard(let Some(limit: u8) = cx.b) { if limit > 1 }",
    ] {
        assert_each_draws_none(&[&arm(node)]);
    }
}

#[test]
fn dead_branches_are_found_below_and_after_each_kind() {
    assert_each_draws_one(&[
        ("Priority { _ => run A, cx.a => run B }", "`run B` can never run, because the `_`"),
        ("Fallback { Priority { cx.a => Yield, _ => Success }, run B }", "never fails"),
        ("Fallback { For(_ in 0..3) { Yield }, run B }", "never fails"),
        ("Fallback { Random { cx.a => Yield, 1 => Yield }, run B }", "never fails"),
        ("Fallback { Finally { Success, Failure }, run B }", "never fails"),
        ("Sequence { Finally { run A, Running }, run B }", "never finishes"),
        ("SequenceWithMemory { Resumable { Forget { Failure } }, run B }", "never succeeds"),
        ("use Sub { Sequence { Running, run B } }", "never finishes"),
    ]);
    assert_each_draws_none(&[
        "Fallback { Priority { cx.a => Success }, run B }",
        "Fallback { Utility { cx.a => Success }, run B }",
        "Fallback { Random { cx.a => Success }, run B }",
        "Sequence { For(_ in cx.a) { Failure }, run B }",
        "Finally { Running, run B }",
        "Sequence { use Sub { Running }, Child, run B }",
    ]);
}
