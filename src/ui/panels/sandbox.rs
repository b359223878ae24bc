//! The sandbox panel: the run from above. The author watches it, directs it, or plays in it.

mod animation;
mod bodies;
mod director_menu;
mod effects;
mod framing;
mod ghosts;
mod layers;
mod light;
mod manual_inputs;
mod painter;
mod playing;
mod reported;
mod scene;
mod stand_ins;

pub use animation::Animation;
use egui::{Color32, PointerButton, Ui};
use egui_phosphor::regular as icons;
use framing::{Framer, Framing};
use painter::Painter;
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::AgentId;
use sandtable_sandbox::{Body, Sandbox};
use sandtable_site::Planar;
use scene::Scene;

use crate::ui::shared::context::Cx;
use crate::ui::shared::{commands, coverage};
use crate::ui::widgets::{self, Help};

/// The share of the panel's height that stand-ins get under a map.
const STAND_INS_SHARE: f32 = 0.4;

#[derive(Default)]
pub struct SandboxView {
    painter: Painter,
    framer: Framer,
    reported: reported::Reported,
    hides_stand_ins: bool,
    /// Whether a predicate is set by hand for the selected agent alone.
    is_for_one: bool,
    /// The selected agent and its floor when last looked at, so that the view follows it up and down.
    followed: Option<(AgentId, u8)>,
    scenario: Option<String>,
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some(playback) = cx.run.worker.view() else {
        return widgets::padded_hint(ui, &widgets::sentence(&cx.run.failure));
    };
    let (debugger, rehearsal) = (&playback.debugger, playback.debugger.rehearsal());
    let mut view = std::mem::take(cx.states.get_mut::<SandboxView>());
    let Some(world) = rehearsal.world.shown().downcast::<Sandbox>() else {
        let (places, banner) = (rehearsal.world.reported_places(), state_of_the_run(cx, rehearsal));
        match places.is_empty() {
            true => stand_ins::show(cx, ui, rehearsal, banner, &mut view.is_for_one),
            false => view.reported.show(cx, ui, debugger, &places, banner),
        }
        *cx.states.get_mut::<SandboxView>() = view;
        return;
    };
    let has_stand_ins = rehearsal.stand_in_host().is_some_and(|host| !host.is_idle());
    let (selected, whole) =
        (cx.run.selected.and_then(|agent| world.body(agent)), framing::whole(world));
    view.follow(cx, selected);
    let is_a_lesson = cx.lesson().is_some();
    if is_a_lesson {
        (view.painter.layers.trainee, view.hides_stand_ins, view.framer.chosen) =
            (true, true, Some(Framing::Agent));
    } else {
        widgets::bar(ui, "sandbox", |ui| {
            view.controls(cx, ui, world, has_stand_ins, view.framer.framing(whole))
        });
    }
    let player = world.player.as_ref().filter(|_| !debugger.is_shown_as_recorded());
    if let Some(player) = player {
        egui::Panel::bottom("player")
            .resizable(false)
            .show(ui, |ui| playing::status(cx, ui, world, player));
    }
    if !view.hides_stand_ins && has_stand_ins {
        let panel = egui::Panel::bottom("stand-ins").frame(egui::Frame::NONE).resizable(true);
        panel
            .default_size(ui.available_height() * STAND_INS_SHARE)
            .show(ui, |ui| stand_ins::show(cx, ui, rehearsal, None, &mut view.is_for_one));
    }

    let lag = if playback.is_playing { 1.0 - playback.ticks_owed.min(1.0) } else { 0.0 };
    let centre = selected.map(|body| (body, world.position_before(body, lag)));
    let (frame, is_moving) =
        view.framer.next(world, whole, centre, ui.input(|input| input.stable_dt).into());
    if is_moving {
        ui.ctx().request_repaint();
    }
    if let Some((_, at)) = centre.filter(|_| view.framer.chosen == Some(Framing::Agent)) {
        view.painter.camera.centre_on(at);
    }
    let pan_buttons = [PointerButton::Middle, PointerButton::Primary];
    let pan_buttons = &pan_buttons[..if player.is_some() { 1 } else { 2 }];
    let viewport = &view.painter.camera.viewport(ui, "Sandbox map", frame, pan_buttons);
    let trainee = selected.filter(|_| view.painter.layers.trainee);
    let scene = &Scene { viewport, debugger, world, selected, trainee, lag };
    view.painter.map(scene, &cx.view.landmarks.shown);
    let heat = coverage::paint_heat_map(cx, viewport);
    let shown = view.painter.agents(scene);
    if let Some(player) = player {
        playing::read_controls(cx, ui, scene, player);
        view.painter.camera.keep_in_view(viewport, world.bodies[player.body].position.at());
    } else if !is_a_lesson {
        director_menu::map(cx, ui, scene);
        director_menu::agents(cx, ui, scene, &shown);
    }
    view.painter.camera.buttons(ui, viewport, world.site.map.top_floor());
    message(cx, scene, heat);
    *cx.states.get_mut::<SandboxView>() = view;
}

