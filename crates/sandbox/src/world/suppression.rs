//! Rounds that pass close keep heads down.

use sandtable_planner::geometry::nearest_on;
use sandtable_runtime::Runtime;
use sandtable_site::Planar;

use crate::{Body, Sandbox};

/// How much harder than a middling body the least calm and least experienced one takes a near miss.
const MOST_SUSCEPTIBILITY: f64 = 1.8;

impl Sandbox {
    /// From 0 to 1. It wears off evenly.
    pub(crate) fn suppression(&self, body: &Body) -> f64 {
        let ticks = body.suppressed_until.map_or(0, |until| until.saturating_sub(self.tick));
        (ticks as f64 * self.tick_seconds / self.numbers.suppression_s).min(1.0)
    }

    /// Suppresses the enemies whom this tick's rounds have passed.
    pub(crate) fn suppress(&mut self, runtime: &Runtime) {
        let (reach_m, mut passed) = (self.numbers.suppressing_m, Vec::new());
        for shot in self.shots.iter().rev().take_while(|shot| shot.tick == self.tick) {
            let (from, shooter) = (shot.from.at(), &self.bodies[shot.shooter]);
            let nearby =
                self.nearby.between(from.min(shot.to) - reach_m, from.max(shot.to) + reach_m);
            passed.extend(nearby.filter(|other| {
                let (other, line) = (&self.bodies[*other], [from.to_array(), shot.to.to_array()]);
                let miss_m = nearest_on(line, other.position.at()).distance(other.position.at());
                miss_m <= reach_m
                    && other.is_alive()
                    && other.allegiance.side != shooter.allegiance.side
            }));
        }
        for body in passed {
            let [calmness, experience] = ["calmness", "experience"]
                .map(|name| self.attribute_as_far_as_it_goes(runtime, body, name));
            let susceptibility = 1.0 + (MOST_SUSCEPTIBILITY - 1.0) * (1.0 - calmness - experience);
            let level = self.suppression(&self.bodies[body])
                + self.numbers.suppression_per_round * susceptibility;
            self.bodies[body].suppressed_until =
                Some(self.tick + self.ticks(level.min(1.0) * self.numbers.suppression_s));
        }
    }

    /// Behaviors have always been free to take these attributes out of their range, so that is no error here.
    fn attribute_as_far_as_it_goes(&self, runtime: &Runtime, body: usize, name: &str) -> f64 {
        let value =
            runtime.agent(self.bodies[body].agent).and_then(|agent| agent.global(name)?.as_float());
        value.filter(|it| !it.is_nan()).map_or(0.5, |it| it.clamp(0.0, 1.0))
    }
}
