//! What the sample promises of itself, beyond its own scenario tests.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Mutex;

use sandtable::testing::removals::{self, Baseline, Removal};
use sandtable::{templates, testing, worlds};
use sandtable_compiler::CallableKind;
use sandtable_lab::{Batch, Finding, MissKind, Results};
use sandtable_model::expression::{TokenKind, tokens};
use sandtable_model::{Behavior, Project, Scenario};
use sandtable_rehearsal::Rehearsal;
use sandtable_sandbox::{Body, Sandbox};
use sandtable_site::Planar;

fn names_in(behavior: &Behavior) -> BTreeSet<String> {
    let variants = behavior.variants.iter();
    let texts = variants.flat_map(|it| {
        it.elements
            .iter()
            .flat_map(|it| it.texts())
            .chain(it.connectors.iter().flat_map(|it| &it.bindings))
    });
    let name = |token: sandtable_model::expression::Token| {
        if let TokenKind::Name(name) = token.kind { Some(name) } else { None }
    };
    texts.flat_map(|text| tokens(text)).filter_map(name).collect()
}

#[test]
#[ignore = "plays thousands of runs, which takes minutes"]
fn every_scenario_test_passes_over_at_least_50_seeds() {
    assert_passes_its_tests(&templates::sample());
}

#[test]
fn the_museum_passes_its_tests() {
    assert_passes_its_tests(&templates::museum());
}

fn assert_passes_its_tests(project: &Project) {
    let (compiled, batch) = (worlds::compile(project), Batch::new(None));
    let mut failures = Vec::new();
    for listed in testing::all(project) {
        assert!(listed.test.seeds >= 50, "{}", listed.title());
        let verdict = listed.run(project, &compiled, listed.test.seeds(), &batch).unwrap().unwrap();
        failures.extend((!verdict.has_passed()).then(|| format!("{} ({verdict})", listed.title())));
    }
    assert!(batch.done() > 0);
    assert_eq!(failures, [""; 0]);
}

#[test]
#[ignore = "plays hundreds of runs"]
fn no_scenario_test_meets_an_error_on_its_first_seed() {
    let project = templates::sample();
    let (compiled, batch) = (worlds::compile(&project), Batch::new(None));
    for listed in testing::all(&project) {
        let verdict = listed.run(&project, &compiled, (1, 1), &batch).unwrap().unwrap();
        let error = verdict.misses().find(|(_, miss)| matches!(miss.kind, MissKind::Error));
        assert_eq!(error.map(|(_, miss)| miss.to_string()), None, "{}", listed.title());
    }
    assert!(batch.done() > 0);
}

#[test]
#[ignore = "plays hundreds of runs"]
fn a_test_notices_the_loss_of_each_of_the_defenders_and_attackers_reactions() {
    let (project, batch) = (templates::sample(), Batch::new(None));
    let compiled = worlds::compile(&project);
    for (behavior, condition, scenario) in [
        ("Survive", "seen", "grenade"),
        ("FaceThreats", "terrified", "fear"),
        ("FaceThreats", "seen", "duel"),
        ("FaceThreats", "shaken", "shot-at"),
        ("FaceThreats", "pinned", "pinned"),
        ("DoDuty", "breach", "breach"),
        ("DoDuty", "door", "ambush"),
        ("DoDuty", "blasts", "blasts"),
        ("DoDuty", "due", "voice"),
        ("TossThroughDoor", "spared", "civilians"),
        ("TakeRoom", "blocked", "break-in"),
        ("LeadTeam", "changed", "new-orders"),
    ] {
        let tests = testing::all(&project).filter(|it| it.scenario_name == scenario);
        let verdicts = tests
            .map(|it| (it, it.run(&project, &compiled, it.test.seeds(), &batch).unwrap().unwrap()));
        let removal = Removal::all(&project, |name| name == behavior)
            .into_iter()
            .find(|it| it.element.id == condition);
        let finding = removal.unwrap().try_out(&Baseline::new(&project, verdicts), &batch).unwrap();
        assert!(
            matches!(finding, removals::Finding::NoticedBy(_)),
            "{behavior}, {condition}: {finding}"
        );
    }
}

