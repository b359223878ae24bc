use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use sandtable_lab::Batch;
use sandtable_model::{Output, Project, counted, test};
use serde_json::{Value, json};

use super::force::Force;
use super::{Failure, Outcome, numbers, read_project};
use crate::review::runs::{self, ScenarioRuns};
use crate::review::{Change, Review, Version, git, page};

/// Say what has changed between two versions of a project. Exits with 1 if they differ in more than layout.
#[derive(clap::Args)]
#[command(
    after_help = "Each version is a project's folder, or FOLDER@REVISION in git, as in demo@HEAD.

Example:
  sandtable diff demo demo --runs 20"
)]
pub(super) struct Diff {
    /// The earlier version.
    old: String,
    /// The later version.
    new: String,
    /// Print one JSON object in place of the sentences.
    #[arg(long)]
    json: bool,
    /// Also write a page with the charts before and after.
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Play the scenarios that can be affected on both versions, with so many seeds.
    #[arg(long, value_name = "N", value_parser = numbers::within(1..=test::Test::MOST_SEEDS))]
    runs: Option<u32>,
    /// How many runs to make at once. The default is one for each core.
    #[arg(long, value_name = "N", value_parser = numbers::jobs)]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    force: Force,
}

fn read(version: &str) -> Result<Version, Failure> {
    // A folder's name and a revision may both have the mark.
    let mut splits = version
        .match_indices('@')
        .map(|(at, _)| (Path::new(if at == 0 { "." } else { &version[..at] }), &version[at + 1..]));
    Ok(Version::of(
        match splits.find(|(folder, _)| folder.exists()).filter(|_| !Path::new(version).exists()) {
            Some((folder, revision)) => {
                git::project_at(Project::folder_of(folder), revision).map_err(Failure::Message)?
            }
            None => read_project(Path::new(version))?.0,
        },
    ))
}

impl Diff {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let output = self
            .html
            .as_ref()
            .map(|path| Output::new(path, page::KIND, self.force.is_given))
            .transpose()?;
        let (old, new) = std::thread::scope(|scope| {
            let old = scope.spawn(|| read(&self.old));
            let new = read(&self.new);
            (old.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), new)
        });
        let review = Review::new(old?, new?);
        let runs = self.runs.and_then(|runs| runs::play(&review, runs, &Batch::new(self.jobs)));
        if let Some(output) = output {
            output.write(&page::page(
                &review,
                [&self.old, &self.new],
                runs.as_deref().unwrap_or_default(),
            ))?;
        }
        match self.json {
            true => writeln!(out, "{:#}", as_json(&review, runs.as_deref()))?,
            false => write(&review, runs.as_deref(), out)?,
        }
        if review.changes.is_empty() { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn write(
    review: &Review,
    runs: Option<&[ScenarioRuns]>,
    out: &mut impl Write,
) -> std::io::Result<()> {
    review.changes.iter().try_for_each(|change| writeln!(out, "{}", change.words))?;
    if !review.layout.is_empty() {
        writeln!(out, "Layout: {}", review.layout.join(", "))?;
    }
    match review.changes.len() {
        0 => writeln!(out, "The two mean the same.")?,
        count => writeln!(out, "\n{}", counted(count, "change"))?,
    }
    if runs.is_some_and(<[_]>::is_empty) {
        writeln!(out, "No scenario can be affected.")?;
    }
    for scenario in runs.unwrap_or_default() {
        writeln!(out, "\n{}", scenario.summary())?;
        let partings = scenario.partings.iter().map(|it| it.words(review));
        scenario
            .movements()
            .into_iter()
            .chain(partings)
            .try_for_each(|line| writeln!(out, "  {line}"))?;
    }
    Ok(())
}

fn as_json(review: &Review, runs: Option<&[ScenarioRuns]>) -> Value {
    let change = |it: &Change| {
        let kind = format!("{:?}", it.kind).to_lowercase();
        json!({"kind": kind, "file": it.path(), "variant": it.variant(), "id": it.part(), "message": it.words})
    };
    let moved =
        |name: &str, [old, new]: [Option<usize>; 2]| json!({"name": name, "old": old, "new": new});
    let scenario = |it: &ScenarioRuns| {
        let partings = it.partings.iter().map(|it| {
            json!({"seed": it.seed, "tick": it.divergence.tick, "seconds": it.seconds, "agent": it.divergence.agent, "change": it.cause})
        });
        json!({
            "scenario": it.name,
            "runs": it.runs,
            "error": it.obstacle,
            "differing": Value::from_iter(partings),
            "outcomes": Value::from_iter(it.outcomes.iter().map(|(name, counts)| moved(name, counts.map(Some)))),
            "tests": Value::from_iter(it.tests.iter().map(|(name, counts)| moved(name, *counts))),
        })
    };
    json!({
        "changes": Value::from_iter(review.changes.iter().map(change)),
        "layout": review.layout,
        "runs": runs.map(|all| Value::from_iter(all.iter().map(scenario))),
    })
}
