//! The class `SandtableRuntime`. A method that fails pushes an error to Godot's debugger, and gives its type's zero.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use godot::prelude::*;
use sandtable_attach::Editor;
use sandtable_runtime::{
    AgentId, AgentView, Fault, Loss, Program, Runtime, Snapshot, Spawn, Trace, Value,
};

use crate::host::World;
use crate::values::{all_from_godot, all_to_godot, from_godot, to_godot};

#[derive(GodotClass)]
#[class(init, base = RefCounted)]
struct SandtableRuntime {
    runtime: RefCell<Option<Runtime>>,
    raised: Cell<Option<Fault>>,
    /// The agents whose faults have been told.
    stopped: RefCell<BTreeSet<AgentId>>,
    /// The events that have been told, each by its receiver, its tick and its address.
    told: RefCell<BTreeSet<(AgentId, u64, usize)>>,
}

impl SandtableRuntime {
    fn with<T: Default>(&self, work: impl FnOnce(&mut Runtime) -> Result<T, Fault>) -> T {
        let outcome = match self.runtime.try_borrow_mut() {
            Ok(mut runtime) => runtime
                .as_mut()
                .ok_or_else(|| Fault::new("no library has been opened"))
                .and_then(work),
            Err(_) => Err(Fault::new(
                "an action or a predicate cannot read the run that is calling it; pass it the value as an argument",
            )),
        };
        reported(outcome)
    }

    fn hosted<T: Default>(
        &self,
        node: Gd<Object>,
        work: impl FnOnce(&mut Runtime, &mut World) -> Result<T, Fault>,
    ) -> T {
        self.with(|runtime| {
            let program = runtime.program().clone();
            work(runtime, &mut World { node, program, raised: &self.raised })
        })
    }
}

fn reported<T: Default>(outcome: Result<T, Fault>) -> T {
    outcome.inspect_err(|fault| godot_error!("Sandtable: {fault}")).unwrap_or_default()
}

fn view(runtime: &Runtime, agent: u32) -> Result<AgentView<'_>, Fault> {
    runtime.agent(AgentId(agent)).ok_or_else(|| Fault::new(format!("there is no agent {agent}")))
}

fn sentences(losses: &[Loss]) -> PackedStringArray {
    losses.iter().map(|loss| GString::from(&loss.to_string())).collect()
}

#[godot_api]
impl SandtableRuntime {
    /// The first thing that a library does otherwise than a trace, or an empty text.
    #[func]
    fn replay(library: String, trace: PackedByteArray) -> String {
        let replay = || {
            Trace::read(&String::from_utf8_lossy(trace.as_slice()))?
                .replay(&Program::from_json(&library)?)
        };
        replay().err().map(|fault| fault.to_string()).unwrap_or_default()
    }

    #[func]
    fn open(&self, library: String, seed: i64) -> bool {
        reported(Program::from_json(&library).map(|program| {
            self.runtime.replace(Some(Runtime::new(program, seed as u64)));
            true
        }))
    }

    /// Whether an agent's class has all that the library uses.
    #[func]
    fn require(&self, signatures: PackedStringArray) -> bool {
        let offered: Vec<String> = signatures.as_slice().iter().map(GString::to_string).collect();
        self.with(|runtime| runtime.program().bind(&offered).map(|_| true))
    }

    #[func]
    fn raise(&self, error: String) {
        self.raised.set(Some(Fault::new(error)));
    }

    /// Adds an agent as its node's properties describe it.
    #[func]
    fn spawn(&self, node: Gd<Object>, name: String) -> u32 {
        let number = |property| node.get(property).try_to::<i32>().unwrap_or_default();
        self.with(|runtime| {
            let arguments = all_from_godot(&node.get("arguments").try_to().unwrap_or_default())?;
            let spawn =
                Spawn::new(&node.get("behavior").to_string()).name(&name).arguments(arguments);
            let mut spawn = spawn.frequency(number("frequency")).priority(number("priority"));
            if let Some(population) =
                Some(node.get("population").to_string()).filter(|it| !it.is_empty())
            {
                spawn = spawn.individual(&population, number("individual").unsigned_abs());
            }
            for (name, value) in
                node.get("globals").try_to::<VarDictionary>().unwrap_or_default().iter_shared()
            {
                let place =
                    runtime.program().code().globals.find(&name.to_string()).map(|slot| slot.ty);
                spawn = spawn.global(&name.to_string(), from_godot(&value, place)?);
            }
            Ok(runtime.spawn(&spawn)?.0)
        })
    }

    #[func]
    fn despawn(&self, agent: u32, world: Gd<Object>) {
        self.hosted(world, |runtime, host| {
            runtime.despawn(AgentId(agent), host);
            Ok(())
        })
    }

    #[func]
    fn halt(&self, agent: u32, world: Gd<Object>) {
        self.hosted(world, |runtime, host| {
            runtime.halt(AgentId(agent), host);
            Ok(())
        })
    }

    #[func]
    fn ticks_due(&self, seconds: f64) -> u32 {
        self.with(|runtime| runtime.ticks_due(seconds))
    }

    #[func]
    fn tick(&self, world: Gd<Object>) {
        self.hosted(world, |runtime, host| {
            if runtime.serve_editor(host) {
                host.program = runtime.program().clone();
                runtime.tick_traced(host, &mut ());
            }
            Ok(())
        })
    }

    #[func]
    fn ticks(&self) -> i64 {
        self.with(|runtime| Ok(runtime.ticks() as i64))
    }

    /// Carries out one of the commands that a trace names.
    #[func]
    fn command(&self, name: String, given: VarArray, world: Gd<Object>) {
        self.hosted(world, |runtime, host| {
            runtime.command(&name, &all_from_godot(&given)?, Some(host))
        })
    }

