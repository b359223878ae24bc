//! Calibrations of behaviors whose right values are known.

use std::sync::Mutex;

use sandtable_lab::{Batch, Calibration, Fit};
use sandtable_model::Project;

use crate::experiments::{FACTORY, PATH, compile, finish, plan, project_with};

/// The means of `x`, `y` and `z` depend on three constants, and none on `D`.
const NOISY: &str = "const A: float = 0.5
    const B: float = 0.5
    const C: float = 0.5
    const D: float = 0.5
    global x: float
    global y: float
    global z: float
    [x = A + B * B + Random(-0.5, 0.5); y = B - C / 2 + Random(-0.5, 0.5); z = C + A * C + Random(-0.5, 0.5) @ Wait(9)]";

fn means([a, b, c]: [f64; 3]) -> [f64; 3] {
    [a + b * b, b - c / 2.0, c + a * c]
}

fn measure(name: &str, target: &str) -> String {
    format!(r#"(name: "{name}", who: "a", value: "{name}", targets: [({target})])"#)
}

fn project(measures: &[String], free: &str) -> Project {
    let number = |name| format!(r#"(vary: Constant(name: "{name}"), from: 0, to: 1)"#);
    let numbers: Vec<String> = free.chars().map(number).collect();
    let experiment = format!(
        "runs: 1, seconds: 0.1, measures: [{}], numbers: [{}]",
        measures.join(","),
        numbers.join(",")
    );
    project_with(NOISY, "", &experiment)
}

fn planted(values: [f64; 3]) -> Project {
    let targets = ["x", "y", "z"].into_iter().zip(means(values));
    let measures: Vec<_> = targets
        .map(|(name, mean)| measure(name, &format!("is: Value({mean}), tolerance: 0.06")))
        .collect();
    project(&measures, "ABC")
}

fn begin(project: &Project, seed: u64) -> Calibration {
    Calibration::plan(project, &compile(project), PATH, seed, None).unwrap()
}

fn complete(project: &Project, calibration: Calibration, jobs: usize) -> Calibration {
    let calibration = Mutex::new(calibration);
    sandtable_lab::calibrate(FACTORY, project, &calibration, &Batch::new(jobs.try_into().ok()));
    calibration.into_inner().unwrap()
}

fn fit(project: &Project, seed: u64) -> Fit {
    complete(project, begin(project, seed), 2).fit().unwrap()
}

fn distance(a: impl IntoIterator<Item = f64>, b: [f64; 3]) -> f64 {
    a.into_iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// The best point of a grid with so many levels and runs. Its runs are drawn here as the chart draws them, which is far quicker.
fn best_of_a_grid(
    levels: u32,
    runs: u32,
    wanted: [f64; 3],
    dice: &mut impl rand::RngExt,
) -> [f64; 3] {
    let level = |nth: u32| (f64::from(nth % levels) + 0.5) / f64::from(levels);
    let points =
        (0..levels.pow(3)).map(|nth| [nth, nth / levels, nth / levels / levels].map(level));
    let mut noise =
        || (0..runs).map(|_| dice.random_range(-0.5..0.5)).sum::<f64>() / f64::from(runs);
    let tried =
        points.map(|point| (point, distance(means(point).map(|mean| mean + noise()), wanted)));
    tried.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
}

#[test]
#[ignore = "tries many generated cases"]
fn planted_values_are_recovered_in_a_fifth_of_the_runs_that_any_grid_needs() {
    use rand::{RngExt, SeedableRng};
    const TRIALS: u32 = 8;
    let mut dice = rand_pcg::Pcg32::seed_from_u64(1);
    let all: Vec<[f64; 3]> =
        (0..TRIALS).map(|_| [(); 3].map(|()| dice.random_range(0.1..0.9))).collect();
    let (mut error, mut runs) = (0.0, 0);
    for (values, seed) in all.iter().zip(1..) {
        let fit = fit(&planted(*values), seed);
        let own = distance(fit.numbers.iter().map(|it| it.value), *values);
        assert!(
            own < 0.08 && fit.is_met() && !fit.is_one_of_many(),
            "{values:?} {:#?}",
            fit.json()
        );
        (error, runs) = (error + own, runs + fit.runs as u32);
    }
    let budget = 5 * runs / TRIALS;
    for levels in (2..).take_while(|levels: &u32| levels.pow(3) <= budget) {
        let errors = all.iter().map(|values| {
            distance(
                best_of_a_grid(levels, budget / levels.pow(3), means(*values), &mut dice),
                *values,
            )
        });
        let of_the_grid: f64 = errors.sum();
        println!(
            "{levels} levels in {budget} runs: {:.3} against {:.3}",
            of_the_grid / f64::from(TRIALS),
            error / f64::from(TRIALS)
        );
        assert!(of_the_grid > error);
    }
}

#[test]
fn it_says_when_no_values_meet_a_target_and_which_bounds_are_in_the_way() {
    let fit = fit(&project(&[measure("x", "is: Value(3), tolerance: 0.2")], "AD"), 1);
    let findings = fit.findings();
    assert!(
        !fit.is_met() && findings[0].starts_with("No values within the bounds"),
        "{findings:?}"
    );
    assert!(findings[1].starts_with("Wider bounds") && findings[1].contains('A'), "{findings:?}");
    assert_eq!(fit.changes().iter().map(|it| it.1).collect::<Vec<_>>(), [1.0]);
}

#[test]
fn it_says_when_many_values_meet_a_target_and_one_that_is_held_out_pulls_on_nothing() {
    let wanted = measure("x", "is: Value(1), tolerance: 0.15");
    let held_out = measure("z", "is: Value(0), tolerance: 0.15, held_out: true");
    let fit = fit(&project(&[wanted, held_out], "ABC"), 1);
    assert!(fit.is_met() && fit.is_one_of_many(), "{:#?}", fit.json());
    assert_eq!((fit.numbers[2].value, fit.targets[1].fitted.distance), (0.5, None));
    assert_eq!(fit.targets[1].fresh.word(), "clearly missed");
}

#[test]
fn the_applied_values_meet_the_target_in_an_ordinary_experiment() {
    let project = project(&[measure("y", "is: Range(0.5, 0.7), tolerance: 0.1")], "B");
    let value = fit(&project, 1).numbers[0].value;
    let story = NOISY.replace("B: float = 0.5", &format!("B: float = {value}"));
    let experiment = format!(
        "runs: 200, seconds: 0.1, measures: [{}]",
        measure("y", "is: Range(0.5, 0.7), tolerance: 0.1")
    );
    let applied = project_with(&story, "", &experiment);
    assert_eq!(finish(&applied, plan(&applied, 7_000, None), 2).scores()[0].word(), "clearly met");
}

#[test]
fn threads_and_interruptions_change_nothing() {
    let project = project(&[measure("x", "is: Value(1), tolerance: 0.2")], "A");
    let whole = complete(&project, begin(&project, 3), 1);
    let (mut stopped, compiled) = (begin(&project, 3), compile(&project));
    for _ in 0..5 {
        let stage = stopped.next_stage(&project, &compiled).unwrap();
        let first = stopped.missing(40).remove(0);
        let made = finish(&project, stage, 2);
        first.for_each(|nth| stopped.add(made.rows_of(0)[nth as usize].clone()));
        stopped = Calibration::read(&stopped.text()).unwrap();
    }
    assert!(
        stopped.fit().is_none()
            && stopped.has_the_plan_of(&whole)
            && !stopped.has_the_plan_of(&begin(&project, 4))
    );
    assert_eq!(complete(&project, stopped, 3).text(), whole.text());
}

#[test]
fn a_target_that_lies_within_a_jump_is_met_beside_it() {
    // The nearest way from 0 to 4.5 seems to be halfway up the jump, where no value of `A` leads.
    let story = NOISY.replace("x = A + B * B", "x = (A > 0.6 ? 6 : 0) + 4 * B - 2");
    let numbers = r#"(vary: Constant(name: "A"), from: 0, to: 1), (vary: Constant(name: "B"), from: 0, to: 1)"#;
    let target = measure("x", "is: Value(4.5), tolerance: 0.2");
    let project = project_with(
        &story,
        "",
        &format!("runs: 1, seconds: 0.1, measures: [{target}], numbers: [{numbers}]"),
    );
    for seed in 1..=3 {
        let fit = fit(&project, seed * 1_000);
        assert!(fit.is_met() && fit.numbers[0].value > 0.6, "{:#}", fit.json());
    }
}

#[test]
#[ignore = "tries many generated cases"]
fn a_deviation_that_acts_only_near_a_threshold_is_found() {
    // `A` is the middle of an even spread, and `B` its reach. A quarter lie below 0.4 if that is 0.1.
    let story = NOISY
        .replace("x = A + B * B + Random(-0.5, 0.5)", "x = A + B * Random(-1, 1)")
        .replace("y = B - C / 2 + Random(-0.5, 0.5)", "y = x < 0.4 ? 1 : 0");
    let numbers = r#"(vary: Constant(name: "A"), from: 0, to: 1), (vary: Constant(name: "B"), from: 0.02, to: 0.5)"#;
    let targets = [
        measure("x", "is: Value(0.45), tolerance: 0.02"),
        measure("y", "is: Value(0.25), tolerance: 0.06"),
    ]
    .join(",");
    let project = project_with(
        &story,
        "",
        &format!("runs: 1, seconds: 0.1, measures: [{targets}], numbers: [{numbers}]"),
    );
    let fit = fit(&project, 1);
    let [middle, reach] = [0, 1].map(|it| fit.numbers[it].value);
    let below = (1.0 - (middle - 0.4) / reach) / 2.0;
    assert!((middle - 0.45).abs() < 0.02 && (below - 0.25).abs() < 0.06, "{:#}", fit.json());
}

#[test]
fn a_number_that_is_drawn_is_applied_as_it_was_checked_and_the_author_is_told() {
    let numbers = r#"(vary: Constant(name: "A"), from: 0, to: 1), (vary: Value(who: "a", name: "speed"), from: 0, to: 1)"#;
    let target = measure("x", "is: Value(1), tolerance: 0.2");
    let project = project_with(
        NOISY,
        "",
        &format!("runs: 1, seconds: 0.1, measures: [{target}], numbers: [{numbers}]"),
    );
    let fit = fit(&project, 1);
    assert_eq!(
        fit.changes().iter().map(|it| it.0.to_string()).collect::<Vec<_>>(),
        ["A", "speed of a"]
    );
    assert!(fit.findings().iter().any(|it| it.contains("applying gives each one: speed of a.")));
}
