//! A scenario's test: what it expects, what it changes, and how it did.

use std::mem::discriminant;

use egui::Ui;
use egui_phosphor::regular::ARROW_LEFT;
use sandtable_compiler::Scope;
use sandtable_model::Scenario;
use sandtable_model::expression::Role;
use sandtable_model::test::{Change, Expectation, Maps, Test, When};
use sandtable_project::Edit;

use super::form::{Form, into};
use super::lists::{MENU_WIDTH, row_menu};
use super::{Set, agent, changed, problems_where, sentence, title};
use crate::testing::{self, ListedTest};
use crate::ui::shared::context::{Cx, FieldId, Request};
use crate::ui::shared::defaults::first_text;
use crate::ui::shared::field::Field;
use crate::ui::shared::view::Subject;
use crate::ui::shared::{rows, test_results};
use crate::ui::widgets::{self, Help};

const MOST_SEEDS_SHOWN: usize = 8;
static TIMES: [(&str, When); 6] = [
    ("Eventually", When::Eventually),
    ("By a time", When::By(5.0)),
    ("Within", When::Within { seconds: 5.0, after: String::new() }),
    ("Never", When::Never),
    ("Always", When::Always),
    ("At the end", When::AtTheEnd),
];

/// The part of a scenario's form that lists its tests.
pub(super) fn list(cx: &mut Cx, ui: &mut Ui, path: &str, scenario: &Scenario, set: Set<Scenario>) {
    let texts = ["Tests", "Add a test", "Checks that it still goes as you meant."];
    if widgets::heading_with_add(ui, texts, scenario.tests.is_empty()).clicked() {
        let name = sandtable_project::free_name("test", |name| {
            scenario.tests.iter().any(|it| it.name == name)
        });
        let test = Test { expect: vec![first_expectation(cx, scenario)], ..Test::new(&name) };
        cx.keyboard.field_to_focus = Some(FieldId::TestName);
        cx.edit(set(&|it| it.tests.push(test.clone())));
        cx.ask(Request::Inspect(Subject::Test(path.to_owned(), scenario.tests.len())));
    }
    for listed in testing::all(cx.session.project()).filter(|it| it.path == path) {
        test_results::row(cx, ui, &listed, &listed.test.name);
    }
}

