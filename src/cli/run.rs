use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use sandtable_debugger::{HistoryRecorder, Recording, Setup};
use sandtable_lab::Inputs;
use sandtable_model::{Output, Place, Scenario, counted, did_you_mean, require_reopenable};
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
  sandtable run demo office --record office.sandrun")]
pub(super) struct Run {
    /// The project's folder.
    project: PathBuf,
    /// The name of the scenario's file, without `.ron`.
    scenario: String,
    /// The same seed gives the same run.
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
    pub fn run(self, out: &mut Stdout) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let reporter = Reporter::new(&project, folder);
        reporter.unreadable_files();
        let if_none = "This project has none; `sandtable trace` runs a behavior without one.";
        let (path, scenario) = named::<Scenario>(&project, "scenario", &self.scenario, if_none)?;
        let compiled = worlds::compile(&project);
        let test = self.test.as_ref().map(|name| test_of(scenario, name)).transpose()?;
        let inputs = Inputs::behaviors(&project).with_scenario(&self.scenario);
        let inputs = test.into_iter().fold(inputs, |inputs, index| {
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
