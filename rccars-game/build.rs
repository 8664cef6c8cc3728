//! Gives the Windows program its icon and its version.

use std::env;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=assets/icon.ico");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("windows") {
        return Ok(());
    }
    let compiled = winresource::WindowsResource::new()
        .set_icon("assets/icon.ico")
        .set("ProductName", "rccars")
        .set("FileDescription", "rccars")
        .compile();
    match compiled {
        // A type check or a test needs no resource compiler.
        Err(error) if env::var("PROFILE").as_deref() == Ok("debug") => {
            println!("cargo::warning=the program will have no icon: {error}");
            Ok(())
        }
        other => other,
    }
}
