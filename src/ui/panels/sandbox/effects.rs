//! Shots, grenades, blasts, smoke and speech.

use egui::{Align2, vec2};
use glam::DVec2;
use sandtable_planner::{Position, Posture};
use sandtable_site::Planar;

use super::Scene;

const SHOT_SHOWN_S: f64 = 0.25;
const BLAST_SHOWN_S: f64 = 0.7;
const CLOUD_RAYS: u32 = 96;
const MOST_VOICES: usize = 4;
const LONGEST_SPEECH: usize = 60;

impl Scene<'_> {
    fn shows_place(&self, position: Position) -> bool {
        let is_noticed = |me| self.world.sight(me, position.eyes(Posture::Standing)).is_ok();
        position.floor == self.viewport.floor && self.trainee.is_none_or(is_noticed)
    }
}

pub fn on_the_ground(scene: &Scene) {
    let Scene { viewport, world, .. } = *scene;
    for shot in
        world.shots.iter().filter(|it| scene.shows(it.shooter) && it.from.floor == viewport.floor)
    {
        let strength = (1.0 - world.seconds_since(shot.tick) / SHOT_SHOWN_S).max(0.0) as f32;
        let colour = if shot.has_hit { viewport.theme.error } else { viewport.theme.live }
            .gamma_multiply(strength);
        viewport
            .painter
            .line_segment([viewport.at(shot.from.at()), viewport.at(shot.to)], (1.3, colour));
        viewport.painter.circle_filled(viewport.at(shot.to), 2.5, colour);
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
        let age = (world.seconds_since(blast.tick) / BLAST_SHOWN_S).min(1.0);
        let (radius, strength) =
            (viewport.points(blast.reach_m * (0.3 + 0.7 * age.sqrt())), 1.0 - age as f32);
        painter.circle(
            viewport.at(blast.position.at()),
            radius,
            theme.live.gamma_multiply(0.35 * strength),
            (2.0, theme.error.gamma_multiply(strength)),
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
        viewport.fill(&rim.collect::<Vec<_>>(), theme.weak_text.gamma_multiply(0.45));
    }
    let voices = world
        .noises
        .iter()
        .filter(|it| !it.words.is_empty() && it.position.floor == viewport.floor);
    for voice in
        voices.filter(|it| it.maker.is_some_and(|maker| scene.shows(maker))).rev().take(MOST_VOICES)
    {
        let at = viewport
            .at(voice.maker.map_or(voice.position, |maker| world.bodies[maker].position).at())
            - vec2(0.0, 24.0);
        let words: String = voice.words.chars().take(LONGEST_SPEECH).collect();
        viewport.tag(&format!("“{words}”"), theme.live, |size| {
            Align2::CENTER_BOTTOM.anchor_size(at, size)
        });
    }
}
