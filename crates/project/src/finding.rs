use crate::{ChartRef, Selection, Session, Symbol};
use sandtable_model::Place;
#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub place: Place,
    pub chart: Option<ChartRef>,
    pub selection: Selection,
    pub title: String,
    pub text: String,
}
impl Session {
    pub fn uses(&self, _: &Symbol) -> Vec<Found> {
        Vec::new()
    }
    pub fn search(&self, _: &str) -> Vec<Found> {
        Vec::new()
    }
    pub fn locate(&self, place: &Place) -> Found {
        Found {
            place: place.clone(),
            chart: None,
            selection: Selection::default(),
            title: place.file.clone(),
            text: String::new(),
        }
    }
}
