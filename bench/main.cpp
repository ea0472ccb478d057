#include <benchmark/benchmark.h>

#include "suite.hpp"

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    minolab::bench::describe_machine();
    minolab::bench::register_kernels();
    minolab::bench::register_nets();
    minolab::bench::register_searches();
    minolab::bench::register_endurance();
    minolab::bench::register_cliffs();
    minolab::bench::register_reach();
    minolab::bench::register_kubisme();
    minolab::bench::register_historic_bots();
    minolab::bench::register_versus();
    const bool any_matched = benchmark::RunSpecifiedBenchmarks() > 0;
    benchmark::Shutdown();
    return any_matched ? 0 : 2;
}
