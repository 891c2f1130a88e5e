use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        For(step: u32 in robot.steps) { if step > 3 }
    }
}

fn main() {}
