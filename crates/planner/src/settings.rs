//! Who is moving, and what they mind.

use crate::{NoRoute, Position, Posture, Viewpoint};

/// How routes are judged. Start from [`Settings::default`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Whose sight to keep out of.
    pub threats: Vec<Threat>,
    /// How much being seen counts, from 0 to 1,000. At 1, a long exposed run costs 50 times its
    /// walking time, and at 0 the route is the fastest. 1 at first.
    pub exposure_weight: f64,
    /// How much the time lost uphill counts, from 0 to 1,000. At 1 it counts as it is. 1 at first.
    pub slope_weight: f64,
    /// The speed of walking: 1.4 at first.
    pub walk_m_per_s: f64,
    /// The speed of rushing, which is at least that of walking: 3.5 at first.
    pub rush_m_per_s: f64,
    /// The speed of crawling, which is at most that of walking: 0.5 at first.
    pub crawl_m_per_s: f64,
    /// How long it takes to open a door, or `None` to leave shut doors alone. 0.5 at first.
    pub door_opening_s: Option<f64>,
    /// How long it takes to step over something up to 0.5 m high, or `None` not to. 0.5 at first.
    pub stepping_over_s: Option<f64>,
    /// How long it takes to vault a wall up to 1.3 m high, or `None` not to. 1.5 at first.
    pub vaulting_s: Option<f64>,
    /// How long it takes to climb through a window, or `None` not to. 5 at first.
    pub window_climbing_s: Option<f64>,
    /// How many times their time those three count, from 0 to 1,000. 4 at first, as people would
    /// rather walk a little further.
    pub climbing_weight: f64,
    /// The steepest ground that can be crossed, in degrees from 0 to 90. 50 at first.
    pub steepest_degrees: f64,
    /// The width of a unit's formation, up to 100, or 0 for one person, as at first. The route keeps
    /// that much room where it can, and elsewhere its legs are in single file.
    pub formation_width_m: f64,
    /// How many times its time ground off the roads counts for a [vehicle](crate::Terrain::for_vehicle),
    /// from 1 to 1,000. 2 at first.
    pub off_road_weight: f64,
    /// How many search steps a plan may take. 2,000,000 at first.
    pub budget: usize,
}

/// Someone who looks all round.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Threat {
    /// Where it looks from.
    pub eyes: Viewpoint,
    /// How far it sees. Without limit at first.
    pub range_m: f64,
    /// Whether a place off the map is meant, and no mistake.
    #[doc(hidden)]
    pub may_be_off_the_map: bool,
}

impl Threat {
    /// A threat who stands at a position.
    pub fn new(position: Position) -> Self {
        Self {
            eyes: position.eyes(Posture::Standing),
            range_m: f64::INFINITY,
            may_be_off_the_map: false,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threats: Vec::new(),
            exposure_weight: 1.0,
            slope_weight: 1.0,
            walk_m_per_s: 1.4,
            rush_m_per_s: 3.5,
            crawl_m_per_s: 0.5,
            door_opening_s: Some(0.5),
            stepping_over_s: Some(0.5),
            vaulting_s: Some(1.5),
            window_climbing_s: Some(5.0),
            climbing_weight: 4.0,
            steepest_degrees: 50.0,
            formation_width_m: 0.0,
            off_road_weight: 2.0,
            budget: 2_000_000,
        }
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), NoRoute> {
        let is_modest = |number: f64| (0.0..=1_000.0).contains(&number);
        let speeds = [0.001, self.crawl_m_per_s, self.walk_m_per_s, self.rush_m_per_s, 1_000.0];
        let can_look = |it: &Threat| is_modest(it.eyes.height_m) && it.range_m >= 0.0;
        let climbs = [self.stepping_over_s, self.vaulting_s, self.window_climbing_s];
        let rules = [
            (climbs.into_iter().flatten().all(is_modest), "a climb must take 0 to 1,000 seconds"),
            (is_modest(self.climbing_weight), "the weight of climbing must be from 0 to 1,000"),
            (
                (0.0..=90.0).contains(&self.steepest_degrees),
                "the steepest slope must be from 0 to 90 degrees",
            ),
            (
                (0.0..=100.0).contains(&self.formation_width_m),
                "a formation must be from 0 to 100 m wide",
            ),
            (
                (1.0..=1_000.0).contains(&self.off_road_weight),
                "the weight of leaving the road must be from 1 to 1,000",
            ),
            (is_modest(self.exposure_weight), "the weight of exposure must be from 0 to 1,000"),
            (is_modest(self.slope_weight), "the weight of slope must be from 0 to 1,000"),
            (speeds.is_sorted(), "speeds must be above 0, and rise from crawl to walk to rush"),
            (self.door_opening_s.is_none_or(is_modest), "a door must open in 0 to 1,000 seconds"),
            (self.threats.iter().all(can_look), "a threat's height and range must be 0 or more"),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |it| Err(NoRoute::BadSetting(it.1)))
    }
}
