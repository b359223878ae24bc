//! What a route costs and why, and its legs.

use egui::{RichText, Sense, Sides, Ui, vec2};
use sandtable_planner::{Action, Outcome, Route};
use sandtable_site::Site;

use crate::ui::shared::context::Cx;
use crate::ui::widgets::{self, Help};
use crate::{picture, planning};

pub fn show(cx: &Cx, ui: &mut Ui, site: &Site, outcome: Option<&Outcome>) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.add_space(6.0);
        match outcome {
            None => widgets::hint(ui, "Planning…"),
            Some(Outcome::Route(route)) => describe(cx, ui, route),
            Some(outcome) => {
                ui.heading(if *outcome == Outcome::OutOfBudget {
                    "Out of budget"
                } else {
                    "No route"
                });
                let failure_text =
                    widgets::sentence(&planning::failure_text(site, outcome).unwrap_or_default());
                ui.add(
                    egui::Label::new(RichText::new(failure_text).color(cx.theme.warning)).wrap(),
                );
            }
        }
        if let Some(interval_m) = picture::contour_interval_m(site) {
            ui.add_space(6.0);
            widgets::hint(ui, &format!("Contours are {interval_m} m apart."));
        }
    });
}

fn describe(cx: &Cx, ui: &mut Ui, route: &Route) {
    ui.heading(format!("{:.0} m in {:.0} s", route.length_m(), route.seconds()));
    if route.is_guided {
        widgets::hint(ui, "Found by way of a coarser plan.");
    }
    let (cost, theme) = (route.cost, cx.theme);
    widgets::heading(ui, &format!("Cost {:.1}", cost.total()));
    let parts = [
        (
            "Walking",
            cost.distance,
            theme.good,
            "The seconds that it takes to walk, with slow ground, stairs and doors",
        ),
        ("Slope", cost.slope, theme.number, "The seconds lost uphill, times the weight of slope"),
        (
            "Exposure",
            cost.exposure,
            theme.error,
            "The price of being seen, and the seconds lost by crawling so as not to be",
        ),
        (
            "Climbing",
            cost.climbing,
            theme.warning,
            "The seconds spent stepping over, vaulting and climbing, times their weight",
        ),
    ];
    let parts =
        parts.into_iter().filter(|(name, seconds, ..)| *name != "Climbing" || *seconds > 0.0);
    let (mut bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 8.0), Sense::hover());
    let points_to_a_second = f64::from(bar.width()) / cost.total().max(1e-9);
    for (name, seconds, colour, help) in parts {
        bar.set_width((seconds * points_to_a_second) as f32);
        ui.painter().rect_filled(bar, 0, colour);
        bar.min.x = bar.max.x;
        let value = |ui: &mut Ui| ui.label(format!("{seconds:.1} s"));
        Sides::new().height(16.0).show(ui, |ui| ui.colored_label(colour, name).help(help), value);
    }
    widgets::heading(ui, "Legs");
    for leg in &route.legs {
        let text = match leg.action {
            Action::Move if leg.is_exposed => format!("{}, exposed", leg.pace),
            Action::Move => leg.pace.to_string(),
            action => format!("{}, {action}", leg.pace),
        };
        let text = if leg.is_single_file { text + ", in file" } else { text };
        let length = |ui: &mut Ui| ui.weak(format!("{:.1} m", leg.length_m));
        Sides::new().height(16.0).shrink_left().truncate().show(
            ui,
            |ui| ui.label(widgets::sentence(&text)),
            length,
        );
    }
}
