use sandtable_model::{Element, Variable};
use sandtable_project::{ChartEdit, Clip, Session};

use crate::support::*;

const LOOP: [&str; 5] = ["start", "greet", "rest", "again", "panic"];

fn copy(session: &Session, behavior: &str, elements: &[&str]) -> Clip {
    Clip::copy(variant(session, behavior), &selection(elements), &|_| false).unwrap()
}

#[test]
fn a_loop_pasted_twice_gets_fresh_ids_and_keeps_its_wiring() {
    let mut session = guards_with("");
    let clip = Clip::from_text(&copy(&session, "Main", &LOOP).to_text()).unwrap();
    assert_eq!(clip, copy(&session, "Main", &LOOP));
    let [first, second] = [0, 500]
        .map(|x| draw(&mut session, "Test", clip.clone().paste_at(at(x, 0))).selection.unwrap());
    let test = variant(&session, "Test");
    assert!(
        first.elements.is_disjoint(&second.elements) && first.elements.is_disjoint(&ids(&LOOP))
    );
    for pasted in [&first, &second] {
        assert_eq!((pasted.elements.len(), pasted.connectors.len()), (5, 5));
        let mut connectors = pasted.connectors.iter().map(|id| test.connector(id).unwrap());
        assert!(
            connectors
                .all(|it| pasted.elements.contains(&it.from) && pasted.elements.contains(&it.to))
        );
        let rest = pasted.elements.iter().find(|id| label(&session, "Test", id) == "Log(alarm)");
        assert_eq!(targets(test, rest.unwrap()), targets(variant(&session, "Main"), "rest"));
    }
    assert_eq!(test.locals, variant(&session, "Main").locals);
    assert_eq!(trace(&session, "Test")[..7], trace(&session, "Main")[..7]);
}

#[test]
fn a_copy_shares_nothing_with_its_source() {
    let mut session = guards();
    let clip = copy(&session, "Greet", &["go"]);
    let twin = created(draw(&mut session, "Greet", ChartEdit::Duplicate(selection(&["go"]))));
    assert_eq!(
        variant(&session, "Greet").positions[&twin],
        at(300, 130),
        "beside its source, and clear of it"
    );
    draw(&mut session, "Greet", ChartEdit::SetElement(Element::new(twin, node("Go(5)"))));
    assert_eq!(label(&session, "Greet", "go"), "Go(pace == Run ? 2 : 1)");

    draw(&mut session, "Greet", ChartEdit::Delete(selection(&["go"])));
    let pasted = created(draw(&mut session, "Greet", clip.paste_at(at(300, 20))));
    assert_eq!(label(&session, "Greet", &pasted), "Go(pace == Run ? 2 : 1)");
    assert_eq!(variant(&session, "Greet").positions[&pasted], at(300, 20));
}

#[test]
fn a_pasted_local_does_not_hide_a_global_that_the_chart_uses() {
    let mut session = guards();
    let clip = copy(&session, "Greet", &["wave"]);
    let pasted = created(draw(&mut session, "Main", clip.paste_at(at(0, 0))));
    assert_eq!(label(&session, "Main", &pasted), "Log(times + alarm2)");
    let local = Variable { value: "LIMIT".into(), ..Variable::new("alarm2", "int") };
    assert_eq!(variant(&session, "Main").locals[2], local);
}

#[test]
fn other_text_is_no_clip() {
    assert_eq!(
        [Clip::from_text("Log(1)"), Clip::from_text(""), Clip::from_text("Globals()")],
        [None, None, None]
    );
    assert_eq!(Clip::copy(variant(&guards(), "Main"), &selection(&[]), &|_| false), None);
}
