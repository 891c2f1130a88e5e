use core::time::Duration;

use pleach::xml::{XmlNode, xml_tree};
use pleach::{Action, Children, Clock, Control, Status};

/// What the nodes work on.
#[derive(Default)]
pub struct Robot {
    pub now: Duration,
}

impl Clock for Robot {
    fn now(&self) -> Duration {
        self.now
    }
}

// The scripts' constants, which need their real values.
pub const MOST: i64 = 0;

#[derive(XmlNode)]
pub struct Report {
    #[inout] // The files do not say whether this is an input or an output.
    pub level: Option<f64>,
    #[inout] // The files do not say whether this is an input or an output.
    pub what: Option<bool>,
}

impl Action<Robot> for Report {
    fn tick(&mut self, _robot: &mut Robot) -> Status {
        Status::Success
    }
}

#[derive(XmlNode)]
pub struct Rounds {
    #[input]
    pub limit: String,
}

impl Control<Robot> for Rounds {
    fn tick(&mut self, _robot: &mut Robot, _children: &mut impl Children<Robot>) -> Status {
        todo!("decide which children to tick")
    }
}

#[derive(XmlNode)]
pub struct PushDoor {
    #[input]
    pub angles: Vec<f64>,
    #[input]
    pub force: f64,
    #[output]
    pub opened: Option<bool>,
    #[input(default = "2")]
    pub tries: u32,
    #[input]
    pub r#type: String,
}

impl Action<Robot> for PushDoor {
    fn tick(&mut self, _robot: &mut Robot) -> Status {
        Status::Success
    }
}

xml_tree! {
    pub tree OpenDoor(robot: &mut Robot) from "tests/xml/trees/palette.xml" {
        nodes {
            "push-door" => PushDoor,
        },
    }
}
