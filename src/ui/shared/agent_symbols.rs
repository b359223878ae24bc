//! How an agent is drawn on a map, and what it is said to do and hear.

use egui::{Pos2, Rect, Shape, Stroke, Vec2};
use sandtable_model::scenario::Sound;
use sandtable_model::{Choices, Participant, Scenario};
use sandtable_planner::Posture;
use sandtable_rehearsal::Condition;
use sandtable_runtime::AgentId;

use crate::ui::theme::Theme;
use crate::ui::widgets::viewport::MapViewport;
use egui::Color32;
use sandtable_debugger::Debugger;
use std::f32::consts::TAU;

/// What an agent is doing, as a designer would name it, and the colour of that behavior.
pub fn doing(debugger: &Debugger, id: AgentId, theme: &Theme) -> (String, Color32) {
    let state = debugger.state();
    let (world, agent) = (&state.rehearsal.world, state.rehearsal.runtime.agent(id));
    let body = world.body_view(id);
    let (title, colour) = match (
        body.filter(|body| body.condition.is_out()),
        debugger.log().headline(id, state.tick()),
    ) {
        (Some(body), _) => return (body.condition.word().to_owned(), theme.weak_text),
        _ if world.played_agent() == Some(id) => ("played by you", theme.live),
        (_, Some(headline)) => (&*headline.name, theme.readable(headline.colour)),
        _ if agent.is_some_and(|agent| agent.fault().is_some()) => {
            ("stopped by an error", theme.error)
        }
        _ => ("finished", theme.weak_text),
    };
    (
        if body.is_some_and(|it| it.is_stunned) {
            format!("{title}, stunned")
        } else {
            title.to_owned()
        },
        colour,
    )
}

const SKIN: Color32 = Color32::from_rgb(0xf0, 0xd8, 0xc0);
const INK: Color32 = Color32::from_rgb(0x14, 0x17, 0x1c);

/// A person from above. Sides differ in the shape of their shoulders as well as in colour.
#[derive(Clone, Copy)]
pub struct Figure {
    pub side: Option<usize>,
    pub facing: f64,
    pub posture: Posture,
    pub condition: Condition,
    pub is_armed: bool,
}

impl Figure {
    /// Gives the room that it takes.
    pub fn paint(self, viewport: &MapViewport, at: Pos2) -> Rect {
        let (painter, theme) = (&viewport.painter, viewport.theme);
        let full = viewport.points(0.45).clamp(5.0, 18.0);
        let (ahead, colour) = (Vec2::angled(-self.facing as f32), theme.side(self.side));
        let placed =
            |forward: f32, aside: f32| at + (ahead * forward + ahead.rot90() * aside) * full;
        let (edge, power) = (
            Stroke::new((full / 10.0).max(0.7), INK),
            if self.side.is_some_and(|it| it % 2 == 1) { 0.55 } else { 1.0 },
        );
        let oval = |forward: f32, [depth, width]: [f32; 2], fill: Color32, edge: Stroke| {
            let corner = |nth: u8| {
                let [x, y] = <[f32; 2]>::from(Vec2::angled(f32::from(nth) * TAU / 20.0))
                    .map(|it| it.abs().powf(power).copysign(it));
                placed(forward + x * depth, -y * width)
            };
            painter.add(Shape::convex_polygon((0..20).map(corner).collect(), fill, edge));
        };
        let area = Rect::from_center_size(at, Vec2::splat(2.0 * full));
        if self.condition == Condition::Down {
            oval(-0.6, [1.2, 0.55], colour.gamma_multiply(0.35), Stroke::NONE);
            for aside in [-0.55, 0.55] {
                painter.line_segment([placed(-0.55, aside), placed(0.55, -aside)], (2.2, colour));
            }
            return area;
        }
        if self.is_armed && !self.condition.is_out() {
            painter.line_segment(
                [placed(0.2, -0.45), placed(1.6, -0.12)],
                ((full / 5.0).max(1.5), theme.text),
            );
        } else if self.condition != Condition::Surrendered {
            painter.add(Shape::convex_polygon(
                vec![placed(1.3, 0.0), placed(0.85, -0.28), placed(0.85, 0.28)],
                theme.text,
                Stroke::NONE,
            ));
        }
        match self.posture {
            Posture::Crouching => oval(-0.2, [0.72, 0.72], colour, edge),
            Posture::Prone => oval(-1.15, [1.3, 0.55], colour, edge),
            _ => oval(0.0, [0.55, 1.0], colour, edge),
        }
        painter.circle(placed(0.08, 0.0), full * 0.42, SKIN, edge);
        for aside in [-1.0, 1.0] {
            match self.condition {
                Condition::Surrendered => {
                    _ = painter.circle(placed(0.75, 0.8 * aside), full * 0.24, SKIN, edge)
                }
                Condition::Caught => {
                    _ = painter.circle_stroke(
                        placed(-0.8, 0.22 * aside),
                        full * 0.2,
                        (1.2, theme.text),
                    )
                }
                _ => {}
            }
        }
        area
    }
}

/// What a vehicle has round its figure.
pub fn hull(viewport: &MapViewport, at: Pos2, side: Option<usize>, facing: f64) {
    let colour = viewport.theme.side(side);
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

pub fn sound_word(sound: Sound) -> String {
    if sound == Sound::DoorNoise { "door".to_owned() } else { sound.name().to_lowercase() }
}
