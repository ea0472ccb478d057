#include "search/searcher/win_bounds.hpp"

#include <algorithm>

#include "search/game/inputs.hpp"
#include "search/moves/search_context.hpp"

namespace minolab {
namespace {

constexpr int kAnyAttack = 1000;

/// How many rows so many more cells could complete, leaving out those that are `sealed`.
int clearable_rows(const Board& board, int width, int cells, Column sealed) {
    // Each row's count of gaps, a bit of it in each word. The last has the rows with more than 7.
    std::array<Column, 4> count{};
    for (int x = 0; x < width; ++x) {
        Column carry = ~board.columns[x];
        for (int bit = 0; bit < 3; ++bit) {
            count[bit] ^= carry;
            carry &= ~count[bit];
        }
        count[3] |= carry;
    }
    const Column usable = ~count[3] & ~sealed;
    int rows = 0;
    for (int lack = 1; lack <= std::min(cells, 7); ++lack) {
        Column open = usable;
        for (int bit = 0; bit < 3; ++bit) open &= (lack >> bit & 1) != 0 ? count[bit] : ~count[bit];
        for (; open != 0 && lack <= cells; open &= open - 1, ++rows) cells -= lack;
    }
    return std::max(rows, cells == 8 ? 1 : 0);
}

Move lowest_drop(const Board& board, int width, Piece piece) {
    int lowest = kAnyAttack << 16;
    for_each_drop(board, width, piece,
                  [&](Move move) { lowest = std::min(lowest, (move.y() + move.shape().height()) << 16 | move.code); });
    return {static_cast<std::int16_t>(lowest)};
}

}  // namespace

WinBounds::WinBounds(const Rules& rules, bool drops_only)
    : rules_(rules), drops_only_(drops_only), open_height_(open_height_under(rules)) {
    for (int kinds = 0; kinds < 4; ++kinds) {
        for (int combo = 0; combo <= kLongestCombo; ++combo) {
            const Counters start{
                .points = std::max(rules.points_per_attack - 1, 0), .combo = combo, .back_to_back = true};
            int one = 0;
            int two = 0;
            for (int rows = 0; rows <= kMostRows; ++rows) {
                attack_[0][kinds][combo][rows] = one =
                    std::max(one, static_cast<int>(best_clear(start, rows, kinds).attack));
                for (int first = 0; first <= rows; ++first) {
                    two = std::max(
                        two, static_cast<int>(best_clear(best_clear(start, first, kinds), rows - first, kinds).attack));
                }
                attack_[1][kinds][combo][rows] = two;
            }
        }
    }
}

Counters WinBounds::best_clear(const Counters& counters, int rows, int kinds) const {
    Counters best = rules_.after(counters, {std::min(rows, (kinds & 1) != 0 ? 4 : 3)});
    for (const Spin spin : {Spin::Mini, Spin::Full}) {
        const Counters spun = rules_.after(counters, {std::min(rows, 3), spin});
        if ((kinds & 2) != 0 && std::tie(spun.attack, spun.points) > std::tie(best.attack, best.points)) best = spun;
    }
    return best;
}

int WinBounds::most_attack(const Position& attacker, PieceSet pieces, int moves, int enough) const {
    const Board& board = attacker.board;
    const int width = rules_.field.width;
    int to_fill = width * board.height();
    Column covered = 0;
    for (int x = 0; x < width; ++x) {
        const int height = height_of(board.columns[x]);
        to_fill -= height;
        covered |= ~board.columns[x] & ((Column{1} << height) - 1);
    }
    const bool can_spin = !drops_only_ && rules_.movement.spins != SpinRule::None && pieces.contains(Piece::T);
    if (attacker.counters.combo > kLongestCombo) return kAnyAttack;
    const ByRows& attack =
        attack_[moves - 1][(pieces.contains(Piece::I) ? 1 : 0) + (can_spin ? 2 : 0)][attacker.counters.combo];
    if (to_fill > 4 * moves && attack.back() <= enough) return attack.back();

    const int rows = clearable_rows(board, width, 4 * moves, moves == 1 && drops_only_ ? covered : 0);
    const bool may_empty_board = rows >= board.height();
    return may_empty_board ? kAnyAttack : attack[rows];
}

/// A piece that lies flat adds two rows at most.
int WinBounds::plainly_spare_rows(const Position& defender, int moves) const {
    Counters counters = defender.counters;
    for (int i = 0; i < rounds_for(moves); ++i) rules_.count_round(counters);
    return open_height_ - counters.solid_rows - counters.pending - defender.board.height() - 2 * rounds_for(moves);
}

bool WinBounds::can_make(const Board& board, const Counters& counters, Move move) const {
    const int bottom = move.y() + counters.solid_rows;
    if (bottom + move.shape().height() > rules_.movement.skyline(rules_.field)) return false;
    if (board.height() + counters.solid_rows <= open_height_) return true;
    const auto start = FallingPiece::spawn(rules_, board, move.piece(), counters);
    return start && has_plain_route(*start, move);
}

/// The rows are taken to come at the worst time: all at once, after the defender's first move.
int WinBounds::spare_rows(const Position& defender, int moves, int enough) const {
    const int rounds = rounds_for(moves);
    if (defender.pieces.size() < rounds) return -1;
    std::array<Board, 4> boards;
    std::array<Move, 3> drops;
    boards[0] = defender.board;
    for (int i = 0; i < rounds; ++i) {
        drops[i] = lowest_drop(boards[i], rules_.field.width, defender.pieces[i]);
        (boards[i + 1] = boards[i]).play(drops[i], rules_.field.width);
    }
    if (!can_make(boards[0], defender.counters, drops[0])) return -1;

    const auto lives_through = [&](int rows) {
        Counters counters = defender.counters;
        for (int i = 1; i <= rounds; ++i) {
            rules_.count_round(counters);
            counters.next_orientation();
            if (i == 1) counters.solid_rows += rows + counters.pending;
            if (boards[i].height() > rules_.height_left(counters)) return false;
            if (i < rounds && !can_make(boards[i], counters, drops[i])) return false;
        }
        const Piece next = rounds < defender.pieces.size() ? defender.pieces[rounds] : Piece::O;
        return FallingPiece::spawn(rules_, boards[rounds], next, counters).has_value();
    };
    int rows = std::min(enough, rules_.field.height - boards[rounds].height() - defender.counters.solid_rows);
    while (rows >= 0 && !lives_through(rows)) --rows;
    return std::max(rows, -1);
}

}  // namespace minolab
