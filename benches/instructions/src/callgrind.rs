//! Runs this program again under callgrind.

use std::error::Error;
use std::process::Command;
use std::{env, fs};

/// The instructions inside `measured`, for each of the `plays` calls of `play`.
///
/// The profiles stay in the folder `callgrind` beside the program, numbered from 1.
pub fn count(
    arguments: impl Iterator<Item = String>,
    plays: usize,
) -> Result<Vec<u64>, Box<dyn Error>> {
    let program = env::current_exe()?;
    let folder = program.with_file_name("callgrind");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir(&folder)?;

    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--callgrind-out-file=play", "--dump-instr=yes"])
        .arg("--toggle-collect=instructions::job::measured*")
        .arg("--dump-after=instructions::job::played*")
        .arg(program)
        .args(arguments)
        .current_dir(&folder)
        .status()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    if !status.success() {
        return Err(format!("valgrind ended with {status}").into());
    }

    let total = |number| {
        let profile = fs::read_to_string(folder.join(format!("play.{number}")))?;
        let total = profile.lines().find_map(|line| line.strip_prefix("totals: "));
        match total.map(str::parse).transpose()? {
            None | Some(0) => Err(format!("callgrind counted nothing in play {number}").into()),
            Some(total) => Ok(total),
        }
    };
    (1..=plays).map(total).collect()
}
