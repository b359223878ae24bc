//! What the run looks like to the senses and to the planner.

use egui::{Rect, vec2};
use glam::DVec2;
use sandtable_model::scenario::Sound;
use sandtable_planner::{Cover, Posture, Viewpoint};
use sandtable_runtime::AgentId;
use sandtable_sandbox::Body;
use sandtable_site::Planar;

use super::scene::Scene;
use crate::picture::{self, MapStyle, Mark};
use crate::ui::shared::agent_symbols::sound_word;
use crate::ui::widgets::viewport::Side;
use egui::{Shape, Stroke};
use sandtable_planner::{Leg, Pace};
use sandtable_rehearsal::Landmark;
use sandtable_sandbox::Gait;

/// How long a trainee's picture keeps a sound or a hit.
const NOTICED_S: f64 = 3.0;
const MOST_CELLS: f64 = 4_000.0;

/// Covers what the layers have spilt over the edges of the map.
pub fn beyond_the_edges(Scene { viewport, world, .. }: &Scene) {
    let [least, greatest] = world.site.terrain.layout().extent.map(|corner| viewport.at(corner));
    let (map, all) = (Rect::from_two_pos(least, greatest).expand(1.0), viewport.rect());
    for beyond in [
        all.with_max_x(map.left()),
        all.with_min_x(map.right()),
        all.with_max_y(map.top()),
        all.with_min_y(map.bottom()),
    ] {
        if beyond.is_positive() {
            viewport.painter.rect_filled(beyond.intersect(all), 0, viewport.theme.canvas);
        }
    }
}

/// Paints each body's route in the colours of the paces that it will really go at, and gives those.
pub fn routes(scene: &Scene) -> Vec<MapStyle> {
    let (viewport, mut styles) = (scene.viewport, Vec::new());
    for (body, gait, legs) in scene
        .world
        .routes()
        .filter(|(body, ..)| scene.trainee.is_none_or(|me| me.agent == body.agent))
    {
        let mut legs: Vec<_> = legs.copied().collect();
        let Some(first) = legs.first_mut() else { continue };
        first.from = body.position.moved_to(scene.place_of(body));
        let style = |leg: &Leg| match gait.on(leg) {
            _ if leg.posture == Posture::Prone => MapStyle::Leg(Pace::Crawl),
            Gait::Walk => MapStyle::Leg(Pace::Walk),
            Gait::Run => MapStyle::Leg(Pace::Rush),
            Gait::Creep => MapStyle::Creep,
        };
        viewport.paint(&picture::route(&legs, viewport.floor, style));
        styles.extend(legs.iter().map(style));
        if let Some(last) = legs.last().filter(|last| last.to.floor == viewport.floor) {
            viewport.painter.circle_stroke(
                viewport.at(last.to.at()),
                4.0,
                (1.5, viewport.line_colour(style(last))),
            );
        }
    }
    styles
}

/// Lights up what a sentence of "why" names, with a line to it from the selected agent.
pub fn landmarks(scene: &Scene, landmarks: &[Landmark]) {
    let (viewport, colour) = (scene.viewport, scene.viewport.theme.live);
    for landmark in landmarks.iter().filter(|it| it.floor == viewport.floor) {
        let mut points: Vec<_> = landmark.points.iter().map(|point| viewport.at(*point)).collect();
        let middle =
            landmark.behind.map_or(Rect::from_points(&points).center(), |place| viewport.at(place));
        let wall = viewport.points(0.2).max(2.0);
        points.extend(points.first().copied().filter(|_| points.len() > 2));
        for (width, strength) in [(14.0, 0.25), (5.0, 1.0)] {
            let stroke = Stroke::new(width, colour.gamma_multiply(strength));
            match points[..] {
                [point] => viewport.painter.circle_stroke(
                    point,
                    19.0 - width / 4.0,
                    Stroke { width: width / 2.0, ..stroke },
                ),
                // Walls and doors are painted over it, and so stay readable.
                _ => {
                    viewport.painter.line(points.clone(), Stroke { width: width + wall, ..stroke })
                }
            };
        }
        if let Some(me) = scene
            .selected
            .filter(|me| me.position.floor == viewport.floor && viewport.rect().contains(middle))
        {
            viewport.painter.extend(Shape::dotted_line(
                &[viewport.rect().clamp(scene.at(me)), middle],
                colour,
                6.0,
                1.0,
            ));
        }
    }
}

