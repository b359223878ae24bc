//! The automatic layout: each tree's columns packed round the root's, and the trees side by side.

use glam::Vec2;

use super::tree::{Tree, trees};
use super::{COLUMN_GAP, ROW_GAP, ordering, up_to_grid};
use crate::Rect;
use crate::outline::Outline;

/// Further trees start a new shelf beyond this width, unless the chart is large.
const SHELF_WIDTH: f32 = 1_400.0;
const LANE_GAP: f32 = 12.0;
const BRANCH_REACH: f32 = 40.0;
const SELF_LOOP_WIDTH: f32 = 30.0;

/// The space that a shape needs for its connectors.
#[derive(Clone, Copy, Default)]
struct Needs {
    size: Vec2,
    leaving: usize,
    entering: usize,
    label_height: f32,
}

pub(super) fn arrange(outline: &mut Outline) {
    let needs = needs(outline);
    let shelf_width = SHELF_WIDTH.max(200.0 * (outline.shapes.len() as f32).sqrt());
    let mut corner = Vec2::ZERO;
    let mut shelf_top = 0.0;
    let mut filled = Rect::default();
    let mut previous_was_single = false;
    let mut first_root_y = None;
    for (number, tree) in trees(outline).iter().enumerate() {
        let needs: Vec<Needs> = tree.members.iter().map(|member| needs[member.shape]).collect();
        let ys = row_centres(tree, &needs);
        let centres: Vec<Vec2> =
            (column_centres(tree, &needs, outline.shapes.len()).into_iter().zip(&tree.members))
                .map(|(x, member)| Vec2::new(x, ys[member.row]))
                .collect();
        let rects = centres.iter().zip(&needs).map(|(&at, need)| Rect::from_centre(at, need.size));
        let extent = rects.reduce(Rect::union).unwrap_or_default();

        // Notes and other loose elements are stacked, which is more compact than a row of them.
        let is_single = number > 0 && tree.members.len() == 1;
        let stacks = is_single && previous_was_single && corner.y < shelf_top + 500.0;
        if number > 0 && !stacks {
            corner = Vec2::new(filled.max.x + COLUMN_GAP + 20.0, shelf_top);
            if corner.x > shelf_width {
                shelf_top = filled.max.y + 2.0 * ROW_GAP;
                corner = Vec2::new(0.0, shelf_top);
                filled = Rect::spanning(corner, corner);
            }
        }
        let mut shift = (corner - extent.min).map(up_to_grid);
        // A short root beside a tall initial node would otherwise have the higher centre.
        shift.y = shift.y.max(*first_root_y.get_or_insert(shift.y));
        for (member, centre) in tree.members.iter().zip(centres) {
            outline.shapes[member.shape].move_to(centre + shift);
        }
        filled = filled.union(extent.moved(shift));
        corner.y = extent.max.y + shift.y + ROW_GAP;
        previous_was_single = is_single;
    }
}

fn needs(outline: &Outline) -> Vec<Needs> {
    let mut needs: Vec<Needs> = (outline.shapes.iter())
        .map(|shape| Needs { size: shape.rect.size(), ..Needs::default() })
        .collect();
    for link in &outline.links {
        needs[link.to].entering += 1;
        let source = &mut needs[link.from];
        source.leaving += 1;
        source.label_height = source.label_height.max(link.label_size().y);
        if link.from == link.to {
            source.size.x = outline.shapes[link.from].rect.size().x + 2.0 * SELF_LOOP_WIDTH;
        }
    }
    needs
}

fn row_count(tree: &Tree) -> usize {
    tree.members.iter().map(|member| member.row + 1).max().unwrap_or(0)
}

fn row_centres(tree: &Tree, needs: &[Needs]) -> Vec<f32> {
    // Three connectors leave or enter by a side each; more need lanes between the rows.
    let lanes = |count: usize| LANE_GAP * count.saturating_sub(3).min(8) as f32;
    let mut reaches = vec![(0.0_f32, 0.0_f32); row_count(tree)];
    for (member, need) in tree.members.iter().zip(needs) {
        let (above, below) = &mut reaches[member.row];
        *above = above.max(need.size.y / 2.0 + lanes(need.entering));
        *below = below.max(need.size.y / 2.0 + lanes(need.leaving) + need.label_height);
    }
    let mut centres = vec![0.0];
    for (row, pair) in reaches.windows(2).enumerate() {
        centres.push(centres[row] + up_to_grid(pair[0].1 + ROW_GAP + pair[1].0));
    }
    centres
}

/// The x of each member. Columns are pushed inward from either side until they meet another.
fn column_centres(tree: &Tree, needs: &[Needs], chart_size: usize) -> Vec<f32> {
    let columns = tree.columns();
    let offsets = ordering::offsets(tree, &columns, chart_size);
    let mut order: Vec<usize> = (1..columns.len()).collect();
    order.sort_by(|&a, &b| offsets[a].abs().total_cmp(&offsets[b].abs()));

    let mut xs = vec![0.0; tree.members.len()];
    // How far out each row is filled, on the left and on the right.
    let mut skylines = [(); 2].map(|()| vec![0.0_f32; row_count(tree)]);
    for skyline in &mut skylines {
        for (row, half_width) in profile(tree, needs, &columns[0]) {
            skyline[row] = half_width;
        }
    }
    for number in order {
        let column = &columns[number];
        let is_right = offsets[number] >= 0.0;
        let sign = if is_right { 1.0 } else { -1.0 };
        let skyline = &mut skylines[usize::from(is_right)];
        let profile = profile(tree, needs, column);
        // Past its parent's side, a branch is reached with one bend.
        let past = |parent: usize| sign * xs[parent] + needs[parent].size.x / 2.0 + BRANCH_REACH;
        let parent = tree.members[column[0]].parent.map_or(0.0, past);
        let clear = profile.iter().map(|&(row, half_width)| skyline[row] + COLUMN_GAP + half_width);
        let distance = up_to_grid(clear.fold(parent, f32::max));
        for (row, half_width) in profile {
            skyline[row] = distance + half_width;
        }
        column.iter().for_each(|&member| xs[member] = sign * distance);
    }
    xs
}

/// Half the column's width in each row that it spans, which is nothing where only a line passes.
fn profile(tree: &Tree, needs: &[Needs], column: &[usize]) -> Vec<(usize, f32)> {
    let mut profile: Vec<(usize, f32)> = Vec::new();
    for &member in column {
        let row = tree.members[member].row;
        let first_passed = profile.last().map_or(row, |&(above, _)| above + 1);
        profile.extend((first_passed..row).map(|passed| (passed, 0.0)));
        profile.push((row, needs[member].size.x / 2.0));
    }
    profile
}
