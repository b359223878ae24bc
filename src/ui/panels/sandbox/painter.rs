//! Paints a scene's layers in their order.

use sandtable_rehearsal::Landmark;
use sandtable_sandbox::{Body, TaskState};

use super::bodies::{self, Shown};
use super::layers::{self, Exposure};
use super::scene::Scene;
use super::{effects, ghosts, light};
use crate::picture::{self, MapStyle};
use crate::ui::widgets::viewport::Camera;

/// How long a door takes to swing.
const SWING_S: f32 = 0.25;

/// Which layers are on.
#[derive(Clone, Copy)]
pub struct Layers {
    pub sight: bool,
    /// Whether sight is that of the selected agent's whole side.
    pub side: bool,
    pub sound: bool,
    pub routes: bool,
    pub light: bool,
    pub markers: bool,
    pub exposure: bool,
    /// Whether it shows only what the selected agent senses.
    pub trainee: bool,
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            sight: true,
            side: false,
            sound: true,
            routes: true,
            light: true,
            markers: false,
            exposure: false,
            trainee: false,
        }
    }
}

#[derive(Default)]
pub struct Painter {
    pub layers: Layers,
    pub camera: Camera,
    exposure: Exposure,
    /// The paces of the routes that were painted last.
    paces: Vec<MapStyle>,
}

impl Painter {
    /// All that lies under the figures.
    pub fn map(&mut self, scene: &Scene, landmarks: &[Landmark]) {
        let (viewport, site, on) = (scene.viewport, &scene.world.site, self.layers);
        let (ground, fixtures) = self.camera.scenery(site);
        viewport.paint(ground);
        light::darkness(scene, on.light);
        if on.light {
            light::lamps(scene);
        }
        if on.exposure {
            self.exposure.paint(scene);
        }
        if on.sight || on.side || on.trainee {
            light::sight(scene, on.side);
        }
        layers::beyond_the_edges(scene);
        layers::landmarks(scene, landmarks);
        viewport.paint(fixtures);
        let response = &viewport.response;
        let swing = |door, is_open| {
            response.ctx.animate_bool_with_time(response.id.with(door), is_open, SWING_S).into()
        };
        viewport.paint(&picture::doors(
            site,
            viewport.floor,
            |door| scene.door_state(door),
            Some(&swing),
        ));
        if on.markers && scene.trainee.is_none() {
            viewport.paint(&picture::markers(site, viewport.floor));
        }
        let has_tasks = |body: &&Body| on.routes && body.progress.state != TaskState::AllReported;
        if let Some(Body { position, orders, progress, .. }) = scene.selected.filter(has_tasks) {
            viewport.paint(&picture::tasks(
                site,
                *position,
                orders,
                (progress.index, progress.place),
                viewport.floor,
            ));
        }
        self.paces = if on.routes { layers::routes(scene) } else { Vec::new() };
        if on.sound || on.trainee {
            layers::sound(scene);
        }
        effects::on_the_ground(scene);
    }

    /// The figures, and all that lies over them. Gives those in view.
    pub fn agents<'a>(&self, scene: &Scene<'a>) -> Vec<Shown<'a>> {
        let ghost = scene.debugger.ghost().filter(|_| scene.trainee.is_none());
        if let Some(earlier) = ghost.and_then(|ghost| ghost.rehearsal().world.downcast()) {
            ghosts::show(scene, earlier);
        }
        let mut shown = bodies::figures(scene);
        effects::fittings(scene, self.layers.markers);
        effects::in_the_air(scene);
        bodies::labels(scene, &mut shown);
        effects::speech(scene);
        effects::deliveries(scene);
        let paces = MapStyle::GAITS.into_iter().filter(|(style, _)| self.paces.contains(style));
        scene.viewport.key(
            paces.chain(MapStyle::CELLS[1..].iter().copied().filter(|_| self.layers.exposure)),
        );
        shown
    }
}
