use pleach::xml::nav2::RecoveryNode;
use pleach::xml::{XmlNode, xml_tree};
use pleach::{Action, Status};

#[derive(XmlNode)]
struct Drive {
    #[input]
    goal: Pose,
    #[input(default = "1")]
    gear: u8,
    #[output]
    distance: Option<f64>,
}

impl Action<()> for Drive {
    fn tick(&mut self, _: &mut ()) -> Status {
        Status::Success
    }
}

#[derive(Clone)]
struct Pose;

#[derive(Clone)]
struct Berth;

#[derive(XmlNode)]
struct Dock {
    #[input(default = "{goal}")]
    berth: Berth,
}

impl Action<()> for Dock {
    fn tick(&mut self, _: &mut ()) -> Status {
        Status::Success
    }
}

xml_tree!(tree UnknownPort(cx: &mut ()) from "mistakes.xml" { main = "unknown_port" });
xml_tree!(tree MissingInput(cx: &mut ()) from "mistakes.xml" { main = "missing_input" });
xml_tree!(tree BadLiteral(cx: &mut ()) from "mistakes.xml" { main = "bad_literal" });
xml_tree!(tree LiteralWithoutFromStr(cx: &mut ()) from "mistakes.xml" { main = "literal_without_from_str" });
xml_tree!(tree LiteralOutput(cx: &mut ()) from "mistakes.xml" { main = "literal_output" });
xml_tree!(tree TwoTypes(cx: &mut ()) from "mistakes.xml" { main = "two_types" });
xml_tree!(tree BadConstant(cx: &mut ()) from "mistakes.xml" { main = "bad_constant" });
xml_tree!(tree ScriptOnAStruct(cx: &mut ()) from "mistakes.xml" { main = "script_on_a_struct" });
xml_tree!(tree ChildrenOfAControl(cx: &mut ()) from "mistakes.xml" { main = "children_of_a_control" });
xml_tree!(tree UnreadOutput(cx: &mut ()) from "mistakes.xml" { main = "unread_output" });
xml_tree!(tree ComparisonForAnAssignment(cx: &mut ()) from "mistakes.xml" { main = "comparison_for_an_assignment" });
xml_tree!(tree DefaultOfAnotherType(cx: &mut ()) from "mistakes.xml" { main = "default_of_another_type" });
xml_tree!(tree NotInScope(cx: &mut ()) from "mistakes.xml" { main = "not_in_scope" });

fn main() {}
