use pleach::tree;

struct Robot;

tree! {
    tree Task(robot: &mut Robot) {
        use Both { Success, Success } with *robot
    }

    tree Both(_robot: &mut Robot) { Sequence { Child(0), Child(1) } }
}

fn main() {}
