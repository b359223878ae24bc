//! One look round: observe, thin the observations to evidence, and find the case that matches best.

use std::collections::BTreeSet;

use sandtable_model::Place;
use sandtable_model::cases::Cue;
use sandtable_model::expression::Binary::{
    Add, And, Equal, Greater, GreaterOrEqual, Identical, Less, NotEqual, Or, Subtract,
};
use sandtable_model::expression::build::{bind, core, increment, list, name, null, text};
use sandtable_model::expression::{Expr, Statement};

use super::library::{Fit, KnownCase, Library};
use super::{SETS, mind, ranking};
use crate::generated::Chart;

const LOOK: &str = "Snap.Look";
/// The behavior that runs on a stack of its own for as long as `Snap` runs.
pub(super) const OBSERVE: &str = "Snap.Observe";
const CHOOSE_GOAL: &str = "Snap.ChooseGoal";
/// An observation's values follow its cue and its subject.
const FIRST_VALUE: usize = 2;
/// Locals beside the author's own have names that no author's has.
const ITEMS: &str = "Snap.items";
const NEXT: &str = "Snap.next";

pub(super) fn charts(library: &Library, home: &Place) -> Vec<Chart> {
    let cues = library.cues.iter().map(|(place, cue)| observer(cue, place));
    cues.chain([choose_goal(library, home), look(library, home), observe(library, home)]).collect()
}

pub(super) fn look_round() -> Expr {
    Expr::call(LOOK, Vec::new())
}

pub(super) fn append(list: &str, item: Expr) -> Statement {
    bind(list, core("Append", [name(list), item]))
}

fn observer_name(cue: &Cue) -> String {
    format!("{LOOK}.{}", cue.name)
}

/// Adds the condition `more` of a loop over a list. Gives the bindings that take the next item.
fn next_item(chart: &mut Chart, list: &str, item: &str) -> [Statement; 2] {
    let is_left = name(NEXT).binary(Less, core("Length", [name(list)]));
    chart.condition("more", is_left, "there are more");
    [bind(item, name(list).at(name(NEXT))), increment(NEXT)]
}

fn observe(library: &Library, home: &Place) -> Chart {
    let mut chart = Chart::new(OBSERVE, home);
    chart.local("due", "float");
    // A little early, or rounding could put a look off by a tick.
    let due = core("Time", []).binary(Add, library.period_s).binary(Subtract, 1e-6);
    chart.node("look", look_round(), "looking round").bind([bind("due", due)]);
    let is_due = core("Time", []).binary(GreaterOrEqual, name("due"));
    chart.condition("due", is_due, "the next look is due");
    chart.path(&["look", "due", "look"]);
    chart
}

/// The behavior that adds one cue's observations.
fn observer(cue: &Cue, place: &Place) -> Chart {
    let about = cue.about.as_ref();
    let source = about.map_or(place.clone(), |_| place.field("about").field("type"));
    let mut chart = Chart::instant(&observer_name(cue), &source);
    let (each, subject_source) = (about.filter(|it| it.each), place.field("about").field("value"));
    match about {
        None => chart.empty_node("start", &cue.name),
        Some(about) => {
            chart.local(&about.name, &about.type_name);
            let variable = if about.each { ITEMS } else { &about.name };
            chart.quote_binding("start", variable, &about.value, subject_source.clone());
        }
    }
    chart.final_node("end");
    chart.quote_condition("when", &cue.when, place.field("when"));
    let after = if each.is_some() { "next" } else { "end" };
    if let Some(about) = each {
        chart.local(ITEMS, "list");
        chart.local(NEXT, "int");
        chart.empty_node("next", &cue.name);
        let take = next_item(&mut chart, ITEMS, &about.name);
        chart.quote_condition("take", "", subject_source).bind(take);
        chart.path(&["start", "next", "more", "take", "when"]);
        chart.path(&["take", "next", "end"]);
    } else {
        chart.connect("start", "when");
        chart.connect("start", "end");
    }

    let mut parts = vec![text(&cue.name), about.map_or_else(null, |about| name(&about.name))];
    let mut from = "when".to_owned();
    for (index, argument) in cue.arguments.iter().enumerate() {
        let (variable, known) = (format!("Snap.value {index}"), format!("known {index}"));
        chart.local(&variable, "any");
        chart.condition(&known, true, &argument.name);
        for (nth, level) in argument.values.iter().enumerate() {
            let id = format!("value {index} {nth}");
            let source = place.item("arguments", index).item("values", nth).field("if");
            chart.quote_condition(&id, &level.condition, source);
            chart.connect(&from, &id);
            chart.connect(&id, &known).bind([bind(&variable, text(&level.name))]);
        }
        chart.connect(&from, &known).bind([bind(&variable, null())]);
        parts.push(name(&variable));
        from = known;
    }
    chart.node("note", append(mind::OBSERVATIONS, list(parts)), &cue.name);
    chart.path(&[&from, "note", after]);
    chart
}

/// Whether the observation `seen` is of a pattern's cue.
fn is_of_cue(pattern: &Fit) -> Expr {
    name("seen").at(0).binary(Identical, text(&pattern.cue))
}

/// Whether an argument of `seen` has a value, or with `None`, is unknown.
fn has(argument: usize, value: Option<&str>) -> Expr {
    name("seen").at(FIRST_VALUE + argument).binary(Identical, value.map_or_else(null, text))
}

/// The tests that all hold if `seen` has each value that a pattern asks for.
fn confirms(pattern: &Fit) -> impl Iterator<Item = Expr> {
    pattern.asked().map(|(argument, value)| has(argument, Some(value)))
}

