// gated_receiver: a radio receiver of four channels, in the style of an ASIC: every register has an asynchronous
// reset, and clock gates stop the channels that are switched off.
//
// A channel mixes the samples in[15:0] down with a CORDIC pipeline, decimates them by 8 with CIC filters, and
// measures their power behind FIR filters that have a gated clock of their own. A scheduler switches channels on
// and off, and now and then resets one.
//
// out = the low 16 bits of each channel's power
module top(input clock, input [63:0] in, output [63:0] out);
  reg [3:0] power_on = 4'b0001;
  always @(posedge clock) power_on <= {power_on[2], power_on[2] | power_on[1], power_on[0], 1'b0};
  // Low for a few cycles after the start.
  wire reset_n = power_on[0] | power_on[3];

  reg [8:0] slot_time;
  reg [3:0] enabled, soft_reset;
  reg signed [15:0] sample;
  always @(posedge clock or negedge reset_n) begin
    if (!reset_n) begin
      slot_time <= 0;
      enabled <= 4'b0001;
      soft_reset <= 0;
      sample <= 0;
    end else begin
      slot_time <= slot_time + 1;
      sample <= in[15:0];
      soft_reset <= 0;
      if (&slot_time) begin
        enabled <= in[19:16];
        soft_reset <= in[23:20] & in[27:24];
      end
    end
  end

  genvar i;
  generate
    for (i = 0; i < 4; i = i + 1) begin : channels
      wire channel_clock;
      clock_gate gate(clock, enabled[i], channel_clock);
      channel #(24'd1234567 * (i + 1)) channel(channel_clock, reset_n & ~soft_reset[i], sample, out[16 * i +: 16]);
    end
  endgenerate
endmodule

module clock_gate(input source, enable, output gated);
  reg latched;
  always @* if (!source) latched = enable;
  assign gated = source & latched;
endmodule

module channel #(parameter [23:0] FREQUENCY = 1)
    (input clk, reset_n, input signed [15:0] sample, output [15:0] level);
  reg [23:0] phase;
  reg [2:0] decimation_count;
  always @(posedge clk or negedge reset_n) begin
    if (!reset_n) begin
      phase <= 0;
      decimation_count <= 0;
    end else begin
      phase <= phase + FREQUENCY;
      decimation_count <= decimation_count + 1;
    end
  end
  wire slow_clk;
  clock_gate gate(clk, decimation_count == 7, slow_clk);

  wire signed [17:0] mixed_i, mixed_q;
  wire signed [15:0] decimated_i, decimated_q, filtered_i, filtered_q;
  cordic mixer(clk, reset_n, sample, phase[23:8], mixed_i, mixed_q);
  cic cic_i(clk, slow_clk, reset_n, mixed_i, decimated_i), cic_q(clk, slow_clk, reset_n, mixed_q, decimated_q);
  fir fir_i(slow_clk, reset_n, decimated_i, filtered_i), fir_q(slow_clk, reset_n, decimated_q, filtered_q);

  reg [31:0] power;
  wire signed [31:0] square = filtered_i * filtered_i + filtered_q * filtered_q;
  always @(posedge slow_clk or negedge reset_n) begin
    if (!reset_n) power <= 0;
    else power <= power - (power >> 4) + ($unsigned(square) >> 4);
  end
  assign level = power[15:0];
endmodule

// Rotates (sample, 0) by angle, where 65536 is a full turn.
module cordic(input clk, reset_n, input signed [15:0] sample, input [15:0] angle, output signed [17:0] i, q);
  localparam STAGES = 12;
  localparam [16 * STAGES - 1:0] ARCTANGENTS = {16'd5, 16'd10, 16'd20, 16'd41, 16'd81, 16'd163, 16'd326, 16'd651,
                                                16'd1297, 16'd2555, 16'd4836, 16'd8192};
  wire signed [17:0] x [0:STAGES], y [0:STAGES];
  wire [15:0] z [0:STAGES];
  wire is_left = angle[15] ^ angle[14];
  wire signed [17:0] extended = sample;
  assign x[0] = is_left ? -extended : extended;
  assign y[0] = 0;
  assign z[0] = {angle[15] ^ is_left, angle[14:0]};
  genvar s;
  generate
    for (s = 0; s < STAGES; s = s + 1) begin : stage
      reg signed [17:0] x_out, y_out;
      reg [15:0] z_out;
      always @(posedge clk or negedge reset_n) begin
        if (!reset_n) begin
          x_out <= 0;
          y_out <= 0;
          z_out <= 0;
        end else if (z[s][15]) begin
          x_out <= x[s] + (y[s] >>> s);
          y_out <= y[s] - (x[s] >>> s);
          z_out <= z[s] + ARCTANGENTS[16 * s +: 16];
        end else begin
          x_out <= x[s] - (y[s] >>> s);
          y_out <= y[s] + (x[s] >>> s);
          z_out <= z[s] - ARCTANGENTS[16 * s +: 16];
        end
      end
      assign x[s + 1] = x_out;
      assign y[s + 1] = y_out;
      assign z[s + 1] = z_out;
    end
  endgenerate
  assign i = x[STAGES];
  assign q = y[STAGES];
endmodule

module cic(input clk, slow_clk, reset_n, input signed [17:0] sample, output signed [15:0] result);
  reg signed [26:0] sum1, sum2, sum3, delay1, delay2, delay3, comb1, comb2, comb3;
  always @(posedge clk or negedge reset_n) begin
    if (!reset_n) {sum1, sum2, sum3} <= 0;
    else begin
      sum1 <= sum1 + sample;
      sum2 <= sum2 + sum1;
      sum3 <= sum3 + sum2;
    end
  end
  always @(posedge slow_clk or negedge reset_n) begin
    if (!reset_n) {delay1, delay2, delay3, comb1, comb2, comb3} <= 0;
    else begin
      {delay1, delay2, delay3} <= {sum3, comb1, comb2};
      comb1 <= sum3 - delay1;
      comb2 <= comb1 - delay2;
      comb3 <= comb2 - delay3;
    end
  end
  assign result = comb3[26:11];
endmodule

// A symmetric low-pass filter of 16 taps in transposed form.
module fir(input clk, reset_n, input signed [15:0] sample, output signed [15:0] result);
  localparam [127:0] COEFFICIENTS = {16'd6553, 16'd5461, 16'd3604, 16'd1638, 16'd210, -16'd420, -16'd390, -16'd170};
  wire signed [31:0] sums [0:16];
  assign sums[0] = 0;
  genvar t;
  generate
    for (t = 0; t < 16; t = t + 1) begin : tap
      wire signed [15:0] coefficient = COEFFICIENTS[16 * (t < 8 ? t : 15 - t) +: 16];
      reg signed [31:0] sum;
      always @(posedge clk or negedge reset_n) begin
        if (!reset_n) sum <= 0;
        else sum <= sums[t] + sample * coefficient;
      end
      assign sums[t + 1] = sum;
    end
  endgenerate
  assign result = sums[16][30:15];
endmodule
