//! Operators, conversions and printing. Where JavaScript has the same operator, it gives these values.

use crate::story::{check, check_values};

#[test]
fn operators_bind_as_in_c() {
    check_values(&[
        ("1 + 2 * 3 - 4", "3"),
        ("10 - 3 - 2", "5"),
        ("1 < 2 == true && !false || false", "true"),
        ("false ? 1 : true ? 2 : 3", "2"),
        ("1 | 6 & 3 ^ 8", "11"),
        ("[1 << 31, -8 >> 1, -8 >>> 28, ~5, 1 << 33]", "[-2147483648, -4, 15, -6, 2]"),
        ("(1, 2)", "2"),
    ]);
}

#[test]
fn division_gives_a_float_and_never_fails() {
    check_values(&[
        ("7 / 2", "3.5"),
        ("[1 / zero, -1 / zero, zero / zero, 5 % zero]", "[Infinity, -Infinity, NaN, NaN]"),
        ("[-7 % 3, 7 % -3, 5.5 % 2]", "[-1, 1, 1.5]"),
    ]);
}

#[test]
fn a_negative_zero_is_the_same_worked_out_ahead_or_in_the_run() {
    check_values(&[(
        "[1 / -0, 1 / -zero, 1 / -nil, 1 / Any(-zero), 1 / Int(-zero)]",
        "[-Infinity, -Infinity, -Infinity, -Infinity, Infinity]",
    )]);
}

#[test]
fn ints_overflow_only_when_stored_and_then_saturate() {
    check_values(&[("big + 1", "2147483648"), ("big * big", "4611686014132420600")]);
    check(
        "local n: int
        {n = 2147483647; n += 1; Log(n); n = -1e10; Log(n); n = 0 / 0; Log(n); n = -2.9; Log(n)}",
        "1 2147483647, 1 -2147483648, 1 0, 1 -2",
    );
}

#[test]
fn nan_equals_nothing() {
    check_values(&[(
        "[0 / zero == 0 / zero, 0 / zero != 0 / zero, 0 / zero < 1, 0 / zero >= 1, Min(0 / zero, 1), Max(1, 0 / zero)]",
        "[false, true, false, false, NaN, NaN]",
    )]);
}

#[test]
fn numbers_print_with_the_shortest_digits_that_read_back() {
    check_values(&[
        ("[2.0, -0.0, 0.1 + 0.2, 1 / 3]", "[2, 0, 0.30000000000000004, 0.3333333333333333]"),
        ("[1e20, 1e21, -1.5e300]", "[100000000000000000000, 1e+21, -1.5e+300]"),
        ("[0.000001, 1.5e-7, 0xff]", "[0.000001, 1.5e-7, 255]"),
    ]);
}

#[test]
fn any_follows_javascript() {
    check_values(&[
        (
            "[nil + 1, nil * 5, nil == 0, nil >= 0, nil == null, 'a' + nil]",
            "[1, 0, false, true, true, anull]",
        ),
        ("[Any('3') * 2, Any('3') + 2, Any(true) + 1, Any('x') - 1]", "[6, 32, 2, NaN]"),
        (
            "[Any('1') == 1, Any('1') === 1, Any(1) === 1.0, Any('') == 0]",
            "[true, false, true, true]",
        ),
        (
            "[nil || Any('b'), Any(0) && true, !Any(''), Any('10') < Any('9'), Any('10') < 9]",
            "[b, 0, true, true, false]",
        ),
        (
            "[Float(' 1e3 '), Float('0x1F'), Float('-Infinity'), Float('inf'), Float('1 2')]",
            "[1000, 31, -Infinity, NaN, NaN]",
        ),
        ("Log('first')", "first, 1 null"),
    ]);
}

#[test]
fn a_condition_of_type_any_holds_only_if_it_prints_as_true() {
    for (value, expected) in [("true", "2 yes"), ("'TRUE'", "2 yes"), ("1", ""), ("null", "")] {
        check(&format!("[] -> (Any({value})) -> [Log('yes')]"), expected);
    }
}

#[test]
fn only_the_operands_that_decide_are_evaluated() {
    check_values(&[("[false && Fail(), true || Fail(), true ? 1 : Fail()]", "[false, true, 1]")]);
}

#[test]
fn vectors_lists_and_enums_have_their_own_operators() {
    check_values(&[
        ("(Vector(1, 2, 3) + Vector(1, 1)) * 2 - Vector(0, 0, 2) / 2", "(4, 6, 5)"),
        (
            "[Vector(1, 2).y, (-Vector(1, 2)).x, ([1] + [2, 3])[2], [1, [2]] == [1.0, [2]]]",
            "[2, -1, 3, true]",
        ),
        ("[Run, Pace.Walk == Walk, Run == 'Run', 'at a ' + Run]", "[Run, true, true, at a Run]"),
        ("[1][1]", "error: there is no item 1 among 1; the first is item 0"),
        ("[1][-1]", "error: there is no item -1 among 1; the first is item 0"),
        ("[1][0 / 0]", "error: there is no item NaN among 1; the first is item 0"),
        ("Abs(Any('x'))", "error: `x` is not a value of type float"),
    ]);
}

#[test]
fn the_deepest_expression_that_can_be_written_runs() {
    check_values(&[(&format!("{}zero{}", "Abs(1 + ".repeat(48), ")".repeat(48)), "48")]);
}
