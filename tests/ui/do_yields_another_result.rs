use pleach::tree;

struct Robot {
    name: String,
}

tree! {
    tree Task(robot: &mut Robot) {
        do robot.name.parse::<u32>()
    }
}

fn main() {}
