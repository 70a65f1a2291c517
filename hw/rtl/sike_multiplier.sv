// Montgomery's product a b / R in Fp2, by either kind of multiplier. An element is {im, re}.
//
// Both parts of a are below 2p. Those of b are too, or else a is real and below p, and b is any
// encoding. Both parts of the product are below 2p, and valid only with `done_o`.
//
//   FIOS  Cycles between starts  Cycles to `done_o`   (N digits)
//   0     N + 3                  N + 9
//   1     2N                     3N + 4
module sike_multiplier #(
    parameter  int PRIME = 434,
    parameter  bit FIOS  = 1'b0,
    localparam int W     = sike_pkg::width(PRIME)
) (
    input  logic           clk_i,
    input  logic           rst_ni,
    input  logic           start_i,
    input  logic [2*W-1:0] a_i,
    input  logic [2*W-1:0] b_i,
    output logic           done_o,
    output logic [2*W-1:0] product_o
);
  localparam int D = sike_pkg::DIGIT;
  localparam int N = sike_pkg::digits(PRIME);
  localparam int DELAY = sike_pkg::multiplier_delay(PRIME, FIOS);

  // Bit c is set c cycles after a start.
  logic [DELAY:1] age_q;
  logic [W-1:0] b_re_q, b_im_q;
  logic [D-1:0] a_re, a_im, minus_a_im;
  logic step;

  always_ff @(posedge clk_i) begin
    age_q <= rst_ni ? {age_q[DELAY-1:1], start_i} : '0;
    if (start_i) {b_im_q, b_re_q} <= b_i;
  end

  assign done_o = age_q[DELAY];

  sike_digits #(.PRIME(PRIME)) u_digits (
      .clk_i,
      .load_i    (start_i),
      .step_i    (step),
      .value_i   (a_i),
      .re_o      (a_re),
      .im_o      (a_im),
      .minus_im_o(minus_a_im)
  );

  // Icarus Verilog mistakes a nested loop's own genvar for an implicit net in a port connection.
  genvar part;

  // Part 0 is a_re b_re - a_im b_im, and part 1 is a_re b_im + a_im b_re.
  if (FIOS) begin : g_fios
    logic odd_q;

    always_ff @(posedge clk_i) odd_q <= !start_i && !odd_q;
    assign step = odd_q;

    for (part = 0; part < 2; part++) begin : g_part
      logic [W-1:0] product0, product1;

      sike_fios_array #(.PRIME(PRIME)) u_array (
          .clk_i,
          .x_i       (!odd_q ? a_re : part == 0 ? minus_a_im : a_im),
          .y0_i      (part == 0 ? b_re_q : b_im_q),
          .y1_i      (part == 0 ? b_im_q : b_re_q),
          .cycle_i   (age_q[3*N+1:1]),
          .product0_o(product0),
          .product1_o(product1)
      );

      sike_mod_add #(.PRIME(PRIME)) u_add (
          .clk_i,
          .start_i   (age_q[3*N+2]),
          .subtract_i(1'b0),
          .reduce_i  (1'b0),
          .a_i       (product0),
          .b_i       (product1),
          .result_o  (product_o[W*part+:W])
      );
    end
  end else begin : g_serial
    logic quotient_q;

    always_ff @(posedge clk_i) quotient_q <= rst_ni && (age_q[3] || quotient_q && !age_q[N+3]);
    assign step = 1'b1;

    for (part = 0; part < 2; part++) begin : g_part
      sike_serial_lane #(.PRIME(PRIME)) u_lane (
          .clk_i,
          .x0_i      (a_re),
          .x1_i      (part == 0 ? minus_a_im : a_im),
          .y0_i      (part == 0 ? b_re_q : b_im_q),
          .y1_i      (part == 0 ? b_im_q : b_re_q),
          .first_i   (age_q[4]),
          .quotient_i(quotient_q),
          .resolve_i (age_q[N+7]),
          .result_o  (product_o[W*part+:W])
      );
    end
  end
endmodule
