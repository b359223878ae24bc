//! Turning the flight recorder on and off, and turning its file into a trace.

use std::sync::Arc;

use super::flight_player::FlightPlayer;
use crate::code::Core;
use crate::flight::{Flight, Header, VERSION};
use crate::left_out::{EFFECTS, Effect};
use crate::recorder::Entry;
use crate::saved::SavedValue;
use crate::stored::check_version;
use crate::{AgentId, Fault, Program, Runtime, Status};

/// A flight recording as the editor plays it.
#[doc(hidden)]
pub struct FlightRecording {
    /// The text of the export's `charts.json`, or nothing.
    pub charts: Arc<str>,
    pub trace: String,
    /// Whether the file was played to its end. The trace of a damaged one stops short.
    pub is_whole: bool,
}

impl Runtime {
    /// Keeps at least the run's last so many seconds from now on, in 40 MB and five snapshots at most.
    ///
    /// `charts` is the text of the export's `charts.json`, with which a recording opens without the project.
    pub fn start_flight_recorder(&mut self, seconds: f64, charts: &str) {
        let ticks = (seconds * f64::from(self.program.ticks_per_second())).ceil() as u64;
        let flight =
            Flight::new(ticks, charts, self.state.stops, (self.state.tick, self.snapshot()));
        self.change_recorder(|it| it.flight = Some(flight));
    }

    /// Has the flight recorder keep nothing more of an agent but what it does to others, such as sending them events.
    ///
    /// That lasts until the recorder is started again. It is refused in a library that uses `IsFinished`, or sets another agent's behavior.
    pub fn leave_out_of_flight_recording(&mut self, agent: AgentId) -> Result<(), Fault> {
        let Some(flight) = self.recorder.as_mut().and_then(|it| it.flight.as_mut()) else {
            return Err(Fault::new("the flight recorder is off; start it first"));
        };
        self.state.seat(agent).ok_or_else(|| Fault::new(format!("there is no agent {agent}")))?;
        if !flight.leaves_any_out() {
            self.program.code().check_that_agents_can_be_left_out()?;
        }
        if !flight.leaves_out(agent) {
            flight.leave_out(agent);
        }
        Ok(())
    }

    pub(crate) fn flight(&self) -> Option<&Flight> {
        self.recorder.as_ref()?.flight.as_ref()
    }

    /// In a replay, ends the behaviors of an agent that the recording leaves out.
    pub(super) fn stand_in_for(&mut self, agent: AgentId) {
        let Some(seat) = self.state.seat(agent).filter(|seat| !self.state.is_left_out(*seat))
        else {
            return;
        };
        self.note(|_| Entry::LeftOut(agent));
        self.state.agents[seat].clear_stacks(drop);
        self.state.agents[seat].status = Status::Finished;
        Arc::make_mut(&mut self.state.left_out.get_or_insert_default().agents).insert(agent);
    }

    /// In a replay, keeps an effect for the next turn of such an agent. One of the wrong shape is refused.
    pub(super) fn expect_effect(&mut self, effect: Effect) -> Result<(), Fault> {
        let left_out = self.state.left_out.as_ref().filter(|it| it.agents.contains(&effect.agent));
        if left_out.is_none() || !EFFECTS.contains(&effect.function) || effect.arguments.len() > 5 {
            return Err(Fault::new("this is no effect of an agent that is left out"));
        }
        let name = Core::NAMES[effect.function as usize];
        self.note(|code| {
            Entry::Effect(effect.agent, name.into(), SavedValue::all(code, &effect.arguments))
        });
        self.state.left_out.get_or_insert_default().effects.push_back(effect);
        Ok(())
    }

    /// How many bytes the flight recorder has written since its last keyframe, and what appends them to a file.
    #[doc(hidden)]
    pub fn flight_segment(&self) -> Option<(usize, impl FnOnce(&mut Vec<u8>))> {
        let writer = &self.flight()?.writer;
        Some((writer.len(), |file: &mut Vec<u8>| writer.copy_to(file)))
    }

    /// Drops all that the flight recorder holds.
    pub fn stop_flight_recorder(&mut self) {
        self.change_recorder(|it| it.flight = None);
    }

    /// The bytes of a `.sandflight` file, if the flight recorder is on. It stays on.
    pub fn flight_recording(&self) -> Option<Vec<u8>> {
        Some(self.flight()?.file(self.program.to_json()))
    }

    /// The same, but only if an error has stopped an agent since this was last asked. Ask after each tick.
    pub fn flight_recording_of_a_fault(&mut self) -> Option<Vec<u8>> {
        let flight = self.recorder.as_mut()?.flight.as_mut()?;
        (std::mem::replace(&mut flight.stops, self.state.stops) < self.state.stops)
            .then(|| self.flight_recording())?
    }
}

impl FlightRecording {
    /// Plays a file in its own library. A trace of more than `most_bytes` begins later, and so keeps the end.
    pub fn read(file: &[u8], most_bytes: usize) -> Result<Self, Fault> {
        let (first, bytes) = file
            .split_at(file.iter().position(|byte| *byte == b'\n').map_or(file.len(), |at| at + 1));
        let first = String::from_utf8_lossy(first);
        let header = serde_json::from_str(check_version(
            &first,
            "sandtable_flight",
            "flight recording",
            VERSION,
        )?);
        let Header { library, charts, snapshot, .. } = header.map_err(|error| {
            Fault::new(format!("this flight recording is damaged: {error}; ask for it again"))
        })?;
        let program = Program::from_json(&library)?;
        let mut host = FlightPlayer::new(bytes.into(), &program, None);
        let (mut runtime, _) = Runtime::restore(program, &snapshot, &mut host)?;
        runtime.start_trace();
        // The trace is kept in two halves, of which the older is dropped when there is a third.
        let (mut older, mut is_whole) = (String::new(), true);
        while is_whole && !host.is_at_the_end() {
            let sound_bytes = runtime.trace_text().map_or(0, |text| text.len());
            if sound_bytes > most_bytes / 2 {
                older = runtime.trace_text().map(std::mem::take).unwrap_or_default();
                runtime.start_trace();
            } else if host.step(&mut runtime).is_none() {
                runtime.trace_text().into_iter().for_each(|text| text.truncate(sound_bytes));
                is_whole = false;
            }
        }
        let newer = runtime.trace_text().map(std::mem::take).unwrap_or_default();
        let trace = if older.is_empty() {
            newer
        } else {
            older + newer.split_once('\n').unwrap_or_default().1
        };
        Ok(Self { charts, trace, is_whole })
    }
}
