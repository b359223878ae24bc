//! Damaged files, and old ones.

mod finds;
mod mutations;
mod old_files;
mod version_2;
