//! Following the edits to a mission's files.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::task::{self, Waker};
use std::time::{Duration, Instant};
use std::{fs, thread};

use pleach::Wake;
use pleach::verify::Rule;
use pleach::xml::load::{LoadedTree, WatchError, Watcher};
use tempfile::TempDir;

use crate::loading::{file, mission};
use crate::reloading::{spelt, with_go};
use crate::stage::{World, registry};

const PATIENCE: Duration = Duration::from_secs(120);

struct Folder(TempDir);

impl Folder {
    fn with(body: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.save(body);
        folder
    }

    fn main(&self) -> PathBuf {
        self.0.path().join("trees/main.xml")
    }

    fn save(&self, body: &str) {
        self.write("trees/main.xml", &file(&spelt(body)));
    }

    fn write(&self, name: &str, text: &str) {
        let [path, draft] = [name, "draft"].map(|name| self.0.path().join(name));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&draft, text).and_then(|()| fs::rename(&draft, &path)).unwrap();
    }
}

/// Updates the tree until the outcome is the `wanted` one. A save may be seen twice, so others are passed over.
fn expect(watcher: &mut Watcher<World>, tree: &mut LoadedTree<World>, wanted: &str) {
    let start = Instant::now();
    while !format!("{:?}", watcher.update(tree)).starts_with(wanted) {
        assert!(start.elapsed() < PATIENCE, "the watcher never gave {wanted}");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_tree_follows_its_file_unless_that_is_broken() {
    let folder = Folder::with("<Sequence>[a:RRRS]</Sequence>");
    let watcher = &mut registry().watch(folder.main()).unwrap();
    let (tree, mut world) = (&mut watcher.mission().tree(), World::default());
    assert_eq!(world.step(tree), "a R");

    folder.save("<Sequence>[a:RRRS]</Seq");
    expect(watcher, tree, "Err(Load");
    assert_eq!(world.step(tree), "a R");

    folder.save("<Sequence>[a:RRRS][b:S]</Sequence>");
    expect(watcher, tree, "Ok(true");
    assert_eq!(world.step(tree), "a R");

    folder.save(r#"<Say text="other"/>"#);
    expect(watcher, tree, "Err(Refused");
    assert!(watcher.is_waiting(tree));
    assert_eq!(world.step(tree), "a b S");
    assert!(watcher.update(tree).unwrap());
    assert_eq!(world.step(tree), "other S");
}

#[test]
fn each_tree_takes_an_edit_once_its_own_key_fits() {
    let folder = Folder::with(r#"<Script code="n += 1"/>"#);
    let watcher = &mut with_go().watch(folder.main()).unwrap();
    let [first, second, third] = &mut [300, 400, 5].map(|n| {
        let mut tree = watcher.mission().tree();
        tree.set("n", n).unwrap();
        tree
    });
    folder.save(r#"<Go goal="{n}"/>"#);
    expect(watcher, first, "Err(Refused");
    assert!(matches!(watcher.update(second), Err(WatchError::Refused(_))));
    assert!(watcher.update(third).unwrap());

    first.set("n", 3).unwrap();
    assert!(watcher.update(first).unwrap());
    assert_eq!(World::default().step(first), "3 R");
    let other = &mut mission("<AlwaysSuccess/>").tree();
    assert!(matches!(watcher.update(other), Err(WatchError::OtherMission)));
}

#[test]
fn files_are_followed_through_folders_that_come_and_go() {
    let folder = Folder::with("[a:S]");
    let watcher = &mut registry().watch(folder.main()).unwrap();
    let (tree, mut world) = (&mut registry().load(folder.main()).unwrap().tree(), World::default());
    assert!(!watcher.update(tree).unwrap());

    fs::remove_dir_all(folder.0.path().join("trees")).unwrap();
    expect(watcher, tree, "Err(Load");
    folder.save("[b:S]");
    expect(watcher, tree, "Ok(true");
    assert_eq!(world.step(tree), "b S");

    let include = r#"<include path="sub/part.xml"/><BehaviorTree"#;
    folder.write(
        "trees/main.xml",
        &file(r#"<SubTree ID="Part"/>"#).replace("<BehaviorTree", include),
    );
    expect(watcher, tree, "Err(Load");
    folder.write("trees/sub/part.xml", "<root");
    expect(watcher, tree, "Err(Load");
    folder.write("trees/sub/part.xml", &file(&spelt("[c:S]")).replace("Main", "Part"));
    expect(watcher, tree, "Ok(true");
    assert_eq!(world.step(tree), "c S");
}

struct Bell(mpsc::Sender<()>);

impl task::Wake for Bell {
    fn wake(self: Arc<Self>) {
        _ = self.0.send(());
    }
}

#[test]
fn a_sleeping_tree_is_woken_for_the_last_sound_save() {
    let folder = Folder::with(r#"<Go goal="9"/>"#);
    let mut watcher = with_go().watch(folder.main()).unwrap();
    let (tree, mut world) = (&mut watcher.mission().tree(), World::default());
    world.step(tree);
    assert_eq!((watcher.update(tree).unwrap(), tree.wake()), (false, Wake::POLL));

    let (bell, rings) = mpsc::channel();
    let watcher = &mut watcher.waking(Waker::from(Arc::new(Bell(bell))));
    assert_eq!(tree.wake(), Wake::NEVER);
    for body in [r#"<Go goal="5"/>"#, "<Go"] {
        folder.save(body);
        rings.recv_timeout(PATIENCE).unwrap();
    }
    assert!(matches!(watcher.update(tree), Err(WatchError::Load(_))));
    rings.recv_timeout(PATIENCE).unwrap();
    assert!(watcher.update(tree).unwrap());
    assert_eq!(world.step(tree), "5 R");
}

#[test]
fn a_save_that_breaks_a_rule_never_runs() {
    let body =
        r#"<Sequence><Play name="holding?" id="a"/><Play name="release" id="b"/></Sequence>"#;
    let folder = Folder::with(body);
    let watcher = registry().watch_files([folder.main()], None, |mission| {
        mission.model().assert(Rule::only_after("release", "holding?"));
        Ok(())
    });
    let watcher = &mut watcher.unwrap();
    let tree = &mut watcher.mission().tree();
    folder.save(&body.replace("Sequence", "Fallback"));
    expect(watcher, tree, "Err(Check");
    assert_eq!(World::default().step(tree), "a b S");
    folder.save(&body.replace("\"b\"", "\"c\""));
    expect(watcher, tree, "Ok(true");
    assert_eq!(World::default().step(tree), "a c S");
}
