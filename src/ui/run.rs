//! The scenario that is running in the window.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use sandtable_model::{Map, Scenario};
use sandtable_project::{ChartRef, Session};
use sandtable_rehearsal::{Line, Rehearsal};
use sandtable_runtime::{AgentId, AgentView, FrameView};
use sandtable_sandbox::{Input, Sandbox};

const MOST_STORY_LINES: usize = 2_000;
/// After a slow frame the run falls behind the clock, so that the window stays responsive.
const LONGEST_FRAME_S: f64 = 0.25;
/// How much of a frame the run may take. What does not fit is not made up for.
const TICKING_TIME: Duration = Duration::from_millis(20);
pub const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 16.0, f64::INFINITY];

pub struct Run {
    /// The scenario's path.
    pub scenario: Option<String>,
    /// Which of its tests it runs as.
    pub test: Option<usize>,
    /// Or why it cannot start.
    pub rehearsal: Result<Rehearsal<Sandbox>, String>,
    pub story: VecDeque<Line>,
    pub selected: Option<AgentId>,
    pub is_playing: bool,
    pub speed: f64,
    pub seed: u64,
    /// The project's revision when the run began.
    revision: u64,
    ticks_owed: f64,
}

#[derive(Clone, Debug)]
pub enum Control {
    PlayOrPause,
    Tick,
    Reset,
    Scenario(String),
    /// A scenario, with the changes of one of its tests.
    Test {
        scenario: String,
        index: usize,
        seed: u64,
    },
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
    /// From the start, with the same inputs at the same ticks.
    Replay,
}

impl Run {
    pub fn new(session: &Session) -> Self {
        let mut run = Self {
            scenario: None,
            test: None,
            rehearsal: Err(String::new()),
            story: VecDeque::new(),
            selected: None,
            is_playing: false,
            speed: 1.0,
            seed: 1,
            revision: 0,
            ticks_owed: 0.0,
        };
        run.reset(session);
        run
    }

    pub fn control(&mut self, control: Control, session: &Session) {
        match control {
            Control::PlayOrPause => {
                if self.rehearsal.as_ref().is_ok_and(Rehearsal::is_over) {
                    self.reset(session);
                }
                self.is_playing = !self.is_playing && self.rehearsal.is_ok();
            }
            Control::Tick => {
                self.is_playing = false;
                self.tick();
            }
            Control::Reset => self.reset(session),
            Control::Scenario(path) => {
                (self.scenario, self.test, self.selected) = (Some(path), None, None);
                self.reset(session);
            }
            Control::Test { scenario, index, seed } => {
                (self.scenario, self.test, self.selected, self.seed) =
                    (Some(scenario), Some(index), None, seed);
                self.reset(session);
            }
            Control::Seed(seed) => {
                self.seed = seed;
                self.reset(session);
            }
            Control::Speed(speed) => self.speed = speed,
            Control::Select(agent) => self.selected = Some(agent),
            Control::SelectEntry { map, index } => {
                let project = session.project();
                let scenario =
                    self.scenario.as_ref().and_then(|path| project.get::<Scenario>(path));
                let scenario = scenario.filter(|it| {
                    project.named::<Map>(&it.map).is_some_and(|(path, _)| path == map)
                });
                let entry = scenario.and_then(|it| it.agents.get(index));
                let mut bodies = self.rehearsal.iter().flat_map(|it| &it.world.bodies);
                self.selected =
                    bodies.find(|it| Some(&*it.role) == entry).map(|it| it.agent).or(self.selected);
            }
            Control::TakeOver => {
                if !self.is_playing {
                    self.control(Control::PlayOrPause, session);
                }
                self.selected.into_iter().for_each(|agent| {
                    self.control(Control::Input(Input::TakeOver(agent)), session)
                });
            }
            Control::Input(input) => {
                self.rehearsal.iter_mut().for_each(|it| it.input(input.clone()))
            }
            Control::Replay => {
                let inputs =
                    self.rehearsal.as_ref().map(|it| it.inputs().to_vec()).unwrap_or_default();
                self.reset(session);
                if let Ok(rehearsal) = &mut self.rehearsal {
                    rehearsal.replay(inputs);
                    self.is_playing = true;
                }
            }
        }
    }

