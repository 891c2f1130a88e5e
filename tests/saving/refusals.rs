//! What must never be resumed.

use serde_json::{Value, from_value, json};

use crate::world::{Board, Step, convert, play, trees};

trees! { board:
    Saved { Retry(3) { Parallel { Guard(true) { run Step::new('a', 5) }, use Inner } } }
    OtherKind { Repeat(3) { Parallel { Guard(true) { run Step::new('a', 5) }, use Inner } } }
    OtherNesting { Retry(3) { Parallel { run Step::new('a', 5), Guard(true) { use Inner } } } }
    OtherThreshold { Retry(3) { Parallel(success = 1) { Guard(true) { run Step::new('a', 5) }, use Inner } } }
    OtherAbort { Retry(3) { Parallel { Guard(true, abort = none) { run Step::new('a', 5) }, use Inner } } }
    OtherSubtree { Retry(3) { Parallel { Guard(true) { run Step::new('a', 5) }, use OtherInner } } }
    Inner { Sequence { Success, do board.hum() } }
    OtherInner { Fallback { Failure, do board.hum() } }
}

fn saved() -> Saved {
    let mut tree = Saved::new();
    play(&mut tree, &mut Board::default(), 1);
    tree
}

/// What `saved` was written as in format 1.
fn version_1() -> Value {
    let branches =
        json!([[3, null, { "name": "a", "left": 4 }], [4, null, [[], [2, null, null], []]]]);
    let registers = json!([
        { "Count": 3 }, { "Count": 0 }, { "Count": 0 }, { "Count": 0 },
        { "Wake": [{ "secs": 0, "nanos": 0 }, false] },
    ]);
    let state = json!({ "memory": [[]], "run": [[], [1, null, branches], registers] });
    json!({ "format_version": 1, "shape": "4575299fd3e32faf", "state": state })
}

/// The error from loading format 1 with `value` in the place of what `pointer` names.
#[track_caller]
fn error_with(pointer: &str, value: Value) -> String {
    let mut json = version_1();
    *json.pointer_mut(pointer).unwrap() = value;
    serde_json::from_value::<Saved>(json).unwrap_err().to_string()
}

#[test]
fn another_shape_in_version_1() {
    assert_eq!(from_value::<Saved>(version_1()).unwrap(), saved());
    for error in [
        from_value::<OtherKind>(version_1()).unwrap_err(),
        from_value::<OtherNesting>(version_1()).unwrap_err(),
        from_value::<OtherThreshold>(version_1()).unwrap_err(),
        from_value::<OtherAbort>(version_1()).unwrap_err(),
        from_value::<OtherSubtree>(version_1()).unwrap_err(),
    ] {
        let error = error.to_string();
        assert!(error.starts_with("saved from a tree of another shape than `Other"), "{error}");
    }
}

#[test]
fn an_active_node_that_has_changed() {
    assert_eq!(convert::<Saved>(&saved()), Ok(saved()));
    assert!(convert::<OtherNesting>(&saved()).unwrap().is_running());
    for (error, expected) in [
        (convert::<OtherKind>(&saved()).unwrap_err(), "`Retry(3)` was running, but is gone"),
        (
            convert::<OtherThreshold>(&saved()).unwrap_err(),
            "`Parallel(success = 1)` was running, but has other thresholds",
        ),
        (convert::<OtherAbort>(&saved()).unwrap_err(), "`Guard(true)` was running, but is gone"),
        (convert::<OtherSubtree>(&saved()).unwrap_err(), "`Sequence` was running, but is gone"),
    ] {
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn another_version() {
    let expected = "saved in format version 4, but this release of pleach reads versions 1 to 3";
    assert_eq!(error_with("/format_version", json!(4)), expected);

    let expected = "saved in format version 3, but this release of pleach reads versions 1 and 2";
    let mut board = serde_json::to_value(Board::default()).unwrap();
    board["format_version"] = json!(3);
    assert_eq!(from_value::<Board>(board).unwrap_err().to_string(), expected);
}

#[test]
fn an_impossible_state() {
    for (what, pointer, value) in [
        ("a node that does not exist", "/state/run/1/0", json!(99)),
        ("a node that cannot be stopped at", "/state/run/1/2/0/0", json!(2)),
        ("a node of another lane", "/state/run/1/2/0/0", json!(4)),
        ("an interrupter that is none", "/state/run/1/1", json!(1)),
        ("an interrupter of another lane", "/state/run/1/1", json!(3)),
        ("a `do` that holds", "/state/run/1/2/1/2/1/1", json!(0)),
        ("a lane that finished without a result", "/state/run/1/2/0", json!(null)),
        ("a result from a lane that still runs", "/state/run/2/1", json!({ "Count": 1 })),
        ("no attempt left", "/state/run/2/0", json!({ "Count": 0 })),
        ("a register of another type", "/state/run/2/0", json!({ "Watch": "True" })),
        ("too few registers", "/state/run/2", json!([])),
        ("registers without a running node", "/state/run/1", json!(null)),
    ] {
        assert_eq!(
            error_with(pointer, value),
            "the saved state is impossible for this tree",
            "{what}"
        );
    }
}
