//! Records short traces that begin where a run first reaches a node or a connector.

use std::collections::{BTreeSet, VecDeque};

use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::probe::is_same;
use sandtable_runtime::{
    ActionId, AgentId, Fault, Host, HostCall, Progress, Runtime, Status, Value,
};

use super::on_all_cores;
use super::parts::{Part, Parts};
use super::search::{Find, Search, Start};

/// The fewest ticks of an excerpt: one reaches the part, and the next shows what came of it.
const FEWEST_TICKS: u64 = 2;
const MOST_TICKS: u64 = 100;

pub(super) struct Excerpt {
    pub name: String,
    pub trace: String,
    /// What it holds that no chosen trace does.
    pub adds: BTreeSet<Part>,
}

/// Excerpts that hold all that a search has found. They run on until they take about so many bytes together.
pub(super) fn record(parts: &Parts, search: &Search, start: Start, bytes: usize) -> Vec<Excerpt> {
    let count: usize = search.finds.iter().map(|it| by_tick(it).count()).sum();
    let excerpts = on_all_cores(&search.finds, |find| {
        start(find.setting, find.seed).map(|run| of_run(run, find, parts, bytes / count))
    });
    excerpts.into_iter().flatten().flatten().collect()
}

fn by_tick<'a>(find: &'a Find) -> impl Iterator<Item = &'a [(u64, Part)]> {
    find.parts.chunk_by(|a, b| a.0 == b.0)
}

fn of_run(mut run: Rehearsal, find: &Find, parts: &Parts, bytes_each: usize) -> Vec<Excerpt> {
    let mut excerpts: Vec<Excerpt> = Vec::new();
    for found in by_tick(find) {
        let tick = found[0].0;
        while run.runtime.ticks() + 1 < tick {
            run.tick();
        }
        let mut trial = run.clone();
        let reachers = parts.tick(&mut trial.runtime, &mut *trial.world);
        let name = format!("excerpt-{}-seed{}-tick{tick}", find.setting.name, find.seed);
        for (_, part) in found {
            if excerpts.iter().any(|it| it.adds.contains(part)) {
                continue;
            }
            let excerpt =
                |name, trace: String| Excerpt { name, adds: parts.held_by(&trace), trace };
            // One agent takes far less room, but may need another's message to come this way.
            let agent = reachers.iter().find(|it| it.1 == *part).map(|it| it.0);
            let alone = agent.map(|agent| {
                excerpt(format!("{name}-agent{}", agent.0), of_one(&run, agent, bytes_each))
            });
            excerpts.push(match alone.filter(|it| it.adds.contains(part)) {
                Some(alone) => alone,
                None => excerpt(name.clone(), of_all(&run, bytes_each)),
            });
        }
    }
    excerpts
}

/// Gathers the lines that each tick gives, until there are enough or a tick gives none.
fn gather(bytes: usize, mut tick: impl FnMut() -> Option<String>) -> String {
    let mut trace = String::new();
    for ticks in 1..=MOST_TICKS {
        let Some(lines) = tick() else { break };
        trace += &lines;
        if ticks >= FEWEST_TICKS && trace.len() >= bytes {
            break;
        }
    }
    trace
}

fn of_all(run: &Rehearsal, bytes: usize) -> String {
    let mut run = run.clone();
    run.runtime.start_trace();
    gather(bytes, || {
        run.tick();
        Some(run.runtime.take_trace())
    })
}

/// One agent in a run of its own, with the answers that the world gives it among the others.
///
/// It ends where the agent asks something else for want of them.
fn of_one(run: &Rehearsal, agent: AgentId, bytes: usize) -> String {
    let (mut whole, mut world, mut alone) =
        (run.runtime.clone(), run.world.clone(), run.runtime.clone());
    alone.keep_only(agent, &mut Answers::default());
    alone.start_trace();
    gather(bytes, || {
        let mut listener = Listener { world: &mut *world, agent, answers: Answers::default() };
        whole.tick(&mut (&mut listener as &mut dyn Host));
        let mut answers = listener.answers;
        alone.tick(&mut (&mut answers as &mut dyn Host));
        world.step(&mut whole);
        follow(&whole, &mut alone, agent);
        (!answers.has_lacked_one && answers.waiting.is_empty()).then(|| alone.take_trace())
    })
}

/// Does to the lone agent what the world and the others have done to it in the whole run.
fn follow(whole: &Runtime, alone: &mut Runtime, agent: AgentId) {
    let Some(there) = whole.agent(agent).filter(|_| alone.agent(agent).is_some()) else {
        return alone.despawn(agent, &mut Answers::default());
    };
    for (name, slot) in &whole.program().code().globals.variables {
        let value = whole.look().read(agent, None, *slot);
        if !is_same(&value, &alone.look().read(agent, None, *slot)) {
            // Both runs have the same program, so the value fits.
            let _ = alone.set_global(agent, name, value);
        }
    }
    if there.status() != Status::Running {
        alone.halt(agent, &mut Answers::default());
    }
}

enum Answer {
    /// A call's outcome, with the function that was called.
    Call(usize, Result<Value, Fault>),
    Start(usize, Result<(), Fault>),
    Poll(Progress),
}

/// A host that gives one tick's answers again, in order.
#[derive(Default)]
struct Answers {
    waiting: VecDeque<Answer>,
    has_lacked_one: bool,
}

impl Answers {
    fn lack<T>(&mut self) -> Result<T, Fault> {
        self.has_lacked_one = true;
        Err(Fault::new("the world was not asked this"))
    }
}

impl Host for Answers {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        match self.waiting.pop_front() {
            Some(Answer::Call(function, answer)) if function == call.function => answer,
            _ => self.lack(),
        }
    }

    fn start(&mut self, _: ActionId, call: HostCall) -> Result<(), Fault> {
        match self.waiting.pop_front() {
            Some(Answer::Start(function, answer)) if function == call.function => answer,
            _ => self.lack(),
        }
    }

    fn poll(&mut self, _: AgentId, _: ActionId) -> Progress {
        match self.waiting.pop_front() {
            Some(Answer::Poll(progress)) => progress,
            _ => self.lack().unwrap_or(Progress::Running),
        }
    }
}

/// A world, whose answers to one agent are kept.
struct Listener<'a> {
    world: &'a mut dyn Host,
    agent: AgentId,
    answers: Answers,
}

impl Listener<'_> {
    fn keep(&mut self, agent: AgentId, answer: Answer) {
        self.answers.waiting.extend((agent == self.agent).then_some(answer));
    }
}

impl Host for Listener<'_> {
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let answer = self.world.call(call);
        self.keep(call.agent, Answer::Call(call.function, answer.clone()));
        answer
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        let answer = self.world.start(action, call);
        self.keep(call.agent, Answer::Start(call.function, answer.clone()));
        answer
    }

    fn poll(&mut self, agent: AgentId, action: ActionId) -> Progress {
        let progress = self.world.poll(agent, action);
        self.keep(agent, Answer::Poll(progress));
        progress
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        self.world.cancel(agent, action);
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        self.world.suspend(agent, action);
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        self.world.resume(agent, action);
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        self.world.agent_created(agent, name);
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        self.world.agent_destroyed(agent);
    }
}
