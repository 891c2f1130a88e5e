//! The action of every `run` leaf.

use std::time::Duration;

use pleach::{Action, End, Produces, Status, Wake};
use serde::{Deserialize, Serialize};

use super::world::{Stage, status_of};
use super::{Actor, Bound, Call, TIME_GRAIN, World};
use crate::trees::Pace;

super::remote_enum!(SavedPace for "Pace" { Ticks, Clock, Changes });

/// Stands for the letter once the value has been taken.
const TAKEN: char = 'T';

/// Takes the next letter of its script whenever its pace says so, and between those moments does
/// nothing. So its `wake` is truthful.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Leaf {
    actor: Actor,
    #[serde(with = "SavedPace")]
    pace: Pace,
    letter: char,
    /// The call that took the letter: whether it was `wind_down`, and its epoch.
    taken: Option<(bool, usize)>,
    next: Duration,
}

impl Leaf {
    pub fn new(world: &World, key: usize, pace: Pace) -> Self {
        world.log(Call::Build(key));
        let actor = Actor { key, serial: 0 };
        Self { actor, pace, letter: 'R', taken: None, next: Duration::ZERO }
    }

    fn advance(&mut self, world: &mut World, winding: bool) -> Status {
        let is_due = match (self.taken, self.pace) {
            (None, _) | (_, Pace::Ticks) => true,
            // Like a vehicle that starts to brake, it reacts as soon as it is asked to stop.
            (Some((false, _)), _) if winding => true,
            (_, Pace::Clock) => world.now >= self.next,
            (Some((_, epoch)), Pace::Changes) => world.epoch != epoch,
        };
        if is_due {
            self.letter = world.letter(self.actor.key);
            self.taken = Some((winding, world.epoch));
            self.next = world.now + TIME_GRAIN * (3 + self.actor.key as u32 % 5);
        }
        let call = if winding { Call::WindDown } else { Call::Tick };
        world.log(call(self.actor, self.letter));
        status_of(self.letter)
    }
}

impl<C: Stage> Action<C> for Leaf {
    fn start(&mut self, cx: &mut C) {
        cx.world().start(&mut self.actor);
    }

    fn tick(&mut self, cx: &mut C) -> Status {
        self.advance(cx.world(), false)
    }

    fn end(&mut self, cx: &mut C, how: End) {
        let world = cx.world();
        if self.letter == TAKEN {
            world.log(Call::Taken(self.actor));
        }
        world.log(Call::End { actor: self.actor, how, held: self.letter == 'H' });
    }

    fn holds(&self) -> bool {
        self.letter == 'H'
    }

    fn wind_down(&mut self, cx: &mut C) -> Status {
        self.advance(cx.world(), true)
    }

    fn wake(&self) -> Wake {
        match self.pace {
            Pace::Ticks => Wake::POLL,
            Pace::Clock => Wake::at(self.next),
            Pace::Changes => Wake::ON_CHANGE,
        }
    }
}

/// Now and then nothing, or what the pattern `Some(..)` refuses.
impl<T: Bound> Produces<Option<T>> for Leaf {
    fn take(&mut self) -> Option<Option<T>> {
        assert_eq!(std::mem::replace(&mut self.letter, TAKEN), 'S', "`take` follows a success");
        match self.actor.serial % 10 {
            8 => None,
            9 => Some(None),
            number => Some(Some(T::make(self.actor.key, number as u32 % 4))),
        }
    }
}
