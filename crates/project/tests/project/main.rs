//! The editor's logic, tested on the small project in `guards/`.

mod assist;
mod behaviors;
mod causes;
mod charts;
mod clipboard;
mod crashes;
mod drafting;
mod extract;
mod finding;
mod fixes;
mod following;
mod limits;
mod map_names;
mod other_hands;
mod outline;
mod random_edits;
mod rename;
mod replace;
mod saved_games;
mod saving;
mod stand_ins;
mod stock_parts;
mod support;
mod words;
