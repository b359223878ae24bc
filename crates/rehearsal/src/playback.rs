//! A game's trace in the place of a world.

use sandtable_runtime::{
    ActionId, AgentId, Fault, Host, HostCall, Player, Program, Progress, Runtime, Trace, Value,
};

use crate::LogEntries;

#[derive(Clone)]
pub struct Playback {
    pub(crate) player: Player,
    has_ended: bool,
    log_entries: LogEntries,
}

impl Playback {
    /// Starts to play a trace, and gives the run as it stood before the first tick.
    pub(crate) fn begin(trace: &Trace, program: &Program) -> Result<(Runtime, Self), Fault> {
        let (mut runtime, mut player) = trace.begin(program)?;
        let has_ended = !player.prepare(&mut runtime);
        match player.parting(&runtime) {
            Some(parting) => Err(Fault::new(parting)),
            None => Ok((runtime, Self { player, has_ended, log_entries: Vec::new() })),
        }
    }

    /// Does what the game did after a tick, and tells of the tick's actions.
    pub(crate) fn step(&mut self, runtime: &mut Runtime) -> LogEntries {
        self.has_ended = !self.player.prepare(runtime);
        std::mem::take(&mut self.log_entries)
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The first thing that was done otherwise than in the game. The trace has no answers beyond it.
    pub(crate) fn parting(&self, runtime: &Runtime) -> Option<String> {
        self.player.parting(runtime)
    }

    fn has_parted(&self) -> bool {
        self.player.difference().is_some()
    }

    pub(crate) fn ask(&self, call: HostCall) -> Result<Value, Fault> {
        self.player.last_answer(call).ok_or_else(|| {
            let name = &self.player.program.code().functions[call.function].name;
            Fault::new(format!("the game has not yet been asked this of `{name}`"))
        })
    }

    fn log_call(&mut self, call: HostCall) {
        let code = self.player.program.code();
        let function = &code.functions[call.function];
        if function.returns.is_none() && !self.has_parted() {
            let verb = if function.is_lasting { "begins" } else { "does" };
            let text = format!("{verb} {}", code.print_call(&function.name, call.arguments));
            self.log_entries.push((Some(call.agent), text));
        }
    }
}

impl Host for Playback {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        self.log_call(call);
        let answer = self.player.call(call);
        if !self.has_parted() {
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
            .or_else(|it| if self.has_parted() { Ok(()) } else { Err(it) })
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
