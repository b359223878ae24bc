//! The panels, and how they are docked.

use egui::{Frame, Id, Response, ScrollArea, Stroke, Ui, Visuals, WidgetText};
use egui_tiles::{
    Container, Linear, LinearDir, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree,
    UiResponse,
};
use serde::{Deserialize, Serialize};

use egui_phosphor::regular::{ARROWS_IN_SIMPLE, ARROWS_OUT_SIMPLE};

use super::context::{Cx, Request};
use super::debugging::{
    agents, breakpoints, cases, inbox, log, messages, timeline, variables, why,
};
use super::theme::{BAR_HEIGHT, PADDING};
use super::{
    catalog, chart, commands, inspector, library, map_editor, planner, problems, sandbox, search,
    senses, tests, variants, widgets,
};

/// In a narrower panel the inspector scrolls sideways, as its rows cannot shrink further.
const LEAST_FORM_WIDTH: f32 = 390.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pane {
    Library,
    Catalog,
    Agents,
    #[default]
    Chart,
    Map,
    Planner,
    Experiments,
    Problems,
    Search,
    Variants,
    Tests,
    Timeline,
    Log,
    Breakpoints,
    Inbox,
    Sandbox,
    Inspector,
    Why,
    Cases,
    Variables,
    Senses,
    Messages,
}

impl Pane {
    pub const ALL: [Self; 22] = [
        Self::Library,
        Self::Catalog,
        Self::Agents,
        Self::Chart,
        Self::Map,
        Self::Planner,
        Self::Experiments,
        Self::Problems,
        Self::Search,
        Self::Variants,
        Self::Tests,
        Self::Timeline,
        Self::Log,
        Self::Breakpoints,
        Self::Inbox,
        Self::Sandbox,
        Self::Inspector,
        Self::Why,
        Self::Cases,
        Self::Variables,
        Self::Senses,
        Self::Messages,
    ];

    fn show(self, cx: &mut Cx, ui: &mut Ui) {
        let list: fn(&mut Cx, &mut Ui) = match self {
            Self::Chart => return chart::show(cx, ui),
            Self::Sandbox => return sandbox::show(cx, ui),
            Self::Map => return map_editor::show(cx, ui),
            Self::Planner => return planner::show(cx, ui),
            Self::Experiments => return super::experiments::show(cx, ui),
            Self::Tests => return tests::show(cx, ui),
            Self::Agents => return agents::show(cx, ui),
            Self::Timeline => return timeline::show(cx, ui),
            Self::Log => return log::show(cx, ui),
            Self::Why => return why::show(cx, ui),
            Self::Breakpoints => breakpoints::show,
            Self::Cases => cases::show,
            Self::Inbox => inbox::show,
            Self::Messages => messages::show,
            Self::Senses => senses::show,
            Self::Library => library::show,
            Self::Catalog => catalog::show,
            Self::Problems => problems::show,
            Self::Search => search::show,
            Self::Variants => variants::show,
            Self::Inspector => inspector::show,
            Self::Variables => variables::show,
        };
        let scroll =
            ScrollArea::new([self == Self::Inspector, true]).id_salt(self).auto_shrink(false);
        let width =
            ui.available_width().max(if self == Self::Inspector { LEAST_FORM_WIDTH } else { 0.0 });
        scroll.show(ui, |ui| {
            ui.set_width(width);
            Frame::NONE.inner_margin(PADDING).show(ui, |ui| list(cx, ui))
        });
    }
}

pub fn first_layout() -> Tree<Pane> {
    let mut tiles = Tiles::default();
    let mut tabs = |panes: &[Pane]| {
        let children = panes.iter().map(|pane| tiles.insert_pane(*pane)).collect();
        tiles.insert_tab_tile(children)
    };
    let left = tabs(&[Pane::Library, Pane::Catalog, Pane::Agents]);
    let middle = [
        tabs(&[Pane::Chart, Pane::Map, Pane::Planner, Pane::Experiments]),
        tabs(&[
            Pane::Problems,
            Pane::Search,
            Pane::Variants,
            Pane::Tests,
            Pane::Timeline,
            Pane::Log,
            Pane::Breakpoints,
            Pane::Inbox,
        ]),
    ];
    let right = [
        tabs(&[Pane::Sandbox]),
        tabs(&[
            Pane::Inspector,
            Pane::Why,
            Pane::Cases,
            Pane::Variables,
            Pane::Senses,
            Pane::Messages,
        ]),
    ];
    let middle = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, middle, 0.73));
    let right = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, right, 0.48));
    let mut columns = Linear::new(LinearDir::Horizontal, vec![left, middle, right]);
    for (column, share) in [(left, 0.17), (middle, 0.505), (right, 0.325)] {
        columns.shares.set_share(column, share);
    }
    let root = tiles.insert_container(Container::Linear(columns));
    Tree::new("dock", root, tiles)
}

