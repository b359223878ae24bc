//! Seeded damage to a file and to an expression.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_model::expression::parse_statements;
use sandtable_model::{File, Locator};

use crate::{GUARD, PATH, read};

fn mutate(text: &str, random: &mut Pcg32) -> Vec<u8> {
    const PIECES: &[&str] = &[
        "", "", "(", ")", "[", "]", "{", ",", ":", "\"", "'", "`", "\\", "\\u", "//", "/*", "*/",
        "/**/", "// c\n", "r#\"", "#!", "é", "\n", "\r", "0x", "1e", ".", "Some(", "\u{200e}",
    ];
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.random_range(1..4) {
        let at = random.random_range(0..=bytes.len());
        let end = bytes.len().min(at + [0, 0, 1, 9][random.random_range(0..4)]);
        bytes.splice(at..end, PIECES[random.random_range(0..PIECES.len())].bytes());
    }
    bytes
}

#[test]
fn a_damaged_file_has_a_problem_in_its_text_or_else_a_canonical_form() {
    let mut random = Pcg32::seed_from_u64(2);
    for _ in 0..3_000 {
        let file = File::read(PATH, &mutate(GUARD, &mut random));
        let (text, canonical) = (file.text(), file.canonical_text());
        if let Some(problem) = file.problem() {
            assert!(text.get(Locator::new(&text).find(&problem.place)).is_some(), "{text}");
        } else {
            assert_eq!(read(&canonical).document(), file.document(), "{text}");
            assert_eq!(read(&canonical).canonical_text(), canonical, "{text}");
        }
    }
}

#[test]
fn a_damaged_expression_has_an_error_within_its_text() {
    let mut random = Pcg32::seed_from_u64(3);
    for _ in 0..5_000 {
        let bytes =
            mutate(r"n += f(1.5e3, 'é\u00e9\x41', [a.b]) ? !`x y` : 0xff; g()", &mut random);
        let text = String::from_utf8_lossy(&bytes);
        assert!(
            parse_statements(&text).err().is_none_or(|error| text.get(error.span).is_some()),
            "{text}"
        );
    }
}