impl SandboxView {
    fn controls(
        &mut self,
        cx: &mut Cx,
        ui: &mut Ui,
        world: &Sandbox,
        has_stand_ins: bool,
        framing: Framing,
    ) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let layers = &mut self.painter.layers;
        let light = world.is_night.then_some((
            "Light",
            "The darkness, and what the lamps shine on",
            &mut layers.light,
        ));
        let common = [
            ("Sight", "What the selected agent can see", &mut layers.sight),
            ("Sound", "Noises, and where the selected agent placed them", &mut layers.sound),
            ("Routes", "Where each agent is going, and at what pace", &mut layers.routes),
        ];
        for (name, help, is_on) in common.into_iter().chain(light) {
            widgets::toggle(ui, name, help, *is_on, || *is_on ^= true);
        }
        egui::Popup::menu(&widgets::icon_button(ui, icons::STACK, "More layers")).show(|ui| {
            for (name, help, is_on) in [
                (
                    "Sight of the whole side",
                    "What each of the selected agent's side can see",
                    &mut layers.side,
                ),
                (
                    "Markers",
                    "Markers, patrol routes, lamps, and the names of things",
                    &mut layers.markers,
                ),
                (
                    "Exposure",
                    "Where the selected agent's enemies could see it",
                    &mut layers.exposure,
                ),
                ("Trainee", "Show only what the selected agent senses", &mut layers.trainee),
            ] {
                ui.checkbox(is_on, name).help(help);
            }
        });
        let texts = ["View of the map", "What the view keeps in sight"];
        if let Some(index) = widgets::choose_with_help(
            ui,
            texts,
            140.0,
            Framing::NAMES[framing as usize],
            &Framing::NAMES,
        ) {
            self.framer.chosen = Some(Framing::ALL[index]);
            self.painter.camera.fit();
        }
        if has_stand_ins {
            let help = "The stand-ins' values, and the controls for your hand";
            widgets::toggle(ui, "Stand-ins", help, !self.hides_stand_ins, || {
                self.hides_stand_ins ^= true
            });
        }
        commands::TAKE_OVER.button(
            cx,
            ui,
            egui::Button::new(if cx.run.has_a_player() { "Hand back" } else { "Take over" }),
        );
    }

    fn follow(&mut self, cx: &Cx, selected: Option<&Body>) {
        if self.scenario != cx.run.choice.scenario {
            self.scenario.clone_from(&cx.run.choice.scenario);
            (self.painter.camera, self.framer, self.followed) = Default::default();
        }
        let now = selected.map(|it| (it.agent, it.position.floor));
        if let Some((_, floor)) = now.filter(|_| now != self.followed) {
            self.painter.camera.floor = floor;
        }
        self.followed = now;
    }
}

fn message(cx: &Cx, Scene { viewport, debugger, .. }: &Scene, otherwise: Option<String>) {
    match state_of_the_run(cx, debugger.rehearsal()) {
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
            None if let Some(game) = cx.run.game().filter(|game| game.has_begun()) => match &game
                .obstacle
            {
                Some(obstacle) => {
                    (format!("The edit is not in the game, as {obstacle}."), cx.theme.warning)
                }
                None if game.is_held() => {
                    ("The game's agents are held until you press Run.".to_owned(), cx.theme.live)
                }
                None => ("Live: your edits go into the game.".to_owned(), cx.theme.good),
            },
            None if rehearsal.world.recorded_world().is_some() => (
                "Shown as it was recorded. Reset plays the scenario anew.".to_owned(),
                cx.theme.accent,
            ),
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