    #[func]
    fn send(&self, to: Variant, event: String, arguments: VarArray) {
        self.with(|runtime| {
            let declared = runtime.program().code().events.iter().find(|it| it.name == event);
            let places = declared
                .iter()
                .flat_map(|it| &it.parameters.variables)
                .map(|it| Some(it.1.ty))
                .chain(std::iter::repeat(None));
            let arguments: Vec<Value> = arguments
                .iter_shared()
                .zip(places)
                .map(|(it, place)| from_godot(&it, place))
                .collect::<Result<_, _>>()?;
            match from_godot(&to, None)? {
                Value::Text(group) => runtime.send_to_group(&group, &event, &arguments),
                to => to.as_agent().map_or(Ok(()), |agent| runtime.send(agent, &event, &arguments)),
            }
        })
    }

    #[func]
    fn set_global(&self, agent: u32, name: String, value: Variant) {
        self.with(|runtime| {
            let place = runtime.program().code().globals.find(&name).map(|slot| slot.ty);
            runtime.set_global(AgentId(agent), &name, from_godot(&value, place)?)
        })
    }

    #[func]
    fn get_global(&self, agent: u32, name: String, world: Gd<Object>) -> Variant {
        let missing = || Fault::new(format!("there is no global `{name}`"));
        self.with(|runtime| {
            Ok(to_godot(&view(runtime, agent)?.global(&name).ok_or_else(missing)?, &world))
        })
    }

    #[func]
    fn get_shared(&self, group: String, name: String, world: Gd<Object>) -> Variant {
        self.with(|runtime| Ok(to_godot(&runtime.shared(&group, &name)?, &world)))
    }

    #[func]
    fn read_board(&self, board: String, key: String, world: Gd<Object>) -> Variant {
        self.with(|runtime| Ok(to_godot(&runtime.read_board(&board, &key).into(), &world)))
    }

    #[func]
    fn stack(&self, agent: u32) -> PackedStringArray {
        self.with(|runtime| {
            Ok(view(runtime, agent)?
                .stacks()
                .take(1)
                .flatten()
                .map(|frame| GString::from(frame.site().behavior))
                .collect())
        })
    }

    /// For each event that has arrived since this was last asked: its receiver's id, its name, its arguments and its sender.
    #[func]
    fn take_events(&self, world: Gd<Object>) -> VarArray {
        self.with(|runtime| {
            let (run, told, mut news) = (runtime.look(), self.told.take(), VarArray::new());
            for agent in runtime.agents().map(AgentView::id).filter(|_| !run.code.events.is_empty())
            {
                for sent in run.events(agent).map(|waiting| &waiting.occurrence) {
                    let key = (agent, sent.tick, std::sync::Arc::as_ptr(sent).addr());
                    self.told.borrow_mut().insert(key);
                    if !told.contains(&key) && sent.tick + 1 >= runtime.ticks() {
                        let (name, arguments) = (
                            run.code.events[sent.event].name.to_variant(),
                            all_to_godot(&sent.arguments, &world).to_variant(),
                        );
                        let parts = [
                            agent.0.to_variant(),
                            name,
                            arguments,
                            to_godot(&sent.sender.into(), &world),
                        ];
                        news.push(&VarArray::from(&parts).to_variant());
                    }
                }
            }
            Ok(news)
        })
    }

    /// The error of each agent that has been stopped since this was last asked, by its id.
    #[func]
    fn take_faults(&self) -> VarDictionary {
        self.with(|runtime| {
            let (told, mut news) = (self.stopped.take(), VarDictionary::new());
            for (agent, fault) in
                runtime.agents().filter_map(|agent| Some((agent.id(), agent.fault()?)))
            {
                self.stopped.borrow_mut().insert(agent);
                if !told.contains(&agent) {
                    news.set(agent.0, fault.to_string());
                }
            }
            Ok(news)
        })
    }

    #[func]
    fn snapshot(&self) -> String {
        self.with(|runtime| Ok(runtime.snapshot().to_json()))
    }

    #[func]
    fn restore(&self, snapshot: String, world: Gd<Object>) -> PackedStringArray {
        self.hosted(world, |runtime, host| {
            *runtime = Runtime::restore(
                runtime.program().clone(),
                &Snapshot::from_json(&snapshot)?,
                host,
            )?
            .0;
            Ok(sentences(runtime.losses()))
        })
    }

    #[func]
    fn reload(&self, library: String, world: Gd<Object>) -> PackedStringArray {
        self.hosted(world, |runtime, host| {
            runtime.reload(Program::from_json(&library)?, host).map(sentences)
        })
    }

    /// With an empty address it finds the editor by itself.
    #[func]
    fn attach(&self, address: String) {
        self.with(|runtime| {
            (if address.is_empty() { Ok(Editor::find()) } else { Editor::at(&address) })
                .map(|editor| runtime.attach(editor))
        })
    }

    #[func]
    fn is_held(&self) -> bool {
        self.with(|runtime| Ok(runtime.is_held()))
    }

    /// Whether anything would be told of a position.
    #[func]
    fn is_recording(&self) -> bool {
        self.with(|runtime| Ok(runtime.is_recording()))
    }

    #[func]
    fn report_position(&self, agent: u32, east: f64, north: f64, facing: f64) {
        self.with(|runtime| {
            runtime.report_position(AgentId(agent), east, north, facing);
            Ok(())
        })
    }

    #[func]
    fn start_flight_recorder(&self, seconds: f64, charts: String) {
        self.with(|runtime| {
            runtime.start_flight_recorder(seconds, &charts);
            Ok(())
        })
    }

    #[func]
    fn flight_recording(&self) -> PackedByteArray {
        self.with(|runtime| Ok(runtime.flight_recording().unwrap_or_default().into()))
    }
}
