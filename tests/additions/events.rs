use std::cell::Cell;
use std::collections::VecDeque;
use std::time::Duration;

use pleach::Wake;

use crate::support::*;

#[test]
fn outside_a_fallback_it_takes_only_on_entry() {
    tree! {
        tree Root(w: &mut World) {
            On(let Some(event: u32) = w.next("1-2")) { Sequence { Yield, do saw(event) } }
        }
    }

    Rig::new(Root::new())
        .tick("", Running)
        .tick("saw 1", Success)
        .tick("", Failure)
        .tick("", Running)
        .tick("saw 2", Success);
}

#[test]
fn each_event_interrupts_a_later_sibling_and_none_is_taken_while_the_child_runs() {
    tree! {
        tree Root(w: &mut World) {
            Fallback {
                On(let Some(event: u32) = w.next("--12")) {
                    Sequence { do saw(event), Yield, if event == 2 }
                },
                run Act::new("patrol", "R"),
            }
        }
    }

    Rig::new(Root::new())
        .tick("start patrol, tick patrol", Running)
        .tick("tick patrol", Running)
        .tick("halted patrol, saw 1", Running)
        .tick("start patrol, tick patrol", Running)
        .tick("halted patrol, saw 2", Running)
        .tick("", Success);
}

tree! {
    tree Leaping(w: &mut World, alarms: &'static str) {
        Fallback {
            On(let true = w.is(alarms)) { do saw("alarm") },
            On(let Some(ref parcel: Parcel) = w.next("-12").map(Parcel)) { do saw(parcel.0) },
            run Act::new("leap", "HHHR"),
        }
    }
}

#[test]
fn the_event_is_kept_while_a_holder_winds_down() {
    Rig::new(Leaping::new("F"))
        .tick("start leap, tick leap", Running)
        .tick("wind leap", Running)
        .tick("wind leap", Running)
        .tick("wind leap, halted leap, saw 1, drop 1", Success);
}

#[test]
fn a_kept_event_outlasts_an_earlier_sibling_that_takes_over() {
    Rig::new(Leaping::new("FFTFF"))
        .tick("start leap, tick leap", Running)
        .tick("wind leap", Running)
        .tick("wind leap", Running)
        .tick("wind leap, halted leap, saw alarm", Success)
        .tick("saw 1, drop 1", Success);
}

#[test]
fn a_kept_event_outlasts_a_halt() {
    Rig::new(Leaping::new("F"))
        .tick("start leap, tick leap", Running)
        .tick("wind leap", Running)
        .halt("halted leap")
        .tick("saw 1, drop 1", Success)
        .tick("saw 2, drop 2", Success);
}

#[test]
fn it_sleeps_only_once_it_has_found_no_event() {
    tree! {
        tree Root(w: &mut World) {
            Fallback {
                On(let Some(_) = w.next("12-"), wake = Wake::ON_CHANGE) { Failure },
                Running,
            }
        }
    }

    Rig::new(Root::new())
        .tick("", Running)
        .wakes(Wake::POLL.or(Wake::ON_CHANGE))
        .tick("", Running)
        .wakes(Wake::POLL.or(Wake::ON_CHANGE))
        .tick("", Running)
        .wakes(Wake::ON_CHANGE);
}

#[test]
fn in_a_shared_queue_each_takes_its_own_events_and_leaves_the_others() {
    #[derive(Debug, PartialEq)]
    enum Order {
        Say(String),
        Go { to: u32, pace: u8 },
        Rest,
    }

    struct Unit {
        orders: VecDeque<Order>,
        done: Vec<String>,
    }

    tree! {
        tree Obey(unit: &mut Unit) {
            Forever {
                Fallback {
                    On(Order::Say(ref text: String) in unit.orders) { do unit.done.push(text.clone()) },
                    On(Order::Go { to: (to: u32), pace: (pace: u8 @ 1..) } in unit.orders) {
                        do unit.done.push(format!("{to} at {pace}"))
                    },
                    Running,
                }
            }
        }
    }

    let (mut obey, mut unit) = (Obey::new(), Unit { orders: VecDeque::new(), done: Vec::new() });
    obey.tick(&mut unit);
    let go = |to, pace| Order::Go { to, pace };
    unit.orders.extend([Order::Rest, go(1, 0), go(2, 1), Order::Say("hi".into()), go(3, 2)]);
    for _ in 0..5 {
        obey.tick(&mut unit);
    }
    assert_eq!(unit.done, ["hi", "2 at 1", "3 at 2"]);
    assert_eq!(unit.orders, [Order::Rest, go(1, 0)]);
}

