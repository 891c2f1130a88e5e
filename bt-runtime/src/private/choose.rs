//! Choosing by chance and by score.

use core::time::Duration;

/// The child that a draw picks by `weights`. If all are 0, that is past the last, and nothing is drawn.
#[inline]
pub fn pick_weighted(
    weights: impl IntoIterator<Item = u32, IntoIter: ExactSizeIterator + Clone>,
    draw: impl FnOnce() -> u32,
) -> usize {
    let mut weights = weights.into_iter();
    let (none, total) = (weights.len(), weights.clone().map(u64::from).sum::<u64>());
    if total == 0 {
        return none;
    }
    let ticket = ((u128::from(draw()) * u128::from(total)) >> 32) as u64;
    let mut below = 0;
    let is_picked = |weight: u32| {
        below += u64::from(weight);
        ticket < below
    };
    weights.position(is_picked).unwrap_or(none)
}

/// The scores, with 0 for each branch that is not `able` to run.
#[inline]
pub fn rule_out<const N: usize>(scores: [f32; N], able: [bool; N]) -> [f32; N] {
    core::array::from_fn(|index| if able[index] { scores[index] } else { 0.0 })
}

/// The branch that a `Utility` is to run, or past the last for none. `running` marks the present one.
#[inline]
pub fn pick_best(
    scores: impl IntoIterator<Item = f32, IntoIter: ExactSizeIterator>,
    running: impl IntoIterator<Item = bool>,
    margin: f32,
) -> usize {
    let scores = scores.into_iter();
    let (mut best, mut present) = ((scores.len(), 0.0), None);
    for (index, (score, is_running)) in scores.zip(running).enumerate() {
        if score > best.1 {
            best = (index, score);
        }
        if is_running && score > 0.0 {
            present = Some((index, score));
        }
    }
    match present {
        Some((_, score)) if best.1 - score > margin => best.0,
        Some((index, _)) => index,
        None => best.0,
    }
}

/// Scales a draw to `0..total`.
#[inline]
pub fn pick(draw: u32, total: u32) -> u32 {
    ((u64::from(draw) * u64::from(total)) >> 32) as u32
}

/// Scales a draw to `every ± spread`, with the spread capped at the interval.
#[inline]
pub fn jitter(every: Duration, spread: Duration, draw: u32) -> Duration {
    const NANOS_PER_SECOND: u128 = 1_000_000_000;

    if every == Duration::MAX {
        return every;
    }
    let spread = spread.min(every);
    // A duration has 94 bits of nanoseconds, so the product fits.
    let nanos = (spread.as_nanos() * u128::from(draw)) >> 31;
    let shift = match u64::try_from(nanos) {
        Ok(nanos) => Duration::from_nanos(nanos),
        Err(_) => {
            u64::try_from(nanos / NANOS_PER_SECOND).map_or(Duration::MAX, Duration::from_secs)
        }
    };
    (every - spread).saturating_add(shift)
}
