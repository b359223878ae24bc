//! Where a point lies beside a straight line, such as a wall.

use glam::DVec2;

/// Where a point's foot lies on a line: 0 at its first end and 1 at its second.
pub fn share_along(ends: [impl Into<DVec2>; 2], point: DVec2) -> f64 {
    let [from, to] = ends.map(Into::into);
    if from == to { 0.0 } else { (point - from).dot(to - from) / from.distance_squared(to) }
}

pub fn nearest_on(ends: [impl Into<DVec2>; 2], point: DVec2) -> DVec2 {
    let [from, to] = ends.map(Into::into);
    from.lerp(to, share_along([from, to], point).clamp(0.0, 1.0))
}
