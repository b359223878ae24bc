//! What an agent tells the planner: the enemies that it knows of, and what it wants cover from.

use sandtable_planner::{Outcome, Position, Posture, Route, Settings, Terrain, Threat};

use super::journey::GOAL_LEEWAY_M;
use crate::{Body, Sandbox};
use sandtable_site::Site;

impl Sandbox {
    /// The enemies whom a body has lately seen and believes to be fighting, as it saw them.
    pub(crate) fn known_threats(
        &self,
        body: &Body,
    ) -> impl Iterator<Item = (usize, Position, Posture)> {
        let contacts = body.memory.contacts.iter().filter(|(other, contact)| {
            body.is_opposed_to(&self.bodies[**other])
                && !contact.condition.is_out()
                && self.seconds_since(contact.tick) <= self.numbers.threat_memory_s
        });
        contacts.map(|(other, contact)| (*other, contact.position, contact.posture))
    }

    /// What a body would keep out of the sight of.
    pub fn threats_to(&self, body: &Body) -> Vec<Threat> {
        let known = self.known_threats(body).map(|(_, position, posture)| (position, posture));
        let suspected = body.memory.suspected.iter().map(|it| (*it, Posture::Standing));
        known.chain(suspected).map(|(position, posture)| self.threat(position, posture)).collect()
    }

    pub(crate) fn threat(&self, position: Position, posture: Posture) -> Threat {
        let mut threat = Threat::new(position);
        threat.may_be_off_the_map = true;
        (threat.eyes.height_m, threat.range_m) = (posture.height_m(), self.daylight_m());
        threat
    }

    pub(crate) fn settings_for(&self, body: &Body, stealth: f64) -> Settings {
        let mut settings = if body.role.vehicle {
            self.numbers.vehicle_settings()
        } else {
            self.numbers.planner_settings()
        };
        settings.exposure_weight = stealth;
        if stealth > 0.0 {
            settings.threats = self.threats_to(body);
        }
        settings
    }

    /// The terrain that a body plans on, with the doors as it believes them to be.
    pub(crate) fn terrain_for_routes(&self, body: &Body) -> Terrain {
        let terrain = self.believed_terrain(body);
        if body.role.vehicle {
            terrain.for_vehicle(2.0 * self.numbers.vehicle_radius_m)
        } else {
            terrain
        }
    }

    /// The end of a route, moved a little if a body does not fit there.
    pub(crate) fn footing_near(&self, body: &Body, terrain: &Terrain, end: Position) -> Position {
        let wider_m = if body.role.vehicle { 2.0 * self.numbers.vehicle_radius_m } else { 0.0 };
        terrain.nearest_footing(end, GOAL_LEEWAY_M + wider_m).unwrap_or(end)
    }

    pub(crate) fn route_of(&self, body: &Body, outcome: Outcome) -> Result<Route, String> {
        match outcome {
            Outcome::Route(route) => Ok(route),
            Outcome::NoRoute(reason) => {
                Err(Site { terrain: self.believed_terrain(body), ..self.site.clone() }
                    .explain(reason))
            }
            Outcome::OutOfBudget => Err("the search ran out of budget".into()),
        }
    }

    /// The quickest way to cover from a danger, and from known enemies too if any place offers both.
    pub(crate) fn cover_for(
        &self,
        body: &Body,
        danger: Position,
        lowest: Posture,
    ) -> Result<Route, String> {
        self.cover_from(body.position, body, danger, lowest)
    }

    /// The way to cover that a body would take if it stood at `start`.
    pub(crate) fn cover_from(
        &self,
        start: Position,
        body: &Body,
        danger: Position,
        lowest: Posture,
    ) -> Result<Route, String> {
        let (terrain, range_m) = (self.terrain_for_routes(body), self.numbers.cover_range_m);
        let start = self.footing_near(body, &terrain, start);
        let mut settings = self.settings_for(body, 0.0);
        settings.threats = self.threats_to(body);
        settings.threats.retain(|it| it.eyes.position != danger);
        settings.threats.insert(0, self.threat(danger, Posture::Standing));
        let mut outcome = terrain.find_cover(start, range_m, lowest, &settings);
        if settings.threats.len() > 1 && !matches!(outcome, Outcome::Route(_)) {
            settings.threats.truncate(1);
            outcome = terrain.find_cover(start, range_m, lowest, &settings);
        }
        self.route_of(body, outcome)
    }
}
