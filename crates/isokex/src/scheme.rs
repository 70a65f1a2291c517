//! The handle that names a scheme.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::str::FromStr;

use crate::Error;
use crate::primitive::{Action, Definition, NativeKem, Primitive};

/// A scheme with its parameters: one of the constants here, or of those in `isokex-broken`.
///
/// ```
/// use isokex::{Scheme, Status};
///
/// let scheme: Scheme = "HRSS".parse()?;
/// assert_eq!(scheme, Scheme::HRSS);
/// assert_eq!((scheme.status(), scheme.sizes().public), (Status::Unbroken, 1138));
/// # Ok::<(), isokex::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Scheme {
    definition: &'static Definition,
    side: Option<Side>,
}

/// What is known of a scheme's security.
///
/// ```
/// use isokex::{Scheme, Status};
///
/// assert_eq!(Scheme::X25519.status(), Status::Classical);
/// assert!(Scheme::ALL.iter().all(|scheme| scheme.status() != Status::Broken));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Meant to resist quantum computers, and not broken. It is not standardised either.
    Unbroken,
    /// Not broken today, but a large quantum computer would break it.
    Classical,
    /// An ordinary computer recovers the secret key.
    Broken,
}

/// A kind of protection that a scheme gives. A hybrid gives both.
///
/// ```
/// assert_eq!(isokex::group::Protection::PostQuantum.to_string(), "post-quantum protection");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protection {
    /// That of a discrete logarithm, which holds even if the post-quantum scheme is broken.
    Classical,
    /// That of a scheme which is meant to resist quantum computers.
    PostQuantum,
}

/// The family of a scheme.
///
/// ```
/// use isokex::{Kind, Scheme};
///
/// assert_eq!([Scheme::CTIDH512.kind(), Scheme::HRSS.kind()], [Kind::Commuting, Kind::Kem]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Agreement between any two keys, encapsulation and blinding.
    Commuting,
    /// Agreement between keys of different [`Side`]s, and encapsulation. This is SIDH.
    Sided,
    /// Encapsulation alone.
    Kem,
}

/// A party's role in SIDH. The two parties take different sides.
///
/// ```
/// use isokex::Side;
///
/// assert_eq!(Side::A.other(), Side::B);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Alice: isogenies whose degree is a power of 2.
    A,
    /// Bob: isogenies whose degree is a power of 3.
    B,
}

/// A scheme's lengths, in bytes.
///
/// ```
/// let sizes = isokex::Scheme::X25519_CTIDH512.sizes();
/// assert_eq!((sizes.public, sizes.secret), (32 + 64, 32 + 74));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sizes {
    /// A secret key. For SIDH without a side, the longer of the two.
    pub secret: usize,
    /// A public key.
    pub public: usize,
    /// A ciphertext.
    pub ciphertext: usize,
    /// A shared value as [`hazmat`](crate::hazmat) gives it, before any key derivation.
    pub shared: usize,
}

