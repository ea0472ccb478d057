#include "experiments/live/screen/route.hpp"

#include "experiments/live/vision/cell_sets.hpp"

namespace minolab::screen {

Path Burst::inputs() const {
    Path path(std::abs(turns), turns > 0 ? Input::Clockwise : Input::Anticlockwise);
    path.insert(path.end(), std::abs(shifts), shifts > 0 ? Input::Right : Input::Left);
    return path;
}

int Controls::turns_to(int shape, int goal) const {
    for (const int turns : {1, -1, 2, -2, 3, -3}) {
        const bool has_key = keys.contains(turns > 0 ? Input::Clockwise : Input::Anticlockwise);
        if (!has_key || shape == goal || turning.shape_after(shape, turns) != goal) continue;
        return turning.knows_sense() ? turns : turns / std::abs(turns);
    }
    return 0;
}

Burst Controls::burst_to(Move piece, Move goal) const {
    const int shape = piece.shape_index();
    const int turns = turns_to(shape, goal.shape_index());
    if (turns == 0) return {0, goal.x() - piece.x(), shape, goal.x()};
    // Not every game kicks a piece off a wall.
    const int room = std::max(piece.shape().height() - piece.shape().width - 1, piece.shape().height() > 2 ? 1 : 0);
    const int clear = std::max(std::min(piece.x(), width - piece.shape().width - room), std::min(room, piece.x() + 2));
    if (clear != piece.x() && width >= piece.shape().width + 2 * room) return {0, clear - piece.x(), shape, clear};
    const int turned = turning.shape_after(shape, turns);
    const std::optional<int> shift = turning.shift_by(shape, turns);
    if (!shift || turned != goal.shape_index()) return {turns, 0, turned};
    return {turns, goal.x() - piece.x() - *shift, turned, goal.x()};
}

double Controls::seconds_to(Move piece, Move goal) const {
    const int keys_needed =
        std::abs(turns_to(piece.shape_index(), goal.shape_index())) + std::abs(goal.x() - piece.x());
    return 2 * keys_needed * pace.stroke() + pace.delay();
}

Move Controls::best_goal(Move piece, const Board& stack, const Fitness& fitness) const {
    Move best = vision::fallen(piece, stack);
    double best_fitness = fitness({best});
    for (int shape = first_shape(piece.piece()); shape < end_shape(piece.piece()); ++shape) {
        for (int x = 0; x + kShapes[shape].width <= width; ++x) {
            const Move goal = stack.drop(shape, x);
            // A piece that turns keeps its middle about where it was.
            const int sinking = std::max(kShapes[shape].height() - piece.shape().height(), 0);
            const int y =
                piece.y() - std::min(sinking, 2) - static_cast<int>(gravity.rows_a_second() * seconds_to(piece, goal));
            const int from = std::min(piece.x(), width - kShapes[shape].width);
            bool is_clear = true;
            for (int passed = std::min(x, from); passed <= std::max(x, from); ++passed)
                is_clear &= stack.drop(shape, passed).y() <= std::max(y, 0);
            const double own = is_clear ? fitness({goal}) : kLosingFitness;
            if (own <= best_fitness + kSameFitness) continue;
            best = goal;
            best_fitness = own;
        }
    }
    return best;
}

}  // namespace minolab::screen
