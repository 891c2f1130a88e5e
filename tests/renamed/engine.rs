//! A library that depends on pleach under the name `bt`. `.ci/packages` builds it.

#![deny(warnings, missing_docs)]

pub use bt as trees;

/// Private, though a public tree stores it.
#[derive(Clone)]
struct Count;

impl bt::Action<u32> for Count {
    fn tick(&mut self, count: &mut u32) -> bt::Status {
        *count += 1;
        if *count < 2 { bt::Status::Running } else { bt::Status::Success }
    }
}

bt::tree! {
    /// Counts to two, once.
    #[pleach(crate = bt)]
    #[derive(Clone)]
    pub tree CountToTwo(count: &mut u32) {
        Once { run Count }
    }
}

/// Private, and not `Copy`.
#[derive(Clone)]
struct Before(u32);

bt::tree! {
    /// Runs its first child and then its second, and undoes a count that fails.
    #[pleach(crate = bt)]
    #[derive(Clone)]
    pub tree Undoing(count: &mut u32) {
        Resumable {
            Sequence {
                let ref before: Before = Before(*count),
                Finally { Fallback { Child, ForceFailure { do *count = before.0 } }, Child(1) },
            }
        }
    }
}
