//! Watches the embedded projects, and gives the Windows program its icon and manifest.

fn main() {
    // `src/templates.rs` embeds them by folder, which Cargo does not watch by itself.
    for embedded in
        ["behaviors", "populations", "assets", "examples/shop", "examples/museum", "src/templates"]
    {
        println!("cargo::rerun-if-changed={embedded}");
    }
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        println!("cargo::rerun-if-changed=release");
        let mut resources = winresource::WindowsResource::new();
        resources.set_icon("release/icon.ico").set_manifest_file("release/sandtable.manifest");
        resources.set("FileDescription", "Sandtable").set("ProductName", "Sandtable");
        if let Err(error) = resources.compile() {
            println!("cargo::warning=the program will have no icon or manifest: {error}");
        }
    }
}
