//! The things that hold texts, and the flows of texts between them.

use sandtable_model::Place;
use sandtable_model::map::NamedPart;

/// One text's way into a holder.
#[derive(Clone)]
pub(crate) struct Flow {
    pub from: Source,
    pub to: Holder,
    pub how: FlowKind,
    /// Where the text is written. Until the scope hands the flow over, this has only its span.
    pub place: Place,
}

/// Where a text comes from.
#[derive(Clone)]
pub(crate) enum Source {
    Literal(String),
    Variable(Holder),
    /// A text that is only known in the run, but for how it begins.
    Computed {
        beginning: String,
    },
}

/// How a text meets its holder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FlowKind {
    Given,
    /// The text is a variable's first value, which may be replaced before it is read.
    First,
    /// The text is only compared with what the holder has.
    Compared,
}

/// Something that a text can go into.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Holder {
    /// A global, a constant, or a value of the stand-ins.
    Global(String),
    Local {
        behavior: String,
        variant: usize,
        name: String,
    },
    Parameter {
        function: String,
        name: String,
    },
    /// A parameter's default, which only the calls that leave the argument out pass on.
    Default {
        function: String,
        name: String,
    },
    Map(NamedPart),
    Shared(Shared, Side),
}

/// The kinds of name by which agents reach one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shared {
    Group,
    Board,
    Key,
    MessageType,
}

/// Whether a function brings such a name into being, or counts on its being there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Makes,
    Uses,
}
