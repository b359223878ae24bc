//! The chart panel: breadcrumbs above, variant tabs below, and one or two canvases between.

mod accessibility;
mod adding;
mod canvas;
mod debugging;
mod differences;
mod filling;
mod hit;
mod minimap;
mod paint;
mod scene;
mod snapping;
mod typing;

pub use canvas::Canvas;
use egui::{Align, Button, Frame, Layout, Margin, RichText, ScrollArea, Ui, UiBuilder};
use egui_phosphor::regular as icons;
use sandtable_model::counted;
use sandtable_project::ChartRef;

use crate::ui::shared::context::{Cx, OpenChart, Request};
use crate::ui::shared::pane::Pane;
use crate::ui::shared::view::Navigation;
use crate::ui::shared::{camera, commands, coverage};
use crate::ui::theme::{self, BAR_HEIGHT};
use crate::ui::widgets::{self, Help};

/// The canvas of each chart that has been shown.
pub type Canvases = std::collections::HashMap<ChartRef, Canvas>;

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some(chart) = cx.open_chart() else { return nothing_open(cx, ui) };
    let bar = Frame::NONE.inner_margin(Margin::symmetric(6, 0));
    egui::Panel::top("breadcrumbs").exact_size(BAR_HEIGHT).frame(bar).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            view_switch(cx, ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| breadcrumbs(cx, ui, &chart));
        })
    });
    egui::Panel::bottom("variant tabs")
        .exact_size(BAR_HEIGHT)
        .frame(bar)
        .show(ui, |ui| variant_tabs(cx, ui, &chart));
    if cx.run.has_begun() {
        egui::Panel::bottom("run")
            .exact_size(BAR_HEIGHT)
            .frame(bar)
            .show(ui, |ui| ui.horizontal_centered(|ui| debugging::bar(cx, ui)));
    }

    let area = ui.available_rect_before_wrap();
    let other =
        cx.view.beside.and_then(|variant| cx.chart(&ChartRef { variant, ..chart.at.clone() }));
    let mut shown: Vec<OpenChart> = [chart].into_iter().chain(other).collect();
    shown.sort_by_key(|chart| chart.at.variant);
    let (left, right) = area.split_left_right_at_fraction(0.5);
    for (chart, rect) in shown.iter().zip(if shown.len() == 2 { [left, right] } else { [area; 2] })
    {
        let mut canvas = cx.states.get_mut::<Canvases>().remove(&chart.at).unwrap_or_default();
        let mut inner = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(&chart.at));
        inner.set_clip_rect(rect);
        canvas.show(cx, &mut inner, chart);
        cx.states.get_mut::<Canvases>().insert(chart.at.clone(), canvas);
        if shown.len() == 2 {
            let is_open = cx.view.chart.as_ref() == Some(&chart.at);
            let font = theme::strong_font();
            let colour = if is_open { cx.theme.accent } else { cx.theme.weak_text };
            let title =
                format!("{}{}", chart.variant.label(), if is_open { " (editing)" } else { "" });
            inner.painter().text(
                rect.min + egui::vec2(10.0, 8.0),
                egui::Align2::LEFT_TOP,
                title,
                font,
                colour,
            );
            ui.painter().vline(right.left(), area.y_range(), (1.0, cx.theme.border));
        }
    }
}

fn nothing_open(cx: &mut Cx, ui: &mut Ui) {
    ui.vertical_centered(|ui| {
        ui.add_space(60.0);
        let (text, command) = match cx.view.chart {
            Some(_) => (
                "This behavior has no chart yet. Add a variant to draw one.",
                &commands::ADD_VARIANT,
            ),
            None => (
                "This project has no behavior yet. Add one to draw its chart.",
                &commands::NEW_BEHAVIOR,
            ),
        };
        widgets::hint(ui, text);
        command.button(cx, ui, Button::new(command.name));
    });
}

/// The buttons in the panel's tab bar, from right to left.
pub fn tools(cx: &mut Cx, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.add_space(6.0);
    commands::FIT.icon_button(cx, ui, icons::CORNERS_OUT);
    commands::ARRANGE.icon_button(cx, ui, icons::TREE_STRUCTURE);
    ui.add_space(6.0);
    let kinds = [
        (&commands::ADD_NODE, "Node"),
        (&commands::ADD_CONDITION, "Condition"),
        (&commands::ADD_EACH, "Each"),
        (&commands::ADD_CHOICE, "Choice"),
        (&commands::ADD_COMPOUND, "Compound"),
        (&commands::ADD_FINAL, "Final"),
        (&commands::ADD_NOTE, "Note"),
    ];
    // The tabs share the bar, and must stay in view.
    let fitting = match ui.available_width() {
        730.0.. => kinds.len(),
        570.0.. => 4,
        460.0.. => 2,
        _ => 0,
    };
    if fitting < kinds.len() {
        commands::ADD.icon_button(cx, ui, icons::PLUS);
    }
    for (command, label) in kinds.into_iter().take(fitting).rev() {
        command.button(
            cx,
            ui,
            Button::new(RichText::new(format!("+ {label}")).small()).frame_when_inactive(false),
        );
    }
}

fn view_switch(cx: &mut Cx, ui: &mut Ui) {
    let key = commands::FORMULAS.key_text(ui.ctx());
    let views = [
        ("Words", "Show each element as a sentence"),
        ("Formulas", "Show the formulas behind the words"),
    ];
    let views = views.map(|(name, help)| (name, widgets::with_key(help, &key)));
    let chosen = widgets::segments(ui, &views, cx.view.shows_formulas.into());
    cx.requests.extend(chosen.map(|index| Request::ShowFormulas(index == 1)));
}

