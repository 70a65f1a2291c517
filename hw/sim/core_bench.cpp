// An AXI4-Lite manager around `core_bench`, driven over a pipe. A request is a line with a word and four
// hexadecimal numbers, and its answer a line with four numbers. xtask/src/hw/rtl.rs is the other end.

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <random>
#include <string>
#include <string_view>

#include "Vbench.h"
#include "Vbench___024root.h"
#include "verilated.h"

namespace {

void require(bool condition, const char* rule) {
    if (condition) return;
    std::cerr << "the core broke a rule of its port: " << rule << "\n";
    std::exit(1);
}

struct Answer {
    uint64_t a = 0, b = 0, c = 0, d = 0;
};

// One of the three channels towards the core.
struct Request {
    bool waiting;
    bool valid = false;

    void offer(bool willing) { valid = waiting && (valid || willing); }
    void take(bool ready) {
        if (valid && ready) waiting = valid = false;
    }
};

// One of the two channels from it.
struct Response {
    bool waiting;
    bool offered = false;
    uint64_t payload = 0;

    void watch(bool requested, bool valid, bool ready, uint64_t seen) {
        require(!valid || (waiting && requested), "a response needs a request");
        require(!offered || (valid && seen == payload), "a response holds until it is taken");
        offered = valid && !ready;
        if (valid) payload = seen;
        if (valid && ready) waiting = false;
    }
};

class Manager {
  public:
    explicit Manager(Vbench& core) : core(core) { reset(); }

    // A write, a read, or both at once. After `patience` cycles it gives up, and a reset must follow.
    Answer access(bool write, bool read, uint32_t write_address, uint32_t word, uint32_t strobes,
                  uint32_t read_address, uint64_t patience) {
        Request aw{write}, w{write}, ar{read};
        Response b{write}, r{read};
        for (; (b.waiting || r.waiting) && patience > 0; patience--) {
            aw.offer(willing()), w.offer(willing()), ar.offer(willing());
            core.s_axi_awvalid = aw.valid, core.s_axi_wvalid = w.valid, core.s_axi_arvalid = ar.valid;
            core.s_axi_awaddr = (aw.valid ? write_address : junk()) & 0xfff;
            core.s_axi_araddr = (ar.valid ? read_address : junk()) & 0xfff;
            core.s_axi_wdata = w.valid ? word : junk();
            core.s_axi_wstrb = (w.valid ? strobes : junk()) & 0xf;
            core.s_axi_bready = willing(), core.s_axi_rready = willing();
            core.eval();
            require(core.s_axi_rvalid || core.s_axi_rdata == 0, "idle read data is zero");
            b.watch(!aw.waiting && !w.waiting, core.s_axi_bvalid, core.s_axi_bready, core.s_axi_bresp);
            r.watch(!ar.waiting, core.s_axi_rvalid, core.s_axi_rready,
                    uint64_t{core.s_axi_rresp} << 32 | core.s_axi_rdata);
            aw.take(core.s_axi_awready), w.take(core.s_axi_wready), ar.take(core.s_axi_arready);
            tick();
        }
        core.s_axi_awvalid = core.s_axi_wvalid = core.s_axi_arvalid = 0;
        return {b.payload, r.payload >> 32, r.payload & 0xffffffff, b.waiting || r.waiting};
    }

    // Runs the clock for that many cycles, or until the core is idle.
    Answer run(uint64_t cycles) {
        for (; cycles > 0 && core.busy_o; cycles--) tick();
        return {core.busy_o, core.irq_o};
    }

    // One cycle of reset must be enough, even at power-up.
    void reset() {
        core.s_axi_awvalid = core.s_axi_wvalid = core.s_axi_arvalid = 0;
        core.clk_i = core.rst_ni = 0;
        core.eval();
        tick();
        core.rst_ni = 1;
    }

    // From here on, each valid and each ready is held back in that many of 16 cycles.
    void stall(uint64_t sixteenths) { stalls = sixteenths; }

  private:
    void tick() {
        core.clk_i = 1;
        core.eval();
        core.clk_i = 0;
        core.eval();
    }

    bool willing() { return random() % 16 >= stalls; }
    uint32_t junk() { return stalls > 0 ? random() : 0; }

    Vbench& core;
    std::mt19937 random;
    uint64_t stalls = 0;
};

// Every flip-flop and memory bit. The model is built flat, so they all lie in one object.
uint64_t hash_state(const Vbench& core) {
    const std::string_view bytes(reinterpret_cast<const char*>(core.rootp), sizeof *core.rootp);
    return std::hash<std::string_view>{}(bytes);
}

}  // namespace

int main() {
    // The core powers up with random bits everywhere.
    VerilatedContext context;
    context.randReset(2);
    context.randSeed(1);
    Vbench core(&context);
    Manager manager(core);

    constexpr uint64_t patience = 10000;
    std::string request;
    uint64_t a, b, c, d;
    while (std::cin >> request >> std::hex >> a >> b >> c >> d) {
        Answer answer;
        if (request == "read") answer = manager.access(false, true, 0, 0, 0, a, patience);
        else if (request == "write") answer = manager.access(true, false, a, b, c, 0, patience);
        else if (request == "both") answer = manager.access(true, true, a, b, c, d, patience);
        else if (request == "abandon") answer = manager.access(true, true, a, b, 0xf, c, d);
        else if (request == "run") answer = manager.run(a);
        else if (request == "reset") manager.reset();
        else if (request == "stall") manager.stall(a);
        else if (request == "digests") answer = {core.control_o, core.data_o, core.addresses_o, hash_state(core)};
        else return 2;
        std::cout << std::hex << "= " << answer.a << ' ' << answer.b << ' ' << answer.c << ' ' << answer.d << std::endl;
    }
    core.final();
}
