//! A loaded tree beside the same file compiled and beside bonsai-bt, and the time that loading takes.

use std::hint::black_box;
use std::time::Duration;

use bonsai_bt::{BT, Behavior, Event, UpdateArgs};
use divan::Bencher;
use pleach::xml::load::Registry;
use pleach::xml::{XmlNode, xml_tree};
use pleach::{Action, Status};

fn main() {
    divan::main();
}

/// Runs for two ticks in three.
fn work(now: &mut Duration) -> Status {
    *now += Duration::from_secs(1);
    if now.as_secs().is_multiple_of(3) { Status::Success } else { Status::Running }
}

#[derive(XmlNode)]
struct Work;

impl Action<Duration> for Work {
    fn tick(&mut self, now: &mut Duration) -> Status {
        work(now)
    }
}

xml_tree! {
    tree Compiled(now: &mut Duration) from "benches/loading.xml";
}

fn registry() -> Registry<Duration> {
    let mut nodes = Registry::new();
    nodes.action::<Work>("Work");
    nodes
}

fn file(body: &str) -> String {
    format!("<root BTCPP_format=\"4\"><BehaviorTree>{body}</BehaviorTree></root>")
}

fn ticks(bencher: Bencher, mut tree: impl Action<Duration>) {
    let mut now = Duration::ZERO;
    bencher.bench_local(|| black_box(&mut tree).tick(black_box(&mut now)));
}

#[divan::bench]
fn compiled(bencher: Bencher) {
    ticks(bencher, Compiled::new());
}

#[divan::bench]
fn loaded(bencher: Bencher) {
    ticks(bencher, registry().load_text(include_str!("loading.xml")).unwrap().tree());
}

#[divan::bench]
fn bonsai(bencher: Bencher) {
    let pair = || Behavior::Sequence(vec![Behavior::Action(()), Behavior::Action(())]);
    let first = Behavior::Select(vec![pair(), Behavior::Action(())]);
    let mut tree = BT::new(Behavior::Sequence(vec![first, pair()]), ());
    let (event, mut now) = (Event::from(UpdateArgs { dt: 0.0 }), Duration::ZERO);
    bencher.bench_local(|| {
        let ticked =
            black_box(&mut tree).tick(&event, &mut |_, _| match work(black_box(&mut now)) {
                Status::Running => (bonsai_bt::Status::Running, 0.0),
                _ => (bonsai_bt::Status::Success, 0.0),
            });
        if tree.is_finished() {
            tree.reset_bt();
        }
        ticked
    });
}

#[divan::bench(args = [1, 10, 100])]
fn loaded_at_depth(bencher: Bencher, depth: usize) {
    let body =
        format!("{}<Work/>{}", "<Sequence>".repeat(depth), "<Work/></Sequence>".repeat(depth));
    ticks(bencher, registry().load_text(&file(&body)).unwrap().tree());
}

#[divan::bench(args = [500, 5_000], sample_count = 10)]
fn load_nodes(bencher: Bencher, nodes: usize) {
    let step = r#"<Fallback><ScriptCondition code="n > 1"/><Timeout msec="9"><Work/></Timeout><Work/></Fallback>"#;
    let (registry, text) =
        (registry(), file(&format!("<Sequence>{}</Sequence>", step.repeat(nodes / 5))));
    bencher.bench_local(|| registry.load_text(&text).unwrap());
}
