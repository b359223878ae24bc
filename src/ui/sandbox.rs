//! The sandbox panel: the map from above, with its agents. A click selects one.

use egui::text::LayoutJob;
use egui::{
    Align, Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, WidgetType, pos2, vec2,
};
use glam::DVec2;
use sandtable_model::Scenario;
use sandtable_rehearsal::Rehearsal;
use sandtable_sandbox::{BODY_RADIUS_M, Body, Condition, HALF_VIEW_RADIANS, Sandbox, Segment};

use super::context::{Cx, Request};
use super::run::Control;
use super::theme::Theme;
use super::widgets;

const MARGIN_M: f32 = 0.9;
/// For a map with no walls to frame the view.
const OPEN_MARGIN_M: f32 = 5.0;

struct Map<'a> {
    painter: &'a Painter,
    theme: &'static Theme,
    /// Where the map's origin is on screen, and the points to a metre.
    origin: Pos2,
    scale: f32,
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let rehearsal = match &cx.run.rehearsal {
        Ok(rehearsal) => rehearsal,
        Err(reason) => {
            return drop(
                egui::Frame::NONE
                    .inner_margin(12)
                    .show(ui, |ui| widgets::hint(ui, &widgets::sentence(reason))),
            );
        }
    };
    let (screen, world) = (ui.max_rect(), &rehearsal.world);
    let bounds = bounds(cx, world);
    let scale = (screen.size() / bounds.size()).min_elem();
    let origin = screen.center() - vec2(bounds.center().x, -bounds.center().y) * scale;
    let map = Map { painter: ui.painter(), theme: cx.theme, origin, scale };
    map.painter.rect_filled(screen, 0, cx.theme.ground);
    map.ground(
        world,
        cx.run.selected.and_then(|agent| world.body(agent)).filter(|body| body.is_alive()),
        bounds.size().length(),
    );
    for shot in &world.shots {
        map.line(
            shot.line,
            1.2,
            if shot.has_hit { cx.theme.error } else { cx.theme.live.gamma_multiply(0.8) },
        );
    }

    let mut sides: Vec<&str> = Vec::new();
    let ground = &world.ground;
    let fixtures =
        ground.walls.iter().chain(&ground.cover).chain(ground.doors.iter().map(|door| &door.span));
    let fixtures: Vec<Rect> =
        fixtures.map(|it| Rect::from_two_pos(map.at(it.from), map.at(it.to)).expand(3.0)).collect();
    let mut taken: Vec<Rect> = world
        .bodies
        .iter()
        .map(|body| Rect::from_pos(map.at(body.position)).expand(10.0))
        .collect();
    for body in &world.bodies {
        sides.extend((!sides.contains(&body.side.as_str())).then_some(body.side.as_str()));
        let side = sides.iter().position(|side| *side == body.side).unwrap_or(0);
        let is_selected = cx.run.selected == Some(body.agent);
        let area = map.body(body, side, is_selected);
        let is_told =
            is_selected || matches!(body.condition(), Condition::Down | Condition::Surrendered);
        let caption = if is_told {
            format!("{}\n{}", body.name, doing(rehearsal, body))
        } else {
            body.name.clone()
        };
        taken.push(map.caption(area, &caption, &taken, &fixtures));
        let response = ui.interact(area.expand(5.0), ui.id().with(body.agent.0), Sense::click());
        response.widget_info(|| {
            WidgetInfo::selected(
                WidgetType::Button,
                true,
                is_selected,
                format!("Agent {}", body.name),
            )
        });
        let facts = format!(
            "{}, of side {}\nhealth {:.0}, {} rounds, {} spare",
            body.name, body.side, body.health, body.rounds, body.spare_magazines
        );
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(facts).clicked() {
            cx.ask(Request::Run(Control::Select(body.agent)));
        }
    }
    map.scale_bar(screen);
    let stop = rehearsal
        .stops
        .first()
        .map(|it| widgets::sentence(&format!("an error has stopped {}: {}.", it.agent, it.fault)));
    let edited = cx
        .run
        .is_stale(cx.session)
        .then(|| "Edited since this run began. Reset to run the changes.".to_owned());
    if let Some(text) = edited.or(stop) {
        let galley = map.painter.layout(
            text,
            FontId::proportional(12.0),
            cx.theme.warning,
            screen.width() - 24.0,
        );
        let rect =
            Align2::CENTER_TOP.anchor_size(screen.center_top() + vec2(0.0, 4.0), galley.size());
        map.painter.rect_filled(rect.expand(3.0), 4, cx.theme.panel);
        map.painter.galley(rect.min, galley, cx.theme.warning);
    }
}

