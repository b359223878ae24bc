//! Shots, grenades, blasts, smoke and speech.

use egui::{Align2, vec2};
use glam::DVec2;
use sandtable_planner::{Position, Posture};
use sandtable_sandbox::Planar;

use super::Scene;

const SHOT_SHOWN_S: f64 = 0.25;
const BLAST_SHOWN_S: f64 = 0.7;
const CLOUD_RAYS: u32 = 96;
const MOST_VOICES: usize = 4;
const LONGEST_SPEECH: usize = 60;

impl Scene<'_> {
    fn shows_place(&self, position: Position) -> bool {
        let is_noticed = |me| self.world.sight(me, position.eyes(Posture::Standing)).is_ok();
        position.floor == self.easel.floor && self.trainee.is_none_or(is_noticed)
    }
}

pub fn on_the_ground(scene: &Scene) {
    let Scene { easel, world, .. } = *scene;
    for shot in
        world.shots.iter().filter(|it| scene.shows(it.shooter) && it.from.floor == easel.floor)
    {
        let strength = (1.0 - world.seconds_since(shot.tick) / SHOT_SHOWN_S).max(0.0) as f32;
        let colour = if shot.has_hit { easel.theme.error } else { easel.theme.live }
            .gamma_multiply(strength);
        easel.painter.line_segment([easel.at(shot.from.at()), easel.at(shot.to)], (1.3, colour));
        easel.painter.circle_filled(easel.at(shot.to), 2.5, colour);
    }
}

pub fn in_the_air(scene: &Scene) {
    let Scene { easel, world, trainee, .. } = *scene;
    let (painter, theme) = (&easel.painter, easel.theme);
    for grenade in &world.grenades {
        let is_noticed = |me: &sandtable_sandbox::Body| {
            me.memory.has_seen_grenade(grenade.id) && scene.shows_place(grenade.position)
        };
        if grenade.position.floor == easel.floor && trainee.is_none_or(is_noticed) {
            let (below, lift) =
                (easel.at(grenade.position.at()), easel.points(grenade.height_m * 0.25));
            painter.circle_filled(below, 3.0, egui::Color32::from_black_alpha(90));
            painter.circle(below - vec2(0.0, lift), 4.0, theme.warning, (1.5, theme.text));
        }
    }
    for blast in world.blasts.iter().filter(|it| scene.shows_place(it.position)) {
        let age = (world.seconds_since(blast.tick) / BLAST_SHOWN_S).min(1.0);
        let (radius, strength) =
            (easel.points(blast.reach_m * (0.3 + 0.7 * age.sqrt())), 1.0 - age as f32);
        painter.circle(
            easel.at(blast.position.at()),
            radius,
            theme.live.gamma_multiply(0.35 * strength),
            (2.0, theme.error.gamma_multiply(strength)),
        );
    }
    for cloud in world.clouds.iter().filter(|it| it.position.floor == easel.floor) {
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
            easel.at(cloud.position.at() + way * obstructions.first().map_or(1.0, |it| it.share))
        });
        easel.fill(&rim.collect::<Vec<_>>(), theme.weak_text.gamma_multiply(0.45));
    }
    let voices =
        world.noises.iter().filter(|it| !it.words.is_empty() && it.position.floor == easel.floor);
    for voice in
        voices.filter(|it| it.maker.is_some_and(|maker| scene.shows(maker))).rev().take(MOST_VOICES)
    {
        let at = easel
            .at(voice.maker.map_or(voice.position, |maker| world.bodies[maker].position).at())
            - vec2(0.0, 24.0);
        let words: String = voice.words.chars().take(LONGEST_SPEECH).collect();
        easel.tag(&format!("“{words}”"), theme.live, |size| {
            Align2::CENTER_BOTTOM.anchor_size(at, size)
        });
    }
}
