#include "experiments/cli/setups.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/live/protocols/tbp_bot.hpp"
#include "experiments/outside/tbp_messages.hpp"

namespace minolab::commands::tbp {
namespace {

constexpr double kUsualPatience = 2;

bool perform(const Arguments& arguments, Isa isa, int threads) {
    Setup setup = resolve_setup_under(arguments, "guideline");
    SearchOptions& search = setup.bot.search;
    const bool has_limit = arguments.has("depth") || arguments.has("nodes") || arguments.has("move_time");
    const bool ponders = arguments.has("ponder") || (!has_limit && !arguments.has("bot"));
    if (ponders && !arguments.has("depth")) search.depth = kMaxDepth;

    double patience = ponders ? 0 : std::max(kUsualPatience, search.move_seconds.value_or(0));
    if (const auto text = arguments.find("patience"))
        patience = at_place("--patience", [&] { return parse_seconds(*text); });

    TbpBot bot(std::move(setup), isa, threads, patience);
    hold_dialogue(bot.greeting(MINOLAB_VERSION), minolab::tbp::kLongestLine,
                  [&](std::string_view line) { return bot.hear(line); });
    return true;
}

}  // namespace

Command command() {
    return {
        .name = "tbp",
        .summary = "Be a Tetris Bot Protocol bot, on standard input and output, under guideline rules.",
        .examples = {"minolab tbp", "minolab tbp --bot dt20 --depth 4",
                     "minolab arena --bot dt20 --bot \"tbp:minolab tbp\" --games 10"},
        .setups = Setups::One,
        .flags = {{"ponder", "", "deepen until asked, and answer at once (default without a --bot, depth or budget)"},
                  {"patience", "T", "the longest that `suggest` waits for the search (default: 2s, or --move-time)"}},
        .perform = perform};
}

}  // namespace minolab::commands::tbp
