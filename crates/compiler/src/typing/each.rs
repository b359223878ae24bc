//! The variables and the first steps of an Each node.

use std::collections::BTreeMap;

use sandtable_model::expression::{ExprKind, Name, Role, parse};
use sandtable_model::{Each, Variant};
use sandtable_runtime::code::{self, Binding, Expr, Formula, Op, Pure, Slot, Step, Type};

use super::{Scope, can_convert};
use crate::each::variables;

impl Scope<'_> {
    /// Makes each item a local, unless it is declared. It has the type of its lists' items, if they agree.
    pub(super) fn declare_items(&mut self, variant: &Variant) {
        let mut items: BTreeMap<&str, Type> = BTreeMap::new();
        for (_, each) in
            variant.each_nodes().filter(|(_, each)| self.locals.find(&each.item).is_none())
        {
            let ty = self.clone().type_of_items(&each.of).unwrap_or(Type::Any);
            items
                .entry(&each.item)
                .and_modify(|known| {
                    if *known != ty {
                        *known = Type::Any
                    }
                })
                .or_insert(ty);
        }
        for (name, ty) in items.into_iter().filter(|(name, _)| !name.trim().is_empty()) {
            self.locals.add(name, false, ty, ty.zero());
        }
    }

    fn type_of_items(&mut self, list: &str) -> Option<Type> {
        let list = parse(list).ok()?;
        let ExprKind::List(items) = &list.kind else { return self.item_type_of(&list) };
        let types: Vec<Type> =
            items.iter().map(|item| self.type_of(item)).collect::<Option<_>>()?;
        types.into_iter().reduce(super::operators::common_type)
    }

    /// The step that begins a round. Its progress is in the globals with this prefix if it resumes, and otherwise in new locals.
    pub(crate) fn each_step(&mut self, each: &Each, prefix: &str) -> code::Each {
        let list = self.formula(&each.of, Type::List, Role::List, "an Each node");
        let [given, order, position] = variables(prefix).map(|variable| {
            let ty = self.symbols.type_named(&variable.type_name).unwrap_or(Type::Any);
            let global = self
                .symbols
                .code
                .globals
                .find(&variable.name)
                .filter(|slot| each.resume && slot.ty == ty);
            global.unwrap_or_else(|| self.locals.add(&variable.name, false, ty, ty.zero()))
        });
        let Each { forever, shuffle, resume, .. } = *each;
        code::Each { list, given, order, position, forever, shuffle, resume }
    }

    /// The step that puts the item that is under way into its variable.
    pub(crate) fn item_step(&mut self, each: &Each, round: &code::Each) -> Step {
        let formula = |expr| Formula { text: "".into(), expr };
        let (name, whole) = (each.item.clone(), 0..each.item.len());
        if name.trim().is_empty() {
            let remedy = "Give it a name, such as `point`.";
            return Step::Do(formula(self.mistake(
                "syntax",
                whole,
                "this node's item has no name",
                remedy,
            )));
        }
        let slot = match self.target(&Name { text: name.clone(), span: whole.clone() }) {
            Ok(slot) => slot,
            Err(broken) => return Step::Do(formula(broken)),
        };
        if let Some(ty) =
            self.clone().type_of_items(&each.of).filter(|ty| !can_convert(*ty, slot.ty))
        {
            let cause = format!(
                "the items are {}, but `{name}` holds {}",
                self.type_name(ty),
                self.type_name(slot.ty)
            );
            let remedy = "Give the item another name.";
            return Step::Do(formula(self.mistake("wrong-type", whole, cause, remedy)));
        }
        let read = |slot: Slot| Expr::new(Op::Variable(slot), slot.ty);
        let item = Expr::new(
            Op::Pure(Pure::Item, vec![read(round.order), read(round.position)]),
            Type::Any,
        );
        Step::Bind(Binding { name, slot, value: formula(self.convert(item, slot.ty)) })
    }
}
