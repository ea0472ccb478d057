// Boards for tests: drawn as text, or random in the ways that catch kernels out.
#pragma once

#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/kernels.hpp"

namespace minolab::test {

/// Rows from the top down, split by '/'.
Board draw(std::string_view picture);

std::vector<Isa> available_isas();

/// The engine's output is the same in every standard library; that of the distributions is not.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}
    /// From `low` to `high`, both included.
    int roll(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
    bool chance(int percent) { return roll(0, 99) < percent; }
    Piece piece() { return static_cast<Piece>(roll(0, kPieceCount - 1)); }

private:
    std::mt19937_64 engine_;
};

/// At most `tallest` rows high: ragged, full of holes, or with rows that lack only a cell or two.
Board random_board(Dice& dice, const Field& field, int tallest);

/// Random boards seldom have a T slot or come near a perfect clear. These rows are mostly full but for one gap, and the
/// gaps lie close together.
Board board_of_gaps(Dice& dice, const Field& field);

std::vector<const Board*> pointers_to(const std::vector<Board>& boards);

}  // namespace minolab::test
