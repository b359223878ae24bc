//! What a game can tell its agents between ticks, besides events and globals.

use std::ffi::c_char;

use sandtable_runtime::{AgentId, Fault, Value};

use crate::agents::{read, values};
use crate::boundary::text;
use crate::host::SandtableHost;
use crate::runtime::{SandtableRuntime, with_host, with_run};
use crate::value::{SandtableAgent, SandtableValue};

unsafe fn tell(
    runtime: *mut SandtableRuntime,
    command: &str,
    given: impl FnOnce() -> Result<Vec<Value>, Fault>,
) -> bool {
    unsafe { with_run(runtime, |run| run.runtime.command(command, &given()?, None).map(|()| true)) }
}

unsafe fn launch(
    (runtime, host): (*mut SandtableRuntime, *const SandtableHost),
    command: &str,
    (agent, behavior): (SandtableAgent, *const c_char),
    (arguments, count): (*const SandtableValue, usize),
) -> bool {
    unsafe {
        with_host(runtime, host, |runtime, host| {
            let given = [
                vec![AgentId(agent).into(), text(behavior, "behavior")?.into()],
                values(arguments, count)?,
            ];
            runtime.command(command, &given.concat(), Some(host))
        })
    }
}

/// Puts a message in an agent's queue. Its sender is null. An agent that is gone gets nothing, and a full queue is a failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_send_message(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    kind: SandtableValue,
    data: SandtableValue,
) -> bool {
    unsafe {
        tell(runtime, "SendMessage", || Ok(vec![AgentId(agent).into(), kind.read()?, data.read()?]))
    }
}

/// Sends a message to each member of a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_send_message_to_group(
    runtime: *mut SandtableRuntime,
    group: *const c_char,
    kind: SandtableValue,
    data: SandtableValue,
) -> bool {
    unsafe {
        tell(runtime, "SendMessage", || {
            Ok(vec![text(group, "group")?.into(), kind.read()?, data.read()?])
        })
    }
}

/// Reads one of a group's shared variables, as `sandtable_get_global` reads a global.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_get_shared(
    runtime: *const SandtableRuntime,
    group: *const c_char,
    name: *const c_char,
    value: *mut SandtableValue,
) -> bool {
    unsafe {
        read(runtime, value, |run| run.runtime.shared(text(group, "group")?, text(name, "name")?))
    }
}

/// Writes a shared variable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_set_shared(
    runtime: *mut SandtableRuntime,
    group: *const c_char,
    name: *const c_char,
    value: SandtableValue,
) -> bool {
    unsafe {
        tell(runtime, "SetShared", || {
            Ok(vec![text(group, "group")?.into(), text(name, "name")?.into(), value.read()?])
        })
    }
}

/// Reads an entry of a blackboard, which is null if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_read_board(
    runtime: *const SandtableRuntime,
    board: *const c_char,
    key: *const c_char,
    value: *mut SandtableValue,
) -> bool {
    unsafe {
        read(runtime, value, |run| {
            Ok(run.runtime.read_board(text(board, "board")?, text(key, "key")?).into())
        })
    }
}

/// Writes an entry of a blackboard, and makes the blackboard if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_post(
    runtime: *mut SandtableRuntime,
    board: *const c_char,
    key: *const c_char,
    value: SandtableValue,
) -> bool {
    unsafe {
        tell(runtime, "Post", || {
            Ok(vec![text(board, "board")?.into(), text(key, "key")?.into(), value.read()?])
        })
    }
}

/// Replaces an agent's main stack, and so also restarts one that has finished or stopped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_set_behavior(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    behavior: *const c_char,
    arguments: *const SandtableValue,
    argument_count: usize,
    host: *const SandtableHost,
) -> bool {
    unsafe {
        launch((runtime, host), "SetBehavior", (agent, behavior), (arguments, argument_count))
    }
}

/// Puts a behavior on top of an agent's main stack, which goes on when that has ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_push_behavior(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    behavior: *const c_char,
    arguments: *const SandtableValue,
    argument_count: usize,
    host: *const SandtableHost,
) -> bool {
    unsafe {
        launch((runtime, host), "PushBehavior", (agent, behavior), (arguments, argument_count))
    }
}

/// Starts a behavior on a stack of its own, unless it has one already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_start_parallel(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    behavior: *const c_char,
    arguments: *const SandtableValue,
    argument_count: usize,
    host: *const SandtableHost,
) -> bool {
    unsafe {
        launch((runtime, host), "StartParallel", (agent, behavior), (arguments, argument_count))
    }
}

/// Stops the parallel stack that began with this behavior.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_stop_parallel(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    behavior: *const c_char,
    host: *const SandtableHost,
) -> bool {
    unsafe { launch((runtime, host), "StopParallel", (agent, behavior), (std::ptr::null(), 0)) }
}

/// Sets how often an agent has a turn, as a spawn's `frequency` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_set_frequency(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    frequency: i32,
) -> bool {
    unsafe {
        with_run(runtime, |run| run.runtime.set_frequency(AgentId(agent), frequency).map(|()| true))
    }
}

/// Sets an agent's place in the order of a tick. Lower numbers run first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_set_priority(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    priority: i32,
) -> bool {
    unsafe {
        with_run(runtime, |run| run.runtime.set_priority(AgentId(agent), priority).map(|()| true))
    }
}

/// Gives one agent a turn now, even a frozen one. The clock does not move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_tick_agent(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    host: *const SandtableHost,
) -> bool {
    unsafe { with_host(runtime, host, |runtime, host| runtime.tick_agent(AgentId(agent), host)) }
}
