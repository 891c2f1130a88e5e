#!/usr/bin/env python3
"""Times rustc on large trees of several shapes, and a clean build of a small user's crate."""
import argparse
import resource
import subprocess
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent

PROGRAM = """
use pleach::{Action, Status};
use std::hint::black_box;

pub struct World(u32);
pub struct Work(u32);

impl Action<World> for Work {
    fn tick(&mut self, world: &mut World) -> Status {
        world.0 = world.0.wrapping_add(self.0);
        black_box(Status::Success)
    }
}

%s

fn main() {
    let mut tree = Big::new();
    black_box(&mut tree).tick(black_box(&mut World(1)));
    black_box(&mut tree).halt(black_box(&mut World(1)));
}
"""


TREE = "pleach::tree! { tree Big(world: &mut World) { %s } }"

XML_TREE = """
#[derive(pleach::xml::XmlNode)]
pub struct Add { #[input] amount: u32, #[output] total: Option<u32> }

impl Action<World> for Add {
    fn tick(&mut self, world: &mut World) -> Status {
        self.total = Some(self.amount);
        Work(self.amount).tick(world)
    }
}

pleach::xml::xml_tree! { #[allow(deprecated)] tree Big(world: &mut World) from "trees.xml" { main = "Big" } }
"""


def leaves(start, count):
    forms = ["run Work({})", "if world.0 != {}", "do world.0 ^= {}", "run Work({})"]
    return ",\n".join(forms[index % 4].format(index) for index in range(start, start + count))


def nested(count, kinds):
    """Ten leaves on each level."""
    tree = leaves(0, 10)
    for level in range(1, count // 10):
        tree = f"{leaves(level * 10, 10)}, {kinds[level % len(kinds)]} {{ {tree} }}"
    return f"Sequence {{ {tree} }}"


def grouped(count, outer, inner):
    groups = ",\n".join(f"{inner} {{ {leaves(start, 4)} }}" for start in range(0, count, 4))
    return f"{outer} {{ {groups} }}"


def guarded(count, outer, branch):
    """A branch for every ten leaves."""
    branches = (branch.format(f"world.0 > {start}", f"Sequence {{ {leaves(start, 10)} }}") for start in range(0, count, 10))
    return f"{outer} {{ {', '.join(branches)}, Running }}"


def subtrees(count):
    """A subtree for every ten leaves, in the same `tree!`. The text closes one tree and leaves the last open."""
    starts = range(0, count, 10)
    uses = ", ".join(f"use Part{start}" for start in starts)
    parts = "".join(f" }} tree Part{start}(world: &mut World) {{ Sequence {{ {leaves(start, 10)} }}" for start in starts)
    return f"Sequence {{ {uses} }}{parts}"


def xml_leaves(start, count):
    forms = ['<Add amount="{}" total="{{total}}"/>', '<Add amount="{{total}}"/>', '<ScriptCondition code="total != {}"/>']
    return "".join(forms[(index - start) % 3].format(index) for index in range(start, start + count))


def xml_groups(count, group):
    """A group for every ten leaves, in a file that also has the subtree `Ten`."""
    groups = "\n".join(group(start) for start in range(0, count, 10))
    trees = {"Big": f"<Fallback>{groups}</Fallback>", "Ten": f"<Sequence>{xml_leaves(0, 10)}</Sequence>"}
    elements = "".join(f'<BehaviorTree ID="{name}">{root}</BehaviorTree>' for name, root in trees.items())
    return f'<root BTCPP_format="4">{elements}</root>'


SHAPES = {
    "wide": lambda count: f"Sequence {{ {leaves(0, count)} }}",
    "deep": lambda count: nested(count, ["Sequence", "Fallback"]),
    "reactive": lambda count: grouped(count, "ReactiveFallback", "ReactiveSequence"),
    "wide reactive": lambda count: f"ReactiveSequence {{ {leaves(0, count)} }}",
    "deep reactive": lambda count: nested(count, ["ReactiveSequence", "ReactiveFallback"]),
    "watching": lambda count: "Fallback {{ {}, Running }}".format(
        ",\n".join(f"Guard(world.0 > {index}, abort = both) {{ run Work({index}) }}" for index in range(count))),
    "parallel": lambda count: grouped(count, "Sequence", "Parallel"),
    "guards": lambda count: guarded(count, "Fallback", "Guard({}, abort = both) {{ {} }}"),
    "reactive guards": lambda count: guarded(count, "ReactiveFallback", "ReactiveSequence {{ if {}, {} }}"),
    "subtrees": subtrees,
    "xml": lambda count: xml_groups(count, lambda start: f"<Sequence>{xml_leaves(start, 10)}</Sequence>"),
    "xml subtrees": lambda count: xml_groups(count, lambda _: '<SubTree ID="Ten"/>'),
}

PROFILES = {"debug": [], "release": ["--release"]}


def build(crate, tree, *flags):
    """Processor seconds, which other work on the machine disturbs less than it does the clock."""
    if tree.startswith("<"):
        (crate / "trees.xml").write_text(tree)
        (crate / "src/main.rs").write_text(PROGRAM % XML_TREE)
        flags = [*flags, "--features", "pleach/xml"]
    else:
        (crate / "src/main.rs").write_text(PROGRAM % (TREE % tree))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["cargo", "build", "--quiet", *flags], cwd=crate, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def user_of(project, crate):
    (crate / "src").mkdir(parents=True)
    (crate / "Cargo.toml").write_text(
        f'[package]\nname = "big"\nedition = "2024"\n[dependencies]\npleach.path = "{project}"\n'
        "[profile.dev]\nincremental = false\n")
    return crate


def export(revision, folder):
    folder.mkdir()
    archive = subprocess.run(["git", "archive", revision], cwd=PROJECT, check=True, stdout=subprocess.PIPE)
    subprocess.run(["tar", "-x"], cwd=folder, check=True, input=archive.stdout)
    return folder


def report(name, profile, crates, tree):
    ours, *others = (build(crate, tree, *PROFILES[profile]) for crate in crates)
    beside = "".join(f", against {theirs:6.1f} s: {ours / theirs:.2f}x" for theirs in others)
    print(f"{name:30}{profile:8}{ours:6.1f} s{beside}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"some of: {', '.join(SHAPES)}")
    parser.add_argument("--leaves", type=int, action="append", help="may be repeated (default: 200 and 2000)")
    parser.add_argument("--profile", choices=PROFILES, help="(default: both)")
    parser.add_argument("--against", metavar="REVISION", help="also build each with this git revision of pleach")
    options = parser.parse_args()
    for shape in set(options.shapes) - set(SHAPES):
        parser.error(f"there is no shape {shape!r}; the shapes are {', '.join(SHAPES)}")

    with tempfile.TemporaryDirectory() as folder:
        projects = [PROJECT] + ([export(options.against, Path(folder, "other"))] if options.against else [])
        crates = [user_of(project, Path(folder, f"user{index}")) for index, project in enumerate(projects)]
        for profile in [options.profile] if options.profile else PROFILES:
            report("clean build", profile, crates, SHAPES["wide"](12))
            for shape in options.shapes or SHAPES:
                # The first tree from XML would otherwise pay for building that feature.
                for crate in crates:
                    build(crate, SHAPES[shape](10), *PROFILES[profile])
                for count in options.leaves or (200, 2000):
                    report(f"{shape}, {count} leaves", profile, crates, SHAPES[shape](count))


if __name__ == "__main__":
    main()
