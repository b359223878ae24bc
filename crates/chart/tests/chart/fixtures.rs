//! Small drawn charts, seeded random ones, and the rules that every tidy chart keeps.

use glam::Vec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_chart::{BADGE_RADIUS, Chart, Rect, Route};
use sandtable_model::{Element, ElementKind, Point, Variant};

pub fn is_behavior(name: &str) -> bool {
    name == "Patrol"
}

pub fn chart(variant: &Variant) -> Chart {
    Chart::new(variant, &is_behavior)
}

pub fn node(id: &str, text: &str) -> Element {
    Element::new(id, ElementKind::Node(text.into()))
}

/// Nodes at the given centres, the first of them initial, and connectors such as `a>b b>c`.
pub fn drawn(nodes: &[(&str, i32, i32)], connectors: &str) -> Variant {
    let mut variant = Variant::default();
    for &(id, x, y) in nodes {
        variant.initial.get_or_insert(id.into());
        variant.elements.push(node(id, "Wait(1)"));
        variant.positions.insert(id.into(), Point { x, y });
    }
    for (from, to) in connectors.split_whitespace().filter_map(|pair| pair.split_once('>')) {
        variant.connect(from, to);
    }
    variant
}

/// Sixteen elements near the points of a grid with the given pitch, and 22 connectors.
pub fn random(seed: u64, pitch: (i32, i32)) -> Variant {
    let mut rng = Pcg32::seed_from_u64(seed);
    let mut variant = Variant { initial: Some("5".into()), ..Variant::default() };
    variant.catch = Some("9".into());
    for number in 0..16 {
        let text = format!("Do{}()", "o".repeat(rng.random_range(0..14)));
        let kind = match rng.random_range(0..6) {
            0 | 1 => ElementKind::Condition(text),
            2 => ElementKind::Compound(vec![text, "x = 1".into()]),
            _ => ElementKind::Node(text),
        };
        variant.elements.push(Element::new(number.to_string(), kind));
        let x = number % 4 * pitch.0 + rng.random_range(-15..=15);
        let y = number / 4 * pitch.1 + rng.random_range(-15..=15);
        variant.positions.insert(number.to_string().into(), Point { x, y });
    }
    for _ in 0..22 {
        let [from, to] = [(); 2].map(|()| rng.random_range(0..16).to_string());
        let connector = variant.connect(&from, &to);
        if rng.random_range(0..5) == 0 {
            connector.bindings.push("count = count + 1".into());
        }
    }
    variant
}

pub fn segments(route: &Route) -> impl Iterator<Item = Rect> {
    route.points.windows(2).map(|ends| Rect::spanning(ends[0], ends[1]))
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(|(place, a)| items[..place].iter().map(move |b| (a, b)))
}

pub fn crossings(chart: &Chart) -> usize {
    let cross = |a, b| segments(a).any(|own| segments(b).any(|other| own.overlaps(other)));
    pairs(&chart.routes).filter(|(a, b)| cross(a, b)).count()
}

#[track_caller]
pub fn assert_orthogonal(chart: &Chart) {
    for route in &chart.routes {
        assert!(route.points.len() >= 2, "{route:?}");
        for size in segments(route).map(Rect::size) {
            assert!(size.is_finite() && (size.x == 0.0) != (size.y == 0.0), "{route:?}");
        }
    }
}

#[track_caller]
pub fn assert_tidy(variant: &Variant, case: &str) {
    let chart = chart(variant);
    assert_orthogonal(&chart);
    for route in &chart.routes {
        let connector = variant.connector(&route.id).unwrap();
        let [first, second, ..] = route.points[..] else { unreachable!() };
        let [.., before, last] = route.points[..] else { unreachable!() };
        assert!(before.distance(last) >= 14.0, "{case}: no room for the arrowhead of {route:?}");
        for (id, end, next) in [(&connector.from, first, second), (&connector.to, last, before)] {
            let outward = (next - end).normalize() / 2.0;
            let shape = chart.shape(id).unwrap();
            let is_on_outline = shape.contains(end - outward) && !shape.contains(end + outward);
            assert!(is_on_outline, "{case}: {route:?} misses {id}");
        }
        for (segment, shape) in
            segments(route).flat_map(|s| chart.shapes.iter().map(move |t| (s, t)))
        {
            let inner = shape.rect.grown(-shape.corner_radius);
            let is_own = [&connector.from, &connector.to].contains(&&shape.id);
            let body = if is_own { inner } else { shape.rect };
            let mut solids = shape.tags.iter().map(|tag| tag.rect).chain([body]);
            assert!(
                !solids.any(|solid| solid.overlaps(segment)),
                "{case}: {route:?} hits {shape:?}"
            );
        }
    }

    for (a, b) in pairs(&chart.routes) {
        for (own, other) in segments(a).flat_map(|own| segments(b).map(move |other| (own, other))) {
            let is_parallel = (own.size().x == 0.0) == (other.size().x == 0.0);
            assert!(!(is_parallel && own.grown(2.0).overlaps(other)), "{case}: {a:?} on {b:?}");
        }
    }

    let badges = chart.routes.iter().filter_map(|route| route.badge);
    let solids: Vec<Rect> = (chart.shapes.iter().map(|shape| shape.rect))
        .chain(badges.map(|badge| Rect::from_centre(badge, Vec2::splat(2.0 * BADGE_RADIUS))))
        .chain(chart.routes.iter().filter_map(|route| Some(route.label.as_ref()?.rect)))
        .collect();
    for (a, b) in pairs(&solids) {
        assert!(!a.overlaps(*b), "{case}: {a:?} overlaps {b:?}");
    }
    for rect in solids.into_iter().chain(chart.routes.iter().flat_map(segments)) {
        assert_eq!(chart.bounds.union(rect), chart.bounds, "{case}");
    }
}
