use sandtable_compiler::{Scope, Symbols};
use sandtable_model::expression::Role;
use sandtable_project::assist::{
    CallForm, Class, Completions, call_template, classify, complete, signature_at,
};

use crate::support::*;

fn in_main<T>(look: impl FnOnce(&Symbols, &Scope) -> T) -> T {
    let session = guards();
    let (symbols, main) =
        (&session.compiled().symbols, session.project().behavior("Main").unwrap().1);
    look(symbols, &Scope::of(symbols, main, &main.variants[0]))
}

/// `^` marks the cursor.
fn completions(marked: &str, role: Role) -> Completions {
    let (text, cursor) = (marked.replace('^', ""), marked.find('^').unwrap());
    in_main(|symbols, scope| complete(symbols, scope, &text, cursor, role))
}

fn labels(marked: &str, role: Role) -> Vec<String> {
    completions(marked, role).items.into_iter().map(|item| item.label).collect()
}

#[test]
fn half_typed_text_is_coloured() {
    use Class::*;
    let text = "Greet(count, Pace.Run) Gait() 1.5 null é \"open";
    let mut classes = in_main(|symbols, scope| classify(symbols, scope, text));
    assert_eq!(classes[1], (5..6, Operator));
    classes.retain(|(_, class)| *class != Operator);
    let classes: Vec<Class> = classes.into_iter().map(|(_, class)| class).collect();
    assert_eq!(
        classes,
        [Behavior, Variable, Choice, Choice, Function, Number, Keyword, Unknown, Text]
    );
}

#[test]
fn a_name_has_the_colour_of_what_the_checker_takes_it_for() {
    use Class::*;
    let classes = |text| {
        let all = in_main(|symbols, scope| classify(symbols, scope, text)).into_iter();
        all.map(|(_, class)| class).filter(|class| *class != Operator).collect::<Vec<_>>()
    };
    assert_eq!(
        classes("Greet(Core.Min(count, 1), Run)"),
        [Behavior, Keyword, Function, Variable, Number, Choice]
    );
    assert_eq!(classes("pace = Pace.Fly"), [Variable, Choice, Unknown]);
    assert_eq!(classes("Fly(count, Pace."), [Unknown, Variable, Choice]);
}

#[test]
fn the_best_completion_comes_first() {
    assert_eq!(labels("G^", Role::Node)[..3], ["Go", "Greet", "Gait"]);
    assert_eq!(labels("G^", Role::Condition)[..2], ["Gait", "GroupSize"]);
    assert_eq!(labels("al^", Role::Condition)[0], "alarm");
    assert!(labels("al^", Role::Condition).contains(&"Calm".to_owned()));
    for text in ["Greet(1, ^)", "pace = ^", "Log(Gait() != ^"] {
        assert_eq!(labels(text, Role::Node)[..2], ["Walk", "Run"], "{text}");
    }
    assert_eq!(labels("Is(^", Role::Condition)[..2], ["Calm", "Frantic"]);
    assert_eq!(labels("Pace.^", Role::Condition), ["Run", "Walk"]);
    assert_eq!(labels("co^", Role::Binding), ["count"]);
    assert_eq!(labels("ra^", Role::Rule), ["Rank", "Frantic"]);
    for text in ["Log(\"al^", "Log('al^')", "1^", "alarm // al^"] {
        assert_eq!(labels(text, Role::Node), [""; 0], "{text}");
    }
}

#[test]
fn a_callable_comes_with_brackets_unless_it_has_them() {
    let first = |marked| {
        let Completions { replace, mut items } = completions(marked, Role::Node);
        let item = items.remove(0);
        (replace, item.insert, item.cursor_back)
    };
    assert_eq!(first("gre^"), (0..3, "Greet()".into(), 1));
    assert_eq!(first("Gre^at(1)"), (0..5, "Greet".into(), 0));
    assert_eq!(first("Log('é', gai^)"), (10..13, "Gait()".into(), 0));
}

#[test]
fn any_cursor_in_any_beginning_of_a_text_is_taken() {
    let text = "é = Core.Min([`a b`, \"ü\"], (1,)) /* ß */ ) , Pace.";
    in_main(|symbols, scope| {
        for end in (0..=text.len()).filter(|end| text.is_char_boundary(*end)) {
            CallForm::read(&text[..end]);
            for cursor in [end / 2, end, end + 1] {
                let replace = complete(symbols, scope, &text[..end], cursor, Role::Node).replace;
                assert!(text[..end].get(replace).is_some());
                signature_at(symbols, &text[..end], cursor);
            }
        }
    });
}

#[test]
fn the_signature_is_that_of_the_innermost_open_call() {
    in_main(|symbols, _| {
        let at = |text: &str| {
            signature_at(symbols, text, text.len()).map(|(it, index)| (it.name.as_str(), index))
        };
        assert_eq!(at("Greet(Min(1, "), Some(("Min", 1)));
        assert_eq!(at("Open(Min(1, 2), \",\", [1, (2"), Some(("Open", 2)));
        assert_eq!(at("Greet(1)"), None);
    });
}

#[test]
fn a_form_reads_and_writes_one_call() {
    let form = |name: &str, arguments: &[&str]| CallForm {
        name: name.into(),
        arguments: arguments.iter().map(|it| (*it).to_owned()).collect(),
    };
    assert_eq!(
        CallForm::read(" Greet((1 + 2), Min(1, 2) )"),
        Some(form("Greet", &["(1 + 2)", "Min(1, 2)"]))
    );
    assert_eq!(CallForm::read("`a b`()"), Some(form("a b", &[])));
    for text in ["Go(1) + 1", "x = Go(1)", "Go(1); Go(2)", "Go(1", "Core.Min(1, 2)", ""] {
        assert_eq!(CallForm::read(text), None, "{text}");
    }
    in_main(|symbols, _| {
        assert_eq!(form("Greet", &["1", " "]).to_text(symbols), "Greet(1)");
        assert_eq!(
            form("Open", &["", "", "", "false"]).to_text(symbols),
            "Open(null, Run, [\"hi\"], false)"
        );
        let template = |name| {
            call_template(
                symbols,
                &sandtable_compiler::Scope::global(symbols),
                symbols.callable(name).unwrap(),
            )
        };
        assert_eq!(
            [template("Greet"), template("Open"), template("Gait")],
            ["Greet(0)", "Open(gate)", "Gait()"]
        );
    });
}

#[test]
fn it_the_timers_and_the_operator_words_are_offered_where_they_can_stand() {
    let offers = |text, role, label: &str| labels(text, role).iter().any(|it| it == label);
    assert!(offers("Some([], Min(1, ^", Role::Condition, "it"));
    assert!(
        !offers("Some(^", Role::Condition, "it")
            && !offers("Some([], true) or ^", Role::Condition, "it")
    );
    assert!(offers("Aft^", Role::Condition, "After") && !offers("Aft^", Role::Node, "After"));
    assert_eq!(labels("alarm a^", Role::Condition)[0], "and");
    assert!(
        offers("alarm and n^", Role::Condition, "not") && !offers("a^", Role::Condition, "and")
    );
}
