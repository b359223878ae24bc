//! What each name in a snapshot is called in the library that restores it.

use std::sync::Arc;

use super::SavedFrame;
use crate::code::{Code, Layout, NameKind, Renamed};

#[derive(Clone, Copy)]
pub(super) struct Renames<'a> {
    pub code: &'a Code,
    /// The former names that the snapshot's own library had.
    pub earlier: &'a [Renamed],
}

/// The declarations among which a name is unique.
#[derive(Clone, Copy)]
pub(super) struct Namespace<'a> {
    kind: NameKind,
    /// Their behavior or enum as the snapshot calls it, and as the library does.
    saved_owner: &'a str,
    owner: &'a str,
    variant: Option<u32>,
}

impl<'a> Namespace<'a> {
    pub const GLOBALS: Self = Self::of(NameKind::Global);

    const fn of(kind: NameKind) -> Self {
        Self { kind, saved_owner: "", owner: "", variant: None }
    }

    pub fn of_event(saved_owner: &'a str, owner: &'a str) -> Self {
        Self { kind: NameKind::EventParameter, saved_owner, owner, variant: None }
    }

    /// The parameters and locals of a frame that goes on in this behavior and variant.
    pub fn of_frame(saved: &'a SavedFrame, behavior: &'a str, variant: usize) -> Self {
        let (saved_owner, variant) = (&saved.behavior, Some(variant as u32));
        Self { kind: NameKind::Variable, saved_owner, owner: behavior, variant }
    }
}

impl<'a> Renames<'a> {
    pub fn behavior(self, name: &'a str) -> &'a str {
        self.current(Namespace::of(NameKind::Behavior), name, || {
            self.code.find_behavior(name).is_ok()
        })
    }

    pub fn action(self, name: &'a str) -> &'a str {
        let exists = || self.code.functions.iter().any(|function| function.name == name);
        self.current(Namespace::of(NameKind::Action), name, exists)
    }

    pub fn event(self, name: &'a str) -> &'a str {
        let exists = || self.code.events.iter().any(|event| event.name == name);
        self.current(Namespace::of(NameKind::Event), name, exists)
    }

    /// The name of a group or of its blackboard, which may go on after a slash.
    pub fn group(self, name: &'a str) -> Arc<str> {
        let (declared, rest) = name.split_at(name.find('/').unwrap_or(name.len()));
        [self.current(Namespace::of(NameKind::Group), declared, || true), rest].concat().into()
    }

    pub fn type_name(self, name: &'a str) -> &'a str {
        let enums = self.code.enums.iter().map(|declared| &declared.name);
        let exists = || enums.chain(&self.code.handles).any(|other| other == name);
        self.current(Namespace::of(NameKind::Type), name, exists)
    }

    /// An enum or a category, and one of its values.
    pub fn choice(self, saved_owner: &'a str, name: &'a str) -> (&'a str, &'a str) {
        let owner = self.type_name(saved_owner);
        let declared = || self.code.enums.iter().find(|declared| declared.name == owner);
        let exists =
            || declared().is_some_and(|declared| declared.values.iter().any(|value| value == name));
        let namespace = Namespace { kind: NameKind::Value, saved_owner, owner, variant: None };
        (owner, self.current(namespace, name, exists))
    }

    /// The variant of a behavior that is for these descriptors.
    pub fn variant(self, behavior: u32, saved_when: &'a [(String, String)]) -> Option<u32> {
        let code = self.code;
        let named = |choice: &(u32, u32)| {
            (code.enums[choice.0 as usize].name.as_str(), code.descriptor_name(*choice))
        };
        let when =
            saved_when.iter().map(|(category, descriptor)| self.choice(category, descriptor));
        let mut variants = code.behaviors[behavior as usize].variants.iter().copied();
        variants
            .find(|index| code.variants[*index as usize].when.iter().map(named).eq(when.clone()))
    }

    pub fn variable(self, namespace: Namespace, layout: &Layout, name: &'a str) -> &'a str {
        self.current(namespace, name, || layout.find(name).is_some())
    }

    /// The declaration that had this name when the snapshot was taken comes first, since the name may have been used again.
    fn current(
        self,
        namespace: Namespace,
        name: &'a str,
        exists: impl FnOnce() -> bool,
    ) -> &'a str {
        let mut candidates = self.code.renamed.iter().filter(|renamed| {
            renamed.kind == namespace.kind
                && renamed.owner == namespace.owner
                && renamed.variant.is_none_or(|variant| Some(variant) == namespace.variant)
                && renamed.formerly.iter().any(|former| former == name)
        });
        let had_it = |renamed: &&Renamed| self.name_in_snapshot(namespace, renamed) == Some(name);
        let found =
            candidates.clone().find(had_it).or_else(|| candidates.next().filter(|_| !exists()));
        found.map_or(name, |renamed| &renamed.name)
    }

    /// A declaration's name at the end of the longest part of its history that the snapshot knows.
    fn name_in_snapshot<'r>(self, namespace: Namespace, renamed: &'r Renamed) -> Option<&'r str> {
        let known = self.earlier.iter().filter(|earlier| {
            (earlier.kind, earlier.owner.as_str()) == (namespace.kind, namespace.saved_owner)
                && earlier.history().eq(renamed.history().take(earlier.formerly.len() + 1))
        });
        renamed.history().nth(known.map(|earlier| earlier.formerly.len()).max().unwrap_or(0))
    }
}
