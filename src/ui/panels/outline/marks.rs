//! What the tree and the graph both show of a behavior: its stripe, its help, and the agents who are in it.

use std::collections::HashMap;

use egui::{Align2, Painter, Pos2, Rect, vec2};
use sandtable_model::counted;
use sandtable_project::ChartRef;
use sandtable_project::outline::Entry;
use sandtable_runtime::AgentView;

use crate::ui::shared::context::Cx;
use crate::ui::theme;

const MOST_TOKENS: usize = 3;
const MOST_NAMED: usize = 10;
const TOKEN_RADIUS: f32 = 8.5;
const TOKEN_STEP: f32 = 19.0;

/// The agents at each row or shape, the selected one first. An agent is there once for all its stacks.
pub(super) fn occupants<'a>(
    cx: &Cx<'a>,
    place_of: impl Fn(&[&str]) -> Option<usize>,
) -> HashMap<usize, Vec<AgentView<'a>>> {
    let mut occupants: HashMap<usize, Vec<AgentView>> = HashMap::new();
    let run = cx.run.rehearsal().filter(|_| cx.run.has_begun());
    let mut agents: Vec<AgentView> = run.into_iter().flat_map(|run| run.runtime.agents()).collect();
    agents.sort_by_key(|agent| Some(agent.id()) != cx.run.selected);
    for agent in agents {
        for stack in agent.stacks() {
            let behaviors: Vec<&str> = stack.map(|frame| frame.site().behavior).collect();
            let Some(place) = place_of(&behaviors) else { continue };
            let here = occupants.entry(place).or_default();
            if here.last().is_none_or(|last| last.id() != agent.id()) {
                here.push(agent);
            }
        }
    }
    occupants
}

/// The room that [`paint_tokens`] takes.
pub(super) fn tokens_width(agents: &[AgentView]) -> f32 {
    TOKEN_STEP * agents.len().min(MOST_TOKENS) as f32
}

/// Paints a disc with an initial for each agent, from a point leftward. The last counts those that do not fit.
pub(super) fn paint_tokens(cx: &Cx, painter: &Painter, right: Pos2, agents: &[AgentView]) {
    let count = agents.len().min(MOST_TOKENS);
    for (index, agent) in agents[..count].iter().enumerate() {
        let centre = right - vec2(TOKEN_STEP * (count - index) as f32 - TOKEN_STEP / 2.0, 0.0);
        let is_the_rest = index + 1 == count && agents.len() > count;
        let text = match agents.len() - index {
            ..10 if is_the_rest => format!("+{}", agents.len() - index),
            _ if is_the_rest => "…".to_owned(),
            _ => agent.name().chars().take(1).flat_map(char::to_uppercase).collect(),
        };
        let (fill, ink) = match cx.run.selected == Some(agent.id()) {
            true => (cx.theme.live, cx.theme.canvas),
            false => (cx.theme.control_hovered, cx.theme.text),
        };
        painter.circle_filled(centre, TOKEN_RADIUS, fill);
        painter.text(centre, Align2::CENTER_CENTER, text, theme::heading_font(), ink);
    }
}

pub(super) fn paint_stripe(cx: &Cx, painter: &Painter, rect: Rect, entry: &Entry) {
    painter.rect_filled(rect, rect.width() / 2.0, cx.theme.behavior(&entry.colour));
}

/// A behavior's help, and the names of the agents who are in it.
pub(super) fn tooltip(entry: &Entry, agents: &[AgentView]) -> String {
    let help = if entry.help.is_empty() { "Click to open it." } else { &entry.help };
    let mut names: Vec<String> =
        agents.iter().take(MOST_NAMED).map(|agent| agent.name().to_string()).collect();
    if let Some(more @ 1..) = agents.len().checked_sub(MOST_NAMED) {
        names.push(format!("and {}", counted(more, "other")));
    }
    if names.is_empty() {
        help.to_owned()
    } else {
        format!("{help}\nHere now: {}", names.join(", "))
    }
}

/// A behavior's chart: the one that the selected agent is in, or else the first.
pub(super) fn chart_of(cx: &Cx, entry: &Entry) -> ChartRef {
    let running = cx.run.stack().into_iter().find(|chart| chart.behavior == entry.name);
    running.unwrap_or_else(|| ChartRef { behavior: entry.name.clone(), variant: 0 })
}
