//! Carries saved values into the variables of a program that may have been edited, and says which find no place.

use std::mem::discriminant;

use super::Variables;
use super::renames::{Namespace, Renames};
use crate::code::{Layout, Origin, Slot, Type};
use crate::saved::SavedValue;
use crate::{List, Value};

#[derive(Default)]
pub(super) struct Carried {
    pub values: Vec<(Slot, Value)>,
    /// A clause for each value that is lost, such as "`score` is gone".
    pub lost: Vec<String>,
}

impl<'a> Renames<'a> {
    pub fn carry(self, namespace: Namespace, layout: &Layout, saved: &'a Variables) -> Carried {
        let current = |name: &'a str| self.variable(namespace, layout, name);
        let renamed_to: Vec<&str> = saved
            .keys()
            .filter_map(|name| Some(current(name)).filter(|now| *now != &**name))
            .collect();
        let mut carried = Carried::default();
        for (name, value) in saved {
            // A variable that was deleted may have left its name to another.
            let now =
                Some(current(name)).filter(|now| *now != &**name || !renamed_to.contains(now));
            match now
                .and_then(|now| layout.find(now))
                .map(|slot| (slot, self.fitted(value, slot.ty)))
            {
                Some((slot, Some(value))) => carried.values.push((slot, value)),
                Some((_, None)) => {
                    carried.lost.push(format!("`{name}` cannot hold its saved value"))
                }
                // The progress of an Each node that is gone is no value of the author's.
                None if name.starts_with(Origin::EACH_PREFIX) => {}
                None => carried.lost.push(format!("`{name}` is gone")),
            }
        }
        carried
    }

    /// A saved value as a variable of this type holds it, unless it would then be another value.
    fn fitted(self, saved: &'a SavedValue, ty: Type) -> Option<Value> {
        let (code, mut has_lost_a_choice) = (self.code, false);
        let value = self.value(saved, &mut has_lost_a_choice);
        let converted = code.convert(value.clone(), ty).ok()?;
        let is_same = discriminant(&value) == discriminant(&converted)
            || code.print(&value) == code.print(&converted);
        (is_same && (!has_lost_a_choice || matches!(ty, Type::Enum(_) | Type::Text)))
            .then_some(converted)
    }

    /// A choice that the program no longer has becomes its name, and sets the flag.
    pub fn value(self, saved: &'a SavedValue, has_lost_a_choice: &mut bool) -> Value {
        match saved {
            SavedValue::Choice(of, name) => {
                let (of, name) = self.choice(of, name);
                let value = SavedValue::choice(self.code, of, name);
                *has_lost_a_choice |= !matches!(value, Value::Choice(_));
                value
            }
            SavedValue::Handle(Some(of), id) => {
                SavedValue::Handle(Some(self.type_name(of).to_owned()), *id).value(self.code)
            }
            SavedValue::List(items) => {
                let items = items.iter().map(|item| self.value(item, has_lost_a_choice));
                List::new(items.collect()).ok().into()
            }
            _ => saved.value(self.code),
        }
    }
}
