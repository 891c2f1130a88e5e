//! Random trees, compiled and loaded.

mod grow;

use std::{env, fs};

use pleach::xml::load::Registry;
use pleach::xml::nav2::{RecoveryNode, RoundRobin};
use pleach::xml::xml_tree;

use crate::stage::{Play, Say, World, compare_with_loaded, steps};

const FILE: &str = "tests/xml/trees/random.xml";

/// With `PLEACH_SEED`, this writes other trees for the next run.
#[test]
fn the_file_has_the_trees_of_its_seed() {
    match env::var("PLEACH_SEED") {
        Ok(seed) => fs::write(FILE, grow::file(seed.parse().unwrap(), 4, 10)).unwrap(),
        Err(_) => {
            assert!(fs::read_to_string(FILE).unwrap().lines().eq(grow::file(1, 4, 10).lines()))
        }
    }
}

macro_rules! compare {
    ($($name:ident $id:literal)*) => {$(
        #[test]
        #[allow(deprecated, reason = "a random tree may be a doubtful one")]
        fn $name() {
            xml_tree! {
                #[derive(Debug, PartialEq, Serialize, Deserialize)]
                tree Random(world: &mut World) from "tests/xml/trees/random.xml" { main = $id }
            }

            let mission = Registry::of::<Random>().load_files([FILE], Some($id)).unwrap();
            assert_eq!(steps(mission.tree(), 24), steps(Random::new(), 24));
            [3, 12].into_iter().for_each(|period| compare_with_loaded(Random::new(), &mission, period, 24));
        }
    )*};
}

compare!(r0 "r0" r1 "r1" r2 "r2" r3 "r3");
