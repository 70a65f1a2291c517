//! Public keys as `SCHEME:BASE64`, alone and in lists.

use isokex::{Error, KeyFile, PublicKey, Scheme, SecretKey};

/// Alice's key in RFC 7748.
const ALICE: &str = "x25519:hSDwCYkwp1R0i33ctD73Wg2/Og0mOBr066SpjqqbTmo=";

#[test]
fn a_line_reads_back_however_it_was_pasted() {
    let alice: PublicKey = ALICE.parse().unwrap();
    assert_eq!((alice.to_string().as_str(), &alice.as_ref()[..2]), (ALICE, &[0x85, 0x20][..]));
    for pasted in [
        format!("\u{feff}  {ALICE}\r\n"),
        format!("# a comment\n\n{ALICE} # Alice\n"),
        format!("Hello,\n\n> my key is {ALICE}.\n-- \nAlice"),
        format!("PEER={ALICE}"),
        format!("It is “{ALICE}”, or so."),
        format!("**{ALICE}**"),
        ALICE.replace('/', "\\/").replace('=', "\\u003d"),
        format!("{{\"key\":\"{ALICE}\\n\"}}"),
        ALICE.replace("x25519", "X25519").replace('=', ""),
    ] {
        assert_eq!(pasted.parse().as_ref(), Ok(&alice), "{pasted}");
    }
    for scheme in [Scheme::X25519_CTIDH512, Scheme::CHS, Scheme::HRSS] {
        let secret = SecretKey::random(scheme).unwrap();
        assert_eq!(secret.public_key().to_string().parse().as_ref(), Ok(secret.public_key()));
    }
    assert_eq!(SecretKey::from_pem(ALICE), Err(Error::ExpectedSecret));
    assert_eq!(format!("x25519:{}", "A".repeat(43)).parse::<PublicKey>(), Err(Error::LowOrder));
}

#[test]
fn lines_and_blocks_keep_their_order() {
    let keys = [1, 2, 3, 4, 5].map(key);
    let [a, b, c, d, e] = &keys;
    let (b, d) = (b.to_pem(), d.to_pem());
    let list =
        format!("{a}\n# {ALICE}\n; {ALICE}\n\t//{ALICE}\nBob:\n{b}\n{c}\r\n{}{e}", d.trim_end());
    assert_eq!(read(&list).unwrap(), keys);
    assert!(matches!(read(&format!("{a} {b}")), Err(Error::KeyLine { line: 1, .. })));
}

#[test]
fn a_damaged_line_is_never_dropped() {
    let (line, pem) = (key(1).to_string(), key(2).to_pem());
    for other in [format!("{ALICE}\n"), pem] {
        for at in 0..line.len() {
            for intruder in ["", " ", "!", "_"] {
                let list = format!("{other}{}{intruder}{}\n", &line[..at], &line[at + 1..]);
                assert!(read(&list).map_or(true, |keys| keys.len() == 2), "{list}");
            }
        }
    }
    for end in 1..line.len() - 1 {
        assert!(read(&format!("{ALICE}\n{}", &line[..end])).is_err(), "{end}");
    }
    let (digits, pem) = (&ALICE[7..], key(2).to_pem());
    for start in ["x25519:\n", "Dan: x25519: ", "Dan: x25591:", "X25591:", "dan smith x2519:"] {
        assert!(read(&format!("{pem}{start}{digits}")).is_err(), "{start}");
    }
    let later = format!("{ALICE}\n\n{}", line.replace("x25519", "x25519-later"));
    assert!(matches!(read(&later), Err(Error::KeyLine { line: 3, .. })));
}

#[test]
fn a_line_in_another_encoding_is_never_dropped() {
    let first = format!("{}\n", key(1));
    let with_zeros = String::from_iter(ALICE.chars().flat_map(|c| [c, '\0']));
    assert_eq!(read(&format!("{first}\u{fffd}\u{fffd}{with_zeros}")).unwrap().len(), 2);
    for bytes in [ALICE, &format!("\0{with_zeros}")] {
        let units = bytes.as_bytes().as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
        let misread = String::from_utf16_lossy(&Vec::from_iter(units));
        assert!(read(&format!("{first}{misread}")).is_err());
    }
    assert!(read(&format!("{}\n这是我的公钥，请核对指纹。\n{first}", "一".repeat(40))).is_ok());
}

#[test]
fn notes_round_a_block_are_no_keys() {
    let (key, digits) = (key(1), &ALICE[7..]);
    let notes = format!("x25519:\nSHA256:{digits}\n bh={digits};\nhttps://example.org/{digits}\n");
    let notes = format!("{notes}sha256:{digits}\nopenpgp4fpr:{}\n", "0D69E11F".repeat(5))
        + "laptop:/home/bob/Documents/keys/isokex/peers/laptop.pub\n";
    assert_eq!(read(&(notes + &key.to_pem())).unwrap(), [key]);
}

fn read(text: &str) -> Result<Vec<PublicKey>, Error> {
    KeyFile::parse_all(text, Scheme::ALL)?.iter().map(KeyFile::public_key).collect()
}

fn key(seed: u8) -> PublicKey {
    SecretKey::from_seed(Scheme::X25519, &[seed; 32]).unwrap().public_key().clone()
}
