//! A world that writes down what is done to it.

use std::time::Duration;

use pleach::save::{OrRestart, RefusalKind};
use pleach::{Action, Blackboard, Children, Control, End, Status, Tree};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub alarm: bool,
    pub log: String,
}

pub type Board = Blackboard<World>;

impl World {
    pub fn note(&mut self, what: impl std::fmt::Display) {
        self.log += &format!("{what} ");
    }

    pub fn is_alarmed(&self) -> bool {
        self.alarm
    }

    pub fn hum(&mut self) -> Status {
        self.note("hum");
        Status::Running
    }
}

/// Takes `left` ticks, and holds throughout if its name is a capital.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    name: char,
    left: u32,
}

impl Step {
    pub fn new(name: char, left: u32) -> Self {
        Self { name, left }
    }
}

impl Action<Board> for Step {
    fn tick(&mut self, board: &mut Board) -> Status {
        self.left -= 1;
        board.note(self.name);
        if self.left == 0 { Status::Success } else { Status::Running }
    }

    fn end(&mut self, board: &mut Board, how: End) {
        board.note(format_args!("{}:{how:?}", self.name));
    }

    fn holds(&self) -> bool {
        self.name.is_uppercase()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternate(usize);

impl Alternate {
    pub fn new() -> Self {
        Self(0)
    }
}

impl<C> Control<C> for Alternate {
    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        children.tick(self.0 % children.len(), cx)
    }

    fn end(&mut self, _: &mut C, _: End) {
        self.0 += 1;
    }
}

/// Ticks every 100 ms, and gives what was done.
pub fn play(tree: &mut impl Action<Board>, board: &mut Board, ticks: usize) -> String {
    for _ in 0..ticks {
        let status = tree.tick(board);
        board.note(if status == Status::Running { "|".to_owned() } else { format!("{status:?}") });
        board.advance(Duration::from_millis(100));
    }
    std::mem::take(&mut board.log).trim_end().to_owned()
}

/// Saves as one type and loads as another, in both formats, which must agree.
pub fn convert<T: DeserializeOwned + PartialEq + std::fmt::Debug>(
    saved: &impl Serialize,
) -> Result<T, String> {
    let json = serde_json::from_str(&serde_json::to_string(saved).unwrap());
    let compact = postcard::from_bytes::<T>(&postcard::to_allocvec(saved).unwrap());
    assert_eq!(json.as_ref().ok(), compact.as_ref().ok());
    json.map_err(|error| error.to_string())
}

/// Follows a script: `t` ticks, `w` winds down, `h` halts, and `a` raises or ends the alarm.
fn follow(tree: &mut impl Tree<Board>, board: &mut Board, script: &str) -> String {
    let mut story = Vec::new();
    for step in script.chars() {
        match step {
            't' => story.push(play(tree, board, 1)),
            'w' => _ = tree.wind_down(board),
            'h' => tree.halt(board),
            _ => board.edit().alarm ^= true,
        }
    }
    story.push(std::mem::take(&mut board.log));
    story.join(" ").trim_end().to_owned()
}

/// Saves `old` after the first script. Gives why it is refused, and what `OrRestart` does in the second.
pub fn sequel<T: Tree<Board>>(
    mut old: impl Tree<Board> + Serialize,
    [before, after]: [&str; 2],
) -> (Option<RefusalKind>, String)
where
    OrRestart<T>: DeserializeOwned,
{
    let mut board = Board::default();
    follow(&mut old, &mut board, before);
    let mut new: OrRestart<T> =
        serde_json::from_str(&serde_json::to_string(&old).unwrap()).unwrap();
    (new.refusal().map(|it| it.kind()), follow(&mut new.tree, &mut board, after))
}

/// A test for each patch: the old tree and its script, the new tree and its script, and the `sequel`.
macro_rules! patches {
    ($board:ident: $($name:ident {
        { $($old:tt)* } $before:literal { $($new:tt)* } $after:literal => $($kind:ident)? $story:literal
    })*) => {$(
        #[test]
        fn $name() {
            pleach::tree! {
                #[derive(Serialize)]
                tree Old($board: &mut Board) { $($old)* }

                #[derive(Deserialize)]
                tree New($board: &mut Board) { $($new)* }
            }
            let (refusal, story) = $crate::world::sequel::<New>(Old::new(), [$before, $after]);
            let expected = None$(.or(Some(pleach::save::RefusalKind::$kind)))?;
            assert_eq!((refusal, story.as_str()), (expected, $story));
        }
    )*};
}

/// Trees that differ in their root alone.
macro_rules! trees {
    ($board:ident: $($name:ident { $($root:tt)* })*) => {
        pleach::tree! {$(
            #[derive(Debug, PartialEq, Serialize, Deserialize)]
            pub tree $name($board: &mut Board) { $($root)* }
        )*}
    };
}

pub(crate) use {patches, trees};
