use pleach::tree;

struct Robot {
    steps: u32,
}

tree! {
    tree Task(robot: &mut Robot) {
        Sequence { let Robot { steps: u32 } = *robot, if steps > 3 }
    }
}

fn main() {}
