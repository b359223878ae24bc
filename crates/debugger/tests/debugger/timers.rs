//! What the debugger says of timers and of the functions of lists.

use crate::*;

#[test]
fn each_is_explained_in_its_own_terms() {
    for (test, ticks, account) in [
        ("After(12)", 237, "`After(12)` was at 7.9 of 12 s"),
        ("For(2, Time() >= 1)", 46, "`For(2, Time() >= 1)` was at 0.5 of 2 s"),
        ("For(2, fear > 1)", 9, "`fear` was 0, needed over 1"),
        ("Becomes(true)", 9, "`Becomes(true)` did not hold, as its test was true already"),
        ("Cooldown(4)", 31, "`Cooldown(4)` was cooling for 3 s more"),
        ("nobody", 9, "`nobody` was null"),
        ("fear = OneOf(spots) @ true", 9, "`spots` was empty"),
        ("Some([1, 2], it > 2)", 9, "`Some([1, 2], it > 2)` held for none of 2"),
        ("All([1, 7, 2], it < 5)", 9, "`All([1, 7, 2], it < 5)` failed for 7"),
    ] {
        let story = format!("local spots: list\nlocal nobody: agent\na[] -> c({test}) -> z[] -> a");
        let answer = after(ticks, &story).inquire(A, 0.1).about(&part("c>z"));
        assert_eq!(answer.sentence.to_string(), format!("Not taken: {account}."));
    }
    let answer = after(31, "[Core.Wait(4)] -> z[]").inquire(A, 0.1).about(&part("z"));
    assert_eq!(answer.sentence.to_string(), "Not taken: `Core.Wait(4)` had not ended: 1 of 4 s.");
}

#[test]
fn a_timers_progress_follows_a_rewind_and_outlives_an_edit() {
    const STORY: &str = "local limit: float = 4\na[] -> c(After(limit)) -> z[]";
    let progress = |run: &Run| {
        let timers = run.state().running_timers(A, "Main", 0);
        timers.iter().map(|it| format!("{} {} {}", it.id, it.share, it.text)).collect::<Vec<_>>()
    };
    let mut run = after(90, STORY);
    assert_eq!(progress(&run), ["c 0.75 3 of 4 s"]);
    run.seek(30);
    assert_eq!(progress(&run), ["c 0.25 1 of 4 s"]);
    edit(&mut run, &STORY.replace("After(limit)", "After(2)"));
    assert_eq!(progress(&run), ["c 0.5 1 of 2 s"]);
    run.seek(60);
    assert_eq!((stack(&run), progress(&run)), (vec!["z"], vec![]));
}
