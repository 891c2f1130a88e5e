/// Lends `length` copies of `blank` on the stack. Gives `None` for more than 32,768.
pub(super) fn with_room<T: Copy, R>(
    length: usize,
    blank: T,
    work: impl FnOnce(&mut [T]) -> R,
) -> Option<R> {
    /// Not inlined, so that only the size that is chosen takes stack.
    #[inline(never)]
    fn lend<T: Copy, const N: usize>(blank: T, work: &mut dyn FnMut(&mut [T])) {
        work(&mut [blank; N]);
    }

    macro_rules! smallest {
        ($($size:literal)*) => {
            match length.next_power_of_two().max(16) {
                $($size => lend::<T, $size>,)*
                _ => return None,
            }
        };
    }
    let lend = smallest!(16 32 64 128 256 512 1024 2048 4096 8192 16384 32768);
    let (mut work, mut result) = (Some(work), None);
    lend(blank, &mut |room| result = work.take().map(|work| work(&mut room[..length])));
    result
}
