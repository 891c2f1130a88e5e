//! The user's names and the macro's never meet. `tests/strict_lints.rs` covers lints and `no_std`.

use pleach::{Status, tree};

use crate::support::{Job, Log, ticks};

/// Defines a tree that has every kind of node, with these names for its context and parameter.
macro_rules! every_node {
    ($name:ident, $cx:ident, $count:ident) => {
        ::pleach::tree! {
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub tree $name($cx: &mut ::pleach::Blackboard<crate::support::Log>, $count: ::core::primitive::u32) {
                Service($cx.say($count), every = 1s, jitter = 1ms) {
                    Sequence {
                        Fallback {
                            Guard($cx.flag, abort = both) { Cooldown(1s) { Forever { Wait(1s) } } },
                            Once { Retry($count) { Invert { if $cx.flag } } },
                        },
                        Match($count) {
                            0 => Loop { While($cx.flag) { Running } },
                            _ => Random { ForceSuccess { Failure }, Invert { ForceFailure { Success } } },
                        },
                        ReactiveFallback { if $cx.flag, ReactiveSequence { if $count > 0, Wait(0s) } },
                        Parallel {
                            Race { Running, Repeat($count) { do $cx.say("lap") } },
                            SimpleParallel {
                                Timeout(1s) { run crate::support::Job("job", $count) with $cx.data },
                                use crate::hygiene::Idle with $cx.data,
                            },
                        },
                    }
                }
            }
        }
    };
}

tree! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    tree Idle(_log: &mut Log) { Running }
}

#[track_caller]
fn check(mut tree: impl pleach::Action<pleach::Blackboard<Log>>) {
    let mut board = pleach::Blackboard::new(Log::default());
    assert_eq!(ticks(&mut tree, &mut board, 2), "RS");
    assert_eq!(board.take(), "2, lap, start job, lap, Success job");
}

#[test]
fn the_context_and_parameters_can_have_any_name() {
    macro_rules! check_names {
        ($($cx:ident $count:ident,)*) => {$({
            every_node!(Named, $cx, $count);
            check(Named::new(2));
        })*};
    }
    check_names! {
        cx state, state r#type, r#type cx, probe memory, run status, action tree, with now,
    }
}

mod shadowed {
    #![allow(dead_code, non_camel_case_types, unused_macros)]

    macro_rules! shadow {
        (types: $($type:ident)*; macros: $($macro:ident)*) => {
            $(struct $type;)*
            $(macro_rules! $macro { () => {}; })*
        };
    }
    shadow! {
        types: Option Some None Result Ok Err Default Clone Copy Debug PartialEq Eq Hash Sized Send
            Iterator Into From Fn FnOnce Box Vec Duration PhantomData Status End Action Clock Rng Wake
            Success Failure Running Idle State C T O bool u8 u16 u32 u64 usize str;
        macros: matches unreachable panic assert write stringify concat file line column
    }
    mod core {}
    mod std {}
    mod pleach {}

    every_node!(Shadowed, board, count);
}

mod no_prelude {
    #![no_implicit_prelude]

    every_node!(Bare, board, count);
}

#[test]
fn the_prelude_can_be_shadowed_or_absent() {
    check(shadowed::Shadowed::new(2));
    check(no_prelude::Bare::new(2));
}

/// A variable cannot have the name of a `const` or a `static` that is in scope.
mod constants {
    #![allow(dead_code, non_upper_case_globals)]

    macro_rules! define {
        ($($constant:ident)*; $($static:ident)*) => {
            $(const $constant: u32 = 1;)*
            $(static $static: u32 = 2;)*
        };
    }
    define! {
        cx action before bound branch built call children control derives f fields found fresh hasher
        holds how index lanes lent locals mark memory node now observer order other outcome part pass;
        state place probe progress result run same_clock scores status step stop stopped stopper subtree
        subtree_locals succeeded ticked ticks tree value wake weights
    }

    every_node!(Constant, board, count);

    pleach::tree! {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub tree Sum(board: &mut pleach::Blackboard<u32>, start: u32) {
            Resumable {
                Sequence {
                    let ref mut total: u32 = start + cx,
                    Guard(let extra: u32 = state, on_change = restart) {
                        use Around { Utility { 1.0 => Random { state => do *total += extra } } }
                    },
                    Match(*total, abort = self) { all: u32 => do board.data = all },
                }
            }
        }

        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        tree Around(board: &mut pleach::Blackboard<u32>) { Finally { Child, Success } }
    }
}

