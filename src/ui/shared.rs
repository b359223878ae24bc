//! What panels share: the selection, the run, requests and commands, and the parts that show those.

pub mod keeping;

pub mod workspace;

pub mod after_action;
pub mod agent_symbols;
pub mod background_query;
pub mod background_task;
pub mod calibration_runner;
pub mod callables;
pub mod camera;
pub mod commands;
pub mod context;
pub mod coverage;
pub mod debugging;
pub mod defaults;
pub mod dialogs;
pub mod elements;
pub mod experiment_runner;
pub mod field;
pub mod file_request;
pub mod maps;
pub mod pane;
pub mod rows;
pub mod run;
pub mod slot_menu;
pub mod test_results;
pub mod test_runner;
pub mod view;
