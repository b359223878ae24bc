//! A scenario: its map and its length, its agents, and its events.

use egui::Ui;
use egui_phosphor::regular::{CARET_DOWN, CARET_RIGHT};
use sandtable_model::{Map, Participant, Scenario};
use sandtable_project::Edit;

use super::form::Form;
use super::{
    Set, agent, changed, events, help_field, name_and_delete, name_to_type_over, number_field,
    problems_where, title,
};
use crate::ui::shared::context::{Cx, FieldId};
use crate::ui::widgets::{self, Row};

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str) -> Option<()> {
    let project = cx.session.project();
    let scenario = project.get::<Scenario>(path)?;
    let set: Set<Scenario> =
        &|change| Edit::SetScenario { path: path.to_owned(), scenario: changed(scenario, change) };
    title(cx, ui, "Scenario", None);
    let (name, ..) = project.by_stem::<Scenario>().find(|(_, other, _)| *other == path)?;
    let rename = |to| Edit::RenameScenario { path: path.to_owned(), to };
    let deletion = Edit::DeleteScenario { path: path.to_owned() };
    name_and_delete(cx, ui, ("scenario", name), rename, deletion);
    help_field(cx, ui, &scenario.help, |help| set(&|it| it.help.clone_from(&help)));
    let has_map = agent::has_map(cx, scenario);
    let none = cx.symbols().stand_ins().uses_only_own_catalog.then_some("");
    let maps: Vec<&str> = none.into_iter().chain(project.by_stem::<Map>().map(|it| it.0)).collect();
    if has_map || maps.len() > 1 {
        Form { cx, of: "the scenario", set }.line(
            ui,
            "Map",
            "The map on which it is played",
            |form, ui| {
                form.name(ui, "Map", &scenario.map, &maps, |it, map| it.map = map);
                if has_map {
                    form.flag(
                        ui,
                        ["At night", "Agents see less far at night"],
                        scenario.night,
                        |it, night| it.night = night,
                    );
                }
            },
        );
    }
    widgets::labelled(ui, "Ends after", "The longest that it runs", |ui| {
        number_field(cx, ui, "Seconds", scenario.seconds, |seconds| {
            set(&|it| it.seconds = seconds)
        });
        widgets::aside(ui, "seconds, or sooner by an event");
    });
    problems_where(cx, ui, |problem| {
        problem.place.file == path
            && ["agents", "events", "tests"]
                .iter()
                .all(|list| problem.place.index_in(list).is_none())
            && !problem.place.is_within(&sandtable_model::Place::file(path).field("scoring"))
    });

    events::show(cx, ui, path, scenario, set);
    let texts = ["Agents", "Add an agent", "Those who take part."];
    if widgets::heading_with_add(ui, texts, scenario.agents.is_empty()).clicked() {
        let name =
            name_to_type_over(cx, "agent", |name| scenario.agents.iter().any(|it| it.name == name));
        let behavior = cx.starting_call().unwrap_or_default();
        let mut agent = Participant { name, behavior, ..Participant::default() };
        if has_map {
            agent.weapons = Some(Vec::new());
            (agent.side, agent.at) =
                ("blue".into(), (1.0 + scenario.agents.len() as f64, 1.0).into());
        }
        cx.edit(set(&|it| it.agents.push(agent.clone())));
    }
    for (index, it) in scenario.agents.iter().enumerate() {
        let is_faulty = cx
            .problems()
            .iter()
            .any(|it| it.place.file == path && it.place.index_in("agents") == Some(index));
        let is_new = cx.keyboard.field_to_focus == Some(FieldId::RowName(it.name.clone()));
        let id = ui.id().with(("agent", index));
        let is_open = is_faulty
            || is_new
            || ui.data(|data| data.get_temp(id)).unwrap_or(scenario.agents.len() == 1);
        let icon = Some((if is_open { CARET_DOWN } else { CARET_RIGHT }, cx.theme.weak_text));
        let detail = if it.side.is_empty() {
            it.behavior.clone()
        } else {
            format!("{}, {}", it.side, it.behavior)
        };
        let row =
            Row { icon, detail: &detail, help: "Show or hide its details", ..Row::new(&it.name) }
                .show(ui, id);
        widgets::name(&row, &format!("Details of {}", it.name));
        let stays_open = is_open != row.clicked();
        ui.data_mut(|data| data.insert_temp(id, stays_open));
        if is_open {
            ui.push_id(index, |ui| agent::show(cx, ui, path, index));
            ui.separator();
        }
    }
    if scenario.agents.iter().any(|it| !it.population.is_empty()) {
        super::roster::save_agents_button(cx, ui, path, scenario);
    }
    super::scoring::show(cx, ui, path, scenario, set);
    super::test::list(cx, ui, path, scenario, set);
    Some(())
}
