use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use sandtable_compiler::{Compiled, Symbols, words};
use sandtable_lab::{Batch, Inputs, Results, Verdict};
use sandtable_model::{Behavior, Output, Project, Scenario, counted, did_you_mean, test};

use super::force::Force;
use super::junit::{self, Status, TestCase};
use super::report::Reporter;
use super::{Failure, Outcome, numbers, read_project};
use crate::quoting::quoted;
use crate::testing::removals::{Baseline, Removal};
use crate::testing::{self, ListedTest};
use crate::worlds;

/// Run the project's scenario tests.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable test demo footsteps
  sandtable test demo watchman --seeds 200
  sandtable test demo squeak --removals ReactToDoor")]
pub(super) struct Test {
    /// The project's folder.
    project: PathBuf,
    /// Run only the tests whose scenario or name holds this text.
    filter: Option<String>,
    /// The first seed, which is 1 unless a test has its own. Another one tries the tests on fresh runs.
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many seeds to run, in place of each test's own number.
    #[arg(long, value_name = "N", value_parser = numbers::within(1..=test::Test::MOST_SEEDS))]
    seeds: Option<u32>,
    /// How many runs to make at once. The default is one for each core.
    #[arg(long, value_name = "N", value_parser = numbers::jobs)]
    jobs: Option<NonZeroUsize>,
    /// Say what was missed in words, as the window does, and not as formulas.
    #[arg(long)]
    words: bool,
    /// Also write the results as JUnit XML.
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Then take each element away in turn, of these behaviors or of all, and list those that no test misses.
    #[arg(long, value_name = "BEHAVIOR", num_args = 0.., value_delimiter = ',', conflicts_with_all = ["seed", "seeds"])]
    removals: Option<Vec<String>>,
}

fn try_removals(
    project: &Project,
    all: &[Removal],
    baseline: &Baseline,
    batch: &Batch,
    out: &mut impl Write,
) -> Outcome {
    writeln!(out, "\nTaking away {}, one at a time:", counted(all.len(), "element"))?;
    let mut unnoticed = 0;
    for removal @ Removal { chart, element, .. } in all {
        let Some(finding) = removal.try_out(baseline, batch) else { break };
        let variant = project.behavior(&chart.behavior).map(|(_, it)| &it.variants[chart.variant]);
        let variant = variant
            .filter(|it| !it.when.is_empty())
            .map_or_else(String::new, |it| format!(" [{}]", it.label()));
        let word = if finding.is_noticed() { "ok" } else { "MISSED" };
        writeln!(out, "{word:7} {}{variant}, {}: {finding}", chart.behavior, element.id)?;
        out.flush()?;
        unnoticed += usize::from(!finding.is_noticed());
    }
    Ok(writeln!(
        out,
        "\nNo test notices the removal of {unnoticed} of {}.",
        counted(all.len(), "element")
    )?)
}

