//! The world of a game's trace, which gives agents the answers that the game gave.

use sandtable_compiler::Compiled;
use sandtable_model::{MANIFEST_PATH, Place, Problem};
use sandtable_rehearsal::scenario::Script;
use sandtable_rehearsal::{LogEntries, Rehearsal, Started, World};
use sandtable_runtime::{
    ActionId, AgentId, Fault, Host, HostCall, Player, Progress, Runtime, Trace, Value,
};

use crate::stand_ins::StandInWorld;
use sandtable_runtime::Program;

#[derive(Clone)]
struct TraceWorld {
    player: Player,
    has_ended: bool,
    log_entries: LogEntries,
    /// The trace is its whole state, so a recording holds the hash of a world in which nothing has happened.
    hashed: StandInWorld,
}

fn refusal(cause: &str, remedy: &str) -> Vec<Problem> {
    vec![Problem::error("trace", Place::file(MANIFEST_PATH), cause, remedy)]
}

fn misfit(cause: &str) -> Vec<Problem> {
    refusal(cause, "A trace needs the project that the game's library was exported from.")
}

/// The run as it stood before the trace's first tick. It lasts as long as the trace does.
pub(crate) fn start(compiled: &Compiled, text: &str) -> Started {
    let trace = Trace::read(text).map_err(|fault| refusal(fault.message(), ""))?;
    let (runtime, player) =
        trace.begin(&compiled.program).map_err(|fault| misfit(fault.message()))?;
    let rehearsal = begin(compiled, runtime, player);
    rehearsal.divergence().map_or(Ok(rehearsal), |divergence| Err(misfit(&divergence)))
}

/// An edit of a live game may have taken away the node at which its trace began, and must start all the same.
pub(crate) fn start_stream(compiled: &Compiled, trace: &Trace) -> Started {
    let (runtime, player, _) =
        trace.begin_anyway(&compiled.program).map_err(|fault| misfit(fault.message()))?;
    Ok(begin(compiled, runtime, player))
}

fn begin(compiled: &Compiled, mut runtime: Runtime, mut player: Player) -> Rehearsal {
    player.keeps_its_program = true;
    let (has_ended, hashed) =
        (!player.prepare(&mut runtime), StandInWorld::new(Script::default(), compiled));
    Rehearsal::new(
        runtime,
        TraceWorld { player, has_ended, log_entries: Vec::new(), hashed },
        u64::MAX,
    )
}

impl World for TraceWorld {
    fn begin_tick(&mut self, runtime: &mut Runtime) {
        self.player.begin_tick(runtime);
    }

    /// Does what the game did after a tick, and tells of the tick's actions.
    fn step(&mut self, runtime: &mut Runtime) -> LogEntries {
        self.has_ended = !self.player.prepare(runtime);
        std::mem::take(&mut self.log_entries)
    }

    fn ask(&self, call: HostCall) -> Result<Value, Fault> {
        self.player.last_answer(call).ok_or_else(|| {
            let name = &self.player.program.code().functions[call.function].name;
            Fault::new(format!("the game has not yet been asked this of `{name}`"))
        })
    }

    fn adopt(&mut self, program: &Program, edited: &dyn World) {
        self.player.program = program.clone();
        if let Some(edited) = edited.downcast::<Self>() {
            self.hashed.scenario.stand_in_host.adopt(&edited.hashed.scenario.stand_in_host);
        }
    }

    fn write_state(&self, out: &mut Vec<u8>) {
        self.hashed.write_state(out);
    }

    fn has_ended(&self) -> bool {
        self.has_ended
    }

    fn reported_places(&self) -> Vec<(AgentId, [f64; 3])> {
        self.player.places.iter().map(|(agent, place)| (*agent, *place)).collect()
    }

    fn is_recorded(&self) -> bool {
        true
    }

    fn explain_halt(&self, agent: AgentId) -> Option<String> {
        self.player.leaves_out(agent).then(|| "is left out of this flight recording".to_owned())
    }

    fn divergence(&self, runtime: &Runtime) -> Option<String> {
        self.player.parting(runtime)
    }
}

impl TraceWorld {
    fn has_diverged(&self) -> bool {
        self.player.difference().is_some()
    }

    fn log_call(&mut self, call: HostCall) {
        let code = self.player.program.code();
        let function = &code.functions[call.function];
        if function.returns.is_none() && !self.has_diverged() {
            let verb = if function.is_lasting { "begins" } else { "does" };
            let text = format!("{verb} {}", code.print_call(&function.name, call.arguments));
            self.log_entries.push((Some(call.agent), text));
        }
    }
}

impl Host for TraceWorld {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        self.log_call(call);
        let answer = self.player.call(call);
        if !self.has_diverged() {
            return answer;
        }
        // The tick must still end, and an error would be blamed on whoever asked next.
        let returns = self.player.program.code().functions[call.function].returns;
        Ok(self.player.last_answer(call).or(returns.map(|it| it.zero())).into())
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        self.log_call(call);
        self.player
            .start(action, call)
            .or_else(|it| if self.has_diverged() { Ok(()) } else { Err(it) })
    }

    fn poll(&mut self, agent: AgentId, action: ActionId) -> Progress {
        self.player.poll(agent, action)
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        self.player.cancel(agent, action);
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        self.player.suspend(agent, action);
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        self.player.resume(agent, action);
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        self.player.agent_created(agent, name);
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        self.player.agent_destroyed(agent);
    }
}
