//! Imports SimBionic projects and runs them.

mod conformance;
mod files;
mod idioms;
mod story;
