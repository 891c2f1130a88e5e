//! A tree of 200 nodes, of which most are active in every tick.

use pleach::{Blackboard, Rng, Status, tree};

pub type Dice = Blackboard<()>;

/// Finishes about once in `odds` ticks, and one time in four by failing.
fn work(dice: &mut Dice, odds: u32) -> Status {
    match dice.next_u32() % (4 * odds) {
        0 => Status::Failure,
        1..4 => Status::Success,
        _ => Status::Running,
    }
}

tree! {
    pub tree Army(dice: &mut Dice) {
        Parallel {
            use Squad(2), use Squad(5), use Squad(40), use Squad(300), use Squad(4000),
            "watch": Forever { "relieved": do work(dice, 9) },
            "signal": Forever { "sent": do work(dice, 4000) },
        }
    }

    pub tree Squad(dice: &mut Dice, odds: u32) {
        Parallel { use Unit(odds), use Unit(odds), use Unit(odds), Running }
    }

    pub tree Unit(dice: &mut Dice, odds: u32) {
        Forever {
            ReactiveFallback {
                "alarm": do dice.next_u32().is_multiple_of(8 * odds),
                "duty": Race {
                    "patrol": Sequence { "walk": do work(dice, odds), "look": do work(dice, odds) },
                    "listen": do work(dice, odds),
                    Retry(2) { "report": do work(dice, odds) },
                    "breathe": Running,
                },
            }
        }
    }
}
