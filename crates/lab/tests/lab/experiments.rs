//! Experiments on behaviors whose odds are known.

use std::sync::Mutex;

use sandtable_compiler::Compiled;
use sandtable_lab::{Batch, Estimate, Finding, Results, Status, Store};
use sandtable_model::Project;
use sandtable_rehearsal::WorldFactory;

pub(super) const FACTORY: WorldFactory = WorldFactory { compile, ..sandtable_worlds::FACTORY };
pub(super) const PATH: &str = "assets/e.ron";
/// Each gives up with the odds `ODDS`. The others speak after as many tenths of a second as their id.
pub(super) const COIN: &str = "const ODDS: float = 0.5
    global n: int
    x[] -> (Chance(ODDS)) -> quit[RaiseHands()]
    x -> rest[Wait(Int(Me()) / 10)] -> talk[n = 1 @ Say('x')]
    never[Say('y')] -> x
    behavior Unused
    []";

pub(super) fn compile(project: &Project) -> Compiled {
    sandtable_compiler::compile(project, Some(sandtable_sandbox::rules()))
}

pub(super) fn project_with(story: &str, events: &str, experiment: &str) -> Project {
    let scenario = format!(
        r#"Scenario(map: "m", seconds: 1, events: [{events}], agents: [(name: "a", count: 1, population: "p", side: "s", at: (0.5, 0.5), behavior: "Main")])"#
    );
    let experiment = experiment.replace('\n', " ");
    sandtable_sketch::sketch(&format!(
        "file assets/m.ron Map()\nfile assets/s.ron {scenario}\nfile populations/p.ron Population()\nfile populations/q.ron Population(attributes: [(name: \"speed\", mean: 0.75)])\n\
         file {PATH} Experiment(scenario: \"s\", {experiment})\n{story}"
    ))
}

pub(super) fn plan(project: &Project, seed: u64, runs: Option<u32>) -> Results {
    Results::plan(project, &compile(project), PATH, seed, runs).unwrap()
}

pub(super) fn finish(project: &Project, results: Results, jobs: usize) -> Results {
    let results = Mutex::new(results);
    sandtable_lab::run(FACTORY, project, &results, &Batch::new(jobs.try_into().ok()));
    results.into_inner().unwrap()
}

pub(super) fn run(experiment: &str) -> Results {
    let project = project_with(COIN, "", experiment);
    finish(&project, plan(&project, 1, None), 2)
}

const ODDS: &str = r#"runs: 40, factors: [(name: "odds", vary: Constant(name: "ODDS"), levels: ["0.3", "0.4"]), (name: "size", vary: Count(who: "a"), levels: ["1", "5"])],
    measures: [(name: "quit", who: "a", value: "HasGivenUp(Me())", across: Mean), (name: "spoken", who: "a", value: "n", take: Every(0.5))]"#;

#[test]
#[ignore = "tries many generated cases"]
fn a_known_probability_is_within_its_interval_about_as_often_as_promised() {
    let project = project_with(COIN, "", ODDS);
    let mut within = [0, 0];
    for block in 0..40 {
        let results = finish(&project, plan(&project, 1_000 * block, None), 2);
        for (combination, count) in within.iter_mut().enumerate() {
            let [low, high] = results.estimate(0, combination).unwrap().interval.unwrap();
            *count += u32::from((low..=high).contains(&0.3));
        }
    }
    assert!(within.iter().all(|it| *it >= 35), "{within:?} of 40");
}