/// Stands for some charts of the stack that have no crumb, and lists them. `callers` are those before the first.
fn left_out(cx: &mut Cx, ui: &mut Ui, callers: &[ChartRef], charts: &[ChartRef]) {
    let crumb = ui.add(Button::new(RichText::new(format!("{} more", charts.len())).small()));
    let names: Vec<&str> = charts.iter().map(|chart| chart.behavior.as_str()).collect();
    let crumb = crumb.help(format!("Left out: {}", names.join(" › ")));
    let chosen = widgets::menu(&crumb, "Open this chart", names.iter().copied());
    if let Some(depth) = chosen.and_then(|name| names.iter().position(|it| *it == name)) {
        cx.ask(Request::Go(Navigation::Through(
            [callers, &charts[..depth]].concat(),
            charts[depth].clone(),
        )));
    }
}

fn breadcrumbs(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = 4.0;
    commands::BACK.icon_button(cx, ui, icons::ARROW_LEFT);
    commands::FORWARD.icon_button(cx, ui, icons::ARROW_RIGHT);
    let parameters: Vec<&str> =
        chart.behavior.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    let title = if cx.view.shows_formulas {
        format!("{}({})", chart.behavior.name, parameters.join(", "))
    } else {
        chart.behavior.name.clone()
    };
    let (callers, stack) = (cx.view.callers.clone(), cx.run.stack());
    let trail = [&callers[..], std::slice::from_ref(&chart.at)].concat();
    let deeper =
        stack.strip_prefix(&trail[..]).filter(|deeper| !deeper.is_empty() && cx.run.has_begun());
    let width = |text: &str| {
        ui.painter().layout_no_wrap(text.to_owned(), theme::strong_font(), cx.theme.text).size().x
            + 20.0
    };
    let mut room =
        ui.available_width() - width(&title) - if deeper.is_some() { 140.0 } else { 75.0 };
    let fitting = callers.iter().rev().take_while(|caller| {
        room -= width(&caller.behavior);
        room > 0.0
    });
    let first_shown = callers.len() - fitting.count();
    let hidden = egui::scroll_area::ScrollBarVisibility::AlwaysHidden;
    ScrollArea::horizontal().scroll_bar_visibility(hidden).show(ui, |ui| {
        if first_shown > 0 {
            left_out(cx, ui, &[], &callers[..first_shown]);
            ui.weak("›");
        }
        for (depth, caller) in callers.iter().enumerate().skip(first_shown) {
            let crumb = ui.add(
                Button::new(RichText::new(&caller.behavior).weak()).frame_when_inactive(false),
            );
            widgets::name(&crumb, &format!("Back to {}", caller.behavior));
            if crumb.help("Go back to this caller").clicked() {
                cx.ask(Request::Go(Navigation::Through(callers[..depth].to_vec(), caller.clone())));
            }
            ui.weak("›");
        }
        ui.add_space(4.0);
        widgets::name(&ui.heading(title), &format!("Open: {}", chart.behavior.name));
        if chart.behavior.non_interruptible {
            let lock = ui.label(
                RichText::new(icons::LOCK_SIMPLE).font(theme::icon_font()).color(cx.theme.warning),
            );
            widgets::name(&lock, "Cannot be interrupted");
            lock.help("Its callers' connectors are not tested while it runs");
        }
        if let Some(deeper) = deeper {
            ui.weak(" › ");
            left_out(cx, ui, &trail, deeper);
        }
    });
}

fn variant_tabs(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let own: Vec<_> =
            cx.problems().iter().filter(|problem| problem.place.file == chart.path).collect();
        let text = match sandtable_model::by_cause(own.iter().copied()).len() {
            0 => RichText::new("no problems here").color(cx.theme.good),
            number => RichText::new(format!("{} here", counted(number, "problem")))
                .color(cx.theme.severity(own.iter().any(|it| it.is_error())).1),
        };
        if ui
            .add(Button::new(text).frame_when_inactive(false))
            .help("Show the Problems panel, with this behavior's first")
            .clicked()
        {
            cx.ask(Request::Show(Pane::PROBLEMS));
        }
        commands::SIDE_BY_SIDE.icon_button(cx, ui, icons::COLUMNS);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ScrollArea::horizontal().id_salt("variants").show(ui, |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                (0..chart.behavior.variants.len())
                    .for_each(|variant| variant_tab(cx, ui, chart, variant));
                commands::DUPLICATE_VARIANT.button(
                    cx,
                    ui,
                    Button::new(RichText::new("+ variant").weak()).frame_when_inactive(false),
                );
            });
        });
    });
}

fn variant_tab(cx: &mut Cx, ui: &mut Ui, chart: &OpenChart, variant: usize) {
    let at = ChartRef { variant, ..chart.at.clone() };
    let label = chart.behavior.variants[variant].label();
    let is_running = !cx.run.current_nodes(&at).is_empty();
    let title = match () {
        () if is_running => format!("{label} (running)"),
        () if coverage::was_never_entered(cx, &at) => format!("{label} (never)"),
        () => label.clone(),
    };
    let key = commands::NEXT_VARIANT.key_text(ui.ctx());
    let help = format!("Open this variant, or right-click for more. {key} opens the next.");
    let tab =
        widgets::tab(ui, ui.id().with(variant), &title, variant == chart.at.variant).help(help);
    widgets::name(&tab, &format!("Variant {label}"));
    if tab.clicked() || tab.secondary_clicked() {
        cx.ask(Request::Go(Navigation::Open(at)));
    }
    let groups: &[&[_]] =
        &[&[&commands::DUPLICATE_VARIANT, &commands::SIDE_BY_SIDE], &[&commands::DELETE_VARIANT]];
    tab.context_menu(|ui| commands::context_menu(cx, ui, groups));
}
