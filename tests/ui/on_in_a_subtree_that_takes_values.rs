use pleach::tree;

struct Npc {
    noises: Vec<u32>,
}

tree! {
    tree Hear(npc: &mut Npc, target: u32) { On(_ in npc.noises) { if target > 0 } }
}

tree! {
    tree Brain(_npc: &mut Npc) { Fallback { Child(0, 7 as u32), Running } }

    tree Guard(_npc: &mut Npc) { use Brain { |target: u32| use Hear(target) } }
}

fn main() {}
