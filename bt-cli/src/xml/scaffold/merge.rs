//! Several missions as one project, so that each node gets one struct that suits them all.

use pleach_xml_reader::model::{Kind, Node, Pace, Sharing, Subtree, Tree, Verdict};
use pleach_xml_reader::operation::Operation;
use pleach_xml_reader::project::Project;
use pleach_xml_reader::source::Place;

/// Its main tree uses that of each mission, and shares all keys with them. It has no sources.
pub fn merged(projects: impl Iterator<Item = Project>) -> Project {
    let place = Place { file: 0, start: 0, end: 0 };
    let node = |kind, children| {
        let (id, name, arguments, scripts, hooks, replaces_tree) = Default::default();
        Node { id, name, arguments, scripts, kind, replaces_tree, children, hooks, place }
    };
    let (mut all, mut mains) = (Project::default(), Vec::new());
    for Project { trees, palette, .. } in projects {
        let first = all.trees.len();
        for mut tree in trees {
            tree.root.visit_mut(&mut |node| {
                if let Kind::Subtree(subtree) = &mut node.kind {
                    subtree.tree += first;
                }
            });
            all.trees.push(tree);
        }
        all.palette.nodes.extend(palette.nodes);
        let (tree, preset) = (all.trees.len() - 1, Operation::Preset(Vec::new()));
        mains.push(node(
            Kind::Subtree(Subtree { tree, ports: Vec::new(), sharing: Sharing::All, preset }),
            Vec::new(),
        ));
    }
    let root = node(Kind::Chain { goes_on: Verdict::Success, pace: Pace::Plain }, mains);
    all.trees.push(Tree { id: String::new(), root, place });
    all
}
