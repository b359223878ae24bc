//! Acting on the match: the behavior `Snap`, and a behavior for each case.

use sandtable_model::expression::Binary::{
    And, Equal, Greater, GreaterOrEqual, Less, NotEqual, Or, Subtract,
};
use sandtable_model::expression::Expr;
use sandtable_model::expression::build::{bind, core, increment, list, name, null, text};
use sandtable_model::{Parameter, Place};

use super::library::{KnownCase, Library};
use super::observing::{OBSERVE, append, look_round};
use super::{SNAP, id_of_step, mind};
use crate::generated::Chart;

/// The subjects of the running case, as they were when it was retrieved.
const GIVEN: &str = "Snap.given";

pub(super) fn charts(library: &Library, home: &Place) -> Vec<Chart> {
    library.cases.iter().map(case).chain([snap(library, home)]).collect()
}

/// The behavior `Snap`. Its ids are made of names, so that an agent keeps its place when another case is added.
fn snap(library: &Library, home: &Place) -> Chart {
    let mut chart = Chart::new(SNAP, home);
    chart.behavior.help = "Hands control to the cases: runs the one that matches the evidence, or with none, the goal's default behavior. It ends when that does.".to_owned();
    chart.local(GIVEN, "list");
    let is = |global, value: &str| name(global).binary(Equal, text(value));
    let is_not = |global, value: &str| name(global).binary(NotEqual, text(value));
    let idle =
        || [bind(mind::RUNNING, text("")), bind(mind::STEP, 0), bind(mind::HAS_FAILED, false)];
    let start = [bind(mind::SHELVED, list([])), core("StartParallel", [text(OBSERVE)]).into()];
    chart.compound("start", start, "starting to observe");
    chart.node("look", look_round(), "looking round");
    chart.condition("decide", true, "deciding").bind(idle());
    chart.path(&["start", "look", "decide"]);

    for known in library.cases.iter().filter(|known| known.can_match) {
        let case = &known.case.name;
        let [matches, node, failed, outranked] =
            ["matches", "case", "failed", "outranked"].map(|role| format!("{role} {case}"));
        chart.condition(&matches, is(mind::MATCH, case), &format!("{case} matches best"));
        chart.connect("decide", &matches);
        let begin = [bind(mind::RUNNING, text(case)), bind(GIVEN, name(mind::SUBJECTS))];
        chart.connect(&matches, &node).bind(begin);
        // An edit may have added a subject since the match.
        let given = |index: usize| {
            let is_there = Expr::from(index).binary(Less, core("Length", [name(GIVEN)]));
            is_there.choose(name(GIVEN).at(index), null())
        };
        chart.node(&node, Expr::call(case, (0..known.subjects.len()).map(given).collect()), case);
        chart.condition(&failed, name(mind::HAS_FAILED), "the case has failed");
        chart.connect(&node, &failed);
        let shelve = append(mind::SHELVED, text(case));
        chart.connect(&failed, "look").bind([shelve].into_iter().chain(idle()));
        let is_outranked = name(mind::URGENCY).binary(Greater, i32::from(known.case.urgency));
        chart.condition(&outranked, is_outranked, "a more urgent case matches");
        chart.path(&[&node, &outranked, "decide"]);
        chart.connect(&node, "look").bind(idle());
    }

    for known in &library.goals {
        let goal = &known.goal.name;
        let [has, node, changed] =
            ["has", "default", "changed"].map(|role| format!("{role} {goal}"));
        chart.condition(&has, is(mind::GOAL, goal), &format!("the goal is {goal}"));
        chart.quote_node(&node, &known.goal.default, known.place.field("default"));
        chart.mark_authored();
        let test = is_not(mind::MATCH, "").binary(Or, is_not(mind::GOAL, goal));
        chart.condition(&changed, test, "a case matches, or the goal has changed");
        chart.path(&["decide", &has, &node, &changed, "decide"]);
        if !known.goal.default.trim().is_empty() {
            chart.connect(&node, "end");
        }
    }
    chart.empty_node("aimless", "having no goal");
    chart.condition("aimed", is_not(mind::GOAL, ""), "it has a goal");
    let lists = [mind::OBSERVATIONS, mind::EVIDENCE].map(|global| bind(global, list([])));
    let names = [mind::GOAL, mind::MATCH].map(|global| bind(global, text("")));
    let stop = [core("StopParallel", [text(OBSERVE)]).into()].into_iter();
    chart.compound("stop", stop.chain(idle()).chain(lists).chain(names), "ceasing to observe");
    chart.variant.always = Some("stop".into());
    chart.final_node("end");
    chart.path(&["decide", "aimless", "aimed", "decide"]);
    chart.connect("stop", "end");
    chart
}

