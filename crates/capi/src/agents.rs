//! Adding, changing, reading and removing agents.

use std::ffi::c_char;
use std::ptr;

use sandtable_runtime::{AgentId, AgentView, Fault, Runtime, Spawn, Status, Value};

use crate::boundary::{items, present, set_error, text};
use crate::host::SandtableHost;
use crate::runtime::{Run, SandtableRuntime, with_host, with_run};
use crate::value::{SandtableAgent, SandtableValue};

pub type SandtableStatus = u32;
/// There is no such agent.
#[expect(dead_code, reason = "it is the zero that any failure gives")]
pub const SANDTABLE_ABSENT: SandtableStatus = 0;
pub const SANDTABLE_ACTIVE: SandtableStatus = 1;
/// All its behaviors have ended.
pub const SANDTABLE_FINISHED: SandtableStatus = 2;
/// An error has stopped it.
pub const SANDTABLE_STOPPED: SandtableStatus = 3;

#[repr(C)]
pub struct SandtableGlobal {
    name: *const c_char,
    value: SandtableValue,
}

/// How an agent starts. All but `behavior` may be zero.
#[repr(C)]
pub struct SandtableSpawn {
    behavior: *const c_char,
    name: *const c_char,
    arguments: *const SandtableValue,
    argument_count: usize,
    /// What its attributes are drawn from.
    population: *const c_char,
    /// Which of the population it is, from 1.
    individual: u32,
    /// Globals, attributes and descriptors to set before its first variant is chosen.
    globals: *const SandtableGlobal,
    global_count: usize,
    /// From 0 for every tick to 100 for the longest update period. A negative one freezes it.
    frequency: i32,
    /// Lower numbers run first.
    priority: i32,
}

impl SandtableSpawn {
    unsafe fn read(&self) -> Result<Spawn, Fault> {
        unsafe {
            let mut spawn = Spawn::new(text(self.behavior, "behavior")?)
                .arguments(values(self.arguments, self.argument_count)?)
                .frequency(self.frequency)
                .priority(self.priority);
            if !self.name.is_null() {
                spawn = spawn.name(text(self.name, "name")?);
            }
            if !self.population.is_null() {
                spawn = spawn.individual(text(self.population, "population")?, self.individual);
            }
            for global in items(self.globals, self.global_count) {
                spawn = spawn.global(text(global.name, "name of a global")?, global.value.read()?);
            }
            Ok(spawn)
        }
    }
}

pub unsafe fn values(first: *const SandtableValue, count: usize) -> Result<Vec<Value>, Fault> {
    unsafe { items(first, count).iter().map(|it| it.read()).collect() }
}

pub fn view(runtime: &Runtime, agent: SandtableAgent) -> Result<AgentView<'_>, Fault> {
    runtime.agent(AgentId(agent)).ok_or_else(|| Fault::new(format!("there is no agent {agent}")))
}

/// One that has this behavior, and zeros for all else.
#[unsafe(no_mangle)]
pub extern "C" fn sandtable_spawn_of(behavior: *const c_char) -> SandtableSpawn {
    SandtableSpawn {
        behavior,
        name: ptr::null(),
        arguments: ptr::null(),
        argument_count: 0,
        population: ptr::null(),
        individual: 0,
        globals: ptr::null(),
        global_count: 0,
        frequency: 0,
        priority: 0,
    }
}

/// Adds an agent, which first runs on the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_spawn(
    runtime: *mut SandtableRuntime,
    spawn: *const SandtableSpawn,
) -> SandtableAgent {
    unsafe { with_run(runtime, |run| Ok(run.runtime.spawn(&present(spawn, "spawn")?.read()?)?.0)) }
}

/// Removes an agent, if it is there, and cancels its lasting actions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_despawn(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    host: *const SandtableHost,
) -> bool {
    unsafe { with_host(runtime, host, |runtime, host| Ok(runtime.despawn(AgentId(agent), host))) }
}

/// Ends an agent's behaviors where they are, and cancels its lasting actions. It stays, as finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_halt(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    host: *const SandtableHost,
) -> bool {
    unsafe { with_host(runtime, host, |runtime, host| Ok(runtime.halt(AgentId(agent), host))) }
}

/// For an agent that is stopped, `sandtable_error()` then says by what.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_status(
    runtime: *const SandtableRuntime,
    agent: SandtableAgent,
) -> SandtableStatus {
    let status = |run: &mut Run| {
        let agent = view(&run.runtime, agent)?;
        agent.fault().into_iter().for_each(set_error);
        Ok(match agent.status() {
            Status::Running => SANDTABLE_ACTIVE,
            Status::Finished => SANDTABLE_FINISHED,
            _ => SANDTABLE_STOPPED,
        })
    };
    unsafe { with_run(runtime, status) }
}

/// Sets a global, an attribute or a descriptor. A descriptor or an enum's value may be given by name, as text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_set_global(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    name: *const c_char,
    value: SandtableValue,
) -> bool {
    unsafe {
        with_run(runtime, |run| {
            run.runtime
                .set_global(AgentId(agent), text(name, "name")?, value.read()?)
                .map(|()| true)
        })
    }
}

/// Sends one of the catalog's events to an agent, which hears it on its next turn. Arguments that are left out have their defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_send(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    event: *const c_char,
    arguments: *const SandtableValue,
    argument_count: usize,
) -> bool {
    unsafe {
        with_run(runtime, |run| {
            run.runtime
                .send(AgentId(agent), text(event, "event")?, &values(arguments, argument_count)?)
                .map(|()| true)
        })
    }
}

/// Sends an event to each member of a group. The name of a group that has a `per` is followed by that value, as in `squad/alpha`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_send_to_group(
    runtime: *mut SandtableRuntime,
    group: *const c_char,
    event: *const c_char,
    arguments: *const SandtableValue,
    argument_count: usize,
) -> bool {
    unsafe {
        with_run(runtime, |run| {
            run.runtime
                .send_to_group(
                    text(group, "group")?,
                    text(event, "event")?,
                    &values(arguments, argument_count)?,
                )
                .map(|()| true)
        })
    }
}

/// Reads a global, an attribute or a descriptor. A text or a list lasts until this is next called, or the next tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_get_global(
    runtime: *const SandtableRuntime,
    agent: SandtableAgent,
    name: *const c_char,
    value: *mut SandtableValue,
) -> bool {
    let find = |run: &Run| {
        let name = unsafe { text(name, "name") }?;
        view(&run.runtime, agent)?
            .global(name)
            .ok_or_else(|| Fault::new(format!("there is no global `{name}`")))
    };
    unsafe { read(runtime, value, find) }
}

/// Lends a value through a pointer. A text or a list lasts until the next reading, or the next tick.
pub unsafe fn read(
    runtime: *const SandtableRuntime,
    place: *mut SandtableValue,
    find: impl FnOnce(&Run) -> Result<Value, Fault>,
) -> bool {
    let lend = |run: &mut Run| {
        let found = find(run)?;
        if place.is_null() {
            return Err(Fault::new("the place for the value is NULL"));
        }
        run.scratch.lender.take_back();
        unsafe { place.write(run.scratch.lender.lend(&found)) };
        Ok(true)
    };
    unsafe { with_run(runtime, lend) }
}
