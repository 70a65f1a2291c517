//! One key for a group, with rosters, states and messages as the command line's texts.

use std::ffi::{CString, c_char};
use std::ptr;

use isokex::Scheme;
use isokex::Status::Broken;
use isokex::group::{self, Message, Roster, State};
use isokex_bindings::{decode_text, key_files, take_turn};
use isokex_broken::ring::Parameters;
use zeroize::Zeroizing;

use crate::boundary::{Result, create, free, input, name, object};
use crate::keys::SecretKey;
use crate::schemes::{ISOKEX_MERGE, broken, choose, text};
use crate::status::{Report, Status};

/// The characters in a group key's fingerprint, without the NUL after them.
pub const ISOKEX_FINGERPRINT_LEN: usize = 79;

/// The scheme of a run's fresh secrets. It need not be the scheme of the roster's keys.
pub struct RingScheme(group::RingScheme);

/// The owner of one key in a roster. It serves any number of runs, each with a state of its own.
pub struct Member(group::Member);

/// What a turn gives. Deal with the fields in their order here: a turn that is cut short anywhere can
/// then be taken again. An absent field is NULL with a length of 0, and a NUL follows each text.
#[repr(C)]
pub struct Step {
    /// To be saved, as a secret key is, before anything leaves this member.
    pub state: *const c_char,
    /// Its length.
    pub state_len: usize,
    /// For the next member. Only the last member's second turn has none.
    pub message: *const c_char,
    /// Its length.
    pub message_len: usize,
    /// The member that gets the message, counted from 1.
    pub recipient: usize,
    /// The key, on this member's second turn.
    pub key: *const u8,
    /// Its length.
    pub key_len: usize,
    /// With the key: `ISOKEX_FINGERPRINT_LEN` characters for the members to compare, which may be
    /// said in public.
    pub fingerprint: *const c_char,
    /// True with every key: no member is given one that could be a replay.
    pub is_fresh: bool,
    /// With the key: a record without the secret, to replace the saved state.
    pub finished: *const c_char,
    /// Its length.
    pub finished_len: usize,
}

/// Chooses a run's scheme: CTIDH, X25519, CHS, a hybrid, or the broken "sidh-p747".
/// `flags` may hold `ISOKEX_ALLOW_BROKEN` and, for SIDH, `ISOKEX_MERGE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_ring_scheme_new(
    out: *mut *mut RingScheme,
    scheme: *const c_char,
    flags: u32,
    error: *mut Report,
) -> Status {
    create(out, error, || {
        let entry = isokex_catalogue::find(name(scheme, Scheme::default().name())?)?;
        if let Some(merged) = entry.merged_ring() {
            broken(flags & !ISOKEX_MERGE)?.check(entry.name(), entry.status())?;
            return Ok(RingScheme(if flags & ISOKEX_MERGE == 0 { entry.ring()? } else { merged }));
        }
        Ok(RingScheme(choose(scheme, flags)?.try_into()?))
    })
}

/// BROKEN: likewise for n-party SIDH, on the content of a file from `isokex group params`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_ring_scheme_from_json(
    out: *mut *mut RingScheme,
    flags: u32,
    text: *const c_char,
    text_len: usize,
    error: *mut Report,
) -> Status {
    create(out, error, || {
        let text = decode_text(input("text", text.cast(), text_len)?);
        sidh(flags, || Ok(Parameters::from_json(&text)?))
    })
}

/// Frees a run's scheme.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_ring_scheme_free(scheme: *mut RingScheme) {
    free(scheme);
}

/// Finds `key` in `roster`, which is the public key files of 2 to 64 members joined in ring order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_member_new(
    out: *mut *mut Member,
    key: *const SecretKey,
    roster: *const c_char,
    roster_len: usize,
    error: *mut Report,
) -> Status {
    create(out, error, || {
        let key = object("key", key)?;
        // `Roster` refuses broken keys itself, and no flag would change that.
        let files =
            key_files(input("roster", roster.cast(), roster_len)?, isokex_catalogue::Gate::Open)?;
        Roster::check_size(files.len())?;
        let keys = files.iter().map(|file| Ok(file.public_key()?)).collect::<Result<_>>()?;
        Ok(Member(group::Member::new(&key.0, Roster::new(keys)?)?))
    })
}

/// Its place in the roster, counted from 1, or 0 if `member` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_member_number(member: *const Member) -> usize {
    member.as_ref().map_or(0, |member| member.0.number())
}

