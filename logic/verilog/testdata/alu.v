// An 8-bit ALU of two modules: add, subtract, AND, XOR.
module adder(input [7:0] a, input [7:0] b, input carry_in, output [7:0] sum, output carry);
  assign {carry, sum} = a + b + carry_in;
endmodule

module alu(input [1:0] op, input [7:0] a, input [7:0] b, output [7:0] y, output carry, output zero);
  wire [7:0] sum;
  adder add(a, op[0] ? ~b : b, op[0], sum, carry);
  assign y = op == 2 ? a & b : op == 3 ? a ^ b : sum;
  assign zero = y == 0;
endmodule
