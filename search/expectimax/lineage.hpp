// What the nodes of an expectimax are made of.
#pragma once

#include "search/game/position.hpp"
#include "search/searcher/value.hpp"

namespace minolab {

/// Where a board stands in the search, as far as its pieces depend on it. Placements play no part.
class Lineage {
public:
    Lineage() = default;
    /// `root` is an index into the positions that are searched together.
    explicit Lineage(int root) : bits_(std::uint64_t{1} << kRootBits | root) {}

    int root() const { return static_cast<int>(bits_ % (1U << kRootBits)); }
    /// A leading 1, then three bits for each piece that has left the queue above.
    std::uint64_t path() const { return bits_ >> kRootBits; }
    std::uint64_t bits() const { return bits_; }

    /// As many as there are plies above, and one more after a first hold.
    int drawn() const { return static_cast<int>(std::bit_width(path())) / 3; }
    Lineage then(Piece piece) const {
        Lineage next;
        next.bits_ = (path() << 3U | index_of(piece)) << kRootBits | root();
        return next;
    }
    bool is_at_chance(const Position& of_root) const { return drawn() >= of_root.pieces.size(); }

    /// What the next piece is drawn from.
    Bag bag(const Position& of_root, int copies) const {
        Bag left = of_root.bag.refilled(copies);
        for (int later = drawn() - of_root.pieces.size() - 1; later >= 0; --later) {
            left = left.without(static_cast<Piece>(path() >> 3 * later & 7U)).refilled(copies);
        }
        return left;
    }

    /// The next piece if it is known, and else the sample of those that are possible.
    PieceSet pieces(const Position& of_root, const SearchOptions& options, PieceSet possible) const {
        if (!is_at_chance(of_root)) return PieceSet::of(of_root.pieces[drawn()]);
        const Seed of_move{of_root.samples.output(of_root.move_number)};
        return options.sample(possible, of_move, path(), drawn() - of_root.pieces.size());
    }

    bool operator==(const Lineage&) const = default;

private:
    static constexpr unsigned kRootBits = 16;
    std::uint64_t bits_ = 0;
};

struct Worth {
    Value value = 0;
    std::uint64_t evaluations = 0;
    std::int64_t spared = 0;
};

/// Calls work(size) with the size of a set that is not empty, as a constant. Dividing by one is much faster.
template <int Size = 1, class Work>
void with_size_of(PieceSet pieces, Work work) {
    if (pieces.size() == Size) return work(std::integral_constant<int, Size>{});
    if constexpr (Size < kPieceCount) with_size_of<Size + 1>(pieces, work);
}

}  // namespace minolab
