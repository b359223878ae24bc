//! One of the project's objectives: the expert's notes, and what serves it.

use egui::Ui;
use sandtable_model::training::{Objective, TestLink};
use sandtable_model::{Behavior, MANIFEST_PATH, Manifest, Scenario};
use sandtable_project::Edit;

use super::lists::{MENU_WIDTH, row_menu};
use super::{Set, changed, problems_where, title};
use crate::testing;
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets;

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, index: usize) -> Option<()> {
    let project = cx.session.project();
    let (manifest, objective) =
        project.manifest().and_then(|it| Some((it, it.objectives.get(index)?)))?;
    let set_all: Set<Manifest> = &|change| Edit::SetManifest(changed(&manifest.upgraded(), change));
    let set: Set<Objective> = &|change| set_all(&|it| change(&mut it.objectives[index]));
    title(cx, ui, "Objective", None);
    widgets::labelled(ui, "Name", "What a trainee should learn, or a player should feel", |ui| {
        let field = Field::row_name(ui, &objective.name).width(ui.available_width() - MENU_WIDTH);
        field.show(cx, ui, |name| set(&|it| it.name = name.into()));
        if let Some(change) =
            row_menu(cx, ui, "the objective", (index, manifest.objectives.len()), None)
        {
            cx.edit(set_all(&|it| change.apply(&mut it.objectives, index)));
        }
    });
    widgets::labelled(ui, "Notes", "What the expert has said of it", |ui| {
        Field::new(ui, "Notes", &objective.notes)
            .prose()
            .show(cx, ui, |text| set(&|it| it.notes = text.into()))
    });
    problems_where(cx, ui, |it| {
        it.place.file == MANIFEST_PATH && it.place.index_in("objectives") == Some(index)
    });

    let behaviors = project.all::<Behavior>().map(|(_, it)| it.name.clone());
    let texts = ["Behaviors", "Link a behavior", "Those that serve it."];
    links(cx, ui, texts, (&objective.behaviors, behaviors.collect()), String::clone, &|change| {
        set(&|it| change(&mut it.behaviors))
    });
    let scenarios = project.by_stem::<Scenario>().map(|(name, ..)| name.to_owned());
    let texts = ["Scenarios", "Link a scenario", "Those that teach it."];
    links(cx, ui, texts, (&objective.scenarios, scenarios.collect()), String::clone, &|change| {
        set(&|it| change(&mut it.scenarios))
    });
    let tests = testing::all(project).flat_map(|listed| {
        let link = |test: &str| TestLink {
            scenario: listed.scenario_name.to_owned(),
            test: test.to_owned(),
        };
        (listed.index == 0).then(|| link("")).into_iter().chain([link(&listed.test.name)])
    });
    let label = |link: &TestLink| {
        format!(
            "{}: {}",
            link.scenario,
            if link.test.is_empty() { "all its tests" } else { &link.test }
        )
    };
    let texts = ["Tests", "Link a test", "Those that show that it is served."];
    links(cx, ui, texts, (&objective.tests, tests.collect()), label, &|change| {
        set(&|it| change(&mut it.tests))
    });
    Some(())
}

/// A list of links, to which any of the `known` ones can be added.
fn links<T: Clone + PartialEq>(
    cx: &mut Cx,
    ui: &mut Ui,
    texts: [&str; 3],
    (linked, mut known): (&[T], Vec<T>),
    label: fn(&T) -> String,
    set: Set<Vec<T>>,
) {
    known.retain(|it| !linked.contains(it));
    known.sort_by_cached_key(label);
    let (add, labels) = (
        widgets::heading_with_add(ui, texts, linked.is_empty()),
        known.iter().map(label).collect::<Vec<_>>(),
    );
    let chosen = widgets::menu(&add, "Links this one", labels.iter().map(String::as_str));
    if let Some(position) = labels.iter().position(|it| Some(it.as_str()) == chosen) {
        cx.edit(set(&|all| all.push(known[position].clone())));
    }
    for (index, name) in linked.iter().map(label).enumerate() {
        ui.push_id((texts[0], index), |ui| {
            ui.horizontal(|ui| {
                ui.allocate_ui(egui::vec2(ui.available_width() - MENU_WIDTH, 0.0), |ui| {
                    ui.add(egui::Label::new(&name).truncate())
                });
                if let Some(change) = row_menu(cx, ui, &name, (index, linked.len()), None) {
                    cx.edit(set(&|all| change.apply(all, index)));
                }
            })
        });
    }
}
