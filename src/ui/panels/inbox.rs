//! The inbox panel: what the cases could not deal with in this run, and the ways to revise them.

use egui::Ui;
use egui_phosphor::regular as icons;
use sandtable_compiler::cases::SETS;
use sandtable_debugger::Debugger;
use sandtable_debugger::cases::{Entry, InboxReason, Occasion};
use sandtable_model::cases::{Case, Pattern};

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::debugging::{self, advice};
use crate::ui::shared::dialogs;
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::Control;
use crate::ui::widgets;

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some(debugger) = cx.run.debugger().filter(|it| !it.log().inbox.entries.is_empty()) else {
        let about = "Cases that fail in this run gather here, and so does evidence that no case has a cue for.";
        return widgets::hint(ui, &advice(cx, about, "Run a scenario whose agents use cases."));
    };
    for entry in &debugger.log().inbox.entries {
        ui.push_id(entry.trouble.to_string(), |ui| row(cx, ui, debugger, entry));
        ui.separator();
    }
}

fn row(cx: &mut Cx, ui: &mut Ui, debugger: &Debugger, entry: &Entry) {
    let title = widgets::sentence(&entry.trouble.to_string().replace('`', ""));
    let runtime = &debugger.rehearsal().runtime;
    ui.horizontal_wrapped(|ui| {
        let (glyph, colour) = match entry.trouble {
            InboxReason::Failed { .. } => cx.theme.severity(true),
            InboxReason::Unmatched(_) => (icons::QUESTION, cx.theme.warning),
        };
        ui.label(widgets::icon(glyph).color(colour));
        ui.label(&title);
        ui.weak(entry.times());
    });
    let named = |it: &Occasion| {
        let name = runtime.agent(it.agent).map_or("someone".into(), |it| it.name());
        format!("{name} at {:.2} s", debugger.rehearsal().seconds_at(it.tick))
    };
    let id = ui.id().with("occasion");
    let mut index =
        ui.data(|data| data.get_temp(id)).filter(|it| *it < entry.occasions.len()).unwrap_or(0);
    let go =
        |tick, it: &Occasion| [Control::Seek(tick), Control::Select(it.agent)].map(Request::Run);
    ui.horizontal_wrapped(|ui| {
        let all: Vec<String> = entry.occasions.iter().map(named).collect();
        let texts = [&format!("Occasion of {title}"), "Choose one of the times that it happened"];
        let chosen = widgets::choose_with_help(ui, texts, 190.0, &all[index], &all);
        index = chosen.unwrap_or(index);
        ui.data_mut(|data| data.insert_temp(id, index));
        let occasion = &entry.occasions[index];
        let mut button = |text: &str, help: &str| {
            let response = widgets::button(ui, text, help);
            widgets::name(&response, &format!("{text}: {title}"));
            response.clicked()
        };
        if button("Show", "Go to that moment") || chosen.is_some() {
            cx.requests.extend(go(occasion.tick, occasion));
            cx.ask(Request::Front(Pane::CASES));
        }
        let revision = match &entry.trouble {
            InboxReason::Failed { case, .. }
                if button("Amend", "Go to that moment, and open the case") =>
            {
                debugging::inspect(cx, case)
            }
            InboxReason::Unmatched(cue)
                if button(
                    "New case",
                    "Go to that moment, and make a case that needs this evidence",
                ) =>
            {
                let about =
                    debugger.state().library().cue(&cue.cue).and_then(|it| it.about.as_ref());
                let subject = about.map(|it| it.name.clone()).unwrap_or_default();
                let values = cue.values.iter().flatten().cloned().collect();
                let need = Pattern { subject, is_negated: false, cue: cue.cue.clone(), values };
                let set = runtime.agent(occasion.agent).and_then(|it| it.global(SETS));
                let set = set.map(|it| runtime.program().print(&it)).unwrap_or_default();
                Some(dialogs::new_case(
                    Case { needs: vec![need.to_string()], ..Case::default() },
                    set,
                ))
            }
            _ => None,
        };
        if let Some(revision) = revision {
            cx.requests.extend(go(occasion.tick, occasion).into_iter().chain([revision]));
        }
        if button("Try", "Run that moment again, with the cases as they are now") {
            cx.requests.extend(go(occasion.retry_from, occasion));
            cx.requests.extend([Request::Front(Pane::CASES), Request::Run(Control::Play)]);
        }
    });
}
