//! The former names that a library carries, so that a snapshot outlives a rename.

use serde::{Deserialize, Serialize};

use super::{Code, Slot};
use crate::Fault;

/// A declaration that has had other names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Renamed {
    pub kind: NameKind,
    /// The behavior of a variable, the event of a parameter, or the enum of a value. It is empty for the other kinds.
    pub owner: String,
    /// For a local, its variant's position in the author's behavior.
    pub variant: Option<u32>,
    pub name: String,
    /// Its earlier names, the oldest first.
    pub formerly: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NameKind {
    Behavior,
    /// A parameter or a local.
    Variable,
    /// A global, an attribute or a category's variable.
    Global,
    /// An enum, a category or a handle.
    Type,
    /// An enum's value or a descriptor.
    Value,
    Action,
    Event,
    EventParameter,
    Group,
}

impl Renamed {
    /// Every name that it has had, ending with its present one.
    pub(crate) fn history(&self) -> impl Iterator<Item = &str> {
        self.formerly.iter().chain([&self.name]).map(String::as_str)
    }
}

/// A name that is given during a run may be a former one, since a rename reaches neither a game's code nor a saved text.
impl Code {
    pub(crate) fn behavior_called(&self, name: &str) -> Result<u32, Fault> {
        let renamed =
            |fault| self.find_behavior(self.once_called(NameKind::Behavior, name).ok_or(fault)?);
        self.find_behavior(name).or_else(renamed)
    }

    pub(crate) fn global_called(&self, name: &str) -> Option<Slot> {
        self.globals
            .find(name)
            .or_else(|| self.globals.find(self.once_called(NameKind::Global, name)?))
    }

    pub(crate) fn event_called(&self, name: &str) -> Option<usize> {
        let find = |name: &str| self.events.iter().position(|event| event.name == name);
        find(name).or_else(|| find(self.once_called(NameKind::Event, name)?))
    }

    /// The group's name may go on after a slash.
    pub(crate) fn shared_called(&self, group: &str, name: &str) -> Result<&super::Shared, Fault> {
        let own = || self.shared.iter().filter(|it| group.split('/').next() == Some(&it.group));
        let found = own()
            .find(|it| it.name == name)
            .or_else(|| own().find(|it| it.formerly.iter().any(|former| former == name)));
        found.ok_or_else(|| {
            Fault::new(format!("the group `{group}` has no shared variable `{name}`"))
        })
    }

    /// The present name of the first declaration that has had this one.
    fn once_called(&self, kind: NameKind, name: &str) -> Option<&str> {
        let had_it = |renamed: &&Renamed| {
            renamed.kind == kind && renamed.formerly.iter().any(|former| former == name)
        };
        self.renamed.iter().find(had_it).map(|renamed| renamed.name.as_str())
    }
}