fn look(library: &Library, home: &Place) -> Chart {
    let mut chart = Chart::instant(LOOK, home);
    let expected = library.expected();
    let mut start = vec![bind(mind::OBSERVATIONS, list([])), bind(mind::EVIDENCE, list([]))];
    start.extend(expected.iter().map(|pattern| bind(&pattern.flag(), false)));
    let observers = library.cues.iter().map(|(_, cue)| Expr::call(&observer_name(cue), Vec::new()));
    start.extend(observers.map(Statement::Expr));
    chart.compound("start", start, "observing");
    for (local, ty) in
        [("seen", "list"), ("score", "int"), ("best", "int"), ("fits", "bool"), (NEXT, "int")]
    {
        chart.local(local, ty);
    }
    chart.empty_node("next", "thinning");
    chart.node("goal", Expr::call(CHOOSE_GOAL, Vec::new()), "choosing a goal");
    chart.path(&["start", "goal", "next"]);

    let take = next_item(&mut chart, mind::OBSERVATIONS, "seen");
    let flags = expected.iter().map(|pattern| {
        let (flag, is_seen) = (pattern.flag(), is_of_cue(pattern).chain(And, confirms(pattern)));
        bind(&flag, name(&flag).binary(Or, is_seen))
    });
    chart.condition("take", true, "the next observation").bind(take.into_iter().chain(flags));
    for (index, known) in library.goals.iter().enumerate() {
        for (nth, pattern) in known.never.iter().enumerate() {
            let id = format!("never {index} {nth}");
            let has_goal = name(mind::GOAL).binary(Equal, text(&known.goal.name));
            let test = has_goal.binary(And, is_of_cue(pattern)).chain(And, confirms(pattern));
            chart.condition(&id, test, &pattern.to_string());
            chart.path(&["take", &id, "evidence"]);
        }
    }

    let cases = || library.cases.iter().filter(|known| known.can_match);
    let patterns: BTreeSet<&Fit> = cases().flat_map(KnownCase::patterns).collect();
    let index_of = |fit: &Fit| patterns.iter().position(|it| *it == fit).unwrap_or_default();
    let mut weigh = vec![append(mind::EVIDENCE, name("seen"))];
    for (index, pattern) in patterns.iter().enumerate() {
        let (best, subject) = (&format!("score{index}"), &format!("subject{index}"));
        chart.local(best, "int");
        chart.local(subject, "any");
        let is_better = name("score").binary(Greater, name(best));
        weigh.extend([
            bind("score", ranking::score(pattern, is_of_cue(pattern), has)),
            bind(subject, is_better.choose(name("seen").at(1), name(subject))),
            bind(best, core("Max", [name("score"), name(best)])),
        ]);
    }
    chart.compound("evidence", weigh, "weighing evidence");
    let mut retrieve = vec![bind(mind::MATCH, text("")), bind(mind::URGENCY, -1)];
    retrieve.extend(cases().flat_map(|known| consider(library, known, index_of)));
    chart.compound("retrieve", retrieve, "retrieving");
    chart.final_node("end");
    chart.path(&["next", "more"]);
    chart.connect("next", "retrieve");
    chart.path(&["more", "take", "next"]);
    chart.connect("evidence", "next");
    chart.connect("retrieve", "end");
    chart
}

/// The steps that make a case the match if it is the best so far.
fn consider(
    library: &Library,
    known: &KnownCase,
    index_of: impl Fn(&Fit) -> usize,
) -> Vec<Statement> {
    let case = &known.case.name;
    let score_of = |pattern: &Fit| name(&format!("score{}", index_of(pattern)));
    let subjects =
        known.subjects.iter().map(|(.., fit)| name(&format!("subject{}", index_of(fit))));
    let on_shelved = |function| core(function, [name(mind::SHELVED), text(case)]);
    let if_best = |global: &str, value: Expr| {
        bind(global, name("score").binary(Greater, name("best")).choose(value, name(global)))
    };
    let has_lapsed = (!name("fits")).binary(And, on_shelved("Contains"));
    let mut steps = vec![
        bind("fits", ranking::fits(known, score_of)),
        bind(mind::SHELVED, has_lapsed.choose(on_shelved("Remove"), name(mind::SHELVED))),
    ];
    for set in library.sets.iter().filter(|set| !library.holds(&set.name, case)) {
        let has_other_set = name(SETS).binary(NotEqual, name(SETS).member(&set.name));
        steps.push(bind("fits", name("fits").binary(And, has_other_set)));
    }
    let is_candidate = name("fits").binary(And, !on_shelved("Contains"));
    steps.extend([
        bind("score", is_candidate.choose(ranking::rank(known, score_of), 0)),
        if_best(mind::MATCH, text(case)),
        if_best(mind::URGENCY, i32::from(known.case.urgency).into()),
        if_best(mind::SUBJECTS, list(subjects)),
        bind("best", core("Max", [name("best"), name("score")])),
    ]);
    steps
}

/// The choice of a goal is a chart of its own, so that the goals' conditions meet no locals.
fn choose_goal(library: &Library, home: &Place) -> Chart {
    let mut chart = Chart::instant(CHOOSE_GOAL, home);
    chart.empty_node("start", "choosing a goal");
    chart.final_node("end");
    for (index, known) in library.goals.iter().enumerate() {
        let id = format!("goal {index}");
        chart.quote_condition(&id, &known.goal.condition, known.place.field("while"));
        chart.connect("start", &id);
        chart.connect(&id, "end").bind([bind(mind::GOAL, text(&known.goal.name))]);
    }
    chart.connect("start", "end").bind([bind(mind::GOAL, text(""))]);
    chart
}
