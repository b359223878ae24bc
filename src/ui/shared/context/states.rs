//! What each panel keeps from frame to frame.

use std::any::{Any, TypeId};
use std::collections::HashMap;

/// The panels' own states, one of each type. A panel declares its type, which no other panel may import.
#[derive(Default)]
pub struct PanelStates(HashMap<TypeId, Box<dyn Any>>);

impl PanelStates {
    /// The state of a type, if it has been used yet.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// The state of a type, which begins as its default.
    pub fn get_mut<T: Any + Default>(&mut self) -> &mut T {
        let state = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        state.downcast_mut().expect("each state is stored under its own type")
    }
}
