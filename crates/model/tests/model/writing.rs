//! The canonical form.

use sandtable_model::ElementKind;

use crate::{GUARD, edited, read};

fn untidy() -> String {
    GUARD
        .replace("\n    ", " ")
        .replace("initial: \"watch\"", "catch: None, locals: [], initial: Some(\"watch\")")
        .replace("r#\"Say(\"Привет\")\"#", r#""Say(\"\u{41f}ривет\")""#)
        .replace(
            "(from: \"watch\", to: \"done\")",
            "(to: \"done\", id: \"watch>done\", from: \"watch\",)",
        )
}

#[test]
fn there_is_one_canonical_form() {
    assert_eq!(read(GUARD).canonical_text(), GUARD);
    assert_eq!(read(&untidy()).canonical_text(), GUARD);
}

#[test]
fn a_file_that_was_not_edited_keeps_its_text() {
    assert_eq!(edited(&untidy(), |_| {}), untidy());
}

#[test]
fn one_changed_condition_is_one_changed_line() {
    let text = edited(GUARD, |it| {
        it.variants[0].elements[1].kind = ElementKind::Condition("a\n&& b".into())
    });
    assert_eq!(text, GUARD.replace("CanSee() // not a comment", "a\\n&& b"));
}

#[test]
fn any_text_is_written_on_one_line_and_reads_back() {
    for help in
        ["\"#", "\\", "ends in \"", "\r\n\t\0", "it's \u{feff}\u{2028}é 漢", "/* // <<<<<<<"]
    {
        assert_eq!(
            edited(GUARD, |it| it.help = help.into()).lines().count(),
            GUARD.lines().count() + 1
        );
    }
}

#[test]
fn a_connector_keeps_its_id_when_its_twin_is_deleted() {
    let twins =
        edited(GUARD, |it| assert_eq!(it.variants[0].connect("watch", "done").id, "watch>done#2"));
    let text = edited(&twins, |it| drop(it.variants[0].connectors.remove(2)));
    assert!(text.contains(r#"(id: "watch>done#2", from: "watch", to: "done")"#), "{text}");
}
