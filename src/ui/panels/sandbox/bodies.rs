//! The agents: their side, facing, posture and state, and what each is doing.

use egui::{Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use sandtable_model::Scenario;
use sandtable_planner::Position;
use sandtable_rehearsal::Condition;
use sandtable_sandbox::Body;
use sandtable_site::Planar;

use super::{Scene, director_menu};
use crate::ui::shared::agent_symbols::{doing, figure, hull, side_number};
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::run::Control;
use crate::ui::widgets::viewport::Side;

/// With more in view, only the selected one has a caption.
const MOST_CAPTIONS: usize = 12;
/// How long someone out of sight stays in a trainee's picture.
const REMEMBERED_S: f64 = 10.0;

pub fn show(cx: &mut Cx, ui: &mut Ui, scene: &Scene) {
    let Scene { viewport, world, .. } = *scene;
    let scenario =
        cx.run.choice.scenario.as_ref().and_then(|path| cx.session.project().get::<Scenario>(path));
    let is_here = |position: Position| {
        position.floor == viewport.floor && viewport.rect().contains(viewport.at(position.at()))
    };
    let mut shown = Vec::new();
    for (index, body) in world.bodies.iter().enumerate() {
        let (side, at) = (side_number(scenario, &body.role), viewport.at(body.position.at()));
        if scene.shows(index) && is_here(body.position) {
            if body.role.vehicle {
                hull(viewport, at, side, body.facing);
            }
            shown.push((
                body,
                figure(viewport, at, side, body.facing, body.posture, body.condition()),
            ));
        } else if scene.shows(index) {
            viewport.painter.circle_stroke(at, 4.0, (1.0, cx.theme.weak_text.gamma_multiply(0.6)));
        } else if let Some(contact) = scene.trainee.and_then(|me| me.memory.contacts.get(&index)) {
            let freshness = 1.0 - world.seconds_since(contact.tick) / REMEMBERED_S;
            let colour = cx.theme.sides[side.unwrap_or(0) % cx.theme.sides.len()];
            if freshness > 0.0 && is_here(contact.position) {
                viewport.painter.circle_stroke(
                    viewport.at(contact.position.at()),
                    7.0,
                    (1.5, colour.gamma_multiply(freshness as f32)),
                );
            }
        }
    }
    let mut taken: Vec<Rect> = shown.iter().map(|(_, area)| area.expand(4.0)).collect();
    let key = viewport.rect().with_min_y(viewport.rect().bottom() - 28.0);
    taken.push(key);
    shown.sort_by_key(|(body, _)| cx.run.selected != Some(body.agent));
    for (body, area) in &shown {
        let is_selected = cx.run.selected == Some(body.agent);
        badges(scene, body, *area, is_selected);
        let mut caption = Rect::NOTHING;
        if is_selected || shown.len() <= MOST_CAPTIONS {
            let is_known = scene.trainee.is_none_or(|me| me.agent == body.agent);
            let text = if is_known {
                format!("{}\n{}", body.name, doing(scene.rehearsal, body.agent))
            } else {
                body.name.clone()
            };
            let room = area.expand(8.0);
            caption = viewport.name_clear_of(&text, room, Side::Below, &taken, is_selected);
            taken.push(caption);
        }
        if world.player.is_some() {
            continue;
        }
        let response =
            ui.interact(area.expand(5.0), ui.id().with(body.agent.0), Sense::click_and_drag());
        response.widget_info(|| {
            WidgetInfo::selected(
                WidgetType::Button,
                true,
                is_selected,
                format!("Agent {}", body.name),
            )
        });
        director_menu::agent(cx, scene, body, &response);
        let is_on_caption =
            viewport.response.interact_pointer_pos().is_some_and(|it| caption.contains(it));
        let response = response
            .on_hover_cursor(egui::CursorIcon::PointingHand)
            .on_hover_ui(|ui| _ = ui.label(facts(body)));
        if response.clicked() || (viewport.response.clicked() && is_on_caption) {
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

fn badges(Scene { viewport, world, .. }: &Scene, body: &Body, area: Rect, is_selected: bool) {
    let (painter, theme) = (&viewport.painter, viewport.theme);
    if is_selected {
        painter.circle_stroke(area.center(), area.width() * 0.7 + 3.0, (2.0, theme.live));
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
