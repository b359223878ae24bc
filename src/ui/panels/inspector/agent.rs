//! An agent or a group of a scenario: who it is, where it stands, what it carries and what it is told.

use std::collections::BTreeMap;

use egui::Ui;
use egui_phosphor::regular::{CARET_DOWN, X};
use sandtable_compiler::{Scope, Type};
use sandtable_model::expression::Role;
use sandtable_model::scenario::{Grenade, Weapon};
use sandtable_model::{Behavior, Choices, Participant, Scenario};
use sandtable_project::Edit;
use sandtable_project::assist::starting_call;
use sandtable_rehearsal::scenario::is_mapless;

use super::form::Form;
use super::lists::{MENU_WIDTH, row_menu};
use super::{Set, changed, problems_where};
use crate::ui::shared::context::{Cx, FieldId};
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, Help};

const WEAPONS_HELP: &str = "What it carries. The first is in its hands.";

/// Whether a scenario is on a map. If not, its agents have no place, weapons or orders.
pub(super) fn has_map(cx: &Cx, scenario: &Scenario) -> bool {
    !is_mapless(cx.symbols(), scenario)
}

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str, index: usize) -> Option<()> {
    let project = cx.session.project();
    let scenario = project.get::<Scenario>(path)?;
    let agent = scenario.agents.get(index)?;
    let set_all: Set<Scenario> =
        &|change| Edit::SetScenario { path: path.to_owned(), scenario: changed(scenario, change) };
    let set: Set<Participant> = &|change| set_all(&|it| change(&mut it.agents[index]));
    widgets::labelled(ui, "Name", "What events, tests and the log call it", |ui| {
        let field = Field::row_name(ui, &agent.name).width(ui.available_width() - MENU_WIDTH);
        field.show(cx, ui, |name| set_all(&|it| it.rename_agent(index, name)));
        if let Some(change) = row_menu(cx, ui, &agent.name, (index, scenario.agents.len()), None) {
            cx.edit(set_all(&|it| change.apply(&mut it.agents, index)));
        }
    });
    start(cx, ui, &agent.name, &agent.behavior, &|text| set(&|it| it.behavior = text.into()));
    problems_where(cx, ui, |problem| {
        problem.place.file == path && problem.place.index_in("agents") == Some(index)
    });
    let mut form = Form { cx, of: &agent.name, set };
    if has_map(form.cx, scenario) {
        allegiance(&mut form, ui, agent, scenario);
        let names = super::triggers::Names::new(form.cx, scenario);
        super::orders::show(form.cx, ui, &agent.name, &agent.orders, &names, &|change| {
            set(&|it| change(&mut it.orders))
        });
        members(&mut form, ui, agent);
        let (east, north) = agent.at.at;
        let place = format!("{} at {east}, {north}", agent.posture.name().to_lowercase());
        widgets::fold(ui, ["Body and senses", &place, &format!("Body of {}", agent.name)], |ui| {
            body(&mut form, ui, agent)
        });
        let arms = agent
            .carried_weapons()
            .first()
            .map_or("unarmed".to_owned(), |it| it.name().to_lowercase());
        widgets::fold(ui, ["Equipment", &arms, &format!("Equipment of {}", agent.name)], |ui| {
            equipment(&mut form, ui, agent)
        });
    } else {
        form.line(ui, "Team", "A name by which behaviors and events know its team", |form, ui| {
            form.text(ui, "Team", &agent.team, 120.0, |it, team| it.team = team)
        });
        members(&mut form, ui, agent);
    }
    first_values(cx, ui, &agent.name, &agent.set, &|change| set(&|it| change(&mut it.set)));
    Some(())
}

pub(super) fn start(
    cx: &mut Cx,
    ui: &mut Ui,
    of: &str,
    behavior: &str,
    assign: &dyn Fn(&str) -> Edit,
) {
    let help = "The behavior that it runs first, with any arguments";
    widgets::labelled(ui, "Starts with", help, |ui| {
        let label = format!("Behavior of {of}");
        Field::new(ui, &label, behavior)
            .width(ui.available_width() - MENU_WIDTH)
            .show(cx, ui, assign);
        let button = widgets::icon_button(ui, CARET_DOWN, &format!("Choose a behavior for {of}"));
        if let Some(name) = widgets::menu(
            &button,
            "The agent starts with this behavior",
            cx.session.project().all::<Behavior>().map(|(_, it)| it.name.as_str()),
        ) {
            cx.edit(assign(&starting_call(cx.symbols(), name)));
        }
    });
}

