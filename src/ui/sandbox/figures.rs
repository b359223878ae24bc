//! The agents: their side, facing, posture and state, and what each is doing.

use egui::{Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use sandtable_model::{Participant, Scenario};
use sandtable_planner::{Position, Posture};
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::AgentId;
use sandtable_sandbox::{Body, Condition, Planar, Sandbox};

use super::{Scene, directing};
use crate::ui::context::{Cx, Request};
use crate::ui::run::Control;
use crate::ui::viewport::{MapViewport, Side};

/// With more in view, only the selected one has a caption.
const MOST_CAPTIONS: usize = 12;
/// How long someone out of sight stays in a trainee's picture.
const REMEMBERED_S: f64 = 10.0;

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

pub fn show(cx: &mut Cx, ui: &mut Ui, scene: &Scene) {
    let Scene { viewport, world, .. } = *scene;
    let scenario =
        cx.run.scenario.as_ref().and_then(|path| cx.session.project().get::<Scenario>(path));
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
        directing::agent(cx, scene, body, &response);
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

/// The action that it is at, without its arguments, or else the behavior.
pub fn doing(rehearsal: &Rehearsal<Sandbox>, id: AgentId) -> String {
    let (world, agent) = (&rehearsal.world, rehearsal.runtime.agent(id));
    let body = world.body(id);
    if let Some(state) = body.map(Body::condition).filter(|it| it.is_out()) {
        return state.word().to_owned();
    }
    let top = agent.and_then(|agent| agent.stacks().next()?.next_back());
    let is_played = world.player.as_ref().is_some_and(|it| world.bodies[it.body].agent == id);
    let doing = match top {
        _ if is_played => "played by you".to_owned(),
        None if agent.is_some_and(|agent| agent.fault().is_some()) => {
            "stopped by an error".to_owned()
        }
        None => "finished".to_owned(),
        Some(frame) => {
            let action = frame
                .label()
                .split_once('(')
                .map(|it| it.0)
                .filter(|it| it.chars().all(char::is_alphanumeric));
            action
                .filter(|it| !["", "None", "Wait"].contains(it))
                .unwrap_or(frame.site().behavior)
                .to_owned()
        }
    };
    if body.is_some_and(|it| world.is_stunned(it)) { format!("{doing}, stunned") } else { doing }
}
