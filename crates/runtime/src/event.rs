//! What happens within a tick, for whoever is watching.
//!
//! Internal to Sandtable. A game records a [`Trace`](crate::Trace) instead.

use crate::code::{ConnectorIndex, NodeIndex, PartIndex};
use crate::occurrence::Occurrence;
use crate::{ActionId, AgentId, Fault, Progress, Site, Value};

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A behavior's frame went on the stack, at this node.
    Pushed(Site<'a>),
    /// An interrupt has a frame for this one node. No behavior starts or ends by that.
    Interrupted(Site<'a>),
    /// A behavior's frame left the top of the stack, from this node.
    Popped(Site<'a>, Departure),
    /// A node is about to run.
    Ran(Site<'a>, NodeIndex),
    /// A condition was tested, with this result.
    Tested(Site<'a>, bool),
    /// A connector is part of the path that was taken.
    Followed(Site<'a>, ConnectorIndex),
    /// A part of an expression, as it is written, had this value.
    Evaluated(&'a str, &'a Value),
    /// A variable was bound.
    Wrote(&'a str, &'a Value),
    /// A variable got its old value back, because the path that bound it was not taken.
    Restored(&'a str, &'a Value),
    /// An action of the host's that takes no time was carried out, by this name.
    Acted(&'a str),
    /// A lasting action started, by this name.
    Started(ActionId, &'a str),
    Ended(ActionId, Progress),
    Cancelled(ActionId),
    /// The top frame is about to leave the stack with this outcome.
    Concluded(Site<'a>, &'a str),
    /// The agent sent the event of this name, to an agent or to the group that a text names.
    Sent(&'a str, &'a Occurrence, &'a Value),
    /// The agent put a message of this type in another's queue.
    Messaged(AgentId, &'a Value),
    /// The path that was taken has used an event up.
    Took(&'a str, &'a Occurrence),
    /// An event's time was up before any of the agent's stacks took it.
    Lapsed(&'a str, &'a Occurrence),
    /// An error arose, which a catch node may yet handle.
    Raised(&'a Fault),
    Stopped(&'a Fault),
}

impl Event<'_> {
    /// The node that it runs, or the connector that it follows.
    #[inline(always)]
    pub fn covers(self) -> Option<PartIndex> {
        match self {
            Self::Ran(_, node) => Some(PartIndex::Node(node)),
            Self::Followed(_, connector) => Some(PartIndex::Connector(connector)),
            _ => None,
        }
    }
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Departure {
    Finished,
    Aborted,
    Failed,
}