fn experiment(project: &Project, name: &str, first_seed: u64) -> Results {
    let path = format!("assets/experiments/{name}.ron");
    let plan = Results::plan(project, &worlds::compile(project), &path, first_seed, None);
    let results = Mutex::new(plan.unwrap());
    sandtable_lab::run(worlds::FACTORY, project, &results, &Batch::new(None));
    results.into_inner().unwrap()
}

#[test]
#[ignore = "plays hundreds of runs"]
fn the_fitted_patrolmen_are_nearer_to_the_snap_papers_figure_than_plain_soldiers_who_have_its_order()
 {
    let mut plain = templates::sample();
    let soldier = plain.named::<sandtable_model::Population>("soldier").unwrap().1.clone();
    plain.set("populations/patrolman.ron", soldier);
    let [fitted, results] =
        [templates::sample(), plain].map(|it| experiment(&it, "reactions", 2_001));
    let distances = [&fitted, &results]
        .map(|it| it.scores().iter().map(|it| it.distance.unwrap().mean).sum::<f64>() / 6.0);
    assert!(distances[0] < 0.18 && distances[1] > 0.2, "{distances:?}");
    let commonest = |combination| {
        let mean = |column: &usize| results.estimate(*column, combination).unwrap().mean;
        let column = results.columns_of(0).into_iter().max_by(|a, b| mean(a).total_cmp(&mean(b)));
        results.title_of(column.unwrap()).replace("first: ", "")
    };
    assert_eq!(
        results.combinations().map(commonest).collect::<Vec<_>>(),
        [
            "returns fire",
            "takes cover",
            "returns fire",
            "makes smoke",
            "takes cover",
            "stands around"
        ]
    );
}

#[test]
#[ignore = "plays hundreds of runs"]
fn veterans_are_clearly_quicker_and_surer_than_irregulars_and_those_than_conscripts() {
    let results = experiment(&templates::sample(), "marksmanship", 2_001);
    for (title, finding) in [("delay", Finding::ClearlyMore), ("hit rate", Finding::ClearlyLess)] {
        let column = (0..results.columns.len()).find(|it| results.title_of(*it) == title).unwrap();
        for pair in [[0, 1], [1, 2]] {
            let difference = results.difference(column, pair).unwrap();
            assert_eq!(difference.finding, finding, "{title}: {}", difference.estimate);
        }
    }
}

#[test]
fn only_leaves_use_the_sandboxs_actions_and_each_behavior_has_help_and_a_layout() {
    let project = templates::sample();
    let symbols = worlds::compile(&project).symbols;
    for (path, behavior) in project.all::<Behavior>() {
        let names = names_in(behavior);
        let called = || {
            names
                .iter()
                .filter_map(|it| symbols.callable(it))
                .filter(|it| !it.is_built_in() && it.name != "Wait")
        };
        let acts = called()
            .any(|it| matches!(it.kind, CallableKind::Action | CallableKind::LastingAction));
        let is_leaf = called().all(|it| it.kind != CallableKind::Behavior);
        assert!(
            !acts || (is_leaf && (path.contains("/leaves/") || path.contains("/first steps/"))),
            "{path}"
        );
        assert!(
            !behavior.help.is_empty()
                && behavior.variants.iter().all(|it| it.positions.len() == it.elements.len()),
            "{path}"
        );
    }
}

fn sandbox(run: &Rehearsal) -> &Sandbox {
    run.world.downcast().unwrap()
}

fn start(project: &Project, name: &str, seed: u64) -> Rehearsal {
    let (path, scenario) = project.named::<Scenario>(name).unwrap();
    worlds::FACTORY
        .start_scenario(project, &worlds::compile(project), path, scenario, seed)
        .unwrap()
}

