//! Descriptors are text in SimBionic, and their rules become expressions.

use std::collections::BTreeSet;

use sandtable_model::{Descriptors, Place, Problem, Project};
use sandtable_runtime::code::Expr;

use super::refusal::Refusal;
use super::scope::Scope;
use super::script::Js;

/// Whether a text comes back the same when it stands bare in the XML.
pub(super) fn is_plain(text: &str) -> bool {
    let is_odd = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    !text.is_empty() && text.trim() == text && !text.contains(is_odd)
}

pub(super) fn problems(project: &Project) -> Vec<Problem> {
    let mut found = Vec::new();
    for (path, descriptors) in project.all::<Descriptors>() {
        for (index, category) in descriptors.categories.iter().enumerate() {
            let names = category.walk().into_iter().map(|(_, it)| &it.name).chain([&category.name]);
            found.extend(names.filter(|it| !is_plain(it)).map(|name| {
                let place = Place::file(path).item("categories", index);
                let cause = format!("SimBionic cannot store the descriptor {name:?}");
                let remedy = "Rename it, with no control character and no space at either end.";
                Problem::error("export", place, cause, remedy)
            }));
        }
    }
    found
}

impl Scope<'_> {
    /// The categories with rules that choose among a behavior's variants.
    pub fn ruled_categories(&self, behavior: u32) -> BTreeSet<u32> {
        let code = self.library.code;
        let variants = code.behaviors[behavior as usize].variants.iter();
        let named = variants.flat_map(|it| &code.variants[*it as usize].when).map(|it| it.0);
        named.filter(|it| !code.categories[*it as usize].rules.is_empty()).collect()
    }

    pub fn descriptor(&mut self, category: u32) -> Result<Js, Refusal> {
        let code = self.library.code;
        self.by_rules(category, &code.categories[category as usize].rules, 0, &|scope, found| {
            let bound = scope.read(code.categories[category as usize].slot);
            let name = Js::text(code.descriptor_name((category, found)));
            if found == 0 {
                bound
            } else {
                scope.is_bound_under(category, found).choose(bound, name)
            }
        })
    }

    pub fn is_under(&mut self, category: u32, ancestor: u32) -> Result<Js, Refusal> {
        let tree = &self.library.code.categories[category as usize];
        self.by_rules(category, &tree.rules, 0, &|scope, found| match found {
            _ if tree.is_under(found, ancestor) => Js::atom("true"),
            _ if tree.is_under(ancestor, found) => scope.is_bound_under(category, ancestor),
            _ => Js::atom("false"),
        })
    }

    /// Tests the rules in turn, and gives the outcome for the deepest descriptor that they lead to.
    fn by_rules(
        &mut self,
        category: u32,
        rules: &[(u32, Expr)],
        found: u32,
        outcome: &dyn Fn(&Self, u32) -> Js,
    ) -> Result<Js, Refusal> {
        let Some(((descriptor, rule), rest)) = rules.split_first() else {
            return Ok(outcome(self, found));
        };
        let tree = &self.library.code.categories[category as usize];
        let count = rest.iter().take_while(|it| tree.is_under(it.0, *descriptor)).count();
        let (below, beside) = rest.split_at(count);
        let holding = self.by_rules(category, below, *descriptor, outcome)?;
        Ok(self.value(rule)?.choose(holding, self.by_rules(category, beside, found, outcome)?))
    }

    fn is_bound_under(&self, category: u32, ancestor: u32) -> Js {
        let (code, tree) = (self.library.code, &self.library.code.categories[category as usize]);
        let is_bound = |descriptor| {
            self.read(tree.slot)
                .binary("==", Js::text(code.descriptor_name((category, descriptor))))
        };
        let below =
            (ancestor + 1..tree.parents.len() as u32).filter(|it| tree.is_under(*it, ancestor));
        below.fold(is_bound(ancestor), |any, it| any.binary("||", is_bound(it)))
    }
}
