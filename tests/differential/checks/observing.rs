use std::collections::{BTreeMap, BTreeSet};
use std::iter;

use pleach::Status;
use pleach::observe::{self, Event};
use pleach::shape::{Kind, NodeId, Shape};

use super::{Heard, for_all, require, same};
use crate::stage::{Player, Step};

#[test]
fn observed_and_plain_steps_behave_alike() {
    for_all(|trial| {
        let (mut observed, mut observed_world) = trial.compiled();
        let (mut plain, mut world) = trial.compiled();
        trial.each_round(|round| {
            let (heard, outcome) = Heard::play(&mut *observed, round, &mut observed_world);
            same("the observed outcome", outcome, plain.play(round, &mut world))?;
            require(observed.equals(&*plain), || format!("{observed:?} is not {plain:?}"))?;

            let step = match round.step {
                Step::Tick => observe::Step::Tick,
                Step::Halt => observe::Step::Halt,
                Step::WindDown => observe::Step::WindDown,
            };
            same(
                "begin and end",
                (heard.begun, heard.ended),
                (vec![step], vec![heard.events.len()]),
            )
        })
    });
}

#[test]
fn an_observer_hears_what_happened_to_each_node() {
    for_all(|trial| {
        let (mut tree, mut world) = trial.compiled();
        let (mut model, mut model_world) = trial.interpreted();
        let is_erratic = trial.is_erratic();
        trial.each_round(|round| {
            let (heard, _) = Heard::play(&mut *tree, round, &mut world);
            model.play(round, &mut model_world);
            let [got, expected] =
                [&heard.events, &model.record.events].map(|e| by_node(tree.shape(), e, is_erratic));
            same("the events", got, expected)
        })
    });
}

/// An erratic `@` node can come back to a child within a step. Then only the last word on whether a
/// node is running or held counts.
fn by_node(
    shape: &'static Shape,
    events: &[(NodeId, Event)],
    is_erratic: bool,
) -> BTreeMap<usize, Vec<Event>> {
    let mut nodes = BTreeMap::<_, Vec<_>>::new();
    for &(id, event) in events {
        if event == Event::Entered && is_in_a_rule(shape, id) {
            continue;
        }
        let earlier = nodes.entry(id.index()).or_default();
        earlier.pop_if(|last| is_erratic && goes_on(*last));
        earlier.push(event);
    }
    nodes
}

/// Such a node is entered on every tick that reaches it, and only an action hears that it was left.
fn is_in_a_rule(shape: &'static Shape, id: NodeId) -> bool {
    let parent = shape.node(id).and_then(|node| node.parent());
    iter::successors(parent, |node| node.parent()).any(|node| node.kind() == Kind::Rule)
}

fn goes_on(event: Event) -> bool {
    matches!(event, Event::Returned(Status::Running) | Event::Held { .. })
}

#[test]
fn events_nest_and_one_step_of_them_says_all_that_is_running() {
    for_all(|trial| {
        let (mut tree, mut world) = trial.compiled();
        let mut open = BTreeSet::new();
        trial.each_round(|round| {
            let (heard, _) = Heard::play(&mut *tree, round, &mut world);
            let mut running = BTreeSet::new();
            for &(id, event) in &heard.events {
                let nests =
                    is_in_a_rule(tree.shape(), id) || follow(tree.shape(), &mut open, id, event);
                require(nests, || format!("{id:?} {event:?} is out of place: {:?}", heard.events))?;
                _ = if goes_on(event) { running.insert(id) } else { running.remove(&id) };
            }
            same("what the events say is running", Vec::from_iter(running), tree.active_nodes())
        })
    });
}

/// Whether the event lies within a run of the node's parent, and around those of its children.
fn follow(shape: &'static Shape, open: &mut BTreeSet<NodeId>, id: NodeId, event: Event) -> bool {
    let Some(node) = shape.node(id) else { return false };
    match event {
        Event::Entered => node.parent().is_none_or(|up| open.contains(&up.id())) && open.insert(id),
        _ if goes_on(event) => open.contains(&id),
        _ => node.children().all(|child| !open.contains(&child.id())) && open.remove(&id),
    }
}

#[test]
fn the_shape_and_the_active_nodes_are_right() {
    for_all(|trial| {
        let (mut tree, mut world) = trial.compiled();
        let (mut model, mut model_world) = trial.interpreted();
        let shape = Vec::from_iter(tree.shape().nodes().map(|node| node.kind().name()));
        trial.each_round(|round| {
            tree.play(round, &mut world);
            model.play(round, &mut model_world);
            let nodes = model.nodes();
            same("the kinds", &shape, &nodes.iter().map(|(node, _)| node.kind.name()).collect())?;
            let active = (0..).zip(nodes).filter(|(_, (_, running))| *running);
            let active = active.map(|(id, _)| NodeId::new(id));
            same("the active nodes", tree.active_nodes(), active.collect())
        })
    });
}
