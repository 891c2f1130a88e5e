use pleach::tree;

struct Robot {
    goal: Option<u32>,
}

tree! {
    tree Task(robot: &mut Robot) {
        Fallback { let Some(goal: u32) = robot.goal, if goal > 3 }
    }
}

fn main() {}
