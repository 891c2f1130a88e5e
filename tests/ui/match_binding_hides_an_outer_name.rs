use pleach::tree;

struct Npc {
    health: u32,
    name: String,
    seen: Vec<u32>,
    foe: Option<Box<Npc>>,
}

tree! {
    tree Context(npc: &mut Npc) {
        Match(npc.foe.as_mut()) { Some(npc) => do { let hit = 1; npc.health -= hit }, None => Failure }
    }

    tree AfterLet(npc: &mut Npc, goal: u32) {
        Match(npc.health) { goal if goal > 0 => do { let new = goal; npc.health = new }, _ => Failure }
    }

    tree InFormat(npc: &mut Npc, goal: u32) {
        Match(npc.health) { goal if goal > 0 => do npc.name = format!("{goal}"), _ => Failure }
    }

    tree InClosure(npc: &mut Npc, goal: u32) {
        Match(npc.health) { goal if goal > 0 => if npc.seen.iter().any(|it| *it == goal), _ => Failure }
    }

    tree InGuard(npc: &mut Npc, goal: u32) {
        Match(npc.health) {
            goal if goal > 0 => Match(npc.seen[0]) { it if it == goal => Success, _ => Failure },
            _ => Failure,
        }
    }
}

fn main() {}
