// The register file of Fp2 elements, the modular adder and the multipliers.
//
// There are no interlocks. The program is scheduled so that operands are ready, a multiplier is free,
// and at most one result is written in a cycle. The secret flag reaches only the adder's operands.
module sike_datapath #(
    parameter  int PRIME       = 434,
    parameter  int MULTIPLIERS = 2,
    parameter  bit FIOS        = 1'b0,
    localparam int W           = sike_pkg::width(PRIME)
) (
    input  logic           clk_i,
    input  logic           rst_ni,
    input  logic           valid_i,
    input  logic [    3:0] op_i,
    input  logic [    7:0] to_i,
    input  logic [    7:0] a_i,
    input  logic [    7:0] b_i,
    input  logic           flag_i,
    // What OP_LOAD writes, three cycles after its word.
    input  logic [2*W-1:0] load_i,
    // What OP_STORE reads, one cycle after its word.
    output logic           store_o,
    output logic [2*W-1:0] stored_o
);
  localparam int DELAY = sike_pkg::multiplier_delay(PRIME, FIOS);

  // No program reads a register in the cycle that writes it.
  (* no_rw_check *) logic [2*W-1:0] registers[256];
  logic [2*W-1:0] a_q, b_q, sum, result;
  logic [7:0] destination;
  logic reading, writing;

  // Bit or byte c belongs to the word that came c + 1 cycles ago.
  logic [2:0] adding_q, loading_q;
  logic [8*DELAY+7:0] to_q;
  logic [1:0] subtract_q;
  logic reduce_q, drop_a_q, drop_b_q, selecting;

  // The multipliers take turns. All need the same time, so the next in turn is the first to be free.
  logic [MULTIPLIERS-1:0] turn_q, start_q, done;
  logic [2*W-1:0] products[MULTIPLIERS];
  logic multiplying;

  assign reading = valid_i && op_i >= sike_pkg::OP_ADD && op_i <= sike_pkg::OP_STORE;
  assign multiplying = valid_i && op_i == sike_pkg::OP_MULTIPLY;
  assign selecting = op_i == sike_pkg::OP_SELECT;

  always_ff @(posedge clk_i) begin
    if (reading) begin
      a_q <= registers[a_i];
      b_q <= registers[b_i];
    end
    if (writing) registers[destination] <= result;
  end

  always_ff @(posedge clk_i) begin
    to_q       <= {to_q[8*DELAY-1:0], to_i};
    subtract_q <= {op_i == sike_pkg::OP_SUB || op_i == sike_pkg::OP_CONJUGATE, op_i == sike_pkg::OP_SUB};
    reduce_q   <= op_i == sike_pkg::OP_REDUCE;
    drop_a_q   <= selecting && flag_i;
    drop_b_q   <= selecting && !flag_i;
    adding_q   <= {adding_q[1:0], reading && op_i <= sike_pkg::OP_SELECT};
    loading_q  <= {loading_q[1:0], valid_i && op_i == sike_pkg::OP_LOAD};
    store_o    <= valid_i && op_i == sike_pkg::OP_STORE;
    start_q    <= multiplying ? turn_q : '0;
    if (multiplying) turn_q <= turn_q << 1 | turn_q >> (MULTIPLIERS - 1);
    if (!rst_ni) begin
      {adding_q, loading_q, store_o, start_q} <= '0;
      turn_q <= MULTIPLIERS'(1);
    end
  end

  for (genvar part = 0; part < 2; part++) begin : g_adder
    sike_mod_add #(.PRIME(PRIME)) u_add (
        .clk_i,
        .start_i   (adding_q[0]),
        .subtract_i(subtract_q[part]),
        .reduce_i  (reduce_q),
        .a_i       (drop_a_q ? '0 : a_q[W*part+:W]),
        .b_i       (drop_b_q ? '0 : b_q[W*part+:W]),
        .result_o  (sum[W*part+:W])
    );
  end

  for (genvar m = 0; m < MULTIPLIERS; m++) begin : g_multiplier
    sike_multiplier #(.PRIME(PRIME), .FIOS(FIOS)) u_multiplier (
        .clk_i,
        .rst_ni,
        .start_i  (start_q[m]),
        .a_i      (a_q),
        .b_i      (b_q),
        .done_o   (done[m]),
        .product_o(products[m])
    );
  end

  always_comb begin
    result = loading_q[2] ? load_i : sum;
    for (int m = 0; m < MULTIPLIERS; m++) if (done[m]) result = products[m];
  end

  assign writing = adding_q[2] || loading_q[2] || |done;
  assign destination = |done ? to_q[8*DELAY+:8] : to_q[16+:8];
  assign stored_o = a_q;

`ifndef SYNTHESIS
  logic [MULTIPLIERS+1:0] writers;
  assign writers = {adding_q[2], loading_q[2], done};

  always @(posedge clk_i) begin
    if (rst_ni) begin
      assert ($onehot0(writers))
      else $error("two results in one cycle");
      assert (!(reading && writing && (a_i == destination || b_i == destination)))
      else $error("a register is read as it is written");
    end
  end
`endif
endmodule
