//! The village as a game would bind it, through the runtime's public interface.

use sandtable_runtime::{
    ActionId, AgentId, Answered, Choice, Fault, Handle, Host, HostCall, Program, Progress, Runtime,
    Spawn, TypedCall, Value,
};

use super::world::{Body, Traits, Village};

const SIGNATURES: [&str; 19] = [
    "WalkTo(place: vector, gait: Gait{Walk,Run}) lasting",
    "Gather(plot: Plot, seconds: float) lasting",
    "Unload(good: Good{Grain,Wood,Fish}, seconds: float) lasting",
    "Sleep(seconds: float) lasting",
    "Eat(seconds: float) lasting",
    "Wait(seconds: float) lasting",
    "Scare(wolf: Wolf) lasting",
    "Shout(loudness: float)",
    "MyPosition() -> vector",
    "Need(urge: Urge{Hunger,Fatigue}) -> float",
    "Load() -> int",
    "Stock(good: Good{Grain,Wood,Fish}) -> int",
    "Scarcest() -> Good{Grain,Wood,Fish}",
    "IsRaining() -> bool",
    "NearestWolf(within: float) -> Wolf",
    "WolfPosition(wolf: Wolf) -> vector",
    "FindPlot(good: Good{Grain,Wood,Fish}) -> Plot",
    "PlotPlace(plot: Plot) -> vector",
    "Neighbour() -> agent",
];

/// A run, and each function's place in [`SIGNATURES`].
pub struct Minds(pub Runtime, Vec<usize>);

pub struct Game<'a>(&'a mut Village, &'a [usize]);

impl Minds {
    pub fn new(program: &Program, count: usize) -> Self {
        let mut runtime = Runtime::new(program.clone(), 0);
        for Traits { home, courage, diligence, wanted } in (0..count).map(Traits::of) {
            let spawn = Spawn::new("Villager")
                .global("home", vector(home))
                .global("courage", courage)
                .global("diligence", diligence)
                .global("wanted", Choice::new(wanted as u32));
            runtime.spawn(&spawn).expect("the project has all of these");
        }
        Self(runtime, program.bind(&SIGNATURES).expect("the game offers the whole catalog"))
    }

    pub fn tick(&mut self, village: &mut Village) {
        self.0.tick(&mut Game(village, &self.1));
    }

    pub fn tick_with_values(&mut self, village: &mut Village) {
        self.0.tick(&mut WithValues(Game(village, &self.1)));
    }
}

fn in_space([east, north]: [f64; 2]) -> [f64; 3] {
    [east, north, 0.0]
}

fn vector(place: [f64; 2]) -> Value {
    in_space(place).into()
}

impl Game<'_> {
    fn body(&mut self, agent: AgentId) -> &mut Body {
        &mut self.0.0[agent.0 as usize - 1]
    }
}

/// The game with no typed calls, as a host may still be written.
pub struct WithValues<'a>(pub Game<'a>);

impl Host for WithValues<'_> {
    #[inline]
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        let (function, body) = (self.0.1[call.function], self.0.body(call.agent));
        Ok(match (function, call.arguments) {
            (7, [Value::Float(loudness)]) => {
                body.shout(*loudness);
                Value::Null
            }
            (8, _) => vector(body.position),
            (9, [Value::Choice(urge)]) => {
                if urge.index() == 0 { body.hunger } else { body.fatigue }.into()
            }
            (10, _) => body.load.into(),
            (11, [Value::Choice(good)]) => body.stock[good.index() as usize].into(),
            (12, _) => Choice::new(body.scarcest() as u32).into(),
            (13, _) => body.is_raining().into(),
            (14, [Value::Float(within)]) => {
                body.has_a_wolf_within(*within).then(|| Handle::new(0)).into()
            }
            (15, _) => vector(body.wolf),
            (16, [Value::Choice(good)]) => {
                body.find_plot(good.index() as usize).map(Handle::new).into()
            }
            (17, [Value::Handle(plot)]) => vector(Body::plot_place(plot.id())),
            (18, _) => AgentId(self.0.0.neighbour(call.agent.0 as usize - 1) as u32 + 1).into(),
            _ => return Err(Fault::new("the village has no such function")),
        })
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        self.0.start(action, call)
    }

    #[inline]
    fn poll(&mut self, agent: AgentId, action: ActionId) -> Progress {
        self.0.poll(agent, action)
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        self.0.cancel(agent, action);
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        self.0.suspend(agent, action);
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        self.0.resume(agent, action);
    }
}

impl Host for Game<'_> {
    #[inline(always)]
    fn call_typed(
        &mut self,
        agent: AgentId,
        function: usize,
        call: TypedCall,
    ) -> Result<Answered, Fault> {
        let (function, body) = (self.1[function], self.body(agent));
        let choice = || call.arguments::<Choice>().index() as usize;
        Ok(match function {
            7 => {
                body.shout(call.arguments());
                call.answer(())
            }
            8 => call.answer(in_space(body.position)),
            9 => call.answer(if choice() == 0 { body.hunger } else { body.fatigue }),
            10 => call.answer(body.load),
            11 => call.answer(body.stock[choice()]),
            12 => call.answer(Choice::new(body.scarcest() as u32)),
            13 => call.answer(body.is_raining()),
            14 => call.answer(body.has_a_wolf_within(call.arguments()).then(|| Handle::new(0))),
            15 => call.answer(in_space(body.wolf)),
            16 => call.answer(body.find_plot(choice()).map(Handle::new)),
            17 if let Some(plot) = call.arguments::<Option<Handle>>() => {
                call.answer(in_space(Body::plot_place(plot.id())))
            }
            18 => call.answer(Some(AgentId(self.0.neighbour(agent.0 as usize - 1) as u32 + 1))),
            _ => call.pass(),
        })
    }

    fn call(&mut self, _: HostCall) -> Result<Value, Fault> {
        Err(Fault::new("the village has no such function"))
    }

    fn start(&mut self, _: ActionId, call: HostCall) -> Result<(), Fault> {
        let (function, body) = (self.1[call.function], self.body(call.agent));
        match (function, call.arguments) {
            (0, [Value::Vector([east, north, _]), Value::Choice(gait)]) => {
                body.walk_to([*east, *north], gait.index() == 1)
            }
            (1, [Value::Handle(plot), Value::Float(seconds)]) => body.gather(plot.id(), *seconds),
            (2, [Value::Choice(good), Value::Float(seconds)]) => {
                body.unload(good.index() as usize, *seconds)
            }
            (3, [Value::Float(seconds)]) => body.sleep(*seconds),
            (4, [Value::Float(seconds)]) => body.eat(*seconds),
            (5, [Value::Float(seconds)]) => body.wait(*seconds),
            (6, _) => body.scare(),
            _ => return Err(Fault::new("the village has no such action")),
        }
        Ok(())
    }

    #[inline]
    fn poll(&mut self, agent: AgentId, _: ActionId) -> Progress {
        match self.body(agent).poll() {
            None => Progress::Running,
            Some(true) => Progress::Failed,
            Some(false) => Progress::Done,
        }
    }

    fn cancel(&mut self, agent: AgentId, _: ActionId) {
        self.body(agent).cancel();
    }

    fn suspend(&mut self, agent: AgentId, _: ActionId) {
        self.body(agent).suspend();
    }

    fn resume(&mut self, agent: AgentId, _: ActionId) {
        self.body(agent).resume();
    }
}
