//! Stories of runs. Each expected trace is worked out from the rules in `docs/behaviors.md`.

mod agents;
mod budgets;
mod chance;
mod charts;
mod choices;
mod each;
mod errors;
mod events;
mod first_values;
mod functions;
mod generated;
mod guard;
mod guards;
mod interrupts;
mod language;
mod lasting;
mod lists;
mod messages;
mod outcomes;
mod parallel;
mod shortcuts;
mod snapshots;
mod story;
mod timers;
mod tracing;
mod variants;
