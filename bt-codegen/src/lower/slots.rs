//! Giving counters and deadlines their room, as a stack gives it to local variables.

use std::collections::BTreeMap;

use crate::machine::{Id, Machine, Purpose, Slot, SlotType};
use crate::syntax::{Count, Header, Length, Op};

/// How many slots of each type are taken.
type Taken = BTreeMap<SlotType, usize>;

pub fn allocate(machine: &mut Machine<'_>) {
    let mut taken = Taken::new();
    take(machine, 0, &mut taken);
    let most = below(machine, 0, taken);
    let of_type = |(ty, count)| (0..count).map(move |index| Slot { ty, index });
    machine.slots = most.into_iter().flat_map(of_type).collect();
}

/// Allocates for the nodes below `id`, and gives the most that they take at once.
fn below(machine: &mut Machine<'_>, id: Id, mut taken: Taken) -> Taken {
    // A reactive node's earlier child runs for a moment beside the later one.
    let together = machine[id].op.has_lanes() || matches!(machine[id].op, Op::Reactive(_));
    let mut most = taken.clone();
    for child in machine[id].children.clone() {
        let mut with_child = taken.clone();
        take(machine, child, &mut with_child);
        if machine[child].op.watches_lower() {
            taken = with_child.clone();
        }
        for (ty, count) in below(machine, child, with_child) {
            let most = most.entry(ty).or_default();
            *most = count.max(*most);
        }
        if together {
            taken = most.clone();
        }
    }
    most
}

fn take(machine: &mut Machine<'_>, id: Id, taken: &mut Taken) {
    for (purpose, ty) in needs(machine[id].op, &machine.tree.header) {
        let count = taken.entry(ty).or_default();
        machine.nodes[id].slots.push((purpose, Slot { ty, index: *count }));
        *count += 1;
    }
}

fn needs(op: &Op, header: &Header) -> Vec<(Purpose, SlotType)> {
    let deadline = Some((Purpose::Deadline, SlotType::Deadline));
    let kept = |purpose, length: &Length| {
        matches!(length, Length::Computed(_)).then_some((purpose, SlotType::Length))
    };
    let needs = match op {
        Op::Counted { count: Count::Literal(count), .. } => {
            vec![Some((Purpose::Remaining, integer(*count as usize)))]
        }
        Op::Counted { .. } => vec![Some((Purpose::Remaining, SlotType::U32))],
        Op::Parallel(thresholds) => vec![
            Some((Purpose::Successes, integer(thresholds.successes))),
            Some((Purpose::Failures, integer(thresholds.failures))),
            Some((Purpose::Owed, SlotType::U8)),
        ],
        Op::Timeout(_) => vec![deadline],
        Op::Cooldown(length) => vec![kept(Purpose::Length, length)],
        Op::Service { every, jitter, .. } => vec![
            deadline,
            kept(Purpose::Length, every),
            jitter.as_ref().and_then(|jitter| kept(Purpose::Jitter, jitter)),
        ],
        Op::Guard(check) | Op::While(check) => {
            // `tree.wake()` has no context, so what reads one is worked out with the condition.
            let wake = check.wake.as_ref().filter(|wake| wake.mentions(&header.context.name));
            vec![
                check.lower.then_some((Purpose::Watch, SlotType::Watch)),
                wake.map(|_| (Purpose::Wake, SlotType::Wake)),
            ]
        }
        _ => Vec::new(),
    };
    needs.into_iter().flatten().collect()
}

fn integer(largest: usize) -> SlotType {
    match largest {
        0..=0xff => SlotType::U8,
        0x100..=0xffff => SlotType::U16,
        _ => SlotType::U32,
    }
}
