//! What the map editor draws besides the map: the grid, the agents, problems and the selection.

use egui::{Align2, Pos2, Rect, Shape, StrokeKind, Vec2, vec2};
use glam::DVec2;
use sandtable_model::scenario::Posture as StoredPosture;
use sandtable_model::{Map, Participant, Scenario};
use sandtable_planner::Posture;
use sandtable_project::drafting::{Drawing, Kind, Part};
use sandtable_rehearsal::Condition;
use sandtable_site::{Planar, Site, places_of, position_of};

use crate::picture::{MapStyle, round_length_m};
use crate::ui::shared::agent_symbols::{self, Figure, side_number};
use crate::ui::shared::context::Cx;
use crate::ui::shared::maps::OpenMap;
use crate::ui::theme;
use crate::ui::widgets::viewport::{Fitting, MapViewport, Side};
use sandtable_model::map::Location;

/// What points snap to, which gets finer as one zooms in.
pub fn grid_m(viewport: &MapViewport) -> f64 {
    let steps = [0.1, 0.25, 0.5, 1.0].into_iter();
    { steps }
        .find(|it| viewport.points(*it) >= 14.0)
        .unwrap_or_else(|| round_length_m(30.0 / viewport.scale).max(1.0))
}

pub fn grid(viewport: &MapViewport) {
    let (rect, step_m) = (viewport.rect(), grid_m(viewport).max(1.0));
    let [least, greatest] =
        [rect.left_bottom(), rect.right_top()].map(|it| viewport.place(it) / step_m);
    let stroke = |line: i64| {
        (1.0, viewport.theme.weak_text.gamma_multiply(if line % 5 == 0 { 0.16 } else { 0.06 }))
    };
    for line in least.x.ceil() as i64..=greatest.x as i64 {
        viewport.painter.vline(
            viewport.at([line as f64 * step_m, 0.0]).x,
            rect.y_range(),
            stroke(line),
        );
    }
    for line in least.y.ceil() as i64..=greatest.y as i64 {
        viewport.painter.hline(
            rect.x_range(),
            viewport.at([0.0, line as f64 * step_m]).y,
            stroke(line),
        );
    }
}

/// Draws the walls of the floor below, so that storeys can be lined up.
pub fn walls_below(viewport: &MapViewport, map: &Map) {
    for wall in map.walls.iter().filter(|it| Some(it.floor) == viewport.floor.checked_sub(1)) {
        viewport.line(&[viewport.at(wall.from), viewport.at(wall.to)], MapStyle::Threshold);
    }
}

/// Numbers each room that has no name in its top left corner, as the inspector lists them.
pub fn room_numbers(viewport: &MapViewport, site: &Site) {
    let is_named = |nth: usize| {
        site.map.rooms.iter().any(|it| site.terrain.room_at(position_of(it.at)) == Some(nth - 1))
    };
    for (nth, room) in (1..)
        .zip(site.terrain.rooms())
        .filter(|(nth, it)| it.floor == viewport.floor && !is_named(*nth))
    {
        let corner = room.outline.iter().min_by(|a, b| (a[0] - a[1]).total_cmp(&(b[0] - b[1])));
        if let Some(corner) = corner.filter(|_| viewport.points(room.area_m2().sqrt()) > 64.0) {
            let (at, font) = (viewport.at(*corner) + vec2(7.0, 6.0), theme::small_font());
            viewport.painter.text(
                at,
                Align2::LEFT_TOP,
                format!("room {nth}"),
                font,
                viewport.theme.weak_text,
            );
        }
    }
}

pub fn agents(viewport: &MapViewport, site: &Site, scenario: &Scenario) {
    for agent in scenario.agents.iter().filter(|it| it.at.floor == viewport.floor) {
        let (side, facing) = (side_number(Some(scenario), agent), agent.facing.to_radians());
        let posture = match agent.posture {
            StoredPosture::Standing => Posture::Standing,
            StoredPosture::Crouching => Posture::Crouching,
            StoredPosture::Prone => Posture::Prone,
        };
        let figure = Figure {
            side,
            facing,
            posture,
            condition: Condition::Unhurt,
            is_armed: !agent.carried_weapons().is_empty(),
        };
        for place in places_of(site, agent).into_iter().skip(1) {
            figure.paint(viewport, viewport.at(place.at()));
        }
        if agent.vehicle {
            agent_symbols::hull(viewport, viewport.at(agent.at.at), side, facing);
        }
        let area = figure.paint(viewport, viewport.at(agent.at.at));
        let name = agent
            .count
            .map_or_else(|| agent.name.clone(), |count| format!("{} × {count}", agent.name));
        viewport.name(&name, area.expand(6.0), Side::Below);
    }
    for hill in site.map.hills.iter().filter(|_| viewport.floor == 0) {
        viewport.pin(viewport.at(hill.at), &format!("{} m", hill.height), MapStyle::Trunk);
    }
}

