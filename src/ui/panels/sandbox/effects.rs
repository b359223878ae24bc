//! Shots, grenades, blasts, smoke, items, speech and deliveries.

use egui::vec2;
use glam::DVec2;
use sandtable_planner::Posture;
use sandtable_site::Planar;

use super::scene::Scene;
use crate::ui::widgets::viewport::{Fitting, Side};
use egui::{Rect, Shape, Vec2};
use sandtable_debugger::Delivery;
use sandtable_sandbox::Flight;
use std::sync::Arc;

const SHOT_SHOWN_S: f64 = 0.6;
/// How long a round is drawn as on its way. It really arrives at once, which no eye could follow.
const TRACER_S: f64 = 0.18;
const FLIGHT_S: f64 = 0.7;
const DELIVERY_SHOWN_S: f64 = 2.5;
const MOST_DELIVERIES: usize = 16;
const BLAST_SHOWN_S: f64 = 0.7;
const CLOUD_RAYS: u32 = 96;
/// With fewer points to a metre, items have no names.
const LEAST_SCALE_FOR_NAMES: f64 = 12.0;
const MOST_VOICES: usize = 4;
const LONGEST_SPEECH: usize = 60;

pub fn on_the_ground(scene: &Scene) {
    let Scene { viewport, world, .. } = *scene;
    for shot in
        world.shots.iter().filter(|it| scene.shows(it.shooter) && it.from.floor == viewport.floor)
    {
        let (painter, age_s) = (&viewport.painter, scene.age_s(shot.tick));
        let (strength, flown) =
            ((1.0 - age_s / SHOT_SHOWN_S).max(0.0) as f32, (0.25 + age_s / TRACER_S) as f32);
        let colour = if shot.has_hit { viewport.theme.error } else { viewport.theme.live };
        let [from, to] = [shot.from.at(), shot.to].map(|end| viewport.at(end));
        let along = |share: f32| from.lerp(to, share.clamp(0.0, 1.0));
        painter.line_segment([from, along(flown)], (1.0, colour.gamma_multiply(0.4 * strength)));
        if flown < 1.25 {
            painter.line_segment([along(flown - 0.25), along(flown)], (2.2, colour));
            painter.circle_filled(
                from.lerp(to, viewport.points(0.7) / from.distance(to).max(1.0)),
                4.5 * (1.25 - flown),
                viewport.theme.live,
            );
        }
        if flown >= 1.0 {
            painter.circle_stroke(to, 6.0 - 4.0 * strength, (1.5, colour.gamma_multiply(strength)));
        }
    }
}

pub fn in_the_air(scene: &Scene) {
    let Scene { viewport, world, trainee, .. } = *scene;
    let (painter, theme) = (&viewport.painter, viewport.theme);
    for grenade in &world.grenades {
        let is_noticed = |me: &sandtable_sandbox::Body| {
            me.memory.has_seen_grenade(grenade.id) && scene.shows_place(grenade.position)
        };
        if grenade.position.floor == viewport.floor && trainee.is_none_or(is_noticed) {
            let (below, lift) =
                (viewport.at(grenade.position.at()), viewport.points(grenade.height_m * 0.25));
            painter.circle_filled(below, 3.0, egui::Color32::from_black_alpha(90));
            painter.circle(below - vec2(0.0, lift), 4.0, theme.warning, (1.5, theme.text));
        }
    }
    for blast in world.blasts.iter().filter(|it| scene.shows_place(it.position)) {
        let age = (scene.age_s(blast.tick) / BLAST_SHOWN_S).min(1.0);
        let (radius, strength) =
            (viewport.points(blast.reach_m * (0.3 + 0.7 * age.sqrt())), 1.0 - age as f32);
        painter.circle(
            viewport.at(blast.position.at()),
            radius,
            theme.live.gamma_multiply(0.35 * strength),
            (2.0, theme.error.gamma_multiply(strength)),
        );
        painter.circle_filled(
            viewport.at(blast.position.at()),
            radius * 0.45 * strength,
            egui::Color32::WHITE.gamma_multiply(0.8 * strength),
        );
    }
    for cloud in world.clouds.iter().filter(|it| it.position.floor == viewport.floor) {
        let (middle, terrain) = (cloud.position.eyes(Posture::Standing), &world.site.terrain);
        if trainee.is_some_and(|me| !terrain.can_see(me.eyes(), middle)) {
            continue;
        }
        let rim = (0..CLOUD_RAYS).map(|ray| {
            let way =
                DVec2::from_angle(std::f64::consts::TAU * f64::from(ray) / f64::from(CLOUD_RAYS))
                    * world.radius_of(cloud);
            let obstructions = terrain.obstructions(
                middle,
                cloud.position.moved_to(cloud.position.at() + way).eyes(Posture::Standing),
            );
            viewport.at(cloud.position.at() + way * obstructions.first().map_or(1.0, |it| it.share))
        });
        let (rim, centre): (Vec<_>, _) = (rim.collect(), viewport.at(cloud.position.at()));
        // Layers of billows that drift, so that it thickens toward its middle.
        for layer in [1.0, 0.86, 0.68, 0.45] {
            let phase = 7.0 * layer + 0.6 * scene.age_s(cloud.tick) as f32;
            let billow = |nth: f32| {
                layer
                    * (0.94
                        + 0.06
                            * (nth * std::f32::consts::TAU * 7.0 / CLOUD_RAYS as f32 + phase).sin())
            };
            let outline: Vec<_> = rim
                .iter()
                .enumerate()
                .map(|(nth, point)| centre.lerp(*point, billow(nth as f32)))
                .collect();
            viewport.fill(&outline, theme.weak_text.gamma_multiply(0.22));
        }
    }
}

