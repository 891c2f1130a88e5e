//! Models: rehearsals, rules and their limits. The random trees are in tests/differential.

#![cfg(feature = "verify")]
#![deny(warnings)]

mod assumptions;
mod conditions;
mod exact;
mod keys;
mod languages;
mod limits;
mod meanings;
mod names;
mod places;
mod rehearsal;
mod remarks;
mod replay;
mod robot;
mod rules;
mod scripts;
mod unknowns;
