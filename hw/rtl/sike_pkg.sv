// Sizes that follow from the prime, and the format of a program word.
//
// SIKE was broken in 2022. This core is for research and teaching, and protects nothing.
package sike_pkg;

  // A DSP48E1 multiplies 17 by 24 unsigned bits.
  localparam int DIGIT = 17;
  localparam int LIMB = 24;

  localparam int ROM_BITS = 13;
  localparam int WORD_BITS = 36;

  // Bits 35:32 of a word. `hw/microcode/src/isa.rs` describes the other fields.
  typedef enum logic [3:0] {
    OP_CHECK,
    OP_ADD,
    OP_SUB,
    OP_CONJUGATE,
    OP_REDUCE,
    OP_SELECT,
    OP_MULTIPLY,
    OP_LOAD,
    OP_STORE,
    OP_BYTES,
    OP_SPONGE,
    OP_LITERAL,
    OP_SEEK,
    OP_CALL,
    OP_RETURN,
    OP_HALT
  } op_e;

  // p = 2^twos 3^threes - 1.
  function automatic int twos(input int prime);
    twos = prime == 434 ? 216 : prime == 503 ? 250 : prime == 610 ? 305 : 372;
  endfunction

  function automatic int threes(input int prime);
    threes = prime == 434 ? 137 : prime == 503 ? 159 : prime == 610 ? 192 : 239;
  endfunction

  function automatic logic [1023:0] p_plus_one(input int prime);
    p_plus_one = 1024'd1 << twos(prime);
    for (int i = 0; i < threes(prime); i++) p_plus_one = p_plus_one + (p_plus_one << 1);
  endfunction

  // The bits of a value modulo p. They hold anything below 2p, and any encoding.
  function automatic int width(input int prime);
    width = (prime + 7) / 8 * 8;
  endfunction

  // Montgomery's R is 2^(DIGIT * digits), which is above 4 * 2^width.
  function automatic int digits(input int prime);
    digits = (width(prime) + 2 + DIGIT - 1) / DIGIT;
  endfunction

  // Cycles from a multiplier's `start_i` to its `done_o`.
  function automatic int multiplier_delay(input int prime, input bit fios);
    multiplier_delay = fios ? 3 * digits(prime) + 4 : digits(prime) + 9;
  endfunction

endpackage
