//! What a search has found out about its nodes, in four bytes each where the ground is even.

use super::cost_model::Footing;
use crate::Cover;
use crate::search::Node;

/// The cover of each kind of node. One that is not known yet is of kind 0, and may be the best there is.
pub(super) const COVERS: [Cover; 4] =
    [Cover::Concealed, Cover::Concealed, Cover::Prone, Cover::Exposed];
/// The altitude and speed of plain ground.
const PLAIN: [f64; 2] = [0.0, 1.0];

pub(super) struct NodeCache {
    /// For each node, four times its place in `grounds`, plus its kind.
    codes: Vec<u32>,
    grounds: Vec<[f64; 2]>,
}

impl NodeCache {
    pub fn new(count: usize) -> Self {
        Self { codes: vec![0; count], grounds: vec![PLAIN] }
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    pub fn add(&mut self) -> Node {
        self.codes.push(0);
        self.codes.len() as Node - 1
    }

    /// A node's place among the [`COVERS`]. It is 0 if there is no such node.
    #[inline]
    pub fn kind(&self, node: Node) -> usize {
        self.codes.get(node as usize).map_or(0, |code| *code as usize % 4)
    }

    /// Whether a known node is at altitude 0 and allows full speed.
    #[inline]
    pub fn is_plain(&self, node: Node) -> bool {
        self.codes[node as usize] < 4
    }

    #[inline]
    pub fn get(&self, node: Node) -> Option<Footing> {
        let code = self.codes[node as usize] as usize;
        let [altitude_m, speed] = self.grounds[code / 4];
        (code != 0).then_some(Footing { altitude_m, speed, cover: COVERS[code % 4] })
    }

    #[inline]
    pub fn set(&mut self, node: Node, Footing { altitude_m, speed, cover }: Footing) {
        let mut ground = 0;
        if [altitude_m, speed] != PLAIN {
            ground = self.grounds.len() as u32;
            self.grounds.push([altitude_m, speed]);
        }
        let kind = match cover {
            Cover::Concealed => 1,
            Cover::Prone => 2,
            Cover::Exposed => 3,
        };
        self.codes[node as usize] = 4 * ground + kind;
    }
}
