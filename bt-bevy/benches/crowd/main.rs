//! The frame time of 100,000 guards, beside a hand-written system.
//!
//! With the arguments `CONTENDER GUARDS FRAMES`, it only runs one contender, counted from 0. That is
//! for counting instructions.

mod contenders;
mod job;
mod race;

fn main() {
    let numbers: Vec<usize> = std::env::args().filter_map(|it| it.parse().ok()).collect();
    if let [contender, guards, frames] = numbers[..] {
        let (_, mut crowd) = contenders::all(guards).swap_remove(contender);
        (0..frames).for_each(|_| crowd.frame());
    } else {
        race::run(contenders::all(race::SIZE));
    }
}
