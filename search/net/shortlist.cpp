#include "search/net/shortlist.hpp"

#include <algorithm>
#include <numeric>

namespace minolab {

Chances chances_of(const PieceOdds& odds) {
    double total = 0;
    for (const Piece piece : PieceSet::all()) total += odds[piece];
    Chances chances{};
    for (const Piece piece : PieceSet::all()) chances[index_of(piece)] = static_cast<float>(odds[piece] / total);
    return chances;
}

Safety mix(const std::array<Safety, kPieceCount>& safeties, const Chances& chances) {
    std::array<float, kPieceCount + 1> risks{};  // with a spare, so that they fill vectors
    std::array<Safety, kPieceCount + 1> padded{};
    std::ranges::copy(safeties, padded.begin());
#pragma GCC unroll 1
    for (std::size_t i = 0; i < risks.size(); ++i) risks[i] = risk_of(padded[i]);
    return safety_of(std::inner_product(chances.begin(), chances.end(), risks.begin(), 0.0F));
}

Shortlist::Shortlist(const Kernels& kernels, const TermTable& term_table, const PieceOdds& odds)
    : kernels_(net_kernels_for(kernels.isa)),
      field_(term_table.field()),
      chances_(chances_of(odds)),
      ranker_(kernels, term_table) {}

void Shortlist::list(const NetWeights& net, BoardList boards, std::span<const PieceSet> pieces, int keep) {
    ranker_.rank(boards, pieces, keep);
    const std::span<const Candidate> kept = ranker_.kept();
    for (auto& of_piece : siblings_) std::fill_n(of_piece.begin(), boards.size(), Siblings{});
    parents_.resize(kept.size());
    moves_.resize(kept.size());
    if (safeties_.size() < kept.size()) safeties_.resize(kept.size());
    for (std::uint32_t i = 0; const Candidate& drop : kept) {
        Siblings& range = siblings_[index_of(drop.move.piece())][drop.parent];
        range.first = range.empty() ? i : range.first;
        parents_[i] = boards[drop.parent];
        moves_[i] = drop.move;
        range.end = ++i;
    }
    kernels_.evaluate(net, field_, chances_, parents_, moves_.data(), safeties_.data());
}

void Shortlist::heed_terms(double safety_per_point) {
    for (Safeties* safeties = safeties_.data(); const Candidate& drop : ranker_.kept()) {
        const double behind = static_cast<double>(ranker_.best(drop.parent, drop.move.piece())) - drop.score;
        const auto charge = static_cast<Safety>(std::min(behind * safety_per_point, 2.0 * kSafest));
        for (Safety& safety : safeties->of) safety = std::max(safety - charge, -kSafest);
        safeties->undealt = std::max(safeties->undealt - charge, -kSafest);
        ++safeties;
    }
}

std::uint32_t Shortlist::safest(Siblings among, int next) const {
    const auto rank = [&](std::uint32_t i) {
        return (std::int64_t{safety_before(safeties_[i], next)} << 16) - moves_[i].code;
    };
    std::uint32_t best = among.first;
    for (std::uint32_t i = among.first + 1; i < among.end; ++i) best = rank(i) > rank(best) ? i : best;
    return best;
}

Safeties Shortlist::best_of(Siblings among) const {
    if (among.empty()) return {};
    Safeties best = safeties_[among.first];
    for (std::uint32_t i = among.first + 1; i < among.end; ++i) best.raise_to(safeties_[i]);
    return best;
}

}  // namespace minolab
