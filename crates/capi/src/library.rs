//! Loading a library.

mod replay;

use std::ffi::c_char;
use std::sync::Arc;

use sandtable_runtime::Program;

use crate::boundary::{counted_text, guard, present, text};

/// Compiled behaviors. It never changes.
#[derive(Clone)]
pub struct SandtableLibrary {
    pub program: Program,
    /// The host's number for each of the program's functions.
    pub functions: Arc<[usize]>,
}

/// Loads the text of a `library.json`. One that is damaged or newer is refused.
///
/// `signatures` are the host's actions and predicates, with NULL after the last; a library that needs
/// others is refused. If it is NULL itself, calls are numbered as in the library.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_library_load(
    json: *const c_char,
    length: usize,
    signatures: *const *const c_char,
) -> *mut SandtableLibrary {
    guard(|| {
        let program = Program::from_json(unsafe { counted_text(json, length) }?)?;
        let offered =
            (0..).map(|nth| unsafe { *signatures.add(nth) }).take_while(|it| !it.is_null());
        let offered = offered.map(|it| unsafe { text(it, "signature") });
        let functions = match signatures.is_null() {
            true => (0..program.functions().count()).collect(),
            false => program.bind(&offered.collect::<Result<Vec<_>, _>>()?)?.into(),
        };
        Ok(Box::into_raw(Box::new(SandtableLibrary { program, functions })))
    })
}

/// Its runtimes go on without it. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_library_free(library: *mut SandtableLibrary) {
    if !library.is_null() {
        drop(unsafe { Box::from_raw(library) });
    }
}

/// How often the game is expected to tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sandtable_ticks_per_second(library: *const SandtableLibrary) -> u32 {
    guard(|| Ok(unsafe { present(library, "library") }?.program.ticks_per_second()))
}
