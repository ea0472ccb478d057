#include "kernels/simd/play.hpp"

#include "kernels/simd/entry_points.hpp"

namespace minolab::MINOLAB_ISA {

void play(const Field& field, std::span<Board* const> boards, const Move* moves, Stack* stacks) {
    constexpr std::size_t kFewBoards = 8;
    if (kLanes<Vector<NarrowestWord>> == 1 || boards.size() < kFewBoards) {
        for (Board* board : boards) *stacks++ = play_alone(*board, *moves++, field.width);
        return;
    }
    for_each_vector(boards, [&]<class V>(V, int first, int count) {
        const std::span<Board* const> list = boards.subspan(first, count);
        const auto played = play_lanes(field, Boards<V>(field, list), Moves<V>::gather(moves + first, count), list);
        std::copy_n(played.begin(), count, stacks + first);
    });
}

}  // namespace minolab::MINOLAB_ISA
