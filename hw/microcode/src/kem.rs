//! The commands: SIKE's hashing around the halves of SIDH, and the wipe.

use isokex_field::Field;
use isokex_hw_driver::map::{
    BARE_KEY, CIPHERTEXT, Command, MESSAGE, PUBLIC_KEY, REJECTION, SCALAR, SHARED,
};
use isokex_hw_driver::{Prime, Side};
use num_bigint::BigUint;

use crate::assembler::{Assembler, Code, Program};
use crate::block::Value;
use crate::isa::{BUFFER_LEN, Op, Sponge, Transfer, Word};
use crate::registers::{ENTER, LEAVE, ONE, TRIPLE, ZERO};
use crate::{Config, modulus};

/// The program for one core. The same `config` always gives the same words.
pub fn compile(config: Config) -> Program {
    assert!((1..=Config::MAX_MULTIPLIERS).contains(&config.multipliers));
    let mut assembler = Assembler::new(config, 1 + 2 * Command::ALL.len());
    assembler.invert = Some(assembler.inversion());
    let sides = [Side::Twos, Side::Threes];
    let kem = Kem {
        prime: config.prime,
        public_keys: sides.map(|side| assembler.public_key(side)),
        shared_values: sides.map(|side| assembler.shared_value(side)),
    };
    // A reset begins at word 0, and so goes on into the wipe. Command c begins at word 2c - 1.
    assembler.rom[0] = Word::Check(config.word());
    for command in Command::ALL {
        let target = assembler.routine(|code| kem.command(code, command));
        assembler.rom[2 * command as usize - 1] = Word::Call { target, times: 1 };
    }
    Program { config, words: assembler.rom.into_iter().map(Word::encode).collect() }
}

// The part of the buffer that the host cannot reach.
const EPHEMERAL: u16 = 0x600;
const RECOVERED: u16 = 0x630;
const ELEMENT: u16 = 0x650;

struct Kem {
    prime: Prime,
    /// Routines, by side.
    public_keys: [u16; 2],
    shared_values: [u16; 2],
}

impl Kem {
    fn command(&self, code: &mut Code<'_>, command: Command) {
        match command {
            Command::Wipe => wipe(code),
            Command::Keygen => self.public_key(code, Side::Threes, SCALAR, PUBLIC_KEY),
            Command::Encap => self.encap(code),
            Command::Decap => self.decap(code),
            Command::IsogenyTwos => self.agree(code, Side::Twos, BARE_KEY, CIPHERTEXT, SHARED),
            Command::IsogenyThrees => self.agree(code, Side::Threes, BARE_KEY, CIPHERTEXT, SHARED),
            Command::PublicTwos => self.public_key(code, Side::Twos, BARE_KEY, CIPHERTEXT),
            Command::PublicThrees => self.public_key(code, Side::Threes, BARE_KEY, CIPHERTEXT),
        }
    }

    fn encap(&self, code: &mut Code<'_>) {
        self.derive_ephemeral(code, MESSAGE);
        self.public_key(code, Side::Twos, EPHEMERAL, CIPHERTEXT);
        self.agree(code, Side::Twos, EPHEMERAL, PUBLIC_KEY, ELEMENT);
        self.mask(code, MESSAGE, self.masked_message());
        self.derive_shared(code, MESSAGE);
    }

    fn decap(&self, code: &mut Code<'_>) {
        self.agree(code, Side::Threes, SCALAR, CIPHERTEXT, ELEMENT);
        self.mask(code, self.masked_message(), RECOVERED);
        self.derive_ephemeral(code, RECOVERED);
        code.words.push(Word::Seek(EPHEMERAL));
        code.call(self.public_keys[Side::Twos as usize]);
        // This clears the flag, which still holds the scalar's last bit.
        code.words.push(Word::Seek(0));
        for (register, received) in self.coordinates(CIPHERTEXT) {
            code.store(register, ELEMENT);
            code.transfer(Transfer::Compare, ELEMENT, received, self.prime.element_len());
        }
        code.transfer(Transfer::Choose, REJECTION, RECOVERED, self.prime.message_len());
        self.derive_shared(code, RECOVERED);
    }

    fn public_key(&self, code: &mut Code<'_>, side: Side, secret: u16, to: u16) {
        code.words.push(Word::Seek(secret));
        code.call(self.public_keys[side as usize]);
        self.coordinates(to).for_each(|(register, address)| code.store(register, address));
    }

    fn agree(&self, code: &mut Code<'_>, side: Side, secret: u16, peer: u16, to: u16) {
        self.coordinates(peer).for_each(|(register, address)| code.load(register, address));
        code.words.push(Word::Seek(secret));
        code.call(self.shared_values[side as usize]);
        code.store(TRIPLE[0], to);
    }

    /// r = H(m | pk).
    fn derive_ephemeral(&self, code: &mut Code<'_>, message: u16) {
        code.hash(&[(message, self.prime.message_len()), (PUBLIC_KEY, self.prime.public_len())]);
        code.transfer(Transfer::Squeeze, 0, EPHEMERAL, self.prime.scalar_len(Side::Twos));
    }

    /// Hides a message under H(j), or reveals it again.
    fn mask(&self, code: &mut Code<'_>, from: u16, to: u16) {
        code.hash(&[(ELEMENT, self.prime.element_len())]);
        code.transfer(Transfer::Mask, from, to, self.prime.message_len());
    }

    /// ss = H(m | ct).
    fn derive_shared(&self, code: &mut Code<'_>, message: u16) {
        let len = self.prime.message_len();
        code.hash(&[(message, len), (CIPHERTEXT, self.prime.ciphertext_len())]);
        code.transfer(Transfer::Squeeze, 0, SHARED, len);
    }

    fn masked_message(&self) -> u16 {
        CIPHERTEXT + self.prime.public_len() as u16
    }

    fn coordinates(&self, triple: u16) -> impl Iterator<Item = (u8, u16)> {
        TRIPLE.into_iter().zip((triple..).step_by(self.prime.element_len()))
    }
}

/// Zeroes the buffer, the sponge, the registers and the pipelines, and sets up the constants.
fn wipe(code: &mut Code<'_>) {
    let config = code.assembler.config;
    code.transfer(Transfer::FromPort, 0, 0, config.prime.element_len());
    code.transfer(Transfer::FromPort, 0, 0, BUFFER_LEN);
    code.sponge(Sponge::Clear, 0, 1);
    code.words.push(Word::Seek(0));
    for register in 0..=code.assembler.highest_register() {
        code.load_port(register);
    }
    // The multipliers take turns, so one product each reaches them all.
    let wait = config.latency() as u8;
    let flush = Word::Field { op: Op::Multiply, to: ONE, a: ZERO, b: ZERO, wait };
    code.words.extend(vec![flush; config.multipliers]);

    let r_squared = (BigUint::from(1u8) << (2 * config.radix_bits())) % modulus(config.prime);
    code.literal(ENTER, [r_squared, BigUint::ZERO]);
    code.literal(LEAVE, [1u8.into(), BigUint::ZERO]);
    // The sum also flushes the adder.
    code.run(|f| {
        f.set(ONE, f.add(&f.mul(&Value::In(ENTER), &Value::In(LEAVE)), &Value::In(ZERO)));
    });
}
