//! Fixed numbers that would be truncated, wrapped or clamped where they go.

use crate::{check, check_says};

const SUB: &str = "\nbehavior Sub(n: int)\nend";

#[test]
fn a_number_that_an_int_cannot_hold_is_reported_wherever_it_goes() {
    for (story, text, words) in [
        ("global n: int = 0.5", "0.5", "0.5 becomes 0"),
        ("const N: int = LIMIT / 2", "LIMIT / 2", "1.5 becomes 1"),
        ("global f: float = 2.5\nglobal n: int = f", "f", "2.5 becomes 2"),
        ("local n: int = -1.5\n[]", "-1.5", "-1.5 becomes -1"),
        ("[]\nbehavior Sub(n: int = 0.25)\nend", "0.25", "0.25 becomes 0"),
        ("[ammo = 0.5]", "0.5", "`ammo` is an int"),
        ("[ammo = CanSee() ? 1 : 0.5]", "CanSee() ? 1 : 0.5", "0.5 becomes 0"),
        ("[ammo += 0.5]", "ammo += 0.5", "the fraction of 0.5 is lost"),
        ("[SetAgentGlobal(Me(), 'ammo', 1.5)]", "1.5", "`ammo` is an int"),
        ("[SetUpdatePriority(0.5)]", "0.5", "`priority` of `SetUpdatePriority`"),
        (&format!("[Sub(2.5)]{SUB}"), "2.5", "`n` of `Sub`"),
        (&format!("[StartParallel('Sub', [2.5])]{SUB}"), "2.5", "`n` of `Sub`"),
        ("local l: list\n[ammo = l[0.5]]", "0.5", "an index"),
        ("[ammo = ammo & 1.5]", "1.5", "the fraction of 1.5 is lost"),
    ] {
        check_says(story, &format!("Warning truncated: {text}"), words);
    }
}

#[test]
fn a_number_beyond_its_range_is_reported() {
    for (story, text, words) in [
        ("global n: int = 3000000000", "3000000000", "becomes 2147483647"),
        ("[ammo = 2147483647 + 1]", "2147483647 + 1", "2147483648 becomes 2147483647"),
        ("[ammo = 0 / 0]", "0 / 0", "NaN becomes 0"),
        ("[ammo = Int(-3e9)]", "-3e9", "-3000000000"),
        ("global f: float = 1e999", "1e999", "Infinity"),
        ("[ammo = 1 << 40]", "40", "from 0 to 31"),
        ("[ammo = ammo | 0x1ffffffff]", "0x1ffffffff", "a set of bits"),
        ("[] -> (Chance(30)) -> end", "30", "Write 30% as 0.3."),
        ("[] -> (Chance(LIMIT)) -> end", "LIMIT", "from 0 to 1, but is 3"),
        ("[] -> (Rate(-1)) -> end", "-1", "must be from 0 to"),
        ("[] -> (Rate(5000)) -> end", "5000", "must be from 0 to"),
        ("[ammo = RandomInt(6, 1)]", "1", "runs backwards"),
        ("[Random(5)]", "Random", "from 5 to 1"),
        ("[ammo = Clamp(ammo, 9, 2)]", "2", "runs backwards"),
        ("[SetUpdateFrequency(200)]", "200", "at most 100"),
        ("[CreateAgent('a', 'Main', [], 101)]", "101", "at most 100"),
    ] {
        check_says(story, &format!("Warning out-of-range: {text}"), words);
    }
}

#[test]
fn a_number_that_fits_or_is_converted_on_purpose_is_not() {
    for text in [
        "ammo = 2.0",
        "ammo = -2147483648",
        "ammo = Int(2.5)",
        "ammo = Round(2.5)",
        "ammo = ammo / 2",
        "ammo *= 0.5",
        "ammo = ammo & 0xffffffff",
        "ammo = 1 << 31",
        "Chance(0); Chance(1); Chance(ammo)",
        "SetUpdateFrequency(-1)",
        "RandomInt(3, 3)",
    ] {
        check(&format!("[{text}]"), &[]);
    }
}
