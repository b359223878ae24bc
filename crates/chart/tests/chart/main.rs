//! Charts as the canvas sees them.

mod awkward;
mod fixtures;
mod layout;
mod routes;
mod shapes;
