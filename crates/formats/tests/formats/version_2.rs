//! The files in `version-2/` are never changed. They have what version 2 added: former names, first
//! values that follow their agent, the tick rate, a message that one stack has dropped and another has seen,
//! words, stock parts, variants that follow, a recording's history, labels, imported maps,
//! lists of tasks, scoring, objectives, lessons, mixtures, correlations, targets and calibrations.

use std::path::{Path, PathBuf};

use sandtable_debugger::Recording;
use sandtable_model::Project;
use sandtable_model::test::Maps;
use sandtable_rehearsal::BareHost;
use sandtable_runtime::{AgentId, Program, Runtime, Snapshot, Spawn, Trace, Value};

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("version-2").join(name)
}

fn text(name: &str) -> String {
    std::fs::read_to_string(frozen(name)).unwrap()
}

fn libraries() -> [Program; 2] {
    let compiled = sandtable_compiler::compile(&Project::read(&frozen("project")).unwrap(), None);
    assert_eq!(compiled.error_count(), 0, "{:?}", compiled.problems);
    [compiled.program, Program::from_json(&text("library.json")).unwrap()]
}

fn heard_after(ticks: u32, mut runtime: Runtime) -> String {
    let program = runtime.program().clone();
    let mut host = BareHost::new(&program, &[], |_, _: &str, _: &[Value]| {});
    (0..ticks).for_each(|_| runtime.tick(&mut host));
    program.print(&runtime.agent(AgentId(1)).unwrap().global("heard").unwrap())
}

#[test]
fn a_project_a_library_a_snapshot_and_a_trace_still_mean_the_same() {
    for program in libraries() {
        let code = program.code();
        assert_eq!((code.renamed.len(), code.rules.removed_agents_finish), (13, false));
        let mut runtime = Runtime::new(program.clone(), 1);
        runtime.spawn(&Spawn::new("Lookout").global("nerve", 0.75)).unwrap();
        assert_eq!(heard_after(3, runtime), "[Sprint, 15]");

        let snapshot = Snapshot::from_json(&text("snapshot.json")).unwrap();
        let mut host = BareHost::new(&program, &[], |_, _: &str, _: &[Value]| {});
        let (runtime, _) = Runtime::restore(program.clone(), &snapshot, &mut host).unwrap();
        assert_eq!((runtime.ticks(), runtime.losses()), (2, &[][..]));
        assert_eq!(heard_after(1, runtime), "[Sprint, 5]");

        Trace::read(&text("trace.sandtrace")).unwrap().replay(&program).unwrap();
    }
}

#[test]
fn titles_phrases_and_colours_still_read_the_same() {
    let project = Project::read(&frozen("worded")).unwrap();
    let (compiled, (_, sleep)) =
        (sandtable_worlds::compile(&project), project.behavior("Sleep").unwrap());
    let said = ["Rest(5)", "!IsDay()", "Sleep()"]
        .map(|it| sandtable_compiler::words::in_words(&compiled.symbols, it, false));
    assert_eq!(said, ["rest for 5 s", "it is night", "Turn in"]);
    let variant = &sleep.variants[0];
    let titles: Vec<&str> = variant.elements.iter().map(|it| it.title.as_str()).collect();
    assert_eq!(
        (titles, &*variant.connectors[2].title, &*sleep.colour),
        (vec!["Doze", "Still dark", "Up"], "at dawn", "teal")
    );
}

#[test]
fn stock_parts_and_a_variant_that_follows_still_mean_the_same() {
    let project = Project::read(&frozen("stock-parts/project")).unwrap();
    let stored = Program::from_json(&text("stock-parts/library.json")).unwrap();
    for program in [sandtable_compiler::compile(&project, None).program, stored] {
        let mut runtime = Runtime::new(program.clone(), 1);
        runtime.spawn(&Spawn::new("Listen").global("Nerve", "Nervous")).unwrap();
        runtime.spawn(&Spawn::new("Search")).unwrap();
        assert_eq!(heard_after(60, runtime), "[-1, 32, 33]");

        // It was taken with a cooldown and an Each node under way, and an event waiting.
        let snapshot = Snapshot::from_json(&text("stock-parts/snapshot.json")).unwrap();
        let mut host = BareHost::new(&program, &[], |_, _: &str, _: &[Value]| {});
        let (runtime, _) = Runtime::restore(program.clone(), &snapshot, &mut host).unwrap();
        assert_eq!(heard_after(9, runtime.clone()), "[-1]");
        assert_eq!(heard_after(10, runtime), "[-1, 32]");

        Trace::read(&text("stock-parts/trace.sandtrace")).unwrap().replay(&program).unwrap();
    }
}

#[test]
fn a_map_with_items_devices_and_lamps_and_a_kept_run_still_mean_the_same() {
    let project = Project::read(&frozen("museum")).unwrap();
    assert_eq!(sandtable_worlds::compile(&project).error_count(), 0);
    let (_, map) = project.named::<sandtable_model::Map>("museum").unwrap();
    assert_eq!(
        [map.rooms.len(), map.items.len(), map.devices.len(), map.lamps.len()],
        [3, 2, 2, 4]
    );
    assert_eq!((map.devices[1].siren, &*map.lamps[0].switch), (true, "lights"));
    let (_, scenario) = project.named::<sandtable_model::Scenario>("museum").unwrap();
    assert_eq!((scenario.agents[0].view, scenario.agents[0].sight), (Some(70.0), Some(30.0)));
    let kept = scenario.tests.last().unwrap();
    assert_eq!((kept.seeds(), kept.inputs[0].at), ((4, 1), 0.5));
}

