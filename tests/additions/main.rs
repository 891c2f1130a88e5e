//! Bindings, choices, memory, clean-up and handed children: each rule as one small tree and the
//! calls that it must make.

mod children;
mod choices;
mod events;
mod finally;
mod guards;
mod lets;
mod loops;
mod memory;
mod resumable;
#[path = "../rules/rig.rs"]
mod rig;
mod support;
mod uninterruptible;
