//! Editing a mission while it runs.

use std::time::{Duration, Instant};
use std::{fs, thread};

use pleach::xml::load::{LoadedTree, RefusalKind, WatchError, Watcher};

use crate::loading::{file, mission};
use crate::stage::{World, registry};

/// `[a:RS]` stands for a `Play`.
fn spelt(body: &str) -> String {
    body.replace('[', "<Play id=\"")
        .replace(':', "\" script=\"")
        .replace(']', "\"/>")
        .replace("\" script=\"=", ":=")
}

/// Some steps of one mission and then of another, or of the first again after a refusal.
fn edited(
    before: &str,
    ticks: usize,
    after: &str,
    more: usize,
) -> (Result<(), RefusalKind>, String) {
    let (mut tree, mut world) = (mission(&spelt(before)).tree(), World::default());
    (0..ticks).for_each(|_| _ = world.step(&mut tree));
    let outcome = tree.reload(&mission(&spelt(after))).map_err(|refusal| refusal.kind());
    assert_eq!(world.take(), "");
    (outcome, Vec::from_iter((0..more).map(|_| world.step(&mut tree))).join(" | "))
}

#[test]
fn the_running_action_goes_on_between_new_steps() {
    let outcome = edited(
        "<Sequence>[a:S][b:RS]</Sequence>",
        1,
        "<Sequence>[x:S][a:S][b:RS][y:S]</Sequence>",
        2,
    );
    assert_eq!(outcome, (Ok(()), "b y S | x a b R".to_owned()));
}

#[test]
fn after_a_refusal_the_old_mission_goes_on() {
    let before = r#"<Sequence>[a:S][b:RS][c:S]</Sequence>"#;
    for (after, kind) in [
        ("<Sequence>[a:S][c:S]</Sequence>", RefusalKind::Gone),
        ("<Sequence>[a:S][c:S][b:RS]</Sequence>", RefusalKind::Reordered),
        ("<Sequence>[a:S]<Parallel>[b:RS][d:S]</Parallel>[c:S]</Sequence>", RefusalKind::Moved),
        (
            r#"<Sequence>[a:S]<Timeout msec="5">[b:RS]</Timeout>[c:S]</Sequence>"#,
            RefusalKind::MissingState,
        ),
    ] {
        assert_eq!(edited(before, 1, after, 1), (Err(kind), "b c S".to_owned()), "{after}");
    }
}

#[test]
fn deadlines_counts_and_memories_are_kept() {
    let timed = r#"<Sequence><Timeout msec="150">[a:R]</Timeout></Sequence>"#;
    let after = timed.replace("<Sequence>", "<Sequence>[x:S]");
    assert_eq!(edited(timed, 1, &after, 2), (Ok(()), "a R | -a F".to_owned()));

    let counted = r#"<Repeat num_cycles="3">[a:S]</Repeat>"#;
    let after = format!("<Sequence>[x:S]{counted}</Sequence>");
    assert_eq!(edited(counted, 2, &after, 1), (Ok(()), "a S".to_owned()));
    assert_eq!(edited(counted, 1, &counted.replace('3', "1"), 1), (Ok(()), "a S".to_owned()));

    let once = "<Sequence><RunOnce>[a:S]</RunOnce>[b:S]</Sequence>";
    assert_eq!(
        edited(once, 1, &once.replace("[b:S]", "[b:S][c:S]"), 1),
        (Ok(()), "b c S".to_owned())
    );

    let remembering = "<SequenceWithMemory>[a:S][b:FS]</SequenceWithMemory>";
    let after = remembering.replace("[a", "[x:S][a");
    assert_eq!(edited(remembering, 2, &after, 1), (Ok(()), "b S".to_owned()));
}

#[test]
fn a_parallel_takes_a_new_child_and_a_control_keeps_its_turn() {
    let outcome =
        edited("<Parallel>[a:S][b:RRS]</Parallel>", 1, "<Parallel>[a:S][b:RRS][c:S]</Parallel>", 2);
    assert_eq!(outcome, (Ok(()), "b c R | b S".to_owned()));

    let recovery = "<Sequence><RecoveryNode>[a:FS][b:RS]</RecoveryNode></Sequence>";
    let after = recovery.replace("</Sequence>", "[c:S]</Sequence>");
    assert_eq!(edited(recovery, 1, &after, 1), (Ok(()), "b a c S".to_owned()));
}

#[test]
fn an_action_that_holds_still_winds_down() {
    let before = r#"<Sequence><Timeout msec="50">[a:HHHR]</Timeout></Sequence>"#;
    let after = before.replace("<Sequence>", "<Sequence>[x:S]");
    assert_eq!(edited(before, 2, &after, 2), (Ok(()), "a R | a -a F".to_owned()));
}

#[test]
fn keys_move_across_and_convert() {
    let before = r#"<Sequence><Script code="n := 7"/>[a:RS]<Say text="{n}"/></Sequence>"#;
    let after = before.replace(
        "</Sequence>",
        r#"<Script code="n += 0.5"/><Say name="more" text="{n}"/></Sequence>"#,
    );
    assert_eq!(edited(before, 1, &after, 1), (Ok(()), "a 7.000000 7.500000 S".to_owned()));
}

fn next_change(watcher: &mut Watcher<World>, tree: &mut LoadedTree<World>) -> Option<WatchError> {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(120) {
        match watcher.update(tree) {
            Ok(false) => thread::sleep(Duration::from_millis(10)),
            change => return change.err(),
        }
    }
    panic!("the watcher saw no change");
}

#[test]
fn a_tree_follows_its_file_unless_that_is_broken() {
    let folder = tempfile::tempdir().unwrap();
    let [path, draft] = ["mission.xml", "draft"].map(|name| folder.path().join(name));
    let save = |body: &str| {
        fs::write(&draft, file(&spelt(body))).and_then(|()| fs::rename(&draft, &path)).unwrap()
    };
    save("<Sequence>[a:RRRS]</Sequence>");
    let mut watcher = registry().watch(&path).unwrap();
    let (mut tree, mut world) = (watcher.mission().tree(), World::default());
    assert_eq!(world.step(&mut tree), "a R");

    save("<Sequence>[a:RRRS]</Seq");
    assert!(matches!(next_change(&mut watcher, &mut tree), Some(WatchError::Load(_))));
    assert_eq!(world.step(&mut tree), "a R");

    save("<Sequence>[a:RRRS][b:S]</Sequence>");
    assert!(next_change(&mut watcher, &mut tree).is_none());
    assert_eq!(world.step(&mut tree), "a R");

    save(r#"<Say text="other"/>"#);
    assert!(matches!(next_change(&mut watcher, &mut tree), Some(WatchError::Refused(_))));
    assert_eq!(world.step(&mut tree), "a b S");
    assert!(next_change(&mut watcher, &mut tree).is_none());
    assert_eq!(world.step(&mut tree), "other S");
}
