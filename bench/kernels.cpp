// Every kernel on every ISA, lane width and batch size. An item is a board.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "counters.hpp"
#include "experiments/system/cores.hpp"
#include "positions.hpp"
#include "search/moves/drop_ranker.hpp"
#include "suite.hpp"

namespace minolab::bench {
namespace {

constexpr int kBeamWidth = 4;
constexpr int kMostResults = kPieceCount * kBatchBoards;

struct Buffers {
    std::array<Score, kMostResults> scores;
    std::array<std::uint8_t, kMostResults> legal;
    std::array<Candidate, std::size_t{kMostResults} * kBeamWidth> kept;
    std::array<Board, kBatchBoards> children;
};

/// What one call of a kernel is given.
struct Call {
    const Kernels& kernels;
    const TermTable& term_table;
    BoardList boards;
    const Move* moves;
    Buffers& out;
    bool counts;  ///< Whether to return the evaluations. A timed call does not add them up.

    std::uint64_t rank(PieceSet pieces, int keep) const {
        kernels.rank_drops(term_table, boards, pieces, keep, {out.scores.data(), out.legal.data(), out.kept.data()});
        std::uint64_t evaluations = 0;
        for (std::size_t i = 0; counts && i < boards.size() * pieces.size(); ++i) evaluations += out.legal[i];
        return evaluations;
    }
};

std::uint64_t last_ply(const Call& call) { return call.rank(PieceSet::all(), 0); }
std::uint64_t beam(const Call& call) { return call.rank(PieceSet::of(call.moves[0].piece()), kBeamWidth); }
std::uint64_t drop(const Call& call) { return call.rank(PieceSet::of(call.moves[0].piece()), 0); }

std::uint64_t best_drop(const Call& call) {
    std::uint64_t evaluations = 0;
    for (std::size_t i = 0; i < call.boards.size(); ++i) {
        evaluations += call.kernels.best_drop(call.term_table, *call.boards[i], call.moves[i].piece()).legal;
    }
    return evaluations;
}

std::uint64_t place(const Call& call) {
    call.kernels.place(call.term_table, call.boards, call.moves, call.out.children.data(), call.out.scores.data());
    return 0;
}

/// A feature of the move is measured with the move played; any other on the boards as they stand.
std::uint64_t measure(const Call& call) {
    const Move* moves = call.term_table.move_terms().empty() ? nullptr : call.moves;
    call.kernels.score(call.term_table, call.term_table.terms(), call.boards, moves, call.out.scores.data());
    return 0;
}

struct Kernel {
    std::string name;
    std::uint64_t (*run)(const Call&);
    std::vector<TermSpec> terms{};
    bool clearing_moves_only = false;
};

/// A new kernel needs a row here, and is then in every profile and report.
std::vector<Kernel> all_kernels() {
    const std::vector<TermSpec> terms = dellacherie().terms;
    std::vector<Kernel> kernels = {
        {"last_ply", last_ply, terms}, {"beam", beam, terms},      {"best_drop", best_drop, terms}, {"drop", drop},
        {"place", place, terms},       {"clear", place, {}, true},
    };
    for (const FeatureInfo& info : feature_catalogue()) {
        kernels.push_back({fmt::format("feature:{}", info.name), measure, {{{info.feature}}}});
    }
    return kernels;
}

void time_kernel(benchmark::State& state, const Kernel& kernel, Isa isa, int lane_bits, int batch) {
    const CorePin pin({allowed_cores()[0]});
    static Buffers buffers;
    static const HardwareCounter cycles(HardwareCounter::Event::Cycles);
    static const HardwareCounter instructions(HardwareCounter::Event::Instructions);
    const Sample& sample = sample_for(lane_bits, kernel.clearing_moves_only);
    const Scoring scoring(kernel.terms, sample.field, Moment::AfterClear);
    const Kernels& kernels = kernels_for(isa);
    const auto run_from = [&](int first, bool counts) {
        return kernel.run({kernels, scoring.term_table(), BoardList(sample.list).subspan(first, batch),
                           &sample.moves[first], buffers, counts});
    };
    // This pass also warms the caches. An iteration is the whole sample, so that every run does the same work.
    std::uint64_t evaluations = 0;
    for (int first = 0; first < kSampleSize; first += batch) evaluations += run_from(first, true);

    const std::array before = {cycles.read(), instructions.read()};
    for ([[maybe_unused]] auto iteration : state) {
        for (int first = 0; first < kSampleSize; first += batch) benchmark::DoNotOptimize(run_from(first, false));
    }
    const std::array after = {cycles.read(), instructions.read()};

    state.SetItemsProcessed(state.iterations() * kSampleSize);
    if (evaluations > 0) {
        state.counters["evaluations"] = {static_cast<double>(evaluations),
                                         benchmark::Counter::kIsIterationInvariantRate};
    }
    for (const int i : {0, 1}) {
        if (!before[i] || !after[i]) continue;
        state.counters[i == 0 ? "cycles" : "instructions"] = {static_cast<double>(*after[i] - *before[i]) / kSampleSize,
                                                              benchmark::Counter::kAvgIterations};
    }
}

auto* add(const std::string& name, const Kernel& kernel, Isa isa, int lane_bits, int batch) {
    const auto run = [=](benchmark::State& state) { time_kernel(state, kernel, isa, lane_bits, batch); };
    return benchmark::RegisterBenchmark(name.c_str(), run)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

}  // namespace

void register_kernels() {
    std::vector<Isa> isas(kAllIsas.begin(), kAllIsas.end());
    std::erase_if(isas, [](Isa isa) { return !is_available(isa); });
    for (const Kernel& kernel : all_kernels()) {
        const bool is_headline = kernel.name == "last_ply" || kernel.name == "best_drop" || kernel.name == "clear";
        for (const Isa isa : isas) {
            if (is_headline)
                add(fmt::format("rates/{}/{}", kernel.name, name_of(isa)), kernel, isa, 16, kBatchBoards)
                    ->MinTime(0.25);
            for (const int lane_bits : {16, 32, 64}) {
                for (const int batch : {8, 64, kBatchBoards}) {
                    add(fmt::format("{}/{}/lanes:{}/batch:{}", kernel.name, name_of(isa), lane_bits, batch), kernel,
                        isa, lane_bits, batch);
                }
            }
        }
    }
}

}  // namespace minolab::bench
