//! A scenario: the behavior that each of its agents starts with.

use egui::{Popup, Ui};
use sandtable_model::{Behavior, Scenario};
use sandtable_project::Edit;

use super::lists::MENU_WIDTH;
use super::{problems_where, title};
use crate::ui::context::Cx;
use crate::ui::widgets::{self, Field};

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str) -> Option<()> {
    let project = cx.session.project();
    let scenario = project.get::<Scenario>(path)?;
    title(cx, ui, "Scenario", None);
    widgets::hint(
        ui,
        format!(
            "{} It runs for {} seconds on the map {}.",
            scenario.help, scenario.seconds, scenario.map
        )
        .trim(),
    );
    for (agent, participant) in scenario.agents.iter().enumerate() {
        let assign = |behavior: &str| Edit::AssignBehavior {
            scenario: path.to_owned(),
            agent,
            behavior: behavior.to_owned(),
        };
        widgets::heading(ui, &participant.name);
        widgets::labelled(ui, "Starts with", |ui| {
            let label = format!("Behavior of {}", participant.name);
            Field::new(ui, &label, &participant.behavior)
                .salt(agent)
                .width(ui.available_width() - MENU_WIDTH)
                .show(cx, ui, assign);
            let button = widgets::icon_button(
                ui,
                egui_phosphor::regular::CARET_DOWN,
                &format!("Choose a behavior for {}", participant.name),
            );
            let list = |ui: &mut Ui| {
                for (_, behavior) in project
                    .all::<Behavior>()
                    .filter(|(_, behavior)| ui.button(&behavior.name).clicked())
                {
                    cx.edit(assign(&behavior.name));
                }
            };
            Popup::menu(&button)
                .show(|ui| egui::ScrollArea::vertical().max_height(300.0).show(ui, list));
        });
        let settings: Vec<String> =
            participant.set.iter().map(|(name, value)| format!("{name} {value}")).collect();
        widgets::hint(
            ui,
            &[vec![format!("Side {}", participant.side)], settings].concat().join(", "),
        );
    }
    problems_where(cx, ui, |problem| problem.place.file == path);
    Some(())
}
