//! What would not mean the same from inside another behavior.

use sandtable_compiler::{CallableKind, Symbols};
use sandtable_model::expression::last_called_name;
use sandtable_model::{Behavior, Connector, Direction, ElementId, Parameter};

use super::cut::Cut;
use super::variables::{Shares, mentions, share_out};
use crate::Refusal;
use crate::syntax::brackets;

type Verdict = Result<(), Refusal>;

pub(super) fn check(
    cut: &Cut,
    passed: &[Parameter],
    own: &[Parameter],
    symbols: &Symbols,
) -> Verdict {
    interrupts(cut)?;
    items(cut)?;
    recovery(cut, symbols)?;
    values_after_an_error(cut, passed, own)?;
    outcomes(cut, symbols)
}

/// A variant that follows gets the call too, so the same cut of it must give the same behavior.
pub(super) fn followers(
    (cut, shares): (&Cut, &Shares),
    (behavior, base): (&Behavior, usize),
    symbols: &Symbols,
) -> Verdict {
    let follows = |index: &usize| behavior.bases_of(*index).any(|further| further == base);
    for follower in (0..behavior.variants.len()).filter(follows).map(|it| &behavior.variants[it]) {
        let refusal = |what: String| {
            let cause = format!("The variant {} follows this one, and {what}.", follower.label());
            Refusal::new(cause, "Select less, or make that variant a full copy first.")
        };
        let differs_at = |id: &&ElementId| {
            let [ours, theirs] = [cut.variant, follower].map(|variant| {
                let is_entering = |it: &&Connector| it.to == **id && cut.removed.contains(*id);
                let mut entering: Vec<_> = variant.connectors.iter().filter(is_entering).collect();
                entering.sort_by_key(|connector| &connector.id);
                let marks = [&variant.initial, &variant.catch, &variant.always]
                    .map(|it| it.as_ref() == Some(id));
                (variant.element(*id), Vec::from_iter(variant.leaving(*id)), entering, marks)
            });
            ours != theirs
        };
        if let Some(id) = cut.inside.iter().find(differs_at) {
            return Err(refusal(format!("differs from it at `{}`", label(cut, id))));
        }
        let Some(theirs) = Cut::new(follower, &cut.inside) else { continue };
        let their_shares = share_out(&theirs, &behavior.parameters, symbols);
        if their_shares != *shares {
            return Err(refusal("declares or uses the selection's locals in another way".into()));
        }
        check(&theirs, &shares.parameters, &behavior.parameters, symbols).map_err(|objection| {
            Refusal::new(
                format!("In the variant {}: {}", follower.label(), objection.cause),
                objection.remedy,
            )
        })?;
    }
    Ok(())
}

fn label(cut: &Cut, id: &ElementId) -> String {
    cut.element(id).map(|element| element.label()).unwrap_or_default()
}

/// The first of these built-in functions that any of the elements calls.
fn first_call<'a>(
    cut: &Cut,
    ids: impl IntoIterator<Item = &'a ElementId>,
    names: &[&str],
    symbols: &Symbols,
) -> Option<String> {
    let calls = ids.into_iter().flat_map(|id| cut.texts(id)).flat_map(|text| brackets(text));
    let mut built_in = calls.filter_map(|call| call.callee(symbols)).filter(|it| it.is_built_in());
    built_in.find(|it| names.contains(&it.name.as_str())).map(|it| it.name.clone())
}

/// An interrupt comes back to the node that it left, so both must be in one behavior.
fn interrupts(cut: &Cut) -> Verdict {
    let nodes = cut.variant.elements.iter().filter(|element| element.is_node());
    for node in nodes.map(|node| &node.id) {
        let chain = cut.reach([node], |id| id == node || cut.is_condition(id));
        let tested = chain.into_iter().filter(|id| *id == node || cut.is_condition(id));
        let interrupts = tested.flat_map(|id| cut.leaving(id)).filter(|it| it.interrupt);
        let reached = cut.reach(interrupts.map(|it| &it.to), |id| cut.is_condition(id));
        let is_across = |id: &&ElementId| {
            cut.is_running(id) && cut.inside.contains(*id) != cut.inside.contains(node)
        };
        if let Some(handler) = reached.into_iter().find(is_across) {
            let (handler, node) = (label(cut, handler), label(cut, node));
            let cause =
                format!("`{handler}` interrupts `{node}`, and only one of them is selected.");
            return Err(Refusal::new(cause, "Select both, or neither."));
        }
    }
    Ok(())
}

