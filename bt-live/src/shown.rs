//! A watched tree, as the server's thread has it.

use std::iter;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use pleach_observe::private::{Drain, Printable};
use pleach_runtime::shape::Node;
use serde_json::value::RawValue;

use crate::breakpoints::{Breakpoint, When};
use crate::debugger::{Debugger, Hit, Reason};
use crate::history::History;
use crate::news::{Holder, News, Placed, Remainder, Silence, unique_name};

/// How long a tree is wanted after a page last asked for it.
const PATIENCE: Duration = Duration::from_secs(5);
/// How long a tree can go without a tick, and still be called live.
const SILENCE: Duration = Duration::from_secs(2);

pub(crate) struct Shown {
    pub(crate) name: String,
    /// `None` once the watcher is gone.
    drain: Option<Drain>,
    panicked: bool,
    history: Option<History>,
    /// The run before, of which a page may still lack the end.
    previous: Option<History>,
    pub(crate) debugger: Arc<Debugger>,
    last_asked: Instant,
    /// The end of the last tick or pause.
    quiet_since: Instant,
    /// The beginning of a tick that has yet to end.
    busy_since: Option<Instant>,
}

impl Shown {
    pub(crate) fn new(name: String, drain: Drain, debugger: Arc<Debugger>) -> Self {
        Self {
            name,
            drain: Some(drain),
            panicked: false,
            history: None,
            previous: None,
            debugger,
            last_asked: Instant::now(),
            quiet_since: Instant::now(),
            busy_since: None,
        }
    }

    /// Takes the place of a tree of the same name, which has ended.
    pub(crate) fn succeed(mut self, namesake: &mut Self) {
        namesake.catch_up();
        self.previous = namesake.history.take().or(namesake.previous.take());
        *namesake = self;
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.drain.is_none()
    }

    pub(crate) fn can_pause(&self) -> bool {
        !self.has_ended() && self.debugger.remote.get().is_some()
    }

    /// Takes the ticks that have come.
    pub(crate) fn catch_up(&mut self) {
        let Some(drain) = &mut self.drain else { return };
        let (ending, now) = (drain.ending(), Instant::now());
        while let Some(batch) = drain.take() {
            if self.history.as_ref().is_none_or(|history| history.position != batch.tree) {
                let ended =
                    self.history.replace(History::new(unique_name(), batch.tree, batch.shape));
                self.previous = ended.or(self.previous.take());
            }
            if let Some(history) = &mut self.history {
                batch.ticks.into_iter().for_each(|tick| history.push(tick));
            }
            (self.quiet_since, self.busy_since) = (now, None);
            // A program that ticks without rest would always have more.
            if ending.is_none() {
                break;
            }
        }
        self.busy_since = drain.is_behind().then(|| self.busy_since.unwrap_or(now));
        if let Some(ending) = ending {
            (self.drain, self.panicked) = (None, ending.panicked);
        }

        let (is_paused, _) = self.debugger.look();
        if is_paused {
            self.quiet_since = now;
        }
        let is_debugged = is_paused || !self.debugger.breakpoints.is_empty();
        let is_wanted = is_debugged || self.last_asked.elapsed() < PATIENCE;
        self.debugger.is_unwanted.store(!is_wanted, Ordering::Relaxed);
    }

    /// `None` if the tree has no such node.
    pub(crate) fn set_breakpoint(&self, node: usize, when: When, is_set: bool) -> Option<()> {
        let (breakpoint, all) = (self.breakpoint(Hit { node, when })?, &self.debugger.breakpoints);
        all.remove(|it| it.when == when && self.node_of(it) == Some(node));
        if is_set {
            all.add(breakpoint);
        }
        Some(())
    }

    pub(crate) fn tidy_breakpoints(&self) {
        self.debugger.breakpoints.remove(|breakpoint| self.node_of(breakpoint).is_none());
    }

    fn breakpoint(&self, Hit { node, when }: Hit) -> Option<Breakpoint> {
        let history = self.history.as_ref()?;
        let label = Printable(history.label(node)?).to_string();
        Some(Breakpoint { identity: history.identities.of_nodes[node].clone(), label, when })
    }

    fn node_of(&self, breakpoint: &Breakpoint) -> Option<usize> {
        Some(self.history.as_ref()?.identities.find(&breakpoint.identity)?.index())
    }

    /// Each has its node's present identity, so that it can follow one edit after another.
    fn placed_breakpoints(&self) -> Vec<Placed> {
        let mut all = Vec::new();
        for given in self.debugger.breakpoints.list() {
            let node = self.node_of(&given);
            let present = node.and_then(|node| self.breakpoint(Hit { node, when: given.when }));
            let placed = Placed { node, breakpoint: present.unwrap_or(given) };
            if !all.contains(&placed) {
                all.push(placed);
            }
        }
        all
    }

    fn silence(&self) -> Option<Silence> {
        let (drain, quiet) = (self.drain.as_ref()?, self.quiet_since.elapsed());
        let Some(busy) = self.busy_since.map(|it| it.elapsed()).filter(|&it| it >= SILENCE) else {
            let silence = Silence { seconds: quiet.as_secs(), ..Silence::default() };
            return (quiet >= SILENCE).then_some(silence);
        };
        let mut silence = Silence { seconds: busy.as_secs(), ..Silence::default() };
        if let Some(batch) = drain.unfinished() {
            let (tick, node) = (&batch.ticks[0], |id| batch.shape.node(id));
            let label = |node: Node| Printable(node.label()).to_string();
            let upward = iter::successors(tick.crashed_at().and_then(node), |node| node.parent());
            silence.stuck_in.extend(upward.map(label));
            silence.stuck_in.reverse();
            silence.suspects.extend(tick.suspects().filter_map(node).map(label));
        }
        Some(silence)
    }

    /// What the pages of other trees are told, if a pause began with this one.
    pub(crate) fn as_holder(&self) -> Option<Holder> {
        let breakpoint = match self.debugger.look().1.filter(|_| !self.has_ended())? {
            Reason::Breakpoint(hit) => self.breakpoint(hit),
            Reason::Page => None,
        };
        Some(Holder { tree: self.name.clone(), breakpoint })
    }

    /// For a page that has seen `run` up to the tick `last`.
    pub(crate) fn news(&mut self, run: &str, last: u64) -> News {
        self.last_asked = Instant::now();
        // Read first, so that the tick before a pause comes with the word of it.
        let (is_paused, reason) = self.debugger.look();
        self.catch_up();
        let history = self.history.as_ref();
        let unseen = history.filter(|history| history.run != run);
        let unread = |it: &History| RawValue::from_string(it.since(run, last).to_string()).ok();
        let previous = self.previous.as_ref().filter(|previous| previous.run == run);
        News {
            tree: self.name.clone(),
            ended: self.has_ended(),
            panicked: self.panicked,
            paused: self.can_pause().then_some(is_paused),
            is_own_pause: reason.is_some(),
            hit: if let Some(Reason::Breakpoint(hit)) = reason { vec![hit] } else { Vec::new() },
            silence: self.silence(),
            breakpoints: self.placed_breakpoints(),
            run: history.map(|history| history.run.clone()),
            identities: unseen.map(|it| it.identities.of_nodes.clone()).unwrap_or_default(),
            trace: history.and_then(unread),
            remainder: previous.and_then(unread).map(|trace| Remainder { run: run.into(), trace }),
            ..News::default()
        }
    }
}
