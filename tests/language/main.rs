//! The language as users write it: the Rust around and inside a tree, which random trees leave out.

mod attributes;
mod blackboard;
mod contexts;
mod derives;
mod expressions;
mod fragments;
mod generics;
mod hygiene;
mod logic;
mod matching;
mod ordinary_rust;
mod run_types;
mod subtrees;
mod support;
mod syntax;
mod translations;
mod values;
