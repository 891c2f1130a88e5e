//! Where nobody can tell whether a step was done, the save is refused. Each story is what `OrRestart` then does.

use pleach::nodes::RoundRobin;

use crate::world::{Board, Step, patches, trees};

trees! { b:
    Three { Sequence { Child(0), Child(1), Child(2) } }
    Single { Once { Child } }
    Greet { Once { "hello": do b.note("hello") } }
}

patches! { b:
    a_step_that_moves_and_is_retuned {
        { Sequence { do b.note(5), Yield } } "t"
        { Sequence { Yield, do b.note(7) } } "" => Reordered ""
    }
    two_steps_that_change_places_and_are_retuned {
        { Sequence { do b.note("pay 1"), Yield, do b.note("ship 1") } } "t"
        { Sequence { do b.note("ship 2"), Yield, do b.note("pay 2") } } "" => Reordered ""
    }
    a_once_that_moves_and_is_retuned {
        { Sequence { Once { do b.note(100) }, do b.note("scan") } } "t"
        { Sequence { do b.note("scan"), Once { do b.note(150) } } } "" => Replaced ""
    }
    a_step_that_takes_the_numbers_of_another {
        { Sequence { do b.note(5), Wait(100ms), do b.note(10) } } "t"
        { Sequence { do b.note(10), Wait(100ms), do b.note(20) } } "tt" => Ambiguous "| 20 Success"
    }
    a_once_that_takes_the_numbers_of_another {
        { Sequence { Once { do b.note(100) }, Guard(b.alarm) { Once { do b.note(200) } } } } "t"
        { Sequence { Once { do b.note(50) }, Guard(b.alarm) { Once { do b.note(100) } } } } "at"
        => Replaced "100 Success"
    }
    a_step_that_enters_a_once_which_is_done {
        { Sequence { Once { do b.note("gold") }, if b.alarm, do b.note("ship") } } "t"
        { Once { Sequence { do b.note("gold"), do b.note("ship") } } } "" => Replaced ""
    }
    a_new_label_and_a_new_text_make_a_new_step {
        { "winter": Once { do b.note("sword") } } "t"
        { "spring": Once { do b.note("egg") } } "t" => "egg Success"
    }
    a_wait_of_another_branch {
        { Sequence { "sit": Success, Wait(2s), "stand": Success } } "t"
        { Sequence { if true, do b.note("arm"), Wait(2s), do b.note("boom") } } "t" => Ambiguous "arm |"
    }
    a_wait_of_another_arm {
        { Match(b.alarm) { false => Sequence { do b.note("sit"), Wait(2s) }, true => Failure } } "t"
        { Match(b.alarm) { true => Sequence { do b.hum(), Wait(2s) }, false => Failure } } "" => Ambiguous ""
    }
    a_place_that_another_kind_of_node_would_keep {
        { SequenceWithMemory { do b.note("pay"), Yield } } "th"
        { Resumable { Sequence { do b.note("pay"), Yield } } } "" => Replaced ""
    }
    a_step_that_leaves_a_kept_place_behind {
        { Sequence { SequenceWithMemory { do b.note("pay"), Success, Yield } } } "th"
        { Sequence { SequenceWithMemory { Success, Yield }, do b.note("pay") } } "" => Reordered ""
    }
    a_step_that_moves_in_before_a_kept_place {
        { Sequence { Resumable { Sequence { Success, Yield } }, do b.note("pay") } } "th"
        { Sequence { Resumable { Sequence { do b.note("pay"), Success, Yield } } } } "t" => Reordered "pay |"
    }
    children_that_a_subtree_is_handed_in_another_order {
        { use Three { do b.note("pay"), Yield, do b.note("ship") } } "t"
        { use Three { do b.note("ship"), Yield, do b.note("pay") } } "" => Changed ""
    }
    another_child_for_the_once_of_a_subtree {
        { use Single { "sword": Success } } "t"
        { use Single { "shield": do b.note("shield") } } "" => Replaced ""
    }
    a_once_that_moves_into_a_subtree {
        { Once { do b.note("gold") } } "t"
        { use Single { do b.note("gold") } } "" => Replaced ""
    }
    another_use_of_a_subtree {
        { Sequence { "alice": use Greet } } "t"
        { Sequence { "bob": use Greet, Success } } "t" => Replaced "hello Success"
    }
    other_items_of_a_loop {
        { For(n: u32 in [1, 2, 3]) { do b.note(n) } } "t"
        { For(n: u32 in [2, 3]) { do b.note(n) } } "t" => Changed "2 |"
    }
    an_event_that_was_taken_under_another_name {
        { Fallback { On(let Some(x: u32) = b.alarm.then_some(7)) { "go": do b.note(x) }, run Step::new('H', 9) } } "tat"
        { Fallback { On(let Some(y: u32) = b.alarm.then_some(7)) { "go": do b.note(y) }, run Step::new('H', 9) } } ""
        => MissingState ""
    }
    an_own_node_with_fewer_children_starts_as_new {
        { @RoundRobin { do b.note("a"), do b.note("b"), do b.note("c") } } "tt"
        { @RoundRobin { do b.note("a"), do b.note("b") } } "t" => "a Success"
    }
}