pub(super) fn population<T>(
    form: &mut Form<T>,
    ui: &mut Ui,
    name: &str,
    field: fn(&mut T) -> &mut String,
) {
    let all = form.cx.symbols().populations().iter().map(|it| it.name.as_str());
    let names: Vec<&str> = std::iter::once("").chain(all).collect();
    form.name(ui, "Population", name, &names, |it, name| *field(it) = name);
}

fn allegiance(form: &mut Form<Participant>, ui: &mut Ui, agent: &Participant, scenario: &Scenario) {
    let all = |field: fn(&Participant) -> &String| {
        scenario.agents.iter().map(move |it| field(it).as_str())
    };
    let help = "Other sides are enemies. A team is a name for events to use.";
    form.line(ui, "Side, team", help, |form, ui| {
        form.known_text(
            ui,
            "Side",
            &agent.side,
            all(|it| &it.side).chain(["blue", "red"]),
            |it, side| it.side = side,
        );
        form.known_text(ui, "Team", &agent.team, all(|it| &it.team), |it, team| it.team = team);
    });
    form.line(ui, "", "", |form, ui| {
        form.flag(
            ui,
            ["Civilian", "It is nobody's enemy, whatever its side"],
            agent.civilian,
            |it, civilian| it.civilian = civilian,
        );
        form.flag(
            ui,
            ["Vehicle", "It drives, and is heard and hit as a vehicle"],
            agent.vehicle,
            |it, vehicle| it.vehicle = vehicle,
        );
    });
}

fn body(form: &mut Form<Participant>, ui: &mut Ui, agent: &Participant) {
    form.location(ui, agent.at, |it| &mut it.at);
    let help = "Its posture, and its facing in degrees anticlockwise from east";
    form.line(ui, "Posture", help, |form, ui| {
        form.choice(ui, "Posture", agent.posture, |it, posture| it.posture = posture);
        widgets::aside(ui, "facing");
        form.number(ui, "Facing", agent.facing, |it, degrees| it.facing = degrees);
    });
    form.line(
        ui,
        "Sees",
        "How far it sees, and how far to either side. Empty is the sandbox's number.",
        |form, ui| {
            form.optional_number(ui, "Sight", agent.sight, "usual", |it, metres| it.sight = metres);
            widgets::aside(ui, "m, and");
            form.optional_number(ui, "View", agent.view, "usual", |it, degrees| it.view = degrees);
            widgets::aside(ui, "°");
        },
    );
}

fn members(form: &mut Form<Participant>, ui: &mut Ui, agent: &Participant) {
    let help = "More than one is a group. A population gives them attributes.";
    form.line(ui, "How many", help, |form, ui| {
        form.count(ui, "Count", agent.count.unwrap_or(1), |it, count| {
            it.count = Some(count).filter(|it| *it != 1)
        });
        widgets::aside(ui, "drawn from");
        population(form, ui, &agent.population, |it| &mut it.population);
    });
    let rosters = form.cx.symbols().rosters().iter().map(|it| it.name.as_str());
    let rosters: Vec<&str> = std::iter::once("").chain(rosters).collect();
    if rosters.len() > 1 || !agent.roster.is_empty() {
        let help = "A table of individuals, which counts over what is drawn";
        form.line(ui, "Roster", help, |form, ui| {
            form.name(ui, "Roster", &agent.roster, &rosters, |it, name| it.roster = name)
        });
    }
}

