//! Libraries that every runtime must refuse, and traces that it must find to differ.

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_exchange::traces;
use sandtable_runtime::Program;

use crate::corpus::{self, random_library};
use crate::exports::scratch;

/// Folders as in the corpus, each with words that its refusal must have.
pub static DAMAGED: LazyLock<Vec<(PathBuf, &str)>> = LazyLock::new(|| {
    let (root, program) = (scratch("damaged"), random_library(1));
    let (library, trace) = (program.to_json(), traces::improvised(&program, 1));
    let signed = |old: &str, new: &str| sign(&replaced(&library, old, new));
    let libraries = [
        (
            replaced(&library, "\"sandtable_library\":2", "\"sandtable_library\":3,\"new\":[]"),
            "version 3",
        ),
        (String::new(), "not a Sandtable library"),
        ("<html>".to_owned(), "not a Sandtable library"),
        (library[..library.floor_char_boundary(library.len() / 2)].to_owned(), "damaged"),
        (
            replaced(&library, "\"stack_depth\":12", "\"stack_depth\":13"),
            "changed since it was written",
        ),
        (
            replaced(&library, "\"handles\":", &format!("\"handles\":{}", "[".repeat(100_000))),
            "damaged",
        ),
        (signed("{\"node\":1}", "{\"node\":999}"), "damaged"),
        (signed("{\"local\":0}", "{\"local\":999}"), "damaged"),
        (signed("\"operands\":2", "\"operands\":9"), "damaged"),
        (signed("\"parents\":[0,0,0,2]", "\"parents\":[0,2,1,2]"), "damaged"),
        (signed("\"op\":\"convert\"", "\"op\":\"teleport\""), "damaged"),
    ];
    let last_digest = trace.rfind("{\"State\":\"").unwrap();
    let traces = [
        (replaced(&trace, "\"Log\",[", "\"Log\",[\"Null\","), "of the trace has"),
        (format!("{}{{\"State\":\"0\"}}\n", &trace[..last_digest]), "of the trace has"),
        (replaced(&trace, "{\"Tick\":2}", "{\"Tock\":2}"), "damaged"),
        (replaced(&trace, "\"sandtable_trace\":2", "\"sandtable_trace\":3"), "version 3"),
    ];
    let libraries = libraries.map(|(library, words)| (library, trace.clone(), words));
    let traces = traces.map(|(trace, words)| (library.clone(), trace, words));
    let write = |(nth, (library, trace, words)): (usize, (String, String, _))| {
        let folder = root.join(nth.to_string());
        corpus::write(&folder, &program, &[trace]);
        fs::write(folder.join("library.json"), library).unwrap();
        (folder, words)
    };
    libraries.into_iter().chain(traces).enumerate().map(write).collect()
});

#[track_caller]
fn replaced(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old}");
    text.replacen(old, new, 1)
}

/// With the checksum that the specification gives for a library without white space between its tokens.
fn sign(library: &str) -> String {
    let (head, body) = library.split_at(library.find("\"rules\"").unwrap());
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    let checksum = body.trim_end().bytes().fold(0xcbf2_9ce4_8422_2325, step);
    format!("{}{checksum:016x}\",{body}", &head[..head.len() - 18])
}

/// One number or word is swapped for another, and the checksum made to fit, as a faulty tool might.
pub fn mutants(seed: u64) -> Vec<String> {
    const SWAPS: &[&[&str]] = &[
        &[":0", ":1", ":2", ":3", ":7"],
        &["[0,", "[1,", "[9,"],
        &[
            "\"int\"",
            "\"float\"",
            "\"any\"",
            "\"text\"",
            "\"bool\"",
            "\"list\"",
            "{\"enum\":0}",
            "{\"handle\":0}",
        ],
        &["\"local\"", "\"global\""],
        &["\"node\"", "\"condition\""],
        &["\"action\"", "\"call\"", "\"compound\"", "\"final\""],
        &["\"not\"", "\"convert\"", "\"and\"", "\"or\"", "\"list\"", "\"sequence\"", "\"choice\""],
        &["\"arithmetic\"", "\"dynamic\"", "\"compare\""],
        &["true", "false", "null"],
    ];
    let (library, mut random) = (random_library(seed).to_json(), Pcg32::seed_from_u64(seed));
    let start = library.find("\"rules\"").unwrap();
    let mutant = |swap: &&[&str]| {
        let found: Vec<_> = swap
            .iter()
            .flat_map(|it| library.match_indices(it))
            .filter(|it| it.0 > start)
            .collect();
        let (at, old) = found[random.random_range(0..found.len())];
        let mut text = library.clone();
        text.replace_range(at..at + old.len(), swap[random.random_range(0..swap.len())]);
        sign(&text)
    };
    SWAPS.iter().cycle().take(27).map(mutant).collect()
}

#[test]
#[ignore = "tries many generated cases"]
fn a_library_that_was_changed_and_signed_is_refused_or_runs_but_never_panics() {
    let (mut refused, mut run) = (0, 0);
    for text in
        (0..std::env::var("SANDTABLE_SEEDS").map_or(20, |it| it.parse().unwrap())).flat_map(mutants)
    {
        match Program::from_json(&text) {
            Ok(program) => run += usize::from(!traces::improvised(&program, 1).is_empty()),
            Err(fault) => refused += usize::from(!fault.message().contains("changed since")),
        }
    }
    assert!(refused > 50 && run > 50, "{refused} were refused, and {run} ran");
}

#[test]
fn a_library_still_loads_after_an_editor_has_laid_it_out() {
    let program = random_library(2);
    let laid_out = program.to_json().replace(",\"nodes\":[", ",\r\n\t\"nodes\": [ ").replacen(
        '{',
        "\u{feff}{\r\n  ",
        1,
    );
    assert_eq!(Program::from_json(&laid_out).unwrap().checksum(), program.checksum());
}
