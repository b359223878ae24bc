use egui::Key;
use sandtable::templates;
use sandtable_model::cases::{Case, Casebook};

use super::{CTRL, Window, with_file};

const SNAP: &str = r#"Behavior(name: "Patrol", variants: [(
    initial: "snap", elements: [Node(id: "snap", do: "Snap()")], positions: {"snap": (0, 0)},
)])"#;

impl Window {
    fn add_to_the_cases(&mut self, what: &str, name: &str) {
        self.choose("New case, cue, goal or set", what);
        self.enter(name);
    }

    fn case(&self) -> &Case {
        self.project().all::<Case>().next().unwrap().1
    }

    fn book(&self) -> &Casebook {
        self.project().all::<Casebook>().next().unwrap().1
    }
}

/// An alarm sounds from 1 s to 3 s, and is loud at first.
fn with_an_alarm() -> Window {
    let mut window =
        Window::on(with_file(templates::starter("Test"), "behaviors/Patrol.ron", SNAP));
    window.add_to_the_cases("New cue…", "Alarm");
    window.click("It has a subject, such as a place or an enemy");
    window.fill("Subject of the cue", "when");
    window.choose("Type of the subject", "float");
    window.fill("Value of the subject", "Time()");
    window.fill("Condition of the cue", "when > 1 && when < 3");
    window.click("Add an argument");
    window.enter("volume");
    for (value, condition) in [("Loud", "when < 2.5"), ("Soft", "")] {
        window.click("Add a value to volume");
        window.enter(value);
        window.fill(&format!("Condition of {value}"), condition);
    }
    window.add_to_the_cases("New goal…", "Quiet");
    window.choose("Add a constraint", "Alarm");
    window.choose("Volume of constraint 1", "Loud");
    assert_eq!(window.session().compiled().problems, []);
    window
}

#[test]
#[ignore = "walks a long way through the window"]
fn evidence_becomes_a_case_which_fails_is_amended_tried_on_the_same_moment_and_kept() {
    let mut window = with_an_alarm();
    window.run_until(4);
    window.click("Inbox (1)");
    window.click("Show: No case for Alarm(Loud)");
    window.expect("No case is running".to_uppercase().as_str());
    window.expect("Alarm(Loud)");

    window.click("New case: No case for Alarm(Loud)");
    window.enter("Answer");
    window.fill("New step", "Wait(0.5)");
    window.fill("New step", "Say(\"Heard it at \" + Round(when))");
    window.choose("Add what step 1 expects", "Alarm");
    assert_eq!(
        (&window.case().needs[0][..], &window.case().steps[0].expect[0][..]),
        ("when = Alarm(Loud)", "!Alarm")
    );
    window.click("Try: No case for Alarm(Loud)");
    window.wait_for("Answer failed at step 1: Alarm was observed");
    assert!(!window.shows("No case for"));

    window.click("Show: Answer failed at step 1: Alarm was observed");
    window.expect("Just now, Answer failed at step 1: Alarm was observed.");
    window.click("Amend: Answer failed at step 1: Alarm was observed");
    window.choose("Time of step 1's expectation 1", "At its end");
    window.choose("Speed", "0.25×");
    window.click("Try: Answer failed at step 1: Alarm was observed");
    window.wait_for("Step 1: Wait(0.5), current");
    window.expect("It matches best, with a score of 2: the evidence has Alarm(Loud).");
    window.expect("Cases that fail in this run gather here");
    window.keys(CTRL, Key::S);

    window.restart();
    window.run_until(2);
    window.click("Log");
    window.expect("guard says \"Heard it at 1\"");
}

#[test]
#[ignore = "walks a long way through the window"]
fn renames_reach_every_pattern_set_and_step_and_a_step_takes_a_breakpoint() {
    let mut window = with_an_alarm();
    window.add_to_the_cases("New set of cases…", "Trained");
    window.add_to_the_cases("New case…", "Answer");
    window.choose("Add a cue that it needs", "Alarm");
    window.choose("Volume of need 1", "Loud");
    window.fill("Subject of need 1", "t");
    window.fill("New step", "Say(t)");
    window.click("Trained");
    window.fill("Subject of need 1", "moment");
    window.fill("Name of the case", "Reply");
    window.click("Breakpoint on step 1");
    window.click("Cue Alarm");
    window.fill("Name of the cue", "Bell");
    window.fill("Name of Loud", "Shrill");
    window.fill("Subject of the cue", "rung");
    assert_eq!(window.session().compiled().problems, []);
    let (case, book) = (window.case(), window.book());
    assert_eq!(
        [
            &case.needs[0],
            &case.steps[0].text,
            &book.goals[0].never[0],
            &book.sets[0].cases[0],
            &book.cues[0].when
        ],
        ["moment = Bell(Shrill)", "Say(moment)", "Bell(Shrill)", "Reply", "rung > 1 && rung < 3"]
    );
    assert!(window.project().file("behaviors/cases/Reply.ron").is_some());
    window.key(Key::F5);
    window.wait_for("guard is about to run “Say(moment)”");

    window.click("Case Reply");
    window.click("Delete this case");
    assert!(window.book().sets[0].cases.is_empty());
}
