use in_a_browser::{Pause, sleep};
use pleach::drive::AsyncLoop;
use pleach::{Blackboard, End};

async fn run() -> End {
    AsyncLoop::new(sleep).run(Pause::new(), &mut Blackboard::new(())).await
}

fn main() {
    drop(run());
}
