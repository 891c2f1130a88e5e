//! The program that the tests of the live page watch. It runs until its input is closed.

use std::time::Duration;
use std::{io, thread};

use pleach::drive::TickLoop;
use pleach::observe::live::{Server, Watcher};
use pleach::{Blackboard, Status, tree};

tree! {
    tree Arm(count: &mut Blackboard<u32>) {
        Forever {
            Sequence {
                "reach": Repeat(4) { "count": do count.data += 1 },
                "grip": do !count.data.is_multiple_of(12),
            }
        }
    }

    tree Door(_cx: &mut ()) { "shut": Running }

    tree Wander(_cx: &mut ()) { "stroll": Running }
}

pub fn serve(port: u16) -> io::Result<()> {
    let server = Server::bind(("127.0.0.1", port))?;
    let mut driver = TickLoop::hz(50);
    let mut watcher = server.watch("arm").pausing(driver.remote());
    let arm =
        watcher.record_with(Arm::new(), |watcher, board| watcher.annotate("count", board.data));

    let mut wrist = server.watch("wrist").pausing(driver.remote());
    Door::new().tick_observed(&mut (), &mut wrist);
    let mut door = server.watch("<b>door</b> & co");
    Door::new().tick_observed(&mut (), &mut door);
    let (mut crowd, mut flood) = (server.crowd(), server.watch("flood"));
    let mut villagers = Vec::from_iter((0..1000).map(|_| (Wander::new(), None::<Watcher>)));

    // Each line of input asks for that many ticks of "flood".
    let remote = driver.remote();
    thread::spawn(move || {
        let mut tree = Door::new();
        for line in io::stdin().lines().map_while(Result::ok) {
            for _ in 0..line.parse().unwrap_or(0) {
                assert_eq!(tree.tick_observed(&mut (), &mut flood), Status::Running);
            }
        }
        remote.halt();
    });
    thread::spawn(move || {
        loop {
            let names =
                (0..villagers.len()).map(|index| (index, format!("villager {}", 999 - index)));
            for (index, watcher) in crowd.offer(names) {
                villagers[index].1.get_or_insert(watcher);
            }
            for (tree, watcher) in &mut villagers {
                watcher.take_if(|watcher| !watcher.is_wanted());
                tree.tick_observed(&mut (), watcher);
            }
            thread::sleep(Duration::from_millis(20));
        }
    });

    println!("{}", server.url());
    driver.run(arm, &mut Blackboard::new(0));
    Ok(())
}
