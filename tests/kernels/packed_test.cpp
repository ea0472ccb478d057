// The drops on packed boards against the cell-by-cell reference.
#include "kernels/packed.hpp"

#include <algorithm>

#include "kernels/reference/grid.hpp"
#include "support/boards.hpp"
#include "support/catch.hpp"

namespace minolab::test {
namespace {

std::vector<std::uint64_t> reference_packed_drops(const PackedField& field, const Board& board, PieceSet pieces,
                                                  bool mirrors) {
    std::vector<std::uint64_t> drops;
    const reference::Grid grid(field, board);
    for (int shape = 0; shape < kShapeCount; ++shape) {
        for (int x = 0; pieces.contains(kShapes[shape].piece) && x + kShapes[shape].width <= field.width; ++x) {
            const reference::Played played = reference::play(grid, reference::drop(grid, shape, x));
            if (played.loses) continue;
            Board left = played.after_clear.board();
            const PackedBoard plain = field.pack(left);
            std::reverse(left.columns.begin(), left.columns.begin() + field.width);
            const bool is_mirrored = mirrors && field.pack(left) > plain;
            drops.push_back(
                PackedDrop::of(kShapes[shape].piece, played.rows_cleared, is_mirrored ? field.pack(left) : plain).bits |
                (is_mirrored ? PackedDrop::kMirrored : 0));
        }
    }
    return drops;
}

TEST_CASE("a packed board has its rows side by side, from the floor up") {
    const PackedField field({5, 4});
    CHECK(field.pack(draw(".#.../##..#")) == 0b00010'10011);
    CHECK(field.unpack(0b00010'10011) == draw(".#.../##..#"));
}

TEST_CASE("every ISA lists the reference's drops on packed boards, up to the largest fields") {
    Dice dice(17);
    for (const auto& [width, height] : {std::pair{4, 4}, {4, 11}, {5, 5}, {5, 8}, {6, 6}, {7, 5}, {8, 4}}) {
        for (int round = 0; round < 8; ++round) {
            const PackedField field({width, height, round % 2 == 0 ? Overflow::Before : Overflow::After});
            const bool mirrors = round / 2 % 2 == 0;
            const PieceSet pieces =
                round < 4 ? PieceSet::all() : PieceSet{static_cast<std::uint8_t>(dice.roll(1, 126))};
            std::vector<PackedBoard> boards(dice.roll(20, 40));
            for (PackedBoard& board : boards) board = field.pack(random_board(dice, field, height));

            for (const Isa isa : available_isas()) {
                INFO(name_of(isa) << ' ' << width << 'x' << height << ", round " << round);
                std::vector<PackedDrop> drops(boards.size() * field.most_drops());
                std::vector<std::uint8_t> counts(boards.size());
                const std::size_t total =
                    packed_drops_for(isa)(field, pieces, mirrors, boards, drops.data(), counts.data());
                std::size_t next = 0;
                for (std::size_t i = 0; i < boards.size(); ++i) {
                    std::vector<std::uint64_t> listed(counts[i]);
                    for (std::uint64_t& drop : listed) drop = drops[next++].bits;
                    auto expected = reference_packed_drops(field, field.unpack(boards[i]), pieces, mirrors);
                    std::ranges::sort(listed);
                    std::ranges::sort(expected);
                    REQUIRE(listed == expected);
                }
                CHECK(next == total);
            }
        }
    }
}

}  // namespace
}  // namespace minolab::test