/// In metres. It takes in where the agents started, so that the view does not shift as they leave.
fn bounds(cx: &Cx, world: &Sandbox) -> Rect {
    let scenario =
        cx.run.scenario.as_ref().and_then(|path| cx.session.project().get::<Scenario>(path));
    let starts = scenario
        .into_iter()
        .flat_map(|scenario| &scenario.agents)
        .map(|agent| DVec2::from(agent.at));
    let corners = world
        .ground
        .walls
        .iter()
        .chain(&world.ground.cover)
        .flat_map(|segment| [segment.from, segment.to]);
    let places = corners.chain(starts).chain(world.bodies.iter().map(|body| body.position));
    places
        .map(|place| Rect::from_pos(pos2(place.x as f32, place.y as f32)))
        .reduce(Rect::union)
        .unwrap_or(Rect::ZERO)
        .expand(if world.ground.walls.is_empty() { OPEN_MARGIN_M } else { MARGIN_M })
}

fn doing(rehearsal: &Rehearsal<Sandbox>, body: &Body) -> String {
    let agent = rehearsal.runtime.agent(body.agent);
    let top = agent.and_then(|agent| agent.stacks().next()?.next_back());
    match (body.condition(), top) {
        (Condition::Down | Condition::Surrendered, _) => body.condition().word().to_owned(),
        (_, None) if agent.is_some_and(|agent| agent.fault().is_some()) => {
            "stopped by an error".to_owned()
        }
        (_, None) => "finished".to_owned(),
        (_, Some(frame)) => frame.site().behavior.to_owned(),
    }
}

