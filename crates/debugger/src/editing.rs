//! Carries an edit of the project into a run that is under way.

use std::sync::Arc;

use sandtable_compiler::Compiled;
use sandtable_model::scenario::Numbers;
use sandtable_model::{
    Document, Map, Population, Problem, Project, Roster, Scenario, StandIns, Variable,
};
use sandtable_rehearsal::Line;

use crate::Debugger;
use crate::intervention::Intervention;
use crate::version::Version;

/// How far an attached game has come.
#[derive(Clone)]
pub struct Streamed {
    /// The last tick that can be played, or none once the game has gone.
    pub last_tick: Option<u64>,
    /// Each edit that the game has taken, with the number of ticks before it.
    pub edits: Vec<(u64, Project, Arc<Compiled>)>,
}

#[derive(Debug)]
pub enum Edited {
    /// The edit makes no difference to what runs, as when a node is moved.
    Same,
    /// The edit is running. There is a line for each frame that had to start again.
    Applied(Vec<Line>),
    /// The last good program goes on, for this reason.
    Refused(String),
}

impl Debugger {
    /// Agents go on in the edited behaviors, from where they are.
    pub fn edit(&mut self, project: &Project, compiled: &Arc<Compiled>) -> Edited {
        let running = &self.timeline.now.version;
        if self.is_running(project, compiled) {
            return Edited::Same;
        }
        if self.is_shown_as_recorded() {
            return Edited::Refused("this run is shown as it was recorded".to_owned());
        }
        if let Some(problem) = new_error(&running.compiled, project, compiled) {
            return Edited::Refused(problem.cause.clone());
        }
        if compiled.program.ticks_per_second() != running.compiled.program.ticks_per_second() {
            return Edited::Refused("the ticks per second cannot change within a run".to_owned());
        }
        let version = match Version::new(&self.factory, project, compiled.clone(), &self.setup) {
            Ok(version) => version,
            Err(problems) => return Edited::Refused(problems[0].cause.clone()),
        };
        // Edits with no tick between them count as one, so that Undo also puts the agents back.
        let last = self.timeline.past().checked_sub(1).map(|it| &self.timeline.interventions[it]);
        if matches!(last, Some((tick, Intervention::Edit(_))) if *tick == self.timeline.now.tick())
        {
            let earlier = self.earlier_course();
            self.timeline.take_back();
            self.timeline.branch(None, outlives_an_edit);
            self.turn_from(earlier);
            if self.is_running(project, compiled) {
                return Edited::Applied(Vec::new());
            }
        }
        match self.intervene(Intervention::Edit(version), outlives_an_edit) {
            Ok(lines) => {
                Edited::Applied(lines.into_iter().filter(|it| !it.agent.is_empty()).collect())
            }
            Err(reason) => Edited::Refused(reason),
        }
    }

    /// Takes note of what an attached game has streamed.
    pub fn hear(&mut self, Streamed { last_tick, edits }: Streamed) {
        for (tick, project, compiled) in edits {
            let version = Version::new(&self.factory, &project, compiled, &self.setup);
            self.timeline
                .interventions
                .extend(version.map(|version| (tick, Intervention::Edit(version))));
        }
        self.horizon = last_tick;
    }

    /// Whether what runs at the present moment does the same as a project.
    pub fn is_running(&self, project: &Project, compiled: &Compiled) -> bool {
        let running = &self.timeline.now.version;
        running.compiled.program.code() == compiled.program.code()
            && running.compiled.symbols.stand_ins().acts_like(compiled.symbols.stand_ins())
            && running.project.all::<Numbers>().eq(project.all::<Numbers>())
    }

    /// Whether a project's map, scenario or people differ from those that the run began with.
    /// Such edits reach only a new run.
    pub fn began_otherwise(&self, project: &Project) -> bool {
        if self.setup.is_a_games() {
            return false;
        }
        let first = &self.first.project;
        let scenario = |project: &Project| {
            let scenario = project.get::<Scenario>(&self.setup.scenario)?;
            let test = self.setup.test.and_then(|index| scenario.tests.get(index));
            let played = test.map_or_else(|| scenario.clone(), |it| scenario.under(it));
            Some(Scenario { tests: Vec::new(), help: String::new(), ..played })
        };
        let Some(now) = scenario(project).filter(|it| Some(it) == scenario(first).as_ref()) else {
            return true;
        };
        let has_another_first_value =
            |old: &Variable| values(project).any(|it| it.name == old.name && it.value != old.value);
        first.named::<Map>(&now.map) != project.named::<Map>(&now.map)
            || values(first).any(has_another_first_value)
            || now.agents.iter().any(|it| {
                first.named::<Population>(&it.population)
                    != project.named::<Population>(&it.population)
                    || first.named::<Roster>(&it.roster) != project.named::<Roster>(&it.roster)
            })
    }
}

fn values(project: &Project) -> impl Iterator<Item = &Variable> {
    project.all::<StandIns>().flat_map(|(_, it)| it.world_values.iter().chain(&it.agent_values))
}

/// A later edit would put the project back to how it was before this one.
fn outlives_an_edit(it: &Intervention) -> bool {
    !matches!(it, Intervention::Edit(_))
}

/// An error in the program that the running one does not have.
fn new_error<'a>(
    running: &Compiled,
    project: &'a Project,
    edited: &'a Compiled,
) -> Option<&'a Problem> {
    let is_known = |problem: &Problem| {
        running
            .problems
            .iter()
            .any(|it| it.place.file == problem.place.file && it.cause == problem.cause)
    };
    errors(project, edited).find(|it| !is_known(it))
}

/// The errors in the program, without those of the maps and the people.
pub(crate) fn errors<'a>(
    project: &'a Project,
    compiled: &'a Compiled,
) -> impl Iterator<Item = &'a Problem> {
    let is_in_program = |problem: &Problem| {
        !matches!(
            project.file(&problem.place.file).and_then(|it| it.document()),
            Some(
                Document::Map(_)
                    | Document::Scenario(_)
                    | Document::Population(_)
                    | Document::Roster(_)
            )
        )
    };
    compiled.problems.iter().filter(move |it| it.is_error() && is_in_program(it))
}
