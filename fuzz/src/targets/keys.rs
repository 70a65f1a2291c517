//! Key files and bare keys, as text in any encoding.

use isokex::KeyFile;

use crate::encoding::Encoding;
use crate::{input, key_text, rfc8410, schemes};

pub fn run(data: &[u8]) {
    for encoding in [Encoding::Hex, Encoding::Base64] {
        if let Ok(bytes) = encoding.decode(data) {
            assert_eq!(encoding.decode(&encoding.encode(&bytes)).unwrap(), bytes);
        }
    }
    let _ = (rfc8410::read(data), key_text::may_be_key(data));
    let Ok(keys) = KeyFile::parse_all(&input::decode_text(data), &schemes::ALL) else { return };
    // The rest are parsed, and validating them would only take longer.
    let file = &keys[keys.len() - 1];
    let again = |text: &str| KeyFile::parse(text, &schemes::ALL).unwrap();
    if let Ok(key) = file.public_key() {
        assert_eq!(again(&key.to_pem()).public_key().unwrap(), key);
        assert_eq!(again(&key.to_string()).public_key().unwrap(), key);
    }
    // A secret of CTIDH is fully checked without its public key, which takes long.
    if file.raw_secret().is_ok()
        && !file.scheme().name().contains("ctidh")
        && let Ok(key) = file.secret_key()
    {
        assert_eq!(again(&key.to_pem()).raw_secret().unwrap().as_bytes(), key.as_bytes());
    }
}
