#include "experiments/player/play.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/formats/game_fumen.hpp"
#include "experiments/io/numbers.hpp"
#include "experiments/runner/task.hpp"
#include "experiments/system/progress.hpp"
#include "search/base/error.hpp"

namespace minolab {

Json play_game(const Player& player, const Opening& opening, std::uint64_t most_pieces, const TurnObserver& observe) {
    const Setup& setup = player.setup();
    GameLoop loop(setup.rules, opening.pieces);
    Game game = loop.start(setup.seed, opening.board);
    const std::array games = {&game};
    const std::uint64_t& pieces = game.position.move_number;
    std::uint64_t lines = 0;
    std::uint64_t evaluations = 0;
    bool died = false;

    ProgressLine line;
    try {
        while (!died && pieces < most_pieces) {
            Pacer pacer(seconds_from_now(0.1));
            for (bool has_time = true; has_time && !died && pieces < most_pieces;) {
                const std::optional<Game> before = observe ? std::optional(game) : std::nullopt;
                const Turn& turn = loop.play_round(player.bot(), games).front();
                lines += turn.cleared;
                evaluations += turn.evaluations;
                died = turn.died;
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
    return {{"lines", lines},
            {"pieces", pieces},
            {"died", died},
            {"board", board_text(game.position.board, setup.rules.field.width)},
            {"fumen", fumen_json(game.position.board, setup.rules.field.width)},
            {"evaluations", evaluations},
            {"attack", game.position.counters.attack},
            {"points", game.position.counters.points},
            {"solid_rows", game.position.counters.solid_rows}};
}

}  // namespace minolab
