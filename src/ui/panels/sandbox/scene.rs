//! One frame's picture of a run. It needs no panel, so that an animated picture can be drawn from it too.

use egui::Pos2;
use glam::DVec2;
use sandtable_debugger::Debugger;
use sandtable_model::Scenario;
use sandtable_planner::{DoorState, Position, Posture};
use sandtable_sandbox::{Body, Sandbox};

use crate::ui::shared::agent_symbols::side_number;
use crate::ui::widgets::viewport::MapViewport;

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub viewport: &'a MapViewport,
    pub debugger: &'a Debugger,
    pub world: &'a Sandbox,
    pub selected: Option<&'a Body>,
    /// Whose senses the picture is limited to.
    pub trainee: Option<&'a Body>,
    /// How far the picture is behind the last tick, in ticks, so that movement is smooth between two.
    pub lag: f64,
}

impl Scene<'_> {
    /// Whether the picture may show a body as it really is.
    pub fn shows(&self, body: usize) -> bool {
        self.trainee
            .is_none_or(|me| me.agent == self.world.bodies[body].agent || me.memory.sees(body))
    }

    pub fn shows_place(&self, position: Position) -> bool {
        let is_noticed = |me| self.world.sight(me, position.eyes(Posture::Standing)).is_ok();
        position.floor == self.viewport.floor && self.trainee.is_none_or(is_noticed)
    }

    pub fn door_state(&self, door: usize) -> DoorState {
        let world = self.world;
        self.trainee
            .map_or(world.site.terrain.door_states()[door], |me| world.believed_state(me, door))
    }

    pub fn place_of(&self, body: &Body) -> DVec2 {
        self.world.position_before(body, self.lag)
    }

    pub fn at(&self, body: &Body) -> Pos2 {
        self.viewport.at(self.place_of(body))
    }

    /// The seconds from a tick to the moment that is shown.
    pub fn age_s(&self, tick: u64) -> f64 {
        (self.world.seconds_since(tick) - self.lag * self.debugger.rehearsal().seconds_at(1))
            .max(0.0)
    }

    pub fn side_of(&self, body: &Body) -> Option<usize> {
        side_number(
            self.debugger.project().get::<Scenario>(&self.debugger.setup().scenario),
            &body.role,
        )
    }
}
