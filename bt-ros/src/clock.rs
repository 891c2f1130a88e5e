//! The system's time, or a simulator's.

use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, UNIX_EPOCH};

use event_listener::{Event, Listener};
use futures_timer::Delay;
use pleach::Clock;
use pleach::drive::{AsyncLoop, Driven, TickLoop};
use ros2_client::{QosProfile, Subscription};
use serde::{Deserialize, Serialize};

use crate::dds::{Address, Endpoint, Graph, Hub, Need, Opening, Payload, all, lock};
use crate::{Error, Node};

/// ROS 2's `builtin_interfaces/msg/Time`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time {
    /// Whole seconds.
    pub sec: i32,
    /// And so many nanoseconds more.
    pub nanosec: u32,
}

impl Time {
    pub(crate) fn nanoseconds(self) -> i64 {
        i64::from(self.sec) * 1_000_000_000 + i64::from(self.nanosec)
    }
}

/// A wait on a node's clock.
pub type Sleep = Pin<Box<dyn Future<Output = ()> + Send>>;

/// An async driver on a node's clock.
pub type Driver = AsyncLoop<Box<dyn FnMut(Duration) -> Sleep + Send>>;

impl Node {
    /// ROS 2's time, for the header of a message. A simulated time is zero until `/clock` is heard.
    pub fn stamp(&self) -> Time {
        self.clock.stamp()
    }

    /// Waits on the node's clock, under any executor.
    pub fn sleep(&self, length: Duration) -> Sleep {
        Arc::clone(&self.clock).sleep(length)
    }

    /// A driver that sleeps, and moves a `Blackboard`'s time, by the node's clock.
    pub fn driver(&self) -> Driver {
        let (sleeper, reader) = (Arc::clone(&self.clock), Arc::clone(&self.clock));
        Driver::new(Box::new(move |length| Arc::clone(&sleeper).sleep(length)))
            .with_clock(move || reader.elapsed())
    }

    /// A blocking driver that ticks `rate` times in each second of the node's clock.
    ///
    /// # Panics
    ///
    /// If `rate` is zero.
    #[track_caller]
    pub fn tick_loop(&self, rate: u32) -> TickLoop {
        /// How soon a request to stop is seen while the simulator is paused.
        const LONGEST_WAIT: Duration = Duration::from_millis(20);

        let RosClock::Simulated(simulated) = &*self.clock else { return TickLoop::hz(rate) };
        let (sleeper, reader) = (Arc::clone(simulated), Arc::clone(&self.clock));
        let sleep = move |_| _ = sleeper.moved.listen().wait_timeout(LONGEST_WAIT);
        TickLoop::hz(rate).with_clock(move || reader.elapsed(), sleep)
    }
}

/// The time that has passed for the node. It makes no jump when `/clock` is first heard, and does
/// not go back when a simulator is reset, so neither upsets a `Timeout`.
impl Clock for Node {
    fn now(&self) -> Duration {
        self.clock.elapsed()
    }
}

impl Driven for Node {
    fn time(&self) -> Option<Duration> {
        Some(self.now())
    }
}

pub(crate) enum RosClock {
    System(Instant),
    Simulated(Arc<Simulated>),
}

impl RosClock {
    pub(crate) fn new(hub: &Hub, use_sim_time: bool) -> Result<Arc<Self>, Error> {
        Ok(Arc::new(match use_sim_time {
            true => Self::Simulated(hub.endpoint("/clock", Simulated::open)?),
            false => Self::System(Instant::now()),
        }))
    }

    pub(crate) fn stamp(&self) -> Time {
        let Self::Simulated(simulated) = self else {
            let now = UNIX_EPOCH.elapsed().unwrap_or_default();
            let sec = now.as_secs().try_into().unwrap_or(i32::MAX);
            return Time { sec, nanosec: now.subsec_nanos() };
        };
        lock(&simulated.reading).stamp.unwrap_or_default()
    }

    fn elapsed(&self) -> Duration {
        match self {
            Self::System(start) => start.elapsed(),
            Self::Simulated(simulated) => lock(&simulated.reading).elapsed,
        }
    }

    fn sleep(self: Arc<Self>, length: Duration) -> Sleep {
        let end = self.elapsed().saturating_add(length);
        Box::pin(async move {
            let Self::Simulated(simulated) = &*self else {
                return Delay::new(end.saturating_sub(self.elapsed())).await;
            };
            loop {
                let moved = simulated.moved.listen();
                if self.elapsed() >= end {
                    return;
                }
                moved.await;
            }
        })
    }
}

pub(crate) struct Simulated {
    subscription: Subscription<Payload<Time>>,
    reading: Mutex<Reading>,
    moved: Event,
}

#[derive(Default)]
struct Reading {
    stamp: Option<Time>,
    elapsed: Duration,
}

impl Simulated {
    fn open(opening: Opening<'_>) -> Result<Self, Error> {
        let address = Address::new("/clock", "rosgraph_msgs/msg/Clock", "msg")?;
        let subscription =
            opening.subscription(&address.topic(), QosProfile::subscription_default())?;
        Ok(Self { subscription, reading: Mutex::default(), moved: Event::new() })
    }
}

impl Endpoint for Simulated {
    fn spin(&self, _: &Graph, _: Opening<'_>) -> Need {
        for (Payload(time), _) in all(|| self.subscription.take()).flatten() {
            let mut reading = lock(&self.reading);
            let gain =
                time.nanoseconds() - reading.stamp.replace(time).unwrap_or(time).nanoseconds();
            let gain = Duration::from_nanos(gain.try_into().unwrap_or(0));
            reading.elapsed = reading.elapsed.saturating_add(gain);
        }
        self.moved.notify(usize::MAX);
        Need::Nothing
    }
}
