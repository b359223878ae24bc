//! A map as a whole, or what is selected on it.

use egui::Ui;
use egui_phosphor::regular::TRASH;
use glam::DVec2;
use sandtable_model::map::Relief;
use sandtable_model::{Map, counted};
use sandtable_planner::Feature;
use sandtable_project::Edit;
use sandtable_project::drafting::{Kind, Part, rescale};
use sandtable_site::{Numbers, Site};

use super::form::Form;
use super::{Set, agent, changed, help_field, map_part, name_and_delete, problems_where, title};
use crate::picture;
use crate::ui::shared::commands;
use crate::ui::shared::context::Cx;
use crate::ui::shared::maps::{OpenMap, describe, duplicate};
use crate::ui::widgets::{self, Help};
use sandtable_site::position_of;

/// The site of the map that is shown, with its path and the project's revision. A town takes longer to build than a frame.
#[derive(Default)]
struct Built(Option<((String, u64), Option<Site>)>);

pub(super) fn show(cx: &mut Cx, ui: &mut Ui) -> Option<()> {
    let open_map = OpenMap::current(cx)?;
    let (path, map) = (open_map.map_path, &open_map.drawing.map);
    let set: Set<Map> =
        &|change| Edit::SetMap { path: path.to_owned(), map: Box::new(changed(map, change)) };
    let mut parts = cx.view.map_selection.on(path).clone();
    parts.retain(|part| open_map.drawing.shape(*part).is_some());
    ui.push_id((path, &parts), |ui| {
        let heading = match parts[..] {
            [] => return whole(cx, ui, &open_map, set),
            [Part(Kind::Agent, index)]
                if open_map.drawing.scenario.agents[index].count.is_some() =>
            {
                "group".to_owned()
            }
            [Part(Kind::Agent, _)] => "agent".to_owned(),
            [Part(kind, index)] => format!("{} {}", kind.noun(), index + 1),
            _ => format!("{} selected", describe(&parts)),
        };
        let delete =
            |ui: &mut Ui| widgets::icon_button(ui, TRASH, "Delete what is selected").clicked();
        if egui::Sides::new()
            .height(24.0)
            .show(ui, |ui| ui.heading(widgets::sentence(&heading)), delete)
            .1
        {
            cx.view.map_selection.parts.clear();
            cx.edit(open_map.edit(
                cx,
                &format!("delete {}", describe(&parts)),
                changed(&open_map.drawing, |it| it.delete(&parts)),
            ));
        }
        match parts[..] {
            [Part(Kind::Agent, index)] => {
                _ = open_map.scenario_path.and_then(|path| agent::show(cx, ui, path, index))
            }
            [part] => {
                map_part::show(
                    &mut Form { cx, of: &format!("the {}", part.0.noun()), set },
                    ui,
                    (path, map),
                    part,
                );
                problems_where(cx, ui, |problem| {
                    problem.place.file == path && Part::at(&problem.place) == Some(part)
                });
            }
            _ => map_part::walls(&mut Form { cx, of: "the walls", set }, ui, map, &parts),
        }
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            let key = commands::DUPLICATE.key_text(ui.ctx());
            for (label, is_upward, help) in [
                ("Duplicate", false, widgets::with_key("Puts a copy beside it", &key).as_str()),
                ("Copy to the floor above", true, "Puts a copy in the same place, a floor up"),
            ] {
                let request =
                    widgets::button(ui, label, help).clicked().then(|| duplicate(cx, is_upward));
                cx.requests.extend(request.flatten());
            }
        });
    });
    Some(())
}

