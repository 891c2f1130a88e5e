//! How values lie in words. Zeros are what each variable has in a new tree.

use std::time::Duration;

use pleach_runtime::private::{Deadline, Place, Watch};
use pleach_runtime::{End, Wake};

pub trait Value {
    fn read(words: &[u32]) -> Self;
    fn write(self, words: &mut [u32]);
}

/// In the order of their declarations.
const WATCHES: [Watch; 5] =
    [Watch::False, Watch::Cooling, Watch::WasFalse, Watch::True, Watch::WasTrue];
const ENDS: [End; 3] = [End::Success, End::Failure, End::Halted];

/// `type: |word| value, |value| word;`
macro_rules! in_one_word {
    ($($ty:ty: |$word:ident| $read:expr, |$value:ident| $write:expr;)*) => {$(
        impl Value for $ty {
            #[inline]
            fn read(words: &[u32]) -> Self {
                let $word = words[0];
                $read
            }

            #[inline]
            fn write(self, words: &mut [u32]) {
                let $value = self;
                words[0] = $write;
            }
        }
    )*};
}

in_one_word! {
    u32: |word| word, |number| number;
    bool: |word| word != 0, |flag| flag.into();
    Option<bool>: |word| (word != 0).then_some(word == 2), |it| it.map_or(0, |it| 1 + u32::from(it));
    Watch: |word| WATCHES[word as usize], |watch| watch as u32;
    End: |word| ENDS[word as usize], |how| how as u32;
    Option<Place>:
        |word| (word != 0).then(|| Place { node: word as u16, how: ENDS[(word >> 16) as usize - 1] }),
        |place| place.map_or(0, |place| (place.how as u32 + 1) << 16 | u32::from(place.node));
}

impl Value for Duration {
    #[inline]
    fn read(words: &[u32]) -> Self {
        Self::new(u64::from(words[1]) << 32 | u64::from(words[0]), words[2])
    }

    #[inline]
    fn write(self, words: &mut [u32]) {
        let seconds = self.as_secs();
        words[..3].copy_from_slice(&[seconds as u32, (seconds >> 32) as u32, self.subsec_nanos()]);
    }
}

impl Value for Deadline {
    #[inline]
    fn read(words: &[u32]) -> Self {
        if words[2] == u32::MAX { Self::NEVER } else { Self::at(Duration::read(words)) }
    }

    #[inline]
    fn write(self, words: &mut [u32]) {
        match self.time() {
            Some(time) => time.write(words),
            None => words[..3].fill(u32::MAX),
        }
    }
}

impl Value for Wake {
    fn read(words: &[u32]) -> Self {
        Self::at(Duration::read(words)).or(if words[3] == 0 {
            Self::NEVER
        } else {
            Self::ON_CHANGE
        })
    }

    fn write(self, words: &mut [u32]) {
        self.deadline().unwrap_or(Duration::MAX).write(words);
        words[3] = self.is_on_change().into();
    }
}
