//! Values on their way into and out of nodes.

use std::net::Ipv4Addr;

use pleach::observe::LastFailure;
use pleach::xml::{XmlNode, tree_nodes_model};
use pleach::{Action, Status};

use crate::stage::{World, load, steps};

#[derive(XmlNode, Debug)]
struct Show {
    /// True & <false>.
    #[input]
    flag: Option<bool>,
    #[input(default = 2)]
    real: f32,
    #[input(name = "list")]
    items: Option<Vec<u8>>,
    #[input]
    address: Option<Ipv4Addr>,
    #[input]
    r#type: Option<String>,
}

impl Action<World> for Show {
    fn tick(&mut self, world: &mut World) -> Status {
        let Self { flag, real, items, address, r#type } = self;
        world.log.push(format!("{:?}", (flag, real, items, address, r#type)));
        Status::Success
    }
}

#[test]
fn a_literal_takes_its_ports_type() {
    load!("tests/xml/trees/ports.xml", "literals");
    let first = r#"(Some(true), 0.5, Some([1, 2]), Some(10.0.0.1), Some(""))"#;
    assert_eq!(steps(Tree::new(), 1), format!("{first} (None, 1000.0, Some([7]), None, None) F"));
}

#[test]
fn the_model_lists_each_node_with_its_ports() {
    load!("tests/xml/trees/ports.xml", "literals");
    let expected = r#"<root BTCPP_format="4">
  <TreeNodesModel>
    <Action ID="Show">
      <input_port name="flag" type="bool">True &amp; &lt;false&gt;.</input_port>
      <input_port name="real" type="f32" default="2"/>
      <input_port name="list" type="Vec&lt;u8&gt;"/>
      <input_port name="address" type="Ipv4Addr"/>
      <input_port name="type" type="String"/>
    </Action>
  </TreeNodesModel>
</root>
"#;
    assert_eq!(tree_nodes_model::<Tree>().to_string(), expected);
}

#[derive(XmlNode)]
struct Watch {
    #[input]
    value: i32,
    #[input]
    extra: Option<String>,
    #[output]
    copy: Option<i32>,
}

impl Action<World> for Watch {
    fn start(&mut self, world: &mut World) {
        world.log.push("start".into());
    }

    fn tick(&mut self, world: &mut World) -> Status {
        world.log.push(format!("{}{}", self.value, self.extra.take().unwrap_or_default()));
        self.copy = Some(self.value);
        Status::Running
    }
}

fn reason(tree: &mut impl pleach::Tree<World>) -> String {
    let mut failure = LastFailure::new();
    assert_eq!(tree.tick_observed(&mut World::default(), &mut failure), Status::Failure);
    failure.get().unwrap().to_string()
}

#[test]
fn an_input_is_filled_again_only_after_a_write() {
    load!("tests/xml/trees/ports.xml", "follows");
    let (mut world, mut tree) = (World::default(), Tree::new());
    assert_eq!(world.step(&mut tree), "F");
    assert!(reason(&mut tree).contains("the key `value` is not set"));
    tree.keys.value.set(1);
    tree.keys.extra.set("!".into());
    assert_eq!([world.step(&mut tree), world.step(&mut tree)], ["start 1! R", "1 R"]);
    tree.keys.value.set(tree.keys.copy.get().unwrap() + 1);
    assert_eq!(world.step(&mut tree), "2 R");
    tree.keys.value.take();
    tree.keys.extra.set("?".into());
    assert_eq!(world.step(&mut tree), "2? R");
}

#[test]
fn numbers_and_text_convert_or_fail_the_node() {
    load!("tests/xml/trees/ports.xml", "converts", keys { source: String, small: u8 });
    let (mut world, mut tree) = (World::default(), Tree::new());
    tree.keys.source.set("1e2".into());
    assert_eq!((&*world.step(&mut tree), tree.keys.small.get()), ("start 100 R", Some(&100)));
    tree.keys.source.set("far".into());
    assert!(reason(&mut tree).contains("does not fit the type of `value`"));
    tree.keys.source.set("256".into());
    assert!(reason(&mut tree).contains("does not fit the type of `copy`"));
    assert_eq!(tree.keys.small.get(), Some(&100));
}

/// Not `Clone`.
#[derive(Debug, PartialEq)]
struct Parcel(u32);

#[derive(XmlNode)]
struct Stamp {
    #[inout]
    parcel: Option<Parcel>,
}

impl Action<World> for Stamp {
    fn tick(&mut self, _: &mut World) -> Status {
        self.parcel.get_or_insert(Parcel(10)).0 += 1;
        Status::Success
    }
}

#[test]
fn an_inout_is_moved_in_and_out() {
    load!("tests/xml/trees/ports.xml", "moves");
    let mut tree = Tree::new();
    tree.tick(&mut World::default());
    assert_eq!(tree.keys.parcel.get(), Some(&Parcel(12)));
}

#[derive(XmlNode)]
#[xml(keep)]
struct Count {
    #[input]
    label: String,
    runs: u32,
}

impl Action<World> for Count {
    fn tick(&mut self, world: &mut World) -> Status {
        self.runs += 1;
        world.log.push(format!("{}{}", self.label, self.runs));
        Status::Success
    }
}

#[test]
fn a_kept_leaf_has_one_memory_for_each_place() {
    load!("tests/xml/trees/ports.xml", "keeps");
    let (mut world, mut tree) = (World::default(), Tree::new());
    tree.keys.label.set("a".into());
    assert_eq!(world.step(&mut tree), "a1 sub1 sub1 S");
    tree.keys.label.set("z".into());
    assert_eq!(world.step(&mut tree), "z2 sub2 sub2 b1 S");
}
