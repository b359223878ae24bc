//! The agents as they were at this time in the earlier run, where they differ.

use egui::{Shape, Stroke};
use sandtable_sandbox::Sandbox;
use sandtable_site::Planar;

use super::scene::Scene;
use crate::ui::widgets::viewport::Side;
use egui::Rect;

/// Nearer than this, a ghost would only blur its agent.
const LEAST_DISTANCE_M: f64 = 0.3;

pub fn show(&Scene { viewport, world, selected, .. }: &Scene, earlier: &Sandbox) {
    let colour = viewport.theme.text.gamma_multiply(0.8);
    for ghost in earlier.bodies.iter().filter(|it| it.position.floor == viewport.floor) {
        let (at, body) = (viewport.at(ghost.position.at()), world.body(ghost.agent));
        let is_apart = body.is_none_or(|it| {
            it.position.floor != ghost.position.floor
                || it.position.distance_to(ghost.position) > LEAST_DISTANCE_M
        });
        if !is_apart
            && body.is_some_and(|it| {
                (it.condition(), it.posture) == (ghost.condition(), ghost.posture)
            })
        {
            continue;
        }
        let radius = viewport.points(0.25).clamp(4.5, 13.0) + if is_apart { 0.0 } else { 3.0 };
        viewport.painter.circle(at, radius, colour.gamma_multiply(0.25), (1.2, colour));
        if let Some(body) = body.filter(|it| is_apart && it.position.floor == viewport.floor) {
            let ends = [at, viewport.at(body.position.at())];
            viewport.painter.extend(Shape::dashed_line(
                &ends,
                Stroke::new(1.0, colour.gamma_multiply(0.6)),
                3.0,
                4.0,
            ));
        }
        if selected.is_some_and(|it| it.agent == ghost.agent) {
            let text = match ghost.condition() {
                state if state.is_out() => format!("earlier: {}", state.word()),
                _ => format!("earlier: {}", ghost.posture),
            };
            viewport.name(&text, Rect::from_pos(at).expand(radius + 2.0), Side::Below);
        }
    }
}
