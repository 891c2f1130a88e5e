//! A motorised gate on Embassy, with no allocator. It opens for a button and closes by itself. If a
//! light beam is broken while it closes, it opens again, and after three tries it sounds an alarm.
//!
//! ```text
//! rustup target add thumbv7em-none-eabihf
//! cargo run --release                  # the tree, in QEMU
//! cargo run --release --bin plain      # the same without pleach
//! cargo run --release --bin recorded -- -serial file:gate.bin
//! pleach view gate.bin
//! ```

#![no_std]

pub mod board;
pub mod system;
pub mod tree;
