//! The port under misuse and random stalls. The interpreter must agree on every access.

use anyhow::{Result, ensure};
use isokex_hw_driver::map::{self, Command};
use isokex_hw_driver::{Bus, BusError, Core, Error, Side};
use isokex_microcode::{Config, compile};
use rand_chacha::ChaCha8Rng;
use rand_core::{Rng, SeedableRng};

use super::rtl::{Model, Pair};

pub(super) fn check(model: &Model) -> Result<String> {
    let (mut core, rng) = (Core::new(model.start()?)?, &mut ChaCha8Rng::seed_from_u64(4));
    let reference = keygen(&mut core)?;
    for stalls in [0, 4, 13] {
        core.bus.rtl.ask("stall", &[stalls])?;
        check_map(&mut core, rng)?;
        check_lanes_and_overlap(&mut core.bus, rng)?;
    }
    check_commands(&mut core.bus)?;
    check_busy(&mut core, &reference, rng)?;
    check_resets(&mut core.bus, rng)?;
    ensure!(keygen(&mut core)? == reference, "the core is not itself after a reset");
    check_wrong_rom(model)?;
    Ok("map, strobes, stalls, commands, writes while busy, resets and a wrong ROM".into())
}

fn offsets() -> impl Iterator<Item = u16> {
    (0..0x1000).step_by(4)
}

fn keygen(core: &mut Core<Pair>) -> Result<Vec<u8>> {
    let prime = core.prime();
    let (mut secret_key, scalar) =
        (vec![0; prime.secret_len()], vec![0x6d; prime.scalar_len(Side::Threes)]);
    core.keygen(&vec![1; prime.message_len()], &scalar, &mut secret_key)?;
    Ok(secret_key)
}

/// Writes every address but the command's, and reads them all back.
fn check_map(core: &mut Core<Pair>, rng: &mut impl Rng) -> Result<()> {
    let prime = core.prime();
    let within = |offset: u16, start: u16, len| (start..start + len as u16).contains(&offset);
    core.wipe()?;
    let words: Vec<_> = offsets().map(|offset| (offset, rng.next_u32())).collect();
    for &(offset, word) in words.iter().filter(|(offset, _)| *offset != map::COMMAND) {
        ensure!(core.bus.write(offset, word) != Err(BusError::Lost), "writing {offset:#x}");
    }
    for (offset, word) in words {
        let found = core.bus.read(offset);
        let is_right = match offset {
            _ if within(offset, map::PUBLIC_KEY, prime.public_len()) => found == Ok(word),
            _ if within(offset, map::CIPHERTEXT, prime.ciphertext_len()) => found == Ok(word),
            _ if within(offset, map::SHARED, prime.element_len()) => found == Ok(0),
            map::ID | map::PARAMETERS | map::STATUS | map::CYCLES => found.is_ok(),
            map::REJECTION | map::SCALAR | map::MESSAGE | map::BARE_KEY | map::COMMAND => {
                found == Err(BusError::Refused)
            }
            _ => matches!(found, Err(BusError::Refused | BusError::Unmapped)),
        };
        ensure!(is_right, "reading {offset:#x} gives {found:x?}");
    }
    Ok(())
}

/// A write of some bytes, at the same time as a read elsewhere.
fn check_lanes_and_overlap(bus: &mut Pair, rng: &mut impl Rng) -> Result<()> {
    for strobes in 0..16 {
        let (old, other, new) =
            (bus.read(map::PUBLIC_KEY)?, bus.read(map::CIPHERTEXT)?, rng.next_u32());
        let unaligned = u32::from(map::PUBLIC_KEY) + strobes % 4;
        let outcomes =
            bus.rtl.access("both", &[unaligned, new, strobes, map::CIPHERTEXT.into()])?;
        ensure!(outcomes == (Ok(()), Ok(other)), "a read and a write disturb each other");
        let mask = u32::from_le_bytes([0, 1, 2, 3].map(|lane| 0xff * (strobes >> lane & 1) as u8));
        bus.oracle.write(map::PUBLIC_KEY, old & !mask | new & mask)?;
        bus.read(map::PUBLIC_KEY)?;
    }
    Ok(())
}

