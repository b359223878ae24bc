//! The things in a project that have names.

/// The chart of one variant, by its behavior's name and its position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChartRef {
    pub behavior: String,
    pub variant: usize,
}

/// Something that has a name, and so can be renamed and searched for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// A behavior, action, predicate or event.
    Callable(String),
    Parameter {
        of: String,
        name: String,
    },
    Local {
        of: ChartRef,
        name: String,
    },
    /// A global variable, a constant, an attribute, a group or a shared variable.
    Global(String),
    /// An enum, a handle or a category.
    Type(String),
    /// A value of an enum, or a descriptor of a category.
    Choice {
        of: String,
        name: String,
    },
    /// An outcome that the final nodes of a behavior name.
    Outcome {
        of: String,
        name: String,
    },
}

impl Symbol {
    pub fn name(&self) -> &str {
        let (Self::Callable(name)
        | Self::Global(name)
        | Self::Type(name)
        | Self::Parameter { name, .. }
        | Self::Local { name, .. }
        | Self::Choice { name, .. }
        | Self::Outcome { name, .. }) = self;
        name
    }

    /// What this symbol is once it has been renamed.
    pub fn renamed(&self, to: &str) -> Self {
        let mut renamed = self.clone();
        let (Self::Callable(name)
        | Self::Global(name)
        | Self::Type(name)
        | Self::Parameter { name, .. }
        | Self::Local { name, .. }
        | Self::Choice { name, .. }
        | Self::Outcome { name, .. }) = &mut renamed;
        to.clone_into(name);
        renamed
    }
}
