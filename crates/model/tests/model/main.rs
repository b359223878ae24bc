//! Documents and expressions, to and from their text.

mod comments;
mod disk;
mod encodings;
mod merging;
mod mutations;
mod reading;
mod syntax;
mod writing;

use sandtable_model::{Behavior, File, Project};

const PATH: &str = "behaviors/Guard.ron";

/// In canonical form.
const GUARD: &str = r##"Behavior(
    name: "Guard",
    parameters: [
        (name: "post", type: "vector", direction: InOut),
    ],
    mode: UntilBlocked,
    variants: [
        (
            when: {"Mood": "Calm"},
            initial: "watch",
            elements: [
                Node(id: "watch", bindings: ["n = 0"], do: r#"Say("Привет")"#),
                Condition(id: "seen", if: "CanSee() // not a comment"),
                Compound(id: "act", steps: ["Aim()", "Fire()"], comment: "Two\nlines"),
                Final(id: "done"),
            ],
            connectors: [
                (from: "watch", to: "seen"),
                (from: "seen", to: "act", interrupt: true),
                (from: "watch", to: "done"),
            ],
            positions: {
                "seen": (0, -90),
                "watch": (0, 0),
            },
        ),
    ],
)
"##;

fn read(text: &str) -> File {
    File::read(PATH, text.as_bytes())
}

/// The text that an edit leaves.
fn edited(text: &str, edit: impl Fn(&mut Behavior)) -> String {
    let mut project = Project::from_files([(PATH, text.as_bytes())]);
    let mut behavior = project.get::<Behavior>(PATH).expect("a readable behavior").clone();
    edit(&mut behavior);
    project.set(PATH, behavior.clone());
    let written = project.file(PATH).unwrap().text().into_owned();
    assert_eq!(read(&written).document(), Some(&behavior.into()), "{written}");
    written
}
