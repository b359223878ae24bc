use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use sandtable_debugger::{HistoryRecorder, Recording, Setup};
use sandtable_lab::{Inputs, Results};
use sandtable_model::experiment::Experiment;
use sandtable_model::{
    Output, Place, Project, Scenario, counted, did_you_mean, require_reopenable,
};
use sandtable_rehearsal::{BodyView, Rehearsal};
use sandtable_runtime::{AgentId, AgentView, Fault, Status};
use serde_json::json;

use super::force::Force;
use super::report::Reporter;
use super::stdout::Stdout;
use super::{Failure, Outcome, named, read_project};
use crate::worlds;

/// Run a scenario, and print its story and outcome.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable run demo room --seed 3
  sandtable run demo --experiment reactions --row 12 --record row-12.sandrun
  sandtable run demo office --record office.sandrun")]
pub(super) struct Run {
    /// The project's folder.
    project: PathBuf,
    /// The name of the scenario's file, without `.ron`.
    #[arg(required_unless_present = "experiment")]
    scenario: Option<String>,
    /// Make one run of this experiment, with its levels and its seed.
    #[arg(long, value_name = "NAME", requires = "row", conflicts_with = "test")]
    experiment: Option<String>,
    /// That run's row in the experiment's CSV file. The first below the header is 1.
    #[arg(long, value_name = "N", requires = "experiment")]
    row: Option<u64>,
    /// How many runs each combination has in that file, if not the experiment's own number.
    #[arg(long, value_name = "N", requires = "experiment", value_parser = super::numbers::within(1..=Experiment::MOST_RUNS))]
    runs: Option<u32>,
    /// The same seed gives the same run. With --experiment, it is the first seed.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to run, in place of the scenario's own length.
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<f64>,
    /// Run it as one of its tests does, named by its name or its number.
    #[arg(long, value_name = "TEST")]
    test: Option<String>,
    /// Also write a recording, which the window and `sandtable why` open on any machine.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Print one JSON object in place of the story.
    #[arg(long)]
    json: bool,
}

pub(super) fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("give 0 or more seconds, as in 2.5")
}

fn test_of(scenario: &Scenario, name: &str) -> Result<usize, Failure> {
    let by_number =
        || name.parse::<usize>().ok()?.checked_sub(1).filter(|it| *it < scenario.tests.len());
    scenario.tests.iter().position(|it| it.name == name).or_else(by_number).ok_or_else(|| {
        let otherwise = format!(
            "It has {}; give a name, or a number from 1.",
            counted(scenario.tests.len(), "test")
        );
        let remedy =
            did_you_mean(name, scenario.tests.iter().map(|it| it.name.as_str()), &otherwise);
        Failure::Message(format!("this scenario has no test `{name}`. {remedy}"))
    })
}

/// The stand-ins' values of one agent, or of the world, as an author would write them.
fn values(rehearsal: &Rehearsal, agent: Option<AgentId>) -> impl Iterator<Item = (&str, String)> {
    rehearsal.stand_in_host().into_iter().flat_map(move |host| {
        let stand_ins = host.stand_ins();
        let kept = stand_ins.values.iter().filter(move |it| it.is_shared == agent.is_none());
        kept.map(move |it| (it.name.as_str(), stand_ins.symbols.literal(host.value_of(it, agent))))
    })
}

