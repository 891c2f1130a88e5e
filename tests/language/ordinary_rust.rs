//! Rust that is awkward to find the end of, or to paste.

#![deny(unused_parens, unused_braces, unused_qualifications, clippy::use_self)]

use std::time::Duration;

use pleach::Status::{Failure, Running, Success};
use pleach::tree;

use crate::support::ticks;

#[test]
#[allow(unsafe_code)]
fn an_expression_may_begin_with_a_block() {
    macro_rules! same {
        ($value:expr) => {
            $value
        };
    }
    tree! {
        tree Blocks(board: &mut (Duration, Option<u32>), register: *const u32) {
            Sequence {
                if unsafe { register.read_volatile() } == 1,
                if match board.1 { Some(x) => x > 1, None => false } && board.0.is_zero(),
                if same! { 2 } - 1 == 1,
                Guard('found: { if board.1.is_some() { break 'found 1 } 0 } > 0) { Success },
                Repeat(if board.1.is_some() { 1 } else { 2 } + 1) { Success },
                Wait(const { 1s } * 2),
            }
        }
    }
    let (mut tree, mut board) = (Blocks::new(&1), (Duration::ZERO, Some(2)));
    assert_eq!(ticks(&mut tree, &mut board, 2), "RR");
    assert_eq!(tree.wake().deadline(), Some(Duration::from_secs(2)));
    assert_eq!(Blocks::new(&0).tick(&mut board), Failure);
}

#[test]
fn a_comma_may_stand_between_angle_brackets() {
    struct Two<A, B>(A, B);
    impl<A, B> Two<A, B> {
        const N: u32 = 2;
    }
    tree! {
        tree Apply(x: &mut u32, f: fn(u32) -> Result<u32, ()>) { do f(*x).map(|y| *x = y) }

        tree Commas(x: &mut u32) {
            Match(*x) {
                <Two<u8, u8>>::N => use Apply(|x| -> Result<u32, ()> { Ok(x + 1) }),
                n if n > <Two<u8, u16>>::N => Running,
                _ => Failure,
            }
        }
    }
    assert_eq!(ticks(&mut Commas::new(), &mut 2, 2), "SR");
    assert_eq!(Commas::new().tick(&mut 1), Failure);
}

#[test]
fn self_is_the_trees_struct() {
    trait Limited {
        const LIMIT: u32;
        type Step: Copy;
    }
    tree! {
        tree Count<'a, T: Copy + 'a, const N: u32>(x: &mut u32, step: u32, _unused: &'a T)
        where
            Self: Limited,
        {
            Sequence {
                Match(*x) { Self::START => Running, _ => Success },
                use Add::<<Self as Limited>::Step>(Self::twice(step)),
                if matches!(*x, 7) && *x < <Self as Limited>::LIMIT,
                do assert_eq!(Self::twice(N), 18),
            }
        }

        tree Add<T>(x: &mut u32, step: u32) { do *x += step }
    }
    impl<T: Copy, const N: u32> Limited for Count<'_, T, N> {
        const LIMIT: u32 = N;
        type Step = u8;
    }
    impl<T: Copy, const N: u32> Count<'_, T, N> {
        const START: u32 = 0;

        fn twice(step: u32) -> u32 {
            2 * step
        }
    }
    let tick = |mut x| Count::<_, 9>::new(3, &()).tick(&mut x);
    assert_eq!([0, 1, 2].map(tick), [Running, Success, Failure]);
}

#[test]
fn an_item_in_an_expression_has_its_own_self() {
    tree! {
        tree Outer(sum: &mut u32) {
            do {
                struct Inner;
                impl Inner {
                    const N: u32 = 1;
                    const M: u32 = Self::N;
                }
                *sum = Inner::M + Self::N;
            }
        }
    }
    impl Outer {
        const N: u32 = 10;
    }
    let mut sum = 0;
    Outer::new().tick(&mut sum);
    assert_eq!(sum, 11);
}
