//! Imports SimBionic projects and runs them, and exports projects.

mod conformance;
mod files;
mod idioms;
mod maps;
mod review;
mod sbj_export;
mod story;
mod traces;
