use std::time::Duration;

use pleach::Status::{self, Failure, Running, Success};
use pleach::tree;

use crate::support::{Job, Log, ticks};

#[test]
fn do_turns_each_kind_of_value_into_a_status() {
    macro_rules! status_of {
        ($value:expr) => {{
            tree! {
                tree Yield(_cx: &mut ()) { do $value }
            }
            Yield::new().tick(&mut ())
        }};
    }
    assert_eq!(status_of!(()), Success);
    assert_eq!(status_of!(true), Success);
    assert_eq!(status_of!(false), Failure);
    assert_eq!(status_of!(Status::Running), Running);
    assert_eq!(status_of!(Some(())), Success);
    assert_eq!(status_of!(Some(false)), Failure);
    assert_eq!(status_of!(None::<Status>), Failure);
    assert_eq!(status_of!(Ok::<_, String>(Status::Running)), Running);
    assert_eq!(status_of!(Err::<(), _>("no")), Failure);
    assert_eq!(status_of!("true".parse::<bool>().map(Some)), Success);
}

#[test]
fn a_type_of_the_users_can_be_a_status() {
    struct Distance(u32);

    impl pleach::IntoStatus for Distance {
        fn into_status(self) -> Status {
            if self.0 == 0 { Success } else { Running }
        }
    }

    tree! {
        tree Approach(left: &mut u32) {
            Sequence { do Distance(*left / 10), do Ok::<_, String>(Distance(*left)) }
        }
    }
    let mut tree = Approach::new();
    assert_eq!([30, 3, 0].map(|mut left| tree.tick(&mut left)), [Running, Running, Success]);
}

#[test]
#[should_panic = "not yet implemented"]
fn a_leaf_can_be_left_to_do() {
    tree! {
        tree Sketch(_cx: &mut ()) { do todo!() }
    }
    Sketch::new().tick(&mut ());
}

#[test]
fn question_mark_fails_only_its_own_leaf() {
    tree! {
        tree Parse(text: &mut String) {
            Fallback {
                do Some(text.chars().next()?.is_alphabetic()),
                do {
                    *text = (text.parse::<u8>()? + 1).to_string();
                    Ok::<_, std::num::ParseIntError>(())
                },
                do text.push('?'),
            }
        }
    }
    for (before, after) in [("a", "a"), ("41", "42"), ("", "?")] {
        let mut text = before.to_owned();
        assert_eq!(Parse::new().tick(&mut text), Success);
        assert_eq!(text, after);
    }
}

#[test]
fn return_gives_the_value_of_any_expression() {
    tree! {
        tree Early(log: &mut Log) {
            Sequence {
                if { if log.flag { return true; } false },
                do { if log.flag { return log.say("do"); } unreachable!() },
                Service({ if log.flag { return log.say("service"); } unreachable!() }, every = 1s) {
                    Guard({ if log.flag { return true; } false }) {
                        Repeat({ if log.flag { return 2; } 9 }) {
                            run { if log.flag { return Job("early", 1); } Job("late", 1) } as Job
                        }
                    }
                },
                Wait({ if log.flag { return Duration::ZERO; } Duration::MAX }),
                Match({ if log.flag { return 1; } 2 }) { 1 => do log.say("one"), _ => Failure },
                use Say({ if log.flag { return "argument"; } "late" }),
            }
        }

        tree Say(log: &mut Log, word: &'static str) { do log.say(word) }
    }
    let mut log = Log::default();
    log.flag = true;
    assert_eq!(ticks(&mut Early::new(), &mut log, 2), "RS");
    assert_eq!(
        log.take(),
        "do, service, start early, Success early, start early, Success early, one, argument"
    );
}

#[test]
fn a_count_is_read_once_for_each_run() {
    tree! {
        tree Drain(left: &mut u32) { Repeat(*left) { do *left -= 1 } }
    }
    let (mut tree, mut left) = (Drain::new(), 3);
    assert_eq!(ticks(&mut tree, &mut left, 3), "RRS");
    assert_eq!(ticks(&mut tree, &mut left, 1), "S");
    assert_eq!(left, 0);

    left = 2;
    assert_eq!(ticks(&mut tree, &mut left, 2), "RS");
}

#[test]
fn a_duration_is_read_once_for_each_run() {
    tree! {
        tree Nap(times: &mut (Duration, Duration)) { Wait(times.1) }
    }
    let seconds = |now, length| (Duration::from_secs(now), Duration::from_secs(length));
    let mut tree = Nap::new();
    assert_eq!(tree.tick(&mut seconds(0, 5)), Running);
    assert_eq!(tree.tick(&mut seconds(4, 1)), Running);
    assert_eq!(tree.tick(&mut seconds(5, 9)), Success);
    assert_eq!(tree.tick(&mut seconds(5, 0)), Success);
}

#[test]
fn an_action_is_built_from_the_context_as_it_is_on_entry() {
    tree! {
        tree Late(log: &mut Log) {
            Sequence { do log.flag = true, run Job(if log.flag { "up" } else { "down" }, 2) }
        }
    }
    let (mut tree, mut log) = (Late::new(), Log::default());
    tree.tick(&mut log);
    log.flag = false;
    tree.tick(&mut log);
    assert_eq!(log.take(), "start up, Success up");
}

#[test]
fn a_format_string_captures_the_context_and_parameters() {
    tree! {
        tree Greet(text: &mut String, name: &'static str) { do *text = format!("{text}, {name}") }
    }
    let mut text = "hello".to_owned();
    Greet::new("world").tick(&mut text);
    assert_eq!(text, "hello, world");
}
