use pleach::tree;

struct Robot;

impl Robot {
    async fn dock(&self) {}
}

tree! {
    tree Task(robot: &mut Robot) {
        do robot.dock()
    }
}

fn main() {}
