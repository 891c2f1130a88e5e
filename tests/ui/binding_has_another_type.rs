use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        Sequence { let steps: u8 = robot.steps, if steps > 3 }
    }
}

fn main() {}
