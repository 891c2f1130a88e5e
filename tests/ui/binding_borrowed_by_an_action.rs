use pleach::{Action, Status, tree};

struct Robot {
    path: Vec<u32>,
}

struct Follow<'a>(&'a [u32]);

impl Action<Robot> for Follow<'_> {
    fn tick(&mut self, _: &mut Robot) -> Status {
        Status::Success
    }
}

tree! {
    tree Task(robot: &mut Robot) {
        Sequence { let ref path: Vec<u32> = robot.path.clone(), run Follow::<'static>(path) }
    }
}

fn main() {}