/// Starts a run as member 1, on `scheme` or, if that is NULL, on the default. A new run has an
/// empty `state`. Giving that of an earlier start asks for the same run again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_member_start(
    out: *mut *mut Step,
    member: *const Member,
    scheme: *const RingScheme,
    state: *const c_char,
    state_len: usize,
    error: *mut Report,
) -> Status {
    create(out, error, || turn(member, scheme, input("state", state.cast(), state_len)?, None))
}

/// Takes the turn that `message` is for, on all cores. `state` is the latest that this member saved in
/// the run, or empty. If `scheme` is NULL, it follows the message to any scheme that has every kind of
/// protection, classical or post-quantum, that the roster's keys have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_member_step(
    out: *mut *mut Step,
    member: *const Member,
    scheme: *const RingScheme,
    state: *const c_char,
    state_len: usize,
    message: *const c_char,
    message_len: usize,
    error: *mut Report,
) -> Status {
    create(out, error, || {
        let message =
            Message::from_text(&decode_text(input("message", message.cast(), message_len)?))?;
        turn(member, scheme, input("state", state.cast(), state_len)?, Some(&message))
    })
}

/// Wipes and frees a member.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_member_free(member: *mut Member) {
    free(member);
}

/// Wipes and frees a step, with all that it points to. Its fields must be unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isokex_step_free(step: *mut Step) {
    let Some(&Step {
        state,
        state_len,
        message,
        message_len,
        key,
        key_len,
        fingerprint,
        finished,
        finished_len,
        ..
    }) = step.as_ref()
    else {
        return;
    };
    take_back(state.cast(), state_len);
    take_back(message.cast(), message_len);
    take_back(key, key_len);
    take_back(finished.cast(), finished_len);
    if !fingerprint.is_null() {
        drop(CString::from_raw(fingerprint.cast_mut()));
    }
    free(step);
}

fn sidh(flags: u32, parameters: impl FnOnce() -> Result<Parameters>) -> Result<RingScheme> {
    broken(flags & !ISOKEX_MERGE)?.check("n-party SIDH", Broken)?;
    let parameters = parameters()?;
    Ok(RingScheme(if flags & ISOKEX_MERGE == 0 {
        parameters.scheme()
    } else {
        parameters.merged_scheme()
    }))
}

unsafe fn turn(
    member: *const Member,
    scheme: *const RingScheme,
    state: &[u8],
    message: Option<&Message>,
) -> Result<Step> {
    let (member, scheme) =
        (object("member", member)?, scheme.as_ref().map(|scheme| scheme.0.clone()));
    let state = (!state.is_empty()).then(|| State::from_text(&decode_text(state))).transpose()?;
    let switch = "an isokex_ring_scheme made with ISOKEX_ALLOW_BROKEN";
    let step = take_turn(&member.0, scheme, state.as_ref(), message, switch)?;

    let (state, state_len) = lend(Some(step.state.to_text()));
    let (message, message_len) = lend(step.message.as_ref().map(Message::to_text));
    let (key, key_len) = lend(step.key.as_ref().map(|key| key.key().as_bytes()));
    let (finished, finished_len) = lend(step.finished.as_ref().map(State::to_text));
    Ok(Step {
        state: state.cast(),
        state_len,
        message: message.cast(),
        message_len,
        recipient: step.message.as_ref().map_or(0, Message::recipient),
        key,
        key_len,
        fingerprint: step
            .key
            .as_ref()
            .map_or(ptr::null(), |key| text(key.fingerprint()).into_raw()),
        is_fresh: step.key.as_ref().is_some_and(|key| key.is_fresh()),
        finished: finished.cast(),
        finished_len,
    })
}

/// A copy on the heap, with a NUL after it.
fn lend(bytes: Option<impl AsRef<[u8]>>) -> (*const u8, usize) {
    let Some(bytes) = bytes else { return (ptr::null(), 0) };
    let copy = [bytes.as_ref(), &[0]].concat().into_boxed_slice();
    (Box::into_raw(copy).cast(), bytes.as_ref().len())
}

/// Wipes and frees what [`lend`] gave.
unsafe fn take_back(start: *const u8, len: usize) {
    if !start.is_null() {
        drop(Zeroizing::new(Box::from_raw(ptr::slice_from_raw_parts_mut(
            start.cast_mut(),
            len + 1,
        ))));
    }
}
