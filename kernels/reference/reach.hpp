// The plain twin of the flood fill: a breadth-first search, one position of the piece at a time.
#pragma once

#include <array>

#include "kernels/movement.hpp"

namespace minolab::reference {

/// The legal placements of one piece on one board.
class Reach {
public:
    /// The board holds the rows above the solid ones.
    Reach(const Movement& movement, const Field& field, const Board& board, Piece piece, int solid_rows = 0);

    bool has(Placement placement) const {
        return (spins_[placement.move.code] >> static_cast<int>(placement.spin) & 1U) != 0;
    }

    /// Calls visit(placement) for each, in order.
    template <class Visit>
    void for_each(Visit visit) const {
        for (int code = 0; code < static_cast<int>(spins_.size()); ++code) {
            if (spins_[code] == 0) continue;
            for (const Spin spin : kSpins) {
                const Placement placement{Move{static_cast<std::int16_t>(code)}, spin};
                if (has(placement)) visit(placement);
            }
        }
    }

private:
    /// By Move::code, a bit for each Spin.
    std::array<std::uint8_t, kShapeCount << Move::kShapeShift> spins_{};
};

}  // namespace minolab::reference
