//! The tree's own values. Each is saved as a list of `u32`, which JavaScript does not round.

use core::time::Duration;

use pleach_runtime::private::{
    ChildSet, Deadline, Keep, NO_NODE, Place, Progress, Stamp, Suspended, Watch, kept_verdict,
};
use pleach_runtime::{End, Wake};

pub type Words<'a> = &'a mut dyn Iterator<Item = u32>;

pub trait Plain {
    fn write(&self, put: &mut dyn FnMut(u32));

    /// Gives `None` if no value is written so.
    fn read(&mut self, words: Words<'_>) -> Option<()>;
}

/// What a field of a state has until it is loaded.
pub trait Blank {
    const BLANK: Self;
}

/// The first `N` words of a value, filled up with zeros.
pub(super) fn words<const N: usize>(value: &dyn Plain) -> [u32; N] {
    let (mut words, mut count) = ([0; N], 0);
    value.write(&mut |word| {
        if let Some(slot) = words.get_mut(count) {
            *slot = word;
        }
        count += 1;
    });
    words
}

impl<const N: usize> Plain for [u32; N] {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        self.iter().copied().for_each(put);
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        self.iter_mut().try_for_each(|word| words.next().map(|read| *word = read))
    }
}

macro_rules! counts {
    ($($count:ty)*) => {$(
        impl Plain for $count {
            fn write(&self, put: &mut dyn FnMut(u32)) {
                put((*self).into());
            }

            fn read(&mut self, words: Words<'_>) -> Option<()> {
                *self = words.next()?.try_into().ok()?;
                Some(())
            }
        }

        impl Blank for $count {
            const BLANK: Self = 0;
        }
    )*};
}

counts!(u8 u16 u32);

/// Each value is saved as its position in the list.
macro_rules! choices {
    ($($ty:ty = [$first:expr, $($others:expr),*];)*) => {$(
        impl Plain for $ty {
            fn write(&self, put: &mut dyn FnMut(u32)) {
                put([$first, $($others),*].iter().position(|it| it == self).unwrap_or(0) as u32);
            }

            fn read(&mut self, words: Words<'_>) -> Option<()> {
                *self = *[$first, $($others),*].get(words.next()? as usize)?;
                Some(())
            }
        }

        impl Blank for $ty {
            const BLANK: Self = $first;
        }
    )*};
}

choices! {
    bool = [false, true];
    Option<bool> = [None, Some(false), Some(true)];
    End = [End::Halted, End::Failure, End::Success];
    Watch = [Watch::False, Watch::Cooling, Watch::WasFalse, Watch::True, Watch::WasTrue];
}

/// Seconds and nanoseconds, and then the seconds' upper half if they have one.
impl Plain for Duration {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        [self.as_secs() as u32, self.subsec_nanos()].write(put);
        if let upper @ 1.. = (self.as_secs() >> 32) as u32 {
            put(upper);
        }
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        let (lower, nanos, upper) = (words.next()?, words.next()?, words.next().unwrap_or(0));
        let seconds = u64::from(upper) << 32 | u64::from(lower);
        (nanos < 1_000_000_000).then(|| *self = Self::new(seconds, nanos))
    }
}

fn read_time(words: Words<'_>) -> Option<Option<Duration>> {
    let (mut words, mut time) = (words.peekable(), Duration::ZERO);
    if words.peek().is_none() { Some(None) } else { time.read(&mut words).map(|()| Some(time)) }
}

impl Plain for Stamp {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        [self.generator as u32, (self.generator >> 32) as u32].write(put);
        self.now.write(put);
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        self.generator = u64::from(words.next()?) | u64::from(words.next()?) << 32;
        self.now.read(words)
    }
}

/// A time, or nothing for never.
impl Plain for Deadline {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        self.time().inspect(|time| time.write(put));
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        read_time(words).map(|time| *self = time.map_or(Self::NEVER, Self::at))
    }
}

/// Whether a change wakes it, and then its deadline.
impl Plain for Wake {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        put(self.is_on_change().into());
        self.deadline().inspect(|time| time.write(put));
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        let on_change = if words.next()? == 0 { Self::NEVER } else { Self::ON_CHANGE };
        read_time(words).map(|time| *self = time.map_or(Self::NEVER, Self::at).or(on_change))
    }
}

/// A lane's place.
pub(super) struct Kept<K>(pub Option<K>);

impl<K: Keep> Plain for Kept<K> {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        let Place { node, how } =
            self.0.map_or(Place { node: NO_NODE, how: End::Halted }, K::place);
        put(node.into());
        how.write(put);
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        let mut place = Place::PENDING;
        place.node.read(words)?;
        place.how.read(words)?;
        self.0 = if place.node == NO_NODE { None } else { Some(K::at(place)?) };
        Some(())
    }
}

impl<K: Keep> Plain for Suspended<K> {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        self.0.place().how.write(put);
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        let mut place = self.0.place();
        place.how.read(words)?;
        K::at(place).map(|place| self.0 = place)
    }
}

/// A parallel's result, which takes room only where places are kept. It is saved as any other result.
pub(super) struct Verdict<K>(pub Option<K>);

impl<K: Keep> Plain for Verdict<K> {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        self.0.map(|it| it.place().how == End::Success).write(put);
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        let mut verdict = None::<bool>;
        verdict.read(words).map(|()| self.0 = verdict.and_then(kept_verdict))
    }
}

/// Its result, whether a child stopped in the last tick, and then the children which that reached.
impl<const N: usize, const W: usize> Plain for Progress<N, W> {
    fn write(&self, put: &mut dyn FnMut(u32)) {
        self.succeeded.write(put);
        put(self.ticked.has(N).into());
        (0..N).filter(|&child| self.ticked.has(child)).for_each(|child| put(child as u32));
    }

    fn read(&mut self, words: Words<'_>) -> Option<()> {
        self.succeeded.read(words)?;
        self.ticked.put(N, words.next()? != 0);
        words.for_each(|child| self.ticked.put((child as usize).min(N), true));
        Some(())
    }
}

impl<const N: usize, const W: usize> Blank for Progress<N, W> {
    const BLANK: Self = Self::START;
}
