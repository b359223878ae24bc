//! The sample and the starter are embedded by folder, which Cargo does not watch by itself.

fn main() {
    for embedded in ["behaviors", "populations", "assets", "src/starter"] {
        println!("cargo::rerun-if-changed={embedded}");
    }
}
