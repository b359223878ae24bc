//! The four workspaces, as they are at first.

use egui::Key;

use super::{CTRL, Window, builder};

fn small() -> Window {
    let mut window = Window::first_launch(builder().with_size([1280.0, 720.0]));
    window.key(Key::Escape);
    window
}

fn tabs(window: &Window) -> Vec<&'static str> {
    let all = [
        "Outline",
        "Chart of",
        "Sandbox map",
        "Timeline",
        "Why",
        "Experiments",
        "Exports",
        "Inspector",
    ];
    let labels = window.labels();
    let is_there = |name: &&str| {
        labels.iter().any(|it| it == name || (*name == "Chart of" && it.starts_with(name)))
    };
    all.into_iter().filter(is_there).collect()
}

#[test]
fn each_has_the_panels_of_its_job_and_gives_its_main_view_half_of_a_small_window() {
    let mut window = small();
    let (width, height) = (1280.0, 720.0);
    for (workspace, panels, first, beyond) in [
        ("Draw", &["Outline", "Chart of", "Inspector"][..], "Chart", "Inspector"),
        ("Tune", &["Experiments", "Inspector"], "Experiments", "Inspector"),
        ("Game", &["Exports", "Inspector"], "Exports", "Inspector"),
    ] {
        window.click(workspace);
        assert_eq!(tabs(&window), panels);
        let [corner, next] = [first, beyond].map(|tab| window.rect(tab).min);
        assert!((next.x - corner.x) * (height - corner.y) >= width * height / 2.0, "{workspace}");
    }
    window.keys(CTRL, Key::Num2);
    assert_eq!(
        tabs(&window),
        ["Outline", "Chart of", "Sandbox map", "Timeline", "Why", "Inspector"]
    );
    let [corner, below] = ["Chart", "Timeline"].map(|tab| window.rect(tab).min);
    assert!((width - corner.x) * (below.y - corner.y) >= width * height / 2.0);
}

#[test]
fn each_remembers_its_own_layout_until_it_is_reset() {
    let mut window = small();
    window.click("Draw");
    window.right_click("Outline");
    window.click("Close the panel");
    window.restart_with_what_is_remembered();
    window.key(Key::Escape);
    assert_eq!(tabs(&window), ["Chart of", "Inspector"]);
    window.click("Rehearse");
    assert!(tabs(&window).contains(&"Outline"));
    window.click("Draw");
    window.command("Reset the panels");
    assert_eq!(tabs(&window), ["Outline", "Chart of", "Inspector"]);
}

#[test]
fn a_panel_that_is_asked_for_comes_with_its_workspace_or_joins_this_one() {
    let mut window = small();
    window.command("Show Experiments");
    assert_eq!(tabs(&window), ["Experiments", "Inspector"]);
    window.expect("a sprinter");
    window.click("Rehearse");
    window.command("Show Senses");
    assert!(window.shows("Senses") && window.shows("Sandbox map"));
}
