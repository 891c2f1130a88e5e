//! The live server, as its page asks it. `tests/browser` drives the page itself.

mod access;
mod client;
mod clients;
mod following;
mod pausing;
mod restarts;
mod trouble;
