//! One look round: observe, thin the observations to evidence, and find the case that matches best.

use std::collections::BTreeSet;

use sandtable_model::ElementKind::{Compound, Final, Node};
use sandtable_model::Place;
use sandtable_model::cases::Cue;
use sandtable_model::expression::{quote_name as name, quote_text as text};

use super::charts::{Chart, call, set};
use super::library::{Fit, KnownCase, Library};
use super::{SETS, mind};

pub(super) const LOOK: &str = "Snap.Look";
/// It runs on a stack of its own for as long as `Snap` runs.
pub(super) const OBSERVE: &str = "Snap.Observe";
const CHOOSE_GOAL: &str = "Snap.ChooseGoal";
/// An observation's values follow its cue and its subject.
const FIRST_VALUE: usize = 2;
/// More than any case can score, so that urgency comes first.
const SCORE_OF_URGENCY: usize = 10_000;
/// Locals beside the author's own have names that no author's has.
const ITEMS: &str = "Snap.items";
const NEXT: &str = "Snap.next";

pub(super) fn charts(library: &Library, home: &Place) -> Vec<Chart> {
    let cues = library.cues.iter().map(|(place, cue)| observing(cue, place));
    cues.chain([choose_goal(library, home), look(library, home), observe(library, home)]).collect()
}

fn observer_of(cue: &Cue) -> String {
    format!("{LOOK}.{}", cue.name)
}

fn observe(library: &Library, home: &Place) -> Chart {
    let mut chart = Chart::new(OBSERVE, home);
    chart.local("due", "float");
    // A little early, or rounding could put a look off by a tick.
    chart
        .add("look", Node(call(LOOK)), "looking round")
        .push(format!("due = Core.Time() + {} - 1e-6", library.period_s));
    chart.condition("due", "Core.Time() >= due".to_owned(), "the next look is due");
    chart.connect("look", "due");
    chart.connect("due", "look");
    chart
}

/// Adds one cue's observations.
fn observing(cue: &Cue, place: &Place) -> Chart {
    let about = cue.about.as_ref();
    let mut chart = Chart::instant(
        &observer_of(cue),
        &about.map_or(place.clone(), |_| place.field("about").field("type")),
    );
    let is_each = about.is_some_and(|it| it.each);
    match about {
        None => _ = chart.add("start", Node(String::new()), &cue.name),
        Some(about) => {
            chart.local(&about.name, &about.type_name);
            let prefix = set(if is_each { ITEMS } else { &about.name }, "");
            let source = place.field("about").field("value");
            chart.quote("start", Node(format!("{prefix}{}", about.value)), source, prefix.len());
        }
    }
    chart.add("end", Final, "Done");
    chart.quote_condition("when", &cue.when, place.field("when"));
    let after = if is_each { "next" } else { "end" };
    if let Some(about) = about.filter(|it| it.each) {
        chart.local(ITEMS, "list");
        chart.local(NEXT, "int");
        let (items, next) = (name(ITEMS), name(NEXT));
        chart.add("next", Node(String::new()), &cue.name);
        chart.condition("more", format!("{next} < Core.Length({items})"), "there are more");
        let take = [set(&about.name, format!("{items}[{next}]")), format!("{next} += 1")];
        let source = place.field("about").field("value");
        chart.quote_condition("take", "", source).extend(take);
        for (from, to) in [
            ("start", "next"),
            ("next", "more"),
            ("next", "end"),
            ("more", "take"),
            ("take", "when"),
            ("take", "next"),
        ] {
            chart.connect(from, to);
        }
    } else {
        chart.connect("start", "when");
        chart.connect("start", "end");
    }

    let mut parts =
        vec![text(&cue.name), about.map_or_else(|| "null".to_owned(), |it| name(&it.name))];
    let mut from = "when".to_owned();
    for (index, argument) in cue.arguments.iter().enumerate() {
        let (variable, known) = (format!("Snap.value {index}"), format!("known {index}"));
        chart.local(&variable, "any");
        chart.condition(&known, "true".to_owned(), &argument.name);
        for (nth, level) in argument.values.iter().enumerate() {
            let (id, source) = (
                format!("value {index} {nth}"),
                place.item("arguments", index).item("values", nth),
            );
            chart.quote_condition(&id, &level.condition, source.field("if"));
            chart.connect(&from, &id);
            chart.connect(&id, &known).push(set(&variable, text(&level.name)));
        }
        chart.connect(&from, &known).push(set(&variable, "null"));
        parts.push(name(&variable));
        from = known;
    }
    chart.add(
        "note",
        Node(append(mind::OBSERVATIONS, &format!("[{}]", parts.join(", ")))),
        &cue.name,
    );
    chart.connect(&from, "note");
    chart.connect("note", after);
    chart
}

