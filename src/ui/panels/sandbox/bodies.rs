//! The agents: their side, facing, posture and state, and what each is doing.

use egui::{Pos2, Rect, Shape, Stroke, Vec2, vec2};
use sandtable_planner::Position;
use sandtable_rehearsal::Condition;
use sandtable_sandbox::Body;
use sandtable_site::Planar;

use super::scene::Scene;
use crate::ui::shared::agent_symbols::{Figure, doing, hull};
use crate::ui::widgets::viewport::Side;

const MOST_LABELS: usize = 24;
/// With fewer points to a metre, others than the selected agent lose first their names, and then their labels.
const LEAST_SCALES: [f64; 2] = [7.0, 2.0];
/// How long someone out of sight stays in a trainee's picture.
const REMEMBERED_S: f64 = 10.0;

/// A body on the screen, with the room of its figure and of its label.
pub struct Shown<'a> {
    pub body: &'a Body,
    pub area: Rect,
    pub label: Option<Rect>,
}

/// Paints the figures, and gives those in view, the selected one first.
pub fn figures<'a>(scene: &Scene<'a>) -> Vec<Shown<'a>> {
    let Scene { viewport, world, .. } = *scene;
    let is_here = |position: Position| {
        position.floor == viewport.floor && viewport.rect().contains(viewport.at(position.at()))
    };
    let mut shown = Vec::new();
    for (index, body) in world.bodies.iter().enumerate() {
        let at = scene.at(body);
        if scene.shows(index) && is_here(body.position) {
            let (side, facing, posture) = (scene.side_of(body), body.facing, body.posture);
            if body.role.vehicle {
                hull(viewport, at, side, facing);
            }
            let figure = Figure {
                side,
                facing,
                posture,
                condition: body.condition(),
                is_armed: body.arms.in_hand().is_some(),
            };
            let area = figure.paint(viewport, at);
            viewport.reserve(area);
            badges(scene, body, area, is_selected(scene, body));
            shown.push(Shown { body, area, label: None });
        } else if scene.shows(index) {
            viewport.painter.circle_stroke(
                at,
                4.0,
                (1.0, viewport.theme.weak_text.gamma_multiply(0.6)),
            );
        } else if let Some(contact) = scene.trainee.and_then(|me| me.memory.contacts.get(&index)) {
            let freshness = 1.0 - world.seconds_since(contact.tick) / REMEMBERED_S;
            if freshness > 0.0 && is_here(contact.position) {
                let colour =
                    viewport.theme.side(scene.side_of(body)).gamma_multiply(freshness as f32);
                viewport.painter.circle_stroke(
                    viewport.at(contact.position.at()),
                    7.0,
                    (1.5, colour),
                );
            }
        }
    }
    shown.sort_by_key(|it| {
        (!is_selected(scene, it.body), it.body.role.civilian, it.body.condition().is_out())
    });
    shown
}

fn is_selected(scene: &Scene, body: &Body) -> bool {
    scene.selected.is_some_and(|selected| selected.agent == body.agent)
}

/// Gives each its name and what it is doing, as far as there is room. A civilian's name is left to its tooltip.
pub fn labels(scene: &Scene, shown: &mut [Shown]) {
    let viewport = scene.viewport;
    viewport.reserve(viewport.rect().with_min_y(viewport.rect().bottom() - 26.0));
    for Shown { body, area, label } in shown.iter_mut().take(MOST_LABELS) {
        let is_selected = is_selected(scene, body);
        let [has_a_name, has_a_label] =
            LEAST_SCALES.map(|least| is_selected || viewport.scale >= least);
        let is_known = scene.trainee.is_none() || is_selected;
        let (title, colour) = doing(scene.debugger, body.agent, viewport.theme);
        let name = if !is_known || is_selected || (has_a_name && !body.role.civilian) {
            &body.name
        } else {
            ""
        };
        let words = [
            (name, viewport.theme.text),
            (if is_known && title != name { &title } else { "" }, colour),
        ];
        if has_a_label && (has_a_name || !body.role.civilian) {
            *label = viewport.label(&words, area.expand(6.0), Side::Below, is_selected);
        }
    }
}

fn badges(Scene { viewport, world, .. }: &Scene, body: &Body, area: Rect, is_selected: bool) {
    let (painter, theme) = (&viewport.painter, viewport.theme);
    if is_selected {
        painter.circle_stroke(area.center(), area.width() * 0.62 + 3.0, (1.8, theme.text));
    }
    if body.condition() == Condition::Wounded {
        let bar = Rect::from_center_size(area.center_top() - vec2(0.0, 10.0), vec2(24.0, 3.0));
        painter.rect_filled(bar, 1, theme.control_hovered);
        painter.rect_filled(
            bar.with_max_x(
                bar.left() + bar.width() * (body.health / world.numbers.full_health) as f32,
            ),
            1,
            theme.good,
        );
    }
    if world.is_stunned(body) && body.is_alive() {
        let ring: Vec<Pos2> = (0..=16_u8)
            .map(|it| {
                area.center()
                    + Vec2::angled(f32::from(it) * std::f32::consts::TAU / 16.0)
                        * (area.width() * 0.7 + 7.0)
            })
            .collect();
        painter.extend(Shape::dashed_line(&ring, Stroke::new(1.5, theme.text), 2.0, 4.0));
    }
}
