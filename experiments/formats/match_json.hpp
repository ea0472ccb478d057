// Matches under way as checkpoints hold them, and the words for how they end.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "experiments/io/json.hpp"
#include "search/game/match.hpp"

namespace minolab {

/// In the order of Loss.
inline constexpr std::array<std::string_view, 10> kLossNames = {
    "none",    "blocked out", "locked out", "topped out",        "resigned",
    "crashed", "silent",      "flooded",    "refused the rules", "illegal move"};
constexpr std::string_view name_of(Loss loss) { return kLossNames[static_cast<int>(loss)]; }

/// As `board_text`, with each special's letter in its cell.
std::string tiles_text(const Tiles& tiles);

// Found by nlohmann::json. They are for a match that is not over, and leave out the seats' last rounds.
void to_json(Json& json, const Match& match);
void from_json(const Json& json, Match& match);

}  // namespace minolab
