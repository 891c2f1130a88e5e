//! Trees from XML. Each is measured against the same tree in `tree!`, not a machine by hand.

use pleach::xml::{XmlNode, xml_tree};
use pleach::{Action, Status, tree};

use crate::job::{Job, machines};
use crate::world::{Motion, World};

pub const JOBS: &[Job] = &[
    Job::new::<XmlArm, Arm>("xml-arm", "Sequences, a fallback and a subtree"),
    Job::new::<XmlSentry, Sentry>("xml-sentry", "Reactive nodes and a `Parallel`"),
    Job::new::<XmlCarry, Carry>("xml-keys", "A key that is written and read, to a binding"),
];

xml_tree! {
    pub tree XmlArm(w: &mut World) from "trees.xml" {
        main = "Arm",
        nodes { IsLocated => if w.located, Close => do w.grasp() },
    }

    pub tree XmlSentry(w: &mut World) from "trees.xml" {
        main = "Sentry",
        nodes { SeesEnemy => if w.enemy() },
    }

    pub tree XmlCarry(w: &mut World) from "trees.xml" { main = "Carry" }
}

tree! {
    tree Arm(w: &mut World) {
        ForceSuccess {
            Sequence { Fallback { if w.located, run Motion(4) }, use Grasp, run Motion(20), run Motion(3) }
        }
    }

    tree Grasp(w: &mut World) {
        Sequence { run Motion(2), run Motion(15), run Motion(8), do w.grasp() }
    }

    tree Sentry(w: &mut World) {
        ReactiveFallback {
            ReactiveSequence { if w.enemy(), run Motion(5) },
            Parallel { run Motion(7), Sequence { run Motion(3), run Motion(9) } },
        }
    }

    tree Carry(w: &mut World) {
        Sequence { let length: u32 = length(w), run Motion(length), run Motion(6), run Motion(length) }
    }
}

machines!(XmlArm, Arm, XmlSentry, Sentry, XmlCarry, Carry);

fn length(world: &World) -> u32 {
    if world.enemy() { 4 } else { 11 }
}

#[derive(XmlNode)]
pub struct Move {
    #[input]
    ticks: u32,
}

impl Action<World> for Move {
    #[inline]
    fn tick(&mut self, world: &mut World) -> Status {
        if world.advance(&mut self.ticks) { Status::Success } else { Status::Running }
    }
}

#[derive(XmlNode)]
pub struct Measure {
    #[output]
    ticks: Option<u32>,
}

impl Action<World> for Measure {
    #[inline]
    fn tick(&mut self, world: &mut World) -> Status {
        self.ticks = Some(length(world));
        Status::Success
    }
}
