//! A map on the screen, with pan, zoom and floors. The sandbox, the planner and the map editor paint on it.

mod legend;
mod names;
mod painting;

use std::cell::RefCell;
use std::sync::Arc;

use egui::{Painter, PointerButton, Pos2, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};
use glam::DVec2;
pub use names::Side;
pub use painting::Fitting;
use sandtable_model::Map;
use sandtable_planner::Point;
use sandtable_site::Site;

use crate::picture::{self, Mark};
use crate::ui::theme::Theme;

/// The least and greatest zoom, in points to a metre.
const SCALES: [f64; 2] = [0.005, 400.0];
/// Room for what stands in the corners.
const FITTING_MARGIN: f32 = 14.0;

#[derive(Default)]
pub struct Camera {
    pub floor: u8,
    /// The middle and the scale that the author chose. Without them, the map fits the panel.
    chosen: Option<(DVec2, f64)>,
    scenery: Option<Scenery>,
}

/// The marks that no tick changes, kept because contours take a while.
struct Scenery {
    map: Arc<Map>,
    /// The floor, and the number of doors, which a breach changes.
    key: (u8, usize),
    ground: Vec<Mark>,
    fixtures: Vec<Mark>,
}

pub struct MapViewport {
    pub painter: Painter,
    pub response: Response,
    pub theme: &'static Theme,
    pub floor: u8,
    /// The zoom, in points to a metre.
    pub scale: f64,
    pub is_dark: bool,
    middle: DVec2,
    labels: RefCell<names::Labels>,
}

impl Camera {
    pub fn fit(&mut self) {
        self.chosen = None;
    }

    /// Keeps the view where it is, whatever becomes of the map.
    pub fn hold(&mut self, viewport: &MapViewport) {
        self.chosen.get_or_insert((viewport.middle, viewport.scale));
    }

    /// Puts a point in the middle, if the author has chosen a zoom.
    pub fn centre_on(&mut self, point: DVec2) {
        self.chosen.iter_mut().for_each(|(middle, _)| *middle = point);
    }

    /// Moves the view if a point is near its edge or beyond.
    pub fn keep_in_view(&mut self, viewport: &MapViewport, point: DVec2) {
        let size = viewport.response.rect.size();
        let reach = DVec2::new(size.x.into(), size.y.into()) * 0.3 / viewport.scale;
        if self.chosen.is_some()
            || !viewport.response.rect.shrink(10.0).contains(viewport.at(point))
        {
            self.chosen =
                Some((viewport.middle.clamp(point - reach, point + reach), viewport.scale));
        }
    }

    /// Takes the rest of a panel. The wheel zooms, and dragging with one of `pan_buttons` pans.
    pub fn viewport(
        &mut self,
        ui: &mut Ui,
        label: &str,
        frame: [Point; 2],
        pan_buttons: &[PointerButton],
    ) -> MapViewport {
        let rect = ui.available_rect_before_wrap();
        let response = ui.interact(rect, ui.id().with(label), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, label));
        let (middle, scale) = self.chosen.unwrap_or_else(|| {
            let ([least, greatest], room) =
                (frame.map(DVec2::from), rect.shrink(FITTING_MARGIN).size());
            let scale =
                (DVec2::new(room.x.into(), room.y.into()) / (greatest - least)).min_element();
            (least.midpoint(greatest), scale.clamp(SCALES[0], SCALES[1]))
        });
        let (painter, theme) = (ui.painter_at(rect), Theme::of(ui));
        painter.rect_filled(rect, 0, theme.canvas);
        let (is_dark, labels) = (ui.visuals().dark_mode, RefCell::default());
        let mut viewport = MapViewport {
            painter,
            response,
            theme,
            floor: self.floor,
            scale,
            middle,
            is_dark,
            labels,
        };

        if let Some(pointer) =
            ui.ctx().pointer_hover_pos().filter(|_| viewport.response.contains_pointer())
        {
            let zoom = ui
                .input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 300.0).exp());
            if zoom != 1.0 {
                let under = viewport.place(pointer);
                viewport.scale = (scale * f64::from(zoom)).clamp(SCALES[0], SCALES[1]);
                viewport.middle += under - viewport.place(pointer);
            }
        }
        if pan_buttons.iter().any(|button| viewport.response.dragged_by(*button)) {
            let by = viewport.response.drag_delta();
            viewport.middle -= DVec2::new(by.x.into(), (-by.y).into()) / viewport.scale;
        }
        if (viewport.middle, viewport.scale) != (middle, scale) {
            self.chosen = Some((viewport.middle, viewport.scale));
        }
        viewport
    }

    /// What lies flat on the floor that is shown, and what stands on it.
    pub fn scenery(&mut self, site: &Site) -> (&[Mark], &[Mark]) {
        let key = (self.floor, site.terrain.door_states().len());
        self.scenery.take_if(|it| it.key != key || !Arc::ptr_eq(&it.map, &site.map));
        let scenery = self.scenery.get_or_insert_with(|| Scenery {
            map: site.map.clone(),
            key,
            ground: picture::ground(site, key.0),
            fixtures: picture::fixtures(site, key.0),
        });
        (&scenery.ground, &scenery.fixtures)
    }
}

impl MapViewport {
    pub fn rect(&self) -> Rect {
        self.response.rect
    }

    pub fn at(&self, place: impl Into<DVec2>) -> Pos2 {
        let offset = (place.into() - self.middle) * self.scale;
        self.rect().center() + vec2(offset.x as f32, -offset.y as f32)
    }

    pub fn place(&self, on_screen: Pos2) -> DVec2 {
        let offset = on_screen - self.rect().center();
        self.middle + DVec2::new(offset.x.into(), (-offset.y).into()) / self.scale
    }

    pub fn points(&self, metres: f64) -> f32 {
        (metres * self.scale) as f32
    }

    /// Where on the map the last right click was, for a context menu.
    pub fn menu_place(&self) -> DVec2 {
        let (ctx, id) = (&self.response.ctx, self.response.id.with("menu"));
        if let Some(pointer) =
            self.response.interact_pointer_pos().filter(|_| self.response.secondary_clicked())
        {
            ctx.data_mut(|data| data.insert_temp(id, self.place(pointer)));
        }
        ctx.data(|data| data.get_temp(id)).unwrap_or(self.middle)
    }
}