fn check_commands(bus: &mut Pair) -> Result<()> {
    for command in [0, 9, 15, 16 + Command::Keygen as u32, 1 << 31 | 1, u32::MAX] {
        bus.write(map::STATUS, map::DONE | map::REFUSED)?;
        ensure!(
            bus.write(map::COMMAND, command) == Err(BusError::Refused),
            "command {command} runs"
        );
        ensure!(bus.read(map::STATUS)? == map::REFUSED, "command {command} leaves a wrong status");
    }
    let interrupt = |bus: &mut Pair| anyhow::Ok(bus.rtl.ask("run", &[0])?[1] == 1);
    bus.write(map::COMMAND, Command::Wipe as u32)?;
    ensure!(!interrupt(bus)?, "the interrupt comes early");
    bus.pause()?;
    ensure!(interrupt(bus)?, "the interrupt does not come");
    bus.write(map::STATUS, map::DONE)?;
    ensure!(!interrupt(bus)?, "the interrupt does not clear");
    Ok(())
}

/// Tries every address in the middle of a key generation, whose result must not change.
fn check_busy(core: &mut Core<Pair>, reference: &[u8], rng: &mut impl Rng) -> Result<()> {
    let (prime, bus) = (core.prime(), &mut core.bus);
    let (scalar, public_key) =
        reference[prime.message_len()..].split_at(prime.scalar_len(Side::Threes));
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    for (offset, bytes) in (map::SCALAR..).step_by(4).zip(scalar.chunks(4)) {
        bus.write(offset, word(bytes))?;
    }
    bus.write(map::COMMAND, Command::Keygen as u32)?;
    for offset in offsets() {
        let refusals = [Err(BusError::Refused), Err(BusError::Unmapped)];
        let junk = if offset == map::COMMAND { Command::Wipe as u32 } else { rng.next_u32() };
        ensure!(refusals.contains(&bus.write(offset, junk)), "{offset:#x} is written while busy");
        let found = bus.read(offset).map(drop);
        ensure!(
            refusals.contains(&found) || offset >= map::ID && found.is_ok(),
            "{offset:#x} is read while busy"
        );
    }
    ensure!(bus.read(map::STATUS)? == map::BUSY | map::REFUSED, "the status is wrong while busy");
    bus.pause()?;
    for (offset, bytes) in (map::PUBLIC_KEY..).step_by(4).zip(public_key.chunks(4)) {
        ensure!(bus.read(offset)? == word(bytes), "accesses while busy change the public key");
    }
    Ok(())
}

/// Resets within commands, within the wipe of an earlier reset, and within accesses.
fn check_resets(bus: &mut Pair, rng: &mut impl Rng) -> Result<()> {
    for round in 0..24 {
        let command = Command::ALL[round as usize % Command::ALL.len()];
        bus.write(map::PUBLIC_KEY, u32::MAX)?;
        bus.write(map::COMMAND, command as u32)?;
        bus.tick(rng.next_u32() % (1 << (8 + round / 3)))?;
        bus.rtl.ask("abandon", &[map::SCALAR.into(), u32::MAX, map::STATUS.into(), round])?;
        bus.reset()?;
        if round % 2 == 1 {
            bus.tick(rng.next_u32() % 2000)?;
            bus.reset()?;
        }
        ensure!(bus.read(map::STATUS)? == map::BUSY, "a reset does not start the wipe");
        bus.pause()?;
        ensure!(
            bus.read(map::STATUS)? == 0 && bus.read(map::PUBLIC_KEY)? == 0,
            "a reset leaves state"
        );
    }
    Ok(())
}

fn check_wrong_rom(model: &Model) -> Result<()> {
    let config = model.program.config;
    let mut rtl =
        model.start_with(&compile(Config { multipliers: config.multipliers % 2 + 1, ..config }))?;
    for (offset, word) in [(map::COMMAND, Command::Keygen as u32), (map::SCALAR, 1)] {
        ensure!(rtl.write(offset, word) == Err(BusError::Refused), "a core with a wrong ROM obeys");
    }
    ensure!(
        rtl.read(map::SHARED) == Err(BusError::Refused),
        "a core shows a buffer it has not wiped"
    );
    ensure!(Core::new(rtl).err() == Some(Error::WrongRom), "the driver takes a wrong ROM");
    Ok(())
}
