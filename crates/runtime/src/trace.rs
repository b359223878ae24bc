//! All that passed between a runtime and its host, as lines of JSON. `docs/library-format.md` specifies it.

mod record;
mod replay;
mod telling;

use std::sync::Arc;

pub use replay::Player;
use serde::{Deserialize, Serialize};

use crate::recorder::Entry;
use crate::stored::{check_version, digest, json};
use crate::{Fault, Runtime, Snapshot};

const VERSION: u32 = 1;

/// A recorded run, which any runtime can replay and Sandtable's debugger can open.
///
/// [`Runtime::start_trace`] begins one. Clones share it.
///
/// ```
/// # use sandtable_runtime::{Fault, Host, HostCall, Runtime, Spawn, Trace, Value};
/// # struct Game;
/// # impl Host for Game {
/// #     fn call(&mut self, _: HostCall) -> Result<Value, Fault> { Ok(Value::Null) }
/// # }
/// # let project = sandtable_sketch::sketch("behavior Idle\n[None()]");
/// # let (program, mut game) = (sandtable_compiler::compile(&project, None).program, Game);
/// let mut runtime = Runtime::new(program, 7);
/// runtime.start_trace();
/// runtime.spawn(&Spawn::new("Idle"))?;
/// runtime.tick(&mut game);
///
/// // The text of a `.sandtrace` file. Replaying it needs no game.
/// let text = runtime.stop_trace();
/// Trace::read(&text)?.replay(runtime.program())?;
/// # Ok::<(), Fault>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trace {
    header: Arc<Header>,
    entries: Arc<[Entry]>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    sandtable_trace: u32,
    /// The library's checksum.
    library: String,
    snapshot: Snapshot,
}

impl Entry {
    fn state_of(runtime: &Runtime) -> Self {
        Self::State(digest(json(&runtime.snapshot().hashed()).bytes()))
    }
}

impl Trace {
    /// Reads what [`Runtime::take_trace`] gave. A last line that is cut short, as after a crash, is left out.
    pub fn read(text: &str) -> Result<Self, Fault> {
        let text = check_version(text, "sandtable_trace", "trace", VERSION)?;
        let damaged = |line: usize, error: serde_json::Error| {
            let cause = error.to_string().replace(" at line 1 column", " at column");
            Fault::new(format!("line {line} of this trace is damaged: {cause}; record it again"))
        };
        let mut lines = text.split_inclusive('\n').zip(1..).filter(|it| !it.0.trim().is_empty());
        let first = lines.next().map_or("", |it| it.0);
        let header = serde_json::from_str(first).map_err(|error| damaged(1, error))?;
        let mut entries = Vec::new();
        for (line, number) in lines {
            match serde_json::from_str(line) {
                Ok(entry) => entries.push(entry),
                Err(error) if error.is_eof() && !line.ends_with('\n') => {}
                Err(error) => return Err(damaged(number, error)),
            }
        }
        Ok(Self { header: Arc::new(header), entries: entries.into() })
    }

    /// The [checksum](crate::Program::checksum) of the library that it was recorded with.
    #[doc(hidden)]
    pub fn library(&self) -> &str {
        &self.header.library
    }

    /// The run as it stood when the trace began.
    #[doc(hidden)]
    pub fn snapshot(&self) -> &Snapshot {
        &self.header.snapshot
    }

    /// How many ticks it holds.
    #[doc(hidden)]
    pub fn ticks(&self) -> u64 {
        self.entries.iter().filter(|it| matches!(it, Entry::Tick(_))).count() as u64
    }
}
