#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/bot_file.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/live/tetrinet/connection.hpp"
#include "experiments/system/progress.hpp"

namespace minolab::commands::tetrinet {
namespace {

using namespace minolab::tetrinet;

constexpr std::array<std::pair<const char*, std::uint64_t Scorecard::*>, 12> kCounts = {{
    {"games", &Scorecard::games},
    {"wins", &Scorecard::wins},
    {"stalled", &Scorecard::stalled},
    {"cut_off", &Scorecard::cut_off},
    {"pieces", &Scorecard::pieces},
    {"lines", &Scorecard::lines},
    {"rows_sent", &Scorecard::rows_sent},
    {"rows_received", &Scorecard::rows_received},
    {"specials_used", &Scorecard::specials_used},
    {"specials_received", &Scorecard::specials_received},
    {"connections", &Scorecard::connections},
    {"bad_messages", &Scorecard::bad_messages},
}};

Json one_word(std::string_view text, std::size_t longest) {
    const auto is_plain = [](char letter) { return letter > ' ' && letter <= '~'; };
    if (!text.empty() && text.size() <= longest && std::ranges::all_of(text, is_plain)) return text;
    throw InputError(
        fmt::format("{} is not 1 to {} ASCII letters, digits or marks, without spaces", in_quotes(text), longest));
}

Json host_flag(std::string_view text) {
    if (text.find(':') != std::string_view::npos)
        throw InputError(
            fmt::format("{} has a colon; give a name or an IPv4 address, and the port as --port", in_quotes(text)));
    return one_word(text, 253);
}

Json team_flag(std::string_view text) { return one_word(text, 30); }

Json nick_flag(std::string_view text) {
    if (lower_case(text) == "server") throw InputError("servers keep that name for themselves; choose another");
    return team_flag(text);
}

/// Only bots that were made for TetriNET say what to do with specials. The others borrow the way of ai3.
void configure(const Arguments& arguments, Json& config) {
    Setup setup = Setup::from_config(config);
    check_rules(setup.rules);
    if (!setup.bot.specials) setup.bot.specials = load_bot("ai3").bot.specials;
    config.update(setup.to_config());
    config["tetrifast"] = arguments.has("tetrifast");
}

template <class Value>
std::optional<Value> unless_null(const Json& value) {
    return value.is_null() ? std::nullopt : std::optional(value.get<Value>());
}

Json run(Json& config, Session& session) {
    const Setup setup = Setup::from_config(config);
    refuse_endless_search(setup);
    CancelFlag cancel = false;
    const std::unique_ptr<Searcher> bot = make_searcher(setup.bot, setup.rules, session.isa(), &cancel);
    Client client({.nick = config["nick"],
                   .team = unless_null<std::string>(config["team"]).value_or(""),
                   .version = MINOLAB_VERSION,
                   .is_tetrifast = config["tetrifast"],
                   .pace = config["pace"],
                   .patience = config["patience"],
                   .auto_start = unless_null<int>(config["auto_start"]),
                   .games = unless_null<std::uint64_t>(config["games"]),
                   .seed = setup.seed},
                  setup.rules, *bot);
    const std::optional<std::string> failure =
        play_on_server(client, *bot, cancel,
                       {config["host"], config["port"], unless_null<double>(config["time"]),
                        unless_null<double>(config["retry_for"])});
    if (failure && client.scorecard().connections == 0) {
        throw std::runtime_error(fmt::format(
            "cannot play on {}\ncheck --host, --port and --nick, or give --retry-for T to go on trying", *failure));
    }
    if (failure) {
        tell(*failure);
        session.fail();
    }
    Json result = {{"repeatable", false}};
    for (const auto& count : kCounts) result[count.first] = client.scorecard().*count.second;
    return result;
}

std::string text(const Json& result) {
    std::vector<TextRow> rows;
    for (const auto& count : kCounts) {
        TextRow& row = rows.emplace_back(TextRow{count.first, with_commas(result[count.first])});
        std::ranges::replace(row[0], '_', ' ');
    }
    const Json& config = result["config"];
    return fmt::format("{}\n\n{}\nPlayed as {} on {}:{} for {}.\n", setup_text(config), text_table(rows, 1),
                       config["nick"].get<std::string>(), config["host"].get<std::string>(), config["port"].get<int>(),
                       brief_time(result["seconds"]));
}

}  // namespace

Command command() {
    const auto port_flag = [](std::string_view text) { return Json(parse_int(text, 1, 65535)); };
    const auto players_flag = [](std::string_view text) { return Json(parse_int(text, 1, kLastSlot)); };
    return {
        .name = "tetrinet",
        .summary = "Play on a TetriNET server, game after game.",
        .examples = {"minolab tetrinet --nick ann --auto-start 2",
                     "minolab tetrinet --bot ai3 --pace 200ms --games 10 --json"},
        .setups = Setups::One,
        .live_rules = "tetrinet",
        .flags = {{"host", "NAME", "the server's name or IPv4 address (default: localhost)", host_flag, "localhost"},
                  {"port", "N", "default: 31457", port_flag, "31457"},
                  {"nick", "NAME", "default: minolab", nick_flag, "minolab"},
                  {"team", "NAME", "default: none", team_flag},
                  {"tetrifast", "", "log in to a TetriFast server"},
                  {"auto_start", "PLAYERS", "as operator, start a game whenever this many are present, itself included",
                   players_flag},
                  {"games", "N", "leave after this many games (default: play until interrupted)", count_flag},
                  {"time", "T", "leave after this long", time_flag},
                  {"pace", "T", "from one piece to the next (default: 1s, the least that people's clients allow)",
                   time_flag, "1s"},
                  {"patience", "T", "a player whose field stays the same this long is taken to be gone (default: 60s)",
                   time_flag, "60s"},
                  {"retry_for", "T", "give up after this long without a login (default: 3s at first, and then never)",
                   time_flag}},
        .configure = configure,
        .run = run,
        .text = text};
}

}  // namespace minolab::commands::tetrinet
