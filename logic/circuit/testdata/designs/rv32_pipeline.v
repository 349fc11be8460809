// rv32_pipeline: a five-stage RV32I core with MUL, forwarding, a load interlock and a branch target buffer.
//
// The program multiplies two matrices of input values and computes greatest common divisors of the products.
// A load from a negative address reads in[31:0], and a store to one writes `result`.
//
// out = {result, last register write ^ fetch address}
module top(input clock, input [63:0] in, output [63:0] out);
  localparam [6:0] LUI = 7'h37, AUIPC = 7'h17, JAL = 7'h6f, JALR = 7'h67, BRANCH = 7'h63,
                   LOAD = 7'h03, STORE = 7'h23, OP_IMM = 7'h13, OP = 7'h33;

  reg [1:0] reset_count = 0;
  wire reset = reset_count != 3;
  always @(posedge clock) if (reset) reset_count <= reset_count + 1;

  reg [31:0] rom [0:127];
  reg [31:0] ram [0:2047];
  reg [31:0] registers [0:31];

  // The prefix of a pipeline register is the stage that reads it.
  reg [31:0] f_pc;
  reg d_valid, x_valid, m_valid, w_valid;
  reg [31:0] d_pc, d_instruction, d_predicted_pc;
  reg [31:0] x_pc, x_predicted_pc, x_source1, x_source2, x_immediate;
  reg [4:0] x_rs1, x_rs2, x_rd, m_rd, w_rd;
  reg [2:0] x_funct3, x_alu_op, m_funct3, w_funct3;
  reg x_alternate, x_multiply, x_uses_pc, x_uses_immediate, x_branch, x_jump, x_load, x_store, x_write;
  reg m_load, m_store, m_write, w_load, w_write;
  reg [31:0] m_result, m_store_data, w_result, w_memory_data, result, last_write;
  wire [31:0] w_data, x_next_pc;
  wire stall, flush, x_taken;

  // Fetch.
  wire [31:0] f_predicted_pc;
  branch_predictor predictor(
    .clock(clock), .reset(reset), .fetch_pc(f_pc), .predicted_pc(f_predicted_pc),
    .update(x_valid && (x_branch || x_jump)), .update_pc(x_pc), .taken(x_taken), .target(x_next_pc));
  always @(posedge clock) begin
    if (reset) f_pc <= 0;
    else if (flush) f_pc <= x_next_pc;
    else if (!stall) f_pc <= f_predicted_pc;
    d_valid <= !reset && !flush;
    if (!stall) begin
      d_pc <= f_pc;
      d_predicted_pc <= f_predicted_pc;
      d_instruction <= rom[f_pc[8:2]];
    end
  end

  // Decode.
  wire [6:0] opcode = d_instruction[6:0];
  wire [4:0] rd = d_instruction[11:7];
  wire [2:0] funct3 = d_instruction[14:12];
  wire [4:0] rs1 = opcode == LUI ? 5'd0 : d_instruction[19:15];
  wire [4:0] rs2 = d_instruction[24:20];
  wire sign = d_instruction[31];
  reg [31:0] immediate;
  always @* begin
    case (opcode)
      LUI, AUIPC: immediate = {d_instruction[31:12], 12'b0};
      JAL: immediate = {{12{sign}}, d_instruction[19:12], d_instruction[20], d_instruction[30:21], 1'b0};
      BRANCH: immediate = {{20{sign}}, d_instruction[7], d_instruction[30:25], d_instruction[11:8], 1'b0};
      STORE: immediate = {{20{sign}}, d_instruction[31:25], d_instruction[11:7]};
      default: immediate = {{20{sign}}, d_instruction[31:20]};
    endcase
  end
  wire w_writes = w_valid && w_write;
  assign stall = d_valid && x_valid && x_load && (x_rd == rs1 || x_rd == rs2);
  always @(posedge clock) begin
    x_valid <= d_valid && !reset && !flush && !stall;
    x_pc <= d_pc;
    x_predicted_pc <= d_predicted_pc;
    x_source1 <= w_writes && w_rd == rs1 ? w_data : registers[rs1];
    x_source2 <= w_writes && w_rd == rs2 ? w_data : registers[rs2];
    x_immediate <= immediate;
    x_rs1 <= rs1;
    x_rs2 <= rs2;
    x_rd <= rd;
    x_funct3 <= funct3;
    x_alu_op <= opcode == OP || opcode == OP_IMM ? funct3 : 3'd0;
    x_alternate <= d_instruction[30] && (opcode == OP || opcode == OP_IMM && funct3 == 5);
    x_multiply <= opcode == OP && d_instruction[25];
    x_uses_pc <= opcode == AUIPC || opcode == JAL || opcode == BRANCH;
    x_uses_immediate <= opcode != OP;
    x_branch <= opcode == BRANCH;
    x_jump <= opcode == JAL || opcode == JALR;
    x_load <= opcode == LOAD;
    x_store <= opcode == STORE;
    x_write <= opcode != BRANCH && opcode != STORE && rd != 0;
  end

  // Execute.
  wire m_writes = m_valid && m_write;
  wire [31:0] source1 = m_writes && m_rd == x_rs1 ? m_result : w_writes && w_rd == x_rs1 ? w_data : x_source1;
  wire [31:0] source2 = m_writes && m_rd == x_rs2 ? m_result : w_writes && w_rd == x_rs2 ? w_data : x_source2;
  wire [31:0] alu_result;
  alu alu(.op(x_alu_op), .alternate(x_alternate), .multiply(x_multiply), .a(x_uses_pc ? x_pc : source1),
          .b(x_uses_immediate ? x_immediate : source2), .y(alu_result));
  reg condition;
  always @* begin
    case (x_funct3[2:1])
      2'b10: condition = $signed(source1) < $signed(source2);
      2'b11: condition = source1 < source2;
      default: condition = source1 == source2;
    endcase
  end
  assign x_taken = x_jump || x_branch && (condition ^ x_funct3[0]);
  assign x_next_pc = x_taken ? {alu_result[31:1], 1'b0} : x_pc + 4;
  assign flush = x_valid && x_next_pc != x_predicted_pc;
  always @(posedge clock) begin
    m_valid <= x_valid && !reset;
    m_result <= x_jump ? x_pc + 4 : alu_result;
    m_store_data <= source2;
    m_rd <= x_rd;
    m_funct3 <= x_funct3;
    m_load <= x_load;
    m_store <= x_store;
    m_write <= x_write;
  end

  // Memory.
  wire is_io = m_result[31];
  wire [10:0] ram_index = m_result[12:2];
  wire [31:0] store_data = m_store_data << {m_result[1:0], 3'b0};
  wire [3:0] size_mask = m_funct3[1] ? 4'b1111 : m_funct3[0] ? 4'b0011 : 4'b0001;
  wire [3:0] byte_enable = m_valid && m_store && !is_io ? size_mask << m_result[1:0] : 4'b0;
  always @(posedge clock) begin
    if (byte_enable[0]) ram[ram_index][7:0] <= store_data[7:0];
    if (byte_enable[1]) ram[ram_index][15:8] <= store_data[15:8];
    if (byte_enable[2]) ram[ram_index][23:16] <= store_data[23:16];
    if (byte_enable[3]) ram[ram_index][31:24] <= store_data[31:24];
    if (m_valid && m_store && is_io) result <= m_store_data;
    w_memory_data <= is_io ? in[31:0] : ram[ram_index];
    w_valid <= m_valid && !reset;
    w_result <= m_result;
    w_rd <= m_rd;
    w_funct3 <= m_funct3;
    w_load <= m_load;
    w_write <= m_write;
  end

  // Write back.
  wire [31:0] aligned = w_memory_data >> {w_result[1:0], 3'b0};
  wire [31:0] load_data = w_funct3[1] ? aligned
                        : w_funct3[0] ? {{16{aligned[15] & !w_funct3[2]}}, aligned[15:0]}
                        : {{24{aligned[7] & !w_funct3[2]}}, aligned[7:0]};
  assign w_data = w_load ? load_data : w_result;
  always @(posedge clock) begin
    if (w_writes) begin
      registers[w_rd] <= w_data;
      last_write <= w_data;
    end
  end

  assign out = {result, last_write ^ f_pc};

  initial begin
    // s0 = matrix A, s1 = matrix B, s2 = product, s3 = result, s4 = hash table.
    rom[0]   = 32'h10000413;  //            li s0, 0x100
    rom[1]   = 32'h20000493;  //            li s1, 0x200
    rom[2]   = 32'h30000913;  //            li s2, 0x300
    rom[3]   = 32'h00001a37;  //            lui s4, 1
    // Fill both 6x6 matrices from the input.
    rom[4]   = 32'h00000293;  // iteration: li t0, 0
    rom[5]   = 32'hff802303;  // fill:      lw t1, -8(zero)
    rom[6]   = 32'h005403b3;  //            add t2, s0, t0
    rom[7]   = 32'h41435e13;  //            srai t3, t1, 20
    rom[8]   = 32'h01c3a023;  //            sw t3, 0(t2)
    rom[9]   = 32'h01334333;  //            xor t1, t1, s3
    rom[10]  = 32'h3ff37313;  //            andi t1, t1, 1023
    rom[11]  = 32'h1063a023;  //            sw t1, 256(t2)
    rom[12]  = 32'h00428293;  //            addi t0, t0, 4
    rom[13]  = 32'h0902ae13;  //            slti t3, t0, 144
    rom[14]  = 32'hfc0e1ee3;  //            bne t3, zero, fill
    // Multiply them.
    rom[15]  = 32'h00000513;  //            li a0, 0
    rom[16]  = 32'h01800793;  //            li a5, 24
    rom[17]  = 32'h00000593;  // row:       li a1, 0
    rom[18]  = 32'h00000613;  // column:    li a2, 0
    rom[19]  = 32'h00000693;  //            li a3, 0
    rom[20]  = 32'h00a402b3;  //            add t0, s0, a0
    rom[21]  = 32'h00b48333;  //            add t1, s1, a1
    rom[22]  = 32'h0002a383;  // term:      lw t2, 0(t0)
    rom[23]  = 32'h00032e03;  //            lw t3, 0(t1)
    rom[24]  = 32'h03c383b3;  //            mul t2, t2, t3
    rom[25]  = 32'h007686b3;  //            add a3, a3, t2
    rom[26]  = 32'h00428293;  //            addi t0, t0, 4
    rom[27]  = 32'h01830313;  //            addi t1, t1, 24
    rom[28]  = 32'h00460613;  //            addi a2, a2, 4
    rom[29]  = 32'hfef642e3;  //            blt a2, a5, term
    rom[30]  = 32'h00b502b3;  //            add t0, a0, a1
    rom[31]  = 32'h012282b3;  //            add t0, t0, s2
    rom[32]  = 32'h00d2a023;  //            sw a3, 0(t0)
    rom[33]  = 32'h00458593;  //            addi a1, a1, 4
    rom[34]  = 32'hfcf5c0e3;  //            blt a1, a5, column
    rom[35]  = 32'h01850513;  //            addi a0, a0, 24
    rom[36]  = 32'h09052293;  //            slti t0, a0, 144
    rom[37]  = 32'hfa0298e3;  //            bne t0, zero, row
    // Count the greatest common divisors of adjacent products in the hash table.
    rom[38]  = 32'h00000a93;  //            li s5, 0
    rom[39]  = 32'h015902b3;  // pair:      add t0, s2, s5
    rom[40]  = 32'h0002d503;  //            lhu a0, 0(t0)
    rom[41]  = 32'h0042d583;  //            lhu a1, 4(t0)
    rom[42]  = 32'h00156513;  //            ori a0, a0, 1
    rom[43]  = 32'h0015e593;  //            ori a1, a1, 1
    rom[44]  = 32'h040000ef;  //            jal ra, gcd
    rom[45]  = 32'h00a989b3;  //            add s3, s3, a0
    rom[46]  = 32'h00799293;  //            slli t0, s3, 7
    rom[47]  = 32'h0199d313;  //            srli t1, s3, 25
    rom[48]  = 32'h0062e9b3;  //            or s3, t0, t1
    rom[49]  = 32'h7ff9f293;  //            andi t0, s3, 2047
    rom[50]  = 32'h014282b3;  //            add t0, t0, s4
    rom[51]  = 32'h0002c303;  //            lbu t1, 0(t0)
    rom[52]  = 32'h00130313;  //            addi t1, t1, 1
    rom[53]  = 32'h00628023;  //            sb t1, 0(t0)
    rom[54]  = 32'h406989b3;  //            sub s3, s3, t1
    rom[55]  = 32'h008a8a93;  //            addi s5, s5, 8
    rom[56]  = 32'h090ab293;  //            sltiu t0, s5, 144
    rom[57]  = 32'hfa029ce3;  //            bne t0, zero, pair
    rom[58]  = 32'hff302c23;  //            sw s3, -8(zero)
    rom[59]  = 32'hf25ff06f;  //            jal zero, iteration
    // The binary algorithm, for odd a0 and a1.
    rom[60]  = 32'h02b50463;  // gcd:       beq a0, a1, return
    rom[61]  = 32'h00b57863;  //            bgeu a0, a1, subtract
    rom[62]  = 32'h00b54533;  //            xor a0, a0, a1
    rom[63]  = 32'h00b545b3;  //            xor a1, a0, a1
    rom[64]  = 32'h00b54533;  //            xor a0, a0, a1
    rom[65]  = 32'h40b50533;  // subtract:  sub a0, a0, a1
    rom[66]  = 32'h00155513;  // halve:     srli a0, a0, 1
    rom[67]  = 32'h00157293;  //            andi t0, a0, 1
    rom[68]  = 32'hfe028ce3;  //            beq t0, zero, halve
    rom[69]  = 32'hfddff06f;  //            jal zero, gcd
    rom[70]  = 32'h00008067;  // return:    jalr zero, 0(ra)
  end
endmodule

module alu(input [2:0] op, input alternate, multiply, input [31:0] a, b, output reg [31:0] y);
  wire [31:0] arithmetic_shift = $signed(a) >>> b[4:0];
  always @* begin
    case (op)
      0: y = multiply ? a * b : alternate ? a - b : a + b;
      1: y = a << b[4:0];
      2: y = {31'b0, $signed(a) < $signed(b)};
      3: y = {31'b0, a < b};
      4: y = a ^ b;
      5: y = alternate ? arithmetic_shift : a >> b[4:0];
      6: y = a | b;
      7: y = a & b;
    endcase
  end
endmodule

// A direct-mapped branch target buffer of 32 entries, each with a saturating counter.
module branch_predictor(input clock, reset, input [31:0] fetch_pc, output [31:0] predicted_pc,
                        input update, taken, input [31:0] update_pc, target);
  reg [31:0] valid;
  reg [24:0] tags [0:31];
  reg [31:0] targets [0:31];
  reg [1:0] counters [0:31];
  wire [4:0] read_index = fetch_pc[6:2], write_index = update_pc[6:2];
  wire hit = valid[read_index] && tags[read_index] == fetch_pc[31:7];
  assign predicted_pc = hit && counters[read_index][1] ? targets[read_index] : fetch_pc + 4;
  wire [1:0] counter = counters[write_index];
  always @(posedge clock) begin
    if (reset) valid <= 0;
    else if (update && taken) begin
      valid[write_index] <= 1;
      tags[write_index] <= update_pc[31:7];
      targets[write_index] <= target;
      if (counter != 3) counters[write_index] <= counter + 1;
    end else if (update && counter != 0) counters[write_index] <= counter - 1;
  end
endmodule
