//! The sandbox panel: the run from above. The author watches it, directs it, or plays in it.

mod bodies;
mod director_menu;
mod effects;
mod ghosts;
mod layers;
mod manual_inputs;
mod playing;
mod stand_ins;

use egui::{Color32, PointerButton, Ui};
use sandtable_model::Scenario;
use sandtable_planner::DoorState;
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::AgentId;
use sandtable_sandbox::{Body, Sandbox};
use sandtable_site::Planar;

use crate::picture::{self, MapStyle};
use crate::ui::shared::context::Cx;
use crate::ui::shared::{commands, coverage};
use crate::ui::widgets;
use crate::ui::widgets::viewport::{Camera, MapViewport};

pub struct SandboxView {
    camera: Camera,
    shows_sight: bool,
    shows_sound: bool,
    shows_exposure: bool,
    shows_routes: bool,
    shows_stand_ins: bool,
    /// Whether a predicate is set by hand for the selected agent alone.
    is_for_one: bool,
    /// Whether it shows only what the selected agent senses.
    is_a_trainees: bool,
    exposure: layers::Exposure,
    /// The selected agent and its floor when last looked at, so that the view follows it up and down.
    followed: Option<(AgentId, u8)>,
    scenario: Option<String>,
}

impl Default for SandboxView {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            shows_sight: true,
            shows_sound: true,
            shows_exposure: false,
            shows_routes: true,
            shows_stand_ins: true,
            is_for_one: false,
            is_a_trainees: false,
            exposure: layers::Exposure::default(),
            followed: None,
            scenario: None,
        }
    }
}

/// One frame's picture of the run.
struct Scene<'a> {
    viewport: &'a MapViewport,
    rehearsal: &'a Rehearsal,
    world: &'a Sandbox,
    selected: Option<&'a Body>,
    /// Whose senses the picture is limited to.
    trainee: Option<&'a Body>,
}

/// In points to a metre. On a smaller map, the markers' names would crowd out the agents'.
const LEAST_SCALE_FOR_NAMES: f32 = 16.0;
/// The share of the panel's height that stand-ins get under a map.
const STAND_INS_SHARE: f32 = 0.4;

impl Scene<'_> {
    /// Whether the picture may show a body as it really is.
    fn shows(&self, body: usize) -> bool {
        self.trainee
            .is_none_or(|me| me.agent == self.world.bodies[body].agent || me.memory.sees(body))
    }

    fn door_state(&self, door: usize) -> DoorState {
        let world = self.world;
        self.trainee
            .map_or(world.site.terrain.door_states()[door], |me| world.believed_state(me, door))
    }
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some(debugger) = cx.run.debugger() else {
        return widgets::padded_hint(ui, &widgets::sentence(&cx.run.failure));
    };
    let rehearsal = debugger.rehearsal();
    let mut view = std::mem::take(cx.states.get_mut::<SandboxView>());
    let Some(world) = rehearsal.world.downcast::<Sandbox>() else {
        stand_ins::show(cx, ui, rehearsal, state_of_the_run(cx, rehearsal), &mut view.is_for_one);
        *cx.states.get_mut::<SandboxView>() = view;
        return;
    };
    let has_stand_ins = rehearsal.stand_in_host().is_some_and(|host| !host.is_idle());
    let selected = cx.run.selected.and_then(|agent| world.body(agent));
    widgets::bar(ui, "sandbox", |ui| view.controls(cx, ui, has_stand_ins));
    view.follow(cx, selected);
    if let Some(player) = &world.player {
        egui::Panel::bottom("player")
            .resizable(false)
            .show(ui, |ui| playing::status(cx, ui, world, player));
    }

    if view.shows_stand_ins && has_stand_ins {
        let panel = egui::Panel::bottom("stand-ins").frame(egui::Frame::NONE).resizable(true);
        panel
            .default_size(ui.available_height() * STAND_INS_SHARE)
            .show(ui, |ui| stand_ins::show(cx, ui, rehearsal, None, &mut view.is_for_one));
    }
    let scenario =
        cx.run.choice.scenario.as_ref().and_then(|path| cx.session.project().get::<Scenario>(path));
    let starts = scenario.into_iter().flat_map(|it| &it.agents).map(|it| it.at.at.into());
    let pan_buttons = [PointerButton::Middle, PointerButton::Primary];
    let pan_buttons = &pan_buttons[..if world.player.is_some() { 1 } else { 2 }];
    let viewport =
        view.camera.viewport(ui, "Sandbox map", picture::frame(&world.site, starts), pan_buttons);
    let scene = Scene {
        viewport: &viewport,
        rehearsal,
        world,
        selected,
        trainee: selected.filter(|_| view.is_a_trainees),
    };
    view.paint(&scene);
    let heat = coverage::paint_heat_map(cx, &viewport);
    match &world.player {
        Some(player) => {
            playing::read_controls(cx, ui, &scene, player);
            view.camera.keep_in_view(&viewport, world.bodies[player.body].position.at());
        }
        None => director_menu::map(cx, ui, &scene),
    }
    let ghost = debugger.ghost().filter(|_| scene.trainee.is_none());
    if let Some(earlier) = ghost.and_then(|ghost| ghost.rehearsal().world.downcast()) {
        ghosts::show(&scene, earlier);
    }
    bodies::show(cx, ui, &scene);
    effects::in_the_air(&scene);
    let paces = MapStyle::PACES.into_iter().filter(|_| view.shows_routes);
    viewport.key(paces.chain(MapStyle::CELLS[1..].iter().copied().filter(|_| view.shows_exposure)));
    view.camera.buttons(ui, &viewport, world.site.map.top_floor());
    message(cx, &scene, heat);
    *cx.states.get_mut::<SandboxView>() = view;
}

