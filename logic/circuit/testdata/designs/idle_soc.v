// idle_soc: 64 peripherals on an APB bus, of which a few are busy at a time.
//
// A host waits for a random time, picks a peripheral, writes its two argument registers and starts it. It serves
// each interrupt by reading the peripheral's result. Every peripheral has the registers 0 and 1 (arguments),
// 2 (a write starts it) and 3 (the result; a read clears the interrupt).
//
// out = {signature of the results, interrupt count, serial and PWM pins}
module top(input clock, input [63:0] in, output [63:0] out);
  reg [2:0] reset_count = 0;
  wire reset = reset_count != 7;
  always @(posedge clock) if (reset) reset_count <= reset_count + 1;

  wire select, enable, write;
  wire [7:0] address;
  wire [31:0] write_data, signature;
  wire [31:0] read_data [0:63];
  wire [63:0] interrupts;
  wire [15:0] pwm, serial, interrupt_count;
  host host(clock, reset, in, interrupts, select, enable, write, address, write_data, read_data[address[7:2]],
            signature, interrupt_count);

  genvar i;
  generate
    for (i = 0; i < 64; i = i + 1) begin : slot
      wire access = select && enable && address[7:2] == i;
      wire we = access && write, re = access && !write;
      wire [1:0] index = address[1:0];
      if (i < 16) begin : timer
        timer unit(clock, reset, we, re, index, write_data, read_data[i], interrupts[i], pwm[i]);
      end else if (i < 32) begin : uart
        // Adjacent UARTs are connected to each other.
        uart unit(clock, reset, we, re, index, write_data, read_data[i], interrupts[i], serial[i - 16],
                  serial[(i - 16) ^ 1]);
      end else if (i < 40) begin : dma
        dma unit(clock, reset, we, re, index, write_data, read_data[i], interrupts[i]);
      end else if (i < 48) begin : cipher
        xtea unit(clock, reset, we, re, index, write_data, read_data[i], interrupts[i]);
      end else if (i < 56) begin : divider
        divider unit(clock, reset, we, re, index, write_data, read_data[i], interrupts[i]);
      end else begin : polynomial
        polynomial unit(clock, reset, we, re, index, write_data, read_data[i], interrupts[i]);
      end
    end
  endgenerate
  assign out = {signature, interrupt_count, serial ^ pwm};
endmodule

