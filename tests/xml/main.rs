//! `xml_tree!`, on the files in `trees/`.

mod control;
mod holding;
mod keys;
mod loading;
mod models;
mod nav2;
mod ports;
mod random;
mod registries;
mod reloading;
mod restoring;
mod saving;
#[rustfmt::skip]
#[allow(dead_code)]
mod scaffolded;
mod scripts;
mod stage;
mod trees;
mod upgrade;
mod values;
mod watching;
