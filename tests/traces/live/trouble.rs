//! Programs that crash, hang, or are held by another tree.

use std::sync::mpsc::{self, Receiver};
use std::{panic, thread};

use pleach::drive::TickLoop;
use pleach::{Status, tree};
use serde_json::{Value, json};

use super::client::{get, order, start, until};

tree! {
    tree Crane(orders: &mut Receiver<Status>) {
        "crane": Sequence {
            "unlock": Success,
            "lift": do orders.recv().unwrap_or_else(|_| panic::resume_unwind(Box::new(()))),
        }
    }
}

#[test]
fn a_tick_that_hangs_and_then_panics_says_where_though_a_new_watcher_follows_at_once() {
    let (server, (sender, mut orders)) = (start(), mpsc::channel());
    let (mut watcher, _idle) = (server.watch("crane"), server.watch("idle"));
    let program = thread::spawn(move || {
        let mut crane = Crane::new();
        while crane.tick_observed(&mut orders, &mut watcher) == Status::Running {}
    });
    sender.send(Status::Running).unwrap();
    let is_stuck = |news: &Value| news["silence"]["stuck_in"] == json!(["crane", "lift"]);
    let stuck = until(|| Some(get(&server, "/ticks?tree=crane")).filter(is_stuck));
    assert!(stuck["silence"]["seconds"].as_u64().unwrap() >= 2);
    assert_eq!(get(&server, "/ticks?tree=idle")["silence"]["stuck_in"], json!([]));

    drop(sender);
    program.join().unwrap_err();
    let _next = server.watch("crane");
    let news =
        get(&server, &format!("/ticks?tree=crane&run={}&last=1", stuck["run"].as_str().unwrap()));
    assert_eq!(news["remainder"]["trace"]["ticks"][1][8], json!([[2, ""]]));
}

#[test]
fn a_pause_has_its_own_reason_and_names_the_tree_that_holds_it() {
    let (server, remote) = (start(), TickLoop::hz(1).remote());
    let mut crane = server.watch("crane").pausing(remote.clone());
    let _hook = server.watch("hook").pausing(remote.clone());
    let (sender, mut orders) = mpsc::channel();
    let mut fail = || {
        sender.send(Status::Failure).unwrap();
        Crane::new().tick_observed(&mut orders, &mut crane);
    };
    fail();
    order(&server, "tree=crane&action=break&node=2&when=fails");
    fail();
    let holder = &get(&server, "/ticks?tree=hook")["holder"];
    assert_eq!(
        (&holder["tree"], &holder["breakpoint"]["label"]),
        (&json!("crane"), &json!("lift"))
    );

    order(&server, "tree=hook&action=resume");
    order(&server, "tree=hook&action=pause");
    let news = get(&server, "/ticks?tree=crane");
    assert_eq!((&news["hit"], &news["holder"]["tree"]), (&json!([]), &json!("hook")));
}
