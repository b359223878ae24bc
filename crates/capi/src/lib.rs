//! The runtime for C. `include/sandtable.h` is written from these sources, and is its manual.

#![expect(unsafe_code, reason = "C hands over raw pointers")]

mod agents;
mod boundary;
mod host;
mod library;
mod runtime;
mod value;
