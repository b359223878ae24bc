//! Night, lamps, and what agents can see.

use std::f64::consts::{PI, TAU};

use egui::{Color32, Mesh};
use glam::DVec2;
use sandtable_planner::{Posture, Viewpoint};
use sandtable_sandbox::{Body, Sandbox};
use sandtable_site::{Planar, position_of};

use super::scene::Scene;

/// How many rays make a whole circle for one agent. Lamps and whole sides get fewer.
const RAYS: f64 = 400.0;
const FEWER_RAYS: f64 = 140.0;
const MOST_CONES: usize = 16;

pub fn darkness(Scene { viewport, world, trainee, .. }: &Scene, shows_night: bool) {
    let night = if viewport.is_dark { 95 } else { 70 };
    let depth = night * u8::from(world.is_night && shows_night) + 60 * u8::from(trainee.is_some());
    viewport.painter.rect_filled(
        viewport.rect(),
        0,
        Color32::from_rgba_unmultiplied(6, 10, 30, depth),
    );
}

pub fn lamps(scene: &Scene) {
    let Scene { viewport, world, .. } = *scene;
    let glow = if viewport.is_dark {
        Color32::from_rgba_unmultiplied(255, 220, 150, 85)
    } else {
        Color32::from_rgba_unmultiplied(255, 248, 215, 220)
    };
    for lamp in
        world.site.map.lamps.iter().filter(|lamp| {
            world.is_night && lamp.at.floor == viewport.floor && world.is_shining(lamp)
        })
    {
        if viewport.rect().expand(viewport.points(lamp.radius)).contains(viewport.at(lamp.at.at)) {
            let rings = [
                (0.0, 1.0),
                (0.6 * lamp.radius, 0.55),
                (0.93 * lamp.radius, 0.28),
                (lamp.radius, 0.0),
            ];
            let from = position_of(lamp.at).eyes(Posture::Standing);
            fan(scene, from, [0.0, PI], FEWER_RAYS, (glow, rings), |end| end);
        }
    }
}

/// Where the selected agent, or each of its side, would see someone standing. Past its reach in the dark, a cone is faint.
pub fn sight(scene: &Scene, of_the_side: bool) {
    let Scene { viewport, world, selected: Some(me), trainee, .. } = *scene else { return };
    let is_wanted = |body: &&Body| {
        body.agent == me.agent
            || (of_the_side && trainee.is_none() && body.role.side == me.role.side)
    };
    let is_here =
        |body: &&Body| !body.condition().is_out() && body.position.floor == viewport.floor;
    for body in world.bodies.iter().filter(is_wanted).filter(is_here).take(MOST_CONES) {
        let in_view_m = scene.place_of(body).distance(viewport.place(viewport.rect().center()))
            + f64::from(viewport.rect().size().length()) / viewport.scale / 2.0;
        let [lit_m, unlit_m] = world.sight_ranges_m(body).map(|range_m| range_m.min(in_view_m));
        let colour = match trainee {
            Some(_) => Color32::from_white_alpha(if viewport.is_dark { 40 } else { 190 }),
            None => viewport.theme.side(scene.side_of(body)).gamma_multiply(0.3),
        };
        let rings = [
            (0.0, 1.0),
            (unlit_m.min(8.0), 0.5),
            (unlit_m, 0.3),
            (lit_m, if lit_m > unlit_m { 0.08 } else { 0.3 }),
        ];
        let eyes = body.position.moved_to(scene.place_of(body)).eyes(body.posture);
        let (view, rays) = (
            [body.facing, world.view_degrees(body).to_radians()],
            if of_the_side { FEWER_RAYS } else { RAYS },
        );
        fan(scene, eyes, view, rays, (colour, rings), |end| before_the_smoke(world, eyes, end));
    }
}

/// Paints what can be reached in straight lines, within an angle to each side of a direction. Each ring is a distance and a strength.
fn fan(
    Scene { viewport, world, .. }: &Scene,
    from: Viewpoint,
    [direction, half]: [f64; 2],
    rays: f64,
    (colour, rings): (Color32, [(f64, f32); 4]),
    shorten: impl Fn(DVec2) -> DVec2,
) {
    let (mut mesh, origin, count) =
        (Mesh::default(), from.position.at(), (rays * 2.0 * half / TAU).ceil().max(1.0) as u32);
    for ray in 0..=count {
        let way =
            DVec2::from_angle(direction + half * (2.0 * f64::from(ray) / f64::from(count) - 1.0));
        let end = origin + way * rings[3].0;
        let obstructions = world
            .site
            .terrain
            .obstructions(from, from.position.moved_to(end).eyes(Posture::Standing));
        let reach_m =
            shorten(origin.lerp(end, obstructions.first().map_or(1.0, |it| it.share * 0.999)))
                .distance(origin);
        let mut inner = rings[0];
        for (nth, outer) in (0..).zip(rings) {
            if inner.0 < reach_m || nth == 0 {
                let share =
                    if outer.0 > reach_m { (reach_m - inner.0) / (outer.0 - inner.0) } else { 1.0 };
                inner = (outer.0.min(reach_m), inner.1 + (outer.1 - inner.1) * share as f32);
            }
            mesh.colored_vertex(
                viewport.at(origin + way * inner.0),
                colour.gamma_multiply(inner.1),
            );
            if ray > 0 && nth > 0 {
                let (here, before) = (4 * ray + nth, 4 * (ray - 1) + nth);
                mesh.indices.extend([here, here - 1, before, here - 1, before, before - 1]);
            }
        }
    }
    viewport.painter.add(mesh);
}

/// How far toward a point smoke lets someone see.
fn before_the_smoke(world: &Sandbox, eyes: Viewpoint, end: DVec2) -> DVec2 {
    let is_hidden =
        |point| world.is_smoke_between(eyes, eyes.position.moved_to(point).eyes(Posture::Standing));
    if !is_hidden(end) {
        return end;
    }
    let halve = |[seen, hidden]: [DVec2; 2], _| match seen.midpoint(hidden) {
        middle if is_hidden(middle) => [seen, middle],
        middle => [middle, hidden],
    };
    (0..10).fold([eyes.position.at(), end], halve)[0]
}