impl Run {
    /// Takes on the scenario, the seed and the test of an experiment's row, and gives the project as that row has it.
    fn turn_to_row(
        &mut self,
        project: &Project,
        reporter: &Reporter,
        name: &str,
    ) -> Result<Project, Failure> {
        let (path, experiment) = super::experiment::experiment_named(project, name)?;
        let plan = Results::plan(project, &worlds::compile(project), path, self.seed, self.runs)
            .map_err(|problems| reporter.failure(&problems))?;
        if self.runs.is_none()
            && experiment.combinations() > 1
            && experiment.measures.iter().any(|it| it.margin.is_some())
        {
            return Err(Failure::Message("a margin decides how many runs this experiment has. Add --runs with the greatest `run` in its CSV file.".to_owned()));
        }
        let is_open_ended = experiment.combinations() == 1
            && self.runs.is_none()
            && experiment.measures.iter().any(|it| it.margin.is_some());
        let rows = if is_open_ended { Experiment::MOST_RUNS.into() } else { plan.planned() as u64 };
        let row = self.row.filter(|row| (1..=rows).contains(row)).ok_or_else(|| {
            Failure::Message(format!(
                "`{name}` has the rows 1 to {rows}. If you ran it with --runs, give that here too."
            ))
        })?;
        let (combination, run) =
            if is_open_ended { (0, row as u32 - 1) } else { plan.run_at(row - 1) };
        let scenario = experiment.scenario_in(combination);
        if let Some(given) = self.scenario.as_ref().filter(|given| *given != scenario) {
            return Err(Failure::Message(format!(
                "row {row} is of `{scenario}`, and not of `{given}`. Leave the scenario out."
            )));
        }
        (self.scenario, self.seed) =
            (Some(scenario.to_owned()), self.seed.wrapping_add(run.into()));
        self.test = experiment.test_to_run().map(|index| (index + 1).to_string());
        let levels = (!experiment.factors.is_empty()).then(|| experiment.label(combination));
        let values = plan.experiment.filled_numbers().iter().zip(plan.experiment.values_in(run));
        let values = values.map(|(number, value)| format!("{} {value}", number.vary));
        let all: Vec<String> =
            [format!("seed {}", self.seed)].into_iter().chain(levels).chain(values).collect();
        let _ = writeln!(io::stderr(), "Row {row} has {}.", all.join(", "));
        Ok(experiment.vary(project, combination, run).ok_or(Failure::Reported)?.0)
    }

    pub fn run(mut self, out: &mut Stdout) -> Outcome {
        let (stored, folder) = read_project(&self.project)?;
        let folder = folder.to_owned();
        let reporter = Reporter::new(&stored, &folder);
        reporter.unreadable_files();
        let project = match self.experiment.clone() {
            Some(name) => self.turn_to_row(&stored, &reporter, &name)?,
            None => stored.clone(),
        };
        let name = self.scenario.as_deref().unwrap_or_default();
        let if_none = "This project has none; `sandtable trace` runs a behavior without one.";
        let (path, scenario) = named::<Scenario>(&project, "scenario", name, if_none)?;
        let compiled = super::compile_with_history(&project, &folder);
        let test = self.test.as_ref().map(|name| test_of(scenario, name)).transpose()?;
        let inputs = Inputs::behaviors(&project).with_scenario(name);
        let inputs =
            test.into_iter().filter(|_| self.experiment.is_none()).fold(inputs, |inputs, index| {
                inputs.with_test(&scenario.tests[index], Place::file(path).item("tests", index))
            });
        reporter.before_a_run(&compiled, &inputs)?;
        let setup = Setup {
            scenario: path.to_owned(),
            test,
            seed: self.seed,
            seconds: self.seconds,
            ..Setup::default()
        };
        let mut rehearsal =
            worlds::FACTORY.start_setup(&project, &compiled, &setup).map_err(|problems| {
                reporter.problems(&problems);
                Failure::Reported
            })?;

        let checked = |path| Output::new(path, Recording::KIND, self.force.is_given);
        let file = self.record.as_deref().map(checked).transpose()?;
        let mut recording = file.map(|file| (file, HistoryRecorder::default()));

        let mut written = Ok(());
        // Output that cannot be written must not cut the recording short.
        while !rehearsal.is_over() && (written.is_ok() || self.record.is_some()) {
            let lines = match &mut recording {
                Some((_, recorder)) => recorder.tick(&mut rehearsal),
                None => rehearsal.tick(),
            };
            for line in lines.into_iter().filter(|_| !self.json) {
                written = written.and_then(|()| writeln!(out, "{:6.2} s  {line}", line.seconds));
            }
            let ticks_left = rehearsal.length.saturating_sub(rehearsal.runtime.ticks());
            if self.record.is_none() && out.should_give_up(ticks_left) {
                return reporter.stops(&compiled, &rehearsal.stops).and(Err(Failure::Unread));
            }
        }
        if let Some((file, recorder)) = recording {
            let text = Recording::text_of(&project, &setup, recorder, &mut rehearsal);
            require_reopenable(file.path(), &text)?;
            file.write(&text)?;
        }
        written?;
        if self.json {
            self.write_json(&rehearsal, out)
        } else {
            self.write_outcome(&rehearsal, out)
        }?;
        reporter.stops(&compiled, &rehearsal.stops)
    }

