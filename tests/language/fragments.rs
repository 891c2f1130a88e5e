//! `macro_rules!` fragments keep their grouping, and literals with a unit are durations anywhere.

#![forbid(unused_variables)]

use std::time::Duration;

use pleach::{Action, Status, tree};

struct Add<T>(T);

impl<T: Copy + Into<i32>> Action<i32> for Add<T> {
    fn tick(&mut self, sum: &mut i32) -> Status {
        *sum += self.0.into();
        Status::Success
    }
}

#[test]
fn an_expression_fragment_stays_whole() {
    macro_rules! using {
        ($truth:expr, $number:expr, $negative:literal) => {
            tree! {
                tree Sum(sum: &mut i32) {
                    Sequence { do *sum = $number * 2 + i32::abs($negative), if !$truth }
                }
            }
        };
    }
    using!(size_of::<u8>() == 0 || size_of::<u8>() == 1, 1 + 2, -10);

    let mut sum = 0;
    assert_eq!((Sum::new().tick(&mut sum), sum), (Status::Failure, 16));
}

#[test]
fn path_type_and_cast_fragments_work() {
    macro_rules! using {
        ($path:path, $boxed:expr, $object:ty) => {
            tree! {
                tree Sum(sum: &mut i32, _unused: &'static $object) { Sequence { run $path(1), run $boxed } }
            }
        };
    }
    using!(Add<u8>, Box::new(Add(2_u8)) as Box<dyn Action<i32>>, dyn Send + Sync);

    let mut sum = 0;
    assert_eq!((Sum::new(&()).tick(&mut sum), sum), (Status::Success, 3));
}

#[test]
fn a_duration_literal_may_be_part_of_an_expression() {
    tree! {
        tree Rest(now: &mut Duration, long: bool) {
            Sequence { Wait(if long { 2 * 1.5s } else { 1ms }), do *now += 250ms }
        }
    }

    let (mut rest, mut now) = (Rest::new(true), Duration::ZERO);
    assert_eq!(rest.tick(&mut now), Status::Running);
    assert_eq!(rest.wake().deadline(), Some(Duration::from_secs(3)));
    now = Duration::from_secs(3);
    assert_eq!((rest.tick(&mut now), now), (Status::Success, Duration::from_millis(3250)));
}

#[test]
fn a_return_in_a_patterns_guard_gives_the_guards_value() {
    tree! {
        tree Choose(number: &mut u32) {
            Match(*number) {
                n if { if n == 7 { return true; } n > 100 } => Success,
                _ => Failure,
            }
        }
    }

    assert_eq!([7, 8].map(|mut n| Choose::new().tick(&mut n)), [Status::Success, Status::Failure]);
}

#[test]
fn a_field_fragment_is_called_as_a_field() {
    struct Hooks {
        go: fn() -> u32,
        got: u32,
    }
    impl Hooks {
        fn go(&self) -> u32 {
            2
        }
    }
    macro_rules! using {
        ($hooks:ident, $field:expr) => {
            tree! {
                tree Call($hooks: &mut Hooks) { do $hooks.got = $field() + 10 * u32::min($field(), 9) }
            }
        };
    }
    using!(hooks, hooks.go);

    let mut hooks = Hooks { go: || 1, got: 0 };
    Call::new().tick(&mut hooks);
    assert_eq!((hooks.got, hooks.go()), (11, 2));
}

#[test]
fn a_negative_literal_serves_in_patterns_generics_and_calls() {
    fn above<const N: i32>(x: i32) -> bool {
        x > N
    }
    macro_rules! using {
        ($low:literal, $high:literal) => {
            tree! {
                tree Within(x: &mut i32) {
                    Match(*x) { $low..=$high => if above::<$low>(*x), _ => if *x == $low.pow(2) }
                }
            }
        };
    }
    using!(-5_i32, 5);

    let passes = |mut x| Within::new().tick(&mut x) == Status::Success;
    assert_eq!([-5, -4, 25, -25].map(passes), [false, true, true, false]);
}

#[test]
fn an_open_range_does_not_join_the_arrow() {
    macro_rules! using {
        ($high:pat, $low:pat) => {
            tree! { tree IsHigh(x: &mut u8) { Match(*x) { $high => Success, $low => Failure } } }
        };
    }
    using!(3.., ..3);

    assert_eq!([2, 3].map(|mut x| IsHigh::new().tick(&mut x)), [Status::Failure, Status::Success]);
}

#[test]
fn a_type_fragment_ends_a_cast() {
    macro_rules! using {
        ($ty:ty) => {
            tree! {
                tree Small(x: &mut u32) { Sequence { if *x as $ty < 3, if (*x as $ty << 1) < 6 } }
            }
        };
    }
    using!(u8);

    assert_eq!([258, 3].map(|mut x| Small::new().tick(&mut x)), [Status::Success, Status::Failure]);
}

#[test]
fn statement_fragments_need_no_semicolons() {
    macro_rules! using {
        ($sum:ident, $last:expr, $($statement:stmt);*) => {
            tree! {
                tree Sum($sum: &mut u64) {
                    Sequence {
                        do { $($statement)* *$sum += $last * 2 },
                        do { $($statement)* let more = 3s; *$sum += more.as_secs() * $last },
                    }
                }
            }
        };
    }
    using!(sum, 1 + 1, let a = 100; let b = a * 2; *sum += b);

    let mut sum = 0;
    Sum::new().tick(&mut sum);
    assert_eq!(sum, 410);
}

#[test]
fn a_pattern_fragment_stays_whole() {
    macro_rules! using {
        ($pattern:pat) => {
            tree! {
                tree Sum(sum: &mut i32) {
                    Match(&{ *sum }) { &$pattern if *sum > 1 => Success, _ => Failure }
                }
            }
        };
    }
    using!(1 | 2);

    let passes = |mut x| Sum::new().tick(&mut x) == Status::Success;
    assert_eq!([1, 2, 3].map(passes), [false, true, false]);
}

#[test]
fn fragments_in_a_header_stay_whole() {
    struct Size<const N: usize>;
    macro_rules! using {
        ($n:expr, $object:ty) => {
            tree! {
                tree Fill<T: Into<[u8; $n * 2]> + Copy, const M: usize = { $n }>(
                    bytes: &mut [u8; $n * 2],
                    source: T,
                    _size: &'static Size<{ $n }>,
                    _object: Option<&'static $object>,
                ) where [u8; $n * 3]: Into<[u8; 6]> {
                    do *bytes = source.into()
                }
            }
        };
    }
    using!(1 + 1, dyn Send + Sync);

    let mut bytes = [0; 4];
    <Fill<_>>::new([7; 4], &Size::<2>, None).tick(&mut bytes);
    assert_eq!(bytes, [7; 4]);
}
