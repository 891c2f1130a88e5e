//! The `@` node.

use pleach::{Children, Control, End, Status, Wake};
use serde::{Deserialize, Serialize};

use super::world::{Stage, status_of};
use super::{Actor, Call, World};
use crate::trees::Style;

super::remote_enum!(SavedStyle for "Style" { Alternate, InOrder, Any, Erratic });

/// `Children`, which is sealed, in a form that the interpreter can implement too.
pub trait Brood {
    fn world(&mut self) -> &mut World;
    fn len(&self) -> usize;
    fn tick(&mut self, index: usize) -> Status;
    fn halt(&mut self, index: usize);
    fn reset(&mut self, index: usize);
    fn wind_down(&mut self, index: usize) -> Status;
    /// Whether the child runs, whether it holds, and whether its parent is being interrupted.
    fn look(&self, index: usize) -> [bool; 3];
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Steer {
    actor: Actor,
    #[serde(with = "SavedStyle")]
    style: Style,
    /// Outlives a run.
    turn: u32,
    at: usize,
    holds: bool,
}

impl Steer {
    pub fn new(key: usize, style: Style, turn: u32) -> Self {
        Self { actor: Actor { key, serial: 0 }, style, turn, at: 0, holds: false }
    }

    pub fn steer(&mut self, brood: &mut dyn Brood, winding: bool) -> Status {
        match self.style {
            Style::Erratic => self.follow_script(brood, winding),
            _ if winding => Status::Running,
            Style::Alternate => brood.tick(self.turn as usize % brood.len()),
            Style::InOrder => loop {
                match brood.tick(self.at) {
                    Status::Success if self.at + 1 < brood.len() => self.at += 1,
                    status => break status,
                }
            },
            Style::Any => (0..brood.len())
                .map(|index| brood.tick(index))
                .find(|status| *status != Status::Running)
                .unwrap_or(Status::Running),
        }
    }

    fn follow_script(&mut self, brood: &mut dyn Brood, winding: bool) -> Status {
        let letter = brood.world().letter(self.actor.key);
        let call = if winding { Call::WindDown } else { Call::Tick };
        brood.world().log(call(self.actor, letter));
        self.holds = letter == 'H';

        let mut orders = brood.world().number(self.actor.key) as usize;
        for _ in 0..(orders % 4).min(2 * brood.len()) {
            orders >>= 8;
            let index = (orders >> 3) % brood.len();
            let saw = match orders % 8 {
                0 if orders & 0x80 == 0 => format!("halt {index}: {:?}", brood.halt(index)),
                0 => format!("halt and reset {index}: {:?}", brood.reset(index)),
                1 | 2 => format!("wind_down {index}: {:?}", brood.wind_down(index)),
                _ => format!("tick {index}: {:?}", brood.tick(index)),
            };
            let state = brood.look(index);
            brood.world().log(Call::Saw(format!("{saw}, then {state:?}")));
        }
        status_of(letter)
    }
}

impl<C: Stage> Control<C> for Steer {
    fn renew(&mut self, new: impl FnOnce() -> Self) {
        if self.actor.key.is_multiple_of(3) {
            self.turn = new().turn;
        }
    }

    fn start(&mut self, cx: &mut C) {
        (self.at, self.holds) = (0, false);
        cx.world().start(&mut self.actor);
    }

    fn tick(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        self.steer(&mut Compiled { cx, children }, false)
    }

    fn end(&mut self, cx: &mut C, how: End) {
        self.turn = self.turn.wrapping_add(1);
        cx.world().log(Call::End { actor: self.actor, how, held: self.holds });
    }

    fn holds(&self) -> bool {
        self.holds
    }

    fn wind_down(&mut self, cx: &mut C, children: &mut impl Children<C>) -> Status {
        self.steer(&mut Compiled { cx, children }, true)
    }

    fn wake(&self) -> Option<Wake> {
        (self.style == Style::Erratic).then_some(Wake::POLL)
    }
}

struct Compiled<'a, C> {
    cx: &'a mut C,
    children: &'a mut dyn Children<C>,
}

impl<C: Stage> Brood for Compiled<'_, C> {
    fn world(&mut self) -> &mut World {
        self.cx.world()
    }

    fn len(&self) -> usize {
        self.children.len()
    }

    fn tick(&mut self, index: usize) -> Status {
        self.children.tick(index, self.cx)
    }

    fn halt(&mut self, index: usize) {
        self.children.halt(index, self.cx);
    }

    fn reset(&mut self, index: usize) {
        self.children.reset(index, self.cx);
    }

    fn wind_down(&mut self, index: usize) -> Status {
        self.children.wind_down(index, self.cx)
    }

    fn look(&self, index: usize) -> [bool; 3] {
        let children = &self.children;
        [children.is_running(index), children.holds(index), children.is_interrupted()]
    }
}
