/// The smallest integer that has room for a count.
pub trait Count {
    /// Whether a count of attempts allows one after the present one. If so, that is taken from it.
    fn take_another(&mut self) -> bool;

    /// For a count that has room for one more.
    fn advance(&mut self);
}

macro_rules! counts {
    ($($ty:ty)*) => {$(
        impl Count for $ty {
            #[inline]
            fn take_another(&mut self) -> bool {
                let has_another = *self > 1;
                if has_another {
                    *self -= 1;
                }
                has_another
            }

            #[inline]
            fn advance(&mut self) {
                *self = self.wrapping_add(1);
            }
        }
    )*};
}

counts!(u8 u16 u32);

/// Whether fewer rounds are `done` than the limit. -1 is no limit.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn has_round(done: u32, limit: impl Into<i64>) -> bool {
    let limit = limit.into();
    limit == -1 || i64::from(done) < limit
}
