//! What a merge must know of charts, whose parts refer to one another.

use std::collections::{BTreeMap, BTreeSet};

use crate::expression::{TokenKind, tokens};
use crate::{
    Behavior, Change, ConnectorId, Difference, Document, DocumentKind, ElementId, Parameter,
    Variant,
};

/// In place of lists: what a choice about a contested follower decides. The rest of it is merged as usual.
pub(super) const DISPUTED: [&str; 2] = ["disputed elements", "disputed connectors"];

fn behaviors(documents: &[Document; 3]) -> Option<[&Behavior; 3]> {
    let [base, ours, theirs] = documents.each_ref().map(Behavior::of);
    Some([base?, ours?, theirs?])
}

/// The position of the variant that is for the same agents as another.
fn counterpart(behavior: &Behavior, variant: &Variant) -> Option<usize> {
    behavior.variants.iter().position(|it| it.when == variant.when)
}

/// The elements that connectors and marks name, and that the chart lacks.
fn loose_ends(variant: &Variant) -> BTreeSet<ElementId> {
    let ids: BTreeSet<&ElementId> = variant.elements.iter().map(|it| &it.id).collect();
    let marks = [&variant.initial, &variant.catch, &variant.always].into_iter().flatten();
    let ends = variant.connectors.iter().flat_map(|it| [&it.from, &it.to]);
    ends.chain(marks).filter(|id| !ids.contains(id)).cloned().collect()
}

fn loose_ends_of(sides: [&Behavior; 2]) -> BTreeSet<ElementId> {
    sides.iter().flat_map(|it| &it.variants).flat_map(loose_ends).collect()
}

/// The parts of its base that a side's follower overrides, and did not in the ancestor.
fn new_overrides(ancestor: &Behavior, side: &Behavior, follower: &Variant) -> BTreeSet<Difference> {
    let overridden = |behavior: &Behavior| -> Option<BTreeSet<Difference>> {
        let index = counterpart(behavior, follower)?;
        let all = behavior.overrides_of(index)?.differences(behavior.base_of(index)?);
        Some(all.into_iter().filter(|it| it.1 == Change::Changed).map(|it| it.0).collect())
    };
    &overridden(side).unwrap_or_default() - &overridden(ancestor).unwrap_or_default()
}

/// The ids of the connectors out of each element, as they are tried.
fn ways_out<'a>(
    behavior: &'a Behavior,
    like: &Variant,
) -> BTreeMap<&'a ElementId, Vec<&'a ConnectorId>> {
    let mut ways: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let connectors = counterpart(behavior, like)
        .into_iter()
        .flat_map(|index| &behavior.variants[index].connectors);
    connectors.for_each(|it| ways.entry(&it.from).or_default().push(&it.id));
    ways
}

/// The elements of a variant to which a side has given a new one.
fn new_ways<'a>(
    ancestor: &Behavior,
    side: &'a Behavior,
    variant: &Variant,
) -> BTreeSet<&'a ElementId> {
    let old = ways_out(ancestor, variant);
    let is_new =
        |from: &ElementId, id: &ConnectorId| old.get(from).is_none_or(|ways| !ways.contains(&id));
    ways_out(side, variant)
        .into_iter()
        .filter(|(from, ways)| ways.iter().any(|id| is_new(from, id)))
        .map(|it| it.0)
        .collect()
}

/// The names of the locals that a side has in a variant, and the ancestor has not.
fn new_locals<'a>(
    ancestor: &'a Behavior,
    side: &'a Behavior,
    like: &Variant,
) -> BTreeSet<&'a String> {
    let names = |behavior: &'a Behavior| -> BTreeSet<&String> {
        counterpart(behavior, like)
            .iter()
            .flat_map(|it| &behavior.variants[*it].locals)
            .map(|it| &it.name)
            .collect()
    };
    &names(side) - &names(ancestor)
}

/// The elements whose ways out a side has added to, taken from or reordered in a follower, and not in its base.
fn changed_ways<'a>(
    ancestor: &'a Behavior,
    side: &'a Behavior,
    follower: &Variant,
) -> BTreeSet<&'a ElementId> {
    let Some(base) = counterpart(side, follower).and_then(|index| side.base_of(index)) else {
        return BTreeSet::new();
    };
    let [old, new, of_the_base] = [(ancestor, follower), (side, follower), (side, base)]
        .map(|(behavior, like)| ways_out(behavior, like));
    let is_changed = |from: &&ElementId| {
        new.get(from) != old.get(from) && new.get(from) != of_the_base.get(from)
    };
    old.keys().chain(new.keys()).copied().filter(is_changed).collect()
}

