//! The commands for BehaviorTree.CPP's XML.

mod scaffold;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use pleach_xml_reader::keys::Keys;
use pleach_xml_reader::read::Disk;
use pleach_xml_reader::report::{Reports, Severity};
use pleach_xml_reader::survey::Survey;

#[derive(clap::Args)]
pub struct Files {
    /// XML files, or a Groot2 project
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,

    /// The tree at the root, if the files do not say
    #[arg(long, value_name = "ID")]
    main: Option<String>,
}

pub fn check(files: &Files) -> Result<()> {
    report(&Survey::check(&files.paths, files.main.as_deref(), &Disk::Current))
}

pub fn scaffold(files: &Files) -> Result<()> {
    let project = read(files)?.project;
    let keys = Keys::new(&project.trees, &[], &[], &mut Reports::default());
    let module = scaffold::scaffold(files, &project, &keys.context("there is no tree")?);
    Ok(io::stdout().write_all(module.as_bytes())?)
}

pub fn read(files: &Files) -> Result<Survey> {
    let survey = Survey::read(&files.paths, files.main.as_deref(), &Disk::Current);
    report(&survey).map(|()| survey)
}

fn report(survey: &Survey) -> Result<()> {
    for (severity, text) in survey.reports() {
        let word = if severity == Severity::Error { "error" } else { "warning" };
        // A reader that has gone changes nothing about the exit status.
        let _ = writeln!(io::stderr(), "{word}: {text}\n");
    }
    ensure!(!survey.has_errors(), Reported);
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
