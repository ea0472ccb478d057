// Kubisme's move generator. It drops pieces straight down, and searches for paths only where they could fill a hole or
// the stack is near the top.
#pragma once

#include <vector>

#include "kernels/reach_table.hpp"

namespace minolab::kubisme {

struct Found {
    Move move;
    bool is_drop = true;  ///< Whether it came as a straight drop, and not from the path search.
    bool operator==(const Found&) const = default;
};

/// A caller that wants only the best score need not pay for the order of the paths.
enum class Order : std::uint8_t { Original, Any };

/// Replaces `found` with the piece's placements in Kubisme's order. With fewer than four free rows those come from the
/// path search alone. Otherwise the paths into holes come first and then the drops, which may repeat some of them.
void generate(const ReachTable& reach_table, const Board& board, bool drops_only, std::vector<Found>& found,
              Order order = Order::Original);

}  // namespace minolab::kubisme
