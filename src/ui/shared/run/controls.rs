//! What the author can do to the run.

use sandtable_debugger::{Debugger, Forcing, FrameRef, Moment, Setting, StepCommand};
use sandtable_model::{Map, Scenario};
use sandtable_project::Session;
use sandtable_runtime::AgentId;
use sandtable_sandbox::{Input, Sandbox};

use super::{Done, Marks, News, Run, Trial};

#[derive(Clone, Debug)]
pub enum Control {
    Play,
    Pause,
    /// Of the selected agent, from one of its frames.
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
    /// With its seed.
    Trial(Trial, u64),
    Seed(u64),
    Speed(f64),
    Select(AgentId),
    /// The first agent of one of the scenario's entries, if the scenario is on the map at this path.
    SelectEntry {
        map: String,
        index: usize,
    },
    /// Of the selected agent. It also starts the run.
    TakeOver,
    Input(Input),
    Set(Setting),
    Force(Forcing),
    /// From the start, with the same inputs at the same ticks.
    Replay,
    Marks(Marks),
    DismissGhost,
    /// At a moment before they were made.
    TakeUpEdits,
    /// With the project. It holds the place of an edit among the controls that wait.
    KeepUp,
}

impl Control {
    pub(super) fn starts_anew(&self) -> bool {
        matches!(
            self,
            Self::Reset | Self::Scenario(_) | Self::Test { .. } | Self::Trial(..) | Self::Seed(_)
        )
    }
}

impl Run {
    pub fn control(&mut self, control: Control, session: &Session) {
        let Some(control) = self.admit(control) else { return };
        if matches!(control, Control::Scenario(_) | Control::Test { .. } | Control::Trial(..)) {
            self.trace = None;
        }
        match control {
            Control::Pause => self.pause(),
            Control::Play => {
                if self.debugger.as_ref().is_ok_and(Debugger::is_over) {
                    self.reset(session);
                }
                self.resume();
                self.take_up_edits();
                self.is_close_up = false;
            }
            Control::Step(step, frame) => {
                self.resume();
                self.is_close_up = true;
                let agent = self.selected.unwrap_or(AgentId(0));
                self.debugger.iter_mut().for_each(|it| it.aim(step.clone(), agent, frame));
                self.advance(0.0);
            }
            Control::StepBack => {
                self.pause();
                self.is_close_up = true;
                self.work_on(|it| {
                    it.step_back();
                    Done::Sought
                });
            }
            Control::Seek(tick) => {
                self.pause();
                self.is_close_up = false;
                self.work_on(move |it| {
                    it.seek(tick);
                    Done::Sought
                });
            }
            Control::Reset => self.reset(session),
            Control::Scenario(path) => {
                (self.scenario, self.test, self.trial, self.selected) =
                    (Some(path), None, None, None);
                self.reset(session);
            }
            Control::Test { scenario, index, seed } => {
                (self.scenario, self.test, self.selected, self.seed) =
                    (Some(scenario), Some(index), None, seed);
                self.trial = None;
                self.reset(session);
            }
            Control::Trial(trial, seed) => {
                (self.trial, self.test, self.selected, self.seed) = (Some(trial), None, None, seed);
                self.reset(session);
            }
            Control::Seed(seed) => {
                self.seed = seed;
                self.reset(session);
            }
            Control::Speed(speed) => self.speed = speed,
            Control::Select(agent) => self.selected = Some(agent),
            Control::SelectEntry { map, index } => self.select_entry(session, &map, index),
            Control::TakeOver => {
                if !self.is_playing {
                    self.control(Control::Play, session);
                }
                if let Some(agent) = self.selected {
                    self.control(Control::Input(Input::TakeOver(agent)), session);
                }
            }
            // It runs no tick, and a player gives one with most frames, so it needs no copy.
            Control::Input(input) => {
                self.loading = None;
                let Ok(debugger) = &mut self.debugger else { return };
                let moment = debugger.moment();
                debugger.input(input);
                self.has_intervened(moment, Ok(()));
            }
            Control::Set(setting) => self.intervene(|it| it.set(setting)),
            Control::Force(forcing) => self.intervene(|it| it.force(forcing)),
            Control::Replay => {
                let earlier = std::mem::replace(&mut self.debugger, Err(String::new()));
                self.reset(session);
                if let (Ok(earlier), Ok(debugger)) = (earlier, &mut self.debugger) {
                    earlier.replay_in(debugger);
                    self.arm();
                    self.is_playing = true;
                }
            }
            Control::Marks(marks) => {
                let stops_otherwise = self.marks.breakpoints != marks.breakpoints;
                self.marks = marks;
                self.arm();
                if stops_otherwise && self.drop_ticks_not_shown() {
                    self.advance(0.0);
                }
            }
            Control::DismissGhost => self.debugger.iter_mut().for_each(Debugger::dismiss_ghost),
            Control::TakeUpEdits => self.take_up_edits(),
            Control::KeepUp => self.follow_project(session),
        }
        self.compare_with_edits();
    }

    fn pause(&mut self) {
        (self.is_playing, self.loading, self.ticks_owed) = (false, None, 0.0);
        self.debugger.iter_mut().for_each(Debugger::stop_stepping);
    }

    fn resume(&mut self) {
        self.pause();
        self.is_playing = self.debugger.is_ok();
    }

    /// Its expression may ask for a plan.
    fn intervene(
        &mut self,
        act: impl FnOnce(&mut Debugger<Sandbox>) -> Result<(), String> + Send + 'static,
    ) {
        self.loading = None;
        self.work_on(|it| Done::Intervened(it.moment(), act(it)));
    }

    pub(super) fn has_intervened(&mut self, moment: Moment, result: Result<(), String>) {
        match result {
            Err(refusal) => self.news.push(News::Trouble(refusal)),
            Ok(()) if moment.is_inside_a_tick() => {
                let text = format!(
                    "A change waits for the end of its tick, so the rest of tick {} has run first.",
                    moment.tick
                );
                self.news.push(News::Done(text))
            }
            Ok(()) => {}
        }
    }

    fn select_entry(&mut self, session: &Session, map: &str, index: usize) {
        let project = session.project();
        let scenario = self.scenario.as_ref().and_then(|path| project.get::<Scenario>(path));
        let scenario = scenario
            .filter(|it| project.named::<Map>(&it.map).is_some_and(|(path, _)| path == map));
        let entry = scenario.and_then(|it| it.agents.get(index));
        let mut bodies = self.rehearsal().into_iter().flat_map(|it| &it.world.bodies);
        self.selected =
            bodies.find(|it| Some(&*it.role) == entry).map(|it| it.agent).or(self.selected);
    }
}
