//! A run: its ticks, snapshots and traces.

use std::cell::RefCell;
use std::ffi::c_char;
use std::sync::Arc;

use sandtable_runtime::{Fault, Runtime, Snapshot};

use crate::boundary::{c_string, counted_text, guard, present};
use crate::host::{Callbacks, SandtableHost, SandtablePointerCall, Scratch};
use crate::library::SandtableLibrary;
use crate::value::SandtableAgent;

/// A run of a library, with its agents. From within one of its own callbacks, every function on it fails.
pub struct SandtableRuntime {
    run: RefCell<Run>,
}

pub struct Run {
    pub runtime: Runtime,
    pub scratch: Scratch,
    /// The last flight recording that was lent.
    pub recording: Option<Vec<u8>>,
    functions: Arc<[usize]>,
}

pub unsafe fn with_run<T: Default>(
    runtime: *const SandtableRuntime,
    work: impl FnOnce(&mut Run) -> Result<T, Fault>,
) -> T {
    guard(|| {
        let busy = |_| Fault::new("a callback cannot use its own runtime; do this after the tick");
        work(&mut *unsafe { present(runtime, "runtime") }?.run.try_borrow_mut().map_err(busy)?)
    })
}

pub unsafe fn with_host(
    runtime: *const SandtableRuntime,
    host: *const SandtableHost,
    work: impl FnOnce(&mut Runtime, &mut Callbacks) -> Result<(), Fault>,
) -> bool {
    let hosted = |Run { runtime, scratch, functions, .. }: &mut Run| {
        work(
            runtime,
            &mut Callbacks { host: *unsafe { present(host, "host") }?, functions, scratch },
        )
        .map(|()| true)
    };
    unsafe { with_run(runtime, hosted) }
}

unsafe fn text_of(
    runtime: *const SandtableRuntime,
    text: fn(&mut Runtime) -> String,
) -> *mut c_char {
    unsafe { with_run(runtime, |run| Ok(c_string(&text(&mut run.runtime)).into_raw())) }
}

fn hand_over(library: &SandtableLibrary, runtime: Runtime) -> *mut SandtableRuntime {
    let run = Run {
        runtime,
        scratch: Scratch::default(),
        recording: None,
        functions: library.functions.clone(),
    };
    Box::into_raw(Box::new(SandtableRuntime { run: run.into() }))
}

/// The same library, seed and answers give the same run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_runtime_new(
    library: *const SandtableLibrary,
    seed: u64,
) -> *mut SandtableRuntime {
    guard(|| {
        let library = unsafe { present(library, "library") }?;
        Ok(hand_over(library, Runtime::new(library.program.clone(), seed)))
    })
}

/// Goes on from the text of a snapshot. In an edited library, a behavior that has lost its node or a value starts again,
/// and the host is told to cancel its action. `sandtable_loss` then says all that could not be carried over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_runtime_restore(
    library: *const SandtableLibrary,
    snapshot: *const c_char,
    length: usize,
    host: *const SandtableHost,
) -> *mut SandtableRuntime {
    guard(|| {
        let (library, host) = unsafe { (present(library, "library")?, *present(host, "host")?) };
        let snapshot = Snapshot::from_json(unsafe { counted_text(snapshot, length) }?)?;
        let host = &mut Callbacks {
            host,
            functions: &library.functions,
            scratch: &mut Scratch::default(),
        };
        Ok(hand_over(library, Runtime::restore(library.program.clone(), &snapshot, host)?.0))
    })
}

/// Goes on in an edited library, as a restore would. `sandtable_loss` then says all that could not be carried over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_reload(
    runtime: *mut SandtableRuntime,
    library: *const SandtableLibrary,
    host: *const SandtableHost,
) -> bool {
    let reload = |Run { runtime, scratch, functions, .. }: &mut Run| {
        let (library, host) = unsafe { (present(library, "library")?, *present(host, "host")?) };
        runtime.reload(library.program.clone(), &mut Callbacks { host, functions, scratch })?;
        functions.clone_from(&library.functions);
        Ok(true)
    };
    unsafe { with_run(runtime, reload) }
}

/// Answers this run's calls through a pointer, in place of the host's `call`. LuaJIT's FFI cannot return a struct from a callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_answer_through_pointer(
    runtime: *mut SandtableRuntime,
    call: SandtablePointerCall,
) -> bool {
    let set = |run: &mut Run| {
        run.scratch.pointer_call = call;
        Ok(true)
    };
    unsafe { with_run(runtime, set) }
}

/// How many things the last restore or reload could not carry over into this run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_loss_count(runtime: *const SandtableRuntime) -> usize {
    unsafe { with_run(runtime, |run| Ok(run.runtime.losses().len())) }
}

/// One of those losses, counted from 0, as a sentence for `sandtable_string_free` to free.
/// Unless `agent` is NULL, it is set to whose loss it is, or to 0 for a blackboard's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_loss(
    runtime: *const SandtableRuntime,
    index: usize,
    agent: *mut SandtableAgent,
) -> *mut c_char {
    let describe = |run: &mut Run| {
        let losses = run.runtime.losses();
        let missing = || Fault::new(format!("there is no loss {index} among {}", losses.len()));
        let loss = losses.get(index).ok_or_else(missing)?;
        if let Some(agent) = unsafe { agent.as_mut() } {
            *agent = loss.agent.map_or(0, |owner| owner.0);
        }
        Ok(c_string(&loss.message).into_raw())
    };
    unsafe { with_run(runtime, describe) }
}

/// The host hears nothing of it. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_runtime_free(runtime: *mut SandtableRuntime) {
    if !runtime.is_null() && unsafe { with_run(runtime, |_| Ok(true)) } {
        drop(unsafe { Box::from_raw(runtime) });
    }
}

/// Runs one tick of every agent that is due. An agent's error stops only that agent, and is no failure here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_tick(
    runtime: *mut SandtableRuntime,
    host: *const SandtableHost,
) -> bool {
    unsafe { with_host(runtime, host, |runtime, host| Ok(runtime.tick(host))) }
}

/// Runs as many ticks as fit into the seconds that have passed. The rest counts towards the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_advance(
    runtime: *mut SandtableRuntime,
    seconds: f64,
    host: *const SandtableHost,
) -> bool {
    unsafe { with_host(runtime, host, |runtime, host| runtime.advance(seconds, host).map(drop)) }
}

/// How many ticks have run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_ticks(runtime: *const SandtableRuntime) -> u64 {
    unsafe { with_run(runtime, |run| Ok(run.runtime.ticks())) }
}

/// The whole state of the run as JSON, for `sandtable_string_free` to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_snapshot(runtime: *const SandtableRuntime) -> *mut c_char {
    unsafe { text_of(runtime, |it| it.snapshot().to_json()) }
}

/// Begins a new trace from the run as it stands. Ticks are slower while one is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_start_trace(runtime: *mut SandtableRuntime) -> bool {
    let start = |run: &mut Run| {
        run.runtime.start_trace();
        Ok(true)
    };
    unsafe { with_run(runtime, start) }
}

/// The lines of the trace since the last call, to be appended to a `.sandtrace` file, for `sandtable_string_free` to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_take_trace(runtime: *mut SandtableRuntime) -> *mut c_char {
    unsafe { text_of(runtime, Runtime::take_trace) }
}

/// Ends the trace, and gives its last lines, for `sandtable_string_free` to free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_stop_trace(runtime: *mut SandtableRuntime) -> *mut c_char {
    unsafe { text_of(runtime, Runtime::stop_trace) }
}