impl Scheme {
    /// The name, in lower case.
    pub fn name(self) -> &'static str {
        self.definition.name
    }

    /// What is known of its security.
    pub fn status(self) -> Status {
        match self.protections() {
            [] => Status::Broken,
            [Protection::Classical] => Status::Classical,
            _ => Status::Unbroken,
        }
    }

    /// One line on its use.
    pub fn purpose(self) -> &'static str {
        self.definition.purpose
    }

    /// Whether it has key agreement. Every scheme has encapsulation, and a KEM has nothing else.
    pub fn can_agree(self) -> bool {
        !matches!(self.primitive(), Primitive::Kem(_))
    }

    /// Whether each key has a [`Side`], and agrees only with keys of the other one.
    pub fn has_sides(self) -> bool {
        matches!(self.primitive(), Primitive::Sided { .. })
    }

    /// Whether a raw shared value is a public key again, as blinding and a group's ring need.
    pub fn is_group_action(self) -> bool {
        matches!(self.primitive(), Primitive::Action(_))
    }

    /// The kinds of protection that it gives: both for a hybrid, and none for a broken scheme.
    pub fn protections(self) -> &'static [Protection] {
        self.definition.protections
    }

    /// Its family. To learn what it can do, ask [`can_agree`](Self::can_agree),
    /// [`has_sides`](Self::has_sides) or [`is_group_action`](Self::is_group_action).
    pub fn kind(self) -> Kind {
        match self.primitive() {
            Primitive::Action(_) => Kind::Commuting,
            Primitive::Sided { .. } => Kind::Sided,
            Primitive::Kem(_) => Kind::Kem,
        }
    }

    /// The lengths of its keys and messages.
    pub fn sizes(self) -> Sizes {
        let of = |action: &dyn Action| {
            let public = action.public_len();
            Sizes::new(action.secret_len(), public, public, action.shared_len())
        };
        match (self.primitive(), self.side) {
            (Primitive::Action(action), _) => of(action),
            (Primitive::Sided { sides, .. }, Some(side)) => of(sides[side as usize]),
            (Primitive::Sided { sides: [a, b], .. }, None) => {
                Sizes { secret: a.secret_len().max(b.secret_len()), ..of(a) }
            }
            (Primitive::Kem(kem), _) => kem.sizes(),
        }
    }

    /// For SIDH, the scheme as one side uses it. Other schemes have no sides, and stay as they are.
    ///
    /// Making a secret needs a side. A public key that is read with one is trusted to be on it;
    /// without one, its side is worked out from its points.
    #[must_use]
    pub const fn with_side(self, side: Side) -> Self {
        match self.definition.primitive {
            Primitive::Sided { .. } => Self { side: Some(side), ..self },
            _ => self,
        }
    }

    /// Finds a scheme by its name, in any letter case. `parse` does this among [`Scheme::ALL`].
    pub fn find(name: &str, among: &[Self]) -> Result<Self, Error> {
        let found = among.iter().find(|scheme| scheme.name().eq_ignore_ascii_case(name));
        // A key given in a name's place must not be quoted. The shortest key has 16 bytes, which are
        // 22 characters of base64, and are unlikely to be all letters and digits when they are raw.
        let is_name = name.len() < 22
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_ ".contains(&byte));
        let quoted = if is_name { name } else { "(not shown, since it may be a key)" };
        found.copied().ok_or_else(|| Error::UnknownScheme(quoted.into()))
    }

    #[doc(hidden)]
    pub const fn new(definition: &'static Definition) -> Self {
        Self { definition, side: None }
    }

    pub(crate) fn primitive(self) -> Primitive {
        self.definition.primitive
    }

    pub(crate) fn side(self) -> Option<Side> {
        self.side
    }

    pub(crate) fn without_side(self) -> Self {
        Self::new(self.definition)
    }

    /// The scheme as the other party uses it.
    pub(crate) fn for_peer(self) -> Self {
        Self { side: self.side.map(Side::other), ..self }
    }

    pub(crate) fn action(self) -> Result<&'static dyn Action, Error> {
        match (self.primitive(), self.side) {
            (Primitive::Action(action), _) => Ok(action),
            (Primitive::Sided { sides, .. }, Some(side)) => Ok(sides[side as usize]),
            (Primitive::Sided { .. }, None) => Err(Error::SideNeeded),
            (Primitive::Kem(_), _) => Err(self.lacks("key agreement, only encapsulation")),
        }
    }

    pub(crate) fn native_kem(self) -> Result<&'static dyn NativeKem, Error> {
        match self.primitive() {
            Primitive::Kem(kem) => Ok(kem),
            _ => Err(self.lacks("encapsulation without key derivation")),
        }
    }

    pub(crate) fn lacks(self, operation: &'static str) -> Error {
        Error::Unsupported { scheme: self.without_side(), operation }
    }
}

/// The recommended scheme, which is the first of [`Scheme::ALL`].
impl Default for Scheme {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::find(name, Self::ALL)
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.side.map_or(Ok(()), |side| write!(f, " (side {side})"))
    }
}

impl PartialEq for Scheme {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.side) == (other.name(), other.side)
    }
}

impl Eq for Scheme {}

impl Hash for Scheme {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name(), self.side).hash(state);
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unbroken => "unbroken",
            Self::Classical => "classical",
            Self::Broken => "broken",
        })
    }
}

impl fmt::Display for Protection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Classical => "classical protection",
            Self::PostQuantum => "post-quantum protection",
        })
    }
}

impl Side {
    /// The peer's side.
    pub const fn other(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::A => "a",
            Self::B => "b",
        })
    }
}

impl Sizes {
    #[doc(hidden)]
    pub const fn new(secret: usize, public: usize, ciphertext: usize, shared: usize) -> Self {
        Self { secret, public, ciphertext, shared }
    }
}
