#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "experiments/analysis.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/board_text.hpp"
#include "experiments/formats/numbers.hpp"
#include "experiments/formats/text.hpp"
#include "experiments/runner/signals.hpp"

namespace minolab {
namespace {

Json run(Json& config, Session& session) {
    Setup setup = Setup::from_config(config);
    if (config.contains("work")) setup.bot.search.depth = parse_int(config["work"].at("depth").dump(), 1, kMaxDepth);
    const Opening opening = read_opening(config, setup.rules.field);
    // A queue that is given is all that is known.
    Rules rules = setup.rules;
    if (!opening.pieces.empty()) rules.preview = 0;
    const Position position = GameLoop(rules, opening.pieces).start(setup.seed, opening.board).position;
    refuse_endless_search(setup, position.pieces.size());

    Json result = {{"board", config["board"]}, {"queue", queue_text(position.pieces)}};
    result.update(analyse(Player(setup, session.isa()), position));
    if (was_interrupted()) config["work"] = {{"depth", result["depths"].size()}};
    return result;
}

std::string move_text(const Json& move) {
    if (move.is_null()) return "none";
    std::string text = move["piece"];
    for (const Json& cell : move["cells"]) text += fmt::format(" {},{}", cell[0].get<int>(), cell[1].get<int>());
    return text;
}

std::string text(const Json& result) {
    const std::size_t known = result["queue"].get<std::string>().size();
    std::vector<TextRow> rows = {{"depth", "ply", "value", "time", "nodes", "nodes/s", "move (x,y)"}};
    for (const Json& line : result["depths"]) {
        const std::uint64_t nodes = line["evaluations"];
        const double seconds = line["seconds"];
        rows.push_back({line["depth"].dump(), line["depth"] <= known ? "known" : "chance",
                        fmt::format("{:.3f}", line["value"].get<double>()), brief_time(seconds), with_commas(nodes),
                        brief(static_cast<double>(nodes) / seconds), move_text(line["move"])});
    }
    const Json& move = result["move"];
    return fmt::format("{}\nqueue {}; {}\n\n{}\n{}{}", setup_text(result["config"]), result["queue"].get<std::string>(),
                       machine_text(result["machine"]), board_picture(result, move.is_null() ? move : move["cells"]),
                       text_table(rows, 2), move.is_null() ? "\nEvery placement of the current piece loses.\n" : "");
}

Json csv_rows(const Json& result) {
    Json rows = result["depths"];
    for (Json& row : rows) row["move"] = move_text(row["move"]);
    return rows;
}

}  // namespace

Command analyse_command() {
    return {.name = "analyse",
            .alias = "analyze",
            .summary = "Search one position, a line for each depth.",
            .examples = {"minolab analyse --queue TSZ --depth 6",
                         "minolab analyse --board '###..#..#./#########.' --queue IO --exact --depth 4",
                         "minolab analyse --queue OI --move-time 50ms"},
            .setups = Setups::One,
            .flags = opening_flags("the known pieces, current first, such as TSZ (default: the seed's first)"),
            .configure = configure_opening,
            .run = run,
            .text = text,
            .csv_rows = csv_rows};
}

}  // namespace minolab
