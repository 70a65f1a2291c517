//! What `cargo xtask hw run` refuses before it needs a simulator.

use std::fs;
use std::process::Command;

#[test]
fn a_wrong_file_gets_one_line_with_its_name_and_a_remedy() {
    let record = |lengths: [usize; 5]| {
        let fields = ["seed", "pk", "sk", "ct", "ss"].into_iter().zip(lengths);
        fields.fold("count = 0\n".to_owned(), |text, (name, len)| {
            format!("{text}{name} = {}\n", "00".repeat(len))
        })
    };
    let directory = tempfile::tempdir().unwrap();
    for (text, remedy) in [
        (record([48, 378, 434, 402, 24]), "give --prime p503"),
        (record([48, 197, 350, 236, 16]), "not for compressed SIKE"),
        ("count = 0\n".into(), "check that the file is whole"),
        (String::new(), "give a NIST .rsp file"),
    ] {
        fs::write(directory.path().join("given.rsp"), text).unwrap();
        let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
        xtask.args(["hw", "run", "--prime", "p434", "given.rsp"]).env("RUST_BACKTRACE", "1");
        let output = xtask.current_dir(&directory).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), error.lines().count()), (Some(1), 1), "{error}");
        assert!(error.starts_with("error: given.rsp: ") && error.contains(remedy), "{error}");
    }
}
