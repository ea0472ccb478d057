// Small boards in one word each, and all their drops.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/board.hpp"
#include "kernels/isa.hpp"

namespace minolab {

/// Row after row from the floor: cell (x, y) is bit y * width + x. So a drop that clears nothing makes a larger word.
using PackedBoard = std::uint64_t;

/// A legal drop, by what it leaves.
///
///     bit   62..60   59..57   56         55..0
///           piece    lines    mirrored   board
struct PackedDrop {
    static constexpr int kBoardBits = 56;
    static constexpr int kLinesShift = 57;
    static constexpr int kPieceShift = 60;
    static constexpr std::uint64_t kMirrored = std::uint64_t{1} << kBoardBits;

    std::uint64_t bits;

    static constexpr PackedDrop of(Piece piece, int lines, PackedBoard board) {
        return {board | static_cast<std::uint64_t>(lines) << kLinesShift |
                static_cast<std::uint64_t>(piece) << kPieceShift};
    }

    constexpr PackedBoard board() const { return bits & (kMirrored - 1); }
    /// Whether `board` is the mirror image of what the drop leaves.
    constexpr bool is_mirrored() const { return (bits & kMirrored) != 0; }
    constexpr int lines() const { return static_cast<int>(bits >> kLinesShift & 7U); }
    constexpr Piece piece() const { return static_cast<Piece>(bits >> kPieceShift); }
};

class PackedField : public Field {
public:
    /// A piece can stick out by three rows, and still clear its way back in.
    static constexpr bool holds(const Field& field) {
        return field.width * (field.height + 3) <= PackedDrop::kBoardBits;
    }

    explicit constexpr PackedField(const Field& field) : Field(field) {
        for (int y = 0; y < height + 3; ++y) left_column_ |= PackedBoard{1} << y * width;
    }

    constexpr int cells() const { return width * height; }
    constexpr PackedBoard left_column() const { return left_column_; }
    /// No board has more drops than this.
    constexpr int most_drops() const { return kShapeCount * width; }

    constexpr PackedBoard pack(const Board& board) const {
        PackedBoard packed = 0;
        for (int x = 0; x < width; ++x) {
            for (Column rest = board.columns[x]; rest != 0; rest &= rest - 1)
                packed |= PackedBoard{1} << (std::countr_zero(rest) * width + x);
        }
        return packed;
    }

    constexpr Board unpack(PackedBoard packed) const {
        Board board;
        for (; packed != 0; packed &= packed - 1)
            board.fill(std::countr_zero(packed) % width, std::countr_zero(packed) / width);
        return board;
    }

    /// Of one board, or of a vector of them.
    template <class Word>
    [[gnu::always_inline]] Word mirrored(Word boards) const {
        Word image(PackedBoard{0});
        for (int x = 0, apart = width - 1; apart >= 0; ++x, apart -= 2) {
            const Word column(left_column_ << x);
            image = image | (boards & column) << apart | (boards >> apart & column);
        }
        return image;
    }

private:
    PackedBoard left_column_ = 0;
};

/// Writes the legal drops of `pieces` on each board in turn, shape by shape, and how many each board has.
/// With `mirrors`, each leaves the larger of a board and its mirror image. Returns how many there are in all.
/// `drops` needs room for `most_drops` a board.
using PackedDropKernel = std::size_t(const PackedField& field, PieceSet pieces, bool mirrors,
                                     std::span<const PackedBoard> boards, PackedDrop* drops, std::uint8_t* counts);

/// The ISA must be available.
PackedDropKernel& packed_drops_for(Isa isa);

}  // namespace minolab
