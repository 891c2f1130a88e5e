//! Searching for answers with which a real tree has the very events of a trace.

use std::collections::HashSet;

use pleach::observe::{Event, Step, Tick, Trace};
use pleach::shape::NodeId;

use crate::answers::{Actions, Answers, Entry};
use crate::compiled::Subject;
use crate::run::{Round, Run};

/// Whether there is such a run that `is_wanted`.
pub fn replays(
    subject: &Subject,
    trace: &Trace,
    actions: Actions,
    is_wanted: &dyn Fn(&Run) -> bool,
) -> bool {
    Search { actions, is_wanted, tried: HashSet::new() }.goes_on(Run::new(subject), trace.ticks())
}

struct Search<'a> {
    actions: Actions,
    is_wanted: &'a dyn Fn(&Run) -> bool,
    /// The hash of a state, with how many ticks and events were left.
    tried: HashSet<(u64, usize, usize)>,
}

impl Search<'_> {
    fn goes_on(&mut self, run: Run, ticks: &[Tick]) -> bool {
        match ticks {
            [] => (self.is_wanted)(&run),
            [tick, later @ ..] => self.takes(&run, tick.step(), tick.events(), later),
        }
    }

    /// A tick's `events` end with those of any halt that followed it.
    fn takes(
        &mut self,
        from: &Run,
        step: Step,
        events: &[(NodeId, Event)],
        later: &[Tick],
    ) -> bool {
        if !self.tried.insert((from.tree.hashed(), later.len(), events.len())) {
            return false;
        }
        let mut answers = Some(Vec::new());
        while let Some(given) = answers {
            let mut run = from.clone();
            run.step(step, Answers::Given(given, self.actions));
            let round = run.rounds.last().expect("it has just been added");
            answers = next_answers(round, events);
            let found = match events.strip_prefix(&Vec::from_iter(round.events())[..]) {
                Some([]) => self.goes_on(run, later),
                Some(rest) if step != Step::Halt => self.takes(&run, Step::Halt, rest, later),
                _ => false,
            };
            if found {
                return true;
            }
        }
        false
    }
}

/// Counts up, leaving out the questions that came after the first wrong event.
fn next_answers(round: &Round, expected: &[(NodeId, Event)]) -> Option<Vec<usize>> {
    let (mut asked, mut expected) = (Vec::new(), expected.iter());
    for entry in &round.log {
        match *entry {
            Entry::Asked { answer, count } => asked.push((answer, count)),
            Entry::Heard(node, event) if expected.next() != Some(&(node, event)) => break,
            _ => {}
        }
    }
    let last = asked.iter().rposition(|&(answer, count)| answer + 1 < count)?;
    Some(asked[..last].iter().map(|it| it.0).chain([asked[last].0 + 1]).collect())
}
