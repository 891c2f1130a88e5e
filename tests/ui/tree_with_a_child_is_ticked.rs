use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        Sequence { if robot.steps > 3, Child }
    }
}

fn main() {
    Task::new().tick(&mut Robot { steps: 0 });
}
