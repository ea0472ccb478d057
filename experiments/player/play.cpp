#include "experiments/player/play.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/game_fumen.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/player/measures.hpp"
#include "experiments/runner/task.hpp"
#include "experiments/system/progress.hpp"
#include "search/base/error.hpp"

namespace minolab {

Json play_game(const Player& player, const Opening& opening, std::uint64_t most_pieces, const TurnObserver& observe,
               std::optional<std::uint64_t> lines_wanted) {
    const Setup& setup = player.setup();
    GameLoop loop(setup.rules, opening.pieces);
    loop.count_keys();
    Game game = loop.start(setup.seed, opening.board);
    const std::array games = {&game};
    const std::uint64_t& pieces = game.position.move_number;
    std::uint64_t lines = 0;
    std::uint64_t evaluations = 0;
    bool died = false;
    Feats feats;
    const auto is_finished = [&] {
        return (lines_wanted && lines >= *lines_wanted) || (setup.rules.cheese > 0 && game.cheese.is_dug());
    };
    const auto goes_on = [&] { return !died && pieces < most_pieces && !is_finished(); };

    ProgressLine line;
    try {
        while (goes_on()) {
            Pacer pacer(seconds_from_now(0.1), setup.bot.outside.has_value());
            for (bool has_time = true; has_time && goes_on();) {
                const std::optional<Game> before = observe ? std::optional(game) : std::nullopt;
                const Turn& turn = loop.play_round(player.bot(), games).front();
                lines += turn.cleared;
                evaluations += turn.evaluations;
                died = turn.died;
                feats.count(turn);
                if (observe) observe(*before, turn, game);
                has_time = pacer.has_time_after(turn.evaluations);
            }
            Progress progress{static_cast<double>(pieces), "pieces", {}, with_commas(lines) + " lines"};
            if (most_pieces <= kLargestCount) progress.fraction = progress.done / static_cast<double>(most_pieces);
            line.update(progress);
        }
    } catch (const Cancelled&) {
        // The game so far is the result.
    }
    Json result = {
        {"lines", lines},
        {"pieces", pieces},
        {"died", died},
        {"board", board_text(game.position.board, setup.rules.field.width)},
        {"fumen", fumen_json(game.position.board, setup.rules.field.width)},
        {"evaluations", evaluations},
        {"attack", game.position.counters.attack},
        {"points", game.position.counters.points},
        {"solid_rows", game.position.counters.solid_rows},
        {"attack_per_piece", static_cast<double>(game.position.counters.attack) / static_cast<double>(pieces)}};
    result.update(feats_json(feats, pieces, setup.rules));
    if (lines_wanted || setup.rules.cheese > 0) result["finished"] = is_finished();
    if (setup.bot.outside) result["forfeits"] = feats.forfeits;
    return result;
}

}  // namespace minolab
