use core::fmt;
use core::time::Duration;

use crate::Wake;

const SECOND: u32 = 1_000_000_000;

/// A time on the context's clock, or one that the clock never reaches.
///
/// Unlike a `Duration` it takes 12 bytes, and has a value beyond the last time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
pub struct Deadline {
    seconds: u64,
    nanos: u32,
}

impl Deadline {
    pub const PAST: Self = Self { seconds: 0, nanos: 0 };
    pub const NEVER: Self = Self { seconds: u64::MAX, nanos: u32::MAX };

    #[inline]
    pub fn at(time: Duration) -> Self {
        Self { seconds: time.as_secs(), nanos: time.subsec_nanos() }
    }

    #[inline]
    pub fn after(now: Duration, length: Duration) -> Self {
        match now.checked_add(length) {
            Some(time) if length != Duration::MAX => Self::at(time),
            _ => Self::NEVER,
        }
    }

    #[inline]
    pub fn has_passed(self, now: Duration) -> bool {
        // One wide comparison takes a subtraction with borrow, where a pair would take two branches.
        let wide = |seconds: u64, nanos: u32| u128::from(seconds) << 64 | u128::from(nanos);
        wide(now.as_secs(), now.subsec_nanos()) >= wide(self.seconds, self.nanos)
    }

    // These two read the clock themselves, so that a call is short. On a microcontroller, each inlined
    // copy would take some 40 bytes of flash.

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn start<C: ?Sized>(&mut self, cx: &C, now: impl Fn(&C) -> Duration, length: Duration) {
        *self = Self::after(now(by_address(cx)), length);
    }

    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn is_up<C: ?Sized>(&self, cx: &C, now: impl Fn(&C) -> Duration) -> bool {
        let (deadline, cx) = by_address((self, cx));
        deadline.has_passed(now(cx))
    }

    #[inline]
    pub fn wake(self) -> Wake {
        self.time().map_or(Wake::NEVER, Wake::at)
    }

    #[inline]
    pub fn time(self) -> Option<Duration> {
        (self.nanos < SECOND).then(|| Duration::new(self.seconds, self.nanos))
    }
}

/// Keeps the optimiser from having every caller load what these references point to.
#[inline(always)]
fn by_address<T>(references: T) -> T {
    if cfg!(target_os = "none") { core::hint::black_box(references) } else { references }
}

impl fmt::Debug for Deadline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.time() {
            Some(time) => time.fmt(f),
            None => f.write_str("never"),
        }
    }
}