tree! {
    tree Handler(w: &mut World, events: &'static str) {
        On(let Some(event: u32) = w.next(events), wake = Wake::ON_CHANGE) { do saw(event) }
    }

    tree Watchful(w: &mut World) { Fallback { Child, run Act::new("leap", "HHR") } }
}

#[test]
fn it_watches_through_a_use_and_through_a_child() {
    tree! {
        tree Relay(w: &mut World) { use Handler("-1") }

        tree Used(w: &mut World) { Fallback { use Relay, run Act::new("leap", "HHR") } }

        tree Handed(w: &mut World) { use Watchful { use Relay } }

        tree Local(w: &mut World) { Fallback { Child, run Act::new("leap", "HHR") } }

        tree Inlined(w: &mut World) {
            use Local { On(let Some(event: u32) = w.next("-1")) { do saw(event) } }
        }
    }

    macro_rules! play {
        ($($tree:ident),*) => {$(
            Rig::new($tree::new())
                .tick("start leap, tick leap", Running)
                .tick("wind leap", Running)
                .tick("wind leap, halted leap, saw 1", Success);
        )*};
    }
    play!(Used, Handed, Inlined);
}

#[test]
fn it_sleeps_behind_a_use() {
    tree! {
        tree Root(w: &mut World) { Fallback { use Handler("-1"), Running } }
    }

    Rig::new(Root::new()).tick("", Running).wakes(Wake::ON_CHANGE).tick("saw 1", Success);
}

mod elsewhere {
    use super::*;

    tree! {
        pub tree Reactions(w: &mut World) {
            Fallback {
                On(let Some(event: u32) = w.at("-"), wake = Wake::ON_CHANGE) { do saw(event) },
                On(let Some(event: u32) = w.at("--7"), wake = Wake::ON_CHANGE) { do saw(event) },
            }
        }

        pub tree Hear(npc: &mut Npc, answer: u32) {
            On(_ in npc.noises) { do npc.log.push(answer) }
        }

        pub tree HearLoud(npc: &mut Npc, least: u32) {
            On(let true = npc.noises.pop().is_some_and(|noise| noise >= least)) { do npc.log.push(least) }
        }

        pub tree OnNoise(npc: &mut Npc) {
            On(noise: u32 in npc.noises, wake = Wake::ON_CHANGE) { Child(0, noise) }
        }

        pub tree Either(npc: &mut Npc, answer: u32) { Fallback { use Hear(answer), Child } }
    }
}

#[test]
fn it_watches_from_an_inner_fallback() {
    tree! {
        tree InPlace(w: &mut World) {
            Fallback {
                Fallback {
                    On(let Some(event: u32) = w.at("-")) { do saw(event) },
                    Fallback { Failure, On(let Some(event: u32) = w.at("--7")) { do saw(event) } },
                },
                run Act::new("patrol", "R"),
            }
        }

        tree Used(w: &mut World) { Fallback { use elsewhere::Reactions, run Act::new("patrol", "R") } }

        tree Relay(w: &mut World) { Fallback { Failure, use elsewhere::Reactions } }

        tree Inlined(w: &mut World) { Fallback { use Relay, run Act::new("patrol", "R") } }
    }

    macro_rules! play {
        ($($tree:ident),*) => {$(
            Rig::new($tree::new())
                .tick("start patrol, tick patrol", Running)
                .tick("tick patrol", Running)
                .tick("halted patrol, saw 7", Success);
        )*};
    }
    play!(InPlace, Used, Inlined);
}

#[test]
fn an_inner_fallback_sleeps_when_all_its_handlers_do() {
    tree! {
        tree Root(w: &mut World) { Fallback { use elsewhere::Reactions, Running } }
    }

    Rig::new(Root::new()).tick("", Running).wakes(Wake::ON_CHANGE);
}

