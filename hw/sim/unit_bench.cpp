// The clock of `unit_bench`, which powers up with random bits everywhere.

#include "Vbench.h"
#include "verilated.h"

int main() {
    VerilatedContext context;
    context.randReset(2);
    context.randSeed(1);
    Vbench bench(&context);
    for (bench.clk_i = 0; !context.gotFinish(); bench.clk_i ^= 1) bench.eval();
    bench.final();
}
