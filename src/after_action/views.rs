//! Two pictures of one moment: what the scored agent could see, and what was there.

use glam::DVec2;
use sandtable_model::scenario::Sound;
use sandtable_planner::geometry::direction_of;
use sandtable_planner::{Point, Posture};
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::AgentId;
use sandtable_sandbox::{Body, Sandbox};
use sandtable_site::{Planar, bounds};

use crate::picture::{self, MapStyle, Mark};

/// An opponent further off than this, who neither sees nor fires, has nothing to do with a moment.
const NEAR_M: f64 = 20.0;
/// The room round the agent and its opponent.
const MARGIN_M: DVec2 = DVec2::new(8.0, 6.0);
const RAYS: u32 = 120;
/// How long a sound or a shot stays in the picture.
const RECENT_S: f64 = 2.0;

pub struct Views {
    #[cfg(feature = "gui")]
    pub floor: u8,
    pub frame: [Point; 2],
    /// What the agent could see and hear, and what was there.
    pub marks: [Vec<Mark>; 2],
}

/// The opponent who has most to do with a moment: one who has just been in a fight with the agent, or sees it, or is nearest.
fn opponent<'a>(world: &'a Sandbox, me: &Body) -> Option<&'a Body> {
    let rank = |other: &Body| {
        let has_fired =
            world.shots.iter().any(|shot| world.bodies[shot.shooter].agent == other.agent);
        let is_hit = other.memory.injury.is_some_and(|(tick, _)| world.seconds_since(tick) < 0.2);
        let is_near = other.position.floor == me.position.floor
            && other.position.distance_to(me.position) < NEAR_M;
        let is_in_the_room =
            world.site.terrain.room_at(other.position) == world.site.terrain.room_at(me.position);
        let is_active = !other.condition().is_out();
        [
            is_hit,
            is_active && has_fired,
            is_active && world.sight_of(other, me).is_ok(),
            is_active && is_near && is_in_the_room,
            is_active && is_near,
        ]
    };
    let distance_m = |other: &Body| other.position.distance_to(me.position);
    let others =
        world.bodies.iter().filter(|other| me.is_opposed_to(other) && rank(other).contains(&true));
    others.max_by(|a, b| rank(a).cmp(&rank(b)).then(distance_m(b).total_cmp(&distance_m(a))))
}

pub(super) fn opponent_of(rehearsal: &Rehearsal, agent: AgentId) -> Option<AgentId> {
    let world = rehearsal.world.downcast::<Sandbox>()?;
    Some(opponent(world, world.body(agent)?)?.agent)
}

fn field_of_view(world: &Sandbox, body: &Body, range_m: f64, style: MapStyle) -> Mark {
    let (eyes, half) = (body.eyes(), world.view_degrees(body).to_radians());
    let end = |ray: u32| {
        let way = direction_of(body.facing + half * (2.0 * f64::from(ray) / f64::from(RAYS) - 1.0))
            * range_m.min(world.sight_ranges_m(body)[0]);
        let obstructions = world.site.terrain.obstructions(
            eyes,
            body.position.moved_to(body.position.at() + way).eyes(Posture::Standing),
        );
        (body.position.at() + way * obstructions.first().map_or(1.0, |it| it.share)).into()
    };
    Mark::Area(std::iter::once(body.position.point()).chain((0..=RAYS).map(end)).collect(), style)
}

impl Views {
    pub const TITLES: [&str; 2] = ["What the trainee could see", "What was there"];

    /// The views of an agent and its opponent. A world without a map has none.
    pub fn new(rehearsal: &Rehearsal, agent: AgentId, opponent: Option<AgentId>) -> Option<Self> {
        let world = rehearsal.world.downcast::<Sandbox>()?;
        let (me, opponent) = (world.body(agent)?, opponent.and_then(|it| world.body(it)));
        let (site, floor) = (&world.site, me.position.floor);
        let [least, greatest] = bounds(opponent.into_iter().chain([me]).map(|it| it.position.at()));
        let (frame, range_m) =
            ([least - MARGIN_M, greatest + MARGIN_M], least.distance(greatest) + 4.0 * MARGIN_M.x);
        let pin = |body: &Body| {
            let style = match () {
                () if body.agent == me.agent => MapStyle::Start,
                () if me.is_opposed_to(body) && !body.condition().is_out() => MapStyle::Threat,
                () => MapStyle::Marker,
            };
            let state = if body.condition().is_out() {
                format!(" ({})", body.condition().word())
            } else {
                String::new()
            };
            Mark::Pin(body.position.point(), format!("{}{state}", body.name), style)
        };
        let marks = [false, true].map(|is_the_truth| {
            let mut marks = picture::ground(site, floor);
            marks.push(field_of_view(world, me, range_m, MapStyle::Sight));
            let watcher = opponent.filter(|it| {
                is_the_truth && it.position.floor == floor && !it.condition().is_out()
            });
            marks.extend(
                watcher.map(|it| field_of_view(world, it, range_m, MapStyle::OpposingSight)),
            );
            marks.extend(picture::fixtures(site, floor));
            let state = |door| {
                if is_the_truth {
                    site.terrain.door_states()[door]
                } else {
                    world.believed_state(me, door)
                }
            };
            marks.extend(picture::doors(site, floor, state, None));
            let is_shown = |body: usize| {
                is_the_truth || world.bodies[body].agent == me.agent || me.memory.sees(body)
            };
            let shots = world.shots.iter().filter(|shot| {
                shot.from.floor == floor
                    && is_shown(shot.shooter)
                    && world.seconds_since(shot.tick) < 0.5
            });
            marks.push(Mark::Strokes(
                shots.map(|shot| [shot.from.point(), shot.to.into()]).collect(),
                MapStyle::Shot,
            ));
            let grenades = world.grenades.iter().filter(|it| {
                it.position.floor == floor && (is_the_truth || me.memory.has_seen_grenade(it.id))
            });
            marks.extend(
                grenades.map(|it| {
                    Mark::Pin(it.position.point(), "grenade".to_owned(), MapStyle::Marker)
                }),
            );
            let heard = me
                .memory
                .heard
                .get(&Sound::Gunfire)
                .filter(|it| !is_the_truth && world.seconds_since(it.tick) < RECENT_S);
            let unexplained = heard.filter(|it| {
                me.memory.in_sight().all(|(_, seen)| seen.position.distance_to(it.position) > 1.0)
            });
            marks.extend(unexplained.map(|it| {
                Mark::Pin(it.position.point(), "shots heard".to_owned(), MapStyle::Marker)
            }));
            let bodies = world
                .bodies
                .iter()
                .enumerate()
                .filter(|(index, body)| body.position.floor == floor && is_shown(*index));
            marks.extend(bodies.map(|(_, body)| pin(body)));
            marks
        });
        Some(Self {
            #[cfg(feature = "gui")]
            floor,
            frame: frame.map(Point::from),
            marks,
        })
    }
}
