//! One agent's globals: its descriptors, and the variants that they choose.

use std::collections::BTreeSet;

use crate::bytecode::Scope;
use crate::code::{Code, Core, Expr, Variant};
use crate::{Fault, Value};

/// One agent's globals, which is all that a descriptor's rule may look at.
#[derive(Clone, Copy)]
pub(crate) struct Globals<'a, 'g> {
    pub code: &'a Code,
    pub numbers: &'g [f64],
    pub values: &'g [Value],
}

impl<'a, 'g> Globals<'a, 'g> {
    /// The globals that a scope sees.
    pub fn of(scope: &'g impl Scope<'a>) -> Self {
        let (numbers, values) = scope.variables(true);
        Self { code: scope.code(), numbers, values }
    }

    /// The agent's descriptor: the deepest that its rules lead to, or else the one that was bound.
    pub fn descriptor_by_rules(mut self, category: u32) -> Result<u32, Fault> {
        let category = &self.code.categories[category as usize];
        let (mut found, mut refused) = (0, None);
        for (descriptor, rule) in &category.rules {
            let is_shut_out =
                refused.is_some_and(|refused| category.is_under(*descriptor, refused));
            if is_shut_out || !category.is_under(*descriptor, found) {
                continue;
            }
            if self.value(rule)?.number() != 0.0 {
                found = *descriptor;
            } else {
                refused = Some(*descriptor);
            }
        }
        let bound = self.numbers[category.slot.index as usize] as u32;
        // Only a library that was written by hand can bind one that does not exist.
        let is_known = (bound as usize) < category.parents.len();
        Ok(if is_known && category.is_under(bound, found) { bound } else { found })
    }

    fn is_under(&self, category: u32, ancestor: u32) -> Result<bool, Fault> {
        Ok(self.code.categories[category as usize].is_under(self.descriptor(category)?, ancestor))
    }

    /// The node at which a call of this behavior starts, in the variant that fits the agent.
    #[inline]
    pub fn choose(&self, behavior: u32) -> Result<u32, Fault> {
        let first = self.code.behaviors[behavior as usize].variants.first();
        match first.map(|it| &self.code.variants[*it as usize]) {
            Some(Variant { when, initial: Some(node), .. }) if when.is_empty() => Ok(*node),
            _ => self.choose_by_descriptors(behavior),
        }
    }

    fn choose_by_descriptors(&self, behavior: u32) -> Result<u32, Fault> {
        let code = self.code;
        let behavior = &code.behaviors[behavior as usize];
        'variants: for variant in
            behavior.variants.iter().map(|index| &code.variants[*index as usize])
        {
            for (category, descriptor) in &variant.when {
                if !self.is_under(*category, *descriptor)? {
                    continue 'variants;
                }
            }
            return variant
                .initial
                .ok_or_else(|| Fault::new(format!("`{}` has no initial node", behavior.name)));
        }
        let mut message = format!("`{}` has no variant for this agent", behavior.name);
        let wanted =
            behavior.variants.iter().flat_map(|index| &code.variants[*index as usize].when);
        for category in wanted.map(|(category, _)| *category).collect::<BTreeSet<_>>() {
            let descriptor = match self.descriptor(category)? {
                0 => "not set",
                index => code.descriptor_name((category, index)),
            };
            message += &format!(", whose {} is {descriptor}", code.enums[category as usize].name);
        }
        Err(Fault::new(message))
    }
}

impl<'a> Scope<'a> for Globals<'a, '_> {
    fn code(&self) -> &'a Code {
        self.code
    }

    fn variables(&self, _: bool) -> (&[f64], &[Value]) {
        (self.numbers, self.values)
    }

    fn descriptor(&self, category: u32) -> Result<u32, Fault> {
        self.descriptor_by_rules(category)
    }

    fn call_core(&mut self, function: Core, _: &[Value]) -> Result<Value, Fault> {
        Err(Fault::new(format!("`{function:?}` can only be used in a running behavior")))
    }

    fn call_host(&mut self, function: u32, _: &[Value]) -> Result<Value, Fault> {
        Err(Fault::new(format!(
            "`{}` can only be used in a running behavior",
            self.code.functions[function as usize].name
        )))
    }
}

/// Evaluates, ahead of any run, an expression that reads no local. Globals have their first values.
pub fn fold(code: &Code, expr: &Expr) -> Result<Value, Fault> {
    Globals { code, numbers: &code.globals.numbers, values: &code.globals.values }.value(expr)
}