#[test]
#[ignore = "plays hundreds of runs"]
fn every_attribute_changes_how_the_fights_go() {
    let project = templates::sample();
    let compiled = worlds::compile(&project);
    let story = |name: &str, attribute: &str, value: f64| {
        let (path, scenario) = project.named::<Scenario>(name).unwrap();
        let mut scenario = Scenario { seconds: 60.0, ..scenario.clone() };
        scenario
            .agents
            .iter_mut()
            .for_each(|it| drop(it.set.insert(attribute.into(), value.to_string())));
        let mut run =
            worlds::FACTORY.start_scenario(&project, &compiled, path, &scenario, 1).unwrap();
        std::iter::from_fn(|| (!run.is_over()).then(|| run.tick())).flatten().collect::<Vec<_>>()
    };
    for attribute in compiled.symbols.attributes() {
        assert!(
            ["office", "warehouse", "room", "targets", "close-fire"].iter().any(|it| story(
                it, attribute, 0.1
            ) != story(
                it, attribute, 0.9
            )),
            "{attribute}"
        );
    }
}

/// How often a series turns from rising to falling or back, by steps of more than a least size.
fn reversals(steps: impl Iterator<Item = f64>, least: f64) -> usize {
    let signs: Vec<bool> = steps.filter(|it| it.abs() > least).map(|it| it > 0.0).collect();
    signs.windows(2).filter(|it| it[0] != it[1]).count()
}

#[test]
#[ignore = "plays long fights on many seeds"]
fn nobody_jitters_or_idles_under_fire() {
    const WINDOW_TICKS: usize = 90;
    let (project, mut faults) = (templates::sample(), Vec::new());
    for (name, seed) in ["office", "compound", "warehouse"]
        .into_iter()
        .flat_map(|it| (1..=6).map(move |seed| (it, seed)))
    {
        let mut run = start(&project, name, seed);
        let mut pasts: Vec<VecDeque<Body>> = vec![VecDeque::new(); sandbox(&run).bodies.len()];
        while !run.is_over() {
            run.tick();
            for (body, past) in sandbox(&run).bodies.iter().zip(&mut pasts) {
                past.push_back(body.clone());
                past.drain(..past.len().saturating_sub(WINDOW_TICKS));
                let pairs = || past.iter().zip(past.iter().skip(1));
                let turns = pairs().map(|(a, b)| (b.facing - a.facing).sin());
                let steps: Vec<_> = pairs()
                    .map(|(a, b)| b.position.at() - a.position.at())
                    .filter(|it| it.length() > 0.01)
                    .collect();
                let about_turns = steps.windows(2).filter(|it| it[0].dot(it[1]) < 0.0).count();
                let bobs = pairs().filter(|(a, b)| a.posture != b.posture).count() > 4;

                let was_hit = past.len() == WINDOW_TICKS && past[1].health < past[0].health;
                let state = |it: &Body| {
                    (it.position, it.facing, it.posture, it.arms.in_hand().map(|it| it.rounds))
                };
                let is_excused = body.condition().is_out()
                    || body.arms.in_hand().is_none_or(|it| it.rounds == 0)
                    || sandbox(&run).is_deaf(body);
                let idles = was_hit
                    && !is_excused
                    && body.name != "trainee"
                    && past.iter().skip(1).all(|it| state(it) == state(body));
                let signs = [
                    ("twitches", reversals(turns, 0.1) > 6),
                    ("shuffles", about_turns > 4),
                    ("bobs", bobs),
                    ("idles", idles),
                ];
                if let Some((fault, _)) = signs.into_iter().find(|it| it.1) {
                    let frames = run
                        .runtime
                        .agent(body.agent)
                        .into_iter()
                        .flat_map(|it| it.stacks().take(1).flatten());
                    let stack: Vec<&str> = frames.map(|it| it.site().behavior).collect();
                    faults.push(format!(
                        "{name}, seed {seed}, {:.1} s: {} {fault} in {}",
                        run.seconds(),
                        body.name,
                        stack.join(" > ")
                    ));
                    past.clear();
                }
            }
        }
        assert!(run.stops.is_empty(), "{name}, seed {seed}: {:?}", run.stops);
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
