//! The editor's logic, tested on the small project in `guards/`.

mod assist;
mod behaviors;
mod charts;
mod clipboard;
mod drafting;
mod extract;
mod finding;
mod fixes;
mod random_edits;
mod rename;
mod saving;
mod stand_ins;
mod support;