/// The elements that a side has removed from a follower, and that the other has newly marked or led to in its base.
fn removed_under<'a>(
    ancestor: &Behavior,
    [side, other]: [&'a Behavior; 2],
    follower: &Variant,
    base: &Variant,
) -> Vec<&'a ElementId> {
    let variant =
        |behavior: &'a Behavior, like| counterpart(behavior, like).map(|it| &behavior.variants[it]);
    let old = |like| counterpart(ancestor, like).map(|it| &ancestor.variants[it]);
    let (Some(own), Some(old_base), Some(new_base)) =
        (variant(side, follower), old(base), variant(other, base))
    else {
        return Vec::new();
    };
    let was_there = |id: &ElementId| old(follower).unwrap_or(old_base).element(id).is_some();
    let is_new = |it: &&crate::Connector| {
        old_base.connectors.iter().all(|old| (&old.from, &old.to) != (&it.from, &it.to))
    };
    let marks = [
        (&new_base.initial, &old_base.initial),
        (&new_base.catch, &old_base.catch),
        (&new_base.always, &old_base.always),
    ];
    let marked = marks.into_iter().filter(|(new, old)| new != old).flat_map(|(new, _)| new);
    let needed = new_base.connectors.iter().filter(is_new).map(|it| &it.to).chain(marked);
    needed.filter(|id| was_there(id) && own.element(*id).is_none()).collect()
}

/// The parts, each by its list and name, that one side has added or removed under what the other has done.
pub(super) fn contested(
    documents: &[Document; 3],
    merged: &Document,
) -> Vec<(&'static str, String)> {
    let Some(([ancestor, ours, theirs], merged)) = behaviors(documents).zip(Behavior::of(merged))
    else {
        return Vec::new();
    };
    let (known, mut found) = (loose_ends_of([ours, theirs]), Vec::new());
    for (index, variant) in merged.variants.iter().enumerate() {
        for id in &loose_ends(variant) - &known {
            found.extend(merged.bases_of(index).filter_map(|base| {
                let remover = merged
                    .variants
                    .iter()
                    .find(|it| it.follows == Some(base) && it.element(&id).is_none());
                Some(("variants", merged.variants[base].element(&id).and(remover)?.label()))
            }));
            found.extend([("elements", id.to_string()), (DISPUTED[0], id.to_string())]);
        }
        for side in [ours, theirs] {
            found.extend(captured(ancestor, side, merged, variant));
            let Some(base) = merged.base_of(index) else { continue };
            let other = if std::ptr::eq(side, ours) { theirs } else { ours };
            let twins = &new_locals(ancestor, side, variant) & &new_locals(ancestor, other, base);
            let inherited = new_locals(ancestor, side, base);
            found.extend(twins.difference(&inherited).map(|name| ("locals", name.to_string())));
            for from in &changed_ways(ancestor, side, variant) & &new_ways(ancestor, other, base) {
                found.extend([("variants", variant.label()), (DISPUTED[0], from.to_string())]);
                let ways = [ancestor, side].map(|it| ways_out(it, variant).remove(from));
                found.extend(
                    ways.into_iter().flatten().flatten().map(|id| (DISPUTED[1], id.to_string())),
                );
            }
            let is_in_the_base = |id: &&ElementId| {
                counterpart(side, base).is_some_and(|it| side.variants[it].element(*id).is_some())
            };
            for id in removed_under(ancestor, [side, other], variant, base)
                .into_iter()
                .filter(is_in_the_base)
            {
                found.extend([("variants", variant.label()), (DISPUTED[0], id.to_string())]);
            }
            found.extend(new_overrides(ancestor, side, variant).into_iter().filter_map(|part| {
                match part {
                    Difference::Element(id) if base.element(&id).is_none() => {
                        Some(("elements", id.to_string()))
                    }
                    Difference::Connector(id) if base.connector(&id).is_none() => {
                        Some(("connectors", id.to_string()))
                    }
                    _ => None,
                }
            }));
        }
    }
    found
}

/// The new locals and parameters that would take over a name which a side has begun to use for something else.
fn captured(
    ancestor: &Behavior,
    side: &Behavior,
    merged: &Behavior,
    variant: &Variant,
) -> Vec<(&'static str, String)> {
    let Some(own) = counterpart(side, variant).map(|index| &side.variants[index]) else {
        return Vec::new();
    };
    let old = counterpart(ancestor, variant).map(|index| &ancestor.variants[index]);
    let known: BTreeSet<&String> = old.into_iter().flat_map(Variant::texts).collect();
    let declaration = |kind: TokenKind| {
        let TokenKind::Name(name) = kind else { return None };
        let is_a_parameter = |of: &Behavior| of.parameters.iter().any(|it| it.name == name);
        match variant.each_nodes().find(|(_, each)| each.item == name) {
            _ if own.has_local(&name) || is_a_parameter(side) => None,
            _ if is_a_parameter(merged) => Some(("parameters", name)),
            _ if variant.locals.iter().any(|it| it.name == name) => Some(("locals", name)),
            each => Some(("elements", variant.elements[each?.0].id.to_string())),
        }
    };
    let new = own.texts().filter(|text| !known.contains(text));
    new.flat_map(|text| tokens(text)).filter_map(|token| declaration(token.kind)).collect()
}

