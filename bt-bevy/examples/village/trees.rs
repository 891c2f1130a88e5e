//! What everyone in the village has in mind.

use bevy_ecs::prelude::*;
use pleach::{Clock, Wake, tree};
use pleach_bevy::{Agent, Task};

use crate::game::{
    Attack, BARRACKS, Chronicle, FOREST, Hit, Howl, PASTURE, Position, WalkTo, Wool,
};

tree! {
    /// What all guards share. Its child is their way of fighting.
    #[derive(Serialize, Deserialize)]
    pub tree Brain(agent: &mut Agent<'_>, gate: f32) {
        Forever {
            Fallback {
                "defend": On(Howl(wolf: Entity) in agent.events(), wake = Wake::ON_CHANGE) {
                    Sequence {
                        do tell(agent, "hears the wolf"),
                        While(is_among_the_sheep(agent, wolf)) { Child(0, wolf) },
                        do tell(agent, "goes back on patrol"),
                    }
                },
                "patrol": Sequence {
                    run Task::new(WalkTo(gate)),
                    Random {
                        3 => Wait(2s),
                        1 => Wait(5s),
                    },
                    run Task::new(WalkTo(BARRACKS)),
                },
            }
        }
    }

    #[derive(Serialize, Deserialize)]
    pub tree Swordsman(agent: &mut Agent<'_>, gate: f32) {
        use Brain(gate) { |wolf: Entity| use Charge(wolf) }
    }

    #[derive(Serialize, Deserialize)]
    pub tree Archer(agent: &mut Agent<'_>, gate: f32) {
        use Brain(gate) { |wolf: Entity| use Shoot(wolf) }
    }

    #[derive(Serialize, Deserialize)]
    pub tree Charge(agent: &mut Agent<'_>, target: Entity) {
        Sequence {
            run Task::new(WalkTo(PASTURE)),
            "swing": run Task::new(Attack { target, seconds_left: 0.8 }).holding(),
            Wait(1s),
        }
    }

    #[derive(Serialize, Deserialize)]
    pub tree Shoot(agent: &mut Agent<'_>, target: Entity) {
        Sequence {
            "draw": run Task::new(Attack { target, seconds_left: 1.5 }),
            "find an arrow": Random {
                1 => Wait(3s),
                1 => Wait(4s),
            },
        }
    }

    #[derive(Serialize, Deserialize)]
    pub tree Wolf(agent: &mut Agent<'_>) {
        Sequence {
            Wait(10s),
            run Task::new(WalkTo(PASTURE)),
            do howl(agent),
            Repeat(7) {
                Fallback {
                    On(hit: Hit in agent.events(), wake = Wake::ON_CHANGE) {
                        do tell(agent, &format!("is hit by {}", name(agent, hit.by)))
                    },
                    "eat": Running,
                }
            },
            do tell(agent, "runs off"),
            run Task::new(WalkTo(FOREST)),
            do agent.despawn(),
        }
    }

    /// Needs nothing but its own entity, so the flock is ticked in parallel.
    #[derive(Serialize, Deserialize)]
    pub tree Sheep(wool: &mut Agent<'_, &'static mut Wool>) {
        Loop {
            Random {
                3 => Wait(5s),
                1 => Wait(20s),
            },
            do wool.0 += 1,
        }
    }
}

fn is_among_the_sheep(agent: &Agent<'_>, wolf: Entity) -> bool {
    agent.get_on::<Position>(wolf).is_some_and(|position| position.0 < PASTURE + 1.0)
}

fn howl(agent: &mut Agent<'_>) {
    tell(agent, "howls among the sheep");
    let howl = Howl(agent.entity());
    agent.commands().write_message(howl);
}

fn name<'a>(agent: &'a Agent<'_>, entity: Entity) -> &'a str {
    agent.get_on::<Name>(entity).map_or("someone", Name::as_str)
}

fn tell(agent: &mut Agent<'_>, deed: &str) {
    let (now, name) = (agent.now().as_secs_f32(), name(agent, agent.entity()));
    let line = format!("{now:5.1}s  {name} {deed}");
    agent.resource_mut::<Chronicle>().0.push(line);
}
