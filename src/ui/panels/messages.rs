//! The messages panel: the selected agent's groups, waiting events and unread messages, and every blackboard.

use egui::Ui;
use sandtable_debugger::shown;

use crate::ui::shared::context::Cx;
use crate::ui::shared::debugging::{no_agent, value_line};
use crate::ui::widgets;

const MOST_LISTED: usize = 100;

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let (Some(rehearsal), Some(agent)) = (cx.run.rehearsal(), cx.run.agent()) else {
        return widgets::hint(ui, &no_agent(cx, "An agent's messages are listed here."));
    };
    let run = rehearsal.runtime.look();
    ui.heading(agent.name());
    let groups: Vec<&str> = run.groups_of(agent.id()).collect();
    match groups.as_slice() {
        [] => widgets::hint(ui, "It is in no group. A node can join one with Join."),
        _ => widgets::hint(ui, &format!("Its groups: {}", groups.join(", "))),
    }
    if !run.code.events.is_empty() {
        widgets::heading(ui, "Waiting events, the oldest first");
        let events = run.events(agent.id()).filter(|it| !it.was_taken).map(|waiting| {
            let event = &waiting.occurrence;
            let sender = event
                .sender
                .map_or_else(|| "the game".to_owned(), |sender| shown(run, &sender.into()));
            let arguments: Vec<String> = event.arguments.iter().map(|it| shown(run, it)).collect();
            (format!("{} from {sender}", run.code.events[event.event].name), arguments.join(", "))
        });
        list(ui, events, "There are none. Send sends one.");
    }
    widgets::heading(ui, "Unread messages, the oldest first");
    let messages = run.messages(agent.id()).map(|(sender, kind, data)| {
        (format!("{} from {}", shown(run, kind), shown(run, &sender.into())), shown(run, data))
    });
    list(ui, messages, "There are none. SendMessage or SendToGroup sends one.");
    let mut boards = run.boards().peekable();
    if boards.peek().is_none() {
        widgets::heading(ui, "Blackboards");
        widgets::hint(ui, "There are none. CreateBoard makes one for all agents to share.");
    }
    for (name, entries) in boards.take(MOST_LISTED) {
        widgets::heading(ui, &format!("Blackboard {name}"));
        list(
            ui,
            entries.map(|(key, value)| (key.to_owned(), shown(run, value))),
            "It is empty. PostToBoard writes on it.",
        );
    }
}

fn list(ui: &mut Ui, lines: impl Iterator<Item = (String, String)>, if_empty: &str) {
    let mut lines = lines.peekable();
    if lines.peek().is_none() {
        widgets::hint(ui, if_empty);
    }
    lines.by_ref().take(MOST_LISTED).for_each(|(name, value)| value_line(ui, &name, &value));
    if let more @ 1.. = lines.count() {
        widgets::hint(ui, &format!("And {more} more."));
    }
}
