use pleach::tree;

struct Robot {
    path: Vec<u32>,
}

tree! {
    tree Task(robot: &mut Robot) {
        Sequence { let path: Vec<u32> = robot.path.clone(), if path.is_empty(), if path.len() > 1 }
    }
}

fn main() {}
