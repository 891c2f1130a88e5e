use std::thread;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_time::{Time, TimeUpdateStrategy, Virtual};
use pleach::observe::live::Server;
use pleach::tree;
use pleach_bevy::{Agent, Behavior, LivePlugin, ParallelBehavior};
use serde_json::{Value, json};

use crate::stage::{Busy, Log, NOTHING, Stage};

#[path = "../../../tests/traces/live/client.rs"]
mod client;

use client::{get, last_tick, order, start, until};

tree! {
    tree Sentry(_agent: &mut Agent<'_>, log: Log) { Timeout(1s) { run Busy(log, "post") } }

    tree Sheep(_agent: &mut Agent<'_, ()>, log: Log) { Timeout(1s) { run Busy(log, "post") } }

    tree Doze(_agent: &mut Agent<'_>) { Wait(60s) }
}

/// A stage with one agent that has had its first tick, and that agent's name in a query.
struct Watched {
    stage: Stage,
    server: Server,
    entity: Entity,
    tree: String,
}

impl Watched {
    fn new(is_parallel: bool, configure: fn(LivePlugin) -> LivePlugin) -> Self {
        let (mut stage, server) = (Stage::new(), start());
        let plugin = LivePlugin::new(server.clone()).watch::<Sentry>().watch::<Doze>();
        stage.app.add_plugins(configure(plugin.watch_parallel::<Sheep, ()>()));
        let (entity, log) = (stage.spawn(Name::new("Ada")), stage.log);
        let tree = if is_parallel {
            stage.edit(entity).insert(ParallelBehavior::new(Sheep::new(log)));
            format!("tree=Ada+{entity}:+Sheep")
        } else {
            stage.edit(entity).insert(Behavior::new(Sentry::new(log)));
            format!("tree=Ada+{entity}")
        };
        assert_eq!(stage.run(1), ["start post"]);
        Self { stage, server, entity, tree }
    }

    fn news(&self) -> Value {
        get(&self.server, &format!("/ticks?{}", self.tree))
    }

    /// Takes one frame, in which the sleeper is ticked to show where it is.
    fn pick(&mut self) {
        assert_eq!(self.news(), json!({}));
        assert_eq!(self.stage.run(1), NOTHING);
        assert_eq!(last_tick(&self.news()), 1);
    }

    fn order(&self, action: &str) -> u16 {
        order(&self.server, &format!("{}&action={action}", self.tree))
    }
}

const TIMES_OUT: [&str; 2] = ["end post: Halted", "failed"];

#[test]
fn agents_are_listed_by_name_and_entity() {
    let Watched { mut stage, server, entity, .. } = Watched::new(true, |plugin| plugin);
    let other = stage.spawn(Behavior::new(Doze::new()));
    stage.spawn(Behavior::new(Busy(stage.log, "not a tree")));
    stage.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));

    let has_names = |answer: &Value| answer["names"] != json!([]);
    let page = thread::spawn(move || until(|| Some(get(&server, "/trees")).filter(has_names)));
    while !page.is_finished() {
        stage.run(1);
    }
    let mut names: Vec<String> =
        serde_json::from_value(page.join().unwrap()["names"].take()).unwrap();
    names.sort();
    assert_eq!(names, [format!("Ada {entity}: Sheep"), format!("agent {other}")]);
}

#[test]
fn a_picked_agent_goes_on_as_it_would_have() {
    for is_parallel in [false, true] {
        let mut watched = Watched::new(is_parallel, |plugin| plugin);
        watched.pick();
        assert_eq!(watched.order("pause"), 403);
        assert_eq!(watched.stage.run(8), NOTHING);
        assert_eq!(watched.stage.run(1), TIMES_OUT);
        watched.stage.run(1);
        let news = watched.news();
        assert_eq!((last_tick(&news), &news["ended"]), (2, &json!(true)));
    }
}

#[test]
fn a_halt_is_seen() {
    for is_parallel in [false, true] {
        let mut watched = Watched::new(is_parallel, |plugin| plugin);
        watched.pick();
        let events = |watched: &Watched| watched.news()["trace"]["ticks"][0][0].to_string().len();
        let before = events(&watched);
        watched.stage.edit(watched.entity).despawn();
        assert_eq!(watched.stage.run(1), ["end post: Halted"]);
        assert!(events(&watched) > before);
    }
}

#[test]
fn a_page_follows_an_agent_to_its_next_tree() {
    let mut watched = Watched::new(false, |plugin| plugin);
    watched.pick();
    let mut agent = watched.stage.edit(watched.entity);
    assert!(agent.get::<Behavior>().unwrap().tree::<Sentry>().is_some());
    agent.insert(Behavior::new(Doze::new()));
    watched.stage.run(1);
    until(|| (watched.news()["trace"]["name"] == "Doze").then_some(()));
}

#[test]
fn a_pause_holds_game_time_and_a_breakpoint_outlasts_the_tree() {
    for is_parallel in [false, true] {
        let mut watched = Watched::new(is_parallel, LivePlugin::pausable);
        watched.pick();
        assert_eq!([watched.order("pause"), watched.order("break&node=0&when=fails")], [200; 2]);
        assert_eq!(watched.stage.run(50), NOTHING);
        watched.order("resume");
        assert_eq!(watched.stage.run(8), NOTHING);
        assert_eq!(watched.stage.run(1), TIMES_OUT);

        let log = watched.stage.log;
        watched.stage.spawn(Behavior::new(Busy(log, "another")));
        assert_eq!(watched.stage.run(5), NOTHING);
        assert_eq!(watched.news()["hit"], json!([{ "node": 0, "when": "fails" }]));
        watched.order("resume");
        assert_eq!(watched.stage.run(1), ["start another"]);
        assert!(!watched.stage.world().resource::<Time<Virtual>>().is_paused());
    }
}

#[test]
fn an_agent_is_let_go_once_no_page_asks_for_it() {
    let mut all = [false, true].map(|is_parallel| Watched::new(is_parallel, |plugin| plugin));
    all.iter_mut().for_each(Watched::pick);
    thread::sleep(Duration::from_secs(7));
    for mut watched in all {
        assert_eq!(watched.stage.run(8), NOTHING);
        assert_eq!(watched.stage.run(1), TIMES_OUT);
        assert_eq!(last_tick(&watched.news()), 1);
    }
}
