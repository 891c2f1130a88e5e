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

// The model's types, which need their real definitions.
pub type Door = String;
pub type Door2 = String;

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
    // In the model, its default is the key `door`.
    #[input]
    pub door: Option<Door>,
    #[input]
    pub force: f64,
    #[input]
    pub frame: Option<Door>,
    #[input]
    pub hatch: Option<Door2>,
    #[input(default = "{force}")]
    pub limit: Option<f64>,
    #[output]
    pub opened: Option<bool>,
    // How long to wait, if <b>stuck.
    #[input(default = "20", parse = pleach::xml::milliseconds)]
    pub patience: Duration,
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
