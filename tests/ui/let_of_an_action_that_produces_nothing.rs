use pleach::{Action, Status, tree};

struct Robot {
    steps: u32,
}

struct Walk;

impl Action<Robot> for Walk {
    fn tick(&mut self, _: &mut Robot) -> Status {
        Status::Success
    }
}

tree! {
    tree Task(robot: &mut Robot) {
        Sequence { let steps: u32 = run Walk, do robot.steps = steps }
    }
}

fn main() {}
