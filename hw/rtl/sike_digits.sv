// The digits of re, im and 2p - im, lowest first and then zeros. The first show in the cycle after
// `load_i`, and each `step_i` brings the next. Negating digit by digit saves a wide subtractor.
module sike_digits #(
    parameter  int PRIME = 434,
    localparam int W     = sike_pkg::width(PRIME),
    localparam int D     = sike_pkg::DIGIT
) (
    input  logic           clk_i,
    input  logic           load_i,
    input  logic           step_i,
    input  logic [2*W-1:0] value_i,
    output logic [  D-1:0] re_o,
    output logic [  D-1:0] im_o,
    output logic [  D-1:0] minus_im_o
);
  localparam int N = sike_pkg::digits(PRIME);
  localparam logic [1023:0] TWO_P = (sike_pkg::p_plus_one(PRIME) - 1024'd1) << 1;

  logic [W-1:0] re_q, im_q;
  logic [D-1:0] two_p_digits[64];
  logic [5:0] index_q;
  logic borrow_q, borrow_d;

  for (genvar i = 0; i < 64; i++) begin : g_two_p
    assign two_p_digits[i] = D'(TWO_P >> D * i);
  end

  assign re_o = re_q[D-1:0];
  assign im_o = im_q[D-1:0];
  assign {borrow_d, minus_im_o} = {1'b0, two_p_digits[index_q]} - {1'b0, im_o} - (D + 1)'(borrow_q);

  always_ff @(posedge clk_i) begin
    if (load_i) begin
      {im_q, re_q} <= value_i;
      index_q      <= '0;
      borrow_q     <= 1'b0;
    end else if (step_i && index_q != 6'(N)) begin
      re_q     <= re_q >> D;
      im_q     <= im_q >> D;
      index_q  <= index_q + 6'd1;
      borrow_q <= borrow_d;
    end
  end
endmodule