impl Test {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let output = self
            .junit
            .as_ref()
            .map(|path| Output::new(path, junit::KIND, self.force.is_given))
            .transpose()?;
        let (reporter, compiled) =
            (Reporter::new(&project, folder), super::compile_with_history(&project, folder));
        reporter.unreadable_files();
        let chosen: Vec<ListedTest> = testing::all(&project)
            .filter(|it| it.matches(self.filter.as_deref().unwrap_or("")))
            .collect();
        let experiments = testing::experiments(&project, self.filter.as_deref().unwrap_or(""));
        if let (true, Some(filter)) = (chosen.is_empty() && experiments.is_empty(), &self.filter) {
            return Err(Failure::Message(format!(
                "no test has `{filter}` in its scenario or its name. Leave that out to run them all."
            )));
        }
        let inputs = chosen.iter().fold(Inputs::behaviors(&project), |inputs, listed| {
            inputs.with_scenario(listed.scenario_name).with_test(listed.test, listed.place())
        });
        let inputs =
            experiments.iter().fold(inputs, |inputs, (name, _)| inputs.with_experiment(name));
        reporter.before_a_run(&compiled, &inputs)?;
        if let Some(name) =
            self.removals.iter().flatten().find(|name| project.behavior(name).is_none())
        {
            let all = project.all::<Behavior>().map(|(_, it)| it.name.as_str());
            let remedy =
                did_you_mean(name, all, "Put the filter of the tests before `--removals`.");
            return Err(Failure::Message(format!("there is no behavior `{name}`. {remedy}")));
        }
        let (batch, mut cases, mut verdicts) = (Batch::new(self.jobs), Vec::new(), Vec::new());
        for listed in &chosen {
            let (first, count) = listed.test.seeds();
            let seeds = (self.seed.unwrap_or(first), self.seeds.unwrap_or(count));
            let (start, mut report) = (Instant::now(), Vec::new());
            let outcome = listed.run(&project, &compiled, seeds, &batch).unwrap_or(Err(Vec::new()));
            let status = match &outcome {
                Ok(verdict) => {
                    self.write(&project, &compiled.symbols, listed, verdict, &mut report)?;
                    if verdict.has_passed() { Status::Passed } else { Status::Failed }
                }
                Err(_) => {
                    writeln!(report, "FAILED  {} (it cannot run)", listed.title())?;
                    Status::CannotRun
                }
            };
            out.write_all(&report)?;
            let problems =
                outcome.map(|verdict| verdicts.push((*listed, verdict))).err().unwrap_or_default();
            reporter.problems(&problems);
            problems.iter().try_for_each(|it| writeln!(report, "{}", it.cause))?;
            cases.push(TestCase {
                scenario: listed.scenario_name.to_owned(),
                name: listed.test.name.clone(),
                seconds: start.elapsed().as_secs_f64(),
                report: String::from_utf8_lossy(&report).into_owned(),
                status,
            });
        }
        for experiment in experiments {
            for case in self.test_targets((&project, &compiled), &reporter, experiment, &batch) {
                write!(out, "{}", case.report)?;
                cases.push(case);
            }
        }
        let count = cases.len();
        let failed = cases.iter().filter(|it| it.status != Status::Passed).count();
        cases.extend(project.unreadable().map(|(stem, path)| TestCase {
            scenario: stem.to_owned(),
            name: path.to_owned(),
            seconds: 0.0,
            report: format!("{path} cannot be read, and may hold tests"),
            status: Status::CannotRun,
        }));
        output.map_or(Ok(()), |it| it.write(&junit::xml(&cases)))?;
        writeln!(out, "\n{}: {} passed, {failed} failed", counted(count, "test"), count - failed)?;
        if let Some(names) = &self.removals {
            let all = Removal::all(&project, |name| {
                names.is_empty() || names.iter().any(|it| it == name)
            });
            try_removals(&project, &all, &Baseline::new(&project, verdicts), &batch, out)?;
        }
        // A file that cannot be read may hold tests.
        if failed > 0 || project.unreadable().next().is_some() {
            Err(Failure::Reported)
        } else {
            Ok(())
        }
    }

    /// Runs an experiment, and gives a test for each of its targets.
    fn test_targets(
        &self,
        (project, compiled): (&Project, &Compiled),
        reporter: &Reporter,
        (name, path): (&str, &str),
        batch: &Batch,
    ) -> Vec<TestCase> {
        let start = Instant::now();
        let case = |title: &str, status, details: String| {
            let word = if status == Status::Passed { "ok" } else { "FAILED" };
            let report = format!("{word:7} {name}: {title} ({details})\n");
            TestCase {
                scenario: name.to_owned(),
                name: title.to_owned(),
                seconds: start.elapsed().as_secs_f64(),
                report,
                status,
            }
        };
        let plan = Results::plan(project, compiled, path, self.seed.unwrap_or(1), self.seeds)
            .inspect_err(|problems| reporter.problems(problems));
        let Ok(results) = plan.map(std::sync::Mutex::new) else {
            return vec![case("its targets", Status::CannotRun, "it cannot run".to_owned())];
        };
        sandtable_lab::run(worlds::FACTORY, project, &results, batch);
        let results = results.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(row) = results.rows.iter().find(|row| !row.status.reason().is_empty()) {
            return vec![case(
                "its targets",
                Status::Failed,
                format!("with seed {}, {}", results.seed_of(row), row.status.reason()),
            )];
        }
        let of_score = |score: &sandtable_lab::targets::Score| {
            let details = format!(
                "{}: a distance of {}; needs {} or less",
                score.word(),
                score.distance_text(),
                score.target.tolerance
            );
            case(
                &score.title,
                if score.is_met() { Status::Passed } else { Status::Failed },
                details,
            )
        };
        results.scores().iter().map(of_score).collect()
    }

    fn write(
        &self,
        project: &Project,
        symbols: &Symbols,
        listed: &ListedTest,
        verdict: &Verdict,
        out: &mut impl Write,
    ) -> Outcome {
        let word = if verdict.has_passed() { "ok" } else { "FAILED" };
        writeln!(out, "{word:7} {} ({verdict})", listed.title())?;
        if let Some((seed, miss)) = verdict.culprits().first().filter(|_| !verdict.has_passed()) {
            let reason =
                miss.map_or_else(|| "it met every expectation".to_owned(), ToString::to_string);
            let reason = if self.words { words::of_message(symbols, &reason) } else { reason };
            writeln!(out, "        seed {seed}: {reason}")?;
            if let Some(command) = self.command_for(project, listed) {
                writeln!(out, "        {command} --seed {seed}")?;
            }
        }
        Ok(())
    }

    /// The command that tells the story of a test's run. There is none if its scenario's name means another file.
    fn command_for(&self, project: &Project, listed: &ListedTest) -> Option<String> {
        project.named::<Scenario>(listed.scenario_name).filter(|(path, _)| *path == listed.path)?;
        let number = (listed.index + 1).to_string();
        // `run` takes it for a name first.
        let is_a_name = listed.scenario.tests.iter().any(|test| test.name == number);
        let test = if is_a_name { &listed.test.name } else { &number };
        let [project, scenario, test] =
            [&self.project.to_string_lossy(), listed.scenario_name, test].map(quoted);
        Some(format!("sandtable run {project} {scenario} --test {test}"))
    }
}
