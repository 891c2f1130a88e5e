//! Finding ticks that can repeat for ever.
//!
//! `a` must succeed in them, and each count that goes round in them must also begin again, since a
//! count always ends. This is Streett's condition, decided on the strongly connected components.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::monitor::{A_SUCCEEDED, Marks, missing_restarts};

/// A tick between two states, by their positions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub marks: Marks,
}

/// Such a cycle, from the earliest state that lies on one.
pub fn endless_cycle(edges: Vec<Edge>) -> Option<Vec<Edge>> {
    let (mut pending, mut endless) = (vec![edges], Vec::new());
    while let Some(edges) = pending.pop() {
        for mut component in components(edges) {
            let marks = marks_of(&component);
            match missing_restarts(marks) >> 1 {
                _ if marks & A_SUCCEEDED == 0 => {}
                0 => endless.push(component),
                ending => {
                    component.retain(|edge| edge.marks & ending == 0);
                    pending.push(component);
                }
            }
        }
    }
    endless.into_iter().min().map(|component| tour(&component))
}

fn marks_of(edges: &[Edge]) -> Marks {
    edges.iter().fold(0, |marks, edge| marks | edge.marks)
}

/// `edges` are sorted.
fn leaving(edges: &[Edge], state: u32) -> &[Edge] {
    let later = &edges[edges.partition_point(|edge| edge.from < state)..];
    &later[..later.partition_point(|edge| edge.from == state)]
}

/// The edges within each strongly connected component, sorted. This is Kosaraju's algorithm.
fn components(mut edges: Vec<Edge>) -> impl Iterator<Item = Vec<Edge>> {
    edges.sort_unstable();
    let (mut visited, mut finished) = (FxHashSet::default(), Vec::new());
    for first in edges.iter().map(|edge| edge.from) {
        let visit = |state| (state, leaving(&edges, state).iter());
        let mut stack = Vec::from_iter(visited.insert(first).then(|| visit(first)));
        while let Some((state, onward)) = stack.last_mut() {
            match onward.find(|edge| visited.insert(edge.to)) {
                Some(edge) => stack.push(visit(edge.to)),
                None => {
                    finished.push(*state);
                    stack.pop();
                }
            }
        }
    }

    let mut back = Vec::from_iter(edges.iter().map(|it| Edge { from: it.to, to: it.from, ..*it }));
    back.sort_unstable();
    let mut roots = FxHashMap::default();
    for &root in finished.iter().rev() {
        let mut stack = vec![root];
        while let Some(state) = stack.pop() {
            if visited.remove(&state) {
                roots.insert(state, root);
                stack.extend(leaving(&back, state).iter().map(|edge| edge.to));
            }
        }
    }

    let mut components = FxHashMap::<u32, Vec<Edge>>::default();
    for edge in edges.into_iter().filter(|edge| roots[&edge.from] == roots[&edge.to]) {
        components.entry(roots[&edge.from]).or_default().push(edge);
    }
    components.into_values()
}

/// A cycle through the component's first state that has all the marks which it needs.
fn tour(component: &[Edge]) -> Vec<Edge> {
    let (start, mut tour) = (component[0].from, Vec::<Edge>::new());
    loop {
        let (at, marks) = (tour.last().map_or(start, |edge| edge.to), marks_of(&tour));
        match A_SUCCEEDED & !marks | missing_restarts(marks) {
            0 if at == start => return tour,
            0 => tour.extend(shortest(component, at, |edge| edge.to == start)),
            missing => tour.extend(shortest(component, at, |edge| edge.marks & missing != 0)),
        }
    }
}

/// The fewest edges from a state that end with one which `is_wanted`.
fn shortest(component: &[Edge], from: u32, is_wanted: impl Fn(&Edge) -> bool) -> Vec<Edge> {
    let (mut arrivals, mut queue) = (FxHashMap::from_iter([(from, None)]), VecDeque::from([from]));
    while let Some(state) = queue.pop_front() {
        for &edge in leaving(component, state) {
            if is_wanted(&edge) {
                let mut path =
                    Vec::from_iter(std::iter::successors(Some(edge), |edge| arrivals[&edge.from]));
                path.reverse();
                return path;
            }
            arrivals.entry(edge.to).or_insert_with(|| {
                queue.push_back(edge.to);
                Some(edge)
            });
        }
    }
    unreachable!("each edge of a component can be reached from each of its states")
}
