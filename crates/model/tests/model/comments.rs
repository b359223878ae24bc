//! Comments that were typed into a file.

use sandtable_model::{Behavior, Element, ElementKind};

use crate::{GUARD, edited, read};

#[test]
fn a_comment_stays_on_or_above_its_line_when_others_come_and_go() {
    let text = format!("// Head\n{GUARD}/* Foot */\n")
        .replace("                Final", "                // Above\n                Final")
        .replace("interrupt: true),", "interrupt: true), // Beside");
    let new = edited(&text, |it| {
        it.variants[0].elements.insert(0, Element::new("new", ElementKind::DONE));
        it.variants[0].connectors.remove(0);
    });
    let expected = text
        .replace("elements: [\n", "elements: [\n                Final(id: \"new\"),\n")
        .replace("                (from: \"watch\", to: \"seen\"),\n", "");
    assert_eq!(new, expected);
}

#[test]
fn a_comment_survives_any_edit_wherever_it_stands() {
    let edits: [fn(&mut Behavior); 4] = [
        |it| it.name.push('2'),
        |it| it.variants[0].elements.reverse(),
        |it| it.variants[0].elements.clear(),
        |it| it.variants.clear(),
    ];
    let (plain, mut count) = (read(GUARD), 0);
    for at in (0..=GUARD.len()).filter(|at| GUARD.is_char_boundary(*at)) {
        let comment = ["// mark \" (\n", "/* mark /* ] */\n */"][at % 2];
        let text = format!("{}{comment}{}", &GUARD[..at], &GUARD[at..]);
        let is_in_blank = GUARD[..at].ends_with("  ") && GUARD[at..].starts_with(' ');
        // Within a word or a string it is no comment.
        if is_in_blank || !read(&text).means_the_same(&plain) {
            continue;
        }
        count += 1;
        for edit in edits {
            let written = edited(&text, edit);
            assert_eq!(written.matches(comment.trim_end()).count(), 1, "{text}\n{written}");
            assert_eq!(read(&written).canonical_text(), written);
        }
    }
    assert!(count > 200, "{count}");
}
