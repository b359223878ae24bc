//! A scenario: its agents, where they stand, who they are and what they start with.

use egui::Ui;
use egui_phosphor::regular::{CARET_DOWN, TRASH, X};
use sandtable_compiler::Scope;
use sandtable_model::expression::Role;
use sandtable_model::{Behavior, Map, Participant, Scenario};
use sandtable_project::Edit;
use sandtable_project::assist::starting_call;

use super::lists::{MENU_WIDTH, row_menu};
use super::{Set, changed, help_field, name_to_type_over, number_field, problems_where, title};
use crate::ui::context::Cx;
use crate::ui::widgets::{self, Field};

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str) -> Option<()> {
    let project = cx.session.project();
    let scenario = project.get::<Scenario>(path)?;
    let set: Set<Scenario> =
        &|change| Edit::SetScenario { path: path.to_owned(), scenario: changed(scenario, change) };
    title(cx, ui, "Scenario", None);
    let (name, ..) = project.by_stem::<Scenario>().find(|(_, other, _)| *other == path)?;
    widgets::labelled(ui, "Name", |ui| {
        let field =
            Field::new(ui, "Name of the scenario", name).width(ui.available_width() - MENU_WIDTH);
        field.show(cx, ui, |to| Edit::RenameScenario { path: path.to_owned(), to: to.to_owned() });
        if widgets::icon_button(ui, TRASH, "Delete this scenario").clicked() {
            cx.edit(Edit::DeleteScenario { path: path.to_owned() });
        }
    });
    help_field(cx, ui, &scenario.help, |help| set(&|it| it.help.clone_from(&help)));
    widgets::labelled(ui, "Map", |ui| {
        let maps: Vec<&str> = project.by_stem::<Map>().map(|(name, ..)| name).collect();
        if let Some(index) = widgets::choose(ui, "Map", 112.0, &scenario.map, &maps) {
            cx.edit(set(&|it| it.map = maps[index].to_owned()));
        }
        number_field(cx, ui, "Seconds", scenario.seconds, |seconds| {
            set(&|it| it.seconds = seconds)
        });
        widgets::aside(ui, "seconds");
    });
    problems_where(cx, ui, |problem| {
        problem.place.file == path && problem.place.index_in("agents").is_none()
    });

    if widgets::heading_with_add(ui, "Agents", "Add an agent").clicked() {
        let name =
            name_to_type_over(cx, "agent", |name| scenario.agents.iter().any(|it| it.name == name));
        let behavior = cx
            .view
            .chart
            .as_ref()
            .map(|chart| starting_call(cx.symbols(), &chart.behavior))
            .unwrap_or_default();
        let at = (1.0 + scenario.agents.len() as f64, 1.0);
        let agent =
            Participant { name, side: "blue".into(), at, behavior, ..Participant::default() };
        cx.edit(set(&|it| it.agents.push(agent.clone())));
    }
    for (index, agent) in scenario.agents.iter().enumerate() {
        let set_agent: Set<Participant> = &|change| set(&|it| change(&mut it.agents[index]));
        ui.push_id(index, |ui| {
            ui.separator();
            widgets::labelled(ui, "Name", |ui| {
                let label = format!("Name of {}", agent.name);
                let field =
                    Field::new(ui, &label, &agent.name).width(ui.available_width() - MENU_WIDTH);
                field.show(cx, ui, |name| set_agent(&|it| it.name = name.into()));
                if let Some(change) =
                    row_menu(cx, ui, &agent.name, (index, scenario.agents.len()), None)
                {
                    cx.edit(set(&|it| change.apply(&mut it.agents, index)));
                }
            });
            start(cx, ui, agent, set_agent);
            problems_where(cx, ui, |problem| {
                problem.place.file == path && problem.place.index_in("agents") == Some(index)
            });
            body(cx, ui, agent, set_agent);
            first_values(cx, ui, agent, set_agent);
        });
    }
    Some(())
}

fn start(cx: &mut Cx, ui: &mut Ui, agent: &Participant, set: Set<Participant>) {
    widgets::labelled(ui, "Starts with", |ui| {
        let assign = |behavior: &str| set(&|it| it.behavior = behavior.into());
        let label = format!("Behavior of {}", agent.name);
        Field::new(ui, &label, &agent.behavior)
            .width(ui.available_width() - MENU_WIDTH)
            .show(cx, ui, assign);
        let button =
            widgets::icon_button(ui, CARET_DOWN, &format!("Choose a behavior for {}", agent.name));
        if let Some(name) = widgets::menu(
            &button,
            cx.session.project().all::<Behavior>().map(|(_, it)| it.name.as_str()),
        ) {
            cx.edit(assign(&starting_call(cx.symbols(), name)));
        }
    });
}

fn body(cx: &mut Cx, ui: &mut Ui, agent: &Participant, set: Set<Participant>) {
    let of = |what: &str| format!("{what} of {}", agent.name);
    widgets::labelled(ui, "Side", |ui| {
        Field::new(ui, &of("Side"), &agent.side)
            .show(cx, ui, |side| set(&|it| it.side = side.into()))
    });
    widgets::labelled(ui, "East, north", |ui| {
        number_field(cx, ui, &of("East"), agent.at.0, |east| set(&|it| it.at.0 = east));
        number_field(cx, ui, &of("North"), agent.at.1, |north| set(&|it| it.at.1 = north));
        widgets::aside(ui, "facing");
        number_field(cx, ui, &of("Facing"), agent.facing, |degrees| set(&|it| it.facing = degrees));
    });
    widgets::labelled(ui, "Magazines", |ui| {
        // What is no count leaves it as it was.
        Field::new(ui, &of("Spare magazines"), &agent.spare_magazines.to_string())
            .width(56.0)
            .show(cx, ui, |text| {
                set(&|it| it.spare_magazines = text.parse().unwrap_or(it.spare_magazines))
            });
        widgets::aside(ui, "armor");
        number_field(cx, ui, &of("Armor"), agent.armor, |share| set(&|it| it.armor = share));
    });
}

fn first_values(cx: &mut Cx, ui: &mut Ui, agent: &Participant, set: Set<Participant>) {
    let (symbols, mut scope) = (cx.symbols(), Scope::global(cx.symbols()));
    let label = |name: &str| format!("First {name} of {}", agent.name);
    for (name, value) in &agent.set {
        widgets::labelled(ui, name, |ui| {
            let label = label(name);
            let field = Field::new(ui, &label, value)
                .expression(&mut scope, Role::Constant)
                .width(ui.available_width() - MENU_WIDTH);
            field.show(cx, ui, |text| set(&|it| drop(it.set.insert(name.clone(), text.into()))));
            if widgets::icon_button(ui, X, &format!("Leave {name} of {} as usual", agent.name))
                .clicked()
            {
                cx.edit(set(&|it| drop(it.set.remove(name))));
            }
        });
    }
    let button = widgets::labelled(ui, "", |ui| ui.button("Set an attribute or descriptor…"));
    widgets::name(&button, &format!("Set an attribute or descriptor of {}", agent.name));
    let globals = &cx.session.compiled().program.code().globals;
    let unset = globals
        .variables
        .iter()
        .map(|(name, _)| name.as_str())
        .filter(|name| !agent.set.contains_key(*name));
    if let Some((name, slot)) =
        widgets::menu(&button, unset).and_then(|name| Some((name, globals.find(name)?)))
    {
        cx.view.field_to_focus = Some(label(name));
        cx.edit(set(&|it| {
            drop(it.set.insert(name.into(), symbols.literal(&globals.first_value(slot))))
        }));
    }
}
