//! Half-drawn and damaged charts are normal input.

use sandtable_chart::{Chart, arrange, make_room};
use sandtable_model::Variant;

use crate::fixtures::{assert_orthogonal, chart, drawn, is_behavior, node, random};

#[track_caller]
fn check(variant: &Variant, shapes: usize, routes: usize) {
    let chart = chart(variant);
    assert_eq!((chart.shapes.len(), chart.routes.len()), (shapes, routes));
    assert!(chart.bounds.size().is_finite());
    assert_orthogonal(&chart);
    assert_eq!(arrange(variant, &is_behavior).len(), shapes);
    assert_eq!(make_room(variant, &is_behavior).len(), shapes);
}

#[test]
fn an_empty_variant_is_an_empty_chart() {
    assert_eq!(chart(&Variant::default()), Chart::default());
    check(&Variant::default(), 0, 0);
}

#[test]
fn duplicates_and_missing_ends_are_left_out() {
    let mut variant = drawn(&[("a", 0, 0), ("a", 0, 0), ("b", 0, 90)], "a>b x>a a>y");
    variant.initial = Some("gone".into());
    check(&variant, 2, 1);
}

#[test]
fn extreme_coordinates_are_drawn() {
    let (low, high) = (i32::MIN, i32::MAX);
    let nodes = [("a", high, high), ("b", low, low), ("c", high - 1, high), ("d", 0, low)];
    let mut variant = drawn(&nodes, "a>b b>a a>c c>c d>a a>new");
    variant.elements.push(node("new", ""));
    variant.bends.insert("d>a".into(), vec![(low, high).into(); 3]);
    check(&variant, 5, 6);
}

#[test]
fn overlapping_shapes_and_bends_inside_them_still_get_routes() {
    for seed in 0..6 {
        let mut variant = random(seed, (20 * seed as i32, 10 * seed as i32));
        for (connector, &bend) in variant.connectors.iter().zip(variant.positions.values()).take(5)
        {
            variant.bends.insert(connector.id.clone(), vec![bend, bend, (0, 0).into()]);
        }
        check(&variant, 16, 22);
    }
}

#[test]
fn more_connectors_than_ports_are_all_drawn() {
    check(&drawn(&[("a", 0, 0), ("b", 200, 100)], &"a>b a>a ".repeat(25)), 2, 50);
}

#[test]
fn a_chain_of_thousands_needs_no_deep_stack() {
    let ids: Vec<String> = (0..2_000).map(|number| number.to_string()).collect();
    let nodes: Vec<_> = ids.iter().map(|id| (id.as_str(), 0, 0)).collect();
    let connectors: Vec<String> = ids.windows(2).map(|pair| pair.join(">")).collect();
    let mut variant = drawn(&nodes, &connectors.join(" "));
    variant.positions.clear();
    check(&variant, 2_000, 1_999);
}
