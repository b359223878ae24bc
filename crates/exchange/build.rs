//! The C# runtime is embedded by folder, which Cargo does not watch by itself.

fn main() {
    println!("cargo::rerun-if-changed=../../runtimes/csharp/src");
}