pub(super) fn append(list: &str, item: &str) -> String {
    set(list, format!("Core.Append({}, {item})", name(list)))
}

fn asked(fit: &Fit) -> impl Iterator<Item = (String, String)> {
    let values = fit.values.iter().enumerate();
    values.filter_map(|(index, value)| {
        Some((format!("seen[{}]", FIRST_VALUE + index), text(value.as_ref()?)))
    })
}

/// Whether the observation `seen` has all that a pattern asks for.
fn confirms(fit: &Fit) -> String {
    asked(fit).fold(format!("seen[0] === {}", text(&fit.cue)), |all, (seen, value)| {
        format!("{all} && {seen} === {value}")
    })
}

/// 0 if `seen` contradicts a pattern, and otherwise 1 for the cue and 1 for each value that it confirms.
fn score(fit: &Fit) -> String {
    let (mut agrees, mut sum) = (format!("seen[0] === {}", text(&fit.cue)), "1".to_owned());
    for (seen, value) in asked(fit) {
        agrees += &format!(" && ({seen} === {value} || {seen} === null)");
        sum += &format!(" + ({seen} === {value} ? 1 : 0)");
    }
    format!("{agrees} ? {sum} : 0")
}

fn look(library: &Library, home: &Place) -> Chart {
    let mut chart = Chart::instant(LOOK, home);
    let (expected, observations) = (library.expected(), name(mind::OBSERVATIONS));
    let mut start = vec![set(mind::OBSERVATIONS, "[]"), set(mind::EVIDENCE, "[]")];
    start.extend(expected.iter().map(|it| set(&it.flag(), false)));
    start.extend(library.cues.iter().map(|it| call(&observer_of(&it.1))));
    chart.add("start", Compound(start), "observing");
    for (local, ty) in
        [("seen", "list"), ("score", "int"), ("best", "int"), ("fits", "bool"), (NEXT, "int")]
    {
        chart.local(local, ty);
    }
    chart.add("next", Node(String::new()), "thinning");
    chart.add("goal", Node(call(CHOOSE_GOAL)), "choosing a goal");
    chart.connect("start", "goal");
    chart.connect("goal", "next");

    let next = name(NEXT);
    chart.condition("more", format!("{next} < Core.Length({observations})"), "there are more");
    let take = chart.condition("take", "true".to_owned(), "the next observation");
    take.extend([format!("seen = {observations}[{next}]"), format!("{next} += 1")]);
    take.extend(
        expected
            .iter()
            .map(|it| set(&it.flag(), format!("{} || {}", name(&it.flag()), confirms(it)))),
    );
    for (index, goal) in library.goals.iter().enumerate() {
        for (nth, fit) in goal.never.iter().enumerate() {
            let id = format!("never {index} {nth}");
            let test =
                format!("{} == {} && {}", name(mind::GOAL), text(&goal.goal.name), confirms(fit));
            chart.condition(&id, test, &fit.to_string());
            chart.connect("take", &id);
            chart.connect(&id, "evidence");
        }
    }

    let cases: Vec<&KnownCase> = library.cases.iter().filter(|it| it.can_match).collect();
    let patterns: BTreeSet<&Fit> =
        cases.iter().flat_map(|it| it.needs.iter().chain(&it.hints)).collect();
    let index_of = |fit: &Fit| patterns.iter().position(|it| *it == fit).unwrap_or_default();
    let mut weigh = vec![append(mind::EVIDENCE, "seen")];
    for (index, fit) in patterns.iter().enumerate() {
        chart.local(&format!("score{index}"), "int");
        chart.local(&format!("subject{index}"), "any");
        weigh.push(format!("score = {}", score(fit)));
        weigh.push(format!("subject{index} = score > score{index} ? seen[1] : subject{index}"));
        weigh.push(format!("score{index} = Core.Max(score, score{index})"));
    }
    chart.add("evidence", Compound(weigh), "weighing evidence");
    let mut retrieve = vec![set(mind::MATCH, text("")), set(mind::URGENCY, -1)];
    cases.iter().for_each(|it| retrieve.extend(ranking(library, it, &index_of)));
    chart.add("retrieve", Compound(retrieve), "retrieving");
    chart.add("end", Final, "Done");
    for (from, to) in [
        ("next", "more"),
        ("next", "retrieve"),
        ("more", "take"),
        ("take", "next"),
        ("evidence", "next"),
        ("retrieve", "end"),
    ] {
        chart.connect(from, to);
    }
    chart
}

