//! What is under the pointer. Places are on the chart.

use egui::{Pos2, Rect};
use sandtable_chart::{Route, Shape};

use super::camera;
use super::scene::Scene;
use crate::ui::shared::context::Cx;
use crate::ui::shared::elements::can_lead_on;
use crate::ui::shared::view::only_connector;

/// On screen: how near the pointer must be to a line or a handle, and how far the handles stand from their shape.
pub(super) const REACH: f32 = 7.0;
const HANDLE_GAP: f32 = 10.0;

pub(super) enum Hit<'g> {
    Handle(&'g Shape, Pos2),
    End(&'g Route, bool),
    Shape(&'g Shape),
    Route(&'g Route),
    Nothing,
}

pub(super) fn handles(shape: &Shape, zoom: f32) -> [Pos2; 4] {
    let rect = camera::rect(shape.rect).expand(HANDLE_GAP / zoom);
    [rect.center_bottom(), rect.right_center(), rect.left_center(), rect.center_top()]
}

pub(super) fn ends(route: &Route) -> [Pos2; 2] {
    [route.points.first(), route.points.last()]
        .map(|end| end.map_or(Pos2::ZERO, |end| camera::pos(*end)))
}

pub(super) fn selected_route<'g>(cx: &Cx, scene: &'g Scene) -> Option<&'g Route> {
    scene.geometry.route(only_connector(&cx.view.selection).filter(|_| scene.is_open)?)
}

/// The shape whose handles are on show: the one under the pointer, or else one that it is near.
pub(super) fn handled_shape<'g>(scene: &'g Scene, at: Pos2, zoom: f32) -> Option<&'g Shape> {
    let near =
        || {
            scene.geometry.shapes.iter().find(|shape| {
                camera::rect(shape.rect).expand((HANDLE_GAP + REACH) / zoom).contains(at)
            })
        };
    let shape = scene.geometry.shape_at(camera::chart_vector(at)).or_else(near)?;
    scene.chart.variant.element(&shape.id).filter(|element| can_lead_on(element)).map(|_| shape)
}

pub(super) fn hit<'g>(cx: &Cx, scene: &'g Scene, at: Pos2, zoom: f32) -> Hit<'g> {
    let is_near = |place: &Pos2| place.distance(at) <= REACH / zoom;
    if let Some(route) = selected_route(cx, scene)
        && let Some(end) = ends(route).iter().position(is_near)
    {
        return Hit::End(route, end == 1);
    }
    if let Some(shape) = scene.geometry.shape_at(camera::chart_vector(at)) {
        return Hit::Shape(shape);
    }
    // The dots are small, so the whole rim round a shape serves as one wherever no connector runs.
    let nearest = |shape| {
        handles(shape, zoom).into_iter().min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
    };
    let handle = handled_shape(scene, at, zoom).and_then(|shape| Some((shape, nearest(shape)?)));
    match (handle, scene.geometry.route_at(camera::chart_vector(at), REACH / zoom)) {
        (Some((shape, dot)), route) if route.is_none() || is_near(&dot) => Hit::Handle(shape, dot),
        (_, Some(route)) => Hit::Route(route),
        _ => Hit::Nothing,
    }
}

/// How far along a route a place on it lies.
pub(super) fn progress(route: &Route, place: Pos2) -> (usize, u32) {
    let stretches = route
        .points
        .windows(2)
        .map(|ends| (camera::pos(ends[0]), camera::pos(ends[1])))
        .enumerate();
    let distance = |(_, (from, to)): &(usize, (Pos2, Pos2))| {
        Rect::from_two_pos(*from, *to).distance_to_pos(place)
    };
    stretches
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .map_or((0, 0), |(index, (from, _))| (index, from.distance(place) as u32))
}

/// The place a share of the way along a route's longest stretch.
pub(super) fn on_longest_stretch(route: &Route, share: f32) -> Option<Pos2> {
    let length = |ends: &[glam::Vec2]| ends[0].distance(ends[1]);
    let longest = route.points.windows(2).max_by(|a, b| length(a).total_cmp(&length(b)))?;
    Some(camera::pos(longest[0].lerp(longest[1], share)))
}
