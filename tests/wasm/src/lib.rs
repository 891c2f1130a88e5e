use std::time::Duration;

use pleach::{Blackboard, tree};

tree! {
    pub tree Pause(_board: &mut Blackboard<()>) { Wait(50ms) }
}

/// Stands for a browser's timer.
pub async fn sleep(_: Duration) {}

#[cfg(feature = "web")]
pub async fn on_the_browsers_clock() -> pleach::End {
    pleach::drive::AsyncLoop::new(sleep).run(Pause::new(), &mut Blackboard::new(())).await
}

pub fn on_a_simulated_clock() -> pleach::End {
    pleach::drive::TickLoop::hz(50).simulated().run(Pause::new(), &mut Blackboard::new(())).end
}
