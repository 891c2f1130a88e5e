//! The mission. Orders and routes are bindings, so the context holds only the robot's own state.

use pleach::tree;
use pleach::work::AwaitValue;

use crate::actions::{Charge, Drive, Fold, Pick};
use crate::planner::{self, Item};
use crate::robot::{Board, COUNTER, DOCK, Order};

tree! {
    /// Fills orders until none is left. A low battery breaks in anywhere, and the work resumes.
    #[cfg_attr(feature = "verify", derive(Model))]
    pub tree Shift(robot: &mut Board) {
        "shift": Priority {
            robot.needs_charge() => "recharge": Sequence {
                "drive to the dock": run Drive::to(DOCK),
                "charge": run Charge,
            },
            _ => "work": Resumable {
                "each order": While(let Some(ref order: Order) = robot.orders.pop_front()) {
                    Fallback {
                        "fill the order": Sequence {
                            "plan": let ref route: Vec<Item> =
                                run AwaitValue::<Vec<Item>>::explained(planner::plan(
                                    order.items.clone(),
                                )),
                            "each item": For(item: Item in route.iter().copied()) {
                                // With `use` it would go on where it was, and pick at the dock.
                                "fetch": run Fetch::new(item)
                            },
                            use Deliver(order.id),
                        },
                        "turn it down": do robot.turn_down(order.id),
                    }
                }
            },
        }
    }

    #[cfg_attr(feature = "verify", derive(Model))]
    pub tree Fetch(robot: &mut Board, item: Item) {
        Fallback {
            "in the tote?": if robot.tote.contains(&item),
            Sequence {
                "drive to the shelf": run Drive::to(item.shelf),
                Finally {
                    use Carefully { "pick": run Pick::new(item) },
                    "fold the arm": run Fold,
                },
            },
        }
    }

    #[cfg_attr(feature = "verify", derive(Model))]
    tree Deliver(robot: &mut Board, order: u32) {
        Sequence {
            "drive to the counter": run Drive::to(COUNTER),
            "hand over": do robot.hand_over(order),
        }
    }

    /// Gives any step three tries of a second each.
    #[cfg_attr(feature = "verify", derive(Model))]
    tree Carefully(robot: &mut Board) {
        Retry(3) { Timeout(1s) { Child } }
    }
}
