//! Begins and ends a trace.

use super::{Header, VERSION};
use crate::code::Code;
use crate::recorder::{Entry, Recorder, RecordingHost};
use crate::stored::json;
use crate::{Host, Runtime};

impl Runtime {
    /// Begins a new [`Trace`](crate::Trace) from the run as it stands. Ticks are slower while one is kept.
    pub fn start_trace(&mut self) {
        let library = self.program.checksum().to_owned();
        let header = Header { sandtable_trace: VERSION, library, snapshot: self.snapshot() };
        self.recorder = Some(Recorder(json(&header) + "\n"));
    }

    /// The lines of the trace since the last call, to be appended to a `.sandtrace` file.
    ///
    /// Each call takes a snapshot, for the trace to be checked against. Without a trace it gives nothing.
    pub fn take_trace(&mut self) -> String {
        let Some(mut recorder) = self.recorder.take() else { return String::new() };
        recorder.note(&Entry::state_of(self));
        self.recorder = Some(Recorder(String::new()));
        recorder.0
    }

    /// Ends the trace, and gives its last lines.
    pub fn stop_trace(&mut self) -> String {
        let lines = self.take_trace();
        self.recorder = None;
        lines
    }

    pub(crate) fn note(&mut self, entry: impl FnOnce(&Code) -> Entry) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note(&entry(self.program.code()));
        }
    }

    /// Notes a command, and carries it out with a host that is overheard if there is a trace.
    #[cold]
    pub(crate) fn recorded(
        &mut self,
        command: Entry,
        host: &mut dyn Host,
        carry_out: impl FnOnce(&mut Self, &mut dyn Host),
    ) {
        let Some(mut recorder) = self.recorder.take() else { return carry_out(self, host) };
        recorder.note(&command);
        let program = self.program.clone();
        carry_out(self, &mut RecordingHost { code: program.code(), host, recorder: &mut recorder });
        self.recorder = Some(recorder);
    }
}
