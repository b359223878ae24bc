//! A unit's tasks, as numbered places that arrows join.

use glam::DVec2;
use sandtable_model::scenario::Orders;
use sandtable_planner::Position;
use sandtable_site::{Planar, Site, position_of};

use super::{MapStyle, Mark};

/// The tasks from the `first` on, for a unit that stands at `start`. `instead` is the director's place for that one.
pub fn tasks(
    site: &Site,
    start: Position,
    orders: &Orders,
    (first, mut instead): (usize, Option<Position>),
    floor: u8,
) -> Vec<Mark> {
    let (mut marks, mut pins, mut from) = (Vec::new(), Vec::<(Position, String)>::new(), start);
    let marker = |name: &str| site.map.marker(name).map(position_of);
    for (task, number) in
        orders.tasks().zip(1..).skip(first).filter(|(task, _)| !task.task.is_empty())
    {
        let Some(to) = instead.take().or_else(|| marker(&task.marker)) else { continue };
        if to.floor == floor {
            marks.extend(arrow(from.at(), to.at(), MapStyle::Task));
            marks.extend(marker(&task.toward).into_iter().flat_map(|enemy| {
                arrow(to.at(), to.at().move_towards(enemy.at(), 6.0), MapStyle::Shot)
            }));
            let label = format!("{number} {}", task.task);
            match pins.iter_mut().find(|(place, _)| *place == to) {
                Some((_, earlier)) => *earlier += &format!(", {label}"),
                None => pins.push((to, label)),
            }
        }
        from = to;
    }
    marks.extend(
        pins.into_iter().map(|(place, label)| Mark::Pin(place.point(), label, MapStyle::Goal)),
    );
    marks
}

fn arrow(from: DVec2, to: DVec2, style: MapStyle) -> [Mark; 2] {
    let back = (from - to).clamp_length_max(from.distance(to).sqrt() * 0.3);
    let head =
        [back.perp(), -back.perp()].map(|aside| [(to + back + aside * 0.5).into(), to.into()]);
    [Mark::Line(vec![from.into(), to.into()], style), Mark::Strokes(head.into(), style)]
}
