//! The command line, a file to a command.
//!
//! Results go to standard output and problems to standard error. The exit code is 0 on success, 1
//! for a problem in the user's files, and 2 for wrong usage.

mod calibrate;
mod check;
mod completions;
mod diff;
mod experiment;
mod export;
mod fmt;
mod force;
mod generate;
mod git_setup;
mod import;
mod junit;
mod lesson;
mod merge;
mod new;
mod new_map;
mod numbers;
mod plan;
mod report;
mod review;
mod roster;
mod run;
mod stdout;
mod targets;
mod terminal;
mod test;
mod trace;
mod why;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use sandtable_model::{DiskError, DocumentKind, MANIFEST_PATH, Project, closest, did_you_mean};

#[cfg(feature = "gui")]
use crate::ui::open as open_window;
use report::Reporter;
use stdout::Stdout;

/// Draw a character's behavior as Behavior Transition Networks, and rehearse it in a 2D sandbox.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
#[command(after_help = "With no command, it opens the window. Each command has its own --help.

Examples:
  sandtable new demo --sample
  sandtable run demo office --seed 7
  sandtable export demo --to html --out book")]
struct Arguments {
    /// The project, the recording or the lesson to open in the window. Without one: the last one, or a copy of the sample.
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    New(new::New),
    Check(check::Check),
    Fmt(fmt::Fmt),
    Run(run::Run),
    Why(why::Why),
    Review(review::Review),
    Lesson(lesson::Lesson),
    Trace(trace::Trace),
    Plan(plan::Plan),
    Roster(roster::Roster),
    Test(test::Test),
    Experiment(experiment::Experiment),
    Targets(targets::Targets),
    Calibrate(calibrate::Calibrate),
    Import(import::Import),
    Generate(generate::Generate),
    Export(export::Export),
    Diff(diff::Diff),
    Merge(merge::Merge),
    GitSetup(git_setup::GitSetup),
    Completions(completions::Completions),
}

/// The exit code that a shell gives a program which a closed pipe has ended.
const CLOSED_PIPE: u8 = 141;

/// Why a command did not succeed.
enum Failure {
    /// The problems have been shown already.
    Reported,
    Message(String),
    Output(io::Error),
    /// A long run was given up with its outcome unknown, as nobody read its output.
    Unread,
}

type Outcome = Result<(), Failure>;

impl From<DiskError> for Failure {
    fn from(error: DiskError) -> Self {
        Self::Message(error.offering("--force"))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub fn main() -> ExitCode {
    refuse_misspelt_command();
    let arguments = Arguments::parse();
    let out = &mut Stdout::new();
    let outcome = match arguments.command {
        Some(Command::New(command)) => command.run(out),
        Some(Command::Check(command)) => command.run(out),
        Some(Command::Fmt(command)) => command.run(out),
        Some(Command::Run(command)) => command.run(out),
        Some(Command::Why(command)) => command.run(out),
        Some(Command::Review(command)) => command.run(out),
        Some(Command::Lesson(command)) => command.run(out),
        Some(Command::Trace(command)) => command.run(out),
        Some(Command::Plan(command)) => command.run(out),
        Some(Command::Roster(command)) => command.run(out),
        Some(Command::Test(command)) => command.run(out),
        Some(Command::Experiment(command)) => command.run(out),
        Some(Command::Targets(command)) => command.run(out),
        Some(Command::Calibrate(command)) => command.run(out),
        Some(Command::Import(command)) => command.run(out),
        Some(Command::Generate(command)) => command.run(out),
        Some(Command::Export(command)) => command.run(out),
        Some(Command::Diff(command)) => command.run(out),
        Some(Command::Merge(command)) => command.run(),
        Some(Command::GitSetup(command)) => command.run(out),
        Some(Command::Completions(command)) => command.run(out),
        None => {
            open_window(arguments.project, &advice_without_a_window()).map_err(Failure::Message)
        }
    };
    match outcome.and_then(|()| Ok(out.flush()?)) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Unread) => return ExitCode::from(CLOSED_PIPE),
        Err(Failure::Output(error)) => {
            report::error(&format!("the output cannot be written: {error}"))
        }
        Err(Failure::Message(message)) => report::error(&message),
        Err(Failure::Reported) => {}
    }
    ExitCode::FAILURE
}

