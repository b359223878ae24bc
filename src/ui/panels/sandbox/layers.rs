//! What the run looks like to the senses and to the planner.

use egui::{Align2, Color32, Mesh, Rect, vec2};
use glam::DVec2;
use sandtable_model::scenario::Sound;
use sandtable_planner::{Cover, Posture, Viewpoint};
use sandtable_runtime::AgentId;
use sandtable_sandbox::{Body, Sandbox};
use sandtable_site::Planar;

use super::Scene;
use crate::picture::{self, MapStyle, Mark};
use crate::ui::shared::agent_symbols::sound_word;
use crate::ui::theme::small_font;

const RAYS: u32 = 240;
/// How long a trainee's picture keeps a sound or a hit.
const NOTICED_S: f64 = 3.0;
const MOST_CELLS: f64 = 4_000.0;

pub fn darkness(Scene { viewport, world, trainee, .. }: &Scene) {
    let depth = 50 * u8::from(world.is_night) + 60 * u8::from(trainee.is_some());
    viewport.painter.rect_filled(
        viewport.rect(),
        0,
        Color32::from_rgba_unmultiplied(4, 6, 24, depth),
    );
}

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

/// Where the selected agent would see someone standing.
pub fn sight(&Scene { viewport, world, selected, trainee, .. }: &Scene) {
    let Some(body) = selected.filter(|it| it.is_alive() && it.position.floor == viewport.floor)
    else {
        return;
    };
    let from = body.position.at();
    let range_m = world.sight_range_m(body).min(
        from.distance(viewport.place(viewport.rect().center()))
            + f64::from(viewport.rect().size().length()) / viewport.scale,
    );
    let colour = if trainee.is_some() {
        Color32::from_white_alpha(if viewport.is_dark { 26 } else { 170 })
    } else {
        viewport.theme.live.gamma_multiply(0.09)
    };
    let mut fan = Mesh::default();
    fan.colored_vertex(viewport.at(from), colour);
    for ray in 0..=RAYS {
        let aside = world.numbers.view_degrees.to_radians()
            * (2.0 * f64::from(ray) / f64::from(RAYS) - 1.0);
        let end = from + DVec2::from_angle(body.facing + aside) * range_m;
        let obstructions = world
            .site
            .terrain
            .obstructions(body.eyes(), body.position.moved_to(end).eyes(Posture::Standing));
        let end = from.lerp(end, obstructions.first().map_or(1.0, |it| it.share * 0.999));
        fan.colored_vertex(viewport.at(before_the_smoke(world, body, end)), colour);
        fan.add_triangle(0, ray, ray + 1);
    }
    viewport.painter.add(fan);
}

/// How far toward a point smoke lets a body see.
fn before_the_smoke(world: &Sandbox, body: &Body, end: DVec2) -> DVec2 {
    let is_hidden = |point| {
        world.is_smoke_between(body.eyes(), body.position.moved_to(point).eyes(Posture::Standing))
    };
    if !is_hidden(end) {
        return end;
    }
    let halve = |[seen, hidden]: [DVec2; 2], _| match seen.midpoint(hidden) {
        middle if is_hidden(middle) => [seen, middle],
        middle => [middle, hidden],
    };
    (0..10).fold([body.position.at(), end], halve)[0]
}

pub fn routes(scene: &Scene) {
    let viewport = scene.viewport;
    for (body, legs) in scene
        .world
        .routes()
        .filter(|(body, _)| scene.trainee.is_none_or(|me| me.agent == body.agent))
    {
        let mut legs: Vec<_> = legs.copied().collect();
        if let Some(first) = legs.first_mut() {
            first.from = body.position;
        }
        viewport.paint(&picture::route(&legs, viewport.floor));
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
            (1.0, viewport.theme.live.gamma_multiply(0.45 * (1.0 - age as f32))),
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
        viewport.painter.circle_stroke(at, if heard.is_exact { 4.0 } else { 9.0 }, (1.5, colour));
        let text = format!("{}{}", sound_word(*sound), if heard.is_exact { "" } else { "?" });
        viewport.painter.text(
            at - vec2(0.0, 12.0),
            Align2::CENTER_BOTTOM,
            text,
            small_font(),
            colour,
        );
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
