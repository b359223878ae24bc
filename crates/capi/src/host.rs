//! A host made of C callbacks.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::mem::ManuallyDrop;

use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Progress, Value};

use crate::boundary::{c_string, text};
use crate::value::{Lender, SandtableAgent, SandtableValue};

/// Names one start of a lasting action, from its start to its end. It is kept in snapshots.
pub type SandtableAction = u64;

pub type SandtableProgress = u32;
pub const SANDTABLE_RUNNING: SandtableProgress = 0;
pub const SANDTABLE_DONE: SandtableProgress = 1;
/// An outcome, not an error: behaviors read it with `Failed()`.
pub const SANDTABLE_FAILED: SandtableProgress = 2;

/// An agent's use of an action or predicate. All that it points to lasts for the callback.
#[repr(C)]
pub struct SandtableCall {
    pub agent: SandtableAgent,
    /// Its position among the signatures that the library was loaded with, or else among the library's own.
    pub function: u32,
    /// Not 0 if this starts a lasting action.
    pub action: SandtableAction,
    /// One for each parameter, each of the parameter's type. No agent and no handle are null.
    pub arguments: *const SandtableValue,
    pub count: usize,
}

/// The game's side of a run. Each callback gets `user`, and all but `call` may be NULL.
///
/// A lasting action ends exactly once: `poll` gives something other than `SANDTABLE_RUNNING`, or `cancel` is called.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SandtableHost {
    pub user: *mut c_void,
    /// Answers a predicate, or carries out or starts an action. The answer is copied just after the return.
    pub call: Option<
        unsafe extern "C" fn(user: *mut c_void, call: *const SandtableCall) -> SandtableValue,
    >,
    pub poll: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            agent: SandtableAgent,
            action: SandtableAction,
        ) -> SandtableProgress,
    >,
    pub cancel: Option<
        unsafe extern "C" fn(user: *mut c_void, agent: SandtableAgent, action: SandtableAction),
    >,
    pub suspend: Option<
        unsafe extern "C" fn(user: *mut c_void, agent: SandtableAgent, action: SandtableAction),
    >,
    pub resume: Option<
        unsafe extern "C" fn(user: *mut c_void, agent: SandtableAgent, action: SandtableAction),
    >,
    pub agent_created:
        Option<unsafe extern "C" fn(user: *mut c_void, agent: SandtableAgent, name: *const c_char)>,
    pub agent_destroyed: Option<unsafe extern "C" fn(user: *mut c_void, agent: SandtableAgent)>,
}

/// As a host's `call`, but it writes its answer to a value that is null at first.
pub type SandtablePointerCall = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        call: *const SandtableCall,
        answer: *mut SandtableValue,
    ),
>;

thread_local! {
    static POLL_SECONDS: Cell<f64> = const { Cell::new(0.0) };
    /// It is never dropped, since a value that has a destructor costs a test at each use, and each call takes what it has raised.
    static RAISED: Cell<ManuallyDrop<Option<Fault>>> = const { Cell::new(ManuallyDrop::new(None)) };
}

/// Within `call`, makes it end in an error, which goes to the behavior's catch node or stops its agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_raise(message: *const c_char) {
    let fault = unsafe { text(message, "message") }.map_or_else(|it| it, Fault::new);
    replace_raised(Some(fault));
}

#[inline(always)]
fn replace_raised(fault: Option<Fault>) -> Option<Fault> {
    ManuallyDrop::into_inner(RAISED.replace(ManuallyDrop::new(fault)))
}

/// Within `poll`, the seconds that this turn of the agent stands for. That is more than a tick's if it has a frequency.
#[unsafe(no_mangle)]
pub extern "C" fn sandtable_poll_seconds() -> f64 {
    POLL_SECONDS.get()
}

/// Kept between ticks, so that a steady one allocates nothing.
#[derive(Default)]
pub struct Scratch {
    pub lender: Lender,
    pub pointer_call: SandtablePointerCall,
    arguments: Vec<SandtableValue>,
}

/// Whoever makes one vouches for the callbacks.
pub struct Callbacks<'a> {
    pub host: SandtableHost,
    /// The host's number for each of the library's functions.
    pub functions: &'a [usize],
    pub scratch: &'a mut Scratch,
}

impl Callbacks<'_> {
    #[inline(always)]
    fn ask(&mut self, action: SandtableAction, call: HostCall) -> Result<Value, Fault> {
        let Scratch { lender, pointer_call, arguments } = self.scratch;
        lender.take_back();
        if arguments.len() < call.arguments.len() {
            arguments.resize(call.arguments.len(), SandtableValue::default());
        }
        call.arguments
            .iter()
            .zip(arguments.iter_mut())
            .for_each(|(it, lent)| lender.lend_in(it, lent));
        let call = SandtableCall {
            agent: call.agent.0,
            function: self.functions.get(call.function).copied().unwrap_or(call.function) as u32,
            action,
            arguments: arguments.as_ptr(),
            count: call.arguments.len(),
        };
        // A callback may tick another runtime, after it has raised an error in this one.
        let outer = replace_raised(None);
        let finish = |answer: &SandtableValue| match replace_raised(outer) {
            Some(fault) => Err(fault),
            None if action == 0 => unsafe { answer.read() },
            None => Ok(Value::Null),
        };
        // Each answer is read where it lies. A move of it, just after the host has written its parts, would stall the processor.
        match (*pointer_call, self.host.call) {
            (None, Some(callback)) => finish(&unsafe { callback(self.host.user, &call) }),
            (callback, _) => {
                let mut answer = SandtableValue::default();
                match callback {
                    Some(callback) => unsafe { callback(self.host.user, &call, &mut answer) },
                    None => drop(replace_raised(Some(Fault::new("the host's `call` is NULL")))),
                }
                finish(&answer)
            }
        }
    }
}

impl Host for Callbacks<'_> {
    #[inline(always)]
    fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
        self.ask(0, call)
    }

    fn start(&mut self, action: ActionId, call: HostCall) -> Result<(), Fault> {
        self.ask(action.0, call).map(drop)
    }

    #[inline]
    fn poll_after(&mut self, agent: AgentId, action: ActionId, seconds: f64) -> Progress {
        POLL_SECONDS.set(seconds);
        match self.host.poll.map(|it| unsafe { it(self.host.user, agent.0, action.0) }) {
            Some(SANDTABLE_RUNNING) => Progress::Running,
            Some(SANDTABLE_DONE) | None => Progress::Done,
            Some(_) => Progress::Failed,
        }
    }

    fn cancel(&mut self, agent: AgentId, action: ActionId) {
        self.host.cancel.inspect(|it| unsafe { it(self.host.user, agent.0, action.0) });
    }

    fn suspend(&mut self, agent: AgentId, action: ActionId) {
        self.host.suspend.inspect(|it| unsafe { it(self.host.user, agent.0, action.0) });
    }

    fn resume(&mut self, agent: AgentId, action: ActionId) {
        self.host.resume.inspect(|it| unsafe { it(self.host.user, agent.0, action.0) });
    }

    fn agent_created(&mut self, agent: AgentId, name: &str) {
        self.host
            .agent_created
            .inspect(|it| unsafe { it(self.host.user, agent.0, c_string(name).as_ptr()) });
    }

    fn agent_destroyed(&mut self, agent: AgentId) {
        self.host.agent_destroyed.inspect(|it| unsafe { it(self.host.user, agent.0) });
    }
}
