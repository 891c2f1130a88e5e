//! Two layouts are matched with no save and no values.

use pleach::__private::save::{HasLayout, Matches, Outline, Point};

use crate::world::{Board, trees};

trees! { b:
    Old { Sequence { do b.note("a"), Wait(1s), "end": Yield } }
    New { Sequence { Success, do b.note("a"), Wait(2s) } }
}

/// What `Old`'s node at this position is in `New`, or why it cannot go on.
fn running(node: u32) -> Result<u32, String> {
    let outcome = Matches::with(New::LAYOUT, |matches| {
        matches.compare(Outline::Of(Old::LAYOUT), [Point::Stop(node)].into_iter()).unwrap();
        match &matches.refusal {
            Some((_, refusal)) => Err(refusal.to_string()),
            None => Ok(matches.present(node).unwrap().number()),
        }
    });
    outcome.unwrap()
}

#[test]
fn a_node_is_followed_from_one_layout_to_another() {
    assert_eq!(running(2), Ok(3));
    assert_eq!(running(3).unwrap_err(), "`end` was running, but is gone");
}