    fn reset(&mut self, session: &Session) {
        let project = session.project();
        let chosen =
            project.all::<Scenario>().find(|(path, _)| Some(*path) == self.scenario.as_deref());
        self.test = self.test.filter(|index| chosen.is_some_and(|(_, it)| *index < it.tests.len()));
        let first = || project.named::<Scenario>(&project.manifest()?.first_scenario);
        let chosen = chosen.or_else(first).or_else(|| project.all::<Scenario>().next());
        self.scenario = chosen.map(|(path, _)| path.to_owned());
        self.rehearsal = match chosen {
            None => Err("To run a behavior here, add a scenario with the + in the library.".into()),
            Some((path, scenario)) => {
                let tested = self.test.map(|index| scenario.under(&scenario.tests[index]));
                sandtable_sandbox::start(
                    project,
                    session.compiled(),
                    path,
                    tested.as_ref().unwrap_or(scenario),
                    self.seed,
                )
                .map_err(|problems| {
                    format!(
                        "This scenario cannot start: {}. {}",
                        problems[0].cause, problems[0].remedy
                    )
                })
            }
        };
        (self.is_playing, self.ticks_owed, self.revision) = (false, 0.0, session.revision());
        let stops = self.rehearsal.iter().flat_map(|rehearsal| &rehearsal.stops);
        self.story = stops
            .map(|it| Line {
                seconds: 0.0,
                agent: it.agent.clone(),
                text: format!("cannot start: {}", it.fault),
            })
            .collect();
        if self.agent().is_none() {
            self.selected = self
                .rehearsal
                .iter()
                .flat_map(|rehearsal| rehearsal.runtime.agents())
                .map(AgentView::id)
                .last();
        }
    }

    /// A run that has not begun takes up edits at once.
    pub fn keep_up(&mut self, session: &Session) {
        if self.is_stale(session) && !self.has_begun() {
            self.reset(session);
        }
    }

    pub fn is_stale(&self, session: &Session) -> bool {
        self.revision != session.revision()
    }

    pub fn has_begun(&self) -> bool {
        self.is_playing
            || self.rehearsal.as_ref().is_ok_and(|rehearsal| rehearsal.runtime.ticks() > 0)
    }

    pub fn advance(&mut self, seconds: f64) {
        let Ok(rehearsal) = &self.rehearsal else { return };
        let began = Instant::now();
        self.ticks_owed += seconds.clamp(f64::MIN_POSITIVE, LONGEST_FRAME_S)
            * self.speed
            * f64::from(rehearsal.runtime.program().ticks_per_second());
        while self.ticks_owed >= 1.0 && self.is_playing {
            self.ticks_owed -= 1.0;
            self.tick();
            if began.elapsed() > TICKING_TIME {
                break;
            }
        }
        self.ticks_owed = self.ticks_owed.min(1.0);
    }

    fn tick(&mut self) {
        let Ok(rehearsal) = &mut self.rehearsal else { return };
        if !rehearsal.is_over() {
            self.story.extend(rehearsal.tick());
            self.story.drain(..self.story.len().saturating_sub(MOST_STORY_LINES));
        }
        self.is_playing &= !rehearsal.is_over();
    }

    pub fn agent(&self) -> Option<AgentView<'_>> {
        self.rehearsal.as_ref().ok()?.runtime.agent(self.selected?)
    }

    /// The charts on the selected agent's main stack, from its base upward.
    pub fn stack(&self) -> Vec<ChartRef> {
        self.agent()
            .into_iter()
            .flat_map(|agent| agent.stacks().take(1).flatten())
            .map(chart_of)
            .collect()
    }

    /// The ids of the nodes at which the selected agent is in one chart, once the run has begun.
    pub fn current_nodes(&self, chart: &ChartRef) -> Vec<&str> {
        let frames = self
            .agent()
            .filter(|_| self.has_begun())
            .into_iter()
            .flat_map(|agent| agent.stacks().flatten());
        frames.filter(|frame| chart_of(*frame) == *chart).map(|frame| frame.site().id).collect()
    }

    /// The connectors by which the selected agent came to its node in a chart.
    pub fn path_in(&self, chart: &ChartRef) -> &[String] {
        match (&self.rehearsal, self.selected) {
            (Ok(rehearsal), Some(agent)) if !self.current_nodes(chart).is_empty() => {
                rehearsal.last_path(agent, &chart.behavior, chart.variant)
            }
            _ => &[],
        }
    }
}

pub fn chart_of(frame: FrameView) -> ChartRef {
    ChartRef { behavior: frame.site().behavior.to_owned(), variant: frame.site().variant }
}
