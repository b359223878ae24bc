use glam::Vec2;

use crate::fixtures::{assert_tidy, chart, crossings, drawn, node, random, segments};

#[test]
fn random_charts_are_tidy() {
    for seed in 0..25 {
        assert_tidy(&random(seed, (260, 140)), &format!("seed {seed}"));
    }
}

#[test]
fn elements_that_nearly_line_up_get_a_straight_line() {
    let chart = chart(&drawn(&[("a", 0, 0), ("b", 7, 90), ("c", 200, 95)], "a>b b>c"));
    assert!(chart.routes.iter().all(|route| route.points.len() == 2));
}

#[test]
fn a_branch_leaves_by_the_side_and_enters_from_above() {
    let chart = chart(&drawn(&[("a", 0, 0), ("b", 200, 90)], "a>b"));
    let points: Vec<(f32, f32)> = chart.routes[0].points.iter().map(|&at| at.into()).collect();
    assert_eq!(points, [(40.0, 0.0), (200.0, 0.0), (200.0, 72.0)]);
}

#[test]
fn parallel_opposite_and_looping_connectors_keep_apart() {
    let variant = drawn(&[("a", 0, 0), ("b", 0, 120)], "a>b a>b b>a a>a a>a b>b");
    assert_tidy(&variant, "bundle");
    assert_eq!(crossings(&chart(&variant)), 0);
}

#[test]
fn back_edges_nest() {
    let column = [("a", 0, 0), ("b", 0, 80), ("c", 0, 160), ("d", 0, 240), ("e", 0, 320)];
    let variant = drawn(&column, "a>b b>c c>d d>e e>a c>a d>a");
    assert_tidy(&variant, "back edges");
    assert_eq!(crossings(&chart(&variant)), 0);
}

#[test]
fn a_fan_does_not_cross_itself() {
    let nodes = [("a", 0, 0), ("b", 0, 110), ("c", 160, 110), ("d", 320, 110), ("e", 480, 110)];
    assert_eq!(crossings(&chart(&drawn(&nodes, "a>b a>c a>d a>e"))), 0);
}

#[test]
fn priorities_count_every_connector_but_show_only_among_several() {
    let chart = chart(&drawn(&[("a", 0, 0), ("b", 0, 100)], "a>gone a>b b>a"));
    let shown = |id| chart.route(id).map(|route| (route.priority, route.badge.is_some()));
    assert_eq!(shown("a>gone"), None);
    assert_eq!(shown("a>b"), Some((2, true)));
    assert_eq!(shown("b>a"), Some((1, false)));
}

#[test]
fn a_route_passes_its_bends_in_order() {
    let bends = [(300, -70), (130, 70), (420, 210), (-90, 350)];
    for seed in 0..8 {
        let mut variant = random(seed, (260, 140));
        let id = variant.connectors[0].id.clone();
        variant.bends.insert(id.clone(), bends.map(Into::into).into());
        let chart = chart(&variant);
        let mut rest = segments(chart.route(&id).unwrap()).peekable();
        for (x, y) in bends {
            let bend = Vec2::new(x as f32, y as f32);
            while rest.next_if(|segment| !segment.contains(bend)).is_some() {}
            assert!(rest.peek().is_some(), "seed {seed}: {bend} is missed");
        }
    }
}

#[test]
fn the_nearest_route_within_the_tolerance_is_hit() {
    let chart = chart(&drawn(&[("a", 0, 0), ("b", 0, 200)], "a>b b>a"));
    let hit = |x, tolerance| chart.route_at(Vec2::new(x, 100.0), tolerance).map(|route| &*route.id);
    assert_eq!(hit(-3.0, 30.0), Some("a>b"));
    assert_eq!(hit(3.0, 30.0), Some("b>a"));
    assert_eq!(hit(0.0, 5.0), None);
}

#[test]
fn a_long_back_edge_goes_round_the_branches() {
    let elements = [
        ("a", "CancelPlan()", 0, 0),
        ("b", "IsAlive(target)", 0, 70),
        ("c", "RemainingAmmoInClip() > 0", 0, 150),
        ("d", "AcquisitionDelay()", 0, 226),
        ("e", "TurnTo(target, spread)", 0, 388),
        ("f", "SprayFire(2.0, 30)", 0, 478),
        ("left", "ClipEmpty()", -190, 226),
        ("right", "Stop()", 260, 150),
        ("low", "GrenadeNear(4)", 260, 388),
    ];
    let connectors = "a>b b>c b>right c>d c>left left>a d>e e>f e>low f>a";
    let mut variant = drawn(&elements.map(|(id, _, x, y)| (id, x, y)), connectors);
    variant.elements = elements.map(|(id, text, ..)| node(id, text)).into();
    assert_eq!(crossings(&chart(&variant)), 0);
}

#[test]
fn a_loop_with_no_free_corner_finds_another_way() {
    let nodes = [("a", 0, 0), ("b", -106, -40), ("c", 106, -40), ("d", -106, 40), ("e", 106, 40)];
    assert_tidy(&drawn(&nodes, "a>a a>a"), "boxed in");
}
