// The program ROM, and its walk: counted calls and waits, with no branch and no input but the command.
// So the time and the addresses of a command cannot depend on data.
module sike_sequencer #(
    parameter logic [31:0] CONFIG   = '0,
    parameter              ROM_FILE = "sike_program.hex"
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        start_i,
    input  logic [ 3:0] command_i,
    output logic        busy_o,
    // The ROM is missing, or was made for other parameters. Nothing runs.
    output logic        wrong_rom_o,
    // A word, one cycle after its issue.
    output logic        valid_o,
    output logic [ 3:0] op_o,
    output logic [31:0] fields_o
);
  localparam int A = sike_pkg::ROM_BITS;
  localparam int FRAME = 2 * A + 10;
  localparam int FRAMES = 6;

  logic [sike_pkg::WORD_BITS-1:0] rom[2**A];
  initial $readmemh(ROM_FILE, rom);

  logic [A-1:0] pc_q, pc_d, routine, caller;
  logic [FRAMES*FRAME-1:0] stack_q;
  logic [31:0] fields;
  logic [9:0] runs_left;
  logic [7:0] wait_q, wait_d;
  logic [3:0] op;
  logic booting_q, running_q, issue, mismatch;

  assign {routine, caller, runs_left} = stack_q[FRAME-1:0];
  assign issue = running_q && wait_q == '0;
  assign mismatch = op == sike_pkg::OP_CHECK && fields != CONFIG;
  assign busy_o = booting_q || running_q;

  // Word 0 checks the ROM and falls into the wipe. Command c begins at word 2c - 1.
  always_comb begin
    if (!running_q) pc_d = booting_q ? '0 : A'({command_i - 4'd1, 1'b1});
    else if (op == sike_pkg::OP_CALL) pc_d = fields[A-1:0];
    else if (op == sike_pkg::OP_RETURN) pc_d = runs_left == 10'd1 ? caller : routine;
    else pc_d = pc_q + A'(1);
  end

  always_comb begin
    case (op)
      sike_pkg::OP_CHECK, sike_pkg::OP_SEEK, sike_pkg::OP_CALL, sike_pkg::OP_RETURN, sike_pkg::OP_HALT:
      wait_d = '0;
      sike_pkg::OP_LITERAL: wait_d = 8'd4;
      sike_pkg::OP_BYTES: wait_d = {1'b0, fields[6:0]};
      default: wait_d = fields[7:0];
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (issue || start_i || booting_q) begin
      {op, fields} <= rom[pc_d];
      pc_q <= pc_d;
    end
  end

  always_ff @(posedge clk_i) begin
    booting_q <= 1'b0;
    valid_o   <= issue;
    if (start_i || booting_q) running_q <= 1'b1;
    if (wait_q != '0) wait_q <= wait_q - 8'd1;
    if (issue) begin
      {op_o, fields_o} <= {op, fields};
      wait_q <= wait_d;
      if (op == sike_pkg::OP_HALT || mismatch) running_q <= 1'b0;
      if (mismatch) wrong_rom_o <= 1'b1;
      if (op == sike_pkg::OP_CALL) begin
        stack_q <= {stack_q[(FRAMES-1)*FRAME-1:0], fields[A-1:0], pc_q + A'(1), fields[25:16]};
      end else if (op == sike_pkg::OP_RETURN) begin
        if (runs_left == 10'd1) stack_q <= stack_q >> FRAME;
        else stack_q[9:0] <= runs_left - 10'd1;
      end
    end
    if (!rst_ni) begin
      booting_q <= 1'b1;
      {running_q, valid_o, wrong_rom_o, wait_q, stack_q} <= '0;
    end
  end
endmodule
