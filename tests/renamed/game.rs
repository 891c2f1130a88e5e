//! A program that has pleach only through `engine`. `.ci/packages` runs it.

#![deny(warnings)]

use engine::trees::{Status, tree};

tree! {
    #[pleach(crate = engine::trees)]
    #[derive(Clone)]
    tree Game(count: &mut u32) {
        Repeat(2) { use engine::CountToTwo }
    }

    #[pleach(crate = engine::trees)]
    #[derive(Clone)]
    tree Level(count: &mut u32) {
        For(bonus: u32 in [100, 200]) {
            use engine::Undoing {
                Sequence { Forget { use engine::CountToTwo }, if bonus == 100 },
                do *count += bonus,
            }
        }
    }
}

fn main() {
    let (mut game, mut count) = (Game::new(), 0);
    let statuses = [(); 3].map(|()| game.tick(&mut count));
    assert_eq!((statuses, count), ([Status::Running, Status::Running, Status::Success], 2));

    let (mut level, mut count) = (Level::new(), 0);
    let counts = [(); 3].map(|()| (level.tick(&mut count), count));
    assert_eq!(counts, [(Status::Running, 1), (Status::Running, 102), (Status::Failure, 302)]);
}
