//! Bare operations, on secrets as bytes so that no public key is computed unasked.

use std::ffi::c_char;

use getrandom::SysRng;
use isokex::hazmat::{self, RawSecret, Replay};
use zeroize::Zeroizing;

use crate::boundary::{Output, Result, create, fill, input, object, set};
use crate::keys::PublicKey;
use crate::schemes::choose;
use crate::status::{Report, Status};

/// HAZARDOUS, as are all `isokex_hazmat_` functions: they derive no key. A raw shared value is not
/// uniform, it binds neither party's public key, and a peer can steer it. Hash it with your transcript.
///
/// Samples a secret as the scheme's reference does. It draws from the stream `random` and says in `used`,
/// which may be NULL, how many bytes it took. If `random` is NULL it draws from the system.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_hazmat_generate(
    scheme: *const c_char,
    flags: u32,
    random: *const u8,
    random_len: usize,
    used: *mut usize,
    secret: *mut u8,
    secret_size: usize,
    secret_len: *mut usize,
    error: *mut Report,
) -> Status {
    set(used, 0);
    fill([Output(secret, secret_size, secret_len)], error, || {
        let (scheme, mut stream) =
            (choose(scheme, flags)?, Replay::new(input("random", random, random_len)?));
        let secret = match random.is_null() {
            true => RawSecret::generate(scheme, &mut SysRng)?,
            false => RawSecret::generate(scheme, &mut stream)?,
        };
        set(used, random_len - stream.remaining());
        Ok([Zeroizing::new(secret.as_bytes().to_vec())])
    })
}

/// The bytes of a secret's public key, even if no peer would accept them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_hazmat_public_bytes(
    scheme: *const c_char,
    flags: u32,
    secret: *const u8,
    secret_len: usize,
    data: *mut u8,
    data_size: usize,
    data_len: *mut usize,
    error: *mut Report,
) -> Status {
    fill([Output(data, data_size, data_len)], error, || {
        Ok([read(scheme, flags, secret, secret_len)?.public_bytes()?])
    })
}

/// The raw shared value: the secret applied to `peer`. For CTIDH it is what highctidh's C and Go give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_hazmat_shared(
    scheme: *const c_char,
    flags: u32,
    secret: *const u8,
    secret_len: usize,
    peer: *const PublicKey,
    shared: *mut u8,
    shared_size: usize,
    shared_len: *mut usize,
    error: *mut Report,
) -> Status {
    fill([Output(shared, shared_size, shared_len)], error, || {
        Ok([read(scheme, flags, secret, secret_len)?.shared(&object("peer", peer)?.0)?])
    })
}

/// The secret applied to `key`, as a public key. Blinding commutes with `isokex_hazmat_shared`, and its
/// result is also the raw value that the secret shares with the owner of `key`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_hazmat_blind(
    out: *mut *mut PublicKey,
    scheme: *const c_char,
    flags: u32,
    secret: *const u8,
    secret_len: usize,
    key: *const PublicKey,
    error: *mut Report,
) -> Status {
    create(out, error, || {
        Ok(PublicKey(read(scheme, flags, secret, secret_len)?.blind(&object("key", key)?.0)?))
    })
}

/// Encapsulates in HRSS or SIKE, drawing from the start of `random`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_hazmat_encap(
    key: *const PublicKey,
    random: *const u8,
    random_len: usize,
    ciphertext: *mut u8,
    ciphertext_size: usize,
    ciphertext_len: *mut usize,
    shared: *mut u8,
    shared_size: usize,
    shared_len: *mut usize,
    error: *mut Report,
) -> Status {
    let outputs = [
        Output(ciphertext, ciphertext_size, ciphertext_len),
        Output(shared, shared_size, shared_len),
    ];
    fill(outputs, error, || {
        let mut stream = Replay::new(input("random", random, random_len)?);
        let (ciphertext, shared) = hazmat::encap(&object("key", key)?.0, &mut stream)?;
        Ok([ciphertext.into(), shared])
    })
}

unsafe fn read(
    scheme: *const c_char,
    flags: u32,
    secret: *const u8,
    len: usize,
) -> Result<RawSecret> {
    Ok(RawSecret::from_bytes(choose(scheme, flags)?, input("secret", secret, len)?)?)
}
