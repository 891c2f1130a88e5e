//! Breakpoints that go on to another run, of a tree that may have been edited.

use pleach::observe::live::Server;
use pleach::{Tree, tree};
use serde_json::{Value, json};

use super::client::{ask, get, order, start};

tree! {
    tree Before(n: &mut u32) {
        Sequence {
            "left": Sequence { "grip": do *n += 1 },
            "right": Sequence { "grip": do *n += 2 },
            "moved": do *n += 3,
            "old name": do *n += 4,
            "removed": do *n += 5,
            do *n += 6,
            do *n += 6,
        }
    }

    tree Tight(n: &mut u32) { Sequence { Yield, do *n += u32::max(1, 2) } }

    tree Spread(n: &mut u32) { Sequence { Yield, do *n += u32::max( 1, 2, ) } }

    tree After(n: &mut u32) {
        Sequence {
            "right": Sequence { Invert { Invert { "grip": do *n += 20 } } },
            "left": Sequence { "grip": do *n += 1, "moved": do *n += 30 },
            "new name": do *n += 4,
            do *n += 6,
        }
    }
}

/// What a page knows of `Before`, once it has set a breakpoint on each of these nodes.
fn set_in_first_run(server: &Server, nodes: &[u32]) -> Value {
    let mut watcher = server.watch("arm").pausable();
    Before::new().tick_observed(&mut 0, &mut watcher);
    for node in nodes {
        assert_eq!(order(server, &format!("tree=arm&action=break&node={node}&when=starts")), 200);
    }
    get(server, "/ticks?tree=arm")
}

fn hand_over(server: &Server, news: &Value) {
    let body = news.to_string();
    let headers = format!(
        "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    assert_eq!(ask(server, "POST /breakpoints", &format!("{headers}\r\n\r\n{body}")).0, 200);
}

/// The nodes that have breakpoints, and the one that paused the first tick.
fn first_tick(server: &Server, mut tree: impl Tree<u32>) -> (Value, Value) {
    let mut watcher = server.watch("arm").pausable();
    tree.tick_observed(&mut 0, &mut watcher);
    let news = get(server, "/ticks?tree=arm");
    let nodes = news["breakpoints"].as_array().unwrap().iter().map(|it| it["node"].clone());
    (nodes.collect(), news["hit"][0]["node"].clone())
}

#[test]
fn a_page_hands_breakpoints_to_the_same_nodes_of_the_next_program() {
    let news = set_in_first_run(&start(), &[2, 4, 5, 6, 7, 9]);
    let [unchanged, edited] = [start(), start()];
    hand_over(&unchanged, &news);
    assert_eq!(first_tick(&unchanged, Before::new()), (json!([2, 4, 5, 6, 7, 9]), json!(2)));
    hand_over(&edited, &news);
    assert_eq!(first_tick(&edited, After::new()), (json!([6, 4, 7, 8, null, null]), json!(4)));
}

#[test]
fn formatting_keeps_a_breakpoint() {
    let server = start();
    let mut watcher = server.watch("arm").pausable();
    Tight::new().tick_observed(&mut 0, &mut watcher);
    assert_eq!(order(&server, "tree=arm&action=break&node=2&when=starts"), 200);
    drop(watcher);
    assert_eq!(first_tick(&server, Spread::new()).0, json!([2]));
}

#[test]
fn a_new_watcher_has_the_breakpoints_of_its_name_and_none_that_were_cleared() {
    let server = start();
    let news = set_in_first_run(&server, &[4, 5]);
    let mut watcher = server.watch("arm").pausable();
    Before::new().tick_observed(&mut 0, &mut watcher);
    order(&server, "tree=arm&action=clear&node=4&when=starts");
    drop(watcher);
    hand_over(&server, &news);
    assert_eq!(first_tick(&server, After::new()), (json!([7]), json!(7)));
}
