//! A scenario's scoring: who is scored, and by which rules.

use egui::Ui;
use sandtable_compiler::Scope;
use sandtable_model::expression::Role;
use sandtable_model::training::{Counts, Scoring, ScoringRule};
use sandtable_model::{Participant, Place, Scenario};

use super::form::Form;
use super::lists::{MENU_WIDTH, row_menu};
use super::{Set, problems_where, sentence};
use crate::after_action::signed;
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets;

const COUNTS: [(&str, Counts); 3] = [
    ("each time", Counts::EachTime),
    ("each second", Counts::EachSecond),
    ("at the end", Counts::AtTheEnd),
];

/// The rules that a new one can start from. `{}` stands for a side that opposes the scored agent's.
const STOCK_RULES: [(&str, Counts, &str, f64); 7] = [
    ("Time taken", Counts::EachSecond, "true", -0.1),
    (
        "Time spent exposed",
        Counts::EachSecond,
        "Count({}, IsAlive(Me()) and not HasGivenUp(Me()) and VisibleEnemy() != null) > 0",
        -1.0,
    ),
    ("Corners left unchecked", Counts::EachTime, "UncheckedCorners()", -2.0),
    ("Grenades thrown back", Counts::EachTime, r#"Count({}, Finishes("ThrowBack") > 0)"#, -10.0),
    ("Prisoners harmed", Counts::EachTime, "Count({}, HasGivenUp(Me()) and WasHit(0.05))", -25.0),
    (
        "Opponents defeated",
        Counts::EachTime,
        "Count({}, not IsAlive(Me()) or HasGivenUp(Me()))",
        5.0,
    ),
    ("Tasks done", Counts::EachTime, "TasksDone()", 10.0),
];

pub(super) fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    path: &str,
    scenario: &Scenario,
    set_all: Set<Scenario>,
) {
    let (scoring, place) = (&scenario.scoring, Place::file(path).field("scoring"));
    let set: Set<Scoring> = &|change| set_all(&|it| change(&mut it.scoring));
    let texts = ["Scoring", "Add a scoring rule", "What a played run gains and loses points for."];
    let (add, stock) = (
        widgets::heading_with_add(ui, texts, scoring.rules.is_empty()),
        &STOCK_RULES[..if scenario.map.is_empty() { 1 } else { STOCK_RULES.len() }],
    );
    let chosen = widgets::menu(
        &add,
        "Adds this rule, which you can then change",
        stock.iter().map(|it| it.0),
    );
    if let Some(&(name, counts, that, points)) = stock.iter().find(|it| Some(it.0) == chosen) {
        let scored = scenario
            .agents
            .iter()
            .find(|it| it.names().contains(&scoring.who))
            .or(scenario.agents.last());
        let is_opposed =
            |it: &&Participant| !it.civilian && Some(&it.side) != scored.map(|it| &it.side);
        let side = sandtable_model::expression::quote_text(
            scenario.agents.iter().find(is_opposed).map_or("red", |it| &it.side),
        );
        let rule = ScoringRule {
            name: name.to_owned(),
            counts,
            that: that.replace("{}", &side),
            points,
            ..ScoringRule::default()
        };
        cx.edit(set(&|it| {
            if it.who.is_empty() {
                (it.who, it.start) = (
                    scored.and_then(|it| it.names().into_iter().next()).unwrap_or_default(),
                    100.0,
                );
            }
            it.rules.push(rule.clone())
        }));
    }
    if scoring.rules.is_empty() {
        return;
    }
    let agents: Vec<String> = scenario.agents.iter().flat_map(Participant::names).collect();
    Form { cx, of: "the scoring", set }.line(
        ui,
        "Scores",
        "The agent who is scored, and whom a trainee plays",
        |form, ui| {
            form.name(
                ui,
                "Agent",
                &scoring.who,
                &agents.iter().map(String::as_str).collect::<Vec<_>>(),
                |it, who| it.who = who,
            );
            widgets::aside(ui, "from");
            form.number(ui, "Start", scoring.start, |it, start| it.start = start);
        },
    );
    widgets::labelled(ui, "Briefing", "What a trainee is told before a lesson", |ui| {
        Field::new(ui, "Briefing", &scoring.briefing)
            .prose()
            .show(cx, ui, |text| set(&|it| it.briefing = text.into()))
    });
    problems_where(cx, ui, |it| it.place.is_within(&place) && it.place.index_in("rules").is_none());
    for (index, rule) in scoring.rules.iter().enumerate() {
        let of = &format!("rule {}", index + 1);
        ui.push_id(("rule", index), |ui| {
            widgets::fold(
                ui,
                [&rule.name, &signed(rule.points), &format!("Details of {of}")],
                |ui| {
                    let set_rule: Set<ScoringRule> =
                        &|change| set(&|it| change(&mut it.rules[index]));
                    widgets::labelled(ui, "Name", "What the review calls it", |ui| {
                        Form { cx, of, set: set_rule }.text(
                            ui,
                            "Name",
                            &rule.name,
                            ui.available_width() - MENU_WIDTH,
                            |it, name| it.name = name,
                        );
                        if let Some(change) =
                            row_menu(cx, ui, of, (index, scoring.rules.len()), None)
                        {
                            cx.edit(set(&|it| {
                                change.apply(&mut it.rules, index);
                                if it.rules.is_empty() && it.briefing.is_empty() {
                                    *it = Scoring::default();
                                }
                            }));
                        }
                    });
                    details(&mut Form { cx, of, set: set_rule }, ui, rule);
                },
            );
            problems_where(cx, ui, |it| it.place.is_within(&place.item("rules", index)));
        });
    }
}

