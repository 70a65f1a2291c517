//! The register map, as byte offsets. `hw/rtl/sike_axi.sv` is its other side.

/// A public key. The host may read and write it.
pub const PUBLIC_KEY: u16 = 0x000;
/// A ciphertext, or the three x-coordinates of a bare isogeny. The host may read and write it.
pub const CIPHERTEXT: u16 = 0x240;
/// A shared secret or a j-invariant. The host may only read it.
pub const SHARED: u16 = 0x4a0;
/// The secret key's rejection value s. Like the three windows below, it cannot be read.
pub const REJECTION: u16 = 0x560;
/// The secret key's scalar.
pub const SCALAR: u16 = 0x580;
/// The random message m of an encapsulation.
pub const MESSAGE: u16 = 0x5b0;
/// The key of a bare isogeny.
pub const BARE_KEY: u16 = 0x5d0;

/// Reads as [`MAGIC`].
pub const ID: u16 = 0x800;
/// The prime's bits in 15:0, the number of multipliers in 23:16, and FIOS in bit 24.
pub const PARAMETERS: u16 = 0x804;
/// Writing a [`Command`] starts it.
pub const COMMAND: u16 = 0x808;
/// [`BUSY`], [`DONE`], [`REFUSED`] and [`WRONG_ROM`].
pub const STATUS: u16 = 0x80c;
/// The clock cycles of the latest command.
pub const CYCLES: u16 = 0x810;

/// "SIKE" in ASCII.
pub const MAGIC: u32 = u32::from_be_bytes(*b"SIKE");

/// A command, or the wipe after a reset, is running.
pub const BUSY: u32 = 1;
/// A command has ended. Writing this bit clears it.
pub const DONE: u32 = 2;
/// An access has had an error response. Writing this bit clears it.
pub const REFUSED: u32 = 4;
/// The ROM is missing, or was made for other parameters.
pub const WRONG_ROM: u32 = 8;

/// What the core can be told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Clears every window and all working state.
    Wipe = 1,
    /// From [`SCALAR`] to [`PUBLIC_KEY`].
    Keygen,
    /// From [`PUBLIC_KEY`] and [`MESSAGE`] to [`CIPHERTEXT`] and [`SHARED`].
    Encap,
    /// From [`REJECTION`], [`SCALAR`], [`PUBLIC_KEY`] and [`CIPHERTEXT`] to [`SHARED`].
    Decap,
    /// From [`BARE_KEY`] and the points in [`CIPHERTEXT`] to a j-invariant in [`SHARED`], by degree 2^e.
    IsogenyTwos,
    /// Likewise by degree 3^e.
    IsogenyThrees,
    /// From [`BARE_KEY`] to an SIDH public key in [`CIPHERTEXT`], by degree 2^e.
    PublicTwos,
    /// Likewise by degree 3^e.
    PublicThrees,
}

impl Command {
    /// Every command, in the order of their numbers.
    pub const ALL: [Self; 8] = [
        Self::Wipe,
        Self::Keygen,
        Self::Encap,
        Self::Decap,
        Self::IsogenyTwos,
        Self::IsogenyThrees,
        Self::PublicTwos,
        Self::PublicThrees,
    ];
}
