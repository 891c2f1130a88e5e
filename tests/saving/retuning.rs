//! A patch that changes numbers loads, and what is not under way yet takes the new ones.

use std::time::Duration;

use pleach::{Children, Control, Status, tree};
use serde::{Deserialize, Serialize};

use crate::world::{Board, patches};

/// Keeps the argument that it was first built from.
#[derive(Serialize, Deserialize)]
struct Announce(u32);

impl Announce {
    fn new(number: u32) -> Self {
        Self(number)
    }
}

impl Control<Board> for Announce {
    fn tick(&mut self, board: &mut Board, children: &mut impl Children<Board>) -> Status {
        board.note(self.0);
        children.tick(0, board)
    }
}

tree! {
    #[derive(Serialize, Deserialize)]
    tree Vote(_board: &mut Board, votes: u32) { @Announce(votes) { Success } }
}

patches! { b:
    a_wait_that_takes_the_length_of_another {
        { Sequence { Wait(100ms), do b.note("pay"), Wait(500ms) } } "t"
        { Sequence { Wait(50ms), do b.note("pay"), Wait(100ms) } } "tt" => "pay | Success"
    }
    steps_that_were_all_done_take_each_others_numbers {
        { Sequence { do b.note(5), Wait(100ms), do b.note(10), Wait(200ms), do b.note("end") } } "tt"
        { Sequence { do b.note(10), Wait(200ms), do b.note(20), Wait(300ms), do b.note("end"), Success } } "tt"
        => "| end Success"
    }
    the_rounds_that_are_done_count_towards_a_new_limit {
        { Repeat(9) { do b.note("pay") } } "tt"
        { Repeat(3) { do b.note("pay") } } "t" => "pay Success"
    }
    a_range_with_another_end {
        { For(n: u32 in 0..2) { do b.note(n) } } "t"
        { For(n: u32 in 0..3) { do b.note(n) } } "tt" => "1 | 2 |"
    }
    a_computed_cooldown_whose_child_is_running {
        { Cooldown(Duration::from_secs(60)) { Yield } } "t"
        { Cooldown(Duration::from_millis(50)) { Yield } } "tt" => "Success |"
    }
    a_cooldown_keeps_its_time_when_its_child_is_rewritten {
        { Cooldown(60s) { do b.note("shoot") } } "t"
        { Cooldown(60s) { Sequence { if true, Success } } } "t" => "Failure"
    }
    an_own_node_that_is_built_from_a_parameter {
        { use Vote(9) } "t"
        { use Vote(2) } "t" => "2 Success"
    }
    a_sequence_that_is_given_a_memory {
        { Sequence { do b.note("pay"), Yield } } "t"
        { SequenceWithMemory { do b.note("pay"), Yield } } "t" => "Success"
    }
}
