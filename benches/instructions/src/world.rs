//! The context and the actions of every job. They do next to nothing, so that the count is the
//! machine's own.

use std::time::Duration;

use pleach::{Action, Clock, End, Rng, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct World {
    pub now: Duration,
    pub located: bool,
    pub target: bool,
    frame: u32,
    alarms: u32,
    grasps: u32,
    work: u32,
    /// Depends on which duties were stopped, in what order, and after how much work.
    stops: u32,
}

impl World {
    pub fn begin(&mut self, frame: u32) {
        self.frame = frame;
        self.now = Duration::from_millis(10) * frame;
        // One of twelve alarms, for 20 frames. No job heeds the last four.
        self.alarms = 1 << (((frame / 20).wrapping_mul(0x9e37_79b9) >> 16) % 12);
    }

    pub fn is_untouched(&self) -> bool {
        self.work == 0
    }

    #[inline]
    pub fn grenade(&self) -> bool {
        self.frame % 64 < 3
    }

    #[inline]
    pub fn enemy(&self) -> bool {
        self.frame % 32 >= 24
    }

    #[inline]
    pub fn alarm(&self, number: u8) -> bool {
        self.alarms & (1 << number) != 0
    }

    /// Takes the alarm of this number, and gives how many ticks it calls for.
    #[inline]
    pub fn take_alarm(&mut self, number: u8) -> Option<u32> {
        self.alarm(number).then(|| {
            self.alarms = 0;
            1 + self.frame % 8
        })
    }

    /// Every other grasp slips.
    #[inline]
    pub fn grasp(&mut self) -> bool {
        self.grasps += 1;
        self.grasps.is_multiple_of(2)
    }

    #[inline]
    pub fn scan(&mut self) {
        self.target = self.frame % 512 >= 170;
        self.work += 100;
    }

    /// One tick of a motion. Says whether it is over.
    #[inline]
    pub fn advance(&mut self, left: &mut u32) -> bool {
        self.work += 1;
        *left -= 1;
        *left == 0
    }

    /// One tick of a duty.
    #[inline]
    pub fn perform(&mut self, duty: u8) -> Status {
        self.work += u32::from(duty);
        Status::Running
    }

    #[inline]
    pub fn stop(&mut self, duty: u8) {
        self.stops = self.stops.wrapping_mul(3).wrapping_add(self.work ^ u32::from(duty));
    }
}

impl Clock for World {
    #[inline]
    fn now(&self) -> Duration {
        self.now
    }
}

impl Rng for World {
    #[inline]
    fn next_u32(&mut self) -> u32 {
        self.frame.wrapping_mul(0x9e37_79b9)
    }
}

/// Takes so many ticks.
pub struct Motion(pub u32);

impl Action<World> for Motion {
    #[inline]
    fn tick(&mut self, world: &mut World) -> Status {
        if world.advance(&mut self.0) { Status::Success } else { Status::Running }
    }
}

/// Never finishes, and has to be stopped.
pub struct Duty<const DUTY: u8>;

impl<const DUTY: u8> Action<World> for Duty<DUTY> {
    #[inline]
    fn tick(&mut self, world: &mut World) -> Status {
        world.perform(DUTY)
    }

    #[inline]
    fn end(&mut self, world: &mut World, _: End) {
        world.stop(DUTY);
    }
}

/// A motion that has to be stopped, however it ends.
pub struct Errand<const DUTY: u8>(pub u32);

impl<const DUTY: u8> Action<World> for Errand<DUTY> {
    #[inline]
    fn tick(&mut self, world: &mut World) -> Status {
        if world.advance(&mut self.0) { Status::Success } else { Status::Running }
    }

    #[inline]
    fn end(&mut self, world: &mut World, _: End) {
        world.stop(DUTY);
    }
}
