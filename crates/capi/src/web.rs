//! What the library needs as WebAssembly, where JavaScript has its memory, its callbacks and its WebSocket.

use std::ffi::{c_char, c_void};

use sandtable_runtime::{Fault, Link, LinkEvent};

use crate::host::{SandtableCall, SandtableHost, sandtable_poll_seconds};
use crate::value::SandtableValue;

#[link(wasm_import_module = "game")]
unsafe extern "C" {
    fn call(user: *mut c_void, call: *const SandtableCall) -> SandtableValue;
    safe fn poll(agent: u32, action: f64, seconds: f64) -> u32;
    fn cancel(user: *mut c_void, agent: u32, action: u64);
    fn suspend(user: *mut c_void, agent: u32, action: u64);
    fn resume(user: *mut c_void, agent: u32, action: u64);
    fn agent_created(user: *mut c_void, agent: u32, name: *const c_char);
    fn agent_destroyed(user: *mut c_void, agent: u32);
    /// Gives -1 for nothing, -2 for opened, -3 for closed, or the length of the next message.
    safe fn link_next() -> i32;
    fn link_take(buffer: *mut u8);
    fn link_send(text: *const u8, length: usize);
}

/// The link of the runtime that JavaScript is calling.
pub struct Editor;

impl Editor {
    pub fn find() -> Self {
        Self
    }

    pub fn at(_: &str) -> Result<Self, Fault> {
        Ok(Self)
    }
}

impl Link for Editor {
    fn receive(&mut self) -> Option<LinkEvent> {
        Some(match link_next() {
            -2 => LinkEvent::Opened,
            -3 => LinkEvent::Closed,
            length => {
                let mut bytes = vec![0; length.try_into().ok()?];
                unsafe { link_take(bytes.as_mut_ptr()) };
                LinkEvent::Message(String::from_utf8(bytes).unwrap_or_default())
            }
        })
    }

    fn send(&mut self, message: String) {
        unsafe { link_send(message.as_ptr(), message.len()) }
    }
}

/// A `u64` would reach JavaScript as a bigint, which is slow to make.
extern "C" fn poll_with_seconds(_: *mut c_void, agent: u32, action: u64) -> u32 {
    poll(agent, action as f64, sandtable_poll_seconds())
}

/// The one host, whose callbacks are the module's imports.
#[unsafe(no_mangle)]
extern "C" fn web_host() -> *const SandtableHost {
    Box::leak(Box::new(SandtableHost {
        user: std::ptr::null_mut(),
        call: Some(call),
        poll: Some(poll_with_seconds),
        cancel: Some(cancel),
        suspend: Some(suspend),
        resume: Some(resume),
        agent_created: Some(agent_created),
        agent_destroyed: Some(agent_destroyed),
    }))
}

/// Room for so many words of eight bytes, all zero.
#[unsafe(no_mangle)]
extern "C" fn web_reserve(words: usize) -> *mut u64 {
    Box::into_raw(vec![0_u64; words].into_boxed_slice()).cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn web_release(room: *mut u64, words: usize) {
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(room, words)) });
}
