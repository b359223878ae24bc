//! What the sandbox's view keeps in sight.

use glam::DVec2;
use sandtable_planner::Point;
use sandtable_sandbox::{Body, Sandbox};
use sandtable_site::Planar;

use crate::picture;

/// On a larger map than this, figures would be specks, so the view begins on the action.
const LARGEST_WHOLE_M: f64 = 40.0;
/// How much is shown round an agent.
const MARGIN_M: f64 = 9.0;
/// Without a fight, the action is the selected agent's side as far as this, and others as far as the margin.
const COMPANY_M: f64 = 30.0;
/// The view goes most of the way to a new frame in this long.
const EASING_S: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    Whole,
    Agent,
    Action,
}

/// A frame that moves smoothly toward what its framing asks for.
#[derive(Clone, Copy, Default)]
pub struct Framer {
    /// None until the author has chosen.
    pub chosen: Option<Framing>,
    corners: Option<[DVec2; 2]>,
}

impl Framing {
    pub const ALL: [Self; 3] = [Self::Whole, Self::Agent, Self::Action];
    pub const NAMES: [&str; 3] = ["Whole map", "Follow the agent", "Frame the action"];
}

impl Framer {
    pub fn framing(&self, whole: [Point; 2]) -> Framing {
        let is_small =
            (DVec2::from(whole[1]) - DVec2::from(whole[0])).max_element() <= LARGEST_WHOLE_M;
        self.chosen.unwrap_or(if is_small { Framing::Whole } else { Framing::Action })
    }

    /// The frame so many seconds after the last, and whether it is still on its way. `at` is where the selected agent is drawn.
    pub fn next(
        &mut self,
        world: &Sandbox,
        whole: [Point; 2],
        selected: Option<(&Body, DVec2)>,
        seconds: f64,
    ) -> ([Point; 2], bool) {
        let wanted = match (self.framing(whole), selected) {
            (Framing::Agent, Some((_, at))) => [at - MARGIN_M, at + MARGIN_M],
            (Framing::Action, Some((me, at))) => {
                let corners = action(world, me)
                    .fold([at; 2], |[least, greatest], it| [least.min(it), greatest.max(it)]);
                let margin_m = MARGIN_M + 0.08 * corners[0].distance(corners[1]);
                [corners[0] - margin_m, corners[1] + margin_m]
            }
            _ => whole.map(DVec2::from),
        };
        let (share, before) =
            (1.0 - (-2.0 * seconds / EASING_S).exp(), self.corners.unwrap_or(wanted));
        let left_m = before[0].distance(wanted[0]).max(before[1].distance(wanted[1]));
        let is_moving = left_m > 0.001 * wanted[0].distance(wanted[1]);
        let corners =
            if is_moving { [0, 1].map(|nth| before[nth].lerp(wanted[nth], share)) } else { wanted };
        (self.corners.insert(corners).map(Point::from), is_moving)
    }
}

/// The whole map, with the places at which the scenario's agents start.
pub fn whole(world: &Sandbox) -> [Point; 2] {
    picture::frame(&world.site, world.bodies.iter().map(|body| body.role.at.at.into()))
}

/// Where the selected agent's company is, the enemies whom it sees, and whoever has just fired.
fn action<'a>(world: &'a Sandbox, me: &'a Body) -> impl Iterator<Item = DVec2> + 'a {
    let is_of_it = move |(index, other): &(usize, &Body)| {
        let is_company = !other.role.civilian
            && other.is_alive()
            && other.position.distance_to(me.position)
                < if me.is_opposed_to(other) { MARGIN_M } else { COMPANY_M };
        is_company || (me.is_opposed_to(other) && other.is_alive() && me.memory.sees(*index))
    };
    let bodies =
        world.bodies.iter().enumerate().filter(is_of_it).map(|(_, body)| body.position.at());
    bodies
        .chain(world.shots.iter().map(|shot| shot.from.at()))
        .chain(world.blasts.iter().map(|blast| blast.position.at()))
}
