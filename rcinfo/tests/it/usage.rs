use std::process::Command;

use crate::{rcinfo, run};

#[test]
fn no_arguments_or_an_unknown_command_is_bad_usage() {
    let bare = run(&mut Command::new(env!("CARGO_BIN_EXE_rcinfo")));
    assert_eq!(bare.status, 1);
    assert!(bare.stderr.contains("Usage"), "{bare:?}");
    assert_eq!(rcinfo("demo", &["fly"]).status, 1);
}

#[test]
fn asking_for_help_succeeds() {
    let help = rcinfo("demo", &["--help"]);
    assert_eq!(help.status, 0);
    assert!(help.stdout.contains("--mod"), "{help:?}");
}