#[test]
fn an_imported_map_the_maps_of_tests_and_labelled_calls_still_mean_the_same() {
    let project = Project::read(&frozen("places")).unwrap();
    let compiled = sandtable_worlds::compile(&project);
    assert_eq!(compiled.problems, []);
    let mut runtime = Runtime::new(compiled.program, 1);
    runtime.spawn(&Spawn::new("Patrol")).unwrap();
    assert_eq!([1, 5].map(|ticks| heard_after(ticks, runtime.clone())), ["12", "34"]);

    let (_, map) = project.named::<sandtable_model::Map>("shed").unwrap();
    let source = map.source.as_ref().unwrap();
    assert_eq!(
        (&*source.file, source.options.seed, source.parts.len()),
        ("shed.geojson", Some(3), 7)
    );
    assert_eq!((&*map.credit, map.windows[0].barred), ("Interiors are made up", true));
    let (_, scenario) = project.named::<sandtable_model::Scenario>("shed").unwrap();
    let maps: Vec<Maps> = scenario.tests.iter().map(|test| test.maps).collect();
    assert_eq!(
        maps,
        [Maps::Turned, Maps::TurnedBy { degrees: 30.0, mirrored: false }, Maps::Generated]
    );
}

#[test]
fn a_trace_with_every_command_and_a_reload_still_replays() {
    let trace = Trace::read(&text("commands/trace.sandtrace")).unwrap();
    let program = Program::from_json(&text("commands/library.json")).unwrap();
    assert_eq!((trace.ticks(), trace.replay(&program)), (35, Ok(())));
}

#[test]
fn objectives_tasks_and_scoring_still_mean_the_same_in_a_project_and_in_its_lesson() {
    let project = Project::read(&frozen("training")).unwrap();
    assert_eq!(sandtable_worlds::compile(&project).problems, []);
    assert_eq!(project.manifest().unwrap().objectives[0].tests[0].test, "He reports");
    assert_eq!(project.behavior("Obey").unwrap().1.had_parameters, 1);
    let (_, case) = project.all::<sandtable_model::cases::Case>().next().unwrap();
    assert_eq!(case.steps[0].within, Some(3.0));

    let lesson = Recording::read(&text("yard.sandlesson")).unwrap();
    let (mut debugger, _) = lesson.open(sandtable_worlds::FACTORY).unwrap();
    debugger.seek(u64::MAX);
    let card = debugger.score().unwrap();
    assert_eq!((card.of_rule(0), card.score()), ((2.0, 15.0), 20.0));
}

/// Whatever the sandbox's rules have become.
#[test]
fn a_recording_shows_what_happened_in_it() {
    let recording = Recording::read(&text("recording.sandrun")).unwrap();
    let mut debugger = recording.open_as_recorded(sandtable_worlds::FACTORY).unwrap();
    debugger.seek(u64::MAX);
    assert_eq!((debugger.moment().tick, debugger.rehearsal().divergence()), (600, None));
    let story: Vec<String> =
        debugger.log().lines.iter().map(|line| format!("{} {line}", line.tick)).collect();
    for line in ["258 Thief throws the coin", "554 Ben starts Chase", "555 Ann starts GuardTheExit"]
    {
        assert!(story.iter().any(|it| it == line), "{story:#?}");
    }
    let thief = debugger.rehearsal().world.body_view(AgentId(1)).unwrap();
    assert_eq!((thief.name, thief.position), ("Thief", [15.65, 12.5]));
}

#[test]
fn mixtures_targets_results_and_a_calibration_still_mean_the_same() {
    let compiled =
        sandtable_worlds::compile(&Project::read(&frozen("calibration/project")).unwrap());
    assert_eq!(compiled.problems, []);
    for program in
        [compiled.program, Program::from_json(&text("calibration/library.json")).unwrap()]
    {
        let drawn = [1, 4, 5, 6].map(|nth| {
            let mut runtime = Runtime::new(program.clone(), 1);
            runtime.spawn(&Spawn::new("Watch").individual("all", nth)).unwrap();
            heard_after(1, runtime)
        });
        assert_eq!(drawn, ["[0.5, 24.167]", "[0.524, 56.722]", "[0.5, 26.51]", "[0.5, 22.31]"]);
    }
    let results = sandtable_lab::Results::read(&text("calibration/ages.sandlab")).unwrap();
    let distances: Vec<String> = results.scores().iter().map(|it| it.distance_text()).collect();
    assert_eq!(distances, ["1.8 (0 to 5.9)", "13.2 (9.1 to 17.3)"]);
    let fit =
        sandtable_lab::Calibration::read(&text("calibration/ages.sandfit")).unwrap().fit().unwrap();
    assert_eq!((fit.is_met(), fit.numbers[0].value, fit.runs), (true, 1.86, 336));
}
