//! The 36-bit words of a program. Bits 35:32 are the `op_e` of `hw/rtl/sike_pkg.sv`.
//!
//! Nothing stalls. Each word says how long the next one must wait, so idle cycles take no space.

/// The words that a ROM holds.
pub(crate) const ROM_WORDS: usize = 8192;
/// How deep calls may nest.
pub(crate) const FRAMES: usize = 6;
/// The bytes of the buffer. The host's windows are its first part.
pub(crate) const BUFFER_LEN: usize = 2048;
/// The bytes that SHAKE256 takes between permutations.
pub(crate) const RATE: usize = 136;
/// The most bytes that one word moves.
pub(crate) const MAX_TRANSFER: usize = 127;

/// The number of a register, which holds an element of Fp2.
pub(crate) type Register = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    /// Stops the core for good unless this is its `PARAMETERS` value.
    Check(u32),
    /// `to` in 31:24, `a` in 23:16, `b` in 15:8, and in 7:0 the idle cycles that follow.
    Field {
        op: Op,
        to: Register,
        a: Register,
        b: Register,
        wait: u8,
    },
    /// `kind` in 31:29, the buffer addresses `a` in 28:18 and `b` in 17:7, and `len` in 6:0.
    Bytes {
        kind: Transfer,
        a: u16,
        b: u16,
        len: u8,
    },
    /// `kind` in 30:29, `byte` in 15:8, and `cycles` in 7:0.
    Sponge {
        kind: Sponge,
        byte: u8,
        cycles: u8,
    },
    /// Shifts four bytes into the port.
    Literal(u32),
    /// Points [`Transfer::NextBit`] at a buffer address, and clears the flag.
    Seek(u16),
    /// Runs the routine at `target`, in 12:0, as many `times` as 25:16 say.
    Call {
        target: u16,
        times: u16,
    },
    Return,
    Halt,
}

/// Operations on registers. Values are below 2p, and mostly in Montgomery form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add = 1,
    Sub,
    /// a plus the conjugate of b.
    Conjugate,
    /// The least residue of a + b, which is below 2p.
    Reduce,
    /// b if the flag is set, else a.
    Select,
    Multiply,
    /// From the port.
    Load,
    /// From a to the port.
    Store,
}

/// Operations on the buffer, a byte in each cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transfer {
    /// From a into the port.
    ToPort,
    /// From the port to b. Zeros follow the port's bytes.
    FromPort,
    /// From a into the sponge.
    Absorb,
    /// From the sponge to b.
    Squeeze,
    /// The sponge's bytes xor those of a, to b.
    Mask,
    /// Sets the flag if a and b differ.
    Compare,
    /// b becomes a if the flag is set, and is written either way.
    Choose,
    /// The next bit of a key becomes the flag.
    NextBit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sponge {
    Clear,
    /// Absorbs one byte again and again.
    Feed,
    /// One round in each cycle.
    Permute,
}

impl Word {
    /// The cycles until the next word is issued.
    pub(crate) fn cycles(self) -> u32 {
        1 + u32::from(match self {
            Self::Field { wait, .. } => wait,
            Self::Bytes { len, .. } => len,
            Self::Sponge { cycles, .. } => cycles,
            Self::Literal(_) => 4,
            _ => 0,
        })
    }

    pub(crate) fn encode(self) -> u64 {
        let (op, fields) = match self {
            Self::Check(parameters) => (0, parameters),
            Self::Field { op, to, a, b, wait } => (op as u64, u32::from_be_bytes([to, a, b, wait])),
            Self::Bytes { kind, a, b, len } => {
                (9, (kind as u32) << 29 | u32::from(a) << 18 | u32::from(b) << 7 | u32::from(len))
            }
            Self::Sponge { kind, byte, cycles } => {
                (10, u32::from_be_bytes([(kind as u8) << 5, 0, byte, cycles]))
            }
            Self::Literal(bytes) => (11, bytes),
            Self::Seek(address) => (12, address.into()),
            Self::Call { target, times } => (13, u32::from(times) << 16 | u32::from(target)),
            Self::Return => (14, 0),
            Self::Halt => (15, 0),
        };
        op << 32 | u64::from(fields)
    }

    pub(crate) fn decode(word: u64) -> Self {
        use {Op::*, Transfer::*};
        let bits = |low: u32, len: u32| (word >> low) as u16 & ((1 << len) - 1);
        let [to, a, b, wait] = (word as u32).to_be_bytes();
        match word >> 32 {
            0 => Self::Check(word as u32),
            op @ 1..=8 => {
                let ops = [Add, Sub, Conjugate, Reduce, Select, Multiply, Load, Store];
                Self::Field { op: ops[op as usize - 1], to, a, b, wait }
            }
            9 => {
                let kinds = [ToPort, FromPort, Absorb, Squeeze, Mask, Compare, Choose, NextBit];
                let kind = kinds[usize::from(bits(29, 3))];
                Self::Bytes { kind, a: bits(18, 11), b: bits(7, 11), len: bits(0, 7) as u8 }
            }
            10 => {
                let kind = [Sponge::Clear, Sponge::Feed, Sponge::Permute][usize::from(bits(29, 2))];
                Self::Sponge { kind, byte: b, cycles: wait }
            }
            11 => Self::Literal(word as u32),
            12 => Self::Seek(bits(0, 11)),
            13 => Self::Call { target: bits(0, 13), times: bits(16, 10) },
            14 => Self::Return,
            _ => Self::Halt,
        }
    }
}
