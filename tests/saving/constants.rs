//! Patches of the attributes of a tree from XML.

use pleach::save::RefusalKind;
use pleach::xml::{XmlNode, xml_tree};
use pleach::{Action, Status};
use serde::{Deserialize, Serialize};

use crate::world::{Board, sequel};

#[derive(XmlNode, Serialize, Deserialize)]
struct Say {
    #[input]
    text: String,
    #[input]
    after: Option<String>,
}

impl Action<Board> for Say {
    fn tick(&mut self, board: &mut Board) -> Status {
        board.note(format_args!("{}{}", self.text, self.after.as_deref().unwrap_or("")));
        Status::Success
    }
}

xml_tree! {
    #[derive(Serialize)]
    tree Fast(board: &mut Board) from "tests/saving/trees/before.xml" { main = "constants" }

    #[derive(Deserialize)]
    tree Slow(board: &mut Board) from "tests/saving/trees/after.xml" { main = "constants" }

    #[derive(Serialize)]
    tree First(board: &mut Board) from "tests/saving/trees/before.xml" { main = "order" }

    #[derive(Deserialize)]
    tree Last(board: &mut Board) from "tests/saving/trees/after.xml" { main = "order" }
}

#[test]
fn a_default_a_constant_that_is_gone_and_one_of_an_endless_subtree_are_as_the_new_tree_says() {
    assert_eq!(sequel::<Slow>(Fast::new(), ["t", "t"]), (None, "slow slow! |".to_owned()));
}

#[test]
fn a_step_that_has_moved_is_known_with_its_attributes_in_any_order() {
    assert_eq!(sequel::<Last>(First::new(), ["t", ""]).0, Some(RefusalKind::Reordered));
}