    fn write_outcome(&self, rehearsal: &Rehearsal, out: &mut impl Write) -> io::Result<()> {
        let outcome = rehearsal.outcome().map_or_else(String::new, |it| format!(" {it}"));
        writeln!(out, "\nAfter {:.2} s with seed {}:{outcome}", rehearsal.seconds(), self.seed)?;
        let members = rehearsal.world.scenario().into_iter().flat_map(|it| it.members.keys());
        let bodies: Vec<_> =
            members.filter_map(|agent| rehearsal.world.body_view(*agent)).collect();
        for BodyView { name, role, condition, health, .. } in &bodies {
            writeln!(out, "  {name} ({}): {}, health {health:.0}", role.side, condition.word())?;
        }
        for agent in rehearsal.runtime.agents().filter(|_| bodies.is_empty()) {
            let stack: Vec<&str> =
                agent.stacks().take(1).flatten().map(|it| it.site().behavior).collect();
            let state = match stack.is_empty() {
                _ if error_of(rehearsal, agent).is_some() => "stopped by an error".to_owned(),
                true => "finished".to_owned(),
                false => format!("in {}", stack.join(" > ")),
            };
            let own = values(rehearsal, Some(agent.id()))
                .map(|(name, value)| format!(", {name} is {value}"));
            writeln!(out, "  {}: {state}{}", agent.name(), own.collect::<String>())?;
        }
        for (name, value) in values(rehearsal, None) {
            writeln!(out, "  {name} is {value}")?;
        }
        Ok(())
    }

    fn write_json(&self, rehearsal: &Rehearsal, out: &mut impl Write) -> io::Result<()> {
        let agents = rehearsal.runtime.agents().map(|agent| {
            let body = rehearsal.world.body_view(agent.id());
            let frames = agent.stacks().take(1).flatten();
            json!({
                "name": agent.name(),
                "side": body.map(|body| &body.role.side),
                "condition": body.map(|body| body.condition.word()),
                "health": body.map(|body| body.health),
                "position": body.map(|body| body.position),
                "floor": body.map(|body| body.floor),
                "stack": frames.map(|frame| frame.site().behavior).collect::<Vec<_>>(),
                "values": values(rehearsal, Some(agent.id())).collect::<BTreeMap<_, _>>(),
            "error": error_of(rehearsal, agent).map(ToString::to_string),
            })
        });
        let result = json!({
            "scenario": self.scenario,
            "seed": self.seed,
            "ticks": rehearsal.runtime.ticks(),
            "outcome": rehearsal.outcome(),
            "values": values(rehearsal, None).collect::<BTreeMap<_, _>>(),
        "state_hash": rehearsal.state_hash_text(),
            "agents": agents.collect::<Vec<_>>(),
        });
        writeln!(out, "{result:#}")
    }
}

/// The error that stopped an agent, in its behavior or in the world.
fn error_of<'a>(rehearsal: &'a Rehearsal, agent: AgentView<'a>) -> Option<&'a Fault> {
    let is_halted = agent.status() == Status::Finished;
    let stop = || rehearsal.stops.iter().find(|stop| is_halted && stop.agent == agent.name());
    agent.fault().or_else(|| stop().map(|stop| &stop.fault))
}
