use pleach::tree;

struct Robot {
    goal: Option<Pose>,
}

#[derive(Clone, Copy)]
struct Pose;

tree! {
    tree Task(robot: &mut Robot) {
        Guard(let Some(_goal: Pose) = robot.goal, on_change = restart) { Running }
    }
}

fn main() {}