#[test]
fn a_const_or_a_static_can_have_any_name() {
    check(constants::Constant::new(2));
    let mut board = pleach::Blackboard::new(0);
    assert_eq!(constants::Sum::new(4).tick(&mut board), Status::Success);
    assert_eq!(board.data, 7);
}

#[test]
fn names_written_outside_any_macro_do_not_collide_either() {
    fn state() -> u8 {
        1
    }
    fn probe() -> u8 {
        2
    }
    tree! {
        tree Plain(cx: &mut Log, r#type: u8, memory: u8, run: u8) {
            Sequence { do cx.say(state() + probe() + r#type + memory + run), run Job("job", 1) }
        }
    }
    let mut log = Log::default();
    Plain::new(4, 8, 16).tick(&mut log);
    assert_eq!(log.take(), "31, start job, Success job");
}

#[test]
fn a_tree_leaves_the_names_beside_it_free() {
    struct WalkState(u8);
    struct WalkMemory(u8);
    tree! {
        tree Walk<C: From<u8>, O, P>(out: &mut C) { do *out = C::from(WalkState(1).0 + WalkMemory(2).0) }

        tree WalkRun(out: &mut u8) { use Walk::<u8, (), ()> }
    }
    let mut out = 0;
    WalkRun::new().tick(&mut out);
    assert_eq!(out, 3);
}

#[test]
fn an_actions_own_methods_do_not_hide_the_traits() {
    struct Sly;

    #[expect(dead_code)]
    impl Sly {
        fn start(&mut self) {}
        fn tick(&mut self) {}
        fn end(&mut self) {}
    }

    impl pleach::Action<()> for Sly {
        fn tick(&mut self, (): &mut ()) -> Status {
            Status::Failure
        }
    }
    tree! {
        tree Caller(_cx: &mut ()) { run Sly }
    }
    assert_eq!(Caller::new().tick(&mut ()), Status::Failure);
}

#[test]
fn macro_rules_can_pass_each_kind_of_fragment() {
    macro_rules! define {
        (
            $(#[$meta:meta])* $vis:vis $name:ident($cx:ident: $context:ty), $label:literal, $count:literal,
            $pause:literal, $condition:expr, $pattern:pat, $action:expr, $path:path, $stored:ty,
            $body:block, $($node:tt)*
        ) => {
            tree! {
                $(#[$meta])*
                $vis tree $name($cx: &mut $context) {
                    $label: Sequence {
                        if $condition,
                        Wait($pause),
                        Parallel(success = $count) { run $action, run $action as $stored },
                        Match($count) { $pattern => Repeat($count) { do $body }, _ => use $path },
                        $($node)*
                    }
                }
            }
        };
    }
    define! {
        #[derive(Clone)] pub(crate) Made(log: Log), "made", 1,
        0s, !log.flag, 1 | 2, Job("job", 1), self::Idle, Job,
        { log.say("block") }, do log.say("tokens")
    }
    let mut log = Log::default();
    assert_eq!(Made::new().clone().tick(&mut log), Status::Success);
    assert_eq!(log.take(), "start job, Success job, block, tokens");
}

#[test]
fn a_name_is_free_again_after_its_bindings_scope() {
    fn double(value: u32) -> u32 {
        2 * value
    }
    pleach::tree! {
        tree Task(total: &mut u32) {
            Sequence { For(double: u32 in [3]) { do *total += double }, do *total = double(*total) }
        }
    }

    let (mut task, mut total) = (Task::new(), 0);
    while task.tick(&mut total) == pleach::Status::Running {}
    assert_eq!(total, 6);
}

#[test]
fn a_macros_binding_does_not_hide_its_callers_parameter() {
    macro_rules! using {
        ($parameter:ident) => {
            pleach::tree! {
                tree Task(total: &mut u32, $parameter: u32) {
                    Match(*total) { limit if limit > 0 => Failure, _limit => do *total = $parameter }
                }
                tree Other(total: &mut u32, $parameter: u32) {
                    Match(*total) { limit if limit > 0 => do *total = $parameter, _ => Failure }
                }
            }
        };
    }
    using!(limit);

    let mut total = 0;
    Task::new(5).tick(&mut total);
    assert_eq!(total, 5);
    Other::new(7).tick(&mut total);
    assert_eq!(total, 7);
}
