// mesh_network: an 8x8 mesh of routers with input FIFOs, XY routing and round-robin arbiters.
//
// A packet is one flit: {destination y, destination x, 26 bits of payload}. Each node sends a packet to a random
// node in one cycle of 16, and adds the packets that it receives to a checksum.
//
// out = {the checksum of the node that in[5:0] selects, the packet count of that node}
module top(input clock, input [63:0] in, output [63:0] out);
  localparam SIZE = 8, NODES = SIZE * SIZE;
  reg [1:0] reset_count = 0;
  wire reset = reset_count != 3;
  always @(posedge clock) if (reset) reset_count <= reset_count + 1;

  // The outputs of each router. The ports are 0 local, 1 east, 2 west, 3 north and 4 south.
  wire [159:0] flits [0:NODES-1];
  wire [4:0] valid [0:NODES-1], ready [0:NODES-1];
  wire [63:0] statistics [0:NODES-1];
  genvar x, y, port;
  generate
    for (y = 0; y < SIZE; y = y + 1) begin : row
      for (x = 0; x < SIZE; x = x + 1) begin : column
        localparam NODE = y * SIZE + x;
        wire [159:0] in_flits;
        wire [4:0] in_valid, out_ready;
        for (port = 1; port < 5; port = port + 1) begin : link
          localparam PEER_X = x + (port == 1) - (port == 2), PEER_Y = y + (port == 3) - (port == 4);
          localparam PEER = PEER_Y * SIZE + PEER_X, PEER_PORT = port % 2 == 1 ? port + 1 : port - 1;
          if (PEER_X >= 0 && PEER_X < SIZE && PEER_Y >= 0 && PEER_Y < SIZE) begin : connected
            assign in_flits[32 * port +: 32] = flits[PEER][32 * PEER_PORT +: 32];
            assign in_valid[port] = valid[PEER][PEER_PORT];
            assign out_ready[port] = ready[PEER][PEER_PORT];
          end else begin : border
            assign in_flits[32 * port +: 32] = 0;
            assign in_valid[port] = 0;
            assign out_ready[port] = 0;
          end
        end
        assign out_ready[0] = 1;
        router router(clock, reset, x[2:0], y[2:0], in_flits, in_valid, ready[NODE], flits[NODE], valid[NODE],
                      out_ready);
        endpoint endpoint(clock, reset, in[63:32] + NODE * 32'h9e3779b9, in_flits[31:0], in_valid[0],
                          ready[NODE][0], flits[NODE][31:0], valid[NODE][0], statistics[NODE]);
      end
    end
  endgenerate
  assign out = statistics[in[5:0]];
endmodule

module endpoint(input clock, reset, input [31:0] seed, output reg [31:0] out_flit, output reg out_valid,
                input out_ready, input [31:0] in_flit, input in_valid, output [63:0] statistics);
  reg [31:0] random, checksum, packet_count;
  wire [31:0] step1 = random ^ random << 13, step2 = step1 ^ step1 >> 17;
  always @(posedge clock) begin
    if (reset) begin
      random <= seed | 1;
      out_valid <= 0;
      checksum <= 0;
      packet_count <= 0;
    end else begin
      random <= step2 ^ step2 << 5;
      if (!out_valid || out_ready) begin
        out_valid <= random[3:0] == 0;
        if (random[3:0] == 0) out_flit <= random;
      end
      if (in_valid) begin
        checksum <= {checksum[26:0], checksum[31:27]} + in_flit;
        packet_count <= packet_count + 1;
      end
    end
  end
  assign statistics = {checksum, packet_count};
endmodule

module router(input clock, reset, input [2:0] x, y, input [159:0] in_flits, input [4:0] in_valid,
              output [4:0] in_ready, output [159:0] out_flits, output [4:0] out_valid, input [4:0] out_ready);
  wire [31:0] heads [0:4];
  // requests is indexed by input and then by output, and grants by output and then by input.
  wire [4:0] requests [0:4], grants [0:4];
  genvar port;
  generate
    for (port = 0; port < 5; port = port + 1) begin : inputs
      wire empty, full;
      wire pop = grants[0][port] | grants[1][port] | grants[2][port] | grants[3][port] | grants[4][port];
      fifo fifo(clock, reset, in_valid[port] && !full, pop, in_flits[32 * port +: 32], heads[port], empty, full);
      assign in_ready[port] = !full;
      wire [2:0] target_x = heads[port][28:26], target_y = heads[port][31:29];
      assign requests[port] = empty ? 5'b00000 : target_x > x ? 5'b00010 : target_x < x ? 5'b00100
                            : target_y > y ? 5'b01000 : target_y < y ? 5'b10000 : 5'b00001;
    end
    for (port = 0; port < 5; port = port + 1) begin : outputs
      wire [4:0] request = {requests[4][port], requests[3][port], requests[2][port], requests[1][port],
                            requests[0][port]};
      arbiter arbiter(clock, reset, out_ready[port] ? request : 5'b0, grants[port]);
      reg [31:0] flit;
      always @* begin
        case (grants[port])
          5'b00001: flit = heads[0];
          5'b00010: flit = heads[1];
          5'b00100: flit = heads[2];
          5'b01000: flit = heads[3];
          5'b10000: flit = heads[4];
          default: flit = 0;
        endcase
      end
      assign out_flits[32 * port +: 32] = flit;
      assign out_valid[port] = |grants[port];
    end
  endgenerate
endmodule

module arbiter(input clock, reset, input [4:0] request, output [4:0] grant);
  reg [4:0] priority_mask;
  wire [4:0] preferred = request & priority_mask;
  wire [4:0] candidates = |preferred ? preferred : request;
  assign grant = candidates & -candidates;
  always @(posedge clock) begin
    if (reset) priority_mask <= 5'b11111;
    else if (|request) priority_mask <= ~(grant | grant - 5'd1);
  end
endmodule

module fifo(input clock, reset, push, pop, input [31:0] data, output [31:0] head, output empty, full);
  reg [31:0] words [0:3];
  reg [1:0] read_index, write_index;
  reg [2:0] count;
  assign head = words[read_index];
  assign empty = count == 0;
  assign full = count == 4;
  always @(posedge clock) begin
    if (push) words[write_index] <= data;
    if (reset) begin
      read_index <= 0;
      write_index <= 0;
      count <= 0;
    end else begin
      if (push) write_index <= write_index + 1;
      if (pop) read_index <= read_index + 1;
      if (push != pop) count <= push ? count + 1 : count - 1;
    end
  end
endmodule
