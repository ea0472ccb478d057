#include "experiments/player/play.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/cli/measures.hpp"
#include "experiments/cli/opening.hpp"
#include "experiments/cli/output.hpp"
#include "experiments/cli/outside.hpp"
#include "experiments/cli/session.hpp"
#include "experiments/cli/setups.hpp"
#include "experiments/formats/game_fumen.hpp"
#include "experiments/io/files.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/player/recording.hpp"
#include "experiments/survival/stream.hpp"
#include "experiments/system/progress.hpp"
#include "experiments/system/signals.hpp"

namespace minolab::commands::play {
namespace {

/// A failure here must not lose the result.
void save_fumen(const GameFumen& fumen, Session& session) {
    if (!fumen.early_end().empty()) tell(fmt::format("warning: the fumen ends early, where {}", fumen.early_end()));
    try {
        write_atomically(session.arguments().find("fumen").value(), fumen.text() + "\n");
    } catch (const std::runtime_error& error) {
        tell(error.what());
        session.fail();
    }
}

Json run(Json& config, Session& session) {
    const Player player(Setup::from_config(config), session.isa());
    refuse_endless_search(player.setup());
    const Json limit = config.contains("work") ? config["work"].at("pieces") : config.at("pieces");
    const Opening opening = read_opening(config, player.setup().rules.field);
    std::optional<Recording> recording;
    if (session.arguments().has("record") || session.arguments().has("report"))
        recording.emplace(player.setup().rules, &player);
    std::optional<GameFumen> fumen;
    if (session.arguments().has("fumen"))
        at_place("--fumen", [&] {
            fumen.emplace(GameLoop(player.setup().rules).start(player.setup().seed, opening.board).position.board,
                          player.setup().rules.field.width);
        });
    TurnObserver observe;
    if (recording || fumen) {
        observe = [&](const Game& before, const Turn& turn, const Game& after) {
            if (recording) recording->add(before.position, turn, after.position);
            if (fumen) fumen->add(before.position, turn, after.position);
        };
    }
    const std::optional<std::uint64_t> lines =
        config.at("lines").is_null() ? std::nullopt : std::optional(config["lines"].get<std::uint64_t>());
    Json result = play_game(player, opening, limit.is_null() ? kUnlimited : limit.get<std::uint64_t>(), observe, lines);
    if (recording) result["record"] = recording->json();
    if (fumen) save_fumen(*fumen, session);
    if (was_interrupted()) config["work"] = {{"pieces", result["pieces"]}};
    return result;
}

std::string text(const Json& result) {
    const double seconds = result["seconds"];
    const auto with_rate = [&](const char* key) {
        return TextRow{key, with_commas(result[key]), brief(result[key].get<double>() / seconds) + "/s"};
    };
    std::vector<TextRow> rows = {with_rate("lines"), with_rate("pieces"), with_rate("evaluations")};
    for (const char* key : {"attack", "points"}) {
        if (result[key] != 0) rows.push_back({key, with_commas(result[key])});
    }
    if (result["solid_rows"] != 0) rows.push_back({"solid rows", result["solid_rows"].dump()});
    std::ranges::copy(measure_rows(result, result["config"]["rules"]), std::back_inserter(rows));
    const char* const ending = result.value("finished", false) ? "Finished" : result["died"] ? "Died" : "Still alive";
    return fmt::format("{}\n\n{}\n{}\n{} after {} ({}).\n", setup_text(result["config"]), board_picture(result),
                       text_table(rows, 1), ending, brief_time(seconds), machine_text(result["machine"]));
}

}  // namespace

Command command() {
    std::vector<Flag> flags = opening_flags("the first pieces, all known from the start; the seed's follow");
    flags.insert(flags.begin(), {"pieces", "N", "stop after this many (default: play to the death)", count_flag});
    flags.insert(flags.begin() + 1, {"lines", "N", "a sprint: stop once this many are cleared", count_flag});
    flags.push_back({"record", "FILE", "save the result with every move and its terms, for `minolab report`"});
    flags.push_back({"fumen", "FILE", "save the game as a fumen, a page a move; the field must be 10 wide"});
    return {.name = "play",
            .summary = "Play one game: to its death, or a number of pieces, a sprint or a cheese race.",
            .examples = {"minolab play --size 10x8 --bot bcts --seed 3", "minolab play --depth 8 --pieces 100",
                         "minolab play --bot mino-modern --lines 40", "minolab play --bot mino-modern --cheese 100"},
            .setups = Setups::One,
            .flags = with_outside_flags(flags),
            .configure = configure_opening,
            .run = run,
            .text = text};
}

}  // namespace minolab::commands::play
