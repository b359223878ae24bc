//! Sentences, the menus of their slots, and the phrases that they are made from.

use std::path::Path;

use sandtable_chart::{Chart, Lettering};
use sandtable_compiler::{CallableKind, Scope, words};
use sandtable_model::expression::Role;
use sandtable_model::sentence::Span;
use sandtable_model::{Behavior, Catalog, File, MANIFEST_PATH, Project};
use sandtable_project::assist::Slot;
use sandtable_project::{Edit, Session, Symbol};

const FILES: [(&str, &str); 5] = [
    (MANIFEST_PATH, r#"Project(format: 1, name: "P", world: Sandbox)"#),
    ("assets/hall.ron", r#"Map(markers: [(name: "desk", at: (1, 1))])"#),
    (
        "behaviors/globals.ron",
        r#"Globals(variables: [(name: "enemy", type: "agent"), (name: "is_armed", type: "bool"), (name: "n", type: "int")])"#,
    ),
    (
        "behaviors/catalog.ron",
        r#"Catalog(predicates: [(name: "IsRaining", returns: "bool"),
            (name: "Likes", parameters: [(name: "who", type: "agent")], returns: "bool", phrase: "likes {who} and {who}", negation: "hates {who}"),
            (name: "Fears", parameters: [(name: "places", type: "list")], returns: "bool", phrase: "fears {places|[]: nothing}")])"#,
    ),
    (
        "behaviors/ChaseThief.ron",
        r#"Behavior(name: "ChaseThief", parameters: [(name: "who", type: "agent"), (name: "give_up", type: "float", default: "12")],
            variants: [(initial: "a", elements: [Final(id: "a")])])"#,
    ),
];

fn session() -> Session {
    let project = Project::from_files(FILES.map(|(path, text)| (path, text.as_bytes())));
    Session::new(project, sandtable_worlds::rules)
}

fn sample() -> Session {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    Session::new(Project::read(&folder).unwrap(), sandtable_worlds::rules)
}

