//! What a part can do, as its user and the rule see it.

use pleach_interpreter::Posture;
use pleach_runtime::Pass;
use pleach_runtime::private::FullStatus;

use super::coarse::coarsen;
use super::monitor::Effect;
use crate::link::Part;
use crate::stage::{Request, StateId};

pub const REQUESTS: [Request; 13] = [
    Request::Tick,
    Request::IsReady,
    Request::Stop(Pass::Halt, false),
    Request::Stop(Pass::Release, false),
    Request::Stop(Pass::Wind, false),
    Request::Stop(Pass::Wait, false),
    Request::Stop(Pass::Halt, true),
    Request::Stop(Pass::Release, true),
    Request::Stop(Pass::Wind, true),
    Request::Stop(Pass::Wait, true),
    Request::Restore,
    Request::Abandon,
    Request::Look,
];

const OUTCOMES: [FullStatus; 4] =
    [FullStatus::Success, FullStatus::Failure, FullStatus::Running, FullStatus::Skipped];

/// Which moves of a table are meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Bound {
    /// All that a state of the row may make.
    Upper,
    /// Some that each state of the row can make. Only a table of [`Detail::Bounds`] has these.
    Lower,
}

/// What a table keeps of a part.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Each series of labels, with its length.
    Runs,
    /// That, and all that is possible from each state.
    States,
    /// Less than that, and more: enough to show that each state can finish, but not that one cannot.
    Bounds,
}

/// All of a move that can be seen from outside.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label {
    pub bound: Bound,
    request: u8,
    outcome: u8,
    pub effect: Effect,
}

impl Label {
    pub fn new(bound: Bound, request: Request, outcome: FullStatus, effect: Effect) -> Self {
        Self {
            bound,
            request: position(&REQUESTS, request),
            outcome: position(&OUTCOMES, outcome),
            effect,
        }
    }

    pub fn outcome(self) -> FullStatus {
        OUTCOMES[usize::from(self.outcome)]
    }
}

fn position<T: PartialEq>(all: &[T], one: T) -> u8 {
    all.iter().position(|it| *it == one).expect("the list is complete") as u8
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub label: Label,
    pub to: StateId,
}

#[derive(Clone)]
pub struct Row {
    pub posture: Posture,
    /// By bound, then in the order of [`REQUESTS`], and then the plainest first.
    pub moves: Vec<Move>,
}

/// The moves of all rows, laid out so that those for one request are found at once.
pub struct Moves {
    all: Vec<Move>,
    /// For each row, bound and request, where its moves begin.
    starts: Vec<u32>,
}

impl Moves {
    pub fn new(rows: &[Row]) -> Self {
        let (mut all, mut starts) = (Vec::new(), Vec::new());
        for (row, id) in rows.iter().zip(0..) {
            for &it in &row.moves {
                let list = Self::list(id, it.label.bound, it.label.request);
                starts.resize(list + 1, all.len() as u32);
                all.push(it);
            }
        }
        starts.resize(Self::list(rows.len() as StateId, Bound::Upper, 0) + 1, all.len() as u32);
        Self { all, starts }
    }

    pub fn of(&self, row: StateId, bound: Bound, request: Request) -> &[Move] {
        let list = Self::list(row, bound, position(&REQUESTS, request));
        &self.all[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    fn list(row: StateId, bound: Bound, request: u8) -> usize {
        (2 * row as usize + bound as usize) * REQUESTS.len() + usize::from(request)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.all[..]) + size_of_val(&self.starts[..])
    }
}

/// A part has a row for each class of its states. The first is that of a part that is as new.
pub struct Table {
    pub postures: Vec<Posture>,
    pub moves: Moves,
    /// The same after [`coarsen`].
    pub coarse: Option<Moves>,
    /// The class of each of the part's own states.
    pub classes: Vec<StateId>,
}

impl Table {
    pub fn new(rows: &[Row], classes: Vec<StateId>) -> Self {
        let postures = rows.iter().map(|row| row.posture).collect();
        let coarse = coarsen(rows).map(|rows| Moves::new(&rows));
        Self { postures, moves: Moves::new(rows), coarse, classes }
    }

    pub fn bytes(&self) -> usize {
        let moves = self.moves.bytes() + self.coarse.as_ref().map_or(0, Moves::bytes);
        moves + size_of_val(&self.postures[..]) + size_of_val(&self.classes[..])
    }

    /// Whether a run of the part can make a difference to the next. A place that its user keeps
    /// is the user's memory.
    pub fn remembers(&self) -> bool {
        self.postures[1..].iter().any(|it| !it.is_running && !it.is_parked)
    }
}

/// Whether a part can be asked this. One that is winding down gets no more ticks, and one that is
/// parked is first restored or abandoned.
pub fn fits(request: Request, posture: Posture, part: &Part) -> bool {
    match request {
        Request::Tick => !posture.is_winding_down() && !posture.is_parked,
        Request::IsReady => true,
        Request::Look => part.listens() && !posture.is_running,
        Request::Stop(_, keeps) => part.is_kept || !keeps,
        Request::Restore => part.is_kept && !posture.is_running,
        Request::Abandon => posture.is_parked,
    }
}

pub fn bytes_of(rows: &[Row]) -> usize {
    rows.iter().map(|row| size_of::<Row>() + row.moves.len() * size_of::<Move>()).sum()
}
