//! What a choice says for itself.

use sandtable_runtime::code::{ChoiceBy, Code, Condition};

use super::record::Scan;
use crate::display::number;

/// The choice that a connector leaves, if it leaves one.
pub(super) fn choice_before(code: &Code, connector: u32) -> Option<&Condition> {
    code.connectors[connector as usize].weight.as_ref()?;
    code.conditions.iter().find(|condition| condition.exits.contains(&connector))
}

/// How a connector out of a choice fared against the others, as in "it scored 0.4 against 0.7".
pub(super) fn account(
    code: &Code,
    (scan, depth): (&Scan, usize),
    connector: u32,
) -> Option<String> {
    let (choice, own) = (choice_before(code, connector)?, scan.weight(depth, connector)?);
    let is_taken = |exit: &u32| {
        scan.taken.as_ref().is_some_and(|(at, path)| *at == depth && path.contains(exit))
    };
    let weights = |exits: &mut dyn Iterator<Item = u32>| {
        exits.filter_map(|exit| scan.weight(depth, exit)).collect::<Vec<_>>()
    };
    let shown = number(own, 2);
    Some(match choice.choice? {
        ChoiceBy::Chance if own > 0.0 => {
            let total: f64 =
                weights(&mut choice.exits.clone()).into_iter().filter(|weight| *weight > 0.0).sum();
            let draw = if is_taken(&connector) {
                "it was drawn"
            } else {
                "another way was drawn, and this one had"
            };
            let with = if is_taken(&connector) { " with" } else { "" };
            format!("{draw}{with} a weight of {shown} in {}", number(total, 2))
        }
        ChoiceBy::Chance => format!("its weight was {shown}, which is never drawn"),
        ChoiceBy::Score if is_taken(&connector) => {
            format!("its score of {shown} was the best of the open ways")
        }
        ChoiceBy::Score => match weights(&mut choice.exits.clone().filter(is_taken)).first()? {
            best if *best == own => format!("it scored {shown}, and so did an earlier connector"),
            best => format!("it scored {shown} against {}", number(*best, 2)),
        },
    })
}
