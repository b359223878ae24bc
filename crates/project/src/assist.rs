use sandtable_compiler::{Callable, Scope, Symbols};
use sandtable_model::expression::Role;
use std::ops::Range;
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Behavior,
    Function,
    Variable,
    Choice,
    Number,
    Text,
    Keyword,
    Operator,
    Unknown,
}
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completions {
    pub replace: Range<usize>,
    pub items: Vec<Completion>,
}
#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    pub label: String,
    pub insert: String,
    pub cursor_back: usize,
    pub detail: String,
    pub help: String,
    pub class: Class,
}
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CallForm {
    pub name: String,
    pub arguments: Vec<String>,
}
pub fn classify(_: &Symbols, _: &Scope, _: &str) -> Vec<(Range<usize>, Class)> {
    Vec::new()
}
pub fn complete(_: &Symbols, _: &Scope, _: &str, _: usize, _: Role) -> Completions {
    Completions::default()
}
pub fn signature_at<'a>(_: &'a Symbols, _: &str, _: usize) -> Option<(&'a Callable, usize)> {
    None
}
pub fn call_template(_: &Symbols, callable: &Callable) -> String {
    format!("{}()", callable.name)
}
impl CallForm {
    pub fn read(_: &str) -> Option<Self> {
        None
    }
    pub fn to_text(&self, _: &Symbols) -> String {
        format!("{}({})", self.name, self.arguments.join(", "))
    }
}