impl SandboxView {
    fn controls(&mut self, cx: &mut Cx, ui: &mut Ui, has_stand_ins: bool) {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 6.0;
        for (name, help, is_on) in [
            ("Sight", "What the selected agent can see", &mut self.shows_sight),
            ("Sound", "Noises, and where the selected agent placed them", &mut self.shows_sound),
            (
                "Exposure",
                "Where the selected agent's enemies could see it",
                &mut self.shows_exposure,
            ),
            ("Routes", "Where each agent is going", &mut self.shows_routes),
            ("Trainee", "Show only what the selected agent senses", &mut self.is_a_trainees),
        ] {
            widgets::toggle(ui, name, help, *is_on, || *is_on ^= true);
        }
        if has_stand_ins {
            let help = "The stand-ins' values, and the controls for your hand";
            widgets::toggle(ui, "Stand-ins", help, self.shows_stand_ins, || {
                self.shows_stand_ins ^= true
            });
        }
        ui.add_space(6.0);
        commands::TAKE_OVER.button(
            cx,
            ui,
            egui::Button::new(if cx.run.has_a_player() { "Hand back" } else { "Take over" }),
        );
    }

    fn follow(&mut self, cx: &Cx, selected: Option<&Body>) {
        if self.scenario != cx.run.choice.scenario {
            (self.scenario, self.camera, self.followed) =
                (cx.run.choice.scenario.clone(), Camera::default(), None);
        }
        let now = selected.map(|it| (it.agent, it.position.floor));
        if let Some((_, floor)) = now.filter(|_| now != self.followed) {
            self.camera.floor = floor;
        }
        self.followed = now;
    }

    fn paint(&mut self, scene: &Scene) {
        let (viewport, site) = (scene.viewport, &scene.world.site);
        let (ground, fixtures) = self.camera.scenery(site);
        viewport.paint(ground);
        layers::darkness(scene);
        if self.shows_exposure {
            self.exposure.paint(scene);
        }
        if self.shows_sight || self.is_a_trainees {
            layers::sight(scene);
        }
        layers::beyond_the_edges(scene);
        viewport.paint(fixtures);
        viewport.paint(&picture::doors(site, viewport.floor, |door| scene.door_state(door)));
        if scene.trainee.is_none() {
            let mut markers = picture::markers(site, viewport.floor);
            for mark in markers.iter_mut().filter(|_| viewport.points(1.0) < LEAST_SCALE_FOR_NAMES)
            {
                if let picture::Mark::Pin(_, name, _) = mark {
                    name.clear();
                }
            }
            viewport.paint(&markers);
        }
        if self.shows_routes {
            layers::routes(scene);
        }
        if self.shows_sound || self.is_a_trainees {
            layers::sound(scene);
        }
        effects::on_the_ground(scene);
    }
}

fn message(cx: &Cx, Scene { viewport, rehearsal, .. }: &Scene, otherwise: Option<String>) {
    match state_of_the_run(cx, rehearsal) {
        Some((text, colour)) => viewport.message(&widgets::sentence(&text), colour),
        None => otherwise.into_iter().for_each(|it| viewport.message(&it, cx.theme.number)),
    }
}

fn state_of_the_run(cx: &Cx, rehearsal: &Rehearsal) -> Option<(String, Color32)> {
    if rehearsal.world.is_recorded() {
        return Some(match rehearsal.divergence() {
            Some(divergence) => {
                (format!("The run has left the trace: {divergence}."), cx.theme.warning)
            }
            None => ("Every answer is the one that the game gave.".to_owned(), cx.theme.accent),
        });
    }
    Some(match (rehearsal.stops.first(), rehearsal.outcome()) {
        _ if cx.run.needs_reset => (
            "The map, scenario or people were edited. Reset to run that.".to_owned(),
            cx.theme.warning,
        ),
        (Some(stop), _) => {
            (format!("An error has stopped {}: {}.", stop.agent, stop.fault), cx.theme.warning)
        }
        (_, Some(outcome)) if !outcome.is_empty() => (outcome.to_owned(), cx.theme.text),
        _ if cx.run.debugger().is_some_and(|it| it.is_replaying()) => {
            ("Replaying your inputs".to_owned(), cx.theme.accent)
        }
        _ => return None,
    })
}
