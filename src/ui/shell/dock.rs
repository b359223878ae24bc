//! How the panels are docked.

use egui::{Frame, Id, Response, ScrollArea, Stroke, Ui, Visuals, WidgetText};
use egui_phosphor::regular::{ARROWS_IN_SIMPLE, ARROWS_OUT_SIMPLE};
use egui_tiles::{SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse};

use super::tour::{self, Highlight};
use crate::ui::panels::{Body, Panel, chart};
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::pane::{Layout, Pane};
use crate::ui::theme::{BAR_HEIGHT, PADDING};
use crate::ui::widgets;

/// In a narrower panel the inspector scrolls sideways, as its rows cannot shrink further.
const LEAST_FORM_WIDTH: f32 = 390.0;
const NARROW_WIDTH: f32 = 300.0;

fn show_body(pane: Pane, cx: &mut Cx, ui: &mut Ui) {
    let (list, least_width) = match Panel::of(pane).body {
        Body::Whole(show) => return show(cx, ui),
        Body::List(show) => (show, 0.0),
        Body::Form(show) => (show, LEAST_FORM_WIDTH),
    };
    let width = ui.available_width().max(least_width);
    ScrollArea::new([least_width > 0.0, true]).id_salt(pane).auto_shrink(false).show(ui, |ui| {
        ui.set_width(width);
        Frame::NONE.inner_margin(PADDING).show(ui, |ui| list(cx, ui))
    });
}

/// Shows the panels, and notes in `layout` which they are and which was clicked.
pub fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    tree: &mut Tree<Pane>,
    layout: &mut Layout,
    takes_focus: bool,
) {
    // The chart panel sets it, if it is shown.
    cx.keyboard.is_on_chart = false;
    layout.shown.clear();
    let mut alone = layout.enlarged.map(|pane| Tree::new_tabs("enlarged", vec![pane]));
    egui::CentralPanel::default().frame(Frame::NONE.fill(cx.theme.panel)).show(ui, |ui| {
        alone.as_mut().unwrap_or(tree).ui(&mut Dock { cx, layout, takes_focus }, ui)
    });
}

/// Gives one panel all the room that is left, with no tab.
pub fn show_alone(cx: &mut Cx, ui: &mut Ui, pane: Pane) {
    egui::CentralPanel::default()
        .frame(Frame::NONE.fill(cx.theme.panel))
        .show(ui, |ui| show_body(pane, cx, ui));
}

struct Dock<'c, 'a> {
    cx: &'c mut Cx<'a>,
    layout: &'c mut Layout,
    /// Whether the active panel is to take the keyboard.
    takes_focus: bool,
}

impl egui_tiles::Behavior<Pane> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.set_clip_rect(ui.max_rect());
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect())
        {
            self.layout.active = *pane;
        }
        // A place for the focus from which Tab leads to the panel's first control. The chart has its own.
        let start = ui.id().with("start");
        let is_wanted = self.layout.active == *pane && std::mem::take(&mut self.takes_focus);
        if *pane != Pane::CHART && (is_wanted || ui.memory(|memory| memory.has_focus(start))) {
            let response = widgets::focus_point(ui, start, &format!("{pane} panel"));
            if is_wanted {
                response.request_focus();
            }
            widgets::focus_ring(ui, &response, ui.max_rect().shrink(2.0));
        }
        self.layout.shown.push(*pane);
        tour::highlight(self.cx, ui, Highlight::Pane(*pane), ui.max_rect().shrink(1.0));
        // A panel must know in this very frame that it has been clicked.
        let Cx { view, keyboard, experiments, states, requests, .. } = self.cx;
        let layout = &*self.layout;
        let cx = &mut Cx { layout, view, keyboard, experiments, states, requests, ..*self.cx };
        show_body(*pane, cx, ui);
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        let count = match *pane {
            Pane::PROBLEMS => sandtable_model::by_cause(self.cx.problems()).len(),
            Pane::INBOX => self.cx.run.debugger().map_or(0, |it| it.log().inbox.entries.len()),
            _ => 0,
        };
        if count > 0 { format!("{pane} ({count})") } else { format!("{pane}") }.into()
    }

    fn tab_title_for_tile(&mut self, tiles: &Tiles<Pane>, tile: TileId) -> WidgetText {
        match tiles.get(tile) {
            Some(Tile::Pane(pane)) => self.tab_title_for_pane(pane),
            Some(Tile::Container(container)) => {
                let titles = container
                    .children()
                    .map(|child| self.tab_title_for_tile(tiles, *child).text().to_owned());
                titles.collect::<Vec<_>>().join(" and ").into()
            }
            None => WidgetText::default(),
        }
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<Pane>,
        ui: &mut Ui,
        id: Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let tab = widgets::tab(ui, id, self.tab_title_for_tile(tiles, tile).text(), state.active);
        match tiles.get_pane(&tile) {
            Some(pane) => {
                tab.context_menu(|ui| {
                    if widgets::button(ui, "Close the panel", "View › Panels brings it back")
                        .clicked()
                    {
                        self.cx.ask(Request::Dock(*pane, false));
                    }
                });
                tab.on_hover_text(Panel::of(*pane).help)
            }
            None => tab,
        }
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        _: TileId,
        tabs: &egui_tiles::Tabs,
        _: &mut f32,
    ) {
        let Some(&pane) = tabs.active.and_then(|tile| tiles.get_pane(&tile)) else { return };
        let is_enlarged = self.cx.layout.enlarged.is_some();
        // A narrow group's tabs, and the chart's tools, leave no room for the button.
        if is_enlarged || (ui.available_width() > NARROW_WIDTH && pane != Pane::CHART) {
            let (icon, label) = match is_enlarged {
                true => (ARROWS_IN_SIMPLE, "Show all the panels".to_owned()),
                false => (ARROWS_OUT_SIMPLE, format!("Enlarge the {pane} panel")),
            };
            ui.add_space(4.0);
            let tooltip = format!("{label} ({})", commands::ENLARGE.key_text(ui.ctx()));
            if widgets::bare_icon_button(ui, icon, &label).on_hover_text(tooltip).clicked() {
                self.cx.ask(Request::Enlarge((!is_enlarged).then_some(pane)));
            }
        }
        if pane == Pane::CHART {
            chart::tools(self.cx, ui);
        }
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        BAR_HEIGHT
    }

    fn tab_bar_color(&self, _: &Visuals) -> egui::Color32 {
        self.cx.theme.panel
    }

    fn resize_stroke(&self, _: &egui::Style, state: egui_tiles::ResizeState) -> Stroke {
        Stroke::new(
            1.0,
            if state == egui_tiles::ResizeState::Idle {
                self.cx.theme.border
            } else {
                self.cx.theme.accent
            },
        )
    }

    fn min_size(&self) -> f32 {
        90.0
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..SimplificationOptions::default() }
    }
}
