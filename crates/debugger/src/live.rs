//! The editor's end of the protocol by which a game attaches, apart from the socket.

use std::sync::Arc;

use sandtable_compiler::Compiled;
use sandtable_model::Project;
use sandtable_runtime::{Greeting, Order, PROTOCOL, Program, Trace};

use crate::{Debugger, Setup, Streamed, WorldFactory};

/// Past this the history is dropped, and the game is asked to begin its stream anew.
const MOST_BYTES: usize = 128 << 20;

/// One connection's worth of a game.
#[derive(Default)]
pub struct LiveGame {
    /// The library that the game runs, once it has said.
    library: Option<Program>,
    /// The checksum of the compiled program that the library stands for. Their functions' order may differ.
    source: String,
    stream: Option<Trace>,
    /// The ticks that the game has run, and the bytes that it has sent.
    ticks: u64,
    bytes: usize,
    has_begun: bool,
    /// The edits that have been sent and not yet taken, the oldest first, each with its library.
    pushed: Vec<(Project, Arc<Compiled>, Program)>,
    is_held: bool,
    /// Why the game does not run what is drawn.
    pub obstacle: Option<String>,
    /// The messages that are to be sent.
    pub outbox: Vec<String>,
}

/// What a message from the game has brought.
pub enum Heard {
    Nothing,
    Streamed(Streamed),
    /// The connection is to be closed. The game then opens another, with a new stream.
    Again,
}

impl LiveGame {
    /// An error says how the game has broken the protocol.
    pub fn hear(&mut self, message: &str) -> Result<Heard, String> {
        self.bytes += message.len();
        if self.library.is_none() {
            let greeting: Greeting =
                serde_json::from_str(message).map_err(|_| "it did not greet the editor")?;
            if greeting.sandtable_attach != PROTOCOL {
                return Err("its runtime is from another version of Sandtable".to_owned());
            }
            let library =
                Program::from_json(&greeting.library).map_err(|fault| fault.to_string())?;
            (self.source, self.library) = (library.checksum().to_owned(), Some(library));
            return Ok(Heard::Nothing);
        }
        let (stream, lines) = match &self.stream {
            Some(stream) => (stream, message),
            None => {
                let (header, lines) = message.split_once('\n').unwrap_or((message, ""));
                let stream = Trace::read(header).map_err(|fault| fault.to_string())?;
                self.ticks = stream.snapshot().tick();
                (&*self.stream.insert(stream), lines)
            }
        };
        let (ticks, reloads) = stream.extend(lines).map_err(|fault| fault.to_string())?;
        let mut edits = Vec::new();
        for (after, library) in reloads {
            let library = Program::from_json(&library).map_err(|fault| fault.to_string())?;
            let taken =
                self.pushed.iter().position(|(.., sent)| sent.checksum() == library.checksum());
            let Some(taken) = taken.filter(|_| self.has_begun) else { return Ok(Heard::Again) };
            if let Some((project, compiled, _)) = self.pushed.drain(..=taken).next_back() {
                self.source = compiled.program.checksum().to_owned();
                edits.push((self.ticks + after, project, compiled));
            }
            self.library = Some(library);
        }
        self.ticks += ticks;
        Ok(match (self.bytes > MOST_BYTES, self.has_begun) {
            (true, _) => Heard::Again,
            (_, true) => Heard::Streamed(self.streamed(edits)),
            _ => Heard::Nothing,
        })
    }

    /// A tick ends with what the game did after it, so the last one is not whole yet.
    fn streamed(&self, edits: Vec<(u64, Project, Arc<Compiled>)>) -> Streamed {
        Streamed { last_tick: Some(self.ticks.saturating_sub(1)), edits }
    }

    /// The run, once: when the game has ticked, and runs this project.
    pub fn begin(
        &mut self,
        factory: WorldFactory,
        project: &Project,
        compiled: &Arc<Compiled>,
    ) -> Option<Debugger> {
        let stream = self
            .stream
            .as_ref()
            .filter(|it| !self.has_begun && self.ticks > it.snapshot().tick())?;
        (self.source == compiled.program.checksum()).then_some(())?;
        let setup = Setup { stream: Some(stream.clone()), ..Setup::default() };
        let started = Debugger::start(factory, project, compiled.clone(), setup);
        self.has_begun = true;
        let mut debugger =
            started.map_err(|problems| self.obstacle = Some(problems[0].cause.clone())).ok()?;
        debugger.hear(self.streamed(Vec::new()));
        Some(debugger)
    }

    /// Sends the project to the game, unless the game has it or cannot take it. `charts` makes the text of its `charts.json`.
    pub fn push(
        &mut self,
        project: &Project,
        compiled: &Arc<Compiled>,
        charts: impl FnOnce() -> String,
    ) {
        let (Some(running), edited) = (&self.library, &compiled.program) else { return };
        self.obstacle = None;
        let last = self.pushed.last();
        if last.map_or(&*self.source, |(_, it, _)| it.program.checksum()) == edited.checksum() {
            return;
        }
        let running = last.map_or(running, |(.., sent)| sent);
        let fitted = match edited.signatures().eq(running.signatures()) {
            true => Ok(edited.clone()),
            false => edited.numbered_like(running),
        };
        let lack =
            fitted.as_ref().err().map(|fault| fault.message().replace("the host", "the game"));
        let edited = &fitted.unwrap_or_else(|_| edited.clone());
        if last.is_none() && !self.has_begun && edited.checksum() == running.checksum() {
            return self.source = compiled.program.checksum().to_owned();
        }
        let is_known = |name: &&str| edited.code().find_behavior(name).is_ok();
        let [all, known] = [
            running.code().authored_behaviors().count(),
            running.code().authored_behaviors().filter(is_known).count(),
        ];
        self.obstacle = match (
            crate::editing::errors(project, compiled).next(),
            edited.obstacle_to_replacing(running),
        ) {
            _ if !self.has_begun && 2 * known <= all && all > 0 => {
                Some("it runs another project. Open that one, or export this one to it".to_owned())
            }
            (Some(error), _) => Some(format!("the project has an error: {}", error.cause)),
            _ if lack.is_some() => lack,
            (_, Some(change)) => Some(format!("{change}. Export again, and restart the game")),
            _ => None,
        };
        if self.obstacle.is_none() {
            self.order(&Order::Reload { library: edited.to_json(), charts: charts() });
            self.pushed.push((project.clone(), compiled.clone(), edited.clone()));
        }
    }

    /// Holds the game's agents between ticks, or lets them go on.
    pub fn hold(&mut self, is_held: bool) {
        if self.has_begun && std::mem::replace(&mut self.is_held, is_held) != is_held {
            self.order(&Order::Hold(is_held));
        }
    }

    pub fn has_greeted(&self) -> bool {
        self.library.is_some()
    }

    pub fn has_begun(&self) -> bool {
        self.has_begun
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    fn order(&mut self, order: &Order) {
        self.outbox.push(serde_json::to_string(order).expect("an order is plain data"));
    }
}
