// Everything that is counted in bytes: the buffer that the host shares, the sponge, the port to the
// register file, and the secret flag. One byte moves in a cycle.
//
// A word's own cycle reads its first byte, and each later cycle acts on the byte that was read before.
module sike_bytes #(
    parameter  int PRIME = 434,
    localparam int W     = sike_pkg::width(PRIME)
) (
    input  logic           clk_i,
    input  logic           rst_ni,
    input  logic           valid_i,
    input  logic [    3:0] op_i,
    input  logic [   31:0] fields_i,
    // A bit of a secret key, or whether a comparison has found a difference.
    output logic           flag_o,
    // One encoded element of Fp2.
    output logic [2*W-1:0] port_o,
    input  logic           store_i,
    input  logic [2*W-1:0] stored_i,
    // The host's side of the buffer, for use while no program runs. Reading takes a cycle.
    input  logic           host_i,
    input  logic [    8:0] host_address_i,
    input  logic [    3:0] host_write_i,
    input  logic [   31:0] host_data_i,
    output logic [   31:0] host_data_o
);
  // The kinds of OP_BYTES, then those of OP_SPONGE.
  typedef enum logic [3:0] {
    TO_PORT,
    FROM_PORT,
    ABSORB,
    SQUEEZE,
    MASK,
    COMPARE,
    CHOOSE,
    NEXT_BIT,
    CLEAR,
    FEED,
    PERMUTE,
    LITERAL,
    IDLE
  } action_e;

  logic [31:0] buffer[512];
  logic [31:0] word_a_q, word_b_q, immediate_q;
  logic [13:0] bit_pointer_q;
  logic [10:0] a, a_q, b, b_q;
  logic [8:0] read_address, write_address;
  logic [7:0] left_q, byte_a, byte_b, squeezed, written;
  logic [3:0] action_q, lanes;
  logic streaming;

  assign streaming = valid_i && op_i == sike_pkg::OP_BYTES;
  assign a = !streaming ? a_q + 11'd1
      : {1'b0, fields_i[31:29]} == NEXT_BIT ? bit_pointer_q[13:3] : fields_i[28:18];
  assign b = streaming ? fields_i[17:7] : b_q + 11'd1;
  assign byte_a = word_a_q[{a_q[1:0], 3'd0}+:8];
  assign byte_b = word_b_q[{b_q[1:0], 3'd0}+:8];

  always_ff @(posedge clk_i) begin
    if (streaming || action_q != IDLE) {a_q, b_q} <= {a, b};
    if (action_q == LITERAL) immediate_q <= immediate_q >> 8;
    if (action_q != IDLE) left_q <= left_q - 8'd1;
    if (left_q == 8'd1) action_q <= IDLE;
    if (streaming) begin
      {action_q, left_q} <= {1'b0, fields_i[31:29], 1'b0, fields_i[6:0]};
    end else if (valid_i && op_i == sike_pkg::OP_SPONGE) begin
      {action_q, left_q, immediate_q} <= {2'b10, fields_i[30:29], fields_i[7:0], fields_i};
    end else if (valid_i && op_i == sike_pkg::OP_LITERAL) begin
      {action_q, left_q, immediate_q} <= {LITERAL, 8'd4, fields_i};
    end
    if (!rst_ni) action_q <= IDLE;
  end

  always_comb begin
    lanes = 4'b0001 << b_q[1:0];
    case (action_q)
      FROM_PORT: written = port_o[7:0];
      SQUEEZE:   written = squeezed;
      MASK:      written = squeezed ^ byte_a;
      CHOOSE:    written = flag_o ? byte_a : byte_b;
      default:   {written, lanes} = {8'd0, host_write_i};
    endcase
  end

  assign read_address = host_i ? host_address_i : a[10:2];
  assign write_address = host_i ? host_address_i : b_q[10:2];
  assign host_data_o = word_a_q;

  always_ff @(posedge clk_i) begin
    word_a_q <= buffer[read_address];
    word_b_q <= buffer[b[10:2]];
    for (int i = 0; i < 4; i++) begin
      if (lanes[i]) buffer[write_address][8*i+:8] <= host_i ? host_data_i[8*i+:8] : written;
    end
  end

  // Emptying the port fills it with zeros, which is also how the buffer is wiped.
  always_ff @(posedge clk_i) begin
    if (store_i) begin
      port_o <= stored_i;
    end else if (action_q == TO_PORT || action_q == FROM_PORT || action_q == LITERAL) begin
      port_o <= {action_q == TO_PORT ? byte_a : action_q == LITERAL ? immediate_q[7:0] : 8'd0, port_o[2*W-1:8]};
    end
  end

  always_ff @(posedge clk_i) begin
    if (valid_i && op_i == sike_pkg::OP_SEEK) begin
      bit_pointer_q <= {fields_i[10:0], 3'd0};
      flag_o        <= 1'b0;
    end else if (action_q == NEXT_BIT) begin
      bit_pointer_q <= bit_pointer_q + 14'd1;
      flag_o        <= byte_a[bit_pointer_q[2:0]];
    end else if (action_q == COMPARE) begin
      flag_o <= flag_o | (byte_a != byte_b);
    end
  end

  sike_keccak u_keccak (
      .clk_i,
      .clear_i (action_q == CLEAR),
      .rotate_i(action_q == ABSORB || action_q == SQUEEZE || action_q == MASK || action_q == FEED),
      .byte_i  (action_q == ABSORB ? byte_a : action_q == FEED ? immediate_q[15:8] : 8'd0),
      .round_i (action_q == PERMUTE),
      .byte_o  (squeezed)
  );
endmodule
