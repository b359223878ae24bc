//! The sample and the starters are embedded by folder, which Cargo does not watch by itself.

fn main() {
    for embedded in ["behaviors", "populations", "assets", "src/starter", "src/own_starter"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
}