/// An Each node's item is a local of the behavior that has the node.
fn items(cut: &Cut) -> Verdict {
    for (index, each) in cut.variant.each_nodes() {
        let is_inside = |id: &ElementId| cut.inside.contains(id);
        let node = &cut.variant.elements[index].id;
        let has_its_own = |id: &ElementId| {
            let mut others = cut.variant.each_nodes().filter(|(_, other)| other.item == each.item);
            others.any(|(index, _)| cut.variant.elements[index].id == *id)
        };
        let mut across = cut
            .variant
            .elements
            .iter()
            .map(|it| &it.id)
            .filter(|id| is_inside(id) != is_inside(node) && !has_its_own(id));
        if let Some(user) = across.find(|id| cut.texts(id).any(|text| mentions(text, &each.item))) {
            let cause = format!(
                "`{}` uses the item `{}`, and would be parted from its Each node.",
                label(cut, user),
                each.item
            );
            return Err(Refusal::new(cause, "Select both, or neither."));
        }
    }
    Ok(())
}

fn recovery(cut: &Cut, symbols: &Symbols) -> Verdict {
    for (mark, id) in [("catch", &cut.variant.catch), ("always", &cut.variant.always)] {
        if let Some(id) = id.as_ref().filter(|id| cut.inside.contains(*id)) {
            let cause = format!("`{}` is the {mark} node of the whole chart.", label(cut, id));
            return Err(Refusal::new(cause, "Leave it out of the selection."));
        }
    }
    let inside = cut.inside.iter();
    if let Some(name) =
        first_call(cut, inside, &["Retry", "Resume", "Rethrow", "ErrorMessage"], symbols)
    {
        let cause = format!("`{name}()` concerns the error that this behavior caught.");
        return Err(Refusal::new(cause, "Leave it out of the selection."));
    }
    let catching = cut.reach(&cut.variant.catch, |_| true);
    if let Some(name) = first_call(cut, catching, &["Retry", "Resume"], symbols) {
        let cause = format!("After an error, `{name}()` would go back to the new call as a whole.");
        return Err(Refusal::new(cause, format!("Take `{name}()` out of the catch block first.")));
    }
    Ok(())
}

/// A behavior that fails or is aborted hands nothing back.
fn values_after_an_error(cut: &Cut, passed: &[Parameter], own: &[Parameter]) -> Verdict {
    let marked = cut.variant.catch.iter().chain(&cut.variant.always);
    let afterwards = cut.reach(marked, |_| true);
    for Parameter { name, .. } in passed.iter().filter(|it| it.direction != Direction::In) {
        let is_read =
            afterwards.iter().flat_map(|id| cut.texts(id)).any(|text| mentions(text, name));
        let is_handed_on = cut.variant.catch.is_some()
            && own.iter().any(|it| it.name == *name && it.direction != Direction::In);
        if is_read || is_handed_on {
            let cause = format!(
                "The selection changes `{name}`, and the catch or always block would miss the change."
            );
            return Err(Refusal::new(cause, "Make it a global, or leave out what changes it."));
        }
    }
    Ok(())
}

/// `IsDone()` and `Failed()` speak of the last call or lasting action in their own behavior.
fn outcomes(cut: &Cut, symbols: &Symbols) -> Verdict {
    let waits = |text: &String| {
        let callee = last_called_name(text).and_then(|name| symbols.callable(&name));
        callee.is_some_and(|it| {
            matches!(it.kind, CallableKind::Behavior | CallableKind::LastingAction)
        })
    };
    let starts_anew = |id: &ElementId| cut.is_node(id) && cut.texts(id).any(waits);
    let crossings = cut.entries.iter().chain(&cut.exits);
    let reached = cut.reach(crossings, |id| !starts_anew(id));
    let stale = reached.into_iter().filter(|id| !starts_anew(id));
    match first_call(cut, stale, &["IsDone", "Failed"], symbols) {
        Some(name) => Err(Refusal::new(
            format!("`{name}()` would be parted from the call or action that it asks about."),
            "Select both, or neither.",
        )),
        None => Ok(()),
    }
}
