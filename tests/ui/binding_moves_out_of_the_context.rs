use pleach::tree;

struct Robot {
    path: Vec<u32>,
}

tree! {
    tree Task(robot: &mut Robot) {
        Sequence { let ref path: Vec<u32> = robot.path, if path.is_empty() }
    }
}

fn main() {}
