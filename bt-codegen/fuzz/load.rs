//! Fuzzes loading, ticking, saving and reloading: `cargo +nightly fuzz run load -- -detect_leaks=0`, from
//! `bt-codegen`. The files in `tests/xml/trees` make a good corpus. A zero byte parts a mission from its edit.

#![no_main]

use std::time::Duration;

use pleach::xml::XmlNode;
use pleach::xml::load::Registry;
use pleach::{Action, Status};

#[derive(XmlNode, serde::Serialize, serde::Deserialize)]
struct Play {
    #[input]
    id: Option<String>,
    #[input(default = "S")]
    script: String,
    #[output]
    count: Option<u8>,
    letter: Option<u8>,
}

impl Action<Duration> for Play {
    fn tick(&mut self, now: &mut Duration) -> Status {
        self.count = self.id.as_ref().map(|id| id.len() as u8);
        self.letter = self.script.bytes().cycle().nth(now.as_secs() as usize);
        match self.letter {
            Some(b'S') => Status::Success,
            Some(b'F') => Status::Failure,
            _ => Status::Running,
        }
    }

    fn holds(&self) -> bool {
        self.letter == Some(b'H')
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut nodes = Registry::new();
    nodes.nav2().action::<Play>("Play").key::<i32>("n").constant("RED", 1);
    let (first, second) = text.split_once('\0').unwrap_or((text, text));
    let Ok(mission) = nodes.load_text(first) else { return };
    let mut tree = mission.tree();
    for step in 0..6 {
        if let Some(Ok(edited)) = (step == 2).then(|| nodes.load_text(second)) {
            _ = tree.reload(&edited);
        }
        if step == 4 {
            let save = postcard::to_allocvec(&tree).unwrap();
            tree = tree.mission().restore(&mut postcard::Deserializer::from_bytes(&save)).unwrap();
        }
        _ = (tree.tick(&mut Duration::from_secs(step)), tree.wake(), tree.active_nodes().count());
    }
    tree.halt(&mut Duration::from_secs(6));
    assert!(!tree.is_running());
});
