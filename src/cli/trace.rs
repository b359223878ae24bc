use std::cell::RefCell;
use std::io::Write;
use std::path::PathBuf;

use sandtable_compiler::Symbols;
use sandtable_model::did_you_mean;
use sandtable_rehearsal::StandIn;
use sandtable_runtime::{AgentId, Event, Program, Runtime, Spawn, Value};

use super::report::{self, Reporter};
use super::{Failure, Outcome, read_project};
use crate::worlds;

/// Run one agent with no world, and print what it asks of its host.
///
/// Predicates answer with their type's zero, and lasting actions are done on the next tick.
#[derive(clap::Args)]
pub(super) struct Trace {
    /// The project's folder.
    project: PathBuf,
    /// The behavior that the agent starts with. Its parameters get their default, or their type's zero.
    behavior: String,
    /// How many ticks to run.
    #[arg(long, value_name = "N")]
    ticks: u64,
    /// Show only this action, as the tick and its arguments. May be repeated.
    #[arg(long, value_name = "ACTION")]
    print: Vec<String>,
    /// Make this action raise an error. May be repeated.
    #[arg(long, value_name = "ACTION")]
    fail: Vec<String>,
    /// The seed of `Chance`, `Rate` and `Random`.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Trace {
    pub fn run(self, out: &mut impl Write) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let compiled = worlds::compile(&project);
        let (program, reporter) = (&compiled.program, Reporter::new(&project, folder));
        reporter.unreadable_files();
        if !compiled.symbols.is_behavior(&self.behavior) {
            let remedy = compiled.symbols.suggest_behavior(&self.behavior);
            return Err(Failure::Message(format!(
                "there is no behavior `{}`. {remedy}",
                self.behavior
            )));
        }
        for name in self
            .print
            .iter()
            .chain(&self.fail)
            .filter(|name| program.functions().all(|known| known != *name))
        {
            let remedy = did_you_mean(name, program.functions(), "It is ignored.");
            report::warning(&format!("the catalog has no action `{name}`. {remedy}"));
        }

        let mut runtime = Runtime::new(program.clone(), self.seed);
        if let Err(fault) = runtime.spawn(&Spawn::new(&self.behavior).name("main")) {
            reporter.stop(&compiled, "main", 0, &fault);
            return Err(Failure::Reported);
        }
        let calls = RefCell::new(Vec::new());
        let mut host = StandIn::new(program, &self.fail, |_, name: &str, arguments: &[Value]| {
            calls.borrow_mut().extend(self.line(program, &compiled.symbols, name, arguments));
        });
        let mut outcome = Ok(());
        for tick in 1..=self.ticks {
            let mut stops = Vec::new();
            runtime.tick_traced(&mut host, &mut |agent: AgentId, event: Event| {
                if let Event::Stopped(fault) = event {
                    stops.push((agent, fault.clone()));
                }
            });
            calls.take().iter().try_for_each(|call| writeln!(out, "{tick}{call}"))?;
            for (agent, fault) in stops {
                let name = runtime
                    .agent(agent)
                    .map_or_else(|| format!("agent-{agent}").into(), |agent| agent.name());
                reporter.stop(&compiled, &name, tick, &fault);
                outcome = Err(Failure::Reported);
            }
        }
        outcome
    }

    /// What follows the tick on a call's line, if the call is shown.
    fn line(
        &self,
        program: &Program,
        symbols: &Symbols,
        name: &str,
        arguments: &[Value],
    ) -> Option<String> {
        if self.print.is_empty() {
            let arguments: Vec<String> =
                arguments.iter().map(|argument| symbols.literal(argument)).collect();
            return Some(format!(" {name}({})", arguments.join(", ")));
        }
        let printed = arguments.iter().map(|argument| format!(" {}", program.print(argument)));
        self.print.iter().any(|shown| shown == name).then(|| printed.collect())
    }
}
