//! These tests join a DDS network, so they refuse to run where there is more than loopback.
//! `.ci/ros` runs them in a network namespace.

mod actions;
mod cyclone;
mod fixtures;
mod services;
mod topics;
