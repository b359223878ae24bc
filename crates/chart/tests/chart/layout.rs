use sandtable_chart::{arrange, make_room};
use sandtable_model::Variant;

use crate::fixtures::{assert_tidy, chart, drawn, is_behavior, node, random};

#[test]
fn arranged_charts_are_tidy_on_the_grid_and_start_at_the_top() {
    for seed in 0..12 {
        let mut variant = random(seed, (0, 0));
        let positions = arrange(&variant, &is_behavior);
        assert_eq!(positions, arrange(&variant, &is_behavior), "seed {seed}");
        assert_eq!(positions.len(), variant.elements.len());
        for point in positions.values() {
            assert!(point.x % 10 == 0 && point.y % 10 == 0, "seed {seed}");
            assert!(point.y >= positions["5"].y, "seed {seed}");
        }
        variant.positions = positions;
        assert_tidy(&variant, &format!("seed {seed}"));
    }
}

#[test]
fn first_choices_stand_straight_below() {
    let nodes = ["a", "b", "c", "d", "e", "f"].map(|id| (id, 0, 0));
    let at = arrange(&drawn(&nodes, "a>b a>c b>d b>e c>f d>a"), &is_behavior);
    for (above, below) in [("a", "b"), ("b", "d"), ("c", "f")] {
        assert!(at[above].x == at[below].x && at[above].y < at[below].y, "{at:?}");
    }
}

#[test]
fn a_chart_without_positions_is_arranged() {
    let mut variant = random(3, (260, 140));
    variant.positions.clear();
    let positions = arrange(&variant, &is_behavior);
    assert!(chart(&variant).shapes.iter().all(|shape| shape.position() == positions[&shape.id]));
}

#[test]
fn a_new_element_goes_below_its_source() {
    let mut variant = drawn(&[("a", 500, 300)], "a>b");
    variant.elements.push(node("b", "Wait(2)"));
    assert_eq!(chart(&variant).shapes[1].position(), (500, 380).into());
}

#[test]
fn placing_moves_and_covers_nothing() {
    for seed in 0..12 {
        let mut variant = random(seed, (260, 140));
        variant.positions.retain(|id, _| id.parse::<u64>().unwrap() % 3 != seed % 3);
        for shape in chart(&variant).shapes {
            let stored = variant.positions.get(&shape.id);
            assert!(stored.is_none_or(|&stored| stored == shape.position()), "seed {seed}");
        }
        assert_tidy(&variant, &format!("seed {seed}"));
    }
}

#[test]
fn making_room_keeps_the_arrangement_and_is_needed_once() {
    for seed in 0..12 {
        let before = random(seed, (70, 40));
        let after = Variant { positions: make_room(&before, &is_behavior), ..before.clone() };
        for (a, b) in
            before.positions.iter().flat_map(|a| before.positions.iter().map(move |b| (a, b)))
        {
            let (new_a, new_b) = (after.positions[a.0], after.positions[b.0]);
            assert!(a.1.x + 14 >= b.1.x || new_a.x < new_b.x, "seed {seed}");
            assert!(a.1.y + 14 >= b.1.y || new_a.y < new_b.y, "seed {seed}");
        }
        assert_eq!(make_room(&after, &is_behavior), after.positions, "seed {seed}");
        assert_tidy(&after, &format!("seed {seed}"));
    }
}

#[test]
fn making_room_aligns_what_was_nearly_aligned() {
    let at =
        make_room(&drawn(&[("a", 100, 0), ("b", 104, 30), ("c", 97, 60)], "a>b b>c"), &is_behavior);
    assert!(at.values().all(|point| point.x == 100), "{at:?}");
}

#[test]
fn a_chart_with_room_is_left_alone() {
    let variant = drawn(&[("a", 3, 1), ("b", 7, 83), ("c", 201, 88)], "a>b b>c");
    assert_eq!(make_room(&variant, &is_behavior), variant.positions);
}

#[test]
fn a_heap_at_one_point_is_arranged() {
    let variant = drawn(&[("a", 5, 5), ("b", 5, 5), ("c", 5, 5)], "a>b a>c");
    assert_eq!(make_room(&variant, &is_behavior), arrange(&variant, &is_behavior));
}
