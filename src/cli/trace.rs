use std::cell::RefCell;
use std::io::Write;
use std::path::PathBuf;

use sandtable_compiler::{Scope, Symbols};
use sandtable_lab::Inputs;
use sandtable_model::did_you_mean;
use sandtable_rehearsal::{BareHost, StandInHost, Stop};
use sandtable_runtime::{AgentId, Event, Program, Runtime, Spawn, Value};

use super::report::{self, Reporter};
use super::stdout::Stdout;
use super::{Failure, Outcome, read_project};

/// Run one agent with no world, and print what it asks of its host.
///
/// The project's stand-ins play the host. Without one, a predicate answers with its type's zero,
/// and a lasting action is done on the next tick.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sandtable trace first Patrol --ticks 6
  sandtable trace first Patrol --ticks 6 --print Say")]
pub(super) struct Trace {
    /// The project's folder.
    project: PathBuf,
    /// The behavior that the agent starts with, as `Guard` or `Guard(3)`.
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
    pub fn run(self, out: &mut Stdout) -> Outcome {
        let (project, folder) = read_project(&self.project)?;
        let compiled = super::compile_with_history(&project, folder);
        let (program, reporter) = (&compiled.program, Reporter::new(&project, folder));
        reporter.unreadable_files();
        let spawn = self.spawn(&compiled.symbols)?;
        reporter.before_a_run(&compiled, &Inputs::behaviors(&project))?;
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
        let mut stops = Vec::new();
        if let Err(fault) = runtime.spawn(&spawn) {
            stops.push(Stop { agent: "main".into(), tick: 0, fault });
        }
        let calls = RefCell::new(Vec::new());
        let host = BareHost::new(program, &self.fail, |_, name: &str, arguments: &[Value]| {
            calls.borrow_mut().extend(self.line(program, &compiled.symbols, name, arguments));
        });
        let mut host =
            host.played_by(StandInHost::new(compiled.symbols.stand_ins(), self.seed), &runtime);
        for tick in 1..=self.ticks {
            let mut faults = Vec::new();
            runtime.tick_traced(&mut host, &mut |agent: AgentId, event: Event| {
                if let Event::Stopped(fault) = event {
                    faults.push((agent, fault.clone()));
                }
            });
            host.step(&runtime);
            calls.take().iter().try_for_each(|call| writeln!(out, "{tick}{call}"))?;
            stops
                .extend(faults.into_iter().map(|(agent, fault)| Stop::new(&runtime, agent, fault)));
            if let Some(stop) = Stop::of_overcrowding(&runtime) {
                stops.insert(0, stop);
                break;
            }
            if out.should_give_up(self.ticks - tick) {
                return reporter.stops(&compiled, &stops).and(Err(Failure::Unread));
            }
        }
        reporter.stops(&compiled, &stops)
    }

    fn spawn(&self, symbols: &Symbols) -> Result<Spawn, Failure> {
        if symbols.is_behavior(&self.behavior) {
            return Ok(Spawn::new(&self.behavior).name("main"));
        }
        let mut scope = Scope::global(symbols);
        let call = scope.fixed_call(&self.behavior);
        for problem in scope.warnings(&sandtable_model::Place::default()) {
            super::report::warning(&format!("{}. {}", problem.cause, problem.remedy));
        }
        match call {
            Ok((name, arguments)) => Ok(Spawn::new(&name).arguments(arguments).name("main")),
            Err(mistakes) => {
                Err(Failure::Message(format!("{}. {}", mistakes[0].cause, mistakes[0].remedy)))
            }
        }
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