/// The local that has the time at which a step began.
const BEGAN: &str = "step began";

/// A case's behavior. A failure goes by way of a node, at which `Snap` aborts the case, so that it does not count as finished.
fn case(known: &KnownCase) -> Chart {
    let KnownCase { case, place, .. } = known;
    let mut chart = Chart::new(&case.name, place);
    chart.behavior.help.clone_from(&case.help);
    let parameter = |(name, type_name, _): &(String, String, _)| Parameter {
        name: name.clone(),
        type_name: type_name.clone(),
        ..Parameter::default()
    };
    chart.behavior.parameters = known.subjects.iter().map(parameter).collect();
    if case.steps.iter().any(|step| step.within.is_some()) {
        chart.local(BEGAN, "float");
    }
    if case.steps.is_empty() {
        chart.empty_node(&id_of_step(1), "no step");
        chart.mark_authored();
        chart.connect(&id_of_step(1), "end");
    }
    for (index, (step, expected)) in case.steps.iter().zip(&known.expected).enumerate() {
        let number = index + 1;
        let (id, check) = (id_of_step(number), format!("check {number}"));
        let source = place.item("steps", index).field("do");
        let start = step.within.map(|_| bind(BEGAN, core("Time", [])));
        chart
            .quote_node(&id, &step.text, source)
            .bind([bind(mind::STEP, number)].into_iter().chain(start));
        chart.mark_authored();
        let is_due = |seconds: f64| {
            core("Time", []).binary(Subtract, name(BEGAN)).binary(GreaterOrEqual, seconds)
        };
        let once_due = |test: Expr| {
            step.within.into_iter().map(is_due).fold(test, |test, is_due| test.binary(And, is_due))
        };
        if !expected.is_empty() {
            chart.node(&check, look_round(), &format!("checking step {number}"));
        }
        let mut fail_if = |id: &str, from: &[&str], test: Expr, label: &str, pattern: &str| {
            chart.condition(id, test, label);
            from.iter().for_each(|from| _ = chart.connect(from, id));
            chart.connect(id, "failed").bind([
                bind(mind::FAILURE, list([text(&case.name), number.into(), text(pattern)])),
                increment(mind::FAILURES),
                bind(mind::HAS_FAILED, true),
            ]);
        };
        for (nth, (fit, is_negated)) in expected.iter().enumerate() {
            let (own, flag) = (format!("expect {number} {nth}"), name(&fit.flag()));
            if *is_negated {
                fail_if(
                    &own,
                    &[&id, &check],
                    once_due(flag),
                    &format!("{fit} is observed"),
                    &format!("!{fit}"),
                );
            } else {
                fail_if(
                    &own,
                    &[&check],
                    once_due(!flag),
                    &format!("{fit} is not observed"),
                    &fit.to_string(),
                );
            }
        }
        let failed = format!("failed {number}");
        fail_if(&failed, &[&id], core("Failed", []), "the action has failed", "");
        // A step that ends early looks round again, until what it expects is so or its time is up.
        let unmet =
            expected.iter().map(
                |(fit, is_negated)| {
                    if *is_negated { name(&fit.flag()) } else { !name(&fit.flag()) }
                },
            );
        if let Some(unmet) = unmet.reduce(|a, b| a.binary(Or, b)).filter(|_| step.within.is_some())
        {
            let (early, again) = (format!("early {number}"), format!("again {number}"));
            chart.condition(&early, unmet, "what it expects is not yet so");
            chart.empty_node(&again, &format!("waiting for what step {number} expects"));
            chart.path(&[&check, &early, &again, &check]);
        }
        let next = if number < case.steps.len() { &id_of_step(number + 1) } else { "end" };
        match expected.is_empty() {
            true => chart.path(&[&id, next]),
            false => chart.path(&[&id, &check, next]),
        }
    }
    chart.empty_node("failed", "failing");
    chart.final_node("end");
    chart.connect("failed", "end");
    chart
}
