//! A generated frame must have the line of its node. Built with debug information by `.ci/packages`.

use std::backtrace::Backtrace;

use engine::trees::{Action, Status, tree};

struct Trace;

impl Action<String> for Trace {
    fn tick(&mut self, frames: &mut String) -> Status {
        *frames = Backtrace::force_capture().to_string();
        Status::Success
    }
}

const START: u32 = line!();
tree! {
    #[pleach(crate = engine::trees)]
    tree Traced(frames: &mut String) {
        Sequence {
            if frames.is_empty(),
            run Trace,
        }
    }
}

fn main() {
    let mut frames = String::new();
    assert_eq!(Traced::new().tick(&mut frames), Status::Success);
    let has_line = |offset| frames.contains(&format!("{}:{}:", file!(), START + offset));
    assert!(has_line(4) && has_line(6), "{frames}");
}