/// A layout that an earlier release stored lacks the panels added since.
pub fn has_every_pane(layout: &Tree<Pane>) -> bool {
    Pane::ALL.iter().all(|pane| layout.tiles.find_pane(pane).is_some())
}

pub fn show(cx: &mut Cx, ui: &mut Ui, layout: &mut Tree<Pane>) {
    // The chart panel sets both, if it is shown.
    (cx.view.shows_chart, cx.view.canvas_has_keys) = (false, false);
    let mut alone = cx.view.enlarged.map(|pane| Tree::new_tabs("enlarged", vec![pane]));
    egui::CentralPanel::default()
        .frame(Frame::NONE.fill(cx.theme.panel))
        .show(ui, |ui| alone.as_mut().unwrap_or(layout).ui(&mut Dock(cx), ui));
}

struct Dock<'c, 'a>(&'c mut Cx<'a>);

impl egui_tiles::Behavior<Pane> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.set_clip_rect(ui.max_rect());
        let view = &mut *self.0.view;
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect())
        {
            view.active_pane = *pane;
        }
        // A place for the focus from which Tab leads to the panel's first control. The chart has its own.
        let start = ui.id().with("start");
        let is_wanted = view.active_pane == *pane && std::mem::take(&mut view.pane_takes_focus);
        if *pane != Pane::Chart && (is_wanted || ui.memory(|memory| memory.has_focus(start))) {
            let response = widgets::focus_point(ui, start, &format!("{pane:?} panel"));
            if is_wanted {
                response.request_focus();
            }
            widgets::focus_ring(ui, &response, ui.max_rect().shrink(2.0));
        }
        pane.show(self.0, ui);
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        let count = match pane {
            Pane::Problems => self.0.problems().len(),
            Pane::Inbox => {
                self.0.run.debugger.as_ref().map_or(0, |it| it.chronicle().inbox.entries.len())
            }
            _ => 0,
        };
        if count > 0 { format!("{pane:?} ({count})") } else { format!("{pane:?}") }.into()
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
        widgets::tab(ui, id, self.tab_title_for_tile(tiles, tile).text(), state.active)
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
        let is_enlarged = self.0.view.enlarged.is_some();
        if is_enlarged
            || matches!(
                pane,
                Pane::Sandbox
                    | Pane::Map
                    | Pane::Planner
                    | Pane::Experiments
                    | Pane::Tests
                    | Pane::Inspector
                    | Pane::Why
                    | Pane::Cases
                    | Pane::Timeline
                    | Pane::Log
            )
        {
            let (icon, label) = match is_enlarged {
                true => (ARROWS_IN_SIMPLE, "Show all the panels".to_owned()),
                false => (ARROWS_OUT_SIMPLE, format!("Enlarge the {pane:?} panel")),
            };
            ui.add_space(4.0);
            let tooltip = format!("{label} ({})", commands::ENLARGE.key_text(ui.ctx()));
            if widgets::bare_icon_button(ui, icon, &label).on_hover_text(tooltip).clicked() {
                self.0.ask(Request::Enlarge((!is_enlarged).then_some(pane)));
            }
        }
        if pane == Pane::Chart {
            chart::tools(self.0, ui);
        }
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        BAR_HEIGHT
    }

    fn tab_bar_color(&self, _: &Visuals) -> egui::Color32 {
        self.0.theme.panel
    }

    fn resize_stroke(&self, _: &egui::Style, state: egui_tiles::ResizeState) -> Stroke {
        Stroke::new(
            1.0,
            if state == egui_tiles::ResizeState::Idle {
                self.0.theme.border
            } else {
                self.0.theme.accent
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
