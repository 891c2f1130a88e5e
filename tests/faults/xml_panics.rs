//! Whichever call panics, a halt leaves no node started and not ended, in a compiled tree or a loaded one.

#![cfg(feature = "load")]

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use pleach::xml::load::Registry;
use pleach::xml::{XmlNode, xml_tree};
use pleach::{Action, Children, Clock, Control, End, Status};

#[derive(Default)]
struct Rig {
    ticks: u32,
    /// Starts, less ends.
    running: i32,
    calls: u32,
    /// The calls that panic.
    faulty: Vec<u32>,
}

impl Clock for Rig {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

impl Rig {
    fn call(&mut self) {
        self.calls += 1;
        if self.faulty.contains(&self.calls) {
            // This way of panicking prints nothing.
            panic::resume_unwind(Box::new(()));
        }
    }

    fn end(&mut self) {
        self.running -= 1;
        self.call();
    }
}

#[derive(XmlNode)]
struct Motor;

impl Action<Rig> for Motor {
    fn start(&mut self, rig: &mut Rig) {
        rig.running += 1;
    }

    fn tick(&mut self, rig: &mut Rig) -> Status {
        rig.call();
        Status::Running
    }

    fn end(&mut self, rig: &mut Rig, _: End) {
        rig.end();
    }
}

#[derive(XmlNode)]
struct Sometimes;

impl Action<Rig> for Sometimes {
    fn tick(&mut self, rig: &mut Rig) -> Status {
        rig.call();
        (rig.ticks > 1).into()
    }
}

#[derive(XmlNode)]
struct Both;

impl Control<Rig> for Both {
    fn start(&mut self, rig: &mut Rig) {
        rig.running += 1;
    }

    fn tick(&mut self, rig: &mut Rig, children: &mut impl Children<Rig>) -> Status {
        children.tick(1, rig);
        children.tick(0, rig)
    }

    fn end(&mut self, rig: &mut Rig, _: End) {
        rig.end();
    }
}

xml_tree! {
    tree Motors(_rig: &mut Rig) from "tests/faults/panics.xml"
}

/// Gives the number of calls.
fn run(mut tree: impl Action<Rig>, faulty: &[u32]) -> u32 {
    let mut rig = Rig { faulty: faulty.into(), ..Rig::default() };
    let _ = panic::catch_unwind(AssertUnwindSafe(|| {
        for ticks in 1..=3 {
            rig.ticks = ticks;
            tree.tick(&mut rig);
        }
    }));
    while panic::catch_unwind(AssertUnwindSafe(|| tree.end(&mut rig, End::Halted))).is_err() {}
    assert_eq!(rig.running, 0, "after panics in the calls {faulty:?}");
    rig.calls
}

#[test]
fn each_start_has_its_end_after_one_panic_or_two() {
    let nodes = Registry::of::<Motors>();
    let mission = nodes.load_files(["tests/faults/panics.xml"], None).unwrap();
    assert_eq!(run(Motors::new(), &[]), 17);
    for faulty in (1..=17).flat_map(|call| [[call, 0], [call, call + 1]]) {
        assert_eq!(run(mission.tree(), &faulty), run(Motors::new(), &faulty), "{faulty:?}");
    }
}