fn details(form: &mut Form<ScoringRule>, ui: &mut Ui, rule: &ScoringRule) {
    let (of, set) = (form.of, form.set);
    form.line(ui, "Points", "What it adds to the score: each time that its condition comes true or its number rises, each second, or once at the end", |form, ui| {
        form.number(ui, "Points", rule.points, |it, points| it.points = points);
        form.name(ui, "Counting", COUNTS[rule.counts as usize].0, &COUNTS.map(|it| it.0), |it, name| {
            it.counts = COUNTS.iter().find(|it| it.0 == name).map_or(rule.counts, |it| it.1)
        });
    });
    let mut scope = Scope::global(form.cx.symbols());
    sentence::show(form.cx, ui, ("that", 0), (&scope, Role::Watch, &rule.that), |text| {
        set(&|it| it.that.clone_from(&text))
    });
    widgets::labelled(
        ui,
        "For",
        "A condition or a number, from the scored agent's point of view",
        |ui| {
            let label = format!("Formula of {of}");
            Field::new(ui, &label, &rule.that).expression(&mut scope, Role::Watch).show(
                form.cx,
                ui,
                |text| set(&|it| it.that = text.into()),
            )
        },
    );
    form.line(ui, "At most", "The most that it adds or takes away in one run", |form, ui| {
        form.optional_number(ui, "Most points", rule.at_most, "no limit", |it, most| {
            it.at_most = most
        })
    });
    let objectives = form.cx.session.project().manifest().into_iter().flat_map(|it| &it.objectives);
    let objectives: Vec<&str> =
        std::iter::once("").chain(objectives.map(|it| it.name.as_str())).collect();
    form.line(
        ui,
        "Objective",
        "The objective that it measures. The Objectives panel lists them.",
        |form, ui| {
            form.name(ui, "Objective", &rule.objective, &objectives, |it, name| it.objective = name)
        },
    );
    widgets::labelled(
        ui,
        "Advice",
        "What the review tells a trainee for whom it has counted",
        |ui| {
            let label = format!("Advice of {of}");
            Field::new(ui, &label, &rule.advice)
                .prose()
                .show(form.cx, ui, |text| set(&|it| it.advice = text.into()))
        },
    );
}