/// Rings where noises really are, and words where the selected agent believes them to be.
pub fn sound(&Scene { viewport, world, selected, trainee, .. }: &Scene) {
    // A spray gets a ring now and then, not one to a round.
    let mut ringed = std::collections::BTreeSet::new();
    let noises =
        world.noises.iter().filter(|it| trainee.is_none() && it.position.floor == viewport.floor);
    for noise in
        noises.filter(|it| it.sound != Sound::Gunfire || ringed.insert((it.maker, it.tick / 12)))
    {
        let age = world.seconds_since(noise.tick).min(1.0);
        let radius = viewport.points(noise.range_m.sqrt() * 0.45 * age) + 5.0;
        viewport.painter.circle_stroke(
            viewport.at(noise.position.at()),
            radius,
            (1.0, viewport.theme.text.gamma_multiply(0.45 * (1.0 - age as f32))),
        );
    }
    let Some(me) = selected.filter(|it| it.is_alive()) else { return };
    let fading =
        |tick| Some(1.0 - (world.seconds_since(tick) / NOTICED_S) as f32).filter(|it| *it > 0.0);
    for (sound, heard) in &me.memory.heard {
        let mut seen = me.memory.in_sight();
        let is_explained = seen.any(|(_, it)| it.position.distance_to(heard.position) < 0.7);
        let Some(strength) = fading(heard.tick).filter(|_| !is_explained) else { continue };
        let (at, colour) = (
            viewport.rect().shrink(24.0).clamp(viewport.at(heard.position.at())),
            viewport.theme.live.gamma_multiply(strength.sqrt()),
        );
        let radius = if heard.is_exact { 4.0 } else { 9.0 };
        viewport.painter.circle_stroke(at, radius, (1.5, colour));
        let text = format!("{}{}", sound_word(*sound), if heard.is_exact { "" } else { "?" });
        viewport.name(&text, Rect::from_pos(at).expand(radius + 2.0), Side::Above);
    }
    if let Some((strength, from)) =
        me.memory.injury.and_then(|(tick, from)| Some((fading(tick)?, from)))
    {
        let toward = vec2(from.x as f32, -from.y as f32);
        viewport.painter.arrow(
            viewport.at(me.position.at()) + toward * 18.0,
            toward * 20.0,
            (2.5, viewport.theme.error.gamma_multiply(strength)),
        );
    }
}

/// Kept until something that it rests on has changed, as it takes thousands of sight lines.
#[derive(Default)]
pub struct Exposure {
    made_for: Option<Basis>,
    marks: Vec<Mark>,
}

#[derive(PartialEq)]
struct Basis {
    agent: AgentId,
    floor: u8,
    corners: [DVec2; 2],
    watchers: Vec<Viewpoint>,
    open_doors: usize,
}

impl Exposure {
    pub fn paint(&mut self, scene: &Scene) {
        let Scene { viewport, world, .. } = *scene;
        let Some(me) = scene.selected else { return };
        let is_enemy = |it: &&Body| it.is_opposed_to(me) && !it.condition().is_out();
        let watchers: Vec<Viewpoint> = match scene.trainee {
            Some(_) => world.threats_to(me).iter().map(|it| it.eyes).collect(),
            None => world.bodies.iter().filter(is_enemy).map(Body::eyes).collect(),
        };
        let rounded = |it: Viewpoint| Viewpoint {
            position: it.position.moved_to((it.position.at() * 4.0).round() / 4.0 + 0.01),
            ..it
        };
        let [least, greatest] = world.site.terrain.layout().extent.map(DVec2::from);
        let basis = Basis {
            agent: me.agent,
            floor: viewport.floor,
            corners: [
                viewport.place(viewport.rect().left_bottom()).max(least),
                viewport.place(viewport.rect().right_top()).min(greatest),
            ],
            watchers: watchers.into_iter().map(rounded).collect(),
            open_doors: (0..world.site.terrain.door_states().len())
                .filter(|it| world.site.is_open(*it))
                .count(),
        };
        if self.made_for.as_ref() != Some(&basis) {
            self.marks = survey(scene, me, &basis);
            self.made_for = Some(basis);
        }
        viewport.paint(&self.marks);
    }
}

fn survey(
    Scene { world, .. }: &Scene,
    me: &Body,
    Basis { floor, corners: [least, greatest], watchers, .. }: &Basis,
) -> Vec<Mark> {
    let (terrain, size) = (&world.site.terrain, (*greatest - *least).max(DVec2::ZERO));
    let most_cells = MOST_CELLS / (watchers.len() as f64 / 4.0).max(1.0);
    let cell_m = picture::round_length_m((size.x * size.y / most_cells).sqrt().max(0.1) * 2.5);
    let [columns, rows] = (size / cell_m).to_array().map(|it| it as u32 + 2);
    let cells = (0..columns * rows).map(|it| {
        ((*least / cell_m).floor() + DVec2::new((it % columns).into(), (it / columns).into()) + 0.5)
            * cell_m
    });
    let (mut prone, mut exposed) = (Vec::new(), Vec::new());
    for position in cells
        .map(|at| me.position.on_floor(*floor).moved_to(at))
        .filter(|it| *floor == 0 || terrain.room_at(*it).is_some())
    {
        let is_seen = |posture| {
            let near = watchers
                .iter()
                .filter(|it| it.position.distance_to(position) <= world.daylight_m());
            { near }.any(|it| terrain.can_see(*it, position.eyes(posture)))
        };
        if is_seen(Posture::Standing) {
            if is_seen(Posture::Prone) { &mut exposed } else { &mut prone }.push(position.point());
        }
    }
    [(prone, Cover::Prone), (exposed, Cover::Exposed)]
        .map(|(cells, cover)| Mark::Cells(cells, cell_m * 0.7, MapStyle::Cell(cover)))
        .into()
}
