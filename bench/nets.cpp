// What an evaluation by mino-net's net for 10x20 costs.
#include <fmt/format.h>

#include "experiments/formats/bot_file.hpp"
#include "positions.hpp"
#include "search/net/shortlist.hpp"
#include "suite.hpp"

namespace minolab::bench {
namespace {

/// The boards that each parent's shortlisted drops leave, as a search asks for them. An item is a board.
void time_net(benchmark::State& state, Isa isa, int lane_bits) {
    const Sample& sample = sample_for(lane_bits);
    const BotSpec bot = load_bot("mino-net").bot;
    const Scoring scoring(bot.terms, sample.field, bot.moment);
    const NetWeights net = bot.nets.for_game({}).net->integers.view();
    const auto shortlist = std::make_unique<Shortlist>(kernels_for(isa), scoring.term_table(), PieceOdds{});
    std::vector<const Board*> parents;
    std::vector<Move> moves;
    for (std::size_t i = 0; i < sample.list.size(); ++i) {
        shortlist->list(net, {&sample.list[i], 1}, std::array{PieceSet::of(sample.moves[i].piece())},
                        bot.search.width_at(0));
        for (std::size_t drop = 0; drop < shortlist->size(); ++drop) moves.push_back(shortlist->move(drop));
        parents.resize(moves.size(), sample.list[i]);
    }

    std::vector<Safeties> safeties(kBatchBoards);
    std::size_t batch = 0;
    for ([[maybe_unused]] auto iteration : state) {
        const std::size_t first = batch++ % (moves.size() / kBatchBoards) * kBatchBoards;
        net_kernels_for(isa).evaluate(net, sample.field, shortlist->chances(),
                                      BoardList(parents).subspan(first, kBatchBoards), &moves[first], safeties.data());
    }
    state.SetItemsProcessed(state.iterations() * kBatchBoards);
}

}  // namespace

void register_nets() {
    for (const Isa isa : kAllIsas) {
        if (!is_available(isa)) continue;
        benchmark::RegisterBenchmark(fmt::format("rates/net/{}", name_of(isa)).c_str(), time_net, isa, 16)
            ->MinTime(0.25);
        for (const int bits : {16, 32}) {
            const std::string name = fmt::format("net/{}/lanes:{}/batch:{}", name_of(isa), bits, kBatchBoards);
            benchmark::RegisterBenchmark(name.c_str(), time_net, isa, bits);
        }
    }
}

}  // namespace minolab::bench
