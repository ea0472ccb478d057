#include "search/exact/sweep.hpp"

#include <algorithm>

#include "search/base/parallel.hpp"

namespace minolab::exact {
namespace {

using ByPiece = std::array<double, kPieceCount>;

/// Pieces are dealt by their odds.
struct FairDealer {
    static constexpr bool kOnlyLowers = false;
    ByPiece chances;

    double operator()(const ByPiece& worth) const {
        const auto part = [&](int piece) { return chances[piece] * worth[piece]; };
        return ((part(0) + part(1)) + (part(2) + part(3))) + ((part(4) + part(5)) + part(6));
    }
};

/// The worst piece is dealt. Values are 1 for the boards not yet known to be lost, and 0 for the others.
struct CruelDealer {
    static constexpr bool kOnlyLowers = true;
    ByPiece chances;

    double operator()(const ByPiece& worth) const {
        double worst = 1;
        for (int piece = 0; piece < kPieceCount; ++piece)
            worst = std::min(worst, chances[piece] > 0 ? worth[piece] : 1);
        return worst;
    }
};

/// Raises best[q] to the worth of the edge's board with piece q carried.
inline void raise_to(ByPiece& best, Edge edge, const double* values) {
    const double* const worth = values + edge.node() * kPieceCount;
    const int swap = edge.is_mirrored() ? 1 : 0;
    static_assert(mirrored(Piece{3}) == Piece{4} && mirrored(Piece{5}) == Piece{6});
    for (int piece = 0; piece < 3; ++piece) best[piece] = std::max(best[piece], worth[piece]);
    for (const int pair : {3, 5}) {
        best[pair] = std::max(best[pair], worth[pair + swap]);
        best[pair + 1] = std::max(best[pair + 1], worth[pair + 1 - swap]);
    }
}

template <Carry Carried, class Dealer>
void value_board(std::span<const Edge> edges, const Dealer& deal, const double* values, double* own) {
    if constexpr (Carried == Carry::Nothing) {
        ByPiece best{};
        for (const Edge edge : edges) best[edge.piece()] = std::max(best[edge.piece()], values[edge.node()]);
        *own = deal(best);
    } else if constexpr (Carried == Carry::Preview) {
        // The carried piece is placed once the next is seen. One without a drop keeps its value of 0.
        for (auto edge = edges.begin(); edge != edges.end();) {
            const unsigned piece = edge->piece();
            ByPiece best{};
            for (; edge != edges.end() && edge->piece() == piece; ++edge) raise_to(best, *edge, values);
            own[piece] = deal(best);
        }
    } else {
        // Of the held piece and the one dealt, either is placed and the other carried.
        std::array<ByPiece, kPieceCount> best{};
        for (const Edge edge : edges) raise_to(best[edge.piece()], edge, values);
        for (int held = 0; held < kPieceCount; ++held) {
            ByPiece either;
            for (int dealt = 0; dealt < kPieceCount; ++dealt)
                either[dealt] = std::max(best[dealt][held], best[held][dealt]);
            own[held] = deal(either);
        }
    }
}

template <Carry Carried, class Dealer>
void sweep_block(const Block& block, const Dealer deal, double* values) {
    constexpr std::size_t kValues = Carried == Carry::Nothing ? 1 : kPieceCount;
    double* own = values + block.first * kValues;
    const Edge* edges = block.edges.data();
    for (const std::uint8_t degree : block.degrees) {
        if constexpr (Dealer::kOnlyLowers) {
            if (std::any_of(own, own + kValues, [](double value) { return value > 0; })) {
                std::fill_n(own, kValues, 0);
                value_board<Carried>({edges, degree}, deal, values, own);
            }
        } else {
            value_board<Carried>({edges, degree}, deal, values, own);
        }
        edges += degree;
        own += kValues;
    }
}

template <class Dealer>
void sweep_with(const Graph& graph, std::span<double> values) {
    constexpr Node kTooFewToShare = 20'000;
    const auto work = graph.carry == Carry::Nothing   ? sweep_block<Carry::Nothing, Dealer>
                      : graph.carry == Carry::Preview ? sweep_block<Carry::Preview, Dealer>
                                                      : sweep_block<Carry::Hold, Dealer>;
    for (const std::vector<Block>& wave : graph.waves) {
        const auto sweep_one = [&](std::size_t i) { work(wave[i], {graph.chances}, values.data()); };
        if (graph.nodes > kTooFewToShare) {
            for_each_in_parallel(wave.size(), sweep_one);
        } else {
            for (std::size_t i = 0; i < wave.size(); ++i) sweep_one(i);
        }
    }
}

}  // namespace

void sweep(const Graph& graph, std::span<double> values) { sweep_with<FairDealer>(graph, values); }

bool can_last_for_ever(const Graph& graph, std::span<double> values) {
    const std::size_t lanes = graph.lanes();
    std::ranges::fill(values.subspan(lanes), 1);
    while (true) {
        sweep_with<CruelDealer>(graph, values);
        bool has_changed = false;
        bool is_any_safe = false;
        for (double* own = values.data() + lanes; const Clear& clear : graph.clears) {
            for (const double left : values.subspan(clear.left * lanes, lanes)) {
                has_changed |= *own != left;
                is_any_safe |= left > 0;
                *own++ = left;
            }
        }
        if (!is_any_safe || !has_changed) return is_any_safe;
    }
}

}  // namespace minolab::exact
