//! Targets: their distances, and reading them from tables and from words.

use sandtable_lab::targets::{read_sheet, read_statement, sheet_of};
use sandtable_model::Project;
use sandtable_model::experiment::{Aim, Experiment};

use crate::experiments::{COIN, compile, project_with, run};

const MEASURES: &str = r#"runs: 2, factors: [(name: "odds", vary: Constant(name: "ODDS"), levels: ["0", "1"], labels: ["bold", "timid"])],
    measures: [
        (name: "quit", who: "a", value: "HasGivenUp(Me())", across: Mean, targets: [QUIT]),
        (name: "clock", who: "a", value: "Time()", take: Every(0.5), targets: [CLOCK]),
        (name: "first", who: "a", take: FirstOf(outcomes: [(name: "speaks", if: "n == 1"), (name: "gives up", if: "HasGivenUp(Me())")], otherwise: "neither"), targets: [FIRST]),
    ]"#;

fn with_targets([quit, clock, first]: [&str; 3]) -> String {
    MEASURES.replace("QUIT", quit).replace("CLOCK", clock).replace("FIRST", first)
}

const TARGETS: [&str; 3] = [
    r#"(at: {"odds": "bold"}, is: Value(0.3), tolerance: 0.05, source: "=Ann, in 2019"), (at: {"odds": "timid"}, is: Range(0.6, 0.9), tolerance: 0.1, held_out: true, source: "Ben")"#,
    r#"(at: {"odds": "bold"}, is: Curve([(0.25, 0.25), (1, 2)]), tolerance: 1, source: "Ben")"#,
    r#"(is: Shares({"speaks": 12, "gives up": 6, "neither": 2}), tolerance: 0.5, source: "Ben")"#,
];

fn experiment(targets: [&str; 3]) -> (Project, Experiment) {
    let project = project_with(COIN, "", &with_targets(targets));
    let experiment = project.named::<Experiment>("e").unwrap().1.clone();
    (project, experiment)
}

#[test]
fn each_kind_of_target_has_its_own_distance() {
    let scores = run(&with_targets(TARGETS)).scores();
    let found: Vec<_> = scores
        .iter()
        .map(|it| ((it.distance.unwrap().mean * 1e3).round() / 1e3, it.is_met()))
        .collect();
    assert_eq!(found, [(0.3, false), (0.1, true), (0.5, true), (0.4, true), (0.7, false)]);
}

#[test]
fn targets_come_back_whole_from_their_own_table() {
    let ((_, full), (_, bare)) = (experiment(TARGETS), experiment([""; 3]));
    let sheet = sheet_of(&full);
    assert!(sheet.contains("'=Ann"), "{sheet}");
    assert_eq!(read_sheet(&bare, &sheet, "x.csv"), Ok((full, 4)));
}

#[test]
fn a_table_reads_as_people_lay_it_out() {
    let (_, bare) = experiment([""; 3]);
    let read = |text| {
        read_sheet(&bare, text, "x.csv")
            .map(|(it, _)| it.targets().map(|(_, it)| it.aim.to_string()).collect::<Vec<_>>())
    };
    assert_eq!(
        read("Expert's figures;;\r\n\r\nMeasure;Value;Tolerance\r\nQuit;30 %;0,02\r\n").unwrap(),
        ["0.3"]
    );
    assert_eq!(read("time,clock\n0.5,3\n1,4\n").unwrap(), ["0.5 s: 3; 1 s: 4"]);
    assert_eq!(
        read("Odds\tSpeaks\tGives up\nBold\t70%\t30%\n").unwrap(),
        ["gives up: 0.3; speaks: 0.7"]
    );
    for (text, says) in [
        ("measure,value\nquti,0.3", "line 2: there is no measure `quti`. Did you mean `quit`?"),
        ("measure,value\nquit,0,3", "line 2: it has more cells than the header."),
        ("measure,value\nquit,0.3\nquit,0.4", "line 3: an earlier row"),
        ("measure,value,tolerence\nquit,0.3,1", "Did you mean `tolerance`?"),
        ("measure,value,low,high\nquit,0.3,0.2,0.4", "both a value and a range"),
        (
            "time,clock,tolerance,Remarks\n0.5 s,3,1,x\n1 s,4,2,",
            "line 3: an earlier row of this target has another tolerance",
        ),
        ("measure,value\nclock,30%", "`clock` is a sum, and not a share"),
        ("time,clock,source\n0.5,3,Ann\n1,4,Ben", "has another tolerance or source"),
        ("", "has no targets"),
    ] {
        assert!(read(text).unwrap_err().contains(says), "{:?}", read(text));
    }
}

#[test]
fn a_statement_makes_a_target_and_no_word_of_it_is_passed_over() {
    let (project, bare) = experiment([""; 3]);
    let symbols = compile(&project).symbols;
    let read = |text| {
        let read = read_statement(&project, &symbols, &bare, text)?;
        let (measure, target) = read.targets().next().unwrap();
        Ok::<_, String>((
            read.measures[measure].name.clone(),
            target.aim.clone(),
            target.tolerance,
            target.at.len(),
        ))
    };
    for (text, name, aim, tolerance, levels) in [
        ("30% surrender", "quit", Aim::Value(0.3), 0.05, 0),
        ("About 30 % ± 2 of the timid should quit.", "quit", Aim::Value(0.3), 0.02, 1),
        ("12 ± 10% clock", "clock", Aim::Value(12.0), 1.2, 0),
        ("20-40% survive", "survive", Aim::Range(0.2, 0.4), 0.05, 0),
        ("at most 10% are killed", "fall", Aim::Range(0.0, 0.1), 0.05, 0),
        ("70% speak", "first", Aim::Shares([("speaks".to_owned(), 0.7)].into()), 0.05, 0),
    ] {
        assert_eq!(read(text), Ok((name.to_owned(), aim, tolerance, levels)), "{text}");
    }
    for text in [
        "30% do not surrender",
        "30% surrender within 10 s",
        "surrender",
        "30% dance",
        "1,200 clock",
    ] {
        assert!(read(text).is_err(), "{text}");
    }
}

#[test]
fn a_target_that_is_stated_again_keeps_its_source_and_its_tolerance() {
    let (project, full) = experiment(TARGETS);
    let read = read_statement(&project, &compile(&project).symbols, &full, "40% of the timid quit")
        .unwrap();
    let mut expected = full.measures[0].targets.clone();
    expected[1].aim = Aim::Value(0.4);
    assert_eq!(read.measures[0].targets, expected);
}

#[test]
fn a_tolerance_that_no_share_could_miss_is_an_error() {
    let (project, _) = experiment(["(is: Value(0.9), tolerance: 5)", "", ""]);
    assert!(
        compile(&project)
            .problems
            .iter()
            .any(|it| it.is_error() && it.remedy == "Write 5% as 0.05.")
    );
}

#[test]
fn a_tolerance_in_percent_is_of_the_greatest_value_of_a_curve_and_points_for_a_share() {
    let (_, bare) = experiment([""; 3]);
    let text = "measure,time,value,tolerance\nquit,,30%,2%\nclock,0.5,20,10%\nclock,1,12,10%\n";
    let (read, _) = read_sheet(&bare, text, "x.csv").unwrap();
    assert_eq!(read.targets().map(|(_, it)| it.tolerance).collect::<Vec<_>>(), [0.02, 2.0]);
}
