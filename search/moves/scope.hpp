// Which moves a search looks at.
#pragma once

#include <optional>

#include "search/game/rules.hpp"

namespace minolab {

inline constexpr int kMaxDepth = 12;

/// A beam width that keeps every child.
inline constexpr int kKeepAll = 1000;

struct MoveScope {
    std::optional<MoveSet> moves{};  ///< By default, the rules' own.
    int reach_plies = kMaxDepth;

    MoveSet moves_under(const Rules& rules) const { return moves.value_or(rules.moves); }
    /// The plies that consider more than drops.
    int plies_under(const Rules& rules) const { return moves_under(rules) == MoveSet::Drop ? 0 : reach_plies; }
};

}  // namespace minolab
