use pleach::xml::nav2::RoundRobin;
use pleach::xml::xml_tree;

struct Pose;

xml_tree!(tree MisspeltBuiltIn(cx: &mut ()) from "mistakes.xml" { main = "misspelt_built_in" });
xml_tree!(tree MissingSubtree(cx: &mut ()) from "mistakes.xml" { main = "missing_subtree" });
xml_tree!(tree BrokenScript(cx: &mut ()) from "mistakes.xml" { main = "broken_script" });
xml_tree!(tree IdThatIsNoName(cx: &mut ()) from "mistakes.xml" { main = "id_that_is_no_name" });
xml_tree!(tree NotAnAction(cx: &mut ()) from "mistakes.xml" { main = "not_an_action" });
xml_tree!(tree NotDerived(cx: &mut ()) from "mistakes.xml" { main = "not_derived" });
xml_tree!(tree NoPath(cx: &mut ()););

fn main() {
    let mut tree = BrokenScript::new();
    tree.keys.goal.set(1);
    tree.tick(&mut ());
}
