//! The agents panel: everyone in the run, and what each is doing.

use egui::{ScrollArea, Ui};
use egui_phosphor::regular as icons;
use sandtable_model::Scenario;
use sandtable_runtime::AgentView;

use crate::ui::shared::agent_symbols::{doing, side_number};
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::debugging::no_agent;
use crate::ui::shared::run::Control;
use crate::ui::theme::ROW_HEIGHT;
use crate::ui::widgets::{self, Row};

#[derive(Default)]
struct Agents {
    filter: String,
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some((debugger, rehearsal)) = cx.run.debugger().map(|it| (it, it.rehearsal())) else {
        return widgets::padded_hint(ui, &no_agent(cx, "The agents of a run are listed here."));
    };
    let scenario =
        cx.run.choice.scenario.as_ref().and_then(|it| cx.session.project().get::<Scenario>(it));
    widgets::padded(ui, |ui| {
        let wanted =
            widgets::filter(ui, &mut cx.states.get_mut::<Agents>().filter, "Filter the agents");
        let is_wanted = |it: &AgentView| it.name().to_lowercase().contains(&wanted);
        let agents: Vec<AgentView> = rehearsal.runtime.agents().filter(is_wanted).collect();
        if agents.is_empty() {
            let nobody = "Nobody is here. Click the scenario in the library, and add an agent.";
            widgets::hint(ui, if wanted.is_empty() { nobody } else { widgets::NO_MATCH });
        }
        let key = commands::NEXT_AGENT.key_text(ui.ctx());
        let help = format!("Follow this agent. {key} selects the next.");
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            agents.len(),
            |ui, rows| {
                for agent in &agents[rows] {
                    let body = rehearsal.world.body_view(agent.id());
                    let side = body.and_then(|it| side_number(scenario, it.role));

                    let name = agent.name();
                    let row = Row {
                        help: &help,
                        detail: &doing(debugger, agent.id(), cx.theme).0,
                        icon: Some((icons::USER, cx.theme.side(side))),
                        badge: agent.fault().map(|_| cx.theme.severity(true)),
                        is_selected: cx.run.selected == Some(agent.id()),
                        ..Row::new(&name)
                    };
                    if row.show(ui, agent.id().0).clicked() {
                        cx.ask(Request::Run(Control::Select(agent.id())));
                    }
                }
            },
        );
    });
}
