use pleach::tree;

struct Robot {
    path: Vec<u32>,
}

tree! {
    tree Task(robot: &mut Robot) {
        Sequence { let ref mut path: Vec<u32> = robot.path.clone(), if path.pop().is_some() }
    }
}

fn main() {}
