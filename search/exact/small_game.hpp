// The games that can be solved exactly.
#pragma once

#include "kernels/packed.hpp"
#include "search/game/rules.hpp"

namespace minolab::exact {

/// The piece that a player knows of between two moves, before the next is dealt.
enum class Carry : std::uint8_t { Nothing, Preview, Hold };

/// All of the rules that the lines of a solo game depend on.
struct SmallGame {
    PackedField field;
    PieceOdds odds;
    Carry carry = Carry::Nothing;

    /// Throws InputError, with the reason, if the rules are of another kind or their boards cannot fit in memory.
    static SmallGame of(const Rules& rules);

    /// Whether a board's mirror image is worth the same, with S for Z and J for L.
    bool is_symmetric() const { return odds[Piece::S] == odds[Piece::Z] && odds[Piece::J] == odds[Piece::L]; }
    std::array<double, kPieceCount> chances() const;

    bool operator==(const SmallGame& other) const {
        return static_cast<const Field&>(field) == other.field && odds == other.odds && carry == other.carry;
    }
};

constexpr Piece mirrored(Piece piece) {
    using enum Piece;
    return std::array{I, O, T, S, Z, L, J}[index_of(piece)];
}

}  // namespace minolab::exact
