//! Why a compiled tree's leaves fail.

use std::fmt::{self, Display};
use std::future::ready;
use std::thread;

use pleach::observe::{Description, LastFailure, Recorder};
use pleach::work::{Await, AwaitValue, OnThread};
use pleach::{Action, Status, Tree, tree};

#[derive(Debug)]
struct Jam;

impl Display for Jam {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("it jammed")
    }
}

#[derive(Debug)]
struct OnlyDebug;

struct Mute;

fn fail<E>(error: E) -> Result<(), E> {
    Err(error)
}

struct Sulk;

impl<C> Action<C> for Sulk {
    fn tick(&mut self, _: &mut C) -> Status {
        Status::Failure
    }

    fn describe(&self, description: &mut Description<'_>) {
        description.reason("not today");
    }
}

/// Each reason of a whole run, after its node's label.
fn reasons<C>(mut tree: impl Tree<C>, cx: &mut C) -> Vec<String> {
    let mut recorder = Recorder::new();
    while tree.tick_observed(cx, &mut recorder) == Status::Running {
        thread::yield_now();
    }
    let trace = recorder.trace();
    let all = trace.ticks().iter().flat_map(|tick| tick.reasons());
    all.map(|(node, text)| format!("{}: {text}", trace.nodes()[node.index()].label)).collect()
}

fn last_failure<C>(mut tree: impl Tree<C>, cx: &mut C) -> String {
    let mut last = LastFailure::new();
    while tree.tick_observed(cx, &mut last) == Status::Running {}
    last.get().unwrap().to_string()
}

#[test]
fn an_error_is_shown_by_display_or_debug_or_its_type() {
    tree! {
        tree Errors(_cx: &mut ()) {
            Fallback {
                "both": do fail(Jam),
                "debug": do fail(OnlyDebug),
                "neither": do fail(Mute),
                "none": do None::<()>,
                "question mark": do { fail(Jam)?; Ok::<_, Jam>(()) },
                "fine": do Ok::<_, Jam>(()),
            }
        }
    }
    let expected = [
        "both: it jammed",
        "debug: OnlyDebug",
        "neither: traces::reasons::Mute",
        "question mark: it jammed",
    ];
    assert_eq!(reasons(Errors::new(), &mut ()), expected);
}

#[test]
fn a_generic_error_needs_no_bound_and_uses_one_that_it_has() {
    tree! {
        tree Unbound<E>(make: &mut fn() -> E) { "make": do fail(make()) }
        tree Bound<E: Display>(make: &mut fn() -> E) { "make": do fail(make()) }
    }
    let mut make: fn() -> Jam = || Jam;
    assert_eq!(reasons(Unbound::new(), &mut make), ["make: traces::reasons::Jam"]);
    assert_eq!(reasons(Bound::new(), &mut make), ["make: it jammed"]);
}

#[test]
fn a_plain_tick_formats_nothing() {
    struct Loud;

    impl Display for Loud {
        fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
            panic!("formatted");
        }
    }

    tree! {
        tree Quiet(_cx: &mut ()) { Sequence { let ref _kept: Loud = Loud, do fail(Loud) } }
    }
    assert_eq!(Quiet::new().tick(&mut ()), Status::Failure);
}

#[test]
fn actions_futures_and_threads_give_theirs_from_any_depth() {
    tree! {
        tree Work(cx: &mut ()) {
            Fallback {
                "type": run Await::new(ready(fail(7_u8))),
                "text": run Await::explained(ready(fail(Jam))),
                "thread": run OnThread::explained(|_| fail(Jam)),
                Sequence { "value": let _n: () = run AwaitValue::<()>::explained(ready(fail(Jam))) },
                use Wrap { "handed": do fail(Jam) },
            }
        }

        tree Wrap(cx: &mut ()) { Fallback { "own": run Sulk, Child } }
    }
    let expected = [
        "type: u8",
        "text: it jammed",
        "thread: it jammed",
        "value: it jammed",
        "own: not today",
        "handed: it jammed",
    ];
    assert_eq!(reasons(Work::new(), &mut ()), expected);
}

#[test]
fn the_last_failure_leads_to_the_leaf_that_decided() {
    tree! {
        tree Direct(cx: &mut ()) { "a": Sequence { Success, "b": Retry(2) { "c": do fail(Jam) } } }
        tree Cleaned(cx: &mut ()) {
            "a": Finally { "b": do fail(Jam), Sequence { Yield, "tidy": run Sulk } }
        }
        tree Handed(cx: &mut ()) { "a": use Twice { "c": do fail(Jam) } }
        tree Twice(cx: &mut ()) { "b": Retry(2) { Child } }
        tree Chosen(cx: &mut ()) { "a": Priority { false => Success, _ => "b": run Sulk } }
    }
    assert_eq!(last_failure(Direct::new(), &mut ()), "a > b > c: it jammed");
    assert_eq!(last_failure(Cleaned::new(), &mut ()), "a > b: it jammed");
    assert_eq!(last_failure(Handed::new(), &mut ()), "a > c: it jammed");
    assert_eq!(last_failure(Chosen::new(), &mut ()), "a > b: not today");
}
