use std::thread;

use pleach::observe::live::Watcher;
use pleach::observe::{Observer, Recorder};
use serde_json::{Value, json};

use super::client::{get, last_tick, send, start, until};
use crate::page;
use crate::rover::{Leg, Mission, Rover};

fn drive(ticks: u32, mut observer: impl Observer) {
    let (mut mission, mut rover) = (Mission::new(), Rover::default());
    for tick in 1..=ticks {
        rover.blocked = tick % 6 == 0;
        mission.tick_observed(&mut rover, &mut observer);
    }
}

#[test]
fn a_late_page_gets_what_a_recorder_would_give_it_and_then_only_news() {
    let server = start();
    let (mut watcher, mut recorder) = (server.watch("rover"), Recorder::new());
    drive(20, (&mut watcher, &mut recorder));
    let news = get(&server, "/ticks");
    assert_eq!(news["trace"], page::data(&recorder.trace()));

    watcher.annotate("late", "note");
    drive(3, &mut watcher);
    let path = format!("/ticks?run={}&last=20", news["run"].as_str().unwrap());
    let trace = &get(&server, &path)["trace"];
    assert_eq!((&trace["nodes"], &trace["stretches"]), (&json!([]), &json!([[20, 4]])));
    assert_eq!(trace["ticks"][0][3], json!([["late", "note"]]));
}

#[test]
fn a_name_is_numbered_while_in_use_and_is_a_new_run_afterwards() {
    let server = start();
    let (mut first, _second) = (server.watch("rover"), server.watch("rover"));
    assert_eq!(get(&server, "/trees")["names"], json!(["rover", "rover (2)"]));
    drive(5, &mut first);
    drop(first);
    let ended = get(&server, "/ticks?tree=rover");
    assert_eq!((&ended["ended"], last_tick(&ended)), (&json!(true), 5));

    let mut third = server.watch("rover");
    Leg::new(1).tick_observed(&mut Rover::default(), &mut third);
    let path = format!("/ticks?tree=rover&run={}&last=5", ended["run"].as_str().unwrap());
    let news = get(&server, &path);
    assert_eq!((&news["trace"]["name"], last_tick(&news)), (&json!("Leg"), 1));
    assert_ne!(news["run"], ended["run"]);
}

#[test]
fn a_page_that_reads_nothing_holds_nothing_up_and_the_past_is_bounded() {
    let server = start();
    let (mut watcher, note, mut stalled) = (server.watch("rover"), "x".repeat(100_000), Vec::new());
    let mut run = Value::from("");
    for tick in 1..=250 {
        drive(1, &mut watcher);
        watcher.annotate("bulk", &note);
        let path = format!("/ticks?run={}&last=1000", run.as_str().unwrap());
        run = get(&server, &path)["run"].take();
        if tick == 100 {
            stalled.push(send(&server, "GET /ticks", "Host: localhost"));
        }
    }
    let news = get(&server, "/ticks");
    let kept = news["trace"]["ticks"].as_array().unwrap().len();
    assert_eq!((last_tick(&news), watcher.dropped()), (250, 0));
    assert!((100..170).contains(&kept), "{kept}");
}

#[test]
fn a_watched_tick_allocates_nothing() {
    let mut watcher = start().watch("rover").pausable();
    drive(1, &mut watcher);
    assert_eq!(allocation_counter::measure(|| drive(1000, &mut watcher)).count_total, 0);
}

#[test]
fn a_crowd_is_looked_at_only_when_a_page_asks() {
    let server = start();
    let mut crowd = server.crowd();
    let members = || (0..1000).rev().map(|index| (index, format!("agent {index}")));
    assert!(crowd.offer(members().inspect(|_| panic!("nobody asked"))).is_empty());

    let mut list = |path| {
        thread::scope(|scope| {
            let page = scope
                .spawn(|| until(|| Some(get(&server, path)).filter(|it| it["names"] != json!([]))));
            until(|| (crowd.offer(members()).is_empty() && page.is_finished()).then_some(()));
            page.join().unwrap()
        })
    };
    assert_eq!(list("/trees")["more"], true);
    assert_eq!(list("/trees?like=T+987"), json!({ "more": false, "names": ["agent 987"] }));
    let many = list("/trees?like=agent+1");
    assert_eq!((&many["names"][0], &many["names"][1]), (&json!("agent 1"), &json!("agent 199")));

    for _ in 0..2 {
        assert_eq!(get(&server, "/ticks?tree=agent+987"), json!({}));
    }
    let [(index, mut watcher)]: [(u32, Watcher); 1] = crowd.offer(members()).try_into().unwrap();
    drive(2, &mut watcher);
    assert_eq!((index, last_tick(&get(&server, "/ticks?tree=agent+987"))), (987, 2));
}