#[derive(Default)]
pub struct Npc {
    noises: Vec<u32>,
    log: Vec<u32>,
    evaluations: Cell<u32>,
    now: Duration,
}

impl Npc {
    fn evaluate(&self, argument: u32) -> u32 {
        self.evaluations.update(|count| count + 1);
        argument
    }
}

impl pleach::Clock for Npc {
    fn now(&self) -> Duration {
        self.now
    }
}

#[test]
fn it_takes_nothing_while_its_child_cools_down() {
    const PATROL: u32 = 0;

    tree! {
        tree Slowly(npc: &mut Npc, noise: u32) { Cooldown(5s) { do npc.log.push(noise) } }

        tree Patrol(npc: &mut Npc) { Sequence { do npc.log.push(PATROL), Running } }

        tree Polling(npc: &mut Npc) {
            Fallback { On(noise: u32 in npc.noises) { Cooldown(5s) { do npc.log.push(noise) } }, use Patrol }
        }

        tree Handler(npc: &mut Npc) {
            On(noise: u32 in npc.noises, wake = Wake::ON_CHANGE) { use Slowly(noise) }
        }

        tree Sleeping(npc: &mut Npc) { Fallback { use Handler, use Patrol } }

        tree OnEntry(npc: &mut Npc) { Forever { On(noise: u32 in npc.noises) { use Slowly(noise) } } }
    }

    fn play(tree: &mut impl pleach::Action<Npc>, seconds: u64) -> Npc {
        let mut npc = Npc { noises: vec![1, 2, 3], ..Npc::default() };
        for second in 0..seconds {
            npc.now = Duration::from_secs(second);
            tree.tick(&mut npc);
        }
        npc
    }

    let mut sleeping = Sleeping::new();
    for npc in [play(&mut Polling::new(), 8), play(&mut sleeping, 8)] {
        assert_eq!((npc.log, npc.noises), (vec![1, PATROL, 2, PATROL], vec![3]));
    }
    assert_eq!(sleeping.wake(), Wake::at(Duration::from_secs(10)).or(Wake::ON_CHANGE));
    assert_eq!(play(&mut OnEntry::new(), 11).log, [1, 2, 3]);
}

#[test]
fn a_subtree_from_elsewhere_asks_the_child_that_it_is_handed() {
    tree! {
        tree Root(npc: &mut Npc) {
            Fallback {
                use elsewhere::OnNoise { |noise: u32| Cooldown(5s) { do npc.log.push(noise) } },
                Running,
            }
        }
    }

    let (mut root, mut npc) = (Root::new(), Npc::default());
    root.tick(&mut npc);
    npc.noises.extend([1, 2]);
    assert_eq!([root.tick(&mut npc), root.tick(&mut npc)], [Success, Running]);
    npc.now = Duration::from_secs(5);
    assert!(root.wake().is_due(npc.now, false));
    assert_eq!((root.tick(&mut npc), npc.log), (Success, vec![1, 2]));
}

#[test]
fn a_look_evaluates_arguments_only_for_an_on_that_reads_them() {
    use elsewhere::{Either, Hear, HearLoud};

    tree! {
        tree Plain(npc: &mut Npc) { Fallback { use Hear(npc.evaluate(5)), Running } }

        tree Deeper(npc: &mut Npc) { Fallback { use Either(npc.evaluate(5)) { Failure }, Running } }

        tree Relay(npc: &mut Npc, least: u32) { use HearLoud(least) }

        tree Reading(npc: &mut Npc) { Fallback { use Relay(npc.evaluate(5)), Running } }
    }

    fn evaluations(mut tree: impl pleach::Action<Npc>) -> u32 {
        let mut npc = Npc::default();
        (0..4).for_each(|_| assert_eq!(tree.tick(&mut npc), Running));
        npc.noises.push(9);
        assert_eq!((tree.tick(&mut npc), &npc.log[..]), (Success, &[5][..]));
        npc.evaluations.get()
    }

    assert_eq!([evaluations(Plain::new()), evaluations(Deeper::new())], [2, 2]);
    assert_eq!(evaluations(Reading::new()), 2 + 4);
}