/// Exits on a misspelt command, which clap would take for the project to open.
fn refuse_misspelt_command() {
    let first = std::env::args_os().nth(1).filter(|word| !Path::new(word).exists());
    let Some(word) = first.and_then(|word| word.into_string().ok()) else { return };
    let command = Arguments::command();
    let meant = closest(&word, command.get_subcommands().map(clap::Command::get_name));
    if let Some(meant) = meant.filter(|meant| *meant != word) {
        let message = format!("there is no command or project `{word}`. Did you mean `{meant}`?");
        Arguments::command().error(clap::error::ErrorKind::InvalidSubcommand, message).exit();
    }
}

#[cfg(not(feature = "gui"))]
fn open_window(_: Option<PathBuf>, advice: &str) -> Result<(), String> {
    Err(format!("this Sandtable was built without its window. {advice}"))
}

fn advice_without_a_window() -> String {
    let command = Arguments::command();
    let names: Vec<&str> = command.get_subcommands().map(clap::Command::get_name).collect();
    format!("These commands need none: {}. See `sandtable --help`.", names.join(", "))
}

/// The map, scenario or population of a name, with its path. If its file is unreadable, that has been reported.
fn named<'a, T: DocumentKind + 'a>(
    project: &'a Project,
    kind: &str,
    name: &str,
    if_none: &str,
) -> Result<(&'a str, &'a T), Failure> {
    project.named::<T>(name).ok_or_else(|| {
        if project.unreadable().any(|(stem, _)| stem == name) {
            return Failure::Reported;
        }
        let names: Vec<&str> = project.by_stem::<T>().map(|(name, ..)| name).collect();
        let otherwise = if names.is_empty() {
            if_none.to_owned()
        } else {
            format!("Choose one of: {}.", names.join(", "))
        };
        Failure::Message(format!(
            "there is no {kind} `{name}`. {}",
            did_you_mean(name, names, &otherwise)
        ))
    })
}

/// Reads a project. Without a readable manifest nothing else about it can be trusted.
fn read_project(path: &Path) -> Result<(Project, &Path), Failure> {
    let folder = Project::folder_of(path);
    let project = Project::read(folder)?;
    if let Some(problem) = project.file(MANIFEST_PATH).and_then(|file| file.problem()) {
        Reporter::new(&project, folder).problems([problem]);
        return Err(Failure::Reported);
    }
    Ok((project, folder))
}

/// Compiles a project, with the problems that only the history of its folder shows.
fn compile_with_history(project: &Project, folder: &Path) -> sandtable_compiler::Compiled {
    let mut compiled = crate::worlds::compile(project);
    let versions = crate::review::git::earlier_versions(folder, project);
    sandtable_project::add_outdated_calls(
        &mut compiled,
        project,
        &versions,
        crate::worlds::compile,
    );
    compiled
}

/// Makes one edit of the project in a folder, as the window would, and saves it.
fn edit_project(folder: &Path, edit: sandtable_project::Edit) -> Outcome {
    let failure = |error: &dyn std::fmt::Display| Failure::Message(error.to_string());
    let mut session = sandtable_project::Session::open(folder, crate::worlds::rules)?;
    session.apply(edit).map_err(|refusal| failure(&refusal))?;
    session.save().map_err(|error| failure(&error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_argument_has_help() {
        let program = Arguments::command();
        for command in program.get_subcommands().chain([&program]) {
            for argument in command.get_arguments() {
                let name = command.get_name();
                assert!(argument.get_help().is_some(), "{name}: {}", argument.get_id());
            }
        }
    }
}