#[test]
fn a_formula_is_said_in_words() {
    let session = session();
    for (formula, is_test, sentence) in [
        ("Wait(2.0)", false, "wait 2 s"),
        ("MoveTo(place, Walk, 0.0)", false, "go to place, with no stealth"),
        (
            "MoveTo(place, Walk, 0.5, false)",
            false,
            "go to place, with 0.5 stealth, opening no doors",
        ),
        ("Fears([])", true, "fears nothing"),
        ("PastDoor(door, 1, -2)", false, "the place 1 m past door, 2 m to the right"),
        ("Length(rooms) > 0", true, "there are rooms"),
        ("Distance(a, b) < 15", true, "the distance from a to b is less than 15 m"),
        ("MoveTo(place, pace)", false, "go to place at the given pace"),
        ("Contains([1, 2, n], n)", true, "n is 1, 2 or n"),
        ("spots = [a, b]", false, "set spots to a and b"),
        ("For(Random(2, 4), is_armed)", true, "it is armed for 2 to 4 s"),
        ("Wait(1); ChaseThief(enemy)", false, "wait 1 s, then chase thief: enemy"),
        ("n *= 2", false, "multiply n by 2"),
        ("is_armed = n > 2", false, "note whether it is armed: yes if n is more than 2"),
        ("IsRaining() != is_armed", true, "is raining disagrees with is armed"),
        ("Length(VisibleEnemies()) == 0", true, "there are no enemies in sight"),
        ("SeesEnemyWithin(CLOSE_RANGE)", true, "it sees an enemy within close range"),
        ("corners[n % Length(corners)]", false, "item n of corners, counting round"),
        (
            "Where(VisibleEnemies(), IsAlive(it))[0]",
            false,
            "the first of the enemies in sight where that enemy is alive",
        ),
        ("Some(benches, IsIndoors(it))", true, "for some of benches, the item is indoors"),
        (
            "Some(rooms, Some(CornersOfRoom(it), IsLit(it)))",
            true,
            "for some of rooms, for some of the corners of the room at that room, that corner is lit",
        ),
        ("n % 2 == 0", true, "n is even"),
        ("n % 3 == 0", true, "n modulo 3 is 0"),
        ("not has_post and not has_arrived", true, "it has no post and it has not arrived"),
        ("n = Length(VisibleAgents())", false, "set n to the number of the people in sight"),
        ("n = Length(MyName())", false, "set n to the length of its name"),
        ("Toward(MyPosition(), door, -3)", false, "the place 3 m away from door"),
        ("Length(near) > 0 ? near : far", false, "near, or failing that far"),
        (
            "Length(near) > 0 ? far : near",
            false,
            "far if the length of near is more than 0, else near",
        ),
        (
            "turn = Best(Where(turns, it > 5), -Abs(it))",
            false,
            "set turn to the smallest of turns where that turn is more than 5",
        ),
        (
            "Best(spots, IsIndoors(it) ? 1 : 0)",
            false,
            "the first of spots, if possible where that spot is indoors",
        ),
        (r#"MoveTo(Marker("desk"), Walk)"#, false, "go to the marker “desk”"),
        ("MoveTo(OrderedPlace(), Pace.Run, 1, true)", false, "go to its post at a run"),
        ("Wait(n + 1)", false, "wait (n + 1) s"),
        ("Wait(seconds)", false, "wait seconds"),
        ("MoveTo(place, Walk, stealth)", false, "go to place, with the given stealth"),
        ("Distance(MyPosition(), place) < 3", true, "the distance to place is less than 3 m"),
        ("Best(spots, -Distance(it, place))", false, "the nearest to place of spots"),
        (
            "Best(Where(spots, it != place), Distance(place, it))",
            false,
            "the furthest from place of spots where that spot is not place",
        ),
        ("spots = Remove(spots, place)", false, "take place from spots"),
        ("Of('ann', Starts('Chase')) > 0", true, "for “ann”, it has started “Chase”"),
        ("Starts('Chase') > 1", true, "the times it has started “Chase” is more than 1"),
        ("n = (n + 1) * 2 - (n - 3)", false, "set n to (n + 1) × 2 − (n − 3)"),
        ("n += 1; n -= -2", false, "add 1 to n, then take −2 from n"),
        ("n = Random()", false, "set n to a random number from 0 to 1"),
        ("ChaseThief(enemy, 12)", false, "Chase thief: enemy"),
        ("ChaseThief(enemy, 5)", false, "Chase thief: enemy, give up 5"),
        ("Misspelt(1)", false, "misspelt: 1"),
        ("VisibleEnemy() != null", true, "there is an enemy in sight"),
        ("!(NearestDoor() != null)", true, "there is no door"),
        ("!CanSee(enemy) && !IsRaining()", true, "it does not see enemy and is not raining"),
        ("!Likes(enemy) || !!is_armed", true, "hates enemy or it is armed"),
        (
            "n > 1 && (!is_armed || Health() <= 30)",
            true,
            "n is more than 1 and (it is not armed or its health is at most 30)",
        ),
        ("!(n < 1 && is_armed)", true, "not (n is less than 1 and it is armed)"),
        ("Heard(Gunfire, 3)", true, "it heard gunfire in the last 3 s"),
        ("enemy and not VisibleEnemy()", true, "there is an enemy and there is no enemy in sight"),
        ("not (is_armed)\nor (After(12))", true, "it is not armed or after 12 s"),
        ("For(0.5, VisibleEnemy())", true, "there is an enemy in sight for 0.5 s"),
        ("not Some([1], it > n)", true, "for none of [1], the item is more than n"),
        ("n = Best([1], -it)", false, "set n to the lowest of [1] by that n"),
        ("Wait(Random(1, 2))", false, "wait 1 to 2 s"),
        ("n = is_armed ? 3 : n", false, "if it is armed, set n to 3"),
        ("not needs_bread and not WasHit()", true, "it does not need bread and it was not hit"),
        (
            "Remove(spots, place) + CornersOfRoom(r)",
            false,
            "(spots without place) and the corners of the room at r",
        ),
        ("is_armed = false", false, "note that it is not armed"),
        (
            "Best(CornersOfRoom(MyPosition()), -Distance(it, MyPosition()))",
            false,
            "the nearest of the corners of this room",
        ),
        ("Wait(", false, "Wait("),
    ] {
        assert_eq!(words::in_words(&session.compiled().symbols, formula, is_test), sentence);
    }
}

#[test]
fn a_phrase_that_names_a_parameter_twice_does_not_double_at_every_level() {
    let formula = format!("{}enemy{}", "Likes(".repeat(40), ")".repeat(40));
    assert!(words::in_words(&session().compiled().symbols, &formula, true).len() < 100_000);
}

#[test]
fn every_built_in_and_every_function_of_the_sandbox_has_a_phrase_that_names_its_parameters() {
    for catalog in [sandtable_compiler::core_catalog(), sandtable_sandbox::rules().catalog] {
        assert!(catalog.actions.iter().all(|it| !it.phrase.is_empty()));
        assert!(catalog.predicates.iter().all(|it| !it.phrase.is_empty()));
        let mut project = Project::new(sandtable_model::Manifest::new("P"));
        project.set("behaviors/catalog.ron", catalog.clone());
        let problems = sandtable_compiler::compile(&project, None).problems;
        assert_eq!(problems.iter().find(|it| it.rule == "phrase"), None);
    }
}

/// The formula after the slot that reads `words` has been filled with the entry `choice`, or else with that as typed.
#[track_caller]
fn filled(formula: &str, role: Role, words: &str, choice: &str) -> String {
    let session = session();
    let symbols = &session.compiled().symbols;
    let spans = words::sentence(symbols, formula, role == Role::Condition).unwrap();
    let bytes = spans
        .iter()
        .find(|span| span.text.trim() == words)
        .map(|span| span.source.clone().unwrap());
    assert!(bytes.is_some() || formula.is_empty(), "no `{words}` in {spans:?}");
    let mut slot = Slot::at(Scope::global(symbols), formula, role, bytes.unwrap_or(0..0)).unwrap();
    let fillings = slot.fillings(session.project());
    let listed = fillings.iter().find(|filling| filling.words == choice).cloned();
    listed
        .or_else(|| slot.typed(choice))
        .unwrap_or_else(|| panic!("no `{choice}` in {fillings:#?}"))
        .formula
}

#[test]
fn a_formula_is_built_from_menus() {
    use Role::{Binding, Condition, Node};
    for (formula, role, words, choice, expected) in [
        ("", Node, "", "wait … s", "Wait(0)"),
        ("", Condition, "", "after … s", "After(0)"),
        ("not (is_armed)", Condition, "it is not armed", "the opposite", "is_armed"),
        ("Some([], Likes(enemy))", Condition, "enemy", "it", "Some([], Likes(it))"),
        ("Aim(enemy)", Node, "enemy", "one of …", "Aim(OneOf([]))"),
        ("Wait(0) // a pause", Node, "0", "2.5", "Wait(2.5) // a pause"),
        ("Say(null)", Node, "nothing", "Who goes there?", r#"Say("Who goes there?")"#),
        (
            "MoveTo(OrderedPlace())",
            Node,
            "its post",
            "the marker “desk”",
            r#"MoveTo(Marker("desk"))"#,
        ),
        ("MoveTo(OrderedPlace())", Node, "go to", "with pace: run", "MoveTo(OrderedPlace(), Run)"),
        ("MoveTo(OrderedPlace(), Run)", Node, "run", "creep", "MoveTo(OrderedPlace(), Creep)"),
        ("", Condition, "", "its health is more than …", "Health() > 0"),
        ("", Condition, "", "there is an enemy in sight", "VisibleEnemy() != null"),
        ("Health() > 0", Condition, "is more than", "its health is at most 0", "Health() <= 0"),
        ("Health() > 0", Condition, "is more than", "the opposite", "!(Health() > 0)"),
        ("!IsRaining()", Condition, "is not raining", "the opposite", "IsRaining()"),
        (
            "is_armed && IsRaining()",
            Condition,
            "is raining",
            "… and …",
            "is_armed && IsRaining() && true",
        ),
        (
            "is_armed && IsRaining()",
            Condition,
            "is raining",
            "… or …",
            "is_armed && (IsRaining() || false)",
        ),
        ("is_armed && true", Condition, "true", "it sees enemy", "is_armed && CanSee(enemy)"),
        ("is_armed && IsRaining()", Condition, "it is armed", "take this out", "IsRaining()"),
        ("n = 2 * n", Binding, "2", "… plus …", "n = (2 + 0) * n"),
        (
            "MoveTo(Vector(0, 0))",
            Node,
            "(0, 0)",
            "the furthest from … of …",
            "MoveTo(Best([], Distance(it, Vector(0, 0))))",
        ),
        (
            "Say(OneOf([]))",
            Node,
            "an empty list",
            "a list of texts that you type",
            r#"Say(OneOf([""]))"#,
        ),
        (r#"Say(OneOf([""]))"#, Node, "“”", "Halt!", r#"Say(OneOf(["Halt!"]))"#),
        (
            r#"Say(OneOf(["Hi"]))"#,
            Node,
            "“Hi”",
            "another item after this",
            r#"Say(OneOf(["Hi", ""]))"#,
        ),
        ("Fears([1])", Condition, "[", "nothing", "Fears([])"),
        ("n += 1", Binding, "n", "speed", "speed += 1"),
    ] {
        assert_eq!(filled(formula, role, words, choice), expected);
    }
}

#[test]
fn the_best_of_a_list_is_offered_only_lists_of_what_is_wanted() {
    let session = session();
    let offered = |formula: &str| -> Vec<String> {
        let start = formula.find("[]").unwrap();
        let scope = Scope::global(&session.compiled().symbols);
        let slot = Slot::at(scope, formula, Role::Node, start..start + 2).unwrap();
        slot.fillings(session.project()).into_iter().map(|it| it.name).collect()
    };
    let has = |formula| {
        ["OrderedPatrol", "VisibleEnemies"].map(|name| offered(formula).contains(&name.to_owned()))
    };
    assert_eq!(has("MoveTo(Best([], 0))"), [true, false]);
    assert!(!offered("MoveTo(OneOf([]))").contains(&"Best".to_owned()));
    assert_eq!(has("Aim(OneOf([]))"), [false, true]);
    assert_eq!(has("Say(Length([]))"), [true, true]);
}

#[test]
fn a_menu_offers_only_what_fits() {
    let session = session();
    let scope = Scope::global(&session.compiled().symbols);
    let mut slot = Slot::at(scope, "Aim(enemy)", Role::Node, 4..9).unwrap();
    let offered: Vec<String> =
        slot.fillings(session.project()).into_iter().map(|it| it.formula).collect();
    assert!(offered.contains(&"Aim(VisibleEnemy())".to_owned()), "{offered:?}");
    assert!(
        !offered
            .iter()
            .any(|it| ["Aim(n)", "Aim(Health())", "Aim(FireShot())"].contains(&it.as_str()))
    );
    assert_eq!(slot.typed("3"), None);
    let scope = Scope::global(&session.compiled().symbols);
    let mut behavior =
        Slot::at(scope, r#"StopParallel("ChaseThief")"#, Role::Node, 13..25).unwrap();
    assert_eq!(behavior.typed("NoSuchBehavior"), None);
}

#[test]
fn every_word_of_the_sample_has_a_slot_and_no_sentence_runs_into_another_shape() {
    let session = sample();
    let symbols = &session.compiled().symbols;
    let spans = &|text: &str, is_test| words::sentence(symbols, text, is_test).unwrap();
    let is_behavior =
        &|name: &str| symbols.callable(name).is_some_and(|it| it.kind == CallableKind::Behavior);
    for (_, behavior) in session.project().all::<Behavior>() {
        for variant in &behavior.variants {
            let shapes =
                Chart::lettered(variant, is_behavior, Lettering { spans, is_words: true }).shapes;
            for (index, shape) in shapes.iter().enumerate() {
                let other = shapes[..index].iter().find(|other| other.rect.overlaps(shape.rect));
                assert_eq!(other.map(|it| &it.id), None, "{} of {}", shape.id, behavior.name);
                let mut element = variant.elements[shape.element].clone();
                for (index, bytes) in
                    shape.lines.iter().flat_map(|it| &it.runs).filter_map(|it| it.source.clone())
                {
                    let (role, text) = element.text_mut(index).unwrap();
                    let scope = Scope::of(symbols, behavior, variant);
                    assert!(
                        Slot::at(scope, text, role, bytes.clone()).is_some(),
                        "{bytes:?} of {text}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_phrase_follows_its_parameter_and_needs_the_newest_format() {
    let mut session = session();
    let phrase = "run after {who}[ for {give_up} s]".to_owned();
    session.apply(Edit::SetPhrase { behavior: "ChaseThief".into(), phrase }).unwrap();
    assert_eq!(session.project().manifest().unwrap().format, sandtable_model::FORMAT_VERSION);
    for of in ["ChaseThief", "Likes"] {
        let symbol = Symbol::Parameter { of: of.into(), name: "who".into() };
        session.apply(Edit::Rename { symbol, to: "thief".into() }).unwrap();
    }
    let said = words::sentence(&session.compiled().symbols, "ChaseThief(enemy, 3)", false).unwrap();
    assert_eq!(Span::joined(&said), "Run after enemy for 3 s");
    let likes = &session.project().get::<Catalog>("behaviors/catalog.ron").unwrap().predicates[1];
    assert_eq!([&likes.phrase, &likes.negation], ["likes {thief} and {thief}", "hates {thief}"]);
}

#[test]
fn a_wrong_phrase_or_colour_is_reported_with_the_near_name() {
    let mut project = session().project().clone();
    let text = r#"Behavior(name: "B", phrase: "greet {hwo}", colour: "gren", parameters: [(name: "who", type: "agent")],
        variants: [(initial: "a", elements: [Final(id: "a", title: "Bye")])])"#;
    project.replace("behaviors/B.ron", Some(File::read("behaviors/B.ron", text.as_bytes())));
    let problems = sandtable_worlds::compile(&project).problems;
    let remedy = |rule| problems.iter().find(|it| it.rule == rule).map(|it| it.remedy.as_str());
    assert_eq!(
        [remedy("phrase"), remedy("colour")],
        [Some("Did you mean `who`?"), Some("Did you mean `green`?")]
    );
}
