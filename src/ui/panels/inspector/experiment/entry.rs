//! What a factor and a measure have in common in the form.

use egui::Ui;
use sandtable_model::Place;

use super::super::form::Form;
use super::super::lists::row_menu;
use super::super::{Set, problems_where};
use crate::ui::shared::context::Cx;
use crate::ui::widgets;

pub(super) struct Entry<'e, T> {
    pub name: &'e str,
    /// The help of its first line.
    pub help: &'e str,
    pub place: Place,
    pub list: Set<'e, Vec<T>>,
}

impl<T> Entry<'_, T> {
    /// Shows a first line that ends with the row's menu, and then the details and the problems.
    pub fn show(
        self,
        cx: &mut Cx,
        ui: &mut Ui,
        (index, count): (usize, usize),
        heading: impl FnOnce(&mut Form<T>, &mut Ui),
        details: impl FnOnce(&mut Cx, &mut Ui, Set<T>),
    ) {
        let Self { name, help, place, list } = self;
        let set: Set<T> = &|change| list(&|all| change(&mut all[index]));
        ui.push_id((std::any::type_name::<T>(), index), |ui| {
            widgets::line(ui, help, |ui| {
                heading(&mut Form { cx, of: name, set }, ui);
                if let Some(change) = row_menu(cx, ui, name, (index, count), None) {
                    cx.edit(list(&|all| change.apply(all, index)));
                }
            });
            details(cx, ui, set);
            problems_where(cx, ui, |problem| problem.place.is_within(&place));
            ui.separator();
        });
    }
}
