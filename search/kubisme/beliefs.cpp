#include "search/kubisme/beliefs.hpp"

#include <algorithm>
#include <utility>

#include "search/kubisme/moves.hpp"

namespace minolab::kubisme {
namespace {

/// The best that the opponent can have after some number of pieces, each measure by its own best moves.
struct Prospect {
    std::int64_t points = 0;
    int free_rows = -1;  ///< So it stays if there is no move.
};

class Scout {
public:
    Scout(const SearchContext& context, const Position& opponent) : context_(context), pieces_(opponent.pieces) {
        prospects.fill({opponent.counters.points});
        try_moves<0>({opponent.board, opponent.counters});
    }

    std::array<Prospect, Forecast::kSeenPlies> prospects;

private:
    template <int Made>
    void try_moves(const Side& side) {
        std::vector<Found>& found = found_[Made];
        generate(context_.reach_table(pieces_[Made], side.counters.solid_rows, side.counters.orientation()), side.board,
                 false, found, Order::Any);
        if (side.counters.skips > 0) found.push_back({});
        const bool is_last = Made + 1 == std::min(Forecast::kSeenPlies, pieces_.size());
        const int height = side.board.height();
        Prospect& best = prospects[Made];
        const auto note = [&](const Counters& counters, int stack_height) {
            best.points = std::max(best.points, counters.points);
            best.free_rows = std::max(best.free_rows, context_.rules.height_left(counters) - stack_height);
        };
        for (const auto [move, is_drop] : found) {
            if (is_last && move.exists() && rows_filled(side.board, move, context_.rules.field.width) == 0) {
                note(side.counters, std::max(height, move.y() + move.shape().height()));
                continue;
            }
            Side next = side;
            next.play(context_.rules, move);
            note(next.counters, next.board.height());
            if constexpr (Made + 1 < Forecast::kSeenPlies) {
                if (!is_last) try_moves<Made + 1>(next);
            }
        }
    }

    const SearchContext& context_;
    KnownPieces pieces_;
    std::array<std::vector<Found>, Forecast::kSeenPlies> found_;
};

}  // namespace

bool looks_like_t_spin(const Rules& rules, const Board& board, Move move) {
    if (move.piece() != Piece::T || rules.movement.spins == SpinRule::None) return false;
    const Shape& shape = move.shape();
    const bool points_right = shape.columns[0] == 7;
    const bool points_up = shape.columns[0] == 1;
    const Cell centre = {move.x() + (points_right ? 0 : 1), move.y() + (points_up ? 0 : 1)};
    const auto filled = [&](int right, int up) {
        const Cell cell = {centre.x + right, centre.y + up};
        return cell.x >= 0 && cell.x < rules.field.width && cell.y >= 0 && board.filled(cell.x, cell.y);
    };
    if (shape.width == 2 && filled(points_right ? -1 : 1, 0)) return false;
    return filled(-1, -1) && filled(1, -1) && (filled(-1, 1) || filled(1, 1));
}

Outcome Side::play(const Rules& rules, Move move) {
    MoveFlags flags{.use = move.exists() ? Use::Place : Use::Skip};
    if (move.exists() && looks_like_t_spin(rules, board, move)) flags.spin = Spin::Full;
    const Outcome outcome = minolab::play(board, move, flags, rules.field.width);
    const Counters before = std::exchange(counters, rules.after(counters, outcome));
    counters.solid_rows = before.solid_rows;
    counters.next_orientation();
    if (rules.combo != ComboRule::ClearsWithPoints) return outcome;

    if (outcome.skipped) {
        counters.points = before.points;
        counters.combo = 0;
    } else if (outcome.leaves_board_empty && rules.points.perfect_clear) {
        counters.points += before.combo;
        counters.combo = before.combo + 1;
        counters.skips = before.skips;
    } else if (rules.points.base(outcome) == 0) {
        counters.points = before.points;
    }
    if (const int per_row = rules.points_per_attack; per_row > 0) {
        counters.attack = before.attack + counters.points / per_row - before.points / per_row;
    }
    return outcome;
}

Forecast::Forecast(const SearchContext& context, const Position& position) {
    Counters counters = position.counters;
    for (int ply = 1; ply <= kMaxDepth; ++ply) {
        const Counters before = std::exchange(counters, context.rules.after(counters, {}));
        incoming_[ply].solid = counters.solid_rows > before.solid_rows;
    }
    const Position* opponent = position.match != nullptr ? position.match->sole_opponent() : nullptr;
    if (opponent != nullptr && context.rules.points_per_attack > 0) watch(context, position, *opponent);
}

void Forecast::watch(const SearchContext& context, const Position& position, const Position& opponent) {
    const int per_row = context.rules.points_per_attack;
    const Scout scout(context, opponent);
    std::int64_t sent = opponent.counters.points / per_row;
    for (int ply = 1; ply <= std::min(kSeenPlies, opponent.pieces.size()); ++ply) {
        const Prospect& prospect = scout.prospects[ply - 1];
        incoming_[ply].garbage =
            static_cast<int>(std::clamp<std::int64_t>(prospect.points / per_row - sent, 0, kMaxHeight + 1));
        incoming_[ply].sent_before = std::exchange(sent, prospect.points / per_row);
        winning_points_[ply - 1] = (position.counters.points / per_row + prospect.free_rows + 1) * per_row;
    }
}

}  // namespace minolab::kubisme
