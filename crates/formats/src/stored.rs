//! The files that Sandtable writes. Checksums are made to fit, or nothing behind them would be reached.

use std::sync::LazyLock;

use sandtable_debugger::Recording;
use sandtable_exchange::game_catalog;
use sandtable_lab::Results;
use sandtable_model::{Project, read_text};
use sandtable_rehearsal::BareHost;
use sandtable_runtime::{FlightRecording, Host, Program, Runtime, Snapshot, Spawn, Trace, Value};

const TICKS: u64 = 4;

pub(crate) static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    Program::from_json(&read_text(&crate::frozen("library.json")).unwrap()).unwrap()
});

pub(crate) fn host(program: &Program) -> impl Host + use<> {
    BareHost::new(program, &[], |_, _: &str, _: &[Value]| {})
}

/// Whatever state a run has come to can be saved and restored.
fn play(mut runtime: Runtime) {
    let (program, mut host) = (runtime.program().clone(), host(runtime.program()));
    (0..TICKS).for_each(|_| runtime.tick(&mut host));
    let saved = Snapshot::from_json(&runtime.snapshot().to_json()).unwrap();
    drop(Runtime::restore(program, &saved, &mut host));
}

/// A library's text with a checksum that fits.
pub(crate) fn signed(text: &str) -> Option<String> {
    text.find("\"rules\"").map(|at| {
        let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        let checksum = text[at..].trim_end().bytes().fold(0xcbf2_9ce4_8422_2325, step);
        format!("{{\"sandtable_library\":1,\"checksum\":\"{checksum:016x}\",{}", &text[at..])
    })
}

pub fn library(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let loaded = Program::from_json(&text)
        .or_else(|_| Program::from_json(&signed(&text).unwrap_or_default()));
    let Ok(program) = loaded else { return false };
    let mut runtime = Runtime::new(program.clone(), 1);
    program.behaviors().for_each(|it| drop(runtime.spawn(&Spawn::new(it))));
    play(runtime);
    true
}

pub fn snapshot(bytes: &[u8]) -> bool {
    let restored = Snapshot::from_json(&String::from_utf8_lossy(bytes))
        .and_then(|it| Runtime::restore(PROGRAM.clone(), &it, &mut host(&PROGRAM)));
    restored.map(|it| play(it.0)).is_ok()
}

pub fn trace(bytes: &[u8]) -> bool {
    Trace::read(&String::from_utf8_lossy(bytes)).map(|it| drop(it.replay(&PROGRAM))).is_ok()
}

pub fn recording(bytes: &[u8]) -> bool {
    let signed = serde_json::from_slice::<serde_json::Value>(bytes).ok().and_then(|mut json| {
        json.sort_all_objects();
        let checksum = xxhash_rust::xxh3::xxh3_64(json.get("run")?.to_string().as_bytes());
        *json.get_mut("checksum")? = format!("{checksum:016x}").into();
        Some(json.to_string())
    });
    let text = signed.unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned());
    let Ok(recording) = Recording::read(&text) else { return false };
    let Ok((mut debugger, _)) = recording.open(sandtable_worlds::FACTORY) else { return false };
    debugger.seek(recording.ticks().min(3 * TICKS));
    if let Some(mut debugger) = recording.open_as_recorded(sandtable_worlds::FACTORY) {
        debugger.seek(3 * TICKS);
    }
    true
}

pub fn flight(bytes: &[u8]) -> bool {
    FlightRecording::read(bytes, 1 << 20).map(|it| assert!(Trace::read(&it.trace).is_ok())).is_ok()
}

pub fn catalog(bytes: &[u8]) -> bool {
    let project = Project::default();
    let symbols = sandtable_worlds::compile(&project).symbols;
    let text = String::from_utf8_lossy(bytes);
    game_catalog::intake(&project, &symbols, "behaviors/catalog.ron", &text).is_ok()
}

pub fn results(bytes: &[u8]) -> bool {
    let Ok(results) = Results::read(&String::from_utf8_lossy(bytes)) else { return false };
    assert_eq!(Results::read(&results.text()).as_ref(), Ok(&results));
    let tables = [results.runs_csv(), results.values_csv(), results.report()];
    assert!(tables.iter().all(|it| !it.is_empty()));
    true
}
