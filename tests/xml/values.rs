//! Which type a key has, the names of values, and the richer kinds of port.

use std::fmt::Display;
use std::time::Duration;

use pleach::observe::{Event, Observer};
use pleach::shape::NodeId;
use pleach::xml::{XmlEnum, XmlNode, milliseconds, seconds};
use pleach::{Action, Status};

use crate::stage::{Say, World, load, load_whole, registry, steps};

const RED: u8 = 1;
const GREEN: u8 = 2;

#[derive(XmlEnum, Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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

#[test]
fn a_copy_that_would_round_a_whole_number_fails() {
    load!("tests/xml/trees/values.xml", "copies", keys { id: u64 });
    let mut nodes = registry();
    nodes.key::<u64>("id");
    let mission = nodes.load_files(["tests/xml/trees/values.xml"], Some("copies")).unwrap();
    for (id, status, kept) in [(1 << 60, "S", 2_f64.powi(60)), ((1_u64 << 53) + 1, "F", 0.5)] {
        let (mut compiled, mut loaded, mut world) = (Tree::new(), mission.tree(), World::default());
        compiled.keys.id.set(id);
        loaded.set("id", id).unwrap();
        assert_eq!([world.step(&mut compiled), world.step(&mut loaded)], [status; 2]);
        assert_eq!([compiled.keys.first.get(), compiled.keys.second.get()], [Some(&kept); 2]);
        assert_eq!([loaded.get("first"), loaded.get("second")], [Some(&kept); 2]);
    }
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

#[test]
fn variants_have_an_order_and_text_that_names_a_constant_is_its_number() {
    load_whole!("tests/xml/trees/values.xml", "orders", keys { mode: Mode });
    assert_eq!(steps(Tree::new(), 1), "GREEN 007 1.10 S");
}

#[test]
fn arithmetic_takes_an_f32_as_it_was_written() {
    load_whole!("tests/xml/trees/values.xml", "singles", keys { heat: f32 });
    let mut tree = Tree::new();
    tree.keys.heat.set(36.6);
    assert_eq!(steps(tree, 1), "9007199254740993 S");
}

#[test]
fn an_f32_becomes_the_f64_that_it_prints_as() {
    load!("tests/xml/trees/values.xml", "widening", keys { heat: f32, peak: f64 });
    let peak = |heat: f32| {
        let mut tree = Tree::new();
        tree.keys.heat.set(heat);
        World::default().step(&mut tree);
        tree.keys.peak.take().unwrap()
    };
    for written in [0.0, -48.12345, 1e-7, 0.101_562_5, 4_294_967_296.0, f64::INFINITY] {
        assert_eq!(peak(written as f32), written);
    }
    for heat in (0..f32::INFINITY.to_bits()).step_by(999_983).map(f32::from_bits) {
        assert_eq!(peak(heat) as f32, heat);
    }
}

#[derive(XmlNode)]
struct Unsigned {
    #[output]
    short: Option<u32>,
    #[output]
    long: Option<u64>,
}

impl Action<World> for Unsigned {
    fn tick(&mut self, _: &mut World) -> Status {
        (self.short, self.long) = (Some(u32::MAX), Some(u64::MAX));
        Status::Success
    }
}

#[test]
fn a_key_holds_all_that_its_outputs_and_the_files_write() {
    load!("tests/xml/trees/values.xml", "spares");
    let (mut compiled, mut nodes) = (Tree::new(), registry());
    nodes.action::<Narrow>("Narrow").action::<Wide>("Wide").action::<Unsigned>("Unsigned");
    let mission = nodes.load_files(["tests/xml/trees/values.xml"], Some("spares")).unwrap();
    let mut loaded = mission.tree();
    assert_eq!(
        [World::default().step(&mut compiled), World::default().step(&mut loaded)],
        ["S"; 2]
    );
    macro_rules! expect {
        ($($key:ident = $value:expr),*) => {$(
            assert_eq!([compiled.keys.$key.get(), loaded.get(stringify!($key))], [Some(&$value); 2]);
        )*};
    }
    let most = u32::MAX;
    expect!(half = 0.5_f64, below = -1_i64, small = 200_u8, single = 0.5_f32);
    expect!(fine = 48.123_456_789_f64, copy = 48.123_456_789_f64);
    expect!(signs = i64::from(most), huge = i128::from(u64::MAX), mixed = f64::from(most));
}

#[test]
fn what_could_be_meant_in_two_ways_is_refused() {
    let mut nodes = registry();
    nodes
        .action::<Call>("Call")
        .action::<Unsigned>("Unsigned")
        .key::<Mode>("mode")
        .key::<Vec<u32>>("route");
    let refusal = |body: &str| {
        let text = format!("<root><BehaviorTree>{body}</BehaviorTree></root>");
        nodes.load_text(&text).err().unwrap().to_string()
    };
    assert!(refusal("<ScriptCondition code='mode > Idle'/>").contains("put a variant in quotes"));
    let long = refusal("<Unsigned long='{id}' _onFailure='id = 0.5'/>");
    assert!(long.contains("an output gives it 64-bit integers"), "{long}");
    let units =
        "<Call mode='Idle' colour='1' words='a' pause='{t}' timeout='{t}' _onStart=\"t := '5'\"/>";
    assert!(refusal(units).contains("write a time with its unit"));
    let call = "<Call mode='Idle' colour='1' pause='1' words='a' patience='5'/>";
    assert!(refusal(call).contains("`patience` cannot be `5`; write a time with its unit"));
}

#[derive(XmlNode)]
struct Server {
    #[input(default = "250", parse = milliseconds)]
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
    patience: Option<Duration>,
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
