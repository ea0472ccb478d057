// A movement on one field, laid out the way the flood fill reads it.
#pragma once

#include "kernels/movement.hpp"

namespace minolab {

/// All that one piece can do. Places are those of the bottom left of a picture, as in Move.
struct ReachTable {
    /// Solid rows are cut off the boards, so they lower the spawn and every limit.
    ReachTable(const Movement& movement, const Field& whole_field, Piece moving, int solid_rows = 0);

    struct Turn {
        int to = 0;
        int count = 0;
        std::array<Cell, Kicks::kCapacity + 1> tests{};  ///< The turn without a kick, then each kick.
    };
    struct Stance {
        int shape = 0;
        int first_alike = 0;  ///< The first state with this shape.
        int turn_count = 0;
        std::array<Turn, kRotations.size()> turns{};
    };

    Piece piece;
    Field field;
    /// Only the first `state_count` differ: one for an O, and two for a piece whose states repeat.
    std::array<Stance, kStateCount> states{};
    int state_count = kStateCount;
    bool wall_kicks_only;
    SpinRule spins;  ///< None for any piece but T.

    Cell spawn;
    int spawn_tries;
    int roof;
    int lock_out_row;  ///< A piece that rests with its bottom here or higher loses.

    int farthest_down = 1;  ///< The most rows that one input lowers a picture.
    int farthest_up = 0;
    int farthest_across = 1;
    /// The rows above a stack from which one input can end below its top. Higher up, a turn takes the first test that
    /// clears the walls, and never comes to the kicks that go further down.
    int headroom = 1;
    /// On a stack no higher than this, the piece surely reaches every place above it that leads anywhere lower.
    int open_height = -1;
};

}  // namespace minolab