fn first_expectation(cx: &Cx, scenario: &Scenario) -> Expectation {
    let who = scenario.agents.first().map(|it| it.name.clone()).unwrap_or_default();
    Expectation {
        who,
        when: When::AtTheEnd,
        that: first_text(cx, ["Health() > 0", "!IsFinished(Me())"]),
    }
}

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str, index: usize) -> Option<()> {
    let listed =
        testing::all(cx.session.project()).find(|it| it.path == path && it.index == index)?;
    let ListedTest { scenario, test, .. } = listed;
    let set_all: Set<Scenario> =
        &|change| Edit::SetScenario { path: path.to_owned(), scenario: changed(scenario, change) };
    let set: Set<Test> = &|change| set_all(&|it| change(&mut it.tests[index]));
    let back = || Request::Inspect(Subject::Scenario(path.to_owned()));
    ui.horizontal(|ui| {
        cx.requests.extend(
            widgets::icon_button(ui, ARROW_LEFT, "Back to the scenario").clicked().then(back),
        );
        title(cx, ui, &format!("A test of {}", listed.scenario_name), None);
    });
    widgets::labelled(ui, "Name", "Say what should happen, in a sentence", |ui| {
        let field = Field::new(ui, "Name of the test", &test.name)
            .known_as(FieldId::TestName)
            .prose()
            .width(ui.available_width() - MENU_WIDTH);
        field.show(cx, ui, |name| set(&|it| it.name = name.replace('\n', " ")));
        if let Some(change) = row_menu(cx, ui, "the test", (index, scenario.tests.len()), None) {
            cx.edit(set_all(&|it| change.apply(&mut it.tests, index)));
            cx.ask(back());
        }
    });
    bounds(&mut Form { cx, of: "the test", set }, ui, test, scenario);
    if !test.inputs.is_empty() {
        widgets::labelled(
            ui,
            "By hand",
            "What you did in the run that this test was made from",
            |ui| {
                widgets::aside(
                    ui,
                    &format!(
                        "{}, with seed {}",
                        sandtable_model::counted(test.inputs.len(), "input"),
                        test.seeds().0
                    ),
                );
                if widgets::button(ui, "Forget them", "Runs the test without your inputs").clicked()
                {
                    cx.edit(set(&|it| it.inputs.clear()));
                }
            },
        );
    }
    let place = listed.place();
    problems_where(cx, ui, |it| {
        it.place.is_within(&place)
            && ["expect", "changes"].iter().all(|list| it.place.index_in(list).is_none())
    });
    widgets::labelled(ui, "", "", |ui| {
        cx.requests.extend(
            ui.button("Run the test")
                .help("Plays it with each of its seeds")
                .clicked()
                .then(|| Request::RunTests(vec![place.clone()])),
        );
        let watch = ui
            .button("Watch it")
            .help("Opens the scenario in the sandbox, with this test's changes");
        cx.requests.extend(watch.clicked().then(|| {
            test_results::open(
                &listed,
                if test.seeds == 1 { test.seeds().0 } else { cx.run.choice.seed },
            )
        }));
        if ui.button("Duplicate").help("A copy, to make into its contrast").clicked() {
            let name = sandtable_project::free_name(&test.name, |name| {
                scenario.tests.iter().any(|it| it.name == name)
            });
            cx.keyboard.field_to_focus = Some(FieldId::TestName);
            cx.edit(set_all(&|it| {
                it.tests.insert(index + 1, Test { name: name.clone(), ..test.clone() })
            }));
            cx.ask(Request::Inspect(Subject::Test(path.to_owned(), index + 1)));
        }
    });
    result(cx, ui, &listed);
    expectations(cx, ui, &listed, set);
    changes(cx, ui, &listed, set);
    Some(())
}

fn bounds(form: &mut Form<Test>, ui: &mut Ui, test: &Test, scenario: &Scenario) {
    form.line(ui, "Seeds", "How many runs to make, and how long each lasts", |form, ui| {
        form.count(ui, "Seeds", test.seeds, |it, seeds| it.seeds = seeds);
        widgets::aside(ui, "runs of");
        form.optional_number(
            ui,
            "Seconds",
            test.seconds,
            &scenario.seconds.to_string(),
            |it, seconds| it.seconds = seconds,
        );
        widgets::aside(ui, "seconds");
    });
    if !scenario.map.is_empty() {
        maps(form, ui, test.maps, |it| &mut it.maps);
    }
    let help = "The share of runs that must meet every expectation, from 0 to 1";
    form.line(ui, "Share", help, |form, ui| {
        widgets::aside(ui, "at least");
        form.number(ui, "Least share", test.share, |it, share| it.share = share);
        widgets::aside(ui, "at most");
        form.optional_number(ui, "Greatest share", test.at_most, "1", |it, share| {
            it.at_most = share
        });
    });
    form.line(
        ui,
        "Margin",
        "More seeds are run until the share is known to within this, such as 0.03",
        |form, ui| {
            form.optional_number(ui, "Margin", test.margin, "none", |it, margin| {
                it.margin = margin
            });
        },
    );
}

pub(super) fn maps<T>(
    form: &mut Form<T>,
    ui: &mut Ui,
    maps: Maps,
    own: impl Fn(&mut T) -> &mut Maps,
) {
    const ALL: [(&str, Maps); 4] = [
        ("As drawn", Maps::AsDrawn),
        ("Turned at random", Maps::Turned),
        ("Turned by", Maps::TurnedBy { degrees: 30.0, mirrored: false }),
        ("Generated", Maps::Generated),
    ];
    form.line(ui, "Map", "Whether the runs are on the scenario's map, on that map turned and mirrored, or in made-up buildings", |form, ui| {
        let now = ALL.iter().find(|it| discriminant(&it.1) == discriminant(&maps)).map_or("", |it| it.0);
        form.name(ui, "Map", now, &ALL.map(|it| it.0), |owner, name| {
            *own(owner) = ALL.iter().find(|it| it.0 == name).map_or(maps, |it| it.1)
        });
        if let Maps::TurnedBy { degrees, mirrored } = maps {
            form.number(ui, "Degrees", degrees, |it, degrees| *own(it) = Maps::TurnedBy { degrees, mirrored });
            widgets::aside(ui, "°");
            let texts = ["Mirrored", "Swaps east and west before the map is turned"];
            form.flag(ui, texts, mirrored, |it, mirrored| *own(it) = Maps::TurnedBy { degrees, mirrored });
        }
    });
}

