//! `pleach fmt`, as a user runs it.

use std::fs::{self, File};
use std::process::Command;

use tempfile::TempDir;

const UNTIDY: &str = "tree!{tree A(cx:&mut Cx){Once{do cx.go( first,second )}}}\n";
const TIDY: &str =
    "tree! {\n    tree A(cx: &mut Cx) {\n        Once { do cx.go(first, second) }\n    }\n}\n";
const FAULTY: &str = "tree!{ tree B(cx:&mut Cx){ Sequnce{ Yield } } }\n";

struct Project(TempDir);

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The exit code, and what was printed and reported. Standard input is the file `a.rs`.
    fn fmt(&self, arguments: &[&str]) -> (i32, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pleach"));
        command.arg("fmt").args(arguments).current_dir(&self.0);
        let output =
            command.stdin(File::open(self.0.path().join("a.rs")).unwrap()).output().unwrap();
        let [printed, reported] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        (output.status.code().unwrap(), printed, reported)
    }
}

#[test]
fn a_folder_is_checked_and_formatted() {
    let saved_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let project = Project::with(&[
        ("a.rs", UNTIDY),
        ("src/b.rs", &saved_on_windows(UNTIDY)),
        ("notes.md", UNTIDY),
        (".hidden/c.rs", UNTIDY),
        ("target/CACHEDIR.TAG", ""),
        ("target/c.rs", UNTIDY),
    ]);
    let (code, printed, _) = project.fmt(&["--check"]);
    assert_eq!((code, project.read("a.rs").as_str()), (1, UNTIDY));
    assert!(printed.contains("b.rs\n") && printed.contains("+    tree A(cx: &mut Cx) {\n"));

    let quiet = (0, String::new(), String::new());
    assert_eq!(project.fmt(&[]), quiet);
    assert_eq!(project.read("a.rs"), TIDY);
    assert_eq!(project.read("src/b.rs"), saved_on_windows(TIDY));
    assert_eq!(["notes.md", ".hidden/c.rs", "target/c.rs"].map(|it| project.read(it)), [UNTIDY; 3]);
    assert_eq!(project.fmt(&["--check"]), quiet);
}

#[test]
fn the_nearest_settings_hold() {
    let settings = "max_width = 40\nhard_tabs = true";
    let project = Project::with(&[("a.rs", UNTIDY), ("narrow/rustfmt.toml", settings)]);
    let narrow = "tree! {\n\ttree A(cx: &mut Cx) {\n\t\tOnce { do cx.go(first, second) }\n\t}\n}\n";
    assert_eq!([project.fmt(&["--stdin"]).1, project.fmt(&["-"]).1], [TIDY; 2]);
    assert_eq!(project.fmt(&["--stdin", "narrow/src/new.rs"]).1, narrow);

    let project = Project::with(&[("a.rs", UNTIDY), (".rustfmt.toml", "max_width = 39")]);
    let broken = "Once {\n            do cx.go(first, second)\n        }";
    assert!(project.fmt(&["--stdin"]).1.contains(broken));

    let off = Project::with(&[("a.rs", UNTIDY), ("rustfmt.toml", "disable_all_formatting = true")]);
    assert_eq!(off.fmt(&["--stdin"]).1, UNTIDY);
}

#[test]
#[cfg(unix)]
fn a_file_is_replaced_whole_or_not_at_all_and_keeps_its_links_and_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let text = "// Filling.\n".repeat(200) + UNTIDY;
    let project = Project::with(&[("real.txt", &text)]);
    let [real, link] = ["real.txt", "a.rs"].map(|name| project.0.path().join(name));
    symlink(&real, link).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o754)).unwrap();

    let on_a_full_disk = "trap '' XFSZ; ulimit -f 1; exec \"$0\" fmt a.rs";
    let mut shell = Command::new("sh");
    shell.args(["-c", on_a_full_disk, env!("CARGO_BIN_EXE_pleach")]).current_dir(&project.0);
    assert_eq!(shell.output().unwrap().status.code(), Some(1));
    assert_eq!((project.read("a.rs"), fs::read_dir(&project.0).unwrap().count()), (text, 2));

    assert_eq!(project.fmt(&["a.rs"]).0, 0);
    assert!(project.read("real.txt").ends_with(TIDY));
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o754);
}

#[test]
fn rustfmt_formats_the_rest_in_the_edition_of_the_package() {
    let manifest = "[package]\nedition.workspace = true\n[workspace.package]\nedition = '2021'";
    let text = format!("async fn  gen( ){{}}\n{UNTIDY}").replace('\n', "\r\n");
    let project = Project::with(&[("a.rs", &text), ("Cargo.toml", manifest)]);
    let expected = format!("async fn gen() {{}}\n{TIDY}").replace('\n', "\r\n");
    assert_eq!(project.fmt(&["--stdin", "--rustfmt"]), (0, expected, String::new()));

    let (code, printed, reported) =
        Project::with(&[("a.rs", "fn f() { 1 2 }")]).fmt(&["--stdin", "--rustfmt"]);
    assert_eq!((code, printed.as_str()), (1, ""));
    assert!(reported.contains("rustfmt failed"), "{reported}");
}

#[test]
fn a_faulty_tree_gets_one_message_at_the_place_where_it_ends_up() {
    let project = Project::with(&[("a.rs", &[UNTIDY, FAULTY].concat())]);
    let expected = [TIDY, FAULTY].concat();
    for (arguments, expected_code, place) in [
        (["--check", "a.rs"], 1, "error: a.rs:2:28: "),
        (["--stdin", "a.rs"], 0, "warning: a.rs:6:28: "),
        (["--", "a.rs"], 1, "error: a.rs:6:28: "),
    ] {
        let (code, printed, reported) = project.fmt(&arguments);
        assert_eq!((code, reported.lines().count()), (expected_code, 1), "{reported}");
        assert!(reported.starts_with(place) && reported.contains("`Sequence`"), "{reported}");
        assert_eq!(printed == expected, arguments[0] == "--stdin");
    }
    assert_eq!(project.read("a.rs"), expected);
}