/// The items, the devices and the lamps.
pub fn fittings(scene: &Scene, shows_names: bool) {
    let Scene { viewport, world, .. } = *scene;
    let (map, named) = (&world.site.map, |name| if shows_names { name } else { "" });
    for lamp in map.lamps.iter().filter(|lamp| lamp.at.floor == viewport.floor && shows_names) {
        viewport.fitting(
            viewport.at(lamp.at.at),
            Fitting::Lamp { is_on: world.is_shining(lamp) },
            "",
        );
    }
    for (device, &is_on) in
        map.devices.iter().zip(&world.devices).filter(|(it, _)| it.at.floor == viewport.floor)
    {
        viewport.fitting(
            viewport.at(device.at.at),
            Fitting::Device { is_on, is_a_siren: device.siren },
            named(&device.name),
        );
    }
    for (item, stored) in world.items.iter().zip(&map.items).filter(|(item, _)| {
        item.carrier.map_or(scene.shows_place(item.position), |it| {
            scene.shows(it) && item.position.floor == viewport.floor
        })
    }) {
        let at = match (item.carrier.map(|carrier| &world.bodies[carrier]), item.flight) {
            (Some(body), _) => {
                scene.at(body)
                    + Vec2::angled(0.9 - body.facing as f32)
                        * viewport.points(0.55).clamp(6.0, 22.0)
            }
            (_, Some(Flight { from, ticks: [thrown, lands], .. })) => {
                let share = (scene.age_s(thrown)
                    / scene.debugger.rehearsal().seconds_at(lands - thrown))
                .min(1.0);
                let at = viewport.at(from.at().lerp(item.position.at(), share))
                    - vec2(0.0, viewport.points(2.4 * share * (1.0 - share)));
                viewport.painter.line_segment(
                    [viewport.at(from.at()), at],
                    (1.0, viewport.theme.text.gamma_multiply(0.3)),
                );
                at
            }
            _ => viewport.at(item.position.at()),
        };
        let is_named =
            shows_names || (item.carrier.is_none() && viewport.scale >= LEAST_SCALE_FOR_NAMES);
        viewport.fitting(at, Fitting::Item, if is_named { &stored.name } else { "" });
    }
}

pub fn speech(scene: &Scene) {
    let Scene { viewport, world, .. } = *scene;
    let voices = world
        .noises
        .iter()
        .filter(|it| !it.words.is_empty() && it.position.floor == viewport.floor);
    let speakers =
        voices.filter_map(|voice| Some((voice, voice.maker.filter(|maker| scene.shows(*maker))?)));
    for (voice, speaker) in speakers.rev().take(MOST_VOICES) {
        let (at, words) = (
            scene.at(&world.bodies[speaker]),
            String::from_iter(voice.words.chars().take(LONGEST_SPEECH)),
        );
        if viewport.rect().contains(at) {
            viewport.label(
                &[(&format!("“{words}”"), viewport.theme.live)],
                Rect::from_pos(at).expand(22.0),
                Side::Above,
                true,
            );
        }
    }
}

/// Each event or message flies in an arc from its sender to its receiver, and its trail then fades.
pub fn deliveries(scene: &Scene) {
    let Scene { viewport, world, debugger, trainee, .. } = *scene;
    let (all, now) = (&debugger.log().deliveries, debugger.moment().tick);
    let past = all.range(..all.partition_point(|it| it.tick <= now)).rev();
    let is_known =
        |it: &&Arc<Delivery>| trainee.is_none_or(|me| me.agent == it.from || me.agent == it.to);
    for delivery in past
        .take_while(|it| scene.age_s(it.tick) < DELIVERY_SHOWN_S)
        .filter(is_known)
        .take(MOST_DELIVERIES)
    {
        let Some((from, to)) = world.body(delivery.from).zip(world.body(delivery.to)) else {
            continue;
        };
        let ([from, to], age_s) = (
            [from, to].map(|body| viewport.rect().expand(200.0).clamp(scene.at(body))),
            scene.age_s(delivery.tick),
        );
        let bend = from.lerp(to, 0.5) + (to - from).rot90() * 0.3;
        let flown = (age_s / FLIGHT_S).clamp(0.1, 1.0) as f32;
        let along = |share: f32| from.lerp(bend, share).lerp(bend.lerp(to, share), share);
        let trail: Vec<_> = (0..=24_u8).map(|nth| along(flown * f32::from(nth) / 24.0)).collect();
        let colour = viewport
            .theme
            .event
            .line
            .gamma_multiply((3.0 * (1.0 - age_s / DELIVERY_SHOWN_S)).min(1.0) as f32);
        viewport.painter.extend(Shape::dashed_line(&trail, (1.8, colour), 6.0, 4.0));
        viewport.painter.circle_filled(along(flown), 3.5, colour);
        if viewport.rect().contains(along(flown.min(0.5))) {
            viewport.label(
                &[(&delivery.name, colour)],
                Rect::from_pos(along(flown.min(0.5))).expand(2.0),
                Side::Above,
                false,
            );
        }
    }
}
