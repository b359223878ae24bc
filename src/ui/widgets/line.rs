//! The lines of a form. Each takes the help that its fields and drop-down lists show.

use egui::{Label, RichText, Ui};

use super::{Help, help, kept_together};

const LABEL_WIDTH: f32 = 88.0;

pub fn line<T>(ui: &mut Ui, help: &str, controls: impl FnOnce(&mut Ui) -> T) -> T {
    help::sharing(ui, help, |ui| ui.horizontal_top(controls).inner)
}

/// A line that begins with a label.
pub fn labelled<T>(ui: &mut Ui, label: &str, help: &str, controls: impl FnOnce(&mut Ui) -> T) -> T {
    line(ui, help, |ui| {
        kept_together(ui, LABEL_WIDTH, |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(Label::new(RichText::new(label).weak()).truncate()).help(help);
        });
        controls(ui)
    })
}

/// A word between the controls of a line.
pub fn aside(ui: &mut Ui, text: &str) {
    ui.horizontal(|ui| ui.weak(text));
}
