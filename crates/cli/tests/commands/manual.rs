//! Completions and man pages.

use crate::{Shell, text};

#[test]
fn completions_know_the_commands_and_the_schemes() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Shell::new().ok(&format!("completions {shell}"));
        assert!(script.contains("keygen") && script.contains("x25519-ctidh2048"), "{shell}");
    }
}

#[test]
fn every_command_has_a_man_page() {
    let sh = Shell::new();
    sh.ok("man -o man/man1");
    assert_eq!(text(sh.read("man/man1/isokex.1")), sh.ok("man"));
    assert!(text(sh.read("man/man1/isokex-group-step.1")).contains("bob.state"));
}
