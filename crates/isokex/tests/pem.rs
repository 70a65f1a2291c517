//! Key files as people paste, mail and damage them.

use isokex::{Error, KeyFile, PublicKey, Scheme, SecretKey, pem};

const SIGNATURE: &str =
    "-----BEGIN PGP SIGNATURE-----\n\niHUEARYK\n=aB3x\n-----END PGP SIGNATURE-----\n";

#[test]
fn pasted_key_files_read_as_clean_ones() {
    for scheme in [Scheme::X25519, Scheme::X25519_CTIDH512, Scheme::HRSS] {
        let public = key(scheme).public_key().clone();
        let clean = public.to_pem();
        for pasted in [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', " "),
            clean.replace('\n', ""),
            clean.replace('\n', " \t\n\n    "),
            clean.replace('\n', "\n> "),
            clean.replace('\n', "\n# "),
            clean.replace('\n', "\n  // "),
            clean.replace('\n', "\\u000a").replace('+', "\\u002B").replace('=', "\\u003d"),
            format!("# Alice\r{}", clean.replace('\n', "\r")),
            clean.replace('\n', "=\r\n"),
            clean.replace(' ', "\u{a0}"),
            clean.replace(' ', "\n> "),
            clean.replace('=', ""),
            clean.replace("-----", "\u{2014}\u{2013}"),
            clean.replace("--", "\u{2014}"),
            clean.replace('-', "\u{2013}"),
            clean.replace("-----", ""),
            clean.replace("PUBLIC KEY", "Public key").replace("BEGIN", "begin"),
            clean.trim_matches(['-', '\n']).into(),
            format!("{}\nAlice", clean.trim_end_matches(['-', '\n'])),
            format!("\u{feff}{}", clean.trim_end()),
            format!("PEER=\"{}\"\nPORT=7\n", clean.replace('\n', "\\n")),
            format!("{{\"key\": \"{}\"}}", clean.replace('\n', "\\\\r\\\\n").replace('/', "\\/")),
            format!("My key\n------\n\n{clean}-- \nAlice"),
            format!("-----Original message-----\nBegin here\n--------\n{clean}"),
            format!("To begin the public key exchange:\n{clean}\0"),
            format!("Keys\n-----\nBegin by saving this:\n{clean}\n-----\nEnd of the key"),
            format!("--- begin Bob's public key ---\n{clean}--- end Bob's public key ---"),
            format!(
                "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n{}{SIGNATURE}",
                format!("\n{clean}").replace("\n-", "\n- -")
            ),
        ] {
            assert_eq!(PublicKey::from_pem(&pasted).as_ref(), Ok(&public), "{pasted}");
            let twice = KeyFile::parse_all(&format!("{pasted}\n{pasted}"), Scheme::ALL).unwrap();
            assert_eq!(twice.len(), 2, "{pasted}");
        }
        assert_eq!(KeyFile::parse_all(&clean.trim().repeat(3), Scheme::ALL).unwrap().len(), 3);
    }
}

#[test]
fn damaged_key_files_name_their_fault() {
    let clean = key(Scheme::X25519).public_key().to_pem();
    let two = clean.repeat(2);
    for (text, fault) in [
        ("", "it is empty"),
        ("\u{feff} \r\n", "it is empty"),
        ("hello", "no -----BEGIN line"),
        (&clean[..60], "starts on line 1 is cut short"),
        (&two[40..], "ends on line 2 lacks its -----BEGIN line"),
        (&two, "several keys"),
        (&clean.replace('=', "!"), "line 2 has \"!\", which is not base64"),
        (&clean.replace('=', "=3D"), "\"=3D\", which is not base64 but quoted-printable"),
        (&clean.replace('\n', "<BR>\n"), "line 1 has \"<BR>\", which is not base64 but HTML"),
        (&clean.replace('=', "AA"), "not whole base64"),
        (&clean.replacen('\n', "\nProc-Type: 4,ENCRYPTED\n", 1), "encrypted"),
        (&clean.replace("END X25519", "END HRSS"), "lines differ"),
        (&clean.replace("X25519", "HRSS"), "wrong length"),
        (&clean.replace("X25519", "RSA\x1b"), r#"label is "RSA\u{1b} PUBLIC KEY""#),
        (SIGNATURE, r#"label is "PGP SIGNATURE""#),
    ] {
        let message = PublicKey::from_pem(text).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
}

#[test]
fn a_list_is_never_short_of_a_key() {
    let clean = key(Scheme::X25519).public_key().to_pem();
    for label in ["PUBLIC KEY", "X25519-LATER PUBLIC KEY"] {
        let list = clean.replace("X25519 PUBLIC KEY", label) + &clean;
        let refusal = KeyFile::parse_all(&list, Scheme::ALL).unwrap_err();
        assert_eq!(refusal, Error::ForeignLabel(label.into()));
    }
    let cut = |len| format!("{clean}{}\n{clean}", &clean[..len]);
    let misspelt = clean.replace("PUBLIC", "PUBLC") + &clean;
    let endless = clean[..75].replace("X25519", "X448") + "\n" + &clean;
    for list in (12..clean.len() - 7).map(cut).chain([misspelt, endless]) {
        assert!(KeyFile::parse_all(&list, Scheme::ALL).is_err(), "{list}");
    }
    // Whichever character of a list goes missing, it is refused or has both keys.
    let list = clean.repeat(2);
    for at in 0..list.len() {
        let damaged = [&list[..at], &list[at + 1..]].concat();
        let keys = KeyFile::parse_all(&damaged, Scheme::ALL);
        assert!(keys.map_or(true, |keys| keys.len() == 2), "{damaged}");
    }
}

#[test]
fn a_list_never_counts_a_key_in_a_comment() {
    let public = key(Scheme::X25519).public_key().clone();
    let clean = public.to_pem();
    for mark in ["#", "# ", "  ## ", "; ", "// ", "> # "] {
        let every_line = String::from_iter(clean.lines().map(|line| format!("{mark}{line}\n")));
        let one_line = format!("{mark}PEER=\"{}\"\n", clean.replace('\n', "\\n"));
        for comment in [every_line, one_line] {
            assert_eq!(PublicKey::from_pem(&comment).as_ref(), Ok(&public));
            let refusal = KeyFile::parse_all(&(clean.clone() + &comment), Scheme::ALL).unwrap_err();
            assert_eq!(refusal, Error::KeyFile(pem::Error::CommentedOut(4)), "{comment}");
            assert!(KeyFile::parse_all(&comment, Scheme::ALL).is_err());
        }
    }
}

#[test]
fn no_error_quotes_a_secret() {
    let clean = key(Scheme::X25519).to_pem();
    let digits = clean.lines().nth(1).unwrap().to_uppercase();
    for at in 0..clean.len() {
        for intruder in ["", " ", "=", "<", "&", "%", "--", "\n-----END "] {
            let damaged = [&clean[..at], intruder, &clean[at + 1..]].concat();
            let Err(error) = SecretKey::from_pem(&damaged) else { continue };
            let message = error.to_string().to_uppercase();
            let quoted = (0..digits.len() - 4).find(|&i| message.contains(&digits[i..i + 4]));
            assert_eq!(quoted, None, "{damaged}\n{error}");
        }
    }
}

fn key(scheme: Scheme) -> SecretKey {
    SecretKey::from_seed(scheme, &[1; 32]).unwrap()
}
