//! The world of a recording's history. It needs none of the rules by which the run was made.

use std::sync::Arc;

use sandtable_rehearsal::scenario::ScenarioState;
use sandtable_rehearsal::{BodyView, Explanation, Input, LogEntries, World};
use sandtable_runtime::{
    ActionId, AgentId, Fault, FlightPlayer, Host, HostCall, Program, Progress, Runtime, Value,
};

use super::history::{History, Segment};

#[derive(Clone)]
pub(super) struct RecordedWorld {
    /// The world that the run began in. It is only moved about and drawn.
    shown: Box<dyn World>,
    history: Arc<History>,
    /// How many segments have begun, and the last of them with its player.
    segments: usize,
    playing: Option<(Arc<Segment>, FlightPlayer)>,
    /// The ticks that have been played, in all and of that segment.
    ticks: u64,
    segment_ticks: usize,
    has_lost_its_place: bool,
    /// The last action that was polled of an agent while the author played it.
    played_action: Option<ActionId>,
}

impl RecordedWorld {
    pub fn new(shown: Box<dyn World>, history: Arc<History>) -> Self {
        Self {
            shown,
            history,
            segments: 0,
            playing: None,
            ticks: 0,
            segment_ticks: 0,
            has_lost_its_place: false,
            played_action: None,
        }
    }

    fn begin_segment(&mut self, runtime: &mut Runtime) -> Option<()> {
        let mut segment = Segment::read(self.history.segments.get(self.segments)?)?;
        let (program, flight) = (runtime.program().clone(), std::mem::take(&mut segment.flight));
        let numbering = std::mem::take(&mut segment.header.numbering);
        let mut player = FlightPlayer::new(flight.into(), &program, Some(numbering));
        let (mut restored, _) =
            Runtime::restore(program, &segment.header.keyframe, &mut player).ok()?;
        (restored.ticks() == runtime.ticks() && player.prepare(&mut restored)?).then_some(())?;
        (*runtime, self.playing) = (restored, Some((Arc::new(segment), player)));
        (self.segments, self.segment_ticks) = (self.segments + 1, 0);
        Some(())
    }

    fn end_tick(&mut self, runtime: &mut Runtime) -> Option<LogEntries> {
        let (segment, player) = self.playing.as_mut()?;
        let (view, header) = (segment.views.get(self.segment_ticks)?, &segment.header);
        (self.ticks, self.segment_ticks) = (self.ticks + 1, self.segment_ticks + 1);
        let goes_on = self.segment_ticks < header.ticks;
        (player.prepare(runtime)? == goes_on).then_some(())?;
        // A view that is refused may have been applied in part.
        let mut shown = self.shown.clone();
        self.shown = (view.is_empty() || shown.apply_view(view)).then_some(shown)?;

        let (run, tick) = (runtime.look(), runtime.ticks());
        let told = &header.story[header.story.partition_point(|line| line.0 < tick)..];
        let entry = |(_, name, text): &(u64, String, String)| match run
            .agents()
            .find(|agent| agent.name() == *name)
        {
            Some(agent) => (Some(agent.id()), text.clone()),
            None => (None, format!("{name} {text}").trim_start().to_owned()),
        };
        let entries = told.iter().take_while(|line| line.0 == tick).map(entry).collect();
        if !goes_on {
            self.shown
                .scenario_mut()
                .into_iter()
                .for_each(|it| it.outcome = header.outcome.clone());
            self.playing = None;
        }
        Some(entries)
    }

    fn player(&mut self) -> Option<&mut FlightPlayer> {
        self.playing.as_mut().map(|(_, player)| player)
    }
}

impl World for RecordedWorld {
    fn begin_tick(&mut self, runtime: &mut Runtime) {
        if self.playing.is_none() {
            self.has_lost_its_place |= self.begin_segment(runtime).is_none();
        }
    }

    fn step(&mut self, runtime: &mut Runtime) -> LogEntries {
        let entries = self.end_tick(runtime);
        self.has_lost_its_place |= entries.is_none();
        entries.unwrap_or_default()
    }

    fn ask(&self, _: HostCall) -> Result<Value, Fault> {
        Err(Fault::new("this run is shown as it was recorded, so its world takes no new questions"))
    }

    /// An edit is followed by a keyframe.
    fn adopt(&mut self, _: &Program, _: &dyn World) {}

    fn write_state(&self, out: &mut Vec<u8>) {
        self.shown.write_state(out);
    }

    fn scenario(&self) -> Option<&ScenarioState> {
        self.shown.scenario()
    }

    fn has_ended(&self) -> bool {
        self.has_lost_its_place || self.ticks >= self.history.ticks
    }

    /// What an input did is in the history.
    fn apply_input(&mut self, _: &Input) -> bool {
        true
    }

    fn is_recorded(&self) -> bool {
        true
    }

    fn divergence(&self, runtime: &Runtime) -> Option<String> {
        let tick = runtime.ticks();
        self.has_lost_its_place.then(|| format!("its history cannot be followed in tick {tick}"))
    }

    fn recorded_world(&self) -> Option<&(dyn World + 'static)> {
        Some(&*self.shown)
    }

    fn body_view(&self, agent: AgentId) -> Option<BodyView<'_>> {
        self.shown.body_view(agent)
    }

    fn explain_answer(&self, _: AgentId, _: &str, _: &[Value]) -> Option<Explanation> {
        None
    }

    fn explain_halt(&self, agent: AgentId) -> Option<String> {
        self.shown.explain_halt(agent)
    }

    fn explain_action(&self, action: ActionId) -> Option<String> {
        let is_played = self.played_action == Some(action) && self.played_agent().is_some();
        is_played.then(|| "this agent was being played by hand".to_owned())
    }

    fn played_agent(&self) -> Option<AgentId> {
        self.shown.played_agent()
    }
}

impl Host for RecordedWorld {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        self.player().map_or_else(|| Err(Fault::new("the recording ends here")), |it| it.call(call))
    }

    fn start(&mut self, _: ActionId, call: HostCall) -> Result<(), Fault> {
        self.call(call).map(drop)
    }

    fn poll(&mut self, agent: AgentId, action: ActionId) -> Progress {
        if self.played_agent() == Some(agent) {
            self.played_action = Some(action);
        }
        self.player().map_or(Progress::Running, |player| player.poll(agent, action))
    }
}
