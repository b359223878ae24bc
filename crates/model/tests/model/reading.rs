//! Files as other editors and other people leave them.

use sandtable_model::{File, Locator, line_and_column};

use crate::{GUARD, PATH, read};

#[track_caller]
fn check_refused(bytes: &[u8], line: usize, words: &str) {
    let file = File::read(PATH, bytes);
    let (problem, text) = (file.problem().expect(words), file.text());
    let said = format!("{}. {}", problem.cause, problem.remedy);
    assert!(said.contains(words), "{said}");
    assert_eq!(
        line_and_column(&text, Locator::new(&text).find(&problem.place).start).0,
        line,
        "{said}"
    );
    assert_eq!(file.canonical_text(), text, "an unreadable file is left as it is");
}

#[test]
fn byte_order_marks_line_ends_and_utf_16_make_no_difference() {
    let marked = format!("\u{feff}{}", GUARD.replace("Two\\n", "Two\n").replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("// Note\n{GUARD}").replace('\n', "\r").into_bytes(),
    ] {
        assert_eq!(File::read(PATH, &bytes).document(), read(GUARD).document());
    }
}

#[test]
fn a_mistake_is_reported_at_its_line_with_a_remedy() {
    for (right, wrong, line, words) in [
        ("mode:", "mood:", 6, "there is no field `mood`"),
        ("mode:", "5, mode:", 6, "a point and not a comma"),
        ("direction:", "direciton:", 4, "Did you mean `direction`?"),
        ("initial:", "inital:", 10, "Did you mean `initial`?"),
        ("Final(id: \"done\"", "Final(id: \"done\", do: \"x\"", 15, "there is no field `do`"),
        ("interrupt:", "interupt:", 19, "Did you mean `interrupt`?"),
        ("Condition(", "Conditon(", 13, "Did you mean `Condition`?"),
        ("Behavior(", "Behaviour(", 1, "Did you mean `Behavior`?"),
        (", to: \"done\"", "", 20, "the field `to` is missing"),
        ("\"Guard\",", "\"Guard\"", 3, "Add a comma"),
        ("\"Guard\"", "“Guard”", 2, "straight quotation marks"),
        ("\"Guard\"", "\"Guard”", 2, "straight quotation marks"),
        ("\"Guard\"", "Guard", 2, "in quotation marks"),
        ("\"seen\": (", "\"watch\": (", 24, "given twice"),
        ("    mode", "\u{a0}   mode", 6, "invisible character here, U+00A0"),
        ("Behavior(", "\u{200b}Behavior(", 1, "invisible character here, U+200B"),
        (
            "    mode",
            "<<<<<<< ours\n=======\n>>>>>>> theirs\n    mode",
            6,
            "a merge left a conflict",
        ),
    ] {
        check_refused(GUARD.replace(right, wrong).as_bytes(), line, words);
    }
    check_refused(b"\xef\xbb\xbfBehavior(\nname: \"caf\xe9\")", 2, "no character");
    check_refused(b"Scenario(map: \"m\",\nseconds: inf)", 2, "not a usable number");
    check_refused(b"", 1, "Begin the file with");
}

#[test]
fn a_tree_is_either_written_back_whole_or_refused() {
    for depth in 1..60 {
        let (opening, closing) = ("(name: \"d\", descriptors: [".repeat(depth), "])".repeat(depth));
        let file = read(&format!("Descriptors(categories: [{opening}{closing}])"));
        assert!(depth > 20 || file.problem().is_none());
        assert_eq!(read(&file.canonical_text()).document(), file.document(), "{depth}");
    }
}
