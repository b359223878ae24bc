use std::io::{self, Write};
use std::path::PathBuf;

use sandtable_model::{Scenario, did_you_mean};
use sandtable_rehearsal::{Line, Rehearsal};
use sandtable_sandbox::Sandbox;
use serde_json::json;

use super::report::Reporter;
use super::{Failure, Outcome, read_project};
use crate::worlds;

/// Run a scenario in the sandbox, and print its story and outcome.
#[derive(clap::Args)]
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
    /// Print one JSON object in place of the story.
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("give 0 or more seconds, as in 2.5")
}

impl Run {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let reporter = Reporter::new(&project, folder);
        reporter.unreadable_files();
        if project.unreadable().any(|(name, _)| name == self.scenario) {
            return Err(Failure::Reported);
        }
        let Some((path, scenario)) = project.named::<Scenario>(&self.scenario) else {
            let names: Vec<&str> = project.by_stem::<Scenario>().map(|(name, ..)| name).collect();
            let otherwise = match names.as_slice() {
                [] => "This project has none; `sandtable trace` runs a behavior without one."
                    .to_owned(),
                _ => format!("Choose one of: {}.", names.join(", ")),
            };
            let remedy = did_you_mean(&self.scenario, names, &otherwise);
            return Err(Failure::Message(format!(
                "there is no scenario `{}`. {remedy}",
                self.scenario
            )));
        };
        let compiled = worlds::compile(&project);
        let scenario =
            Scenario { seconds: self.seconds.unwrap_or(scenario.seconds), ..scenario.clone() };
        let mut rehearsal = sandtable_sandbox::start(
            &project, &compiled, path, &scenario, self.seed,
        )
        .map_err(|problems| {
            reporter.problems(&problems);
            Failure::Reported
        })?;
        reporter.known_errors(&compiled);

        while !rehearsal.is_over() {
            for Line { seconds, agent, text } in rehearsal.tick().into_iter().filter(|_| !self.json)
            {
                writeln!(out, "{seconds:6.2} s  {agent} {text}")?;
            }
        }
        if self.json {
            self.write_json(&rehearsal, out)
        } else {
            self.write_outcome(&rehearsal, out)
        }?;
        reporter.stops(&compiled, &rehearsal.stops)
    }

    fn write_outcome(
        &self,
        rehearsal: &Rehearsal<Sandbox>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        writeln!(out, "\nAfter {:.2} s with seed {}:", rehearsal.seconds(), self.seed)?;
        for body in &rehearsal.world.bodies {
            writeln!(
                out,
                "  {} ({}): {}, health {:.0}",
                body.name,
                body.side,
                body.condition().word(),
                body.health
            )?;
        }
        Ok(())
    }

    fn write_json(&self, rehearsal: &Rehearsal<Sandbox>, out: &mut impl Write) -> io::Result<()> {
        let agents = rehearsal.runtime.agents().map(|agent| {
            let body = rehearsal.world.body(agent.id());
            let frames = agent.stacks().take(1).flatten();
            json!({
                "name": agent.name(),
                "side": body.map(|body| &body.side),
                "condition": body.map(|body| body.condition().word()),
                "health": body.map(|body| body.health),
                "position": body.map(|body| body.position),
                "stack": frames.map(|frame| frame.site().behavior).collect::<Vec<_>>(),
                "error": agent.fault().map(ToString::to_string),
            })
        });
        let result = json!({
            "scenario": self.scenario,
            "seed": self.seed,
            "ticks": rehearsal.runtime.ticks(),
            "state_hash": format!("{:016x}", rehearsal.state_hash()),
            "agents": agents.collect::<Vec<_>>(),
        });
        writeln!(out, "{result:#}")
    }
}