/// The items, devices and lamps, with the reach of a lamp that is selected, and the points that name rooms.
pub fn fittings(viewport: &MapViewport, map: &Map, selection: &[Part]) {
    let at =
        |location: Location| (location.floor == viewport.floor).then(|| viewport.at(location.at));
    for (index, lamp) in map.lamps.iter().enumerate() {
        let Some(at) = at(lamp.at) else { continue };
        viewport.fitting(at, Fitting::Lamp { is_on: true }, "");
        if selection.contains(&Part(Kind::Lamp, index)) {
            viewport.painter.circle_stroke(
                at,
                viewport.points(lamp.radius),
                (1.0, viewport.theme.live),
            );
        }
    }
    let devices = map.devices.iter().map(|it| {
        (it.at, Fitting::Device { is_on: it.on, is_a_siren: it.siren }, it.name.as_str())
    });
    let items = map.items.iter().map(|it| (it.at, Fitting::Item, it.name.as_str()));
    let rooms = map.rooms.iter().map(|it| (it.at, Fitting::RoomName, ""));
    for (location, fitting, name) in devices.chain(items).chain(rooms) {
        at(location).into_iter().for_each(|at| viewport.fitting(at, fitting, name));
    }
}

pub fn facing_handle(viewport: &MapViewport, agent: &Participant) -> DVec2 {
    DVec2::from(agent.at.at) + DVec2::from_angle(agent.facing.to_radians()) * 34.0 / viewport.scale
}

pub fn problems(cx: &Cx, viewport: &MapViewport, open_map: &OpenMap) {
    for problem in &cx.session.compiled().problems {
        let is_ours = |part: &Part| {
            Some(problem.place.file.as_str())
                == if part.0 == Kind::Agent {
                    open_map.scenario_path
                } else {
                    Some(open_map.map_path)
                }
        };
        let shape =
            Part::at(&problem.place).filter(is_ours).and_then(|part| open_map.drawing.shape(part));
        if let Some(point) =
            shape.filter(|it| it.is_on(viewport.floor)).and_then(|it| it.points.first().copied())
        {
            let (icon, colour) = cx.theme.severity(problem.is_error());
            viewport.painter.text(
                viewport.at(point) + vec2(13.0, -13.0),
                Align2::CENTER_CENTER,
                icon,
                theme::icon_font(),
                colour,
            );
        }
    }
}

pub fn selection(viewport: &MapViewport, drawing: &Drawing, parts: &[Part]) {
    let (painter, accent) = (&viewport.painter, viewport.theme.accent);
    let handle = |at: Pos2| {
        painter.rect(
            Rect::from_center_size(at, Vec2::splat(8.0)),
            1,
            viewport.theme.canvas,
            (1.5, accent),
            StrokeKind::Inside,
        )
    };
    for (part, shape) in parts
        .iter()
        .filter_map(|it| Some((it, drawing.shape(*it)?)))
        .filter(|it| it.1.is_on(viewport.floor))
    {
        let points: Vec<Pos2> = shape.points.iter().map(|it| viewport.at(*it)).collect();
        match points[..] {
            [point] => _ = painter.circle_stroke(point, 16.0, (1.5, accent)),
            _ if shape.is_closed => {
                _ = painter.add(Shape::closed_line(points.clone(), (2.0, accent)))
            }
            _ => points.windows(2).for_each(|it| {
                _ = painter.line_segment([it[0], it[1]], (8.0, accent.gamma_multiply(0.45)))
            }),
        }
        match (parts.len(), part) {
            (1, Part(Kind::Agent, agent)) => {
                _ = handle(viewport.at(facing_handle(viewport, &drawing.scenario.agents[*agent])))
            }
            (1, _) if points.len() > 1 => points.iter().for_each(|it| _ = handle(*it)),
            _ => {}
        }
    }
}
