use glam::Vec2;
use sandtable_chart::{Chart, Role, Shape, ShapeKind};
use sandtable_model::{Element, ElementKind, Variant};

use crate::fixtures::{chart, drawn, is_behavior, node, random};

fn shape(element: Element) -> Shape {
    chart(&Variant { elements: vec![element], ..Variant::default() }).shapes.remove(0)
}

fn texts(shape: &Shape) -> Vec<&str> {
    shape.lines.iter().map(|line| line.text.as_str()).collect()
}

#[test]
fn a_node_is_a_call_only_if_it_calls_a_behavior_and_nothing_else() {
    assert_eq!(shape(node("a", "Patrol(3)")).kind, ShapeKind::Call);
    assert_eq!(shape(node("a", "Wait(3)")).kind, ShapeKind::Action);
    assert_eq!(shape(node("a", "Patrol(")).kind, ShapeKind::Action);
}

#[test]
fn bindings_stand_above_the_text_in_smaller_type() {
    let shape = shape(Element { bindings: vec!["x = 1".into()], ..node("a", "Wait(x)") });
    let lines: Vec<_> = shape.lines.iter().map(|line| (line.role, line.font.size)).collect();
    assert_eq!(lines, [(Role::Binding, 11.0), (Role::Main, 13.0)]);
    assert!(shape.lines[0].centre.y < shape.lines[1].centre.y);
}

#[test]
fn every_kind_shows_something() {
    let steps = ElementKind::Compound(vec!["x = 1".into(), "Say(x)".into()]);
    assert_eq!(texts(&shape(Element::new("a", steps))), ["x = 1", "Say(x)"]);
    assert_eq!(texts(&shape(Element::new("a", ElementKind::DONE))), ["Done"]);
    assert_eq!(shape(node("a", " \n")).lines[0].role, Role::Placeholder);
}

#[test]
fn a_long_condition_breaks_before_its_operator() {
    let text = "Distance(target) < range && CanSee(target, eyes)";
    let shape = shape(Element::new("a", ElementKind::Condition(text.into())));
    assert_eq!(texts(&shape), ["Distance(target) < range", "&& CanSee(target, eyes)"]);
}

#[test]
fn endless_text_is_cut_and_stays_inside_the_outline() {
    for text in ["x".repeat(9_000), "見張り".repeat(900), "e\u{301} ".repeat(900)] {
        for kind in [ElementKind::Node, ElementKind::Condition, ElementKind::Note] {
            let shape = shape(Element::new("a", kind(text.clone())));
            assert!(texts(&shape).last().unwrap().ends_with('…'));
            for line in &shape.lines {
                let half = Vec2::new(line.width(), line.font.size) / 2.0;
                assert!(shape.contains(line.centre - half) && shape.contains(line.centre + half));
            }
        }
    }
}

#[test]
fn a_wide_character_takes_two_columns() {
    let width = |text| shape(node("a", text)).lines[0].width();
    assert_eq!(width("見張"), width("abcd"));
}

#[test]
fn tags_leave_the_middle_of_the_top_edge_to_the_arrow() {
    let mut variant = drawn(&[("a", 0, 0), ("b", 0, 100)], "a>b");
    (variant.catch, variant.always) = (Some("b".into()), Some("b".into()));
    let chart = chart(&variant);
    assert_eq!(chart.shapes[1].tags.len(), 2);
    assert_eq!(chart.routes[0].points, [Vec2::new(0.0, 18.0), Vec2::new(0.0, 82.0)]);
}

#[test]
fn the_topmost_shape_is_hit_and_a_pill_has_no_corners() {
    let mut variant = drawn(&[("a", 0, 0), ("b", 30, 0)], "");
    variant.elements[1].kind = ElementKind::Condition("Ready()".into());
    let chart = chart(&variant);
    let hit = |point| chart.shape_at(point).map(|shape| shape.id.as_str());
    assert_eq!(hit(Vec2::new(10.0, 0.0)), Some("b"));
    assert_eq!(hit(Vec2::new(-35.0, 0.0)), Some("a"));
    assert_eq!(hit(chart.shapes[1].rect.max - 2.0), None);
}

#[test]
fn shapes_are_the_same_without_routes() {
    let variant = random(1, (260, 140));
    assert_eq!(Chart::shapes_only(&variant, &is_behavior).shapes, chart(&variant).shapes);
}
