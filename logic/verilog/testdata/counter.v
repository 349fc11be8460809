// A counter with a synchronous reset and an enable. It starts at 5.
module counter(input clock, input reset, input enable, output reg [3:0] count = 5);
  always @(posedge clock)
    if (reset) count <= 0;
    else if (enable) count <= count + 1;
endmodule