fn result(cx: &mut Cx, ui: &mut Ui, listed: &ListedTest) {
    let Some(report) = cx.tests.report(listed) else {
        if let Some(share) = cx.tests.progress() {
            ui.add(egui::ProgressBar::new(share).desired_height(8.0));
        }
        return;
    };
    let (glyph, colour) = report.icon(cx);
    ui.horizontal(|ui| {
        ui.label(widgets::icon(glyph).color(colour));
        ui.label(widgets::sentence(&report.summary(cx)));
    });
    match &report.outcome {
        Ok(verdict) => verdict
            .culprits()
            .into_iter()
            .take(MOST_SEEDS_SHOWN)
            .for_each(|it| test_results::seed_row(cx, ui, listed, it, 0)),
        Err(found) => found.iter().take(1).for_each(|it| rows::explain(cx, ui, it)),
    }
}

fn expectations(cx: &mut Cx, ui: &mut Ui, listed: &ListedTest, set_test: Set<Test>) {
    let ListedTest { scenario, test, .. } = listed;
    let texts = ["Expectations", "Add an expectation", "What must be true of a run."];
    if widgets::heading_with_add(ui, texts, test.expect.is_empty()).clicked() {
        let like_the_last =
            test.expect.last().map(|it| Expectation { that: "true".into(), ..it.clone() });
        let new = like_the_last.unwrap_or_else(|| first_expectation(cx, scenario));
        cx.keyboard.field_to_focus = Some(FieldId::Expectation(test.expect.len()));
        cx.edit(set_test(&|it| it.expect.push(new.clone())));
    }
    let members: Vec<String> =
        scenario.agents.iter().filter(|it| it.count.is_some()).flat_map(|it| it.names()).collect();
    let people: Vec<&str> =
        scenario.addressees().into_iter().chain(members.iter().map(String::as_str)).collect();
    for (index, Expectation { who, when, that }) in test.expect.iter().enumerate() {
        let set: Set<Expectation> = &|change| set_test(&|it| change(&mut it.expect[index]));
        let of = format!("expectation {}", index + 1);
        ui.push_id(("expect", index), |ui| {
            widgets::line(ui, "When it must hold, and for each of whom", |ui| {
                let now = TIMES
                    .iter()
                    .find(|it| discriminant(&it.1) == discriminant(when))
                    .map_or("", |it| it.0);
                let names = TIMES.each_ref().map(|it| it.0);
                if let Some(chosen) =
                    widgets::choose(ui, &format!("When of {of}"), 116.0, now, &names)
                    && names[chosen] != now
                {
                    let when = &TIMES[chosen].1;
                    if let When::Within { .. } = when {
                        cx.keyboard.field_to_focus = Some(FieldId::StartOfDelay(index));
                    }
                    cx.edit(set(&|it| it.when = when.clone()));
                }
                let mut form = Form { cx, of: &of, set };
                if let When::By(seconds) = when {
                    form.number(ui, "Seconds", *seconds, |it, seconds| it.when = When::By(seconds));
                    widgets::aside(ui, "s,");
                } else if let When::Within { seconds, .. } = when {
                    form.number(ui, "Seconds", *seconds, into!(when: When::Within, seconds));
                    widgets::aside(ui, "s,");
                }
                widgets::aside(ui, "for");
                form.name(ui, "Who", who, &people, |it, who| it.who = who);
            });
            let formula = (&Scope::global(cx.symbols()), Role::Expectation, that.as_str());
            sentence::show(cx, ui, ("that", 0), formula, |text| {
                set(&|it| it.that.clone_from(&text))
            });
            widgets::line(ui, "The condition that is tested", |ui| {
                let (label, mut scope) =
                    (format!("Condition of {of}"), Scope::global(cx.symbols()));
                let field = Field::new(ui, &label, that)
                    .known_as(FieldId::Expectation(index))
                    .hint(r#"Such as Starts("Surrender") > 0"#)
                    .expression(&mut scope, Role::Expectation);
                field
                    .width(ui.available_width() - MENU_WIDTH)
                    .show(cx, ui, |text| set(&|it| it.that = text.to_owned()));
                if let Some(change) = row_menu(cx, ui, &of, (index, test.expect.len()), None) {
                    cx.edit(set_test(&|it| change.apply(&mut it.expect, index)));
                }
            });
            if let When::Within { after, .. } = when {
                start_of_delay(cx, ui, index, after, set);
            }
            let place = listed.place().item("expect", index);
            problems_where(cx, ui, |it| it.place.is_within(&place));
            ui.add_space(4.0);
        });
    }
}

/// The field for the condition from which an expectation's seconds are counted.
fn start_of_delay(cx: &mut Cx, ui: &mut Ui, index: usize, after: &str, set: Set<Expectation>) {
    let (help, mut scope) =
        ("The seconds are counted from when this first holds", Scope::global(cx.symbols()));
    let write: fn(&mut Expectation, String) = into!(when: When::Within, after);
    widgets::line(ui, help, |ui| {
        widgets::aside(ui, "after");
        sentence::show(cx, ui, ("after", 0), (&scope, Role::Expectation, after), |text| {
            set(&|it| write(it, text.clone()))
        });
    });
    widgets::line(ui, help, |ui| {
        let label = format!("After of expectation {}", index + 1);
        Field::new(ui, &label, after)
            .known_as(FieldId::StartOfDelay(index))
            .hint("What starts the time")
            .expression(&mut scope, Role::Expectation)
            .width(ui.available_width() - MENU_WIDTH)
            .show(cx, ui, |text| set(&|it| write(it, text.to_owned())));
    });
}

fn changes(cx: &mut Cx, ui: &mut Ui, listed: &ListedTest, set_test: Set<Test>) {
    let (people, test) = (listed.scenario.addressees(), listed.test);
    let texts =
        ["Changes for this test", "Change some agents", "Ways in which its agents differ here."];
    let add = widgets::heading_with_add(ui, texts, test.changes.is_empty());
    if let Some(who) =
        widgets::menu(&add, "Adds a change to them, for this test alone", people.iter().copied())
    {
        cx.edit(set_test(&|it| {
            it.changes.push(Change { who: who.to_owned(), ..Change::default() })
        }));
    }
    for (index, change) in test.changes.iter().enumerate() {
        let set: Set<Change> = &|change| set_test(&|it| change(&mut it.changes[index]));
        let of = format!("change {}", index + 1);
        ui.push_id(("change", index), |ui| {
            let help = "Whom to change, and another population to draw them from";
            Form { cx, of: &of, set }.line(ui, "Who", help, |form, ui| {
                form.name(ui, "Who", &change.who, &people, |it, who| it.who = who);
                widgets::aside(ui, "from");
                agent::population(form, ui, &change.population, |it| &mut it.population);
                if let Some(change) = row_menu(form.cx, ui, &of, (index, test.changes.len()), None)
                {
                    form.cx.edit(set_test(&|it| change.apply(&mut it.changes, index)));
                }
            });
            agent::start(cx, ui, &of, &change.behavior, &|text| {
                set(&|it| it.behavior = text.into())
            });
            agent::first_values(cx, ui, &of, &change.set, &|edit| set(&|it| edit(&mut it.set)));
            let place = listed.place().item("changes", index);
            problems_where(cx, ui, |it| it.place.is_within(&place));
            ui.separator();
        });
    }
}
