//! The variants panel: which variant of the open behavior each combination of descriptors gets.

use egui::{Grid, RichText, Ui};
use sandtable_project::{ChartRef, Edit};

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::view::Navigation;
use crate::ui::widgets::{self, Help};

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some(chart) = cx.open_chart() else {
        return widgets::hint(
            ui,
            "Open a behavior in the library to see which agents get which variant.",
        );
    };
    let table = cx.session.variant_table(&chart.at.behavior);
    if table.categories.is_empty() {
        return widgets::hint(
            ui,
            "Every agent gets the same chart. To tell agents apart by their descriptors, click + variant under the chart.",
        );
    }
    Grid::new("variant table").striped(true).min_col_width(110.0).show(ui, |ui| {
        for title in table.categories.iter().map(String::as_str).chain(["Gets the variant"]) {
            ui.weak(title);
        }
        ui.end_row();
        for row in &table.rows {
            for descriptor in &row.descriptors {
                ui.label(descriptor);
            }
            if let Some(variant) = row.variant {
                let link =
                    ui.link(chart.behavior.variants[variant].label()).help("Open this variant");
                cx.requests.extend(link.clicked().then(|| {
                    Request::Go(Navigation::Open(ChartRef { variant, ..chart.at.clone() }))
                }));
            } else {
                let (glyph, colour) = cx.theme.severity(false);
                ui.horizontal(|ui| {
                    ui.label(widgets::icon(glyph).color(colour));
                    ui.label(RichText::new("None: a call fails").color(colour));
                    let text = format!("Add one for {}", row.descriptors.join(", "));
                    if widgets::button(ui, &text, "Makes a new chart for these agents").clicked() {
                        let when = table
                            .categories
                            .iter()
                            .cloned()
                            .zip(row.descriptors.clone())
                            .filter(|(of, it)| of != it)
                            .collect();
                        cx.edit(Edit::AddVariant {
                            behavior: chart.at.behavior.clone(),
                            when,
                            copy_of: None,
                        });
                    }
                });
            }
            ui.end_row();
        }
    });
    if table.is_cut_short {
        widgets::hint(ui, "There are more combinations than can be listed.");
    }
}
