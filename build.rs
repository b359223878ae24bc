//! The projects in `src/templates.rs` are embedded by folder, which Cargo does not watch by itself.

fn main() {
    for embedded in
        ["behaviors", "populations", "assets", "examples/shop", "examples/museum", "src/templates"]
    {
        println!("cargo::rerun-if-changed={embedded}");
    }
}
