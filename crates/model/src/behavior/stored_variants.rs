//! A variant that follows another is written as what differs, and read as a whole.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use super::following::{base_named, bases, bases_first};
use crate::{Overrides, Variant, limits};

pub fn serialize<S: Serializer>(variants: &[Variant], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(variants.iter().map(|variant| {
        match variant.follows.and_then(|at| variants.get(at)) {
            Some(base) => {
                let mut stored = Overrides::between(base, variant);
                stored.follows = Some(base.when.clone());
                stored
            }
            None => Overrides::whole(variant.clone()),
        }
    }))
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Variant>, D::Error> {
    let stored = Vec::<Overrides>::deserialize(from)?;
    let refusal =
        |index: usize, cause: &str| D::Error::custom(format!("variant {} {cause}", index + 1));
    let base_of = |(index, own): (usize, &Overrides)| match &own.follows {
        None if own.needs_a_base() => Err(refusal(
            index,
            "has `removed` or `order`, but no `follows`. Say which variant it follows, or take those out.",
        )),
        None => Ok(None),
        Some(when) => {
            base_named(stored.iter().map(|it| &it.when), when, index).map(Some).ok_or_else(|| {
                refusal(
                    index,
                    "follows one that is not there. Give `follows` the `when` of another variant.",
                )
            })
        }
    };
    let follows = stored.iter().enumerate().map(base_of).collect::<Result<Vec<_>, _>>()?;
    let mut overrides: Vec<Option<Overrides>> = stored.into_iter().map(Some).collect();
    let whole = |(own, base): (&mut Option<Overrides>, &Option<usize>)| {
        own.take_if(|_| base.is_none()).map(Overrides::alone).unwrap_or_default()
    };
    let mut variants: Vec<Variant> = overrides.iter_mut().zip(&follows).map(whole).collect();
    let mut parts = 0;
    for index in bases_first(follows.clone()) {
        let (Some(own), Some(base)) = (&overrides[index], follows[index]) else { continue };
        if bases(follows.clone(), index).any(|base| base == index) {
            return Err(refusal(
                index,
                "follows itself by way of others. Take `follows` off one of them.",
            ));
        }
        variants[index] = Variant { follows: Some(base), ..own.apply(&variants[base]) };
        parts += variants[index].elements.len() + variants[index].connectors.len();
        if parts > limits::VALUES {
            return Err(refusal(
                index,
                "makes this behavior too large, with all that it inherits. Move some of its chart into other behaviors.",
            ));
        }
    }
    Ok(variants)
}
