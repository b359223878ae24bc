//! Looking into a run: its stacks, the editor and the flight recorder.

use std::ffi::c_char;

use sandtable_runtime::{AgentId, Fault, Runtime};

use crate::agents::view;
use crate::boundary::{c_string, text};
use crate::runtime::{Run, SandtableRuntime, with_run};
use crate::value::SandtableAgent;

unsafe fn change(
    runtime: *mut SandtableRuntime,
    work: impl FnOnce(&mut Runtime) -> Result<(), Fault>,
) -> bool {
    unsafe { with_run(runtime, |run| work(&mut run.runtime).map(|()| true)) }
}

/// Writes the first `capacity` agents to `agents`, in order of creation, and gives how many there are in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_agents(
    runtime: *const SandtableRuntime,
    agents: *mut SandtableAgent,
    capacity: usize,
) -> usize {
    let list = |run: &mut Run| {
        for (nth, agent) in
            run.runtime.agents().take(if agents.is_null() { 0 } else { capacity }).enumerate()
        {
            unsafe { agents.add(nth).write(agent.id().0) };
        }
        Ok(run.runtime.agents().count())
    };
    unsafe { with_run(runtime, list) }
}

/// An agent's name, for `sandtable_string_free` to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_agent_name(
    runtime: *const SandtableRuntime,
    agent: SandtableAgent,
) -> *mut c_char {
    unsafe { with_run(runtime, |run| Ok(c_string(&view(&run.runtime, agent)?.name()).into_raw())) }
}

/// How many behaviors are on one of an agent's stacks. Stack 0 is the main one, and one that it does not have is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_stack_depth(
    runtime: *const SandtableRuntime,
    agent: SandtableAgent,
    stack: usize,
) -> usize {
    unsafe {
        with_run(runtime, |run| {
            Ok(view(&run.runtime, agent)?.stacks().nth(stack).map_or(0, Iterator::count))
        })
    }
}

/// The name of a behavior on a stack, counted from 0 at its base, or with `node` the text of its current node.
/// It is for `sandtable_string_free` to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_frame(
    runtime: *const SandtableRuntime,
    agent: SandtableAgent,
    stack: usize,
    depth: usize,
    node: bool,
) -> *mut c_char {
    let describe = |run: &mut Run| {
        let frame =
            view(&run.runtime, agent)?.stacks().nth(stack).and_then(|mut frames| frames.nth(depth));
        let frame =
            frame.ok_or_else(|| Fault::new(format!("stack {stack} has no frame {depth}")))?;
        Ok(c_string(if node { frame.label() } else { frame.site().behavior }).into_raw())
    };
    unsafe { with_run(runtime, describe) }
}

/// Lets the editor on this machine watch the run, hold it, and push edits into it. It is for development builds.
///
/// With NULL for the address, it finds the editor by itself. It keeps trying on another thread, and never holds a tick up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_attach(
    runtime: *mut SandtableRuntime,
    address: *const c_char,
) -> bool {
    unsafe {
        change(runtime, |runtime| {
            let address = (!address.is_null()).then(|| text(address, "address")).transpose()?;
            runtime.attach(address.map_or_else(|| Ok(crate::Editor::find()), crate::Editor::at)?);
            Ok(())
        })
    }
}

/// Drops the link to the editor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_detach(runtime: *mut SandtableRuntime) -> bool {
    unsafe { change(runtime, |runtime| Ok(runtime.detach())) }
}

/// Whether the editor has paused the run, so that ticks do nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_is_held(runtime: *const SandtableRuntime) -> bool {
    unsafe { with_run(runtime, |run| Ok(run.runtime.is_held())) }
}

/// Tells traces and the editor where an agent is, in metres, and how many degrees anticlockwise from east it faces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_report_position(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
    east: f64,
    north: f64,
    facing: f64,
) -> bool {
    unsafe {
        change(runtime, |runtime| Ok(runtime.report_position(AgentId(agent), east, north, facing)))
    }
}

/// Keeps at least the run's last so many seconds from now on. `charts` is the text of the export's `charts.json`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_start_flight_recorder(
    runtime: *mut SandtableRuntime,
    seconds: f64,
    charts: *const c_char,
) -> bool {
    unsafe {
        change(runtime, |runtime| {
            text(charts, "text of the charts")
                .map(|charts| runtime.start_flight_recorder(seconds, charts))
        })
    }
}

/// Drops all that the flight recorder holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_stop_flight_recorder(runtime: *mut SandtableRuntime) -> bool {
    unsafe { change(runtime, |runtime| Ok(runtime.stop_flight_recorder())) }
}

/// Has the flight recorder keep nothing more of an agent but what it does to others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_leave_out_of_flight_recording(
    runtime: *mut SandtableRuntime,
    agent: SandtableAgent,
) -> bool {
    unsafe { change(runtime, |runtime| runtime.leave_out_of_flight_recording(AgentId(agent))) }
}

/// The bytes of a `.sandflight` file, which last until this is next called. Their number goes to `length`.
///
/// It gives NULL if the recorder is off, and with `only_after_a_fault` unless an error has stopped an agent since that was last asked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_flight_recording(
    runtime: *mut SandtableRuntime,
    only_after_a_fault: bool,
    length: *mut usize,
) -> *const u8 {
    let lend = |Run { runtime, recording, .. }: &mut Run| {
        let length = unsafe { length.as_mut() }
            .ok_or_else(|| Fault::new("the place for the length is NULL"))?;
        *recording = if only_after_a_fault {
            runtime.flight_recording_of_a_fault()
        } else {
            runtime.flight_recording()
        };
        *length = recording.as_ref().map_or(0, Vec::len);
        Ok(recording.as_ref().map_or(std::ptr::null(), |bytes| bytes.as_ptr()))
    };
    unsafe { with_run(runtime, lend) }
}
