//! Internal: what the Python and C bindings share, so that both accept and refuse the same things.

mod error;
mod many;
mod stack;

use std::sync::LazyLock;

use getrandom::SysRng;
use isokex::group::{Member, Message, RingScheme, State, Step};
use isokex::{Backend, KeyFile, Kind, Scheme, Side, Status};
use zeroize::Zeroizing;

pub use self::error::{Class, Error, Result};
pub use self::many::{Refusals, agree_many};
pub use self::stack::{Caller, on_own_stack};

/// Every scheme with keys, the default first and the broken ones last.
pub static SCHEMES: LazyLock<Vec<Scheme>> =
    LazyLock::new(|| [Scheme::ALL, isokex_broken::schemes::ALL].concat());

/// Whether the caller asked for broken schemes.
#[derive(Clone, Copy)]
pub enum Broken {
    /// It did.
    Allowed,
    /// It did not. This is how it could, in its language.
    Refused(&'static str),
}

impl Broken {
    /// Refuses the scheme called `name`, if it is broken and was not asked for.
    pub fn check(self, name: &str, status: Status) -> Result<()> {
        match (self, status) {
            (Self::Refused(switch), Status::Broken) => Err(broken_scheme(name, switch)),
            _ => Ok(()),
        }
    }
}

/// The scheme with this name, as `side` uses it.
pub fn find_scheme(name: &str, side: Option<Side>, broken: Broken) -> Result<Scheme> {
    if name.eq_ignore_ascii_case("sidh-p747") {
        broken.check(name, Status::Broken)?;
        return Err(Class::Unsupported.error("sidh-p747 has no keys; it is a scheme for groups"));
    }
    let scheme = Scheme::find(name, &SCHEMES)?;
    broken.check(scheme.name(), scheme.status())?;
    match side {
        None => Ok(scheme),
        Some(side) if scheme.kind() == Kind::Sided => Ok(scheme.with_side(side)),
        Some(_) => Err(Class::Scheme.error(format!("{scheme} has no sides; leave out the side"))),
    }
}

/// Reads UTF-8 or, after a byte-order mark, UTF-16, as the command line does.
pub fn decode_text(bytes: &[u8]) -> Zeroizing<String> {
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    // The text never grows, which would leave copies of a secret behind.
    let room = decoder.max_utf8_buffer_length(bytes.len()).expect("the bytes fit in memory");
    let mut text = Zeroizing::new(String::with_capacity(room));
    let _ = decoder.decode_to_string(bytes, &mut text, true);
    text
}

/// The one key in a key file.
pub fn key_file(bytes: &[u8], broken: Broken) -> Result<KeyFile> {
    admit(KeyFile::parse(&decode_text(bytes), &SCHEMES)?, broken)
}

/// Every key in joined key files.
pub fn key_files(bytes: &[u8], broken: Broken) -> Result<Vec<KeyFile>> {
    let files = KeyFile::parse_all(&decode_text(bytes), &SCHEMES)?;
    files.into_iter().map(|file| admit(file, broken)).collect()
}

/// Starts a run, or takes the turn for `message`. Without a `scheme`, a start uses the default one, and
/// a later turn follows its message unless that is a downgrade. A broken scheme needs the `switch`.
pub fn take_turn(
    member: &Member,
    scheme: Option<RingScheme>,
    state: Option<&State>,
    message: Option<&Message>,
    switch: &'static str,
) -> Result<Step> {
    let Some(message) = message else {
        return Ok(member.start(&scheme.unwrap_or_default(), state, &mut SysRng)?);
    };
    let scheme = match scheme {
        Some(scheme) => scheme,
        None if message.scheme_name().starts_with("sidh-") => {
            member.authenticate(message)?;
            return Err(broken_scheme(message.scheme_name(), switch));
        }
        None => member.follow(state, message)?,
    };
    Ok(member.step(&scheme, state, message, &mut SysRng)?)
}

/// Makes this process use the back end with this name, or the fastest one for `auto`.
pub fn select_backend(name: &str) -> Result<()> {
    let backend = if name.eq_ignore_ascii_case("auto") { Backend::best() } else { name.parse()? };
    Ok(backend.select()?)
}

fn broken_scheme(name: &str, switch: &str) -> Error {
    Class::BrokenScheme.error(format!(
        "{name} was broken in 2022 and protects nothing; use {}, or {switch} to study it",
        Scheme::default()
    ))
}

fn admit(file: KeyFile, broken: Broken) -> Result<KeyFile> {
    broken.check(file.scheme().name(), file.scheme().status()).map(|()| file)
}
