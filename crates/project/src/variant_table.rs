//! Which variant each combination of descriptors gets.

use std::collections::BTreeSet;

use crate::Session;

/// Combinations multiply, and nobody reads more than this.
const MOST_ROWS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct VariantTable {
    /// The categories that the behavior's variants mention, in order of precedence.
    pub categories: Vec<String>,
    pub rows: Vec<VariantRow>,
    /// There are more combinations than rows.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct VariantRow {
    /// A descriptor for each category.
    pub descriptors: Vec<String>,
    /// The variant that such an agent gets, if any fits.
    pub variant: Option<usize>,
}

impl Session {
    /// Reads the compiled program, so the table cannot disagree with a run.
    pub fn variant_table(&self, behavior: &str) -> VariantTable {
        let code = self.compiled().program.code();
        let Ok(index) = code.find_behavior(behavior) else { return VariantTable::default() };
        let best_first = &code.behaviors[index as usize].variants;
        let variants = || best_first.iter().map(|index| &code.variants[*index as usize]);
        let categories: BTreeSet<u32> =
            variants().flat_map(|variant| &variant.when).map(|(category, _)| *category).collect();

        let mut combinations = vec![Vec::new()];
        for &index in &categories {
            let descriptors = code.descriptors_to_cover(index);
            let extended = |chosen: Vec<(u32, u32)>| {
                descriptors.clone().map(move |it| [chosen.as_slice(), &[(index, it)]].concat())
            };
            combinations =
                combinations.into_iter().flat_map(extended).take(MOST_ROWS + 1).collect();
        }

        let row = |chosen: &Vec<(u32, u32)>| {
            let is_met = |&(category, wanted): &(u32, u32)| {
                let tree = &code.categories[category as usize];
                chosen.iter().any(|&(of, had)| of == category && tree.is_under(had, wanted))
            };
            VariantRow {
                descriptors: chosen.iter().map(|it| code.descriptor_name(*it).to_owned()).collect(),
                variant: variants().find(|it| it.when.iter().all(is_met)).map(|it| it.position),
            }
        };
        VariantTable {
            categories: categories.iter().map(|it| code.enums[*it as usize].name.clone()).collect(),
            rows: combinations.iter().take(MOST_ROWS).map(row).collect(),
            is_cut_short: combinations.len() > MOST_ROWS,
        }
    }
}
