//! Which type a key has, the names of values, and the richer kinds of port.

use std::fmt::Display;
use std::time::Duration;

use pleach::observe::{Event, Observer};
use pleach::shape::NodeId;
use pleach::xml::{XmlEnum, XmlNode, seconds};
use pleach::{Action, Status};

use crate::stage::{Say, World, load, steps};

const RED: u8 = 1;
const GREEN: u8 = 2;

#[derive(XmlEnum, Clone, Debug, PartialEq)]
#[xml(constants)]
enum Mode {
    Idle,
    GoHome,
}

#[test]
fn what_writes_a_key_decides_its_type_and_no_number_is_rounded() {
    load!("tests/xml/trees/values.xml", "numbers", keys { id: u64, heat: f32 });
    let mut tree = Tree::new();
    tree.keys.id.set((1 << 53) + 1);
    tree.keys.heat.set(36.6);
    assert_eq!(World::default().step(&mut tree), "10 9 S");
    let keys = tree.keys;
    assert_eq!((keys.a.get(), keys.speed.get()), (Some(&10_i64), Some(&0.5)));
    assert_eq!((keys.next.get(), keys.bit.get()), (Some(&((1 << 53) + 2)), Some(&1)));
}

#[derive(XmlNode)]
struct Narrow {
    #[input]
    whole: Option<u8>,
    #[input]
    real: Option<f32>,
    #[input]
    mode: Option<Mode>,
    #[output]
    whole_out: Option<u8>,
    #[output]
    real_out: Option<f32>,
    #[output]
    text_out: Option<String>,
}

impl Action<World> for Narrow {
    fn tick(&mut self, world: &mut World) -> Status {
        world.log.extend(self.whole.map(|whole| whole.to_string()));
        (self.whole_out, self.real_out) = (Some(0), Some(3.0));
        self.text_out = Some("other".to_owned());
        Status::Success
    }
}

#[derive(XmlNode)]
struct Wide {
    #[input]
    real: Option<f64>,
    #[output]
    whole_out: Option<i32>,
    #[output]
    real_out: Option<f64>,
}

impl Action<World> for Wide {
    fn tick(&mut self, world: &mut World) -> Status {
        world.log.extend(self.real.map(|real| real.to_string()));
        (self.whole_out, self.real_out) = (Some(300), Some(48.123_456_789));
        Status::Success
    }
}

#[test]
fn the_widest_writer_decides_and_no_reader_changes_what_another_gets() {
    load!("tests/xml/trees/values.xml", "writers");
    let mut tree = Tree::new();
    assert_eq!(World::default().step(&mut tree), "other 7 48.123456789 007 S");
    assert_eq!((tree.keys.code.get(), tree.keys.place.get()), (Some(&300), Some(&48.123_456_789)));
}

#[test]
fn variants_and_constants_have_names_and_other_text_is_as_it_is() {
    load!("tests/xml/trees/values.xml", "names", keys { mode: Mode });
    assert_eq!(steps(Tree::new(), 1), "GoHome RED S");
}

#[derive(XmlNode)]
struct Server {
    #[input(default = "250")]
    timeout: Duration,
    #[output(default = "{error}")]
    error_code: Option<u16>,
}

#[derive(XmlNode)]
struct Call {
    #[input(default = "{route}")]
    route: Vec<u32>,
    #[input]
    mode: Mode,
    #[input]
    colour: i32,
    #[input(parse = seconds)]
    pause: Duration,
    #[input]
    words: Vec<String>,
    #[ports]
    server: Server,
}

impl Action<World> for Call {
    fn tick(&mut self, _: &mut World) -> Status {
        self.server.error_code = Some(104);
        Status::Failure
    }
}

struct Values(Vec<String>);

impl Observer for Values {
    fn event(&mut self, _: NodeId, _: Event) {}

    fn value(&mut self, _: NodeId, name: &str, value: &dyn Display) {
        self.0.push(format!("{name}={value}"));
    }
}

#[test]
fn an_observer_sees_each_port_and_each_key_that_is_written() {
    load!("tests/xml/trees/values.xml", "ports", keys { route: Vec<u32>, error: i64 });
    let (mut tree, mut values) = (Tree::new(), Values(Vec::new()));
    tree.keys.route.set(vec![7; 1000]);
    tree.tick_observed(&mut World::default(), &mut values);
    assert_eq!(values.0[0], format!("route=[{}7,…", "7, ".repeat(39)));
    let expected = r#"mode=Idle colour=1 pause=500ms words=["a;b", "c"] timeout=2s error_code=104 {error}=104 {tries}=1"#;
    assert_eq!(values.0[1..].join(" "), expected);
}
