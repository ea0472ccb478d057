#include <fmt/format.h>

#include "experiments/cli/setups.hpp"
#include "experiments/live/protocols/blockbattle_bot.hpp"
#include "experiments/system/progress.hpp"

namespace minolab::commands::blockbattle {
namespace {

bool perform(const Arguments& arguments, Isa isa, int threads) {
    BlockBattleBot bot(resolve_setup_under(arguments, "blockbattle"), isa, threads, arguments.has("check"));
    hold_dialogue({}, minolab::blockbattle::kLongestLine, [&](std::string_view line) { return bot.hear(line); });
    if (arguments.has("check")) {
        tell(fmt::format("compared {} rounds with the engine; {} differed", bot.rounds_checked(),
                         bot.rounds_that_differed()));
    }
    return bot.rounds_that_differed() == 0;
}

}  // namespace

Command command() {
    return {.name = "blockbattle",
            .summary = "Be a Block Battle bot, on standard input and output, within the time bank.",
            .examples = {"minolab blockbattle --bot kubisme --move-time 1.2s", "minolab blockbattle --depth 4 --check"},
            .setups = Setups::One,
            .flags = {{"check", "", "compare each round's field and points with our rules', and report on stderr"}},
            .perform = perform};
}

}  // namespace minolab::commands::blockbattle
