//! The shortest way for a body between two places, by way of the corners of what is in between.

use glam::DVec2;
use petgraph::algo::astar;
use petgraph::graph::{NodeIndex, UnGraph};

use crate::ground::{Ground, Segment};
use crate::numbers::BODY_RADIUS_M;

/// How far from a corner a route passes, in each axis.
const BERTH_M: f64 = BODY_RADIUS_M * 1.4;

impl Ground {
    pub(crate) fn is_walkable(&self, leg: Segment) -> bool {
        let is_on_cover =
            |cover: &Segment| leg.to.cmpge(cover.from).all() && leg.to.cmple(cover.to).all();
        !self.cover.iter().any(is_on_cover)
            && self.obstacles(true).all(|obstacle| leg.gap_to(obstacle) >= BODY_RADIUS_M)
    }

    /// The places to pass, the last one first.
    pub(crate) fn route(&self, from: DVec2, to: DVec2) -> Option<Vec<DVec2>> {
        if self.is_walkable(Segment::new(from, to)) {
            return Some(vec![to]);
        }
        let corners = self.obstacles(true).flat_map(|obstacle| [obstacle.from, obstacle.to]);
        let offsets = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
            .map(|signs| DVec2::from(signs) * BERTH_M);
        let mut places = vec![from, to];
        for place in corners.flat_map(|corner| offsets.map(|offset| corner + offset)) {
            if !places.contains(&place) && self.is_walkable(Segment::new(place, place)) {
                places.push(place);
            }
        }
        let mut graph = UnGraph::<DVec2, f64>::default();
        for place in places {
            let new = graph.add_node(place);
            for old in (0..new.index()).map(NodeIndex::new) {
                if self.is_walkable(Segment::new(graph[old], place)) {
                    graph.add_edge(old, new, graph[old].distance(place));
                }
            }
        }
        let (start, goal) = (NodeIndex::new(0), NodeIndex::new(1));
        let (_, path) = astar(
            &graph,
            start,
            |at| at == goal,
            |edge| *edge.weight(),
            |at| graph[at].distance(to),
        )?;
        Some(path[1..].iter().rev().map(|at| graph[*at]).collect())
    }

    /// The nearest place that can be reached and has cover between it and a threat.
    pub(crate) fn cover_from(&self, threat: DVec2, from: DVec2) -> Option<DVec2> {
        let behind = |cover: &Segment| {
            let reach = (cover.to - cover.from) / 2.0 + BERTH_M;
            let middle = cover.middle();
            [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|side| middle + side * reach)
        };
        let hides =
            |place: &DVec2| self.first_obstacle(Segment::new(threat, *place), true).is_some();
        let mut places: Vec<DVec2> = self.cover.iter().flat_map(behind).filter(hides).collect();
        places.sort_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
        places.into_iter().find(|place| self.route(from, *place).is_some())
    }
}
