//! Leaves that follow a script and keep a log.

use std::collections::HashMap;
use std::mem;

use pleach::{Action, Blackboard, End, Status};

pub type Board = Blackboard<Stage>;

#[derive(Default)]
pub struct Stage {
    scripts: HashMap<char, &'static str>,
    log: String,
}

/// Each script has a letter for each tick of its leaf: `S`, `F` or `R`. The last repeats.
pub fn stage<const N: usize>(scripts: [(char, &'static str); N]) -> Board {
    Board::new(Stage { scripts: scripts.into(), log: String::new() })
}

/// Logs its name when it is ticked, and `-` and its name when it is halted.
pub struct Play(pub char);

impl Action<Board> for Play {
    fn tick(&mut self, board: &mut Board) -> Status {
        board.log.push(self.0);
        let script = board.scripts.entry(self.0).or_insert("S");
        let (next, rest) = script.split_at(1);
        *script = if rest.is_empty() { next } else { rest };
        match next {
            "S" => Status::Success,
            "F" => Status::Failure,
            _ => Status::Running,
        }
    }

    fn end(&mut self, board: &mut Board, how: End) {
        if how == End::Halted {
            board.log.extend(['-', self.0]);
        }
    }
}

/// Ticks `count` times, and gives the log and the status of each tick, as in `ab:R b:S`.
pub fn ticks(tree: &mut impl Action<Board>, board: &mut Board, count: usize) -> String {
    let tick = |_| {
        let status = format!("{:?}", tree.tick(board));
        format!("{}:{}", mem::take(&mut board.log), &status[..1])
    };
    (0..count).map(tick).collect::<Vec<_>>().join(" ")
}
