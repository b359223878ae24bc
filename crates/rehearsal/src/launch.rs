//! From a scenario to a run.

use sandtable_compiler::Compiled;
use sandtable_model::scenario::{Numbers, Scenario};
use sandtable_model::{File, Population, Problem, Project, Roster};
use sandtable_runtime::Runtime;

use crate::scenario_world::admit;
use crate::{Input, Rehearsal, ScenarioWorld, Stop};
use sandtable_model::Place;

/// One run of a scenario that is about to start.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub project: &'a Project,
    pub compiled: &'a Compiled,
    /// The path of the scenario's file.
    pub path: &'a str,
    pub scenario: &'a Scenario,
    pub seed: u64,
    /// Whether it is a recording's. One that holds a number out of range must still open.
    pub is_recorded: bool,
}

impl Launch<'_> {
    /// Refuses if there is an error among the scenario's problems, or in its people or the settings.
    pub fn refuse_errors(&self, mut problems: Vec<Problem>) -> Result<(), Vec<Problem>> {
        let Self { project, compiled, scenario, .. } = *self;
        // The compiler's wording also knows when a name is missing because its file cannot be read.
        for problem in problems.iter_mut().filter(|it| !compiled.problems.contains(it)) {
            let is_same = |it: &&Problem| (it.rule, &it.place) == (problem.rule, &problem.place);
            if let Some(known) = compiled.problems.iter().find(is_same) {
                problem.clone_from(known);
            }
        }
        // Or its agents would quietly lack the values that are wrong.
        for agent in &scenario.agents {
            let population = project.named::<Population>(&agent.population).map(|it| it.0);
            let sources = [population, project.named::<Roster>(&agent.roster).map(|it| it.0)];
            for problem in
                compiled.problems.iter().filter(|it| sources.contains(&Some(&it.place.file)))
            {
                problems.extend((!problems.contains(problem)).then(|| problem.clone()));
            }
        }
        problems
            .extend(compiled.problems.iter().filter(|it| spoils_every_run(project, it)).cloned());
        let is_excused = |it: &Problem| it.rule == "range" || spoils_every_run(project, it);
        problems.retain(|it| it.is_error() && !(self.is_recorded && is_excused(it)));
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    /// The run in a world, with the agents who are there from the start. One that cannot start is among its stops.
    pub fn begin(&self, mut world: impl ScenarioWorld) -> Started {
        let program = &self.compiled.program;
        let ticks_in =
            |seconds: f64| (seconds * f64::from(program.ticks_per_second())).round() as u64;
        let (mut runtime, mut stops) = (Runtime::new(program.clone(), self.seed), Vec::new());
        let state = world.scenario_state();
        let script = state.script.clone();
        for (name, value) in script.cast.iter().flat_map(|agent| &agent.values) {
            state.stand_in_host.set(name, None, value.clone());
        }
        state.stand_in_host.work_out_first_values(None);
        for (index, agent) in script.cast.iter().enumerate().filter(|it| !script.comes_later(it.1))
        {
            if let Err(fault) = admit(&mut world, index, &mut runtime) {
                stops.push(Stop { agent: agent.name.clone(), tick: 0, fault });
            }
        }
        world.finish_arrivals(0);
        world.scenario_state().stand_in_host.look_at(&runtime);
        let mut rehearsal =
            Rehearsal { stops, ..Rehearsal::new(runtime, world, ticks_in(self.scenario.seconds)) };
        let inputs =
            self.scenario.inputs.iter().map(|it| (ticks_in(it.at), Input::of_json(&it.input)));
        let mut inputs: Vec<_> = inputs.collect();
        inputs.sort_by_key(|(tick, _)| *tick);
        self.refuse_strange_inputs(&rehearsal, &inputs)?;
        rehearsal.test_inputs = inputs.into();
        rehearsal.apply_test_inputs();
        Ok(rehearsal)
    }

    /// Refuses an input that the world does not take, or a test would quietly run without it.
    fn refuse_strange_inputs(
        &self,
        start: &Rehearsal,
        inputs: &[(u64, Input)],
    ) -> Result<(), Vec<Problem>> {
        let mut trial = None;
        let is_strange = |(_, input): &&(u64, Input)| {
            !trial.get_or_insert_with(|| start.clone()).apply_input(input)
        };
        let Some((_, input)) = inputs.iter().find(is_strange) else { return Ok(()) };
        let cause = format!("this scenario's world has no input `{}`", input.json());
        let remedy = "Delete it from the test's inputs, or play the run again and keep that.";
        Err(vec![Problem::error("test", Place::file(self.path).field("tests"), cause, remedy)])
    }
}

/// Whether a problem is in the settings, or in a file whose loss a run would make up for with defaults.
fn spoils_every_run(project: &Project, problem: &Problem) -> bool {
    let path = &problem.place.file;
    let unread = project.file(path).and_then(File::claimed_kind);
    problem.is_a_wrong_setting()
        || matches!(unread, Some("Numbers" | "StandIns"))
        || (problem.is_error() && project.get::<Numbers>(path).is_some())
}

/// A run before its first tick, or at least one error that keeps it from starting.
pub type Started = Result<Rehearsal, Vec<Problem>>;
