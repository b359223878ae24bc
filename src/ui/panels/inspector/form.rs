//! Lines of a form for a document whose values are plain: each reads a value, and makes an edit that writes it.

use egui::Ui;
use sandtable_model::Choices;
use sandtable_model::map::{Location, Spot};

use super::{Set, number_field};
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::theme;
use crate::ui::widgets::number::{self, Whole};
use crate::ui::widgets::{self, Help};

const NOTHING: &str = "(none)";
const LEAST_LIST_WIDTH: f32 = 104.0;
/// What a list that grows to fit its name leaves for the rest of its line.
const REST_OF_A_LINE: f32 = 170.0;
pub(super) const PLACE_HELP: &str = "Where it is, in metres east and north";

pub(super) struct Form<'f, 'a, T> {
    pub cx: &'f mut Cx<'a>,
    /// What tells its controls from those of another form, as in `East of guard`.
    pub of: &'f str,
    pub set: Set<'f, T>,
}

impl<T> Form<'_, '_, T> {
    fn label(&self, what: &str) -> String {
        format!("{what} of {}", self.of)
    }

    /// Lays out a labelled line, whose fields and lists share its help.
    pub fn line(
        &mut self,
        ui: &mut Ui,
        label: &str,
        help: &str,
        controls: impl FnOnce(&mut Self, &mut Ui),
    ) {
        widgets::labelled(ui, label, help, |ui| controls(self, ui));
    }

    pub fn number(&mut self, ui: &mut Ui, what: &str, value: f64, write: impl Fn(&mut T, f64)) {
        let (label, set) = (self.label(what), self.set);
        number_field(self.cx, ui, &label, value, |number| set(&|it| write(it, number)));
    }

    /// A field for a number, which is left empty for none.
    pub fn optional_number(
        &mut self,
        ui: &mut Ui,
        what: &str,
        value: Option<f64>,
        hint: &str,
        write: impl Fn(&mut T, Option<f64>),
    ) {
        let (label, text, set) =
            (self.label(what), value.map(|it| it.to_string()).unwrap_or_default(), self.set);
        let read = |text: &str| number::optional(text, number::decimal);
        Field::new(ui, &label, &text).hint(hint).width(72.0).show_checked(self.cx, ui, |text| {
            read(text).map(|number| set(&|it| write(it, number)))
        });
    }

    pub fn count<N: Whole>(
        &mut self,
        ui: &mut Ui,
        what: &str,
        value: N,
        write: impl Fn(&mut T, N),
    ) {
        let (label, set) = (self.label(what), self.set);
        Field::new(ui, &label, &value.to_string()).width(48.0).show_checked(self.cx, ui, |text| {
            number::whole(text, &N::ALL).map(|count| set(&|it| write(it, count)))
        });
    }

    pub fn text(
        &mut self,
        ui: &mut Ui,
        what: &str,
        value: &str,
        width: f32,
        write: impl Fn(&mut T, String),
    ) {
        let (label, set) = (self.label(what), self.set);
        Field::new(ui, &label, value)
            .hint(what)
            .width(width)
            .show(self.cx, ui, |text| set(&|it| write(it, text.to_owned())));
    }

    /// A text with a menu of those that are in use.
    pub fn known_text<'k>(
        &mut self,
        ui: &mut Ui,
        what: &str,
        value: &str,
        known: impl Iterator<Item = &'k str>,
        write: impl Fn(&mut T, String),
    ) {
        self.text(ui, what, value, 84.0, &write);
        let known: BTreeSet<&str> = known.filter(|text| !text.is_empty()).collect();
        if !known.is_empty() {
            let button = widgets::icon_button(
                ui,
                CARET_DOWN,
                &format!("Choose the {} of {}", what.to_lowercase(), self.of),
            );
            if let Some(text) = widgets::menu(&button, "Takes this one", known.into_iter()) {
                self.cx.edit((self.set)(&|it| write(it, text.to_owned())));
            }
        }
    }

    pub fn flag(
        &mut self,
        ui: &mut Ui,
        [text, help]: [&str; 2],
        mut value: bool,
        write: impl Fn(&mut T, bool),
    ) {
        if ui.checkbox(&mut value, text).help(help).changed() {
            self.cx.edit((self.set)(&|it| write(it, value)));
        }
    }

    pub fn choice<C: Choices>(
        &mut self,
        ui: &mut Ui,
        what: &str,
        value: C,
        write: impl Fn(&mut T, C),
    ) {
        if let Some(index) = widgets::choose(ui, &self.label(what), 112.0, value.name(), C::NAMES) {
            self.cx.edit((self.set)(&|it| write(it, C::ALL[index])));
        }
    }

    /// A drop-down list of names. An empty one among the options stands for none.
    pub fn name(
        &mut self,
        ui: &mut Ui,
        what: &str,
        value: &str,
        options: &[&str],
        write: impl Fn(&mut T, String),
    ) {
        fn shown(name: &str) -> &str {
            if name.is_empty() { NOTHING } else { name }
        }
        let names: Vec<&str> = options.iter().copied().map(shown).collect();
        let text =
            ui.painter().layout_no_wrap(value.to_owned(), theme::body_font(), self.cx.theme.text);
        let wanted = text.size().x
            + 2.0 * ui.spacing().button_padding.x
            + ui.spacing().icon_width
            + ui.spacing().icon_spacing;
        let width = wanted.ceil().min(ui.available_width() - REST_OF_A_LINE).max(LEAST_LIST_WIDTH);
        if let Some(index) = widgets::choose(ui, &self.label(what), width, shown(value), &names) {
            self.cx.edit((self.set)(&|it| write(it, options[index].to_owned())));
        }
    }

    /// The two fields of a point. `what` begins their names.
    pub fn spot(
        &mut self,
        ui: &mut Ui,
        what: &str,
        value: Spot,
        spot: impl Fn(&mut T) -> &mut Spot,
    ) {
        let [east, north] =
            ["east", "north"].map(|axis| widgets::sentence(format!("{what} {axis}").trim()));
        self.number(ui, &east, value.0, |it, east| spot(it).0 = east);
        self.number(ui, &north, value.1, |it, north| spot(it).1 = north);
    }

    pub fn location(
        &mut self,
        ui: &mut Ui,
        value: Location,
        location: impl Fn(&mut T) -> &mut Location,
    ) {
        self.line(ui, "East, north", PLACE_HELP, |form, ui| {
            form.spot(ui, "", value.at, |it| &mut location(it).at);
            widgets::aside(ui, "floor");
            form.count(ui, "Floor", value.floor, |it, floor| location(it).floor = floor);
        });
    }
}

/// A closure that writes one field of one variant, as in `into!(when: Trigger::Time, seconds)`.
macro_rules! into {
    ($part:ident: $variant:path, $field:ident) => {
        |owner, value| {
            if let $variant { $field, .. } = &mut owner.$part {
                *$field = value;
            }
        }
    };
    ($variant:path, $field:ident) => {
        |owner, value| {
            if let $variant { $field, .. } = owner {
                *$field = value;
            }
        }
    };
}
use egui_phosphor::regular::CARET_DOWN;
pub(super) use into;
use std::collections::BTreeSet;
