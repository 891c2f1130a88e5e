use pleach::{Status, logic};

use crate::job::{Job, Machine, machines};
use crate::world::World;

pub const SURVIVOR: Job = Job::new::<Survivor, SurvivorByHand>("logic", "Three rules of `logic!`");

logic! {
    tree Survivor(w: &mut World) {
        Default = "Grenade & [Dive] | Combat | Needs";
        Combat = "Enemy & (IsArmed & [Shoot] | [Flee])";
        Needs = "IsThirsty & !IsArmed & [Drink] | [Wander]";
    }
}

machines!(Survivor);

impl World {
    #[inline]
    fn is_armed(&self) -> bool {
        !self.alarm(0) && !self.alarm(1) && !self.alarm(2)
    }

    #[inline]
    fn is_thirsty(&self) -> bool {
        self.alarm(2) || self.alarm(3)
    }

    #[inline]
    fn dive(&mut self) -> Status {
        self.perform(1)
    }

    #[inline]
    fn shoot(&mut self) -> bool {
        self.grasp()
    }

    #[inline]
    fn flee(&mut self) -> Status {
        self.perform(2)
    }

    #[inline]
    fn drink(&mut self) {
        self.perform(3);
    }

    #[inline]
    fn wander(&mut self) -> Status {
        self.perform(4)
    }
}

/// It has no state, so unlike a tree it cannot say whether it is running.
#[derive(Default)]
struct SurvivorByHand;

impl Machine for SurvivorByHand {
    #[inline]
    fn step(&mut self, w: &mut World) -> Status {
        if w.grenade() {
            w.dive()
        } else if w.enemy() {
            if w.is_armed() { w.shoot().into() } else { w.flee() }
        } else if w.is_thirsty() && !w.is_armed() {
            w.drink();
            Status::Success
        } else {
            w.wander()
        }
    }
}
