//! How often each node has run, and each connector has been followed.

use sandtable_runtime::code::{Code, PartIndex};

/// The counts of one program. The default has no parts, and so counts nothing.
#[derive(Clone, Default)]
pub struct Coverage {
    nodes: Vec<u64>,
    connectors: Vec<u64>,
    covered: usize,
}

impl Coverage {
    pub(crate) fn of(code: &Code) -> Self {
        let (nodes, connectors) = (vec![0; code.nodes.len()], vec![0; code.connectors.len()]);
        Self { nodes, connectors, covered: 0 }
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, part: PartIndex) {
        let uses = match part {
            PartIndex::Node(node) => self.nodes.get_mut(node.0 as usize),
            PartIndex::Connector(connector) => self.connectors.get_mut(connector.0 as usize),
        };
        if let Some(uses) = uses {
            self.covered += usize::from(*uses == 0);
            *uses += 1;
        }
    }

    pub fn uses_of(&self, part: PartIndex) -> u64 {
        let uses = match part {
            PartIndex::Node(node) => self.nodes.get(node.0 as usize),
            PartIndex::Connector(connector) => self.connectors.get(connector.0 as usize),
        };
        uses.copied().unwrap_or(0)
    }

    /// How many nodes and connectors have any uses.
    pub fn covered(&self) -> usize {
        self.covered
    }
}
