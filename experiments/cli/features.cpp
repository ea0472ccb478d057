#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/opening.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/game_fumen.hpp"
#include "experiments/player/analysis.hpp"

namespace minolab::commands::features {
namespace {

void configure(const Arguments& arguments, Json& config) {
    configure_board(arguments, config);
    config["with_terms"] = arguments.has("bot");
}

Json run(Json& config, Session& session) {
    const Player player(Setup::from_config(config), session.isa());
    const Board board = read_opening(config, player.setup().rules.field).board;
    Json result = {{"board", config["board"]},
                   {"fumen", fumen_json(board, player.setup().rules.field.width)},
                   {"features", features_json(player, board)}};
    if (config.at("with_terms")) {
        result["score"] = player.board_score(board);
        result["terms"] = shares_json(player, board);
    }
    return result;
}

std::string text(const Json& result) {
    // The values of one feature for each column share a line.
    std::vector<TextRow> rows;
    for (const auto& feature : result["features"].items()) {
        const std::string name = feature.key().substr(0, feature.key().find('['));
        if (rows.empty() || rows.back()[0] != name) rows.push_back({name, ""});
        rows.back()[1] += feature.value().dump() + " ";
    }
    std::string text = board_picture(result) + "\n" + text_table(rows, 2);
    if (!result.contains("terms")) return text;

    rows = {{result["config"]["bot"]["name"].get<std::string>() + "'s board terms", "value", "share"}};
    const auto number = [](const Json& value) { return fmt::format("{}", value.get<double>()); };
    for (const Json& term : result["terms"])
        rows.push_back({term["name"], number(term["value"]), number(term["share"])});
    rows.push_back({"score", "", number(result["score"])});
    return text + "\n" + text_table(rows, 1);
}

Json csv_rows(const Json& result) {
    Json rows = Json::array();
    for (const auto& feature : result["features"].items())
        rows.push_back({{"name", feature.key()}, {"value", feature.value()}});
    for (const Json& term : result.value("terms", Json::array())) {
        const auto same = std::ranges::find(rows, term["name"], [](const Json& row) { return row["name"]; });
        (same == rows.end() || same->contains("share") ? rows.emplace_back() : *same) = term;
    }
    return rows;
}

}  // namespace

Command command() {
    return {.name = "features",
            .summary = "Measure every board feature, and with --bot each term's share of the score.",
            .examples = {"minolab features --board '##......../###..#..#./#########.'",
                         "minolab features --board-file board.txt --bot dt20"},
            .setups = Setups::One,
            .flags = opening_flags(),
            .configure = configure,
            .run = run,
            .text = text,
            .csv_rows = csv_rows};
}

}  // namespace minolab::commands::features
