//! Adding and deleting variants, and the edits of those that follow another.

use std::collections::BTreeMap;

use sandtable_model::{Behavior, Difference, ElementKind, Place, Selection, Variant};

use super::behaviors::no_variant;
use super::{Done, Draft, Outcome};
use crate::differences::differing_paths;
use crate::syntax::{rename_variable, variable_names};
use crate::{ChartRef, Refusal};

impl Draft<'_> {
    pub(super) fn add_variant(
        &mut self,
        name: &str,
        when: BTreeMap<String, String>,
        copy_of: Option<usize>,
    ) -> Outcome {
        let (path, mut behavior) = self.behavior(name)?;
        let drawing = match copy_of {
            Some(index) => behavior.variants.get(index).ok_or_else(|| no_variant(name))?.clone(),
            None => self.starter_variant(),
        };
        let variant = Variant { when, follows: copy_of, ..drawing };
        let mut done = Done::named(format!("add the variant {}", variant.label()))
            .on(name, behavior.variants.len())
            .coming_from(name, copy_of.unwrap_or(0));
        done.applied.selection = Some(Selection::default());
        behavior.variants.push(variant);
        self.project.set(&path, behavior);
        Ok(done)
    }

    pub(super) fn delete_variant(&mut self, chart: &ChartRef) -> Outcome {
        let name = &chart.behavior;
        let (path, mut behavior) = self.behavior(name)?;
        let label = behavior.variants.get(chart.variant).ok_or_else(|| no_variant(name))?.label();
        if behavior.variants.len() == 1 {
            let cause = format!("This is the only variant of `{name}`.");
            return Err(Refusal::new(cause, "Add another first, or delete the behavior."));
        }
        // Its followers keep all that they had, and go on to follow its base.
        let its_base = behavior.variants.remove(chart.variant).follows;
        for variant in &mut behavior.variants {
            let base =
                if variant.follows == Some(chart.variant) { its_base } else { variant.follows };
            variant.follows = base.map(|base| base - usize::from(base > chart.variant));
        }
        self.project.set(&path, behavior);
        Ok(Done::named(format!("delete the variant {label}")).on(name, chart.variant))
    }

    pub(super) fn follow(&mut self, chart: &ChartRef, base: Option<usize>) -> Outcome {
        let (name, own) = (&chart.behavior, chart.variant);
        let (path, mut behavior) = self.behavior(name)?;
        if let Some(base) = base {
            let label = behavior.variants.get(base).ok_or_else(|| no_variant(name))?.label();
            if base == own || behavior.bases_of(base).any(|further| further == own) {
                let cause = format!("The variant {label} already takes its chart from this one.");
                return Err(Refusal::new(cause, "Make that one a full copy first."));
            }
        }
        behavior.variants.get_mut(own).ok_or_else(|| no_variant(name))?.follows = base;
        self.project.set(&path, behavior);
        let step = if base.is_some() { "follow another variant" } else { "make a full copy" };
        Ok(Done::named(step).at(Some(chart.clone())))
    }

    pub(super) fn revert(&mut self, chart: &ChartRef, difference: &Difference) -> Outcome {
        let (path, mut behavior) = self.behavior(&chart.behavior)?;
        let found = behavior.base_of(chart.variant).zip(behavior.overrides_of(chart.variant));
        let (base, mut overrides) =
            found.ok_or_else(|| Refusal::gone("variant that this one follows"))?;
        overrides.revert(difference, base);
        let follows = behavior.variants[chart.variant].follows;
        behavior.variants[chart.variant] = Variant { follows, ..overrides.apply(base) };
        self.project.set(&path, behavior);
        Ok(Done::named("revert to the base").at(Some(chart.clone())))
    }

    /// Lets what the edit has changed in a base reach the variants that follow it.
    pub(super) fn carry_to_followers(&mut self) {
        let before = self.session.project();
        let has_followers =
            |it: &&Behavior| it.variants.iter().any(|variant| variant.follows.is_some());
        let changed = differing_paths(before, &self.project).filter_map(|path| {
            Some((
                path.to_owned(),
                self.project.get::<Behavior>(path).filter(has_followers)?.clone(),
            ))
        });
        for (path, mut behavior) in changed.collect::<Vec<_>>() {
            behavior.carry_to_followers(before.get(&path));
            self.project.set(&path, behavior);
        }
    }

    /// The furthest base of a chart that has a local too. A rename starts there, so that the local stays one.
    pub(super) fn owner_of_local(&self, chart: ChartRef, name: &str) -> ChartRef {
        let Some((_, behavior)) = self.project.behavior(&chart.behavior) else { return chart };
        let has_it = |base: &usize| behavior.variants[*base].has_local(name);
        let variant =
            behavior.bases_of(chart.variant).take_while(has_it).last().unwrap_or(chart.variant);
        ChartRef { variant, ..chart }
    }

    /// Renames a local in the variants that follow a chart, where it has just been renamed.
    pub(super) fn rename_in_followers(
        &mut self,
        chart: &ChartRef,
        [from, to]: [&str; 2],
    ) -> Result<(), Refusal> {
        let (path, mut behavior) = self.behavior(&chart.behavior)?;
        let renamed =
            behavior.variants[chart.variant].locals.iter().find(|it| it.name == to).cloned();
        for index in 0..behavior.variants.len() {
            let has_it = behavior.variants[index].has_local(from);
            if !has_it || behavior.bases_of(index).all(|base| base != chart.variant) {
                continue;
            }
            let variant = &mut behavior.variants[index];
            if variable_names(variant).contains(to) || variant.has_local(to) {
                let cause = format!(
                    "`{to}` is in use in the variant {}, which follows this one.",
                    variant.label()
                );
                return Err(Refusal::new(cause, "Choose another name."));
            }
            for local in variant.locals.iter_mut().filter(|local| local.name == from) {
                to.clone_into(&mut local.name);
                renamed.iter().for_each(|it| local.formerly.clone_from(&it.formerly));
            }
            for element in &mut variant.elements {
                if let ElementKind::Each(each) = &mut element.kind
                    && each.item == from
                {
                    to.clone_into(&mut each.item);
                }
            }
            variant
                .texts_mut(&Place::default())
                .into_iter()
                .for_each(|(.., text)| rename_variable(text, from, to));
        }
        self.project.set(&path, behavior);
        Ok(())
    }
}
