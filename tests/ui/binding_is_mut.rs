use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        Sequence { let mut left: u32 = robot.steps, do left -= 1 }
    }
}

fn main() {}
