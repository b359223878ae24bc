//! Acting on the match: the behavior `Snap`, and a behavior for each case.

use sandtable_model::ElementKind::{Compound, Final, Node};
use sandtable_model::expression::{quote_name as name, quote_text as text};
use sandtable_model::{Parameter, Place};

use super::charts::{Chart, call, set};
use super::library::{KnownCase, Library};
use super::looking::{LOOK, OBSERVE, append};
use super::{SNAP, id_of_step, mind};

/// The subjects of the running case, as they were when it was retrieved.
const GIVEN: &str = "Snap.given";

pub(super) fn charts(library: &Library, home: &Place) -> Vec<Chart> {
    library.cases.iter().map(case).chain([snap(library, home)]).collect()
}

/// Ids are made of names, so that an agent keeps its place when another case is added.
fn snap(library: &Library, home: &Place) -> Chart {
    let mut chart = Chart::new(SNAP, home);
    chart.behavior.help = "Hands control to the cases: runs the one that matches the evidence, or with none, the goal's default behavior. It ends when that does.".to_owned();
    chart.local(GIVEN, "list");
    let (matched, goal) = (name(mind::MATCH), name(mind::GOAL));
    let idle = || [set(mind::RUNNING, text("")), set(mind::STEP, 0), set(mind::HAS_FAILED, false)];
    let start = [set(mind::SHELVED, "[]"), format!("Core.StartParallel({})", text(OBSERVE))];
    chart.add("start", Compound(start.into()), "starting to observe");
    chart.add("look", Node(call(LOOK)), "looking round");
    chart.condition("decide", "true".to_owned(), "deciding").extend(idle());
    chart.connect("start", "look");
    chart.connect("look", "decide");

    for known in library.cases.iter().filter(|it| it.can_match) {
        let case = &known.case.name;
        let [matches, node, failed, outranked] =
            ["matches", "case", "failed", "outranked"].map(|it| format!("{it} {case}"));
        chart.condition(
            &matches,
            format!("{matched} == {}", text(case)),
            &format!("{case} matches best"),
        );
        chart.connect("decide", &matches);
        chart
            .connect(&matches, &node)
            .extend([set(mind::RUNNING, text(case)), set(GIVEN, name(mind::SUBJECTS))]);
        // An edit may have added a subject since the match.
        let given =
            |index| format!("{index} < Core.Length({0}) ? {0}[{index}] : null", name(GIVEN));
        let arguments: Vec<String> = (0..known.subjects.len()).map(given).collect();
        chart.add(&node, Node(format!("{}({})", name(case), arguments.join(", "))), case);
        chart.condition(&failed, name(mind::HAS_FAILED), "the case has failed");
        chart.connect(&node, &failed);
        chart
            .connect(&failed, "look")
            .extend([append(mind::SHELVED, &text(case))].into_iter().chain(idle()));
        chart.condition(
            &outranked,
            format!("{} > {}", name(mind::URGENCY), known.case.urgency),
            "a more urgent case matches",
        );
        chart.connect(&node, &outranked);
        chart.connect(&outranked, "decide");
        chart.connect(&node, "look").extend(idle());
    }

    for known in &library.goals {
        let own = &known.goal.name;
        let [has, node, changed] = ["has", "default", "changed"].map(|it| format!("{it} {own}"));
        chart.condition(&has, format!("{goal} == {}", text(own)), &format!("the goal is {own}"));
        chart.quote(&node, Node(known.goal.default.clone()), known.place.field("default"), 0);
        let test = format!("{matched} != \"\" || {goal} != {}", text(own));
        chart.condition(&changed, test, "a case matches, or the goal has changed");
        for (from, to) in
            [("decide", has.as_str()), (&has, &node), (&node, &changed), (&changed, "decide")]
        {
            chart.connect(from, to);
        }
        if !known.goal.default.trim().is_empty() {
            chart.connect(&node, "end");
        }
    }
    chart.add("aimless", Node(String::new()), "having no goal");
    chart.condition("aimed", format!("{goal} != \"\""), "it has a goal");
    let lists = [mind::OBSERVATIONS, mind::EVIDENCE].map(|it| set(it, "[]"));
    let names = [mind::GOAL, mind::MATCH].map(|it| set(it, text("")));
    let stop = [format!("Core.StopParallel({})", text(OBSERVE))]
        .into_iter()
        .chain(idle())
        .chain(lists)
        .chain(names);
    chart.add("stop", Compound(stop.collect()), "ceasing to observe");
    chart.variant.always = Some("stop".to_owned());
    chart.add("end", Final, "Done");
    for (from, to) in
        [("decide", "aimless"), ("aimless", "aimed"), ("aimed", "decide"), ("stop", "end")]
    {
        chart.connect(from, to);
    }
    chart
}

/// A failure goes by way of a node, at which `Snap` aborts the case, so that it does not count as finished.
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
    let id_of = |index: usize| {
        if index < case.steps.len() { id_of_step(index + 1) } else { "end".to_owned() }
    };
    if case.steps.is_empty() {
        chart.add("step 1", Node(String::new()), "no step");
        chart.connect("step 1", "end");
    }
    for (index, (step, expected)) in case.steps.iter().zip(&known.expected).enumerate() {
        let (id, number) = (id_of(index), index + 1);
        let check = format!("check {number}");
        chart
            .quote(&id, Node(step.text.clone()), place.item("steps", index).field("do"), 0)
            .push(set(mind::STEP, number));
        if !expected.is_empty() {
            chart.add(&check, Node(call(LOOK)), &format!("checking step {number}"));
        }
        let mut fail_if = |id: &str, from: &[&str], test: String, label: &str, pattern: &str| {
            chart.condition(id, test, label);
            from.iter().for_each(|from| _ = chart.connect(from, id));
            let failure = format!("[{}, {number}, {}]", text(&case.name), text(pattern));
            let count = format!("{} += 1", name(mind::FAILURES));
            chart.connect(id, "failed").extend([
                set(mind::FAILURE, failure),
                count,
                set(mind::HAS_FAILED, true),
            ]);
        };
        for (nth, (fit, is_negated)) in expected.iter().enumerate() {
            let (own, flag) = (format!("expect {number} {nth}"), name(&fit.flag()));
            match is_negated {
                true => fail_if(
                    &own,
                    &[&id, &check],
                    flag,
                    &format!("{fit} is observed"),
                    &format!("!{fit}"),
                ),
                false => fail_if(
                    &own,
                    &[&check],
                    format!("!{flag}"),
                    &format!("{fit} is not observed"),
                    &fit.to_string(),
                ),
            }
        }
        fail_if(
            &format!("failed {number}"),
            &[&id],
            "Core.Failed()".to_owned(),
            "the action has failed",
            "",
        );
        if expected.is_empty() {
            chart.connect(&id, &id_of(number));
        } else {
            chart.connect(&id, &check);
            chart.connect(&check, &id_of(number));
        }
    }
    chart.add("failed", Node(String::new()), "failing");
    chart.add("end", Final, "Done");
    chart.connect("failed", "end");
    chart
}