fn whole(cx: &mut Cx, ui: &mut Ui, open_map: &OpenMap, set: Set<Map>) {
    let (path, map) = (open_map.map_path, &open_map.drawing.map);
    let (project, key) = (cx.session.project(), (path.to_owned(), cx.session.revision()));
    let built = cx.states.get_mut::<Built>();
    built.0.take_if(|(made_for, _)| *made_for != key);
    let site = built
        .0
        .get_or_insert_with(|| (key, Site::new(path, map, &Numbers::of(project)).ok()))
        .1
        .clone();
    title(cx, ui, "Map", None);
    let rename = |to| Edit::RenameMap { path: path.to_owned(), to };
    let deletion = Edit::DeleteMap { path: path.to_owned() };
    name_and_delete(cx, ui, ("map", open_map.name), rename, deletion);
    help_field(cx, ui, &map.help, |help| set(&|it| it.help.clone_from(&help)));
    let mut form = Form { cx, of: "the map", set };
    form.line(
        ui,
        "Credit",
        "Whose data the map is made from. Every picture of it shows this.",
        |form, ui| {
            form.text(ui, "Credit", &map.credit, ui.available_width(), |it, credit| {
                it.credit = credit
            })
        },
    );
    form.line(ui, "Edges", "", |form, ui| {
        let [least, greatest] =
            site.as_ref().map_or([[0.0; 2], [50.0; 2]], |site| picture::frame(site, []));
        let fitting = (DVec2::from(least).floor().into(), DVec2::from(greatest).ceil().into());
        form.flag(
            ui,
            ["The map ends at set edges", "Otherwise it reaches 100 m beyond what is drawn"],
            map.extent.is_some(),
            |it, is_set| it.extent = is_set.then_some(fitting),
        );
    });
    if let Some(extent) = map.extent {
        let help = "This corner of the map, in metres east and north";
        form.line(ui, "South-west", help, |form, ui| {
            form.spot(ui, "least", extent.0, |it| &mut it.extent.get_or_insert(extent).0)
        });
        let help = "This corner of the map, in metres east and north";
        form.line(ui, "North-east", help, |form, ui| {
            form.spot(ui, "greatest", extent.1, |it| &mut it.extent.get_or_insert(extent).1)
        });
    }
    if let Some(present) = &map.relief {
        widgets::heading(ui, "Elevation");
        let set_relief: Set<Relief> = &|change| set(&|it| it.relief.iter_mut().for_each(change));
        relief(&mut Form { cx, of: "the relief", set: set_relief }, ui, present);
        if widgets::labelled(ui, "", "", |ui| {
            ui.button("Level the ground").help("Takes away the painted or loaded heights")
        })
        .clicked()
        {
            cx.edit(set(&|it| it.relief = None));
        }
    }
    problems_where(cx, ui, |problem| problem.place.file == path);
    site.iter().for_each(|site| rooms(ui, site));
}

fn relief(form: &mut Form<Relief>, ui: &mut Ui, relief: &Relief) {
    let steps = relief.rows.first().map_or(1, |row| row.len().max(2) - 1) as f64;
    form.line(ui, "South-west", "Where the heights begin, in metres east and north", |form, ui| {
        form.spot(ui, "origin", relief.origin, |it| &mut it.origin)
    });
    form.line(ui, "Width", "How far the heights reach, and how high the highest is", |form, ui| {
        form.number(
            ui,
            "Width",
            (relief.spacing * steps * 100.0).round() / 100.0,
            |it, width_m| it.spacing = width_m / steps,
        );
        // Level ground has no heights to scale.
        if relief.highest() == 0.0 {
            return widgets::aside(ui, "m");
        }
        widgets::aside(ui, "m, and highest");
        form.number(ui, "Highest point", relief.highest(), rescale);
        widgets::aside(ui, "m");
    });
}

fn rooms(ui: &mut Ui, site: &Site) {
    const MOST_LISTED: usize = 60;
    let rooms = site.terrain.rooms();
    widgets::heading(ui, &counted(rooms.len(), "room"));
    if rooms.is_empty() {
        widgets::hint(ui, "Whatever walls enclose becomes a room. Draw one with the Room tool.");
    }
    let given = |room| {
        site.map.rooms.iter().find(|it| site.terrain.room_at(position_of(it.at)) == Some(room))
    };
    let name = |room: Option<usize>| match room {
        Some(room) => {
            given(room).map_or_else(|| format!("room {}", room + 1), |it| it.name.clone())
        }
        None => "outside".to_owned(),
    };
    let connections = site.connections();
    for (index, room) in rooms.iter().enumerate().take(MOST_LISTED) {
        let ways = connections.iter().filter_map(|(feature, sides)| {
            let side = sides.iter().position(|it| *it == Some(index))?;
            Some(format!(
                "{} by {}",
                name(sides[1 - side]),
                if let Feature::Stairs(_) = feature { "stairs" } else { "a door" }
            ))
        });
        let ways: Vec<String> = ways.collect();
        let floor = if site.map.top_floor() > 0 {
            format!(", floor {}", room.floor)
        } else {
            String::new()
        };
        let help = "Its area, and where it leads";
        widgets::labelled(ui, &widgets::sentence(&name(Some(index))), help, |ui| {
            let ways = if ways.is_empty() {
                "no way in".to_owned()
            } else {
                format!("to {}", ways.join(", "))
            };
            ui.vertical(|ui| {
                ui.add_space(3.0);
                ui.add(egui::Label::new(format!("{:.0} m²{floor}: {ways}", room.area_m2())).wrap());
            });
        });
    }
}
