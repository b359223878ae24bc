//! What the merge knows of each field: how its items are told apart, and whether their order matters.

use super::tree::Tree;

const MARKS: [&str; 3] = ["initial", "catch", "always"];

/// Stands for a list whose differences are told as one.
pub(super) const WHOLE_ORDER: &str = "whole order";

pub(super) fn is_layout(field: &str) -> bool {
    matches!(field, "positions" | "bends")
}

/// Whether its parts mean something only together.
pub(super) fn is_atomic(field: &str) -> bool {
    matches!(
        field,
        "when"
            | "follows"
            | "outline"
            | "weapons"
            | "relief"
            | "source"
            | "maps"
            | "at"
            | "levels"
            | "labels"
            | "title"
            | "is"
            | "range"
            | "vary"
            | WHOLE_ORDER
    )
}

/// Whether a file leaves the field out while it is empty.
pub(super) fn is_empty_by_default(field: &str, value: &Tree) -> bool {
    matches!(value.bracket, Some('[' | '{'))
        || matches!(field, "settings" | "orders" | "removed" | "scoring")
}

/// Whether another order of a list's items is a change, though two additions to it do not conflict.
pub(super) fn has_an_order(list: &str) -> bool {
    matches!(
        list,
        "agents"
            | "events"
            | "values"
            | "descriptors"
            | "cases"
            | "grounds"
            | "factors"
            | "measures"
            | "columns"
            | "rows"
    )
}

fn is_a_sequence(list: &str) -> bool {
    matches!(
        list,
        "parameters"
            | "arguments"
            | "steps"
            | "bindings"
            | "points"
            | "outcomes"
            | "then"
            | "goals"
            | "categories"
    )
}

/// The items of a list that share a sequence are run, tried or passed in order. So two that are added in one place are in conflict.
pub(super) fn sequence_of(list: &str, item: &Tree) -> Option<String> {
    match list {
        "connectors" => item.text_of("from"),
        "descriptors" => item.field("while").map(|_| String::new()),
        "values" => item.field("if").map(|_| String::new()),
        _ => is_a_sequence(list).then(String::new),
    }
}

/// Whether its items are often alike but for their names, so that only a former name shows a rename.
pub(super) fn is_of_declarations(list: &str) -> bool {
    matches!(
        list,
        "variables"
            | "constants"
            | "locals"
            | "parameters"
            | "shared"
            | "attributes"
            | "actions"
            | "predicates"
            | "events"
            | "groups"
            | "enums"
            | "handles"
            | "categories"
            | "descriptors"
            | "world_values"
            | "agent_values"
    )
}

/// The field that names an item, and that a rename changes. A roster's rows are maps, whose keys are quoted.
pub(super) fn is_the_name(list: &str, field: &str) -> bool {
    field == if list == "variants" { "when" } else { "name" } || field == "\"name\""
}

/// An item's id or name, if it has one.
pub(super) fn name_of(list: &str, item: &Tree) -> Option<String> {
    let ends = || Some(format!("{}>{}", item.text_of("from")?, item.text_of("to")?));
    if list == "variants" {
        let descriptors: Vec<String> = item.items_of("when").map(Tree::text).collect();
        return Some(if descriptors.is_empty() {
            "Default".into()
        } else {
            descriptors.join(", ")
        });
    }
    let name = || item.text_of("name").or_else(|| item.text_of("\"name\""));
    item.text_of("id").or_else(ends).or_else(name).filter(|name| !name.is_empty())
}

/// The elements to which a connector or a mark belongs.
pub(super) fn elements_under(field: &str, value: &Tree) -> Vec<String> {
    match field {
        "connectors" => ["from", "to"].iter().filter_map(|end| value.text_of(end)).collect(),
        _ if MARKS.contains(&field) => vec![value.text()],
        _ => Vec::new(),
    }
}

/// Whether the versions of a variant can be merged part by part. The file of one that follows has only what differs.
pub(super) fn are_variants_comparable([base, ours, theirs]: [&Tree; 3]) -> bool {
    let follows = |variant: &Tree| variant.field("follows").is_some();
    let removed = |variant: &Tree| -> Vec<String> {
        variant.items_of("removed").flat_map(Tree::items).map(Tree::text).collect()
    };
    let about = |variant: &Tree, id: &String| -> Vec<Tree> {
        let mut parts = Vec::new();
        for (field, value) in &variant.entries {
            let is_about = |it: &&Tree| {
                name_of(field, it).as_ref() == Some(id) || elements_under(field, it).contains(id)
            };
            parts.extend(value.items().chain([value]).filter(is_about).cloned());
        }
        parts
    };
    let removes_what_is_changed = |remover: &Tree, other: &Tree| {
        let known = [removed(base), removed(other)].concat();
        removed(remover).iter().any(|id| !known.contains(id) && about(other, id) != about(base, id))
    };
    [ours, theirs].map(follows) == [follows(base); 2]
        && !removes_what_is_changed(ours, theirs)
        && !removes_what_is_changed(theirs, ours)
}

/// Whether two values are the same but for their layout.
pub(super) fn are_alike(a: Option<&Tree>, b: Option<&Tree>) -> bool {
    fn logic(tree: &Tree) -> impl Iterator<Item = &(String, Tree)> {
        tree.entries.iter().filter(|(key, _)| !is_layout(key))
    }
    let (Some(a), Some(b)) = (a, b) else { return a == b };
    (&a.word, a.bracket, logic(a).count()) == (&b.word, b.bracket, logic(b).count())
        && logic(a).zip(logic(b)).all(|(a, b)| a.0 == b.0 && are_alike(Some(&a.1), Some(&b.1)))
}
