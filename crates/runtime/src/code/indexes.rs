//! Typed positions in a program's lists. They hold only for the program that they come from.

/// A position in [`Code::nodes`](super::Code::nodes).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeIndex(pub u32);

/// A position in [`Code::connectors`](super::Code::connectors).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ConnectorIndex(pub u32);

/// A part of a program that a run can cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartIndex {
    Node(NodeIndex),
    Connector(ConnectorIndex),
}
