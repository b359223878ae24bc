//! The director's hand: dragging an agent, working a door, making a noise, giving orders.

use egui::{CursorIcon, PointerButton, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use sandtable_model::map::{Location, Marker};
use sandtable_model::scenario::{Orders, Sound};
use sandtable_model::{Choices, Map, Participant, Scenario};
use sandtable_planner::Position;
use sandtable_project::{Edit, free_name};
use sandtable_sandbox::{Body, Input};
use sandtable_site::Planar;

use super::bodies::Shown;
use super::scene::Scene;
use crate::ui::shared::agent_symbols::sound_word;
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::run::Control;
use crate::ui::widgets::{self, Help};

pub fn give(cx: &mut Cx, input: Input) {
    cx.ask(Request::Run(Control::Input(input.into())));
}

pub fn map(cx: &mut Cx, ui: &mut Ui, &Scene { viewport, world, .. }: &Scene) {
    let site = &world.site;
    for (index, door) in site.terrain.layout().doors.iter().enumerate() {
        let area = Rect::from_center_size(
            viewport.at(door.middle().at()),
            Vec2::splat(viewport.points(0.9).clamp(10.0, 30.0)),
        );
        if door.floor != viewport.floor
            || site.doorless.contains(&index)
            || !viewport.rect().contains_rect(area)
        {
            continue;
        }
        let name = site.name_of(sandtable_planner::Feature::Door(index));
        let label = widgets::sentence(&format!(
            "{} {name}",
            if site.is_open(index) { "shut" } else { "open" }
        ));
        let response = ui.interact(area, ui.id().with(("door", index)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        widgets::focus_ring(ui, &response, area);
        if response.on_hover_cursor(CursorIcon::PointingHand).help(&label).clicked() {
            give(cx, Input::Door(index));
        }
    }
    let here = Position::default().on_floor(viewport.floor).moved_to(viewport.menu_place());
    viewport.response.context_menu(|ui| {
        ui.weak("Make a noise here");
        for sound in Sound::ALL {
            let label = widgets::sentence(&sound_word(*sound));
            if widgets::button(ui, &label, "Those within earshot hear it from here").clicked() {
                give(cx, Input::Noise(*sound, here));
            }
        }
        if let Some(body) = cx.run.selected.and_then(|agent| world.body(agent)) {
            ui.separator();
            let help = "Moves the selected agent, in this run only";
            if widgets::button(ui, &format!("Put {} here", body.name), help).clicked() {
                give(cx, Input::Move(body.agent, here));
            }
            let unit = if body.role.team.is_empty() { &body.name } else { &body.role.team };
            if let Some(task) = task_menu(
                ui,
                &format!("Order {unit} now to"),
                "Replaces its orders with this task here, in this run only",
            ) {
                give(cx, Input::Order(body.agent, task.to_owned(), here));
            }
            let task = task_menu(
                ui,
                &format!("Add to the tasks of {unit}"),
                "Adds a marker here, and this task to its orders in the scenario",
            );
            let edit = task.and_then(|task| with_task(cx, body, task, here));
            cx.requests.extend(edit.map(Request::Edit));
        }
    });
}

fn task_menu(ui: &mut Ui, title: &str, help: &str) -> Option<&'static str> {
    let buttons = |ui: &mut Ui| {
        Orders::USUAL_TASKS
            .into_iter()
            .filter(|task| widgets::button(ui, &widgets::sentence(task), help).clicked())
            .last()
    };
    ui.menu_button(title, buttons).inner?
}

/// The edit that gives a body's team one more task, at a new marker.
fn with_task(cx: &Cx, body: &Body, task: &str, place: Position) -> Option<Edit> {
    let (project, path) = (cx.session.project(), cx.run.choice.scenario.clone()?);
    let mut scenario = project.get::<Scenario>(&path)?.clone();
    let (map_path, map) = project.named::<Map>(&scenario.map)?;
    let (mut map, marker) = (map.clone(), free_name(task, |name| map.marker(name).is_some()));
    let [x, y] = place.point().map(|it| (it * 10.0).round() / 10.0);
    map.markers
        .push(Marker { name: marker.clone(), at: Location { at: (x, y), floor: place.floor } });
    let is_of_the_team = |it: &&mut Participant| {
        it.name == body.role.name
            || (!it.team.is_empty() && (&it.side, &it.team) == (&body.role.side, &body.role.team))
    };
    for agent in scenario.agents.iter_mut().filter(is_of_the_team) {
        agent.orders.rearrange(|tasks| {
            tasks.push(Orders {
                task: task.to_owned(),
                marker: marker.clone(),
                ..Orders::default()
            })
        });
    }
    let edits = vec![
        Edit::SetMap { path: map_path.to_owned(), map: Box::new(map) },
        Edit::SetScenario { path, scenario },
    ];
    Some(Edit::Together { name: "add a task".to_owned(), edits })
}

/// Lets each body be selected, dragged and taken over.
pub fn agents(cx: &mut Cx, ui: &Ui, scene: &Scene, shown: &[Shown]) {
    for Shown { body, area, label } in shown {
        let response =
            ui.interact(area.expand(3.0), ui.id().with(body.agent.0), Sense::click_and_drag());
        let is_selected = cx.run.selected == Some(body.agent);
        response.widget_info(|| {
            WidgetInfo::selected(
                WidgetType::Button,
                true,
                is_selected,
                format!("Agent {}", body.name),
            )
        });
        agent(cx, scene, body, &response);
        let map = &scene.viewport.response;
        let is_on_label = map
            .interact_pointer_pos()
            .zip(*label)
            .is_some_and(|(pointer, label)| label.contains(pointer));
        let response = response
            .on_hover_cursor(CursorIcon::PointingHand)
            .on_hover_ui(|ui| _ = ui.label(facts(body)));
        if response.clicked() || (map.clicked() && is_on_label) {
            cx.ask(Request::Run(Control::Select(body.agent)));
        }
    }
}

fn facts(body: &Body) -> String {
    let team = if body.role.team.is_empty() {
        String::new()
    } else {
        format!(", team {}", body.role.team)
    };
    let arms = body.arms.in_hand().map_or("unarmed".to_owned(), |it| {
        format!("{} rounds, {} spare", it.rounds, it.spare_magazines)
    });
    format!(
        "{}, of side {}{team}\n{}, health {:.0}, {arms}",
        body.name, body.role.side, body.posture, body.health
    )
}

fn agent(cx: &mut Cx, &Scene { viewport, world, .. }: &Scene, body: &Body, response: &Response) {
    let pointer =
        response.ctx.pointer_latest_pos().map(|it| body.position.moved_to(viewport.place(it)));
    let footing = || world.site.terrain.nearest_footing(pointer?, 1.0);
    if response.dragged_by(PointerButton::Primary)
        && let Some(to) = footing()
    {
        let stroke = (1.5, viewport.theme.accent);
        viewport
            .painter
            .line_segment([viewport.at(body.position.at()), viewport.at(to.at())], stroke);
        viewport.painter.circle_stroke(viewport.at(to.at()), 8.0, stroke);
    }
    let is_dropped = response.drag_stopped_by(PointerButton::Primary)
        && response.ctx.input(|input| input.pointer.primary_released());
    if is_dropped && let Some(to) = footing() {
        give(cx, Input::Move(body.agent, to));
    }
    response.context_menu(|ui| {
        if ui
            .add_enabled(body.is_alive(), egui::Button::new(format!("Take over {}", body.name)))
            .help(commands::TAKE_OVER.tooltip(ui.ctx()))
            .clicked()
        {
            cx.ask(Request::Run(Control::Select(body.agent)));
            cx.ask(Request::Run(Control::TakeOver(Input::TakeOver(body.agent).into())));
        }
    });
}
