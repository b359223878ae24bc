//! What the author can do to the run.

use std::sync::Arc;

use sandtable_debugger::{Command, Debugger, Forcing, FrameRef, Playback, Setting, StepCommand};
use sandtable_model::{Map, Scenario};
use sandtable_project::Session;
use sandtable_rehearsal::Input;
use sandtable_runtime::AgentId;

use super::{Choice, DebugSetup, Run, RunPair, Trial};

#[derive(Clone, Debug)]
pub enum Control {
    Play,
    Pause,
    /// A step of the selected agent, from one of its frames.
    Step(StepCommand, FrameRef),
    StepBack,
    Seek(u64),
    Reset,
    Scenario(String),
    /// A scenario, with the changes of one of its tests.
    Test {
        scenario: String,
        index: usize,
        seed: u64,
    },
    /// A run of an experiment, with its seed.
    Trial(Trial, u64),
    /// A run at the tick where it parts from that of another version, which is its ghost.
    Compare(Arc<RunPair>),
    Seed(u64),
    Speed(f64),
    Select(AgentId),
    /// Selects the first agent of one of the scenario's entries, if the scenario is on the map at this path.
    SelectEntry {
        map: String,
        index: usize,
    },
    /// Starts the run, and gives the input by which the author takes an agent over.
    TakeOver(Input),
    HandBack(Input),
    Input(Input),
    Set(Setting),
    Force(Forcing),
    /// Plays from the start, with the same inputs at the same ticks.
    Replay,
    DebugSetup(DebugSetup),
    DismissGhost,
    /// Applies the edits at a moment before they were made.
    TakeUpEdits,
}

impl Run {
    pub fn control(&mut self, control: Control, session: &Session) {
        match control {
            Control::Play => {
                if !self.is_working() && self.debugger().is_some_and(Debugger::is_over) {
                    self.reset(session);
                }
                // A game cannot go back, so it goes on from where it was held.
                let present = self
                    .debugger()
                    .filter(|it| it.moment().tick < it.log().last_tick())
                    .map(|it| it.log().last_tick());
                if let Some(tick) = present.filter(|_| self.is_live()) {
                    self.move_by(Command::Seek(tick));
                }
                self.move_by(Command::Play);
            }
            Control::Pause => self.worker.send(Command::Pause),
            Control::Step(step, frame) => {
                self.move_by(Command::Step(step, self.selected.unwrap_or(AgentId(0)), frame))
            }
            Control::StepBack => self.move_by(Command::StepBack),
            Control::Seek(tick) => self.move_by(Command::Seek(tick)),
            Control::Reset if self.is_live() => self.drop_game(),
            Control::Reset => self.reset(session),
            Control::Scenario(path) => self.choose(
                Choice { scenario: Some(path), ..Choice::seeded(self.choice.seed) },
                session,
            ),
            Control::Test { scenario, index, seed } => {
                let (scenario, test) = (Some(scenario), Some(index));
                self.choose(Choice { scenario, test, ..Choice::seeded(seed) }, session)
            }
            Control::Trial(trial, seed) => {
                let (scenario, trial) = (self.choice.scenario.take(), Some(trial));
                self.choose(Choice { scenario, trial, ..Choice::seeded(seed) }, session)
            }
            Control::Compare(pair) => {
                let scenario = session
                    .project()
                    .named::<Scenario>(&pair.scenario)
                    .map(|(path, _)| path.to_owned());
                (self.choice, self.selected) =
                    (Choice { scenario, ..Choice::seeded(pair.seed) }, None);
                let started = self.start(session).and_then(|run| {
                    let mut playback = Playback::new(run.with_ghost(pair.ghost()?));
                    playback.loading_to = Some(pair.parting.tick);
                    Ok(playback)
                });
                self.begin(started);
                let mut agents = self.rehearsal().into_iter().flat_map(|it| it.runtime.agents());
                let first_to_differ = agents
                    .find(|it| Some(&*it.name()) == pair.parting.agent.as_deref())
                    .map(|it| it.id());
                drop(agents);
                self.selected = first_to_differ.or(self.selected);
            }
            Control::Seed(seed) => {
                self.choice.seed = seed;
                self.reset(session);
            }
            Control::Speed(speed) => self.speed = speed,
            Control::Select(agent) => self.selected = Some(agent),
            Control::SelectEntry { map, index } => {
                self.selected = self.first_of_entry(session, &map, index).or(self.selected)
            }
            Control::TakeOver(input) => {
                if !self.is_playing() {
                    self.control(Control::Play, session);
                }
                self.worker.send(Command::Input(input));
            }
            Control::Input(input) | Control::HandBack(input) => {
                self.worker.send(Command::Input(input))
            }
            Control::Set(setting) => self.worker.send(Command::Set(setting)),
            Control::Force(forcing) => self.worker.send(Command::Force(forcing)),
            Control::Replay => {
                let replay = self.start(session).map(|fresh| {
                    let mut playback = Playback::new(match self.debugger() {
                        Some(earlier) => fresh.with_inputs_of(earlier),
                        None => fresh,
                    });
                    playback.is_playing = true;
                    playback
                });
                self.begin(replay);
            }
            Control::DebugSetup(debug_setup) => {
                if self.debug_setup.breakpoints != debug_setup.breakpoints {
                    self.worker.send(Command::Breakpoints(debug_setup.breakpoints.clone()));
                }
                self.debug_setup = debug_setup;
            }
            Control::DismissGhost => self.worker.send(Command::DismissGhost),
            Control::TakeUpEdits => self.worker.send(Command::TakeUpEdits),
        }
    }

    fn move_by(&mut self, command: Command) {
        self.is_close_up = matches!(command, Command::Step(..) | Command::StepBack);
        self.worker.send(command);
    }

    fn choose(&mut self, choice: Choice, session: &Session) {
        (self.choice, self.selected) = (choice, None);
        self.reset(session);
    }

    fn first_of_entry(&self, session: &Session, map: &str, index: usize) -> Option<AgentId> {
        let project = session.project();
        let scenario = project.get::<Scenario>(self.choice.scenario.as_ref()?)?;
        project.named::<Map>(&scenario.map).filter(|(path, _)| *path == map)?;
        let (world, entry) = (&self.rehearsal()?.world, scenario.agents.get(index)?);
        let mut members = world.scenario()?.members.keys().copied();
        members.find(|agent| world.body_view(*agent).is_some_and(|body| body.role == entry))
    }
}
