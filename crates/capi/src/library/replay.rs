//! Replays a trace through C callbacks, so that the border is part of what is proved.

use std::ffi::{c_char, c_void};

use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Player, Progress, Trace, Value};

use super::SandtableLibrary;
use crate::boundary::{c_string, counted_text, guard, items, present, text};
use crate::host::{
    Callbacks, SANDTABLE_DONE, SANDTABLE_FAILED, SANDTABLE_RUNNING, SandtableCall, SandtableHost,
    Scratch, sandtable_raise,
};
use crate::value::{Lender, SandtableValue};

struct Game<'a> {
    player: &'a mut Player,
    lender: Lender,
}

/// Runs the library on the answers in the text of a trace, and says whether it does all that was recorded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_replay(
    library: *const SandtableLibrary,
    trace: *const c_char,
    length: usize,
) -> bool {
    guard(|| {
        let program = &unsafe { present(library, "library") }?.program;
        let functions: &Vec<usize> = &(0..program.functions().count()).collect();
        let scratch = &mut Scratch::default();
        Trace::read(unsafe { counted_text(trace, length) }?)?.replay_by(
            program,
            |runtime, player| {
                let mut game = Game { player, lender: Lender::default() };
                let host = SandtableHost {
                    user: (&raw mut game).cast(),
                    call: Some(call),
                    poll: Some(poll),
                    cancel: Some(cancel),
                    suspend: Some(suspend),
                    resume: Some(resume),
                    agent_created: Some(agent_created),
                    agent_destroyed: Some(agent_destroyed),
                };
                runtime.tick(&mut Callbacks { host, functions, scratch });
            },
        )?;
        Ok(true)
    })
}

unsafe fn game<'a>(user: *mut c_void) -> &'a mut Game<'a> {
    unsafe { &mut *user.cast() }
}

unsafe extern "C" fn call(user: *mut c_void, call: *const SandtableCall) -> SandtableValue {
    let (Game { player, lender }, call) = unsafe { (game(user), &*call) };
    let arguments =
        unsafe { items(call.arguments, call.count) }.iter().map(|it| unsafe { it.read() });
    let answer = arguments.collect::<Result<Vec<_>, Fault>>().and_then(|arguments| {
        let asked = HostCall::new(AgentId(call.agent), call.function as usize, &arguments);
        match call.action {
            0 => player.call(asked),
            action => player.start(ActionId(action), asked).map(|()| Value::Null),
        }
    });
    let raise = |fault: &Fault| unsafe { sandtable_raise(c_string(fault.message()).as_ptr()) };
    lender.lend(&answer.inspect_err(raise).unwrap_or_default())
}

unsafe extern "C" fn poll(user: *mut c_void, agent: u32, action: u64) -> u32 {
    match unsafe { game(user) }.player.poll(AgentId(agent), ActionId(action)) {
        Progress::Running => SANDTABLE_RUNNING,
        Progress::Done => SANDTABLE_DONE,
        Progress::Failed => SANDTABLE_FAILED,
    }
}

unsafe extern "C" fn cancel(user: *mut c_void, agent: u32, action: u64) {
    unsafe { game(user) }.player.cancel(AgentId(agent), ActionId(action));
}

unsafe extern "C" fn suspend(user: *mut c_void, agent: u32, action: u64) {
    unsafe { game(user) }.player.suspend(AgentId(agent), ActionId(action));
}

unsafe extern "C" fn resume(user: *mut c_void, agent: u32, action: u64) {
    unsafe { game(user) }.player.resume(AgentId(agent), ActionId(action));
}

unsafe extern "C" fn agent_created(user: *mut c_void, agent: u32, name: *const c_char) {
    unsafe {
        game(user).player.agent_created(AgentId(agent), text(name, "name").unwrap_or_default())
    };
}

unsafe extern "C" fn agent_destroyed(user: *mut c_void, agent: u32) {
    unsafe { game(user) }.player.agent_destroyed(AgentId(agent));
}
