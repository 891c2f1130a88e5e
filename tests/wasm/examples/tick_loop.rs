use in_a_browser::Pause;
use pleach::Blackboard;
use pleach::drive::TickLoop;

fn main() {
    TickLoop::hz(50).run(Pause::new(), &mut Blackboard::new(()));
}