fn equipment(form: &mut Form<Participant>, ui: &mut Ui, agent: &Participant) {
    let help = "The share of each hit's damage that it is spared, from 0 to 1";
    form.line(ui, "Armor", help, |form, ui| {
        form.number(ui, "Armor", agent.armor, |it, share| it.armor = share);
    });
    let carried = agent.carried_weapons();
    form.line(ui, "Weapons", WEAPONS_HELP, |form, ui| {
        let names: Vec<&str> = carried.iter().map(|it| it.name()).collect();
        let button = ui.add(
            egui::Button::new(if names.is_empty() { "None".to_owned() } else { names.join(", ") })
                .truncate(),
        );
        let button = button.help(WEAPONS_HELP);
        widgets::name(&button, &format!("Weapons of {}", agent.name));
        egui::Popup::menu(&button)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| {
                for weapon in Weapon::ALL {
                    form.flag(
                        ui,
                        [weapon.name(), WEAPONS_HELP],
                        carried.contains(weapon),
                        |it, has_it| {
                            let others = carried.iter().copied().filter(|it| it != weapon);
                            it.weapons = Some(others.chain(has_it.then_some(*weapon)).collect());
                        },
                    );
                }
            });
    });
    let help = "Spare magazines for each weapon, and charges for breaching";
    form.line(ui, "Magazines", help, |form, ui| {
        form.count(ui, "Spare magazines", agent.spare_magazines, |it, count| {
            it.spare_magazines = count
        });
        widgets::aside(ui, "breaching charges");
        form.count(ui, "Charges", agent.charges, |it, count| it.charges = count);
    });
    for (label, kinds) in ["Grenades", ""].into_iter().zip(Grenade::ALL.chunks(2)) {
        form.line(ui, label, "How many grenades of each kind it carries", |form, ui| {
            for kind in kinds {
                widgets::aside(ui, &kind.name().to_lowercase());
                form.count(
                    ui,
                    &format!("{} grenades", kind.name()),
                    *agent.grenades.get(kind).unwrap_or(&0),
                    |it, count| {
                        it.grenades.insert(*kind, count);
                        it.grenades.retain(|_, count| *count > 0);
                    },
                );
            }
        });
    }
}

pub(super) fn first_values(
    cx: &mut Cx,
    ui: &mut Ui,
    of: &str,
    values: &BTreeMap<String, String>,
    set: Set<BTreeMap<String, String>>,
) {
    let mut scope = Scope::global(cx.symbols());
    let field_id =
        |name: &str| FieldId::StartValue { owner: of.to_owned(), variable: name.to_owned() };
    for (name, value) in values {
        let help = "The value that it starts with, in place of the usual one";
        let code = cx.session.compiled().program.code();
        let known = match code.globals.find(name).map(|slot| slot.ty) {
            Some(Type::Bool) => vec!["true", "false"],
            Some(Type::Enum(of)) => {
                code.enums[of as usize].values.iter().map(|value| &**value).collect()
            }
            _ => Vec::new(),
        };
        widgets::labelled(ui, name, help, |ui| {
            let field = Field::new(ui, &format!("First {name} of {of}"), value)
                .known_as(field_id(name))
                .expression(&mut scope, Role::Constant)
                .width(
                    ui.available_width() - MENU_WIDTH * if known.is_empty() { 1.0 } else { 2.0 },
                );
            let assign = |text: &str| set(&|it| drop(it.insert(name.clone(), text.into())));
            field.show(cx, ui, assign);
            if !known.is_empty() {
                let button = widgets::icon_button(
                    ui,
                    CARET_DOWN,
                    &format!("Choose the first {name} of {of}"),
                );
                cx.requests.extend(
                    widgets::menu(&button, help, known.into_iter()).map(|text| assign(text).into()),
                );
            }
            if widgets::icon_button(ui, X, &format!("Leave {name} of {of} as usual")).clicked() {
                cx.edit(set(&|it| drop(it.remove(name))));
            }
        });
    }
    let what = if cx.symbols().stand_ins().values.is_empty() {
        "an attribute or descriptor"
    } else {
        "an attribute, descriptor or value"
    };
    let help = "Choose something that is to start with a value of its own";
    let button = widgets::labelled(ui, "", "", |ui| ui.button(format!("Set {what}…")).help(help));
    widgets::name(&button, &format!("Set {what} of {of}"));
    let all = super::settables(cx);
    let unset = all.iter().map(|it| it.0).filter(|name| !values.contains_key(*name));
    if let Some((name, first)) =
        widgets::menu(&button, "Gives it a value of its own at the start", unset)
            .and_then(|name| all.iter().find(|it| it.0 == name))
    {
        cx.keyboard.field_to_focus = Some(field_id(name));
        cx.edit(set(&|it| drop(it.insert((*name).into(), first.clone()))));
    }
}
