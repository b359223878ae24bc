//! The panels, none of which imports another. A new one needs a row in [`PANELS`].

pub mod agents;
pub mod breakpoints;
pub mod calibration;
pub mod cases;
pub mod catalog;
pub mod changes;
pub mod chart;
pub mod experiments;
pub mod exports;
pub mod inbox;
pub mod inspector;
pub mod library;
pub mod log;
pub mod map_editor;
pub mod messages;
pub mod objectives;
pub mod outline;
pub mod planner;
pub mod problems;
pub mod review;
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
use crate::ui::shared::workspace::Workspace;

pub struct Panel {
    pub pane: Pane,
    pub home: Home,
    /// The workspaces that have it at first. One with none is for debugging, and opens in Rehearse when asked for.
    pub workspaces: &'static [Workspace],
    pub body: Body,
    pub help: &'static str,
}

/// The group of tabs that a panel joins. Each workspace has its own places for the groups.
#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Left,
    Main,
    World,
    Lower,
    Side,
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

const fn panel(
    pane: Pane,
    home: Home,
    workspaces: &'static [Workspace],
    body: Body,
    help: &'static str,
) -> Panel {
    Panel { pane, home, workspaces, body, help }
}

#[rustfmt::skip]
pub static PANELS: &[Panel] = {
    use {Body::*, Home::*, Workspace::*};
    &[
        panel(Pane("Outline"), Left, &[Draw, Rehearse], Whole(outline::show), "Which behavior calls which, and who is in each"),
        panel(Pane::LIBRARY, Left, &[Draw, Rehearse, Tune, Game], List(library::show), "Everything in the project"),
        panel(Pane::AGENTS, Left, &[], Whole(agents::show), "Who is in the run, and what each is doing"),
        panel(Pane::CHART, Main, &[Draw, Rehearse], Whole(chart::show), "The open behavior"),
        panel(Pane::MAP, Main, &[Draw], Whole(map_editor::show), "Draw a place, and put agents in it"),
        panel(Pane::PLANNER, Main, &[Draw], Whole(planner::show), "Try routes that keep out of sight"),
        panel(Pane::EXPERIMENTS, Main, &[Tune], Whole(experiments::show), "Vary something over many runs, and measure it"),
        panel(Pane::CALIBRATION, Main, &[Tune], Whole(calibration::show), "Say what should happen, and find the numbers that make it so"),
        panel(Pane::TESTS, Main, &[Tune], Whole(tests::show), "What must happen in each scenario, and whether it does"),
        panel(Pane("Objectives"), Main, &[Tune], Whole(objectives::show), "What the project is meant to teach, and which of that is untested or failing"),
        panel(Pane::REVIEW, Main, &[Rehearse], Whole(review::show), "The run's score, and the moments that decided it"),
        panel(Pane("Exports"), Main, &[Game], List(exports::show), "Take the library to your game, or to a reviewer"),
        panel(Pane::SANDBOX, World, &[Rehearse, Game], Whole(sandbox::show), "The running scenario"),
        panel(Pane::TIMELINE, Lower, &[Rehearse], Whole(timeline::show), "What the selected agent did when. Click in it to go back."),
        panel(Pane("Log"), Lower, &[Rehearse], Whole(log::show), "The story of the run"),
        panel(Pane::PROBLEMS, Lower, &[Draw, Rehearse], List(problems::show), "Mistakes, found as you type"),
        panel(Pane::SEARCH, Lower, &[Draw], List(search::show), "Find a text, or the uses of a name"),
        panel(Pane::CATALOG, Lower, &[Draw, Game], List(catalog::show), "What agents can do and sense"),
        panel(Pane::VARIANTS, Lower, &[Draw], List(variants::show), "Which variant each kind of agent gets"),
        panel(Pane::CHANGES, Lower, &[Draw], List(changes::show), "What differs from the saved files or a revision, and what a merge has left in conflict"),
        panel(Pane::BREAKPOINTS, Lower, &[], List(breakpoints::show), "Where the run is to stop"),
        panel(Pane::INBOX, Lower, &[], List(inbox::show), "What the cases could not deal with"),
        panel(Pane("Messages"), Lower, &[], List(messages::show), "The selected agent's messages, and the boards"),
        panel(Pane::WHY, Side, &[Rehearse], Whole(why::show), "Why the selected agent did or did not go some way"),
        panel(Pane::INSPECTOR, Side, &[Draw, Rehearse, Tune, Game], Form(inspector::show), "The details of whatever is selected"),
        panel(Pane("Variables"), Side, &[Rehearse], List(variables::show), "The selected agent's stack and values"),
        panel(Pane::CASES, Side, &[], List(cases::show), "What the selected agent makes of its cases"),
        panel(Pane("Senses"), Side, &[], List(senses::show), "What the selected agent sees, hears and remembers"),
    ]
};

impl Panel {
    pub fn of(pane: Pane) -> &'static Self {
        PANELS.iter().find(|it| it.pane == pane).expect("every pane has its row")
    }

    /// The workspace to turn to when it is asked for in one that lacks it. A tool for any job has none, and joins that one.
    pub fn own_workspace(&self) -> Option<Workspace> {
        match (self.home, self.workspaces) {
            (Home::Main | Home::World, all) => all.first().copied(),
            (_, [] | [Workspace::Rehearse]) => Some(Workspace::Rehearse),
            _ => None,
        }
    }
}
