#include "experiments/play.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/output.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/numbers.hpp"
#include "experiments/recording.hpp"
#include "experiments/runner/signals.hpp"
#include "experiments/stream.hpp"

namespace minolab {
namespace {

Json run(Json& config, Session& session) {
    const Player player(Setup::from_config(config), session.isa());
    refuse_endless_search(player.setup());
    const Json limit = config.contains("work") ? config["work"].at("pieces") : config.at("pieces");
    const Opening opening = read_opening(config, player.setup().rules.field);
    Recording recording(player);
    TurnObserver record;
    if (session.arguments().has("record") || session.arguments().has("report")) {
        record = [&](const Game& before, const Turn& turn, const Game& after) {
            recording.add(before.position.board, turn, after.position.board);
        };
    }
    Json result = play_game(player, opening, limit.is_null() ? kUnlimited : limit.get<std::uint64_t>(), record);
    if (record) result["record"] = recording.json();
    if (was_interrupted()) config["work"] = {{"pieces", result["pieces"]}};
    return result;
}

std::string text(const Json& result) {
    const double seconds = result["seconds"];
    const auto with_rate = [&](const char* key) {
        return TextRow{key, with_commas(result[key]), brief(result[key].get<double>() / seconds) + "/s"};
    };
    return fmt::format("{}\n\n{}\n{}\n{} after {} ({}).\n", setup_text(result["config"]), board_picture(result),
                       text_table({with_rate("lines"), with_rate("pieces"), with_rate("evaluations")}, 1),
                       result["died"] ? "Died" : "Still alive", brief_time(seconds), machine_text(result["machine"]));
}

}  // namespace

Command play_command() {
    std::vector<Flag> flags = opening_flags("the first pieces, all known from the start; the seed's follow");
    flags.insert(flags.begin(), {"pieces", "N", "stop after this many (default: play to the death)", count_flag});
    flags.push_back({"record", "FILE", "save the result with every move and its terms, for `minolab report`"});
    return {.name = "play",
            .summary = "Play one game, to its death or a number of pieces.",
            .examples = {"minolab play --size 10x8 --bot bcts --seed 3", "minolab play --depth 8 --pieces 100"},
            .setups = Setups::One,
            .flags = flags,
            .configure = configure_opening,
            .run = run,
            .text = text};
}

}  // namespace minolab