impl Map<'_> {
    fn at(&self, place: DVec2) -> Pos2 {
        self.origin + vec2(place.x as f32, -place.y as f32) * self.scale
    }

    fn line(&self, segment: Segment, width: f32, colour: Color32) {
        self.painter
            .line_segment([self.at(segment.from), self.at(segment.to)], Stroke::new(width, colour));
    }

    fn ground(&self, world: &Sandbox, watcher: Option<&Body>, range_m: f32) {
        let ground = &world.ground;
        let walled = ground
            .walls
            .iter()
            .map(|wall| Rect::from_two_pos(self.at(wall.from), self.at(wall.to)))
            .reduce(Rect::union);
        self.painter
            .extend(walled.map(|floor| egui::Shape::rect_filled(floor, 0, self.theme.action.fill)));
        if let Some(body) = watcher {
            const RAYS: u32 = 360;
            let (mut fan, colour) = (Mesh::default(), self.theme.live.gamma_multiply(0.09));
            fan.colored_vertex(self.at(body.position), colour);
            for ray in 0..=RAYS {
                let angle = body.facing
                    + HALF_VIEW_RADIANS * (2.0 * f64::from(ray) / f64::from(RAYS) - 1.0);
                fan.colored_vertex(
                    self.at(ground.reach(body.position, angle, range_m.into(), body.is_crouching)),
                    colour,
                );
                fan.add_triangle(0, ray, ray + 1);
            }
            self.painter.add(fan);
        }
        for cover in &ground.cover {
            let rect = Rect::from_two_pos(self.at(cover.from), self.at(cover.to));
            self.painter.rect(
                rect,
                3,
                self.theme.cover.fill,
                (1.0, self.theme.cover.line),
                StrokeKind::Inside,
            );
        }
        for wall in &ground.walls {
            self.line(*wall, 4.0, self.theme.wall);
            self.painter.extend(
                [wall.from, wall.to]
                    .map(|end| egui::Shape::circle_filled(self.at(end), 2.0, self.theme.wall)),
            );
        }
        for door in &ground.doors {
            let Segment { from, to } = door.span;
            self.line(
                if door.is_open {
                    Segment::new(from, from - (to - from).perp())
                } else {
                    door.span
                },
                3.0,
                self.theme.door,
            );
        }
    }

    /// Sides differ in shape as well as in colour. Gives the room that the body takes.
    fn body(&self, body: &Body, side: usize, is_selected: bool) -> Rect {
        let centre = self.at(body.position);
        let radius = (BODY_RADIUS_M as f32 * self.scale).clamp(6.0, 14.0)
            * if body.is_crouching { 0.75 } else { 1.0 };
        let (area, colour) = (
            Rect::from_center_size(centre, Vec2::splat(2.0 * radius)),
            self.theme.sides[side % self.theme.sides.len()],
        );
        let rounding = if side.is_multiple_of(2) { radius } else { radius / 3.0 };
        if is_selected {
            self.painter.rect_stroke(
                area.expand(4.0),
                rounding + 4.0,
                (2.0, self.theme.live),
                StrokeKind::Outside,
            );
        }
        match body.condition() {
            Condition::Down => {
                self.painter.line_segment([area.min, area.max], (3.0, colour));
                self.painter.line_segment([area.left_bottom(), area.right_top()], (3.0, colour));
            }
            Condition::Surrendered => {
                self.painter.rect_stroke(area, rounding, (2.5, colour), StrokeKind::Inside);
            }
            Condition::Unhurt | Condition::Wounded => {
                self.painter.rect_filled(area, rounding, colour);
                self.painter.line_segment(
                    [centre, centre + Vec2::angled(-body.facing as f32) * radius * 2.0],
                    (2.5, self.theme.text),
                );
            }
        }
        if body.condition() == Condition::Wounded {
            let bar = Rect::from_center_size(area.center_top() - vec2(0.0, 10.0), vec2(26.0, 3.0));
            self.painter.rect_filled(bar, 1, self.theme.control_hovered);
            self.painter.rect_filled(
                bar.with_max_x(bar.left() + bar.width() * body.health as f32 / 100.0),
                1,
                self.theme.good,
            );
        }
        area
    }

    /// Goes on whichever side of the body covers the least of other bodies and captions, and then of the map.
    fn caption(&self, body: Rect, text: &str, taken: &[Rect], fixtures: &[Rect]) -> Rect {
        let mut job = LayoutJob::simple(
            text.to_owned(),
            FontId::proportional(11.5),
            self.theme.text,
            f32::INFINITY,
        );
        job.halign = Align::Center;
        let galley = self.painter.layout_job(job);
        let (size, body, room) = (
            galley.size() + vec2(8.0, 2.0),
            body.expand(8.0),
            self.painter.clip_rect().shrink(2.0),
        );
        let sides = [
            Align2::CENTER_TOP.anchor_size(body.center_bottom(), size),
            Align2::LEFT_CENTER.anchor_size(body.right_center(), size),
            Align2::RIGHT_CENTER.anchor_size(body.left_center(), size),
            Align2::CENTER_BOTTOM.anchor_size(body.center_top() - vec2(0.0, 5.0), size),
        ];
        let on_screen = sides.map(|it| {
            it.translate((room.min - it.min).max(Vec2::ZERO) + (room.max - it.max).min(Vec2::ZERO))
        });
        let covered = |rect: &Rect, things: &[Rect]| {
            things
                .iter()
                .filter(|it| it.intersects(*rect))
                .map(|it| it.intersect(*rect).area() as u32)
                .sum::<u32>()
        };
        let rect = on_screen
            .into_iter()
            .min_by_key(|rect| (covered(rect, taken), covered(rect, fixtures)))
            .unwrap_or(body);
        self.painter.rect_filled(rect, 4, self.theme.panel.gamma_multiply(0.75));
        self.painter.galley(rect.center_top() + vec2(0.0, 1.0), galley, self.theme.text);
        rect
    }

    fn scale_bar(&self, screen: Rect) {
        let metres = 10_f32.powf((150.0 / self.scale).log10().floor());
        let label = self.painter.text(
            screen.max - vec2(10.0, 8.0),
            Align2::RIGHT_BOTTOM,
            format!("{metres} m"),
            FontId::proportional(11.5),
            self.theme.weak_text,
        );
        self.painter.hline(
            label.left() - 6.0 - metres * self.scale..=label.left() - 6.0,
            label.center().y,
            (1.5, self.theme.weak_text),
        );
    }
}
