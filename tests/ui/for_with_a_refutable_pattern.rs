use pleach::tree;

struct Robot {
    goal: Option<u32>,
}

tree! {
    tree Task(robot: &mut Robot) {
        For(Some(goal: u32) in [robot.goal]) { if goal > 3 }
    }
}

fn main() {}
