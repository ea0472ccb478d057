#include "experiments/formats/saved_state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/io/numbers.hpp"
#include "search/base/error.hpp"

namespace minolab {
namespace {

/// Whether none is negative, or so large that a run could overflow it.
bool are_counts(std::initializer_list<std::int64_t> numbers, std::int64_t largest = 1'000'000'000) {
    return std::ranges::all_of(numbers, [&](std::int64_t number) { return number >= 0 && number <= largest; });
}

bool is_sound(const Board& board, int width, int height) {
    const bool is_wider = std::any_of(board.columns.begin() + width, board.columns.end(), std::identity());
    return !is_wider && board.height() <= height && board.full_rows(width) == 0;
}

bool is_sound(const Counters& counters, const Rules& rules) {
    const int most_solid_rows = rules.solid_row_every > 0 ? rules.field.height : 0;
    return are_counts({counters.attack, counters.points}, kLargestCount) &&
           are_counts({counters.combo, counters.skips, counters.level, counters.pending}) &&
           are_counts({counters.solid_rows}, most_solid_rows) &&
           are_counts({std::abs(std::int64_t{counters.since_solid_row})});
}

bool is_sound(Bag bag, int copies) {
    for (const Piece piece : PieceSet::all()) {
        if (bag[piece] > copies) return false;
    }
    return bag.nibbles >> 4 * kPieceCount == 0;
}

bool is_sound(const Stock& stock, const Stock& begun, const Board& board) {
    const auto has_known_tiles = [](const Tiles::Row& row) {
        return std::ranges::max(row, {}, &Tile::value).value <= Tile::kColours + kSpecialCount;
    };
    if (begun.tiles.rows.empty()) return stock == begun;
    return stock.tiles.width == begun.tiles.width && stock.tiles.height() == begun.tiles.height() &&
           std::ranges::all_of(stock.tiles.rows, has_known_tiles) && stock.tiles.board() == board &&
           std::ranges::all_of(stock.queue, [](Special special) { return special <= Special::Bomb; }) &&
           are_counts({stock.spare_lines}, 1000);
}

}  // namespace

void expect_sound(bool holds, std::string_view part) {
    if (!holds)
        throw InputError(fmt::format("it is damaged, and is left untouched: no run could have saved its {}", part));
}

void check_board(const Board& board, const Field& field) {
    expect_sound(is_sound(board, field.width, field.height), "board");
}

void check_game(const Game& game, const Rules& rules) {
    const Position& position = game.position;
    expect_sound(is_sound(position.counters, rules) && are_counts({game.since_garbage}), "counters");
    expect_sound(are_counts({game.cheese.waiting}, rules.cheese) &&
                     are_counts({game.cheese.showing}, Cheese::kMostShown) &&
                     are_counts({game.cheese.hole}, rules.field.width),
                 "cheese");
    check_board(position.board, {rules.field.width, rules.height_left(position.counters)});
    const bool can_hold = position.held || position.pieces.size() > 1;
    expect_sound(position.pieces.size() > rules.preview && (rules.hold ? can_hold : !position.held) &&
                     is_sound(position.bag, rules.bag_copies),
                 "pieces");
}

void check_action(Action action, const Rules& rules) {
    const auto [move, flags] = action;
    const bool is_inside = move.exists() && move.shape_index() < kShapeCount && move.y() < kMaxHeight + 4 &&
                           move.x() + move.shape().width <= rules.field.width;
    expect_sound((is_inside || move == Move{}) && flags.spin <= Spin::Full && flags.use <= Use::Skip &&
                     (rules.hold || flags.use != Use::Hold),
                 "moves");
}

void check_moves(Game game, std::span<const Action> moves, const Rules& rules) {
    check_game(game, rules);
    if (moves.empty()) return;
    const GameLoop loop(rules);
    for (const Action& action : moves) {
        check_game(game, rules);
        check_action(action, rules);
        loop.apply(game, action.move, action.flags);
    }
}

void check_match(const Match& match, const Match& begun, const Rules& rules) {
    expect_sound(are_counts({match.rounds}) &&
                     std::ranges::equal(match.seats, begun.seats, {}, &Seat::bot, &Seat::bot) &&
                     std::ranges::count_if(match.seats, &Seat::is_alive) > 1,
                 "matches");
    for (const Seat& seat : match.seats) {
        expect_sound(seat.loss <= Loss::IllegalMove && are_counts({seat.time_outs}) &&
                         are_counts({seat.lines, seat.sent}, kLargestCount),
                     "players");
        if (!seat.is_alive()) continue;
        check_game(seat.game, rules);
        expect_sound(is_sound(seat.stock, begun.seats[0].stock, seat.game.position.board), "specials");
    }
}

}  // namespace minolab