module host(input clock, reset, input [63:0] random, interrupts, output reg select, enable, write,
            output reg [7:0] address, output reg [31:0] write_data, input [31:0] read_data,
            output reg [31:0] signature, output reg [15:0] interrupt_count);
  localparam IDLE = 0, SETUP = 1, ACCESS = 2;
  reg [1:0] state;
  reg [7:0] delay;
  reg [63:0] pending;
  reg [5:0] first_pending;
  integer i;
  always @* begin
    first_pending = 0;
    for (i = 63; i >= 0; i = i - 1) if (pending[i]) first_pending = i;
  end
  always @(posedge clock) begin
    if (reset) begin
      state <= IDLE;
      {select, enable, write} <= 0;
      delay <= 0;
      pending <= 0;
      signature <= 0;
      interrupt_count <= 0;
    end else begin
      pending <= interrupts;
      case (state)
        IDLE:
          if (pending != 0) begin
            {select, write} <= 2'b10;
            address <= {first_pending, 2'd3};
            state <= SETUP;
          end else if (delay != 0) delay <= delay - 1;
          else begin
            {select, write} <= 2'b11;
            address <= {random[37:32], 2'd0};
            write_data <= random[31:0];
            delay <= {1'b0, random[46:40]};
            state <= SETUP;
          end
        SETUP: begin
          enable <= 1;
          state <= ACCESS;
        end
        default: begin
          enable <= 0;
          if (write && address[1:0] != 2) begin
            address <= address + 1;
            write_data <= random[31:0];
            state <= SETUP;
          end else begin
            select <= 0;
            state <= IDLE;
          end
          if (!write) begin
            signature <= {signature[30:0], signature[31]} ^ read_data;
            interrupt_count <= interrupt_count + 1;
            pending[address[7:2]] <= 0;
          end
        end
      endcase
    end
  end
endmodule

// A one-shot timer with a prescaler and a PWM output.
module timer(input clock, reset, we, re, input [1:0] index, input [31:0] data, output reg [31:0] read_data,
             output reg interrupt, output reg pwm);
  reg running;
  reg [7:0] prescale, prescale_count;
  reg [31:0] limit, compare, count;
  wire tick = running && prescale_count == prescale;
  always @(posedge clock) begin
    if (reset) begin
      {running, interrupt, pwm} <= 0;
      {prescale, prescale_count} <= 0;
      limit <= 0;
      compare <= 0;
      count <= 0;
    end else begin
      pwm <= running && count < compare;
      if (running) prescale_count <= tick ? 8'd0 : prescale_count + 1;
      if (tick) count <= count + 1;
      if (tick && count >= limit) {running, interrupt} <= 2'b01;
      if (re && index == 3) interrupt <= 0;
      if (we) begin
        case (index)
          0: limit <= data & 32'h7f;
          1: compare <= data & 32'h3f;
          2: begin
            prescale <= data[7:0] & 8'h03;
            prescale_count <= 0;
            count <= 0;
            running <= 1;
          end
          default: ;
        endcase
      end
    end
  end
  always @* begin
    case (index)
      0: read_data = limit;
      1: read_data = compare;
      2: read_data = {23'b0, running, prescale};
      3: read_data = count;
    endcase
  end
endmodule

// A UART of 8 clocks per bit with a transmit FIFO. The receiver is written as one next-state function.
module uart(input clock, reset, we, re, input [1:0] index, input [31:0] data, output [31:0] read_data,
            output reg interrupt, output reg tx, input rx);
  localparam IDLE = 0, START = 1, DATA = 2, STOP = 3;
  reg [7:0] fifo [0:7];
  reg [3:0] head, tail, tx_bits;
  reg [8:0] tx_shift;
  reg [2:0] tx_phase;
  wire empty = head == tail, full = head == (tail ^ 4'b1000);
  always @(posedge clock) begin
    if (reset) begin
      {head, tail, tx_bits, tx_phase} <= 0;
      tx <= 1;
    end else begin
      if (we && index != 0 && !full) begin
        fifo[tail[2:0]] <= data[7:0];
        tail <= tail + 1;
      end
      if (tx_bits != 0) begin
        tx_phase <= tx_phase + 1;
        if (tx_phase == 7) begin
          {tx_shift, tx} <= {1'b1, tx_shift};
          tx_bits <= tx_bits - 1;
        end
      end else if (!empty) begin
        {tx_shift, tx} <= {1'b1, fifo[head[2:0]], 1'b0};
        tx_bits <= 10;
        head <= head + 1;
      end
    end
  end

  reg [2:0] samples, phase, phase_next, bit_index, bit_index_next;
  reg [1:0] state, state_next;
  reg [7:0] shift, shift_next;
  reg [31:0] received;
  reg done;
  wire level = samples[0] & samples[1] | samples[1] & samples[2] | samples[0] & samples[2];
  always @* begin
    state_next = state;
    phase_next = phase + 1;
    bit_index_next = bit_index;
    shift_next = shift;
    done = 0;
    case (state)
      IDLE: begin
        phase_next = 0;
        if (!level) state_next = START;
      end
      START: if (phase == 3) begin
        phase_next = 0;
        state_next = level ? IDLE : DATA;
      end
      DATA: if (phase == 7) begin
        shift_next = {level, shift[7:1]};
        bit_index_next = bit_index + 1;
        if (bit_index == 7) state_next = STOP;
      end
      STOP: if (phase == 7) begin
        done = level;
        state_next = IDLE;
      end
    endcase
  end
  always @(posedge clock) begin
    samples <= reset ? 3'b111 : {samples[1:0], rx};
    state <= reset ? IDLE : state_next;
    phase <= phase_next;
    bit_index <= reset ? 3'd0 : bit_index_next;
    shift <= shift_next;
    if (done) received <= {received[23:0], shift};
    interrupt <= !reset && (done || interrupt && !(re && index == 3));
  end
  assign read_data = index == 3 ? received : {28'b0, state, full, empty};
endmodule

// Copies words within a buffer of its own, adds a key to each, and computes their CRC-32.
module dma(input clock, reset, we, re, input [1:0] index, input [31:0] data, output [31:0] read_data,
           output reg interrupt);
  localparam IDLE = 0, READ = 1, WRITE = 2;
  reg [31:0] buffer [0:255];
  reg [1:0] state;
  reg [7:0] source, destination;
  reg [5:0] remaining;
  reg [31:0] key, word, crc, crc_next;
  integer i;
  always @* begin
    crc_next = crc ^ word;
    for (i = 0; i < 32; i = i + 1) crc_next = (crc_next >> 1) ^ (crc_next[0] ? 32'hedb88320 : 32'h0);
  end
  always @(posedge clock) begin
    word <= buffer[source];
    if (state == WRITE) buffer[destination] <= word + key;
    if (reset) {state, interrupt} <= 0;
    else begin
      if (re && index == 3) interrupt <= 0;
      case (state)
        IDLE: if (we) begin
          if (index == 0) {source, destination} <= data[15:0];
          if (index == 1) key <= data;
          if (index == 2) begin
            remaining <= data[5:0];
            crc <= 32'hffffffff;
            state <= READ;
          end
        end
        READ: state <= WRITE;
        default: begin
          crc <= crc_next;
          source <= source + 1;
          destination <= destination + 1;
          remaining <= remaining - 1;
          state <= remaining == 0 ? IDLE : READ;
          if (remaining == 0) interrupt <= 1;
        end
      endcase
    end
  end
  assign read_data = index == 3 ? ~crc : {8'b0, state, remaining, source, destination};
endmodule

// Encrypts a block with XTEA, one pair of rounds per clock. The start command shifts a word into the key.
module xtea(input clock, reset, we, re, input [1:0] index, input [31:0] data, output [31:0] read_data,
            output reg interrupt);
  reg [127:0] key;
  reg [31:0] v0, v1, sum;
  reg [5:0] rounds;
  wire [31:0] sum_next = sum + 32'h9e3779b9;
  wire [31:0] v0_next = v0 + ((((v1 << 4) ^ (v1 >> 5)) + v1) ^ (sum + key[32 * sum[1:0] +: 32]));
  wire [31:0] v1_next = v1 + ((((v0_next << 4) ^ (v0_next >> 5)) + v0_next)
                              ^ (sum_next + key[32 * sum_next[12:11] +: 32]));
  always @(posedge clock) begin
    if (reset) begin
      key <= 0;
      {rounds, interrupt} <= 0;
    end else if (rounds != 0) begin
      {v0, v1, sum} <= {v0_next, v1_next, sum_next};
      rounds <= rounds - 1;
      if (rounds == 1) interrupt <= 1;
    end else begin
      if (re && index == 3) interrupt <= 0;
      if (we && index == 0) v0 <= data;
      if (we && index == 1) v1 <= data;
      if (we && index == 2) begin
        key <= {key[95:0], data};
        sum <= 0;
        rounds <= 32;
      end
    end
  end
  assign read_data = index[0] ? v1 : v0;
endmodule

// A restoring divider whose registers are written in every cycle, through AND-OR multiplexers.
module divider(input clock, reset, we, re, input [1:0] index, input [31:0] data, output [31:0] read_data,
               output reg interrupt);
  reg [31:0] quotient, remainder, divisor;
  reg [5:0] steps;
  wire busy = |steps;
  wire load_dividend = we & index == 0 & ~busy, load_divisor = we & index == 1 & ~busy;
  wire start = we & index == 2 & ~busy;
  wire [32:0] shifted = {remainder, quotient[31]};
  wire [32:0] difference = shifted - {1'b0, divisor};
  wire borrow = difference[32];
  always @(posedge clock) begin
    quotient <= {32{load_dividend}} & data | {32{busy}} & {quotient[30:0], ~borrow}
              | {32{~load_dividend & ~busy}} & quotient;
    remainder <= {32{busy & borrow}} & shifted[31:0] | {32{busy & ~borrow}} & difference[31:0]
               | {32{~busy & ~start}} & remainder;
    divisor <= {32{load_divisor}} & (data >> 12) | {32{~load_divisor}} & divisor;
    steps <= {6{~reset}} & ({start, 5'b0} | steps - busy);
    interrupt <= ~reset & (steps == 1 | interrupt & ~(re & index == 3));
  end
  assign read_data = index[0] ? quotient ^ remainder : divisor;
endmodule

// Evaluates a fixed-point polynomial of degree 8 by Horner's rule, in a pipeline that has no enable.
module polynomial(input clock, reset, we, re, input [1:0] index, input [31:0] data, output [31:0] read_data,
                  output reg interrupt);
  reg signed [15:0] argument, leading, offset;
  reg [8:0] valid;
  wire signed [15:0] x [0:8], y [0:8];
  assign x[0] = argument;
  assign y[0] = leading;
  genvar i;
  generate
    for (i = 0; i < 8; i = i + 1) begin : stage
      localparam signed [15:0] COEFFICIENT = 16'sd20011 / (i + 2);
      reg signed [15:0] x_delayed, sum;
      wire signed [31:0] product = x[i] * y[i];
      always @(posedge clock) begin
        x_delayed <= x[i];
        sum <= product[30:15] + COEFFICIENT;
      end
      assign x[i + 1] = x_delayed;
      assign y[i + 1] = sum;
    end
  endgenerate
  always @(posedge clock) begin
    if (we && index == 0) argument <= data[15:0];
    if (we && index == 1) leading <= data[15:0];
    if (we && index == 2) offset <= data[15:0];
    valid <= reset ? 9'b0 : {valid[7:0], we && index == 2};
    if (reset || re && index == 3) interrupt <= 0;
    else if (valid[8]) interrupt <= 1;
  end
  assign read_data = {x[8], y[8] + offset};
endmodule
