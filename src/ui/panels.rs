//! The panels, none of which imports another. A new one needs a row in [`PANELS`].

pub mod agents;
pub mod breakpoints;
pub mod cases;
pub mod catalog;
pub mod chart;
pub mod experiments;
pub mod inbox;
pub mod inspector;
pub mod library;
pub mod log;
pub mod map_editor;
pub mod messages;
pub mod outline;
pub mod planner;
pub mod problems;
pub mod sandbox;
pub mod search;
pub mod senses;
pub mod tests;
pub mod timeline;
pub mod variables;
pub mod variants;
pub mod why;

use egui::Ui;

use crate::ui::shared::context::Cx;
use crate::ui::shared::pane::Pane;

pub struct Panel {
    pub pane: Pane,
    pub home: Home,
    pub body: Body,
    pub help: &'static str,
}

/// Where a panel is docked at first.
#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Left,
    Middle,
    BelowMiddle,
    Right,
    BelowRight,
}

#[derive(Clone, Copy)]
pub enum Body {
    /// A panel that lays itself out in all its room.
    Whole(fn(&mut Cx, &mut Ui)),
    /// A panel that is given a margin, and scrolls.
    List(fn(&mut Cx, &mut Ui)),
    /// A list that also scrolls sideways.
    Form(fn(&mut Cx, &mut Ui)),
}

const fn panel(pane: Pane, home: Home, body: Body, help: &'static str) -> Panel {
    Panel { pane, home, body, help }
}

#[rustfmt::skip]
pub static PANELS: &[Panel] = {
    use {Body::*, Home::*};
    &[
        panel(Pane::LIBRARY, Left, List(library::show), "Everything in the project"),
        panel(Pane("Outline"), Left, Whole(outline::show), "Which behavior calls which, and who is in each"),
        panel(Pane::CATALOG, Left, List(catalog::show), "What agents can do and sense"),
        panel(Pane("Agents"), Left, Whole(agents::show), "Who is in the run, and what each is doing"),
        panel(Pane::CHART, Middle, Whole(chart::show), "The open behavior"),
        panel(Pane::MAP, Middle, Whole(map_editor::show), "Draw a place, and put agents in it"),
        panel(Pane::PLANNER, Middle, Whole(planner::show), "Try routes that keep out of sight"),
        panel(Pane::EXPERIMENTS, Middle, Whole(experiments::show), "Vary something over many runs, and measure it"),
        panel(Pane::PROBLEMS, BelowMiddle, List(problems::show), "Mistakes, found as you type"),
        panel(Pane::SEARCH, BelowMiddle, List(search::show), "Find a text, or the uses of a name"),
        panel(Pane::VARIANTS, BelowMiddle, List(variants::show), "Which variant each kind of agent gets"),
        panel(Pane::TESTS, BelowMiddle, Whole(tests::show), "What must happen in each scenario, and whether it does"),
        panel(Pane::TIMELINE, BelowMiddle, Whole(timeline::show), "What the selected agent did when. Click in it to go back."),
        panel(Pane("Log"), BelowMiddle, Whole(log::show), "The story of the run"),
        panel(Pane::BREAKPOINTS, BelowMiddle, List(breakpoints::show), "Where the run is to stop"),
        panel(Pane::INBOX, BelowMiddle, List(inbox::show), "What the cases could not deal with"),
        panel(Pane("Messages"), BelowMiddle, List(messages::show), "The selected agent's messages, and the boards"),
        panel(Pane::SANDBOX, Right, Whole(sandbox::show), "The running scenario"),
        panel(Pane::INSPECTOR, BelowRight, Form(inspector::show), "The details of whatever is selected"),
        panel(Pane::WHY, BelowRight, Whole(why::show), "Why the selected agent did or did not go some way"),
        panel(Pane::CASES, BelowRight, List(cases::show), "What the selected agent makes of its cases"),
        panel(Pane("Variables"), BelowRight, List(variables::show), "The selected agent's stack and values"),
        panel(Pane("Senses"), BelowRight, List(senses::show), "What the selected agent sees, hears and remembers"),
    ]
};

impl Panel {
    pub fn of(pane: Pane) -> &'static Self {
        PANELS.iter().find(|it| it.pane == pane).expect("every pane has its row")
    }
}
