//! A robot on a grid, with what it knows of the grid.

use std::collections::{HashMap, HashSet, VecDeque};
use std::iter;
use std::time::Duration;

use pleach::Clock;
use pleach::drive::Driven;

/// Column and row.
pub type Cell = (i32, i32);

#[derive(Clone, Copy, Debug)]
pub enum Costmap {
    /// What the controller steers by.
    Local,
    /// What the planner plans by.
    Global,
}

#[derive(Default)]
pub struct Robot {
    pub now: Duration,
    pub position: Cell,
    pub came_from: Cell,
    pub goal: Cell,
    pub step_time: Duration,
    pub planner_failed: bool,
    pub controller_failed: bool,
    pub trolley_is_there: bool,
    pub story: String,
    floor: HashSet<Cell>,
    trolley: Cell,
    /// The obstacles seen, by `Costmap`. They stay until they are cleared.
    marks: [HashSet<Cell>; 2],
    path: Vec<Cell>,
}

impl Robot {
    pub fn new(map: &[&str]) -> Self {
        let mut robot = Self::default();
        for (row, line) in (0..).zip(map) {
            for (column, symbol) in (0..).zip(line.chars()) {
                let cell = (column, row);
                match symbol {
                    '#' => continue,
                    'S' => (robot.position, robot.came_from) = (cell, cell),
                    'G' => robot.goal = cell,
                    'T' => robot.trolley = cell,
                    _ => {}
                }
                robot.floor.insert(cell);
            }
        }
        robot
    }

    pub fn say(&mut self, what: &str) {
        let (column, row) = self.position;
        self.story += &format!("{:04.1} s at {column:2},{row}: {what}\n", self.now.as_secs_f32());
    }

    /// The sensor sees only the cells next to the robot.
    pub fn scan(&mut self) {
        if self.trolley_is_there && neighbours(self.position).contains(&self.trolley) {
            for marks in &mut self.marks {
                marks.insert(self.trolley);
            }
        }
    }

    pub fn clear(&mut self, costmap: Costmap) {
        self.say(&format!("clears the {costmap:?} costmap").to_lowercase());
        self.marks[costmap as usize].clear();
        self.scan();
    }

    pub fn select_controller(&mut self) {
        self.step_time = Duration::from_millis(if self.goal_is_nearby() { 500 } else { 300 });
    }

    pub fn goal_was_updated(&self) -> bool {
        self.path.last().is_some_and(|&end| end != self.goal)
    }

    pub fn goal_is_nearby(&self) -> bool {
        self.path_ahead().is_some_and(|ahead| ahead.len() <= 4)
    }

    pub fn truncate_path(&mut self) -> Option<()> {
        self.path = self.path_ahead()?.to_vec();
        Some(())
    }

    pub fn path_is_valid(&self) -> bool {
        self.path.iter().all(|&cell| self.is_free(cell, Costmap::Global))
    }

    /// Searches outwards from the goal, so that each cell learns its next step towards it.
    pub fn plan(&mut self) -> bool {
        let mut onward = HashMap::from([(self.goal, None)]);
        let mut frontier = VecDeque::from([self.goal]);
        while let Some(cell) = frontier.pop_front() {
            for neighbour in neighbours(cell) {
                if self.is_free(neighbour, Costmap::Global) && !onward.contains_key(&neighbour) {
                    onward.insert(neighbour, Some(cell));
                    frontier.push_back(neighbour);
                }
            }
        }
        if !onward.contains_key(&self.position) {
            self.say("finds no path");
            return false;
        }
        self.path = iter::successors(Some(self.position), |cell| onward[cell]).collect();
        self.say(&format!("plans {} steps", self.path.len() - 1));
        true
    }

    pub fn next_free_cell(&self) -> Option<Cell> {
        self.path_ahead()?.get(1).copied().filter(|&cell| self.is_free(cell, Costmap::Local))
    }

    pub fn move_to(&mut self, cell: Cell) {
        (self.came_from, self.position) = (self.position, cell);
    }

    /// The path from the robot's own cell on, if it is on the path.
    fn path_ahead(&self) -> Option<&[Cell]> {
        let here = self.path.iter().position(|&cell| cell == self.position)?;
        Some(&self.path[here..])
    }

    fn is_free(&self, cell: Cell, costmap: Costmap) -> bool {
        self.floor.contains(&cell) && !self.marks[costmap as usize].contains(&cell)
    }
}

fn neighbours((column, row): Cell) -> [Cell; 4] {
    [(column + 1, row), (column, row + 1), (column - 1, row), (column, row - 1)]
}

impl Clock for Robot {
    fn now(&self) -> Duration {
        self.now
    }
}

impl Driven for Robot {
    fn advance(&mut self, elapsed: Duration) {
        self.now += elapsed;
    }

    fn time(&self) -> Option<Duration> {
        Some(self.now)
    }
}
