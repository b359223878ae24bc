//! `roster`, and scenarios that use one.

use super::{Desk, assert_says};

const CLEAN: &str = "name,calmness,still_accuracy,Opponent\nJosé,0.7,0.701,Veteran\nAda,1,,\n";

fn read(desk: &Desk, bytes: &[u8]) -> super::Output {
    std::fs::write(desk.0.path().join("r.csv"), bytes).unwrap();
    desk.run(&["roster", "p", "--read", "r.csv"])
}

#[test]
fn a_roster_has_a_row_for_each_individual_and_a_name_stays_text() {
    let desk = Desk::with_sample();
    let [first, again, other] = [7, 7, 8]
        .map(|seed| desk.expect(0, &format!("roster p veteran --count 3 --seed {seed}")).out);
    assert!(first == again && first != other);
    let rows: Vec<Vec<&str>> = first.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(
        (rows.len(), rows[0].len(), &rows[0][..2], rows[3][0]),
        (4, 13, &["name", "attention"][..], "veteran-3")
    );
    assert_says(
        &desk.expect(0, "roster p veteran --count 1 --descriptors").out,
        &[",Opponent\n", ",Veteran\n"],
    );
    desk.write("p/populations/=a,b.ron", "Population()");
    let formula = desk.expect(0, "roster p =a,b --count 1").out;
    assert_says(&formula, &["\"'=a,b-1\",0.5,0.5"]);
    assert_eq!(read(&desk, formula.as_bytes()).out, formula);
    assert_says(&desk.expect(1, "roster p vetran --count 1").err, &["Did you mean `veteran`?"]);
    desk.expect(2, "roster p veteran");
}

#[test]
fn a_roster_is_understood_as_spreadsheets_save_it() {
    let desk = Desk::with_sample();
    let utf16: Vec<u8> = "\u{feff}name\tcalmness\tstill_accuracy\tOpponent\r\nJosé\t0.7\t0.701\tVeteran\r\nAda\t1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        CLEAN.as_bytes(),
        b"Lesson 1;;;\r\n;;;\r\nOPPONENT;Still accuracy;Name;Calmness\r\nveteran;0,701;Jos\xe9;0,7\r\n;;;\r\n;;Ada;1\r\n",
        "\u{feff}name,calmness,still_accuracy,Opponent,\nJosé, 70% ,\"70,1 %\",Veteran,\n\nAda,100%\n".as_bytes(),
        &utf16,
    ] {
        let output = read(&desk, bytes);
        assert_eq!((output.code, &*output.out), (0, CLEAN));
        match bytes.starts_with(b"Lesson") {
            true => assert_says(&output.err, &["was read as windows-1252"]),
            false => assert_eq!(output.err, ""),
        }
    }
    let output = read(&desk, b"name;calmness\r\n\xc8\xe2\xe0\xed;0,7\r\n\xcf\xb8\xf2\xf0;0,2\r\n");
    assert_eq!((output.code, &*output.out), (0, "name,calmness\nИван,0.7\nПётр,0.2\n"));
    assert_says(&output.err, &["was read as windows-1251"]);
}

#[test]
#[ignore = "runs the program many times"]
fn a_mistake_in_a_roster_is_named_with_its_row_and_column() {
    let desk = Desk::with_sample();
    for (text, words) in [
        (
            "Title\nname,speed,calmness\nAda,0.5,0.5\n\n\"B,o\",0.5,70\n",
            &["row of B,o", "column calmness", "r.csv:5:11", "percent"][..],
        ),
        ("name,calmness\nAda,high\n", &["`high` is not a number", "r.csv:2:5"]),
        ("name,calmnes\nAda,1\n", &["Did you mean `calmness`?"]),
        ("name,Opponent\nAda,Vetran\n", &["Did you mean `Veteran`?"]),
        ("name,calmness\nAda,0,7\n", &["3 cells", "decimal comma"]),
        ("name,speed,Speed\nAda,0,1\n", &["two columns"]),
        ("Name,Lesson 3\nname,calmness\nAda,1\n", &["either could be the header", "r.csv:2"]),
        ("who,calmness\nAda,1\n", &["no column called `name`"]),
    ] {
        let output = read(&desk, text.as_bytes());
        assert_eq!((output.code, &*output.out), (1, ""), "{text}");
        assert_says(&output.err, words);
    }
    let noted = read(&desk, b"name,remarks,speed\nAda,late,1\n");
    assert_eq!(noted.out, "name,speed\nAda,1\n");
    assert_says(&noted.err, &["warning", "`remarks`"]);
}

#[test]
fn agents_take_their_own_rows_or_the_next_free_ones_whatever_the_seed() {
    let desk = Desk::with_sample();
    desk.write(
        "p/populations/lesson.csv",
        "name,calmness,Opponent\nAda,0.11,Veteran\nguard-1,0.22\nBo,0.33\n",
    );
    let scenario = |count| {
        format!(
            r#"Scenario(map: "range", seconds: 1, agents: [
        (name: "guard", count: {count}, population: "conscript", roster: "lesson", side: "red", at: (9, 9), behavior: "StandStill")],
        tests: [(name: "rows", seeds: 3, share: 1, expect: [
            (who: "guard-1", when: Always, that: "calmness == 0.22 && Is(Conscript)"),
            (who: "guard-2", when: Always, that: "calmness == 0.11 && Is(Veteran)"),
            (who: "guard-3", when: Always, that: "calmness == 0.33")])])"#
        )
    };
    desk.write("p/assets/lesson.ron", &scenario(3));
    desk.expect(0, "test p lesson");
    desk.write("p/assets/lesson.ron", &scenario(4));
    assert_says(&desk.expect(1, "run p lesson").err, &["1 row short for guard"]);
    desk.write("p/assets/lesson.ron", &scenario(3));
    desk.write("p/populations/lesson.csv", "name,calmness\nAda,2\nBo,0\nCy,0\n");
    assert_says(&desk.expect(1, "run p lesson").err, &["lesson.csv:2:5"]);
}

#[test]
fn check_tells_of_a_name_that_misses_its_row_an_attribute_out_of_range_and_a_test_that_cannot_fail()
{
    let desk = Desk::with_sample();
    desk.write(
        "p/assets/scenarios/slips.ron",
        r#"Scenario(map: "office", seconds: 9.0, agents: [
            (name: "hidr", roster: "office", side: "red", at: (3, 9), behavior: "Defend", set: {"calmness": "70"}),
        ], tests: [
            (name: "empty", seeds: 5, share: 1.0, expect: []),
            (name: "lax", seeds: 5, share: 0.0, expect: [(who: "hidr", when: Always, that: "true")]),
        ])"#,
    );
    let check = desk.expect(1, "check p");
    assert_says(
        &(check.out + &check.err),
        &[
            "If it is the row `hider`",
            "`calmness` must be from 0 to 1",
            "`empty` cannot fail",
            "`lax` cannot fail",
            "1 error, 3 warnings",
        ],
    );
}

#[test]
fn a_row_of_totals_does_not_pass_for_an_individual_in_silence() {
    let output = read(&Desk::with_sample(), b"name,calmness\nAda,0.2\nBo,0.3\nTotal,0.5\n");
    assert_says(&output.err, &["the row Total is read as one more individual"]);
}