/// Each function's parameters, by its name.
fn signatures(document: &mut Document) -> BTreeMap<String, &mut Vec<Parameter>> {
    match document {
        Document::Behavior(behavior) => [(String::new(), &mut behavior.parameters)].into(),
        Document::Catalog(catalog) => {
            catalog.functions_mut().map(|(name, all)| (name.clone(), all)).collect()
        }
        _ => BTreeMap::new(),
    }
}

/// Makes calls label each argument in a place where the two sides have added different parameters,
/// or into which the merge has moved a new one.
pub(super) fn mark_contested_places(documents: &[Document; 3], merged: &mut Document) {
    let mut documents = documents.clone();
    let [ancestor, ours, theirs] = documents.each_mut().map(signatures);
    for (name, parameters) in signatures(merged) {
        let [Some(ancestor), Some(ours), Some(theirs)] =
            [&ancestor, &ours, &theirs].map(|it| it.get(&name))
        else {
            continue;
        };
        let is_new = |it: &Parameter| {
            !ancestor.iter().any(|old| old.name == it.name || it.formerly.contains(&old.name))
        };
        let is_contested = |(ours, theirs): (&Parameter, &Parameter)| {
            is_new(ours) && is_new(theirs) && ours.name != theirs.name
        };
        if let Some(first) = ours.iter().zip(theirs.iter()).position(is_contested) {
            parameters
                .iter_mut()
                .skip(first)
                .filter(|it| is_new(it))
                .for_each(|it| it.moved_from = Some(0));
        }
        for (place, parameter) in parameters.iter_mut().enumerate().filter(|(_, it)| is_new(it)) {
            let is_elsewhere = |all: &[Parameter]| {
                all.iter().position(|it| it.name == parameter.name).is_some_and(|it| it != place)
            };
            if is_elsewhere(ours) || is_elsewhere(theirs) {
                parameter.moved_from = Some(0);
            }
        }
    }
}

/// Does to a merged behavior what the editor does after an edit.
pub(super) fn finish(documents: &[Document; 3], merged: &mut Document, has_ancestor: bool) {
    let (Some([ancestor, ours, theirs]), Document::Behavior(merged)) =
        (behaviors(documents), merged)
    else {
        return;
    };
    let before = merged.clone();
    for side in [ours, theirs].into_iter().filter(|_| has_ancestor) {
        (0..merged.variants.len()).for_each(|index| _ = rebase(ancestor, side, merged, index));
    }
    merged.carry_to_followers(Some(&before));
    let known = loose_ends_of([ours, theirs]);
    for variant in &mut merged.variants {
        let gone = &loose_ends(variant) - &known;
        variant.connectors.retain(|it| !gone.contains(&it.from) && !gone.contains(&it.to));
        variant.marks_mut().into_iter().for_each(|mark| _ = mark.take_if(|id| gone.contains(id)));
        let elements: BTreeSet<_> = variant.elements.iter().map(|it| &it.id).collect();
        let connectors: BTreeSet<_> = variant.connectors.iter().map(|it| &it.id).collect();
        variant.positions.retain(|id, _| elements.contains(id));
        variant.bends.retain(|id, _| connectors.contains(id));
    }
}

/// An override is a copy of the base's part. So what the other side has changed in that part must reach a new one.
fn rebase(ancestor: &Behavior, side: &Behavior, merged: &mut Behavior, index: usize) -> Option<()> {
    let follower = &merged.variants[index];
    let (new, base) = (new_overrides(ancestor, side, follower), merged.base_of(index)?);
    let mut old_base = side.base_of(counterpart(side, follower)?)?.clone();
    old_base.elements.retain(|it| new.contains(&Difference::Element(it.id.clone())));
    old_base.connectors.retain(|it| new.contains(&Difference::Connector(it.id.clone())));
    let mut overrides = merged.overrides_of(index)?;
    overrides.rebase(&old_base, base);
    merged.variants[index] = Variant { follows: follower.follows, ..overrides.apply(base) };
    Some(())
}
