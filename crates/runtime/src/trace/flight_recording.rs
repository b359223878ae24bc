//! Turning the flight recorder on and off, and turning its file into a trace.

use std::sync::Arc;

use crate::flight::{Flight, Header, Op, Reader, VERSION, progress_of};
use crate::recorder::{Entry, PLACE_KEY, POLL_KEY};
use crate::stored::check_version;
use crate::{ActionId, AgentId, Fault, Host, HostCall, Program, Progress, Runtime, Value};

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

    /// Drops all that the flight recorder holds.
    pub fn stop_flight_recorder(&mut self) {
        self.change_recorder(|it| it.flight = None);
    }

    /// The bytes of a `.sandflight` file, if the flight recorder is on. It stays on.
    pub fn flight_recording(&self) -> Option<Vec<u8>> {
        Some(self.recorder.as_ref()?.flight.as_ref()?.file(self.program.to_json()))
    }

    /// The same, but only if an error has stopped an agent since this was last asked. Ask after each tick.
    pub fn flight_recording_of_a_fault(&mut self) -> Option<Vec<u8>> {
        let flight = self.recorder.as_mut()?.flight.as_mut()?;
        (std::mem::replace(&mut flight.stops, self.state.stops) < self.state.stops)
            .then(|| self.flight_recording())?
    }
}

/// Gives the recorded answers.
struct Answers<'a> {
    reader: Reader<'a>,
    is_damaged: bool,
}

impl Answers<'_> {
    fn next(&mut self, agent: AgentId, key: usize) -> Result<Value, Fault> {
        let answer = self.reader.answer(agent, key);
        self.is_damaged |= answer.is_none();
        answer.unwrap_or_else(|| Err(Fault::new("the recording ends here")))
    }

    /// Does the next thing that the game did.
    fn step(&mut self, runtime: &mut Runtime, program: &Program) -> Option<()> {
        match self.reader.op()? {
            Op::Segment => {}
            Op::Tick => runtime.tick(self),
            Op::Set => {
                let (agent, index) = (AgentId(self.reader.count()? as u32), self.reader.count()?);
                let (name, _) = program.code().globals.variables.get(index)?;
                runtime.set_global(agent, name, self.next(agent, !index).ok()?).ok()?;
            }
            Op::Place => {
                let agent = AgentId(self.reader.count()? as u32);
                let Value::Vector([east, north, facing]) = self.next(agent, PLACE_KEY).ok()? else {
                    return None;
                };
                runtime.report_position(agent, east, north, facing);
            }
            Op::Line => serde_json::from_str::<Entry>(self.reader.text()?)
                .ok()?
                .carry_out(runtime, self)?
                .ok()?,
            _ => return None,
        }
        (!self.is_damaged).then_some(())
    }
}

impl Host for Answers<'_> {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        self.next(call.agent, call.function)
    }

    fn start(&mut self, _: ActionId, call: HostCall) -> Result<(), Fault> {
        self.call(call).map(drop)
    }

    fn poll(&mut self, agent: AgentId, _: ActionId) -> Progress {
        progress_of(&self.next(agent, POLL_KEY).unwrap_or_default())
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
        let (program, mut host) = (
            Program::from_json(&library)?,
            Answers { reader: Reader::new(bytes), is_damaged: false },
        );
        let (mut runtime, _) = Runtime::restore(program.clone(), &snapshot, &mut host)?;
        runtime.start_trace();
        // The trace is kept in two halves, of which the older is dropped when there is a third.
        let (mut older, mut is_whole) = (String::new(), true);
        while is_whole && !host.reader.is_at_the_end() {
            let sound_bytes = runtime.trace_text().map_or(0, |text| text.len());
            if sound_bytes > most_bytes / 2 {
                older = runtime.trace_text().map(std::mem::take).unwrap_or_default();
                runtime.start_trace();
            } else if host.step(&mut runtime, &program).is_none() {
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