/// The steps that make a case the match if it is the best so far.
fn ranking(library: &Library, known: &KnownCase, index_of: &dyn Fn(&Fit) -> usize) -> Vec<String> {
    let (case, shelved) = (text(&known.case.name), name(mind::SHELVED));
    let score_of = |fit: &Fit| format!("score{}", index_of(fit));
    let needs: Vec<String> = known.needs.iter().map(|it| format!("{} > 0", score_of(it))).collect();
    let sum: Vec<String> = known.needs.iter().chain(&known.hints).map(score_of).collect();
    let subjects: Vec<String> =
        known.subjects.iter().map(|it| format!("subject{}", index_of(&it.2))).collect();
    let if_best = |global: &str, value: String| {
        set(global, format!("score > best ? {value} : {}", name(global)))
    };
    let mut steps = vec![
        format!("fits = {}", needs.join(" && ")),
        set(
            mind::SHELVED,
            format!(
                "!fits && Core.Contains({shelved}, {case}) ? Core.Remove({shelved}, {case}) : {shelved}"
            ),
        ),
    ];
    let without = library.sets.iter().filter(|it| !library.holds(&it.name, &known.case.name));
    steps.extend(without.map(|it| format!("fits = fits && {SETS} != {SETS}.{}", name(&it.name))));
    let urgency = usize::from(known.case.urgency);
    steps.extend([
        format!(
            "score = fits && !Core.Contains({shelved}, {case}) ? {} + {} : 0",
            urgency * SCORE_OF_URGENCY,
            sum.join(" + ")
        ),
        if_best(mind::MATCH, case),
        if_best(mind::URGENCY, urgency.to_string()),
        if_best(mind::SUBJECTS, format!("[{}]", subjects.join(", "))),
        "best = Core.Max(best, score)".to_owned(),
    ]);
    steps
}

/// A chart of its own, so that the goals' conditions meet no locals.
fn choose_goal(library: &Library, home: &Place) -> Chart {
    let mut chart = Chart::instant(CHOOSE_GOAL, home);
    chart.add("start", Node(String::new()), "choosing a goal");
    chart.add("end", Final, "Done");
    for (index, known) in library.goals.iter().enumerate() {
        let id = format!("goal {index}");
        chart.quote_condition(&id, &known.goal.condition, known.place.field("while"));
        chart.connect("start", &id);
        chart.connect(&id, "end").push(set(mind::GOAL, text(&known.goal.name)));
    }
    chart.connect("start", "end").push(set(mind::GOAL, text("")));
    chart
}
