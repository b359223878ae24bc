//! The parser and the printer of expressions.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_model::expression::{Expr, ExprKind, parse, parse_statements};

fn forget_spans(expression: &mut Expr) {
    expression.span = 0..0;
    match &mut expression.kind {
        ExprKind::Call(call) => call.name.span = 0..0,
        ExprKind::Member(_, name) => name.span = 0..0,
        _ => {}
    }
    expression.children_mut().into_iter().for_each(forget_spans);
}

fn tree(text: &str) -> Expr {
    let mut expression = parse(text).expect(text);
    forget_spans(&mut expression);
    expression
}

fn random_text(random: &mut Pcg32, depth: u32) -> String {
    const LEAVES: &[&str] = &[
        "a",
        "`a b`",
        "`null`",
        "é",
        "1",
        "3000000000",
        "0.5",
        "1e-9",
        "1e999",
        "null",
        "'\"\\n\\\\'",
    ];
    const SHAPES: &[&str] = &[
        "@ + @",
        "@ - @",
        "@ * @",
        "@ / @",
        "@ || @",
        "@ && @",
        "@ === @",
        "@ < @",
        "@ >>> @",
        "@ ^ @",
        "-@",
        "+@",
        "!@",
        "~@",
        "@ ? @ : @",
        "f(@, @)",
        "@.x",
        "@.m(@)",
        "@[@]",
        "[@]",
        "(@, @)",
    ];
    let choices = if depth == 0 || random.random_bool(0.2) { LEAVES } else { SHAPES };
    let shape = choices[random.random_range(0..choices.len())];
    let fill = |c| {
        if c == '@' { format!("({})", random_text(random, depth - 1)) } else { String::from(c) }
    };
    shape.chars().map(fill).collect()
}

#[test]
fn what_is_printed_reads_back_as_the_same_tree() {
    let mut random = Pcg32::seed_from_u64(1);
    for _ in 0..1_000 {
        let original = tree(&random_text(&mut random, 4));
        assert_eq!(tree(&original.to_string()), original, "{original}");
    }
}

#[test]
fn only_the_brackets_that_matter_are_printed() {
    assert_eq!(tree("((a) + (b * c)) - (d - (-(-e)))").to_string(), "a + b * c - (d - -(-e))");
}

#[test]
fn statements_end_at_a_semicolon_or_a_new_line() {
    let statements = parse_statements("a *= 1 + 2; b++ // up\n f(a,\n b) /* end */;").unwrap();
    let printed: Vec<String> = statements.iter().map(ToString::to_string).collect();
    assert_eq!(printed, ["a = a * (1 + 2)", "b = b + 1", "f(a, b)"]);
}

#[test]
fn nesting_is_refused_before_it_overflows_the_stack() {
    for piece in [
        "(",
        "[",
        "!",
        "f(",
        "1 + ",
        "a ? b : ",
        "a.",
        "a || a && a | a ^ a & a == a < a << a + a * (",
    ] {
        assert!(
            parse(&(piece.repeat(2_000) + "a")).unwrap_err().cause.contains("nests more"),
            "{piece}"
        );
    }
}
