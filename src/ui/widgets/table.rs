//! Rows of text under a header.

use egui::{Grid, RichText, ScrollArea, Ui};

pub fn table(ui: &mut Ui, salt: usize, rows: &[Vec<String>]) {
    ScrollArea::horizontal().id_salt(salt).show(ui, |ui| {
        Grid::new(salt).striped(true).spacing([18.0, 4.0]).show(ui, |ui| {
            for (index, row) in rows.iter().enumerate() {
                for cell in row {
                    // A combination's name is far wider than the numbers under it.
                    let title = || RichText::new(cell.replace(", ", ",\n")).weak();
                    ui.label(if index == 0 { title() } else { RichText::new(cell) });
                }
                ui.end_row();
            }
        })
    });
}
