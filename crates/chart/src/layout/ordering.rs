//! Orders a tree's columns from left to right, so that few connectors cross.

use dagre::graph::Graph;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};

use super::tree::Tree;

/// Beyond these, dagre takes too long for a click.
const MAX_ELEMENTS: usize = 150;
/// The rows spanned by all of a tree's connectors together.
const MAX_TOTAL_SPAN: usize = 300;

/// A number for each column: its sign is the side of the root's column, its size the order outward.
pub(super) fn offsets(tree: &Tree, columns: &[Vec<usize>], chart_size: usize) -> Vec<f64> {
    let spans = tree.members.iter().flat_map(|member| {
        member.successors.iter().map(|&next| tree.members[next].row - member.row)
    });
    if columns.len() > 3 && chart_size <= MAX_ELEMENTS && spans.sum::<usize>() <= MAX_TOTAL_SPAN {
        by_dagre(tree, columns)
    } else {
        by_walk(tree, columns)
    }
}

fn by_dagre(tree: &Tree, columns: &[Vec<usize>]) -> Vec<f64> {
    let mut graph: Graph<NodeLabel, EdgeLabel> = Graph::new();
    for number in 0..tree.members.len() {
        let label = NodeLabel { width: 100.0, height: 40.0, ..NodeLabel::default() };
        graph.set_node(number.to_string(), Some(label));
    }
    for (number, member) in tree.members.iter().enumerate() {
        for (choice, &next) in member.successors.iter().enumerate() {
            let minlen = (tree.members[next].row - member.row) as i32;
            let weight = if choice == 0 { 4 } else { 1 };
            let label = EdgeLabel { minlen, weight, ..EdgeLabel::default() };
            graph.set_edge(number.to_string(), next.to_string(), Some(label), None);
        }
    }
    dagre::layout(&mut graph, Some(LayoutOptions { tie_keep_first: true, ..Default::default() }));

    let x = |member: usize| graph.node(&member.to_string()).and_then(|node| node.x).unwrap_or(0.0);
    // Dagre does not keep the root's column straight, so each row is measured from its own part.
    let spine = &columns[0];
    let from_spine = |&member: &usize| {
        let row = tree.members[member].row;
        let above = spine.partition_point(|&other| tree.members[other].row <= row);
        x(member) - x(spine[above.saturating_sub(1)])
    };
    columns
        .iter()
        .map(|column| column.iter().map(from_spine).sum::<f64>() / column.len() as f64)
        .collect()
}

/// Branches of the root's column take sides in turn, and other branches stay on their parent's.
fn by_walk(tree: &Tree, columns: &[Vec<usize>]) -> Vec<f64> {
    let mut sides = vec![0.0; tree.members.len()];
    let mut next_side = 1.0;
    let mut offsets = vec![0.0];
    for column in &columns[1..] {
        let mut side = tree.members[column[0]].parent.map_or(0.0, |parent| sides[parent]);
        if side == 0.0 {
            (side, next_side) = (next_side, -next_side);
        }
        column.iter().for_each(|&member| sides[member] = side);
        offsets.push(side * offsets.len() as f64);
    }
    offsets
}
