use pleach::{Action, Blackboard, Status, tree};

struct Robot {
    goal: u32,
    steps: u32,
}

struct Walk;

impl Action<(&u32, &mut u32)> for Walk {
    fn tick(&mut self, _: &mut (&u32, &mut u32)) -> Status {
        Status::Success
    }
}

tree! {
    tree Task(robot: &mut Blackboard<Robot>) {
        run Walk with (&robot.goal, &mut robot.steps)
    }
}

fn main() {}
