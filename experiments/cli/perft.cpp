#include "search/moves/perft.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/opening.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/game_json.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/system/signals.hpp"

namespace minolab::commands::perft {
namespace {

/// Far more than could ever be counted, unless nearly every sequence ends early.
constexpr std::size_t kLongestQueue = 100;

void configure(const Arguments& arguments, Json& config) {
    Setup setup = resolve_setups(arguments).front();
    setup.rules.moves = setup.bot.search.moves.value_or(setup.rules.moves);
    setup.rules.perft_spins = setup.rules.perft_spins || arguments.has("spins");
    config["rules"] = rules_json(setup.rules);
    configure_opening(arguments, config);
    if (config["queue"].is_null()) throw InputError("perft needs a --queue, such as --queue IOLJ");
    config["divide"] = arguments.has("divide");
}

Json run(Json& config, Session& session) {
    const Rules rules = read_rules(Node::from_json(config.at("rules"), "config.rules"));
    const Opening opening = read_opening(config, rules.field);
    if (opening.pieces.empty() || opening.pieces.size() > kLongestQueue) {
        throw InputError(
            fmt::format("--queue: perft takes 1 to {} pieces, not {}", kLongestQueue, opening.pieces.size()));
    }
    const PerftResult counted =
        minolab::perft(rules, opening.board, opening.pieces, rules.moves, session.isa(), &cancel_flag());
    Json result = {{"board", config["board"]}, {"queue", config["queue"]}, {"counts", counted.counts}};
    if (!config.at("divide")) return result;
    Json& branches = result["divide"] = Json::array();
    for (const PerftBranch& branch : counted.branches) {
        branches.push_back(
            {{"cells", cells_json(branch.first.move)}, {"spin", name_of(branch.first.spin)}, {"count", branch.count}});
    }
    return result;
}

Json csv_rows(const Json& result) {
    if (result.contains("divide")) return result["divide"];
    Json rows = Json::array();
    for (const Json& count : result["counts"]) {
        const std::string piece = result["queue"].get<std::string>().substr(rows.size(), 1);
        rows.push_back({{"depth", rows.size() + 1}, {"piece", piece}, {"count", count}});
    }
    return rows;
}

std::string text(const Json& result) {
    const Json& rules = result["config"]["rules"];
    const std::string queue = result["queue"];
    std::string text =
        printable(fmt::format("{} {}, moves {}, queue {}", rules["name"].get<std::string>(),
                              rules["size"].get<std::string>(), rules["moves"].get<std::string>(), queue)) +
        "\n\n";
    if (result.contains("divide")) {
        std::vector<TextRow> rows = {{"first placement (x,y)", "spin", "count"}};
        for (const Json& branch : result["divide"])
            rows.push_back({cells_text(branch["cells"]), branch["spin"], with_commas(branch["count"])});
        text += text_table(rows, 2) + "\n";
    }
    std::vector<TextRow> rows = {{"depth", "piece", "count"}};
    for (const Json& count : result["counts"])
        rows.push_back({std::to_string(rows.size()), queue.substr(rows.size() - 1, 1), with_commas(count)});
    const double seconds = result["seconds"];
    return text + text_table(rows, 2) +
           fmt::format("\n{}, {} nodes/s ({}).\n", brief_time(seconds),
                       brief(result["counts"].back().get<double>() / seconds), machine_text(result["machine"]));
}

}  // namespace

Command command() {
    std::vector<Flag> flags = opening_flags("the pieces to place, in order, such as IOLJ");
    flags.push_back({"moves", "drop|reach|auto", "straight drops, or every reachable placement (default: the rules')"});
    flags.push_back({"spins", "", "count the same cells once for each spin that they can be reached with"});
    flags.push_back({"divide", "", "also give the count below each first placement, to locate a disagreement"});
    return {
        .name = "perft",
        .summary = "Count the ways to place a queue, piece after piece.",
        .examples =
            {"minolab perft --rules guideline --queue IOLJS",
             "minolab perft --rules guideline --board '####....../###...####/####.#####' --queue TI --spins --divide"},
        .setups = Setups::GameOnly,
        .flags = flags,
        .configure = configure,
        .run = run,
        .text = text,
        .csv_rows = csv_rows};
}

}  // namespace minolab::commands::perft
