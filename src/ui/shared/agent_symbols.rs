//! How an agent is drawn on a map, and what it is said to do and hear.

use egui::{Pos2, Rect, Shape, Stroke, StrokeKind, Vec2};
use sandtable_model::expression::last_called_name;
use sandtable_model::scenario::Sound;
use sandtable_model::{Choices, Participant, Scenario};
use sandtable_planner::Posture;
use sandtable_rehearsal::{Condition, Rehearsal};
use sandtable_runtime::AgentId;

use crate::ui::widgets::viewport::MapViewport;

/// The action that it is at, without its arguments, or else the behavior.
pub fn doing(rehearsal: &Rehearsal, id: AgentId) -> String {
    let (world, agent) = (&rehearsal.world, rehearsal.runtime.agent(id));
    let body = world.body_view(id);
    if let Some(body) = body.filter(|body| body.condition.is_out()) {
        return body.condition.word().to_owned();
    }
    let top = agent.and_then(|agent| agent.stacks().next()?.next_back());
    let is_played = world.played_agent() == Some(id);
    let doing = match top {
        _ if is_played => "played by you".to_owned(),
        None if agent.is_some_and(|agent| agent.fault().is_some()) => {
            "stopped by an error".to_owned()
        }
        None => "finished".to_owned(),
        Some(frame) => last_called_name(frame.label())
            .filter(|name| !["None", "Wait"].contains(&name.as_str()))
            .unwrap_or_else(|| frame.site().behavior.to_owned()),
    };
    if body.is_some_and(|it| it.is_stunned) { format!("{doing}, stunned") } else { doing }
}

/// Sides differ in shape as well as in colour. Gives the room that the figure takes.
pub fn figure(
    viewport: &MapViewport,
    at: Pos2,
    side: Option<usize>,
    facing: f64,
    posture: Posture,
    condition: Condition,
) -> Rect {
    let (painter, theme) = (&viewport.painter, viewport.theme);
    let full = viewport.points(0.25).clamp(4.5, 13.0);
    let radius = if posture == Posture::Standing { full } else { full * 0.72 };
    let (area, ahead) =
        (Rect::from_center_size(at, Vec2::splat(2.0 * radius)), Vec2::angled(-facing as f32));
    let colour = side.map_or(theme.weak_text, |side| theme.sides[side % theme.sides.len()]);
    let rounding = if side.is_none_or(|it| it % 2 == 0) { radius } else { radius / 3.0 };
    match (condition, posture) {
        (Condition::Down, _) => {
            painter.line_segment([area.min, area.max], (3.0, colour));
            painter.line_segment([area.left_bottom(), area.right_top()], (3.0, colour));
        }
        (Condition::Surrendered, _) => {
            _ = painter.rect_stroke(area, rounding, (2.5, colour), StrokeKind::Inside)
        }
        _ => {
            if posture == Posture::Prone {
                painter.line_segment(
                    [at, at - ahead * full * 2.6],
                    (radius * 1.3, colour.gamma_multiply(0.75)),
                );
            } else if posture == Posture::Crouching {
                painter.rect_stroke(
                    area.expand(2.0),
                    rounding + 2.0,
                    (1.0, colour),
                    StrokeKind::Outside,
                );
            }
            painter.rect_filled(area, rounding, colour);
            painter.line_segment(
                [at, at + ahead * full * if side.is_some() { 2.0 } else { 1.2 }],
                (full / 4.0 + 0.5, theme.text),
            );
        }
    }
    Rect::from_center_size(at, Vec2::splat(2.0 * full))
}

/// What a vehicle has round its figure.
pub fn hull(viewport: &MapViewport, at: Pos2, side: Option<usize>, facing: f64) {
    let sides = &viewport.theme.sides;
    let colour = side.map_or(viewport.theme.weak_text, |side| sides[side % sides.len()]);
    let half_width = viewport.points(0.9).max(6.0);
    let (ahead, aside) = (
        Vec2::angled(-facing as f32) * half_width * 2.0,
        Vec2::angled(-facing as f32).rot90() * half_width,
    );
    let corners =
        vec![at + ahead + aside, at + ahead - aside, at - ahead - aside, at - ahead + aside];
    viewport.painter.add(Shape::convex_polygon(
        corners,
        colour.gamma_multiply(0.3),
        Stroke::new(1.2, colour),
    ));
}

/// Sides are numbered as they first come in a scenario. Civilians have no number.
pub fn side_number(scenario: Option<&Scenario>, role: &Participant) -> Option<usize> {
    let mut sides: Vec<&str> = Vec::new();
    for other in scenario.iter().flat_map(|it| &it.agents).filter(|it| !it.civilian) {
        sides.extend((!sides.contains(&other.side.as_str())).then_some(other.side.as_str()));
    }
    // A side that is called by a colour should have that colour.
    let named = ["blue", "red", "green", "purple"]
        .iter()
        .position(|it| it.eq_ignore_ascii_case(&role.side));
    (!role.civilian).then(|| named.or(sides.iter().position(|it| *it == role.side)).unwrap_or(0))
}

pub fn sound_word(sound: Sound) -> String {
    if sound == Sound::DoorNoise { "door".to_owned() } else { sound.name().to_lowercase() }
}
