//! The files in `version-1/` are never changed. A new version of a format adds a folder.

use sandtable_debugger::Recording;
use sandtable_formats::frozen;
use sandtable_lab::Results;
use sandtable_model::{File, MANIFEST_PATH, Project, Scenario, read_text};
use sandtable_rehearsal::BareHost;
use sandtable_runtime::{AgentId, Program, Runtime, Snapshot, Trace, Value};

fn text(name: &str) -> String {
    read_text(&frozen(name)).unwrap()
}

fn library() -> Program {
    Program::from_json(&text("library.json")).unwrap()
}

fn global(runtime: &Runtime, agent: u32, name: &str) -> Value {
    runtime.agent(AgentId(agent)).unwrap().global(name).unwrap()
}

#[test]
fn a_project_and_its_roster_still_mean_the_same() {
    let project = Project::read(&frozen("project")).unwrap();
    let compiled = sandtable_worlds::compile(&project);
    assert_eq!(
        (project.files().count(), compiled.error_count()),
        (15, 0),
        "{:?}",
        compiled.problems
    );
    let people = &compiled.symbols.rosters()[0].individuals;
    assert_eq!(
        (&*people[1].name, &people[1].values),
        ("Ada", &vec![("calmness".into(), 0.9.into())])
    );

    let (path, scenario) = project.named::<Scenario>("yard").unwrap();
    let mut run =
        sandtable_worlds::FACTORY.start_scenario(&project, &compiled, path, scenario, 1).unwrap();
    while !run.is_over() {
        run.tick();
    }
    assert_eq!((run.runtime.ticks(), run.outcome()), (20, Some("Relieved.")));
    assert_eq!(global(&run.runtime, 1, "age"), 41.0.into());
    assert_eq!(global(&run.runtime, 1, "total"), 36.into());
}

#[test]
fn a_library_still_replays_its_trace() {
    let trace = Trace::read(&text("trace.sandtrace")).unwrap();
    assert_eq!((trace.ticks(), trace.library()), (13, library().checksum()));
    trace.replay(&library()).unwrap();
}

#[test]
fn a_snapshot_goes_on_from_within_its_call() {
    let (program, snapshot) = (library(), Snapshot::from_json(&text("snapshot.json")).unwrap());
    let mut host = BareHost::new(&program, &[], |_, _: &str, _: &[Value]| {});
    let (mut runtime, restarts) = Runtime::restore(program, &snapshot, &mut host).unwrap();
    assert_eq!((runtime.ticks(), restarts, global(&runtime, 1, "total")), (8, vec![], 12.into()));
    runtime.tick(&mut host);
    assert_eq!(global(&runtime, 1, "total"), 18.into());
}

/// Its hash is not compared, as that covers the sandbox's state, which is no promised format.
#[test]
fn a_recording_plays_with_what_its_author_set_forced_and_edited() {
    let recording = Recording::read(&text("recording.sandrun")).unwrap();
    let (mut debugger, project) = recording.open(sandtable_worlds::FACTORY).unwrap();
    debugger.seek(recording.ticks());
    assert_eq!(debugger.moment().tick, 20);
    assert!(project.file("behaviors/globals.ron").unwrap().text().contains("value: \"5\""));
    // 1,000 was set. Strides of 5 add 8, 13, 18 and 23, with no salute between in the forced night.
    assert_eq!(global(&debugger.rehearsal().runtime, 2, "total"), 1_062.into());
}

#[test]
fn results_keep_their_values() {
    let results = Results::read(&text("results.sandlab")).unwrap();
    assert_eq!(results.tally(), "4 runs");
    assert_eq!(
        (results.title_of(3), results.values(3, 1)),
        ("last at 2 s".into(), vec![14.0, 14.0])
    );
}

#[test]
fn a_newer_version_is_refused_as_such_whatever_follows_it() {
    let newer = |name: &str| text(name).replacen(":1,", ":\n  3, novelty", 1);
    let manifest = text("project/sandtable.ron").replace("format: 1", "format: 0x3");
    let problem = File::read(MANIFEST_PATH, manifest.as_bytes()).problem().cloned().unwrap();
    assert!(problem.cause.contains("format 3") && problem.remedy.contains("newer Sandtable"));
    for refusal in [
        Program::from_json(&newer("library.json")).unwrap_err().to_string(),
        Snapshot::from_json(&newer("snapshot.json")).unwrap_err().to_string(),
        Trace::read(&newer("trace.sandtrace")).unwrap_err().to_string(),
        Recording::read(&newer("recording.sandrun")).err().unwrap(),
        Results::read(&newer("results.sandlab")).unwrap_err(),
    ] {
        assert!(refusal.contains("version 3") && refusal.contains("newer Sandtable"), "{refusal}");
    }
}
