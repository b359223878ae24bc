//! Begins and ends a trace.

use super::{Header, VERSION};
use crate::code::Code;
use crate::recorder::{Entry, Recorder, RecordingHost};
use crate::stored::json;
use crate::{Host, Runtime};

impl Runtime {
    /// Begins a new [`Trace`](crate::Trace) from the run as it stands. Ticks are slower while one is kept.
    pub fn start_trace(&mut self) {
        let header = self.trace_header();
        self.change_recorder(|it| it.trace = Some(header));
    }

    /// The lines of the trace since the last call, to be appended to a `.sandtrace` file.
    ///
    /// Each call takes a snapshot, for the trace to be checked against. Without a trace it gives nothing.
    pub fn take_trace(&mut self) -> String {
        match self.trace_text().map(std::mem::take) {
            Some(lines) => lines + &json(&Entry::state_of(self)) + "\n",
            None => String::new(),
        }
    }

    /// Ends the trace, and gives its last lines.
    pub fn stop_trace(&mut self) -> String {
        let lines = self.take_trace();
        self.change_recorder(|it| it.trace = None);
        lines
    }

    /// Whether a trace, the editor or the flight recorder is told what happens.
    #[doc(hidden)]
    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    pub(crate) fn trace_header(&self) -> String {
        let library = self.program.checksum().to_owned();
        json(&Header { sandtable_trace: VERSION, library, snapshot: self.snapshot() }) + "\n"
    }

    pub(super) fn trace_text(&mut self) -> Option<&mut String> {
        self.recorder.as_mut()?.trace.as_mut()
    }

    /// A recorder with nothing to write to is dropped, so that ticks are fast again.
    pub(crate) fn change_recorder(&mut self, change: impl FnOnce(&mut Recorder)) {
        change(self.recorder.get_or_insert_default());
        self.recorder.take_if(|it| !it.writes_lines() && it.flight.is_none());
    }

    /// Notes what the game has told the runtime.
    pub(crate) fn note(&mut self, entry: impl FnOnce(&Code) -> Entry) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note_command(&entry(self.program.code()));
        }
    }

    /// Does something with a host that is overheard if the run is being recorded.
    #[cold]
    pub(crate) fn overheard<T>(
        &mut self,
        mut host: &mut dyn Host,
        work: impl FnOnce(&mut Self, &mut dyn Host) -> T,
    ) -> T {
        let Some(mut recorder) = self.recorder.take() else { return work(self, host) };
        let program = self.program.clone();
        let outcome = work(
            self,
            &mut RecordingHost { code: program.code(), host: &mut host, recorder: &mut recorder },
        );
        recorder.end_command();
        self.recorder = Some(recorder);
        outcome
    }
}
