//! All that passed between a runtime and its host, as lines of JSON. `docs/library-format.md` specifies it.

mod flight_player;
mod flight_recording;
mod record;
mod replay;
mod telling;

use std::sync::{Arc, PoisonError, RwLock};

pub use flight_player::{FlightPlayer, Numbering};
pub use flight_recording::FlightRecording;
pub use replay::Player;
use serde::{Deserialize, Serialize};

use crate::recorder::Entry;
use crate::stored::{check_version, digest, json};
use crate::{Fault, Runtime, Snapshot};

const VERSION: u32 = 2;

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
    /// A file is one chunk, and a live game adds one with each message.
    chunks: Arc<RwLock<Vec<Arc<[Entry]>>>>,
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
        let (first, rest) = text.trim_start().split_once('\n').unwrap_or((text, ""));
        let header = Arc::new(serde_json::from_str(first).map_err(|error| damaged(1, &error))?);
        let trace = Self { header, chunks: Arc::default() };
        trace.extend(rest).map(|_| trace)
    }

    /// Adds lines, for every clone. Gives each new tick, and each library that was loaded with the number of new ticks before it.
    #[doc(hidden)]
    pub fn extend(&self, lines: &str) -> Result<(u64, Vec<(u64, String)>), Fault> {
        let (mut entries, mut ticks, mut reloads) = (Vec::new(), 0, Vec::new());
        for (line, number) in
            lines.split_inclusive('\n').zip(2..).filter(|it| !it.0.trim().is_empty())
        {
            match serde_json::from_str(line) {
                Ok(entry) => entries.push(entry),
                Err(error) if error.is_eof() && !line.ends_with('\n') => continue,
                Err(error) => return Err(damaged(number, &error)),
            }
            match entries.last() {
                Some(Entry::Tick(_)) => ticks += 1,
                Some(Entry::Reload(library)) => reloads.push((ticks, library.clone())),
                _ => {}
            }
        }
        let mut chunks = self.chunks.write().unwrap_or_else(PoisonError::into_inner);
        chunks.extend((!entries.is_empty()).then(|| entries.into()));
        Ok((ticks, reloads))
    }

    fn chunk(&self, index: usize) -> Option<Arc<[Entry]>> {
        self.chunks.read().unwrap_or_else(PoisonError::into_inner).get(index).cloned()
    }

    fn chunks(&self) -> impl Iterator<Item = Arc<[Entry]>> {
        (0..).map_while(|index| self.chunk(index))
    }

    /// The text of a file that has all of it so far.
    #[doc(hidden)]
    pub fn text(&self) -> String {
        let mut text = json(&*self.header) + "\n";
        for chunk in self.chunks() {
            text.extend(chunk.iter().map(|entry| json(entry) + "\n"));
        }
        text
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
        self.chunks()
            .map(|chunk| chunk.iter().filter(|it| matches!(it, Entry::Tick(_))).count() as u64)
            .sum()
    }
}

/// Two are the same if one is a clone of the other.
impl PartialEq for Trace {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.chunks, &other.chunks)
    }
}

fn damaged(line: usize, error: &serde_json::Error) -> Fault {
    let cause = error.to_string().replace(" at line 1 column", " at column");
    Fault::new(format!("line {line} of this trace is damaged: {cause}; record it again"))
}
