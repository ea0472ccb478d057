#include "search/exact/small_game.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "search/base/error.hpp"
#include "search/exact/memory.hpp"
#include "search/moves/search_context.hpp"

namespace minolab::exact {
namespace {

/// Why the rules cannot be solved at any size, or nothing.
std::string_view obstacle_in(const Rules& rules) {
    if (rules.bag_copies > 0) return "a bag makes each piece depend on those before it; give --randomiser uniform";
    if (rules.garbage_every > 0) return "garbage rows enter; give --garbage-every 0";
    if (rules.cheese > 0) return "garbage rows enter; give --cheese 0";
    if (rules.solid_row_every > 0) return "solid rows enter; give --rules classic";
    if (rules.preview > 1) return "each preview takes seven times the memory, and one is the limit; give --preview 1";
    if (rules.hold && rules.preview > 0) return "hold is solved only without a preview; give --preview 0";
    if (rules.moves != MoveSet::Drop) return "pieces can be tucked, and only drops are solved; give --rules classic";
    if (rules.has_skips()) return "pieces can be skipped; give --rules classic";
    if (rules.timing) return "pieces fall against the clock; give --rules classic";
    if (rules.first_pieces != PieceSet::all()) return "the first piece has odds of its own; give --rules classic";
    if (rules.random_orientation || open_height_under(rules) < rules.field.height)
        return "the way that a piece spawns can bar its drops; give --rules classic";
    return {};
}

/// Fitted to 4x7, 5x5 and 6x4 with all seven pieces.
Footprint expected_footprint(const Rules& rules, bool is_symmetric) {
    const Field& field = rules.field;
    // No row is full or empty, and four cells come at a time.
    const double patterns = std::pow(std::ldexp(1, field.width) - 2, field.height) / std::gcd(field.width, 4);
    const bool is_after = field.overflow == Overflow::After;
    const double nodes = patterns * (is_after ? 0.5 : 0.12) / (is_symmetric ? 2 : 1);
    return {.nodes = nodes,
            .edges = 5 * nodes,
            .clears = nodes * (is_after ? 17 : 6) / (field.width * field.width),
            .index_bytes = std::ldexp(0.06, field.width * field.height),
            .lanes = rules.hold || rules.preview > 0 ? kPieceCount : 1};
}

}  // namespace

SmallGame SmallGame::of(const Rules& rules) {
    if (const std::string_view obstacle = obstacle_in(rules); !obstacle.empty())
        throw InputError(fmt::format("these rules cannot be solved exactly: {}", obstacle));
    const Field& field = rules.field;
    const bool is_packed = PackedField::holds(field);
    const Carry carry = rules.hold ? Carry::Hold : rules.preview > 0 ? Carry::Preview : Carry::Nothing;
    const SmallGame game{PackedField(is_packed ? field : Field{kMinSide, kMinSide}), rules.odds, carry};
    // A few pieces may reach far fewer boards, so those are counted as they are found.
    constexpr int kFewPieces = 3;
    if (rules.odds.possible().size() > kFewPieces) expected_footprint(rules, game.is_symmetric()).check(field, "about");
    if (!is_packed) {
        throw InputError(
            fmt::format("{}x{} is too large to solve with any pieces: width x (height + 3) may be {} at most",
                        field.width, field.height, PackedDrop::kBoardBits));
    }
    return game;
}

std::array<double, kPieceCount> SmallGame::chances() const {
    double total = 0;
    for (const Piece piece : PieceSet::all()) total += odds[piece];
    std::array<double, kPieceCount> chances{};
    for (const Piece piece : PieceSet::all()) chances[index_of(piece)] = odds[piece] / total;
    return chances;
}

}  // namespace minolab::exact
