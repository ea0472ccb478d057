#include "experiments/speed/signature.hpp"

#include <fmt/format.h>

#include "experiments/formats/bot_file.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/survival/stream.hpp"

namespace minolab {
namespace {

struct FixedSearch {
    const char* bot;
    const char* rules;
    int depth;
    int streams;
    std::uint64_t pieces;  ///< On each stream.
    std::optional<Field> field{};
    int garbage_every = 0;
};

const auto kFixedSearches = std::to_array<FixedSearch>({
    {"dellacherie", "classic", 8, 1, 2},
    {"dellacherie", "classic", 1, 1, 20'000},
    {"dellacherie", "classic", 1, 300, 100},
    {"dt20", "classic", 4, 1, 200, Field{10, 40}, 2},
    {"bcts", "classic-after", 3, 40, 30, Field{6, 8, Overflow::After}},
    {"el-tetris", "classic", 3, 2, 100, Field{16, 24}, 3},
    {"ai4", "tetrinet", 2, 1, 1000},
    {"dt10", "guideline", 3, 1, 100},
    {"heuristic", "guideline", 2, 4, 100},
    {"moods", "guideline", 2, 4, 100},
    {"dee", "dee", 2, 4, 100},
    {"kubisme", "blockbattle", 3, 2, 30},
});

SignedSearch run_fixed(const FixedSearch& search, Isa isa) {
    Setup setup{load_bot(search.bot).bot, load_rules(search.rules), {}};
    setup.bot.search.depth = search.depth;
    setup.rules.field = search.field.value_or(setup.rules.field);
    setup.rules.garbage_every = search.garbage_every;
    const auto player = std::make_shared<const Player>(setup, isa);
    StreamGroup group(player);
    for (int number = 0; number < search.streams; ++number) {
        group.streams.emplace_back(Stream::start(setup, number)).limit.pieces = search.pieces;
    }

    const Clock::time_point start = Clock::now();
    group.advance(Clock::time_point::max());
    const double seconds = seconds_since(start);
    Tally tally;
    for (const Stream& stream : group.streams) tally.add(stream.tally);
    // A wrong score need not change a move, so the values of one whole analysis count too.
    std::uint64_t checksum = fold(fold(tally.checksum, tally.evaluations), tally.holes);
    for (const RatedMove& candidate : player->bot().analyse(group.streams[0].game.position).candidates) {
        checksum = fold(checksum, static_cast<std::uint64_t>(candidate.value));
    }
    const Field& field = setup.rules.field;
    return {fmt::format("{}, {} {}x{}, depth {}, streams {}", search.bot, search.rules, field.width, field.height,
                        search.depth, search.streams),
            checksum, tally.evaluations, seconds};
}

}  // namespace

std::vector<SignedSearch> run_signed_searches(Isa isa) {
    std::vector<SignedSearch> searches;
    searches.reserve(kFixedSearches.size());
    for (const FixedSearch& search : kFixedSearches) searches.push_back(run_fixed(search, isa));
    return searches;
}

std::uint64_t signature_of(const std::vector<SignedSearch>& searches) {
    std::uint64_t signature = 0;
    for (const SignedSearch& search : searches) signature = fold(signature, search.checksum);
    return signature;
}

}  // namespace minolab
