use std::fmt::{self, Debug, Display};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use pleach_observe::forward_reports;
use pleach_observe::private::Annotated;
use pleach_observe::private::Printable;
use pleach_observe::private::{Feed, channel};
use pleach_runtime::observe::{Event, Observed, Observer, Step};
use pleach_runtime::shape::{NodeId, Shape};
use pleach_runtime::{Action, Tree};

use crate::Server;
use crate::debugger::{Debugger, Pause, Tripwire};
use crate::directory::Arrival;
use crate::registry::Claim;
use crate::shown::Shown;

/// Room for a million events, between a tick and the server's thread.
const FEED_BYTES: usize = 4 << 20;

/// The [`Observer`] of one tree that a [`Server`] shows.
///
/// It numbers ticks from 1, as a [`Recorder`](pleach_observe::Recorder) does. A tick never waits for the
/// server or for a page: ticks that come faster than they can be taken are dropped, and the page
/// shows a gap. It takes 4 MiB, and the server keeps the last 16 MiB of its ticks.
///
/// `cargo bench --features live --bench live -- --browser` ticks 200 nodes at 1 kHz while the page is
/// open. On a shared 2-core AMD EPYC, the median tick took 3.7 µs with a watcher, 3.2 µs with
/// `Recorder::new` and 2.9 µs with `Recorder::bounded`. That leaves out the server's own thread.
pub struct Watcher {
    // Dropped before the server, which then still has the last tick to serve.
    feed: Feed,
    tripwire: Tripwire,
    step: Step,
    claim: Claim,
    _server: Server,
}

impl Watcher {
    pub(crate) fn new(server: Server, name: &dyn Display) -> Self {
        let claim = server.registry.claim(&Printable(name).to_string());
        let debugger = Arc::new(Debugger::new(claim.breakpoints.clone()));
        let (feed, drain) = channel(FEED_BYTES);
        let shown = Shown::new(claim.name.clone(), drain, debugger.clone());
        server.announce(Arrival::Tree(shown.into()));
        Self { feed, tripwire: Tripwire::new(debugger), step: Step::Tick, claim, _server: server }
    }

    /// Lets the page pause, step and set breakpoints, through the `Remote` of the driver that ticks the tree.
    ///
    /// The driver holds the context's clock meanwhile, so no timeout fires for a pause. Only the
    /// first call of this or of [`pausable`](Self::pausable) counts.
    ///
    /// In a server's first 0.6 s, this waits for a page that is still open from the last run of
    /// the program, so that its breakpoints hold from the first tick.
    #[must_use]
    pub fn pausing(self, driver: impl Pause) -> Self {
        _ = self.tripwire.debugger.remote.set(Box::new(driver));
        self.claim.await_handover();
        self
    }

    /// As [`pausing`](Self::pausing), for a loop of your own. While the watcher
    /// [`is_paused`](Self::is_paused), that should neither tick the tree nor move its clock.
    #[must_use]
    pub fn pausable(self) -> Self {
        self.pausing(AtomicBool::new(false))
    }

    /// Whether a page has paused the tree, or a breakpoint has.
    pub fn is_paused(&self) -> bool {
        self.tripwire.debugger.is_paused()
    }

    /// False once no page has shown the tree for five seconds, unless it is paused or has a
    /// breakpoint. It is the time to drop a watcher that came from a [`Crowd`](super::Crowd).
    pub fn is_wanted(&self) -> bool {
        !self.tripwire.debugger.is_unwanted.load(Ordering::Relaxed)
    }

    /// Attaches a note to the latest tick, as [`Recorder::annotate`] does.
    ///
    /// [`Recorder::annotate`]: pleach_observe::Recorder::annotate
    pub fn annotate(&mut self, name: impl Display, value: impl Display) {
        self.feed.annotate(&name, &value);
    }

    /// As [`Recorder::record_with`](pleach_observe::Recorder::record_with).
    pub fn record_with<C: ?Sized>(
        &mut self,
        tree: impl Tree<C>,
        after_tick: impl FnMut(&mut Self, &C),
    ) -> impl Action<C> {
        Annotated { observed: Observed::new(tree, self), after_tick }
    }

    /// How many ticks have been dropped.
    pub fn dropped(&self) -> u64 {
        self.feed.dropped()
    }
}

impl Observer for Watcher {
    fn begin(&mut self, shape: &'static Shape, step: Step) {
        self.step = step;
        // A halt follows its tick, and leaves the reason for a pause as it is.
        if step != Step::Halt {
            self.tripwire.begin(shape);
        }
        self.feed.begin(shape, step);
    }

    #[inline]
    fn event(&mut self, node: NodeId, event: Event) {
        self.tripwire.hear(node, event);
        self.feed.event(node, event);
    }

    forward_reports!(feed);

    fn end(&mut self) {
        self.feed.end();
        if self.step != Step::Halt {
            self.tripwire.end();
        }
    }
}

impl Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").field("last_tick", &self.feed.last_tick()).finish_non_exhaustive()
    }
}
