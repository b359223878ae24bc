//! The parser and the printer of expressions.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_model::expression::build::{core, increment, list, name, null, text};
use sandtable_model::expression::{Binary, Expr, ExprKind, parse, parse_statements};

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

#[test]
fn a_built_tree_prints_as_text_that_reads_back_the_same() {
    let sum = name("a `b`").chain(Binary::Add, [2.0.into(), 0.5.into()]);
    let test = !core("Contains", [list([text("say \"x\""), null()]), sum.clone().at(0)]);
    let built = test.choose(sum.binary(Binary::Multiply, 3), name("true").member("x y"));
    assert_eq!(tree(&built.to_string()), built);
    assert_eq!(format!("{0} / {0:#}", increment("n")), "n = n + 1 / n += 1");
}

#[test]
fn a_built_chain_is_whole_or_else_refused_by_the_parser() {
    let chain = |length| name("a").chain(Binary::Add, (1..length).map(Expr::from)).to_string();
    assert!(chain(100).ends_with("+ 99") && parse(&chain(100)).is_ok());
    for length in [101, 1_000_000] {
        assert!(parse(&chain(length)).unwrap_err().cause.contains("nests more"));
    }
}

#[test]
fn and_or_and_not_are_operators_only_where_a_name_could_not_stand() {
    assert_eq!(tree("a or not b and\n(c)\nor (d)"), tree("a || !b && c || d"));
    for (text, statements) in [
        ("x = a\nand b\nor !c", &["x = a && b || !c"][..]),
        ("x = a and\n(b)", &["x = a && b"]),
        ("f(a\nand (b))", &["f(a && b)"]),
        (
            "x = a\nand = 1\nor(2)\nand[0]\nor\nf()",
            &["x = a", "and = 1", "or(2)", "and[0]", "or", "f()"],
        ),
        ("x = not\nf()", &["x = not", "f()"]),
        ("x = not - 1; not(x); y = not or and", &["x = not - 1", "not(x)", "y = not || and"]),
    ] {
        let printed: Vec<_> =
            parse_statements(text).unwrap().iter().map(ToString::to_string).collect();
        assert_eq!(printed, statements, "{text}");
    }
    assert!(parse("a `and` b").is_err() && parse("`not` b").is_err());
}
