// A systolic array for Montgomery's product by finely integrated operand scanning (FIOS), as in
// Azarderakhsh, "SIKE in Hardware": each element multiplies and reduces in the same cycle, and
// talks only to its neighbours.
//
// Element j works on digit k of x in cycle 2k + j. That leaves it idle in every second cycle, so a second
// product runs in those. Since p = -1 modulo 2^17, the quotient digit is the sum of element 0, and
// adding q p means dropping that sum and adding q (p + 1).
module sike_fios_array #(
    parameter  int PRIME = 434,
    localparam int W     = sike_pkg::width(PRIME),
    localparam int D     = sike_pkg::DIGIT,
    localparam int N     = sike_pkg::digits(PRIME)
) (
    input  logic           clk_i,
    // Digit k of x0 in cycle 2k, and of x1 in cycle 2k + 1.
    input  logic [  D-1:0] x_i,
    // They hold from cycle 0 to cycle N.
    input  logic [  W-1:0] y0_i,
    input  logic [  W-1:0] y1_i,
    // Bit c is set in cycle c.
    input  logic [  3*N:0] cycle_i,
    // x0 y0 / R and x1 y1 / R, each below 2p, in cycle 3N + 1.
    output logic [  W-1:0] product0_o,
    output logic [  W-1:0] product1_o
);
  localparam logic [1023:0] REDUCER = sike_pkg::p_plus_one(PRIME);

  logic [D*N-1:0] y0, y1, product0_q, product1_q;

  assign y0 = (D * N)'(y0_i);
  assign y1 = (D * N)'(y1_i);

  for (genvar j = 0; j < N; j++) begin : g_element
    localparam logic [D-1:0] M = REDUCER[D*j+:D];
    localparam int SUM = 2 * D + 1;

    logic [D-1:0] x, x_q, q, q_q, y, y_q, y_other_q, above, sum_q;
    logic [D:0] carry, carry_q;
    logic [SUM-1:0] total;
    logic first, finished;

    if (j == 0) begin : g_bottom
      assign {x, q, carry} = {x_i, D'(0), (D + 1)'(0)};
    end else begin : g_above_bottom
      assign x     = g_element[j-1].x_q;
      assign q     = j == 1 ? g_element[0].sum_q : g_element[j-1].q_q;
      assign carry = g_element[j-1].carry_q;
    end

    if (j + 1 < N) begin : g_below_top
      assign above = g_element[j+1].sum_q;
    end else begin : g_top
      // The running sum is below R, so the last carry is its highest digit.
      always_ff @(posedge clk_i) above <= carry_q[D-1:0];

      logic unused_outputs;
      assign unused_outputs = ^{x_q, q_q, carry_q[D]};
    end

    assign first = cycle_i[j] || cycle_i[j+1];
    assign y = cycle_i[j] ? y0[D*j+:D] : cycle_i[j+1] ? y1[D*j+:D] : y_other_q;
    assign total = SUM'(x) * SUM'(y) + SUM'(q) * SUM'(M) + SUM'(first ? '0 : above) + SUM'(carry);

    // The two cycles in which `above` is digit j of a result.
    assign finished = cycle_i[2*N+j] || cycle_i[2*N+j+1];

    always_ff @(posedge clk_i) begin
      {carry_q, sum_q} <= total;
      {x_q, q_q}       <= {x, q};
      {y_other_q, y_q} <= {y_q, y};
      if (finished) {product0_q[D*j+:D], product1_q[D*j+:D]} <= {product1_q[D*j+:D], above};
    end
  end

  assign product0_o = product0_q[W-1:0];
  assign product1_o = product1_q[W-1:0];

  logic unused_bits;
  assign unused_bits = ^{product0_q[D*N-1:W], product1_q[D*N-1:W], cycle_i[2*N-1:N+1]};
endmodule
