//! The outline panel: which behavior calls which, as a tree or a graph, and who is in each during a run.

mod graph;
mod marks;
mod tree;

use std::sync::Arc;

use egui::Ui;
use egui_phosphor::regular::ARROWS_OUT_SIMPLE;
use sandtable_project::outline::Outline;

use crate::ui::shared::commands;
use crate::ui::shared::context::Cx;
use crate::ui::widgets;

#[derive(Default)]
struct OutlinePanel {
    shows_graph: bool,
    outline: Arc<Outline>,
    /// The project's revision and the chosen scenario that the outline was made for.
    made_for: Option<(u64, Option<String>)>,
    tree: tree::TreeView,
    graph: graph::GraphView,
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let mut panel = std::mem::take(cx.states.get_mut::<OutlinePanel>());
    panel.show(cx, ui);
    *cx.states.get_mut() = panel;
}

impl OutlinePanel {
    fn show(&mut self, cx: &mut Cx, ui: &mut Ui) {
        let now = Some((cx.session.revision(), cx.run.choice.scenario.clone()));
        if self.made_for != now {
            self.outline = Arc::new(cx.session.outline(cx.run.choice.scenario.as_deref()));
            self.made_for = now;
            self.tree.refresh(&self.outline);
        }
        if self.outline.behaviors.is_empty() {
            let advice = "Which behavior calls which is shown here. Add a behavior in the library.";
            return widgets::padded_hint(ui, advice);
        }
        widgets::bar(ui, "outline", |ui| {
            for (name, help, is_graph) in [
                ("Tree", "List the calls from each behavior that a scenario starts", false),
                ("Graph", "Draw all the behaviors, with an arrow for each call", true),
            ] {
                let is_on = self.shows_graph == is_graph;
                widgets::toggle(ui, name, help, is_on, || self.shows_graph = is_graph);
            }
            if self.shows_graph && cx.layout.enlarged.is_none() {
                commands::ENLARGE.icon_button(cx, ui, ARROWS_OUT_SIMPLE);
            }
        });
        match self.shows_graph {
            true => self.graph.show(cx, ui, &self.outline),
            false => widgets::padded(ui, |ui| self.tree.show(cx, ui, &self.outline)),
        }
    }
}
