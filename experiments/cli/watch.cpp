#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/deaths.hpp"
#include "experiments/cli/entrants.hpp"
#include "experiments/cli/opening.hpp"
#include "experiments/cli/saved_run.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/cli/terminal.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/live/watch/drawing.hpp"
#include "experiments/live/watch/live_show.hpp"
#include "experiments/live/watch/replay_show.hpp"
#include "experiments/live/watch/viewer.hpp"
#include "experiments/system/signals.hpp"

namespace minolab::commands::watch {
namespace {

using namespace minolab::watch;

constexpr std::string_view kPerson = "person";

/// Gives the flag's value to `use`, if it has one, and names the flag in any error.
template <class Use>
void with_flag(const Arguments& arguments, std::string_view name, Use use) {
    if (const auto text = arguments.find(name)) at_place(flag_named(name), [&] { use(*text); });
}

bool names_a_person(std::string_view name) {
    return std::ranges::any_of(std::array<std::string_view, 4>{kPerson, "human", "me", "you"},
                               [&](std::string_view word) { return same_name(word, name); });
}

Cast cast_of(Arguments arguments) {
    const std::optional<std::string> rival = arguments.find("versus");
    const bool has_person = rival && names_a_person(*rival);
    if (!arguments.has("bot")) arguments["bot"] = {"dellacherie"};
    if (rival && !has_person) arguments["bot"].push_back(*rival);
    const std::vector<std::string>& bots = arguments["bot"];
    if (std::ranges::any_of(bots, [](const std::string& bot) { return outside_command_in(bot).has_value(); })) {
        throw InputError("watch cannot run an outside bot; play it with `arena --record FILE`, and then `watch FILE`");
    }
    const std::vector<Setup> setups = rival ? resolve_each_setup(arguments, "blockbattle") : resolve_setups(arguments);

    Cast cast{setups[0].rules, setups[0].seed, {}};
    if (has_person) cast.members.push_back({"you", std::nullopt});
    for (std::size_t i = 0; const Setup& setup : setups) {
        refuse_endless_search(setup);
        const std::string& given = bots[i++];
        cast.members.push_back({setup.bot.name + given.substr(bot_source_in(given).size()), setup});
    }
    Json config = setups[0].to_config();
    configure_opening(arguments, config);
    cast.opening = read_opening(config, cast.rules.field);
    with_flag(arguments, "pieces",
              [&](const std::string& text) { cast.most_pieces = parse_count(text, 1, cast.most_pieces); });
    with_flag(arguments, "idle", [&](const std::string& text) { cast.idle_seconds = parse_seconds(text); });
    return cast;
}

std::unique_ptr<Show> replay_of(const std::string& path, const Arguments& arguments, Isa isa) {
    std::vector<Flag> refused = {{"versus", "", ""}, {"pieces", "", ""}, {"idle", "", ""}};
    for (const auto& flags : {game_flags(), bot_flags(), opening_flags("queue")})
        refused.insert(refused.end(), flags.begin(), flags.end());
    for (const Flag& flag : refused) {
        if (!arguments.has(flag.name)) continue;
        throw InputError(fmt::format("{} cannot change a recorded game; leave out it or {}{}", flag_named(flag.name),
                                     in_quotes(path), flag.name == "death" ? ". --game N picks a kept death" : ""));
    }
    std::optional<std::uint64_t> game;
    std::uint64_t from = 1;
    with_flag(arguments, "game", [&](const std::string& text) { game = parse_count(text); });
    with_flag(arguments, "from", [&](const std::string& text) { from = parse_count(text); });
    Json result = result_in(path, "recorded game", isa);
    at_place(printable(path), [&] {
        if (result.contains("death_records")) {
            judge_saved_deaths(arguments, result, isa, pick_death(arguments, result));
        } else if (arguments.has("judge")) {
            throw InputError("--judge is for the deaths that endure and survival keep, and it has none");
        }
    });

    return std::make_unique<ReplayShow>(path, result, game, from);
}

void run_on_terminal(Viewer& viewer) {
    constexpr double kFrame = 1.0 / Timing::kFramesPerSecond;
    constexpr double kLongestGap = 0.1;  // after Ctrl-Z, the game goes on from where it was
    Terminal terminal;
    for (Clock::time_point last = Clock::now(); !viewer.has_quit() && !was_interrupted();) {
        const Clock::time_point deadline = seconds_from_now(kFrame);
        viewer.pass(std::min(seconds_since(std::exchange(last, Clock::now())), kLongestGap), deadline);
        Screen screen = terminal.blank_screen();
        draw(viewer.scene(), screen);
        terminal.show(screen);
        if (const std::optional<Key> key = terminal.next_key(deadline)) viewer.press(*key);
    }
}

bool perform(const Arguments& arguments, Isa isa, int threads) {
    Viewer::Settings settings{.is_paused = arguments.has("paused")};
    std::unique_ptr<Show> show;
    if (const std::optional<std::string> path = arguments.find("operands")) {
        show = replay_of(*path, arguments, isa);
    } else {
        if (arguments.has("game") || arguments.has("from")) throw InputError("--game and --from need a recorded FILE");
        if (arguments.has("judge")) throw InputError("--judge needs a FILE that endure or survival saved");
        Cast cast = cast_of(arguments);
        settings.lag = cast.members.back().bot->bot.search.lag.value_or(settings.lag);
        show = std::make_unique<LiveShow>(std::move(cast), isa, threads);
    }
    with_flag(arguments, "lag", [&](const std::string& text) { settings.lag = parse_int(text, 0, 1000); });
    with_flag(arguments, "speed", [&](const std::string& text) {
        settings.speed = parse_number(text, Viewer::kSlowest, Viewer::kFastest);
    });
    if (!Terminal::is_there()) {
        throw InputError(
            "watch needs a terminal on standard input and output\n"
            "without one, `minolab play` prints a game's result, and its --report FILE.html replays it in a browser");
    }
    Viewer viewer(*show, settings);
    run_on_terminal(viewer);
    fmt::print("{}\n", show->summary());
    return true;
}

}  // namespace

Command command() {
    std::vector<Flag> flags = {
        {"versus", "[BOT]",
         "play the bot yourself or, if one is named, have a second bot play it;\nthe rules default as in the arena",
         nullptr, std::string(kPerson)},
        {"speed", "X", "times real time, from 0.0625 to 4096 (default: 1)"},
        {"lag", "FRAMES", "sixtieths of a second after each input (default: the bot's --input-lag, else 5)"},
        {"paused", "", "begin paused"},
        {"idle", "T", "the bot takes its piece back after this long without a key (default: 3s)"},
        {"pieces", "N", "end the game after this many"},
        {"game", "N", "the arena's game, or the kept death, to replay from FILE (default: the first)"},
        {"from", "MOVE", "the move at which a replay begins (default: 1)"},
        judge_flag()};
    for (const Flag& flag : opening_flags("the first pieces, all known from the start; the seed's follow"))
        flags.push_back(flag);
    return {.name = "watch",
            .summary = "Watch a bot in the terminal, take over from it, play against it, or replay a game or a death.",
            .examples = {"minolab watch --bot dt20 --rules guideline --depth 4", "minolab watch --bot kubisme --versus",
                         "minolab watch --bot kubisme --versus dt20@depth=3 --speed 4",
                         "minolab watch game.json --from 500", "minolab watch night.ckpt --game 3 --judge mino-deep"},
            .setups = Setups::One,
            .flags = flags,
            .operand_name = "[FILE]",
            .perform = perform};
}

}  // namespace minolab::commands::watch
