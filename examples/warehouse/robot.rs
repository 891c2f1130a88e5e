//! A simulated robot in one aisle, with the counter at one end.

use std::collections::VecDeque;
use std::fmt::Display;

use pleach::Blackboard;

use crate::planner::Item;

pub const COUNTER: u32 = 0;
pub const DOCK: u32 = 2;
pub const FULL: u32 = 100;
/// Enough to reach the dock from anywhere.
const LOW: u32 = 15;

pub type Board = Blackboard<Robot>;

#[derive(Debug)]
pub struct Order {
    pub id: u32,
    pub items: Vec<&'static str>,
}

#[derive(Default)]
pub struct Robot {
    pub orders: VecDeque<Order>,
    pub position: u32,
    pub battery: u32,
    pub is_charging: bool,
    /// How far the arm is out. The robot must not drive until this is 0.
    pub reach: u32,
    /// The next pick never closes on its item.
    pub gripper_sticks: bool,
    pub tote: Vec<Item>,
    pub story: Vec<String>,
}

impl Robot {
    pub fn new(battery: u32) -> Self {
        let orders = [vec!["bolts", "pump"], vec!["sprocket"], vec!["gasket", "valve"]];
        let orders = (1..).zip(orders).map(|(id, items)| Order { id, items }).collect();
        Self { orders, battery, gripper_sticks: true, ..Self::default() }
    }

    /// Two levels, or the robot would leave the dock as soon as it was above the first.
    pub fn needs_charge(&self) -> bool {
        self.battery < if self.is_charging { FULL } else { LOW }
    }

    pub fn hand_over(&mut self, order: u32) {
        let names = Vec::from_iter(self.tote.drain(..).map(|item| item.name)).join(" and ");
        self.say(format_args!("delivers order {order}: {names}"));
    }

    pub fn turn_down(&mut self, order: u32) {
        self.tote.clear();
        self.say(format_args!("turns down order {order}"));
    }

    pub fn say(&mut self, news: impl Display) {
        self.story.push(format!("at {:2} m, {:3}%: {news}", self.position, self.battery));
    }
}
