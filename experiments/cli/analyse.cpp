#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/opening.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/board_text.hpp"
#include "experiments/io/fields.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/player/analysis.hpp"
#include "experiments/system/signals.hpp"

namespace minolab::commands::analyse {
namespace {

Json held_flag(std::string_view text) {
    const std::vector<Piece> pieces = parse_queue(text);
    if (pieces.size() != 1) throw InputError("the hold takes one piece, such as I");
    return std::string(1, letter_of(pieces[0]));
}

Json counter_flag(std::string_view text) { return parse_int(text, 0, kLargestFact); }
Json points_flag(std::string_view text) { return parse_int(text, 0, kLargestTotal); }
Json switch_flag(std::string_view text) { return parse_switch(text); }

void refuse_what_no_bag_deals(const std::vector<Piece>& queue, int copies) {
    const std::size_t dealt = copies == 0 ? queue.size() : read_bag(queue, copies).dealt;
    if (dealt == queue.size()) return;
    throw InputError(
        fmt::format("--queue: a {}-bag cannot deal piece {}, {}, after those before it, wherever its bags begin; "
                    "change the queue, or give --randomiser uniform",
                    kPieceCount * copies, dealt + 1, letter_of(queue[dealt])));
}

Position read_position(const Json& config, const Setup& setup) {
    const Opening opening = read_opening(config, setup.rules.field);
    refuse_what_no_bag_deals(opening.pieces, setup.rules.bag_copies);
    const auto given = [&](const char* key, Json (*parse)(std::string_view)) {
        const Json value = config.value(key, Json());
        return value.is_null() ? value : Node::from_json(value, key).parse_with(parse);
    };
    const Json held = given("held", held_flag);
    if (!held.is_null() && !setup.rules.hold) throw InputError("--held needs rules with a hold; add --hold on");

    // A queue that is given is all that is known, and none of it goes into hold by itself.
    Rules dealing = setup.rules;
    if (!opening.pieces.empty()) dealing.preview = 0;
    dealing.hold = dealing.hold && opening.pieces.empty() && held.is_null();
    Position position = GameLoop(dealing, opening.pieces).start(setup.seed, opening.board).position;
    if (!held.is_null()) position.held = parse_queue(held.get<std::string>())[0];
    if (const Json combo = given("combo", counter_flag); !combo.is_null()) position.counters.combo = combo;
    if (const Json skips = given("skips", counter_flag); !skips.is_null()) position.counters.skips = skips;
    if (const Json points = given("points", points_flag); !points.is_null()) position.counters.points = points;
    position.counters.back_to_back = given("back_to_back", switch_flag) == true;
    if (position.counters.skips > 0 && !setup.rules.has_skips()) {
        throw InputError("--skips needs rules with skips, such as --rules blockbattle");
    }
    return position;
}

Json run(Json& config, Session& session) {
    Setup setup = Setup::from_config(config);
    if (config.contains("work")) setup.bot.search.depth = parse_int(config["work"].at("depth").dump(), 1, kMaxDepth);
    const Position position = read_position(config, setup);
    refuse_endless_search(setup, position.pieces.size());

    Json result = {{"board", config["board"]}, {"queue", queue_text(position.pieces)}};
    result["held"] = position.held ? Json(std::string(1, letter_of(*position.held))) : Json();
    result.update(minolab::analyse(Player(setup, session.isa()), position));
    if (was_interrupted()) config["work"] = {{"depth", result["depths"].size()}};
    return result;
}

std::string move_text(const Json& move) {
    if (move.is_null()) return "none";
    if (move["skip"]) return "skip";
    return fmt::format("{}{} {}{}", move["hold"] ? "hold, " : "", move["piece"].get<std::string>(),
                       cells_text(move["cells"]),
                       move["spin"] == "none" ? "" : ", " + move["spin"].get<std::string>() + " spin");
}

/// Such as "cw, down x18, cw, hard_drop".
std::string path_text(const Json& path) {
    std::vector<std::string> runs;
    for (std::size_t first = 0, end = 0; first < path.size(); first = end) {
        while (end < path.size() && path[end] == path[first]) ++end;
        runs.push_back(path[first].get<std::string>() + (end - first > 1 ? fmt::format(" x{}", end - first) : ""));
    }
    return join(runs);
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
    std::string ending = move.is_null() ? "" : "\npath   " + path_text(move["path"]) + "\n";
    std::vector<std::string> planned;
    for (const Json& one : result["line"]) planned.push_back(move_text(one));
    if (planned.size() > 1) ending += "line   " + join(planned, "; ") + "\n";
    if (const Json& stopped = result["stopped"]; !stopped.is_null()) {
        ending.insert(0,
                      fmt::format("\nStopped at depth {}: {}.\n", result["depths"].size(), stopped.get<std::string>()));
    } else if (move.is_null()) {
        ending = "\nEvery placement of the current piece loses.\n";
    }
    for (const Json& line : result["depths"]) {
        if (line.contains("log")) ending += "log    " + line["log"].get<std::string>() + "\n";
    }
    if (!result["fumen"].is_null()) ending += "fumen  " + result["fumen"].get<std::string>() + "\n";
    return fmt::format(
        "{}\nqueue {}{}; {}\n\n{}\n{}{}", setup_text(result["config"]), result["queue"].get<std::string>(),
        result["held"].is_null() ? "" : ", held " + result["held"].get<std::string>(), machine_text(result["machine"]),
        board_picture(result, move.is_null() ? move : move["cells"]), text_table(rows, 2), ending);
}

Json csv_rows(const Json& result) {
    Json rows = result["depths"];
    for (Json& row : rows) row["move"] = move_text(row["move"]);
    return rows;
}

}  // namespace

Command command() {
    std::vector<Flag> flags = opening_flags("the known pieces, current first, such as TSZ (default: the seed's first)");
    flags.push_back({"held", "PIECE", "the piece in hold (default: none)", held_flag});
    flags.push_back({"combo", "N", "the combo counter (default: 0)", counter_flag});
    flags.push_back(
        {"back_to_back", "on|off", "whether the last clear was a tetris or a T-spin (default: off)", switch_flag});
    flags.push_back({"skips", "N", "skips in stock (default: 0)", counter_flag});
    flags.push_back({"points", "N", "the game's points so far (default: 0)", points_flag});
    return {.name = "analyse",
            .alias = "analyze",
            .summary = "Search one position, a line for each depth.",
            .examples = {"minolab analyse --queue TSZ --depth 6",
                         "minolab analyse --board '###..#..#./#########.' --queue IO --exact --depth 4",
                         "minolab analyse --queue OI --move-time 50ms"},
            .setups = Setups::One,
            .flags = flags,
            .configure = configure_opening,
            .run = run,
            .text = text,
            .csv_rows = csv_rows};
}

}  // namespace minolab::commands::analyse