#[test]
fn intervals_are_those_of_the_tables() {
    let shown = |estimate: Option<Estimate>| {
        estimate.unwrap().interval.map(|it| it.map(|it| (it * 1e3).round() / 1e3))
    };
    // t is 2.776 for four degrees of freedom.
    assert_eq!(shown(Estimate::of_mean(&[1.0, 2.0, 3.0, 4.0, 5.0])), Some([1.037, 4.963]));
    assert_eq!(shown(Estimate::of_share(&[0.0; 10])), Some([0.0, 0.278]));
    assert_eq!((shown(Estimate::of_mean(&[7.0])), Estimate::of_mean(&[])), (None, None));
    assert_eq!(Estimate::of_mean(&[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap().to_string(), "3 (1 to 5)");
}

#[test]
fn the_interval_of_a_count_does_not_go_below_none() {
    let results = run(
        r#"runs: 3, factors: [(name: "size", vary: Count(who: "a"), levels: ["2", "3", "4", "5", "6"])],
        measures: [(name: "quit", who: "a", value: "HasGivenUp(Me())")]"#,
    );
    let lows = |of: &dyn Fn(usize) -> Option<Estimate>| {
        results.combinations().map(|it| of(it).unwrap().interval.unwrap()[0]).fold(1.0, f64::min)
    };
    assert!(lows(&|it| Estimate::of_mean(&results.values(0, it))) < 0.0);
    assert_eq!(lows(&|it| results.estimate(0, it)), 0.0);
}

#[test]
fn shared_seeds_show_a_difference_that_the_two_intervals_hide() {
    let results = run(ODDS);
    let [low, high] = [1, 3].map(|it| results.estimate(0, it).unwrap().interval.unwrap());
    let difference = results.difference(0, [1, 3]).unwrap();
    assert!(
        low[1] > high[0] && difference.finding == Finding::ClearlyMore,
        "{low:?} {high:?} {difference:?}"
    );
    assert!(
        results.rows_of(1).iter().zip(results.rows_of(3)).all(|(a, b)| a.value(0) <= b.value(0))
    );
}

#[test]
fn runs_that_another_program_stores_meanwhile_are_set_aside() {
    let (project, folder) = (project_with(COIN, "", ODDS), tempfile::tempdir().unwrap());
    let of_seed = |seed| finish(&project, plan(&project, seed, Some(1)), 1);
    let open = || Store::open(&folder.path().join("e.sandlab"), false).unwrap();
    open().save(&of_seed(1)).unwrap();

    let (mut store, mut ours) = (open(), plan(&project, 1, Some(1)));
    assert_eq!((store.resume(&mut ours), store.displaced_by(&ours)), (4, 0));
    open().save(&of_seed(2)).unwrap();
    assert_eq!(store.displaced_by(&ours), 4);
    store.save(&ours).unwrap();
    assert_eq!(store.stored().map(|results| results.first_seed).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn threads_interruptions_and_running_a_row_alone_change_nothing() {
    let project = project_with(COIN, "", ODDS);
    let whole = finish(&project, plan(&project, 5, None), 1);
    assert_eq!(finish(&project, plan(&project, 5, None), 3).text(), whole.text());

    let mut resumed = plan(&project, 5, None);
    let begun = finish(&project, plan(&project, 5, Some(7)), 2);
    assert_eq!(resumed.resume(&Results::read(&begun.text()).unwrap()), 28);
    assert_eq!(finish(&project, resumed, 2).text(), whole.text());
    assert_eq!(plan(&project, 6, None).resume(&begun), 0);

    let alone = finish(&project, plan(&project, 5 + 11, Some(1)), 1);
    for row in &alone.rows {
        let own = whole.row(row.combination, 11).unwrap();
        assert_eq!((&row.values, &row.state_hash), (&own.values, &own.state_hash));
    }
}

#[test]
fn each_kind_of_measure_gives_the_value_that_the_behavior_dictates() {
    let results = run(
        r#"runs: 1, factors: [(name: "odds", vary: Constant(name: "ODDS"), levels: ["0"]), (name: "size", vary: Count(who: "s"), levels: ["12"])], measures: [
        (name: "ids", who: "a", value: "Int(Me())", across: Most),
        (name: "first", who: "a", value: "Time()", take: When("n == 1"), across: Least),
        (name: "never", who: "a", value: "Time()", take: When("n == 2"), across: Mean),
        (name: "no sum", who: "a", value: "Time()", take: When("n == 2")),
        (name: "no count", who: "a", value: "true", take: When("n == 2")),
        (name: "to the end", who: "a", value: "n", take: Every(0.75)),
        (name: "finite", who: "a", value: "FirstStart('Say') * 0 + 1"),
        (name: "last to speak", who: "a", value: "FirstStart('Say')", across: Most),
        (name: "mean wait", who: "a", value: "FirstStart('Say')", across: Mean),
        (name: "first to speak", who: "a", value: "FirstStart('Say') < 1 ? 1 : 1 / 0", across: Least),
        (name: "no ones", who: "a", value: "1", take: When("n == 2")),
        (name: "spoken", who: "a", value: "n", take: Every(0.5)),
        (name: "did", who: "a", take: FirstOf(outcomes: [(name: "early", if: "n == 1 && Time() < 0.5"), (name: "late", if: "n == 1")], otherwise: "mute"))]"#,
    );
    let values: Vec<String> = (0..results.columns.len())
        .map(|it| format!("{} {:?}", results.title_of(it), results.rows[0].value(it)))
        .collect();
    assert_eq!(
        values.join("; ").replace("Some", ""),
        "ids (12.0); first (0.16666666666666666); never None; no sum None; no count (0.0); \
         to the end at 0 s (0.0); to the end at 0.75 s (7.0); to the end at 1 s (9.0); finite (9.0); \
         last to speak None; mean wait None; first to speak (1.0); no ones (0.0); spoken at 0 s (0.0); spoken at 0.5 s (4.0); spoken at 1 s (9.0); \
         did: early (4.0); did: late (5.0); did: mute (3.0)"
    );
}

#[test]
fn each_kind_of_factor_reaches_the_run() {
    for (vary, levels, value, expected) in [
        (r#"Value(who: "s", name: "calmness")"#, r#""0.25", "1 / 2""#, "calmness", [0.25, 0.5]),
        (r#"Mean(population: "p", attribute: "speed")"#, r#""0.25", "1""#, "speed", [0.25, 1.0]),
        (r#"Population(who: "a")"#, r#""p", "q""#, "speed", [0.5, 0.75]),
        (r#"Number(name: "rifle_rounds")"#, r#""5", "7""#, "RemainingAmmoInClip()", [5.0, 7.0]),
    ] {
        let results = run(&format!(
            r#"runs: 1, factors: [(name: "f", vary: {vary}, levels: [{levels}])], measures: [(name: "m", who: "a", value: "{value}")]"#
        ));
        assert_eq!([0, 1].map(|it| results.values(0, it)[0]), expected, "{vary}");
    }
}

#[test]
fn a_categorys_name_is_a_level_that_means_its_root() {
    let story = "file behaviors/d.ron Descriptors(categories: [(name: \"Mood\", initial: \"Calm\", descriptors: [(name: \"Calm\")])])\n[]";
    let experiment = r#"runs: 1, factors: [(name: "f", vary: Value(who: "a", name: "Mood"), levels: ["Mood", "Calm"])],
        measures: [(name: "m", who: "a", value: "Is(Calm)")]"#;
    let project = project_with(story, "", experiment);
    let results = finish(&project, plan(&project, 1, None), 1);
    assert_eq!([0, 1].map(|it| results.values(0, it)[0]), [0.0, 1.0]);
}

#[test]
fn an_earlier_combination_is_found_by_its_levels_after_an_edit() {
    let of = |text: &str| plan(&project_with(COIN, "", text), 1, None).experiment;
    let (earlier, later) = (of(ODDS), of(&ODDS.replace(r#""0.3", "0.4""#, r#""0.4", "0.5""#)));
    let found = [0, 1, 2, 3].map(|it| later.combination_like(&earlier, it));
    assert_eq!(found, [None, None, Some(0), Some(1)]);
}

#[test]
fn a_run_that_lasts_its_time_is_done_and_only_those_that_fail_are_left_out() {
    let story = "local none: list\nx[] -> (Chance(0.25)) -> [Say(none[0])]\nx -> (Chance(0.5)) -> [RaiseHands()]";
    let end = r#"(when: Defeated(who: "s"), do: End(outcome: ""))"#;
    let project = project_with(
        story,
        end,
        r#"runs: 40, measures: [(name: "m", who: "a", value: "HasGivenUp(Me())", take: Every(0.5))]"#,
    );
    let results = finish(&project, plan(&project, 1, None), 2);
    let count = |word| results.rows.iter().filter(|it| it.status.word() == word).count();
    let [done, failed] = ["done", "failed"].map(count);
    let late = results.rows.iter().filter(|it| it.seconds == 1.0).count();
    assert!(done - late > 5 && late > 5 && failed > 5);
    let stored = results.text().replace("\"Done\"", "\"TimedOut\"");
    assert_eq!(Results::read(&stored).unwrap().tally(), results.tally());
    assert_eq!(results.tally(), format!("40 runs, of which {failed} failed"));
    let last = results.estimate(2, 0).unwrap();
    assert_eq!((last.runs, last.mean), (done, (done - late) as f64 / done as f64));
    assert!(results.rows.iter().any(|it| matches!(&it.status, Status::Failed(reason) if reason.starts_with("a-1 was stopped by an error"))));
}

#[test]
fn coverage_has_the_time_in_each_node_and_lacks_what_never_fired() {
    let results = run(
        r#"runs: 3, factors: [(name: "odds", vary: Constant(name: "ODDS"), levels: ["0", "1"])]"#,
    );
    let [calm, quitting] = [0, 1].map(|it| results.traces[it].chart("Main", 0).unwrap());
    assert_eq!(calm.uses.keys().collect::<Vec<_>>(), ["rest", "rest>talk", "talk", "x", "x>rest"]);
    assert_eq!(
        (calm.uses["x>rest"], calm.ticks.values().sum::<u64>(), quitting.ticks["quit"]),
        (3, 90, 90)
    );
    assert!(results.traces[0].chart("Unused", 0).is_none());
    assert_eq!(
        results.traces[0].cells.iter().map(|it| (it.at, it.sightings)).collect::<Vec<_>>(),
        [((0, 0, 0), 9)]
    );
}

#[test]
fn results_are_stale_after_any_edit_that_could_change_a_run_and_after_no_other() {
    let print = |story: &str, experiment: &str| {
        plan(&project_with(story, "", experiment), 1, None).fingerprint
    };
    let first = print(COIN, ODDS);
    assert_eq!(first, print(COIN, &ODDS.replace("runs: 40", "help: \"x\", runs: 9")));
    assert_ne!(first, print(&COIN.replace("/ 10", "/ 11"), ODDS));
    assert_ne!(first, print(COIN, &ODDS.replace("0.4", "0.6")));
    assert_ne!(
        first,
        print(&format!("file assets/n.ron Numbers(set: {{\"sight_m\": 9}})\n{COIN}"), ODDS)
    );
}

#[test]
fn memory_grows_only_by_the_rows() {
    let project = project_with(COIN, "", ODDS);
    let peak = |runs| {
        allocation_counter::measure(|| drop(finish(&project, plan(&project, 1, Some(runs)), 1)))
            .bytes_max
    };
    let per_row = (peak(512) - peak(128)) / (4 * (512 - 128));
    assert!(per_row < 300, "{per_row} bytes");
}

#[test]
fn names_stay_text_in_the_tables_and_the_report() {
    let results = run(
        r#"help: "<script>", runs: 2, factors: [(name: "=1+1", vary: Count(who: "a"), levels: ["1", "2"])],
        measures: [(name: "<b>", who: "a", value: "-1"), (name: "@x", who: "a", take: FirstOf(outcomes: [(name: "<i>\"", if: "n < 0")], otherwise: "+y"))]"#,
    );
    let (runs, values, report) = (results.runs_csv(), results.values_csv(), results.report());
    assert!(runs.starts_with("'=1+1,run,seed,status,seconds,<b>,\"'@x: <i>\"\"\",'@x: +y,state_hash,error\n1,1,1,done,1,-1,0,1,#"), "{runs}");
    assert!(values.contains("\n2,2,2,done,'@x,'+y,,2\n"), "{values}");
    assert!(
        report.contains("&lt;b&gt;")
            && !["<b>", "<i>", "<script", "http"].iter().any(|it| report.contains(it))
    );
}

#[test]
fn damaged_and_newer_results_are_refused() {
    let text = run(ODDS).text();
    for (wrong, advice) in [
        (text[..text.len() / 2].to_owned(), "Run the experiment again"),
        (text.replacen("\"combination\":0", "\"combination\":9", 1), "do not fit together"),
        (
            text.replacen("\"sandtable_results\":2", "\"sandtable_results\":3", 1),
            "a newer Sandtable",
        ),
    ] {
        assert!(Results::read(&wrong).unwrap_err().contains(advice));
    }
}

#[test]
fn every_mistake_in_an_experiment_is_reported_and_keeps_it_from_running() {
    for (old, new, cause) in [
        ("runs: 40", "runs: 0", "from 1 to 1,000,000 runs"),
        ("\"ODDS\"", "\"ODS\"", "no constant `ODS`"),
        ("\"0.4\"", "\"0.3\"", "given twice"),
        ("\"0.4\"", "\"3 / 10\"", "comes to 0.3, as an earlier one does"),
        ("\"0.4\"", "\"true\"", "needs float"),
        ("\"5\"", "\"many\"", "no head count"),
        ("[\"1\", \"5\"]", "[]", "has no level"),
        ("\"quit\", who: \"a\"", "\"quit\", who: \"b\"", "no agent, group, team or side `b`"),
        ("\"quit\"", "\"seed\"", "two columns called `seed`"),
        ("HasGivenUp(Me())", "MyName()", "needs a number or a condition"),
        ("HasGivenUp(Me())", "Random()", "Random"),
        ("Every(0.5)", "Every(0)", "at most 1,000 times"),
    ] {
        let project = project_with(COIN, "", &ODDS.replacen(old, new, 1));
        let problems = Results::plan(&project, &compile(&project), PATH, 1, None).unwrap_err();
        assert!(matches!(&problems[..], [it] if it.cause.contains(cause)), "{new}: {problems:?}");
    }
}

#[test]
fn an_interval_follows_from_the_kind_of_measure_and_not_from_its_values() {
    let results = run(r#"runs: 2, measures: [(name: "count", who: "a", value: "true"),
        (name: "number", who: "a", value: "1", across: Mean), (name: "share", who: "a", value: "true", across: Mean),
        (name: "all", who: "a", value: "true", across: Least), (name: "any", who: "a", value: "false", across: Most)]"#);
    assert_eq!(
        results.summary(&[0, 1, 2, 3, 4])[1][2..],
        ["1", "1", "1 (0.34 to 1)", "1 (0.34 to 1)", "0 (0 to 0.66)"]
    );
}

#[test]
fn a_difference_that_never_varies_is_clear_only_over_six_seeds() {
    let finding = |runs| {
        let results = run(&format!(
            r#"runs: {runs}, factors: [(name: "size", vary: Count(who: "a"), levels: ["1", "3"])],
            measures: [(name: "m", who: "a", value: "true")]"#
        ));
        results.comparison(&[0], [0, 1])[1][3..].join(": ")
    };
    assert_eq!([1, 2, 5].map(finding), ["2: too few runs to tell"; 3]);
    assert_eq!(finding(6), "2: clearly more");
}

#[test]
fn a_level_that_is_a_text_is_shown_without_quotes_and_stays_text() {
    let experiment = r##"runs: 1, factors: [(name: "w", vary: Constant(name: "WORD"), levels: [r#""x""#, "'a, b'", r#"'say "hi"'"#, "'=1+1'", "'OTHER'", "OTHER"])],
        measures: [(name: "m", who: "a", value: "Length(WORD)")]"##;
    let project =
        project_with("const WORD: text = 'a'\nconst OTHER: text = 'b'\n[]", "", experiment);
    let results = finish(&project, plan(&project, 1, None), 1);
    let names = ["x", "a, b", "say \"hi\"", "=1+1", "'OTHER'", "OTHER"];
    assert_eq!(results.runs()[1..].iter().map(|row| &row[0]).collect::<Vec<_>>(), names);
    assert_eq!(results.over_factor(0, 0).x_names, names);
    assert_eq!(results.summary(&[0])[1][0], "x");
    for csv in [results.runs_csv(), results.values_csv()] {
        for start in ["\nx,1,", "\n\"a, b\",1,", "\n\"say \"\"hi\"\"\",1,", "\n'=1+1,1,"] {
            assert!(csv.contains(start), "{csv}");
        }
    }
    assert!(results.report().contains("<td>x</td>"));
    let mut factor = results.experiment.factors[0].clone();
    assert_eq!(factor.levels_from("1; 'a;b' ;; x;"), ["1", "'a;b'", "x"]);
    factor.vary = sandtable_model::experiment::Vary::Scenario;
    assert_eq!(factor.levels_from("Al's; Jo's"), ["Al's", "Jo's"]);
}

#[test]
fn a_level_outside_its_attributes_range_is_refused_unless_that_has_a_scale_of_its_own() {
    let story = "file behaviors/c.ron Catalog(attributes: [(name: \"age\", default: 30)])\n[]";
    let errors = |name: &str| {
        let factor = format!(
            r#"(name: "f", vary: Value(who: "a", name: "{name}"), levels: ["1", "20", "-0.5"])"#
        );
        let project = project_with(story, "", &format!("runs: 1, factors: [{factor}]"));
        let problems = Results::plan(&project, &compile(&project), PATH, 1, None).err();
        problems.into_iter().flatten().map(|it| it.place.index_in("levels")).collect::<Vec<_>>()
    };
    assert_eq!((errors("speed"), errors("age")), (vec![Some(1), Some(2)], vec![]));
}

#[test]
fn what_an_experiment_would_ignore_or_shift_is_a_caveat() {
    let mean = r#"(name: "f", vary: Mean(population: "p", attribute: "speed"), levels: ["0.5"])"#;
    let value = |who| {
        format!(r#"(name: "{who}", vary: Value(who: "{who}", name: "speed"), levels: ["0.5"])"#)
    };
    let recast = |level| format!(r#"(name: "g", vary: Population(who: "a"), levels: ["{level}"])"#);
    let first_of =
        r#"(name: "m", who: "a", value: "1", take: FirstOf(outcomes: [], otherwise: "o"))"#;
    let story = "file populations/wide.ron Population(attributes: [(name: \"speed\", mean: 0.5, deviation: 0.1)])\n[]";
    let shifted = mean.replace("\"p\"", "\"wide\"").replace("0.5", "1");
    for (fields, cause) in [
        (format!("factors: [{mean}, {}]", value("a")), "nobody in this experiment draws"),
        (format!("factors: [{mean}, {}]", recast("q")), "nobody in this experiment draws"),
        (format!("factors: [{}, {}]", value("a"), value("s")), "a later factor sets the same"),
        (format!("factors: [{shifted}, {}]", recast("wide")), "will average 0.92"),
        (format!("measures: [{first_of}]"), "this value is ignored"),
    ] {
        let project = project_with(story, "", &format!("runs: 1, {fields}"));
        let compiled = compile(&project);
        let caveats =
            sandtable_lab::Inputs::behaviors(&project).with_experiment("e").caveats(&compiled);
        assert!(matches!(caveats[..], [it] if it.cause.contains(cause)), "{fields}: {caveats:?}");
    }
}

#[test]
fn an_attribute_that_the_sandbox_would_refuse_is_a_caveat() {
    let story = "file behaviors/c.ron Catalog(attributes: [(name: \"speed\", default: 5)])\n[]";
    let project = project_with(story, "", "runs: 1");
    let compiled = compile(&project);
    let caveats =
        sandtable_lab::Inputs::behaviors(&project).with_experiment("e").caveats(&compiled);
    assert!(
        caveats.iter().any(|it| it.cause.contains("`speed` must be from 0 to 1")),
        "{caveats:?}"
    );
}
