#include "search/moves/perft.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <algorithm>
#include <memory>

#include "search/base/error.hpp"
#include "search/base/parallel.hpp"
#include "search/moves/landing_list.hpp"

namespace minolab {
namespace {

constexpr std::size_t kBatch = kMostCountedParents;

/// Boards at one ply, and the placements on them.
struct Level {
    Level() {
        for (std::size_t i = 0; i < kBatch; ++i) list[i] = &boards[i];
    }
    alignas(64) std::array<Board, kBatch> boards;
    std::array<const Board*, kBatch> list{};
    LandingList landings;
};

class Counter {
public:
    Counter(const Rules& rules, std::span<const Piece> queue, MoveSet moves, Isa isa, const CancelFlag* cancel)
        : kernels_(kernels_for(isa)), drops_only_(moves == MoveSet::Drop), cancel_(cancel) {
        Movement movement = rules.movement;
        movement.spawn_tries = 1;
        movement.lock_out = false;
        if (!rules.perft_spins) movement.spins = SpinRule::None;
        for (const Piece piece : queue) reach_tables_.emplace_back(movement, rules.field, piece);
    }

    PerftResult run(const Board& board) {
        const std::array root = {&board};
        LandingList list;
        const std::span<const Landing> firsts = list.find(kernels_, reach_tables_[0], root, {drops_only_});
        PerftResult result{std::vector<std::uint64_t>(reach_tables_.size()), std::vector<PerftBranch>(firsts.size())};
        std::vector<Counts> below(firsts.size());
        for_each_in_parallel(firsts.size(), [&](std::size_t i) {
            below[i] = Counts(reach_tables_.size());
            below[i][0] = 1;
            if (reach_tables_.size() > 1) count_after(root, firsts.subspan(i, 1), 1, below[i]);
            result.branches[i] = {{firsts[i].move, firsts[i].spin}, below[i].back()};
        });
        for (const Counts& counts : below) {
            for (std::size_t ply = 0; ply < counts.size(); ++ply) result.counts[ply] += counts[ply];
        }
        std::ranges::sort(result.branches, {}, &PerftBranch::first);
        return result;
    }

private:
    using Counts = std::vector<std::atomic<std::uint64_t>>;

    /// Makes the moves, and counts from piece number `ply` on.
    void count_after(BoardList parents, std::span<const Landing> moves, std::size_t ply, Counts& counts) {
        if (Budget(cancel_).is_cancelled()) throw Cancelled();
        std::vector<std::unique_ptr<Level>>& spares = spares_.local();
        if (spares.empty()) spares.push_back(std::make_unique<Level>());
        std::unique_ptr<Level> level = std::move(spares.back());
        spares.pop_back();

        const ReachTable& reach_table = reach_tables_[ply];
        const BoardList boards(level->list.data(), std::min(kBatch, moves.size()));
        if (ply + 1 == reach_tables_.size()) {
            counts[ply] += kernels_.reach.count_after(reach_table, parents, moves, drops_only_);
        } else {
            for (std::size_t i = 0; i < moves.size(); ++i) {
                level->boards[i] = *parents[moves[i].parent];
                level->boards[i].play(moves[i].move, reach_table.field.width);
            }
            const std::span<const Landing> next = level->landings.find(kernels_, reach_table, boards, {drops_only_});
            counts[ply] += next.size();
            if (ply + 2 == reach_tables_.size()) {
                count_after(boards, next, ply + 1, counts);
            } else {
                for_each_in_parallel((next.size() + kBatch - 1) / kBatch, [&](std::size_t part) {
                    const std::size_t first = part * kBatch;
                    count_after(boards, next.subspan(first, std::min(kBatch, next.size() - first)), ply + 1, counts);
                });
            }
        }
        spares.push_back(std::move(level));
    }

    const Kernels& kernels_;
    bool drops_only_;
    const CancelFlag* cancel_;
    std::vector<ReachTable> reach_tables_;
    tbb::enumerable_thread_specific<std::vector<std::unique_ptr<Level>>> spares_;
};

}  // namespace

PerftResult perft(const Rules& rules, const Board& board, std::span<const Piece> queue, MoveSet moves, Isa isa,
                  const CancelFlag* cancel) {
    return Counter(rules, queue, moves, isa, cancel).run(board);
}

}  // namespace minolab
