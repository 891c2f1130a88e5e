//! What holds when a leaf panics, the clock steps back, or a number is as large as it can be.

mod clock;
mod limits;
mod panics;
mod xml_panics;
