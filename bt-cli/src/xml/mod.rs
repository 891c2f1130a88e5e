//! The commands for BehaviorTree.CPP's XML.

mod scaffold;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use pleach_xml_reader::project::Request;
use pleach_xml_reader::read::{Disk, Mission, missions};
use pleach_xml_reader::report::Severity;
use pleach_xml_reader::survey::{Rigour, Survey};

#[derive(clap::Args)]
pub struct Files {
    /// XML files, or a Groot2 project
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,

    /// The tree at the root, if the files do not say
    #[arg(long, value_name = "ID")]
    main: Option<String>,

    /// A file with a TreeNodesModel, which lists the nodes and their ports
    #[arg(long = "model", value_name = "FILE")]
    models: Vec<PathBuf>,

    /// A key that the program sets or reads, and so is neither a slip nor a constant
    #[arg(long = "key", value_name = "NAME")]
    keys: Vec<String>,

    /// The release of Nav2 whose RoundRobin the files mean
    #[arg(long, value_name = "RELEASE", value_parser = ["humble", "jazzy", "kilted"])]
    nav2: Option<String>,
}

#[derive(clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    files: Files,

    /// Make errors of what goes against the TreeNodesModel
    #[arg(long)]
    strict: bool,
}

impl Files {
    fn missions(&self) -> Vec<Mission> {
        match self.main {
            Some(_) => vec![self.as_one()],
            None => missions(&self.paths, &Disk::Current),
        }
    }

    fn as_one(&self) -> Mission {
        Mission { paths: self.paths.clone(), main: self.main.clone() }
    }

    fn request(&self, Mission { paths, main }: &Mission) -> Request {
        let (models, keys) = (self.models.clone(), self.keys.iter().cloned().collect());
        let (paths, main, always_wraps) = (paths.clone(), main.clone(), self.nav2.is_some());
        Request { paths, main, models, keys, always_wraps, ..Request::default() }
    }
}

pub fn check(CheckArgs { files, strict }: &CheckArgs) -> Result<()> {
    let (missions, rigour) =
        (files.missions(), if *strict { Rigour::Strict } else { Rigour::Checking });
    let survey = |mission| {
        let request = Request { checks_unused: true, ..files.request(mission) };
        Survey::new(&request, &Disk::Current, rigour)
    };
    let surveys = Vec::from_iter(missions.iter().map(survey));
    report(&surveys)?;
    let has_model = surveys.iter().all(|survey| !survey.project.palette.nodes.is_empty());
    ensure!(
        has_model || !strict,
        "`--strict` needs a `TreeNodesModel` that lists the nodes; give one with `--model FILE`"
    );
    Ok(())
}

pub fn scaffold(files: &Files) -> Result<()> {
    let missions = files.missions();
    let survey = |mission| Survey::new(&files.request(mission), &Disk::Current, Rigour::Reading);
    let surveys = Vec::from_iter(missions.iter().map(survey));
    report(&surveys)?;
    let projects = surveys.into_iter().map(|survey| survey.project);
    let module = scaffold::scaffold(
        missions.into_iter().zip(projects).collect(),
        &files.keys,
        files.nav2.as_deref(),
    )?;
    Ok(io::stdout().write_all(module.as_bytes())?)
}

pub fn read(files: &Files) -> Result<Survey> {
    let survey = Survey::new(&files.request(&files.as_one()), &Disk::Current, Rigour::Reading);
    report(std::slice::from_ref(&survey)).map(|()| survey)
}

/// Missions may share files, and so findings. One that is an error in one mission is a warning in
/// another that does not use the tree.
fn report(surveys: &[Survey]) -> Result<()> {
    let mut reports = Vec::from_iter(surveys.iter().flat_map(Survey::reports));
    reports.sort_by_key(|&(severity, _)| severity);
    let mut printed = BTreeSet::new();
    for (severity, text) in reports.iter().filter(|(_, text)| printed.insert(text)) {
        let word = if *severity == Severity::Error { "error" } else { "warning" };
        // A reader that has gone changes nothing about the exit status.
        let _ = writeln!(io::stderr(), "{word}: {text}\n");
    }
    ensure!(!surveys.iter().any(Survey::has_errors), Reported);
    Ok(())
}

/// Mistakes that have been printed already.
#[derive(Debug)]
pub struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("the files have mistakes")
    }
}
