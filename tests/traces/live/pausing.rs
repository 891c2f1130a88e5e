use std::thread;
use std::time::Duration;

use pleach::drive::TickLoop;
use pleach::observe::Observed;
use pleach::{Blackboard, End, tree};
use serde_json::json;

use super::client::{get, last_tick, order, start, until};
use crate::rover::{Mission, Rover};

#[test]
fn a_breakpoint_pauses_after_the_tick_in_which_its_node_starts_or_fails() {
    let server = start();
    let mut watcher = server.watch("rover").pausable();
    let (mut mission, mut rover) = (Mission::new(), Rover::default());
    mission.tick_observed(&mut rover, &mut watcher);
    let mut go = |action: &str| {
        assert_eq!(order(&server, &format!("tree=rover&action={action}")), 200);
        for _ in 0..50 {
            if !watcher.is_paused() {
                mission.tick_observed(&mut rover, &mut watcher);
            }
        }
        let news = get(&server, "/ticks");
        (last_tick(&news), news["hit"].clone())
    };
    let id = |label| Mission::SHAPE.nodes().position(|node| node.label() == label).unwrap();
    let (arrived, hop) = (id("arrived?"), id("hop"));

    assert_eq!(go("pause"), (1, json!([])));
    go(&format!("break&node={arrived}&when=fails"));
    go(&format!("break&node={hop}&when=starts"));
    assert_eq!(go("resume"), (2, json!([{ "node": arrived, "when": "fails" }])));
    assert_eq!(go("step"), (3, json!([])));
    assert_eq!(go("resume"), (4, json!([{ "node": hop, "when": "starts" }])));
    assert_eq!(go("resume"), (54, json!([])));
}

tree! {
    tree Hurry(board: &mut Blackboard<u32>) { Timeout(2s) { Repeat(5) { do board.data += 1 } } }
}

#[test]
fn no_timeout_fires_for_a_pause() {
    let mut driver = TickLoop::hz(100);
    let server = start();
    let tree = Observed::new(Hurry::new(), server.watch("arm").pausing(driver.remote()));
    order(&server, "tree=arm&action=pause");
    let program = thread::spawn(move || driver.run(tree, &mut Blackboard::new(0)).end);

    for tick in 1..=3 {
        order(&server, "tree=arm&action=step");
        let news = until(|| Some(get(&server, "/ticks")).filter(|news| news["paused"] == true));
        assert_eq!(last_tick(&news), tick);
    }
    thread::sleep(Duration::from_millis(2100));
    order(&server, "tree=arm&action=resume");
    assert_eq!(program.join().unwrap(), End::Success);
}
