//! Arguments and files that must not be quoted as they are.

use crate::keys::with_keys;
use crate::text;

#[test]
fn no_error_quotes_a_key() {
    let sh = with_keys("x25519", &["a"]);
    let pem = text(sh.read("a.key"));
    let [hex, base64] =
        ["hex", "base64"].map(|to| sh.ok(&format!("export --secret a.key --to {to}")));
    let run = |words: Vec<String>| {
        let output = sh.command("").args(&words).output().unwrap();
        let said = text(output.stderr) + &text(output.stdout);
        assert!(!said.contains(&hex[20..32]) && !said.contains(&base64[20..32]), "{said}");
        (output.status.code(), said)
    };
    for key in [&pem, &hex, &base64] {
        let with_key =
            |line: &str| Vec::from_iter(line.split(' ').map(|w| w.replace("KEY", key.trim())));
        for line in [
            "agree -k KEY a.pub",
            "agree --key=KEY a.pub",
            "pubkey -- KEY",
            "import -s x25519 --secret --from hex KEY -o new",
            "tls serve --listen 127.0.0.1:0 --cert=KEY --key=KEY",
        ] {
            let (code, said) = run(with_key(line));
            assert!(code == Some(2) && said.contains("a file name is wanted"), "{line}: {said}");
        }
        for line in ["KEY", "keygen -s KEY -o k", "pubkey a.key KEY", "experiment --profile=KEY"] {
            assert_eq!(run(with_key(line)).0, Some(2), "{line}");
        }
        sh.write("misplaced", key.replace('\n', ""));
        assert_eq!(run(with_key("experiment --profile misplaced")).0, Some(1));
        sh.write("misplaced", format!("PrivateKey = {key}"));
        sh.write("request", format!("{{\"scheme\": \"x25519\", \"secrets\": {key:?}}}"));
        for line in
            ["experiment --profile misplaced", "experiment --cpu-times misplaced", "kat misplaced"]
        {
            assert_eq!(run(with_key(line)).0, Some(1), "{line}");
        }
        assert!(!sh.ok("raw < request").contains(&base64[20..32]));
    }
    // Without quotes, the shell splits the key into words.
    let words = ["agree", "-k"].into_iter().chain(pem.split_whitespace()).map(String::from);
    assert!(run(words.collect()).1.contains("a file name is wanted"));
    assert_eq!(run(vec!["export".into(), "a.pub".into(), format!("-o={pem}")]).0, Some(2));
    assert_eq!(std::fs::read_dir(sh.path("")).unwrap().count(), 4);
}

#[test]
fn ordinary_words_are_not_taken_for_a_key() {
    let sh = with_keys("x25519", &["a"]);
    sh.fails("agree --context front-end -k a.key", 2, "required arguments");
    let made = sh.command("keygen -s x25519 -o").arg("back-end key.pem").output().unwrap();
    assert!(made.status.success() && sh.path("back-end key.pem").exists());
}

#[test]
fn names_stay_text_on_a_terminal() {
    let sh = with_keys("", &[]);
    sh.fails("pubkey \x1b[2Jkey", 1, r"cannot read \u{1b}[2Jkey");
    sh.fails("pubkey a\u{202e}yek", 1, r"cannot read a\u{202e}yek");
    for line in ["decap -k k a.ct b\x1b[2J", "--x\x1b[2J", "keygen -s \x1b[2J", "tls \x1b[2J"] {
        let output = sh.command(line).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output();
        let said = text(output.unwrap().stderr);
        assert!(said.contains(r"\u{1b}[2J") && !said.contains("\x1b[2J"), "{said}");
    }
}
