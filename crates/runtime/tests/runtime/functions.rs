//! The built-in functions that no other story is about.

use crate::story::{check, check_values};

#[test]
fn numbers() {
    check_values(&[
        (
            "[Abs(-2), Min(1, 2), Max(1, 2), Clamp(5, 1, 3), Clamp(0, 1, 3), Lerp(10, 20, 0.25)]",
            "[2, 1, 2, 3, 1, 12.5]",
        ),
        (
            "[Floor(-1.5), Ceil(-1.5), Round(2.5), Round(-2.5), Round(0.49999999999999994)]",
            "[-2, -1, 3, -2, 0]",
        ),
        (
            "[Sqrt(9), Sqrt(-1), Pow(2, 10), Exp(0), Ln(1), Ln(0)]",
            "[3, NaN, 1024, 1, 0, -Infinity]",
        ),
        ("[Sin(0), Cos(0), Atan2(1, 0)]", "[0, 1, 1.5707963267948966]"),
    ]);
}

#[test]
fn vectors_and_lists() {
    check_values(&[
        (
            "[Distance(Vector(1, 1), Vector(4, 5)), Length(Vector(2, 3, 6)), Length([1, 2]), Length('né')]",
            "[5, 7, 2, 2]",
        ),
        (
            "[Item([7, 8], 1), Append([1], [2]), Remove([1, '1', 1.0, 2], 1)]",
            "[8, [1, [2]], [1, 2]]",
        ),
        ("[Contains([1], 1), Contains([1], '1')]", "[true, false]"),
        ("Length(1)", "error: `1` is not a value of type list"),
    ]);
}

#[test]
fn conversions() {
    check_values(&[
        (
            "[Bool(0), Bool(0 / 0), Bool(''), Bool(null), Bool('false'), Bool([])]",
            "[false, false, false, false, true, true]",
        ),
        (
            "[Int(-2.9), Int('12'), Int('x'), Int(Me()), Float('2.5'), Float(null)]",
            "[-2, 12, 0, 1, 2.5, 0]",
        ),
        (
            "[Float32(0.1), Text(1.0) + 1, Agent(1) == Me(), Agent(0), Any(3), None()]",
            "[0.10000000149011612, 11, true, null, 3, null]",
        ),
        ("If(0, Log('a'), Log('b'))", "a, 1 b, 1 null"),
    ]);
}

#[test]
fn time_counts_seconds_from_the_first_tick() {
    check("settings ticks_per_second: 4\n[Log(Time())] -> [Log(Time())]", "1 0, 2 0.25");
}

#[test]
fn a_project_may_hide_a_built_in_function() {
    check("[Abs(Core.Abs(-3))]\nbehavior Abs(n: int)\n[Log(n)]", "1 3");
}
