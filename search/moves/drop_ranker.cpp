#include "search/moves/drop_ranker.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace minolab {

void DropRanker::rank(BoardList boards, std::span<const PieceSet> pieces, int keep, const BarredDrops* barred,
                      const Facts* facts) {
    const int size = static_cast<int>(boards.size());
    const int lanes = kernels_.lanes;
    kept_count_ = 0;
    barred_ = barred;
    facts_ = facts;
    std::fill_n(legal_.begin(), size, 0);

    // Neighbours with the same pieces are ranked where they stand, as far as they fill vectors: the work on a parent
    // then serves all its pieces. What is left over is pooled by piece.
    std::array<std::size_t, kPieceCount> leftover_counts{};
    for (int first = 0, end = 0; first < size; first = end) {
        const PieceSet set = pieces[first];
        // Among many games nearly every run is too short, and looking ahead tells so with a branch that predicts well.
        const int needed = std::min(lanes - lanes / 4, size - first);
        const bool may_fill =
            ((pieces[first + needed - 1].bits ^ set.bits) | (pieces[first + needed / 2].bits ^ set.bits)) == 0;
        ++end;
        while (may_fill && end < size && pieces[end] == set) ++end;
        const int run = end - first;
        const int direct = run == size ? run : std::min(run, (run + lanes / 4) & -lanes);
        if (direct > 0) rank_run(boards.subspan(first, direct), first, set, keep);
        for (const Piece piece : set) {
            std::size_t& count = leftover_counts[index_of(piece)];
            for (int i = first + direct; i < end; ++i) leftovers_[index_of(piece)][count++] = i;
        }
    }
    for (const Piece piece : PieceSet::all()) {
        const std::span indexes(leftovers_[index_of(piece)].data(), leftover_counts[index_of(piece)]);
        if (!indexes.empty()) rank_scattered(boards, indexes, piece, keep);
    }
}

void DropRanker::list(const TermTable& bare_table, BoardList boards, std::span<const PieceSet> pieces) {
    const auto own = std::pair(std::exchange(term_table_, &bare_table), std::exchange(other_, nullptr));
    rank(boards, pieces, kMaxDrops);
    std::tie(term_table_, other_) = own;
}

void DropRanker::rank_run(BoardList boards, int first, PieceSet pieces, int keep) {
    if (barred_ != nullptr) {
        kernel_barred_.clear();
        for (const Piece piece : pieces) {
            const std::uint64_t* const masks = &(*barred_)[index_of(piece)][first];
            kernel_barred_.insert(kernel_barred_.end(), masks, masks + boards.size());
        }
    }
    for (Candidate& candidate : call_kernel(boards, pieces, keep, facts_ != nullptr ? facts_ + first : nullptr))
        candidate.parent += first;
    for (std::size_t at = 0; const Piece piece : pieces) {
        std::copy_n(&kernel_best_[at], boards.size(), &best_[index_of(piece)][first]);
        std::transform(&kernel_legal_[at], &kernel_legal_[at] + boards.size(), &legal_[first], &legal_[first],
                       std::plus{});
        at += boards.size();
    }
}

void DropRanker::rank_scattered(BoardList boards, std::span<const std::uint16_t> indexes, Piece piece, int keep) {
    for (std::size_t i = 0; i < indexes.size(); ++i) gathered_[i] = boards[indexes[i]];
    if (barred_ != nullptr) {
        kernel_barred_.clear();
        for (const int index : indexes) kernel_barred_.push_back((*barred_)[index_of(piece)][index]);
    }
    if (facts_ != nullptr) {
        kernel_facts_.clear();
        for (const int index : indexes) kernel_facts_.push_back(facts_[index]);
    }
    for (Candidate& candidate : call_kernel({gathered_.data(), indexes.size()}, PieceSet::of(piece), keep,
                                            facts_ != nullptr ? kernel_facts_.data() : nullptr)) {
        candidate.parent = indexes[candidate.parent];
    }
    for (std::size_t i = 0; i < indexes.size(); ++i) {
        best_[index_of(piece)][indexes[i]] = kernel_best_[i];
        legal_[indexes[i]] += kernel_legal_[i];
    }
}

/// Returns the candidates that the call added.
std::span<Candidate> DropRanker::call_kernel(BoardList boards, PieceSet pieces, int keep, const Facts* facts) {
    const int kernel_keeps = other_ != nullptr ? kMaxDrops : keep;
    const std::size_t room = kept_count_ + boards.size() * pieces.size() * std::min(kernel_keeps, kMaxDrops);
    if (kept_.size() < room) kept_.resize(room);
    Candidate* const added = kept_.data() + kept_count_;
    const Ranking out{kernel_best_.data(), kernel_legal_.data(), added,
                      barred_ != nullptr ? kernel_barred_.data() : nullptr, facts};
    std::size_t count = kernels_.rank_drops(*term_table_, boards, pieces, kernel_keeps, out);
    if (other_ != nullptr) count = rank_again(boards, pieces, keep, {added, count});
    kept_count_ += count;
    return {added, count};
}

/// Adds the other scorer's part to every drop, and moves the best to the front. Returns how many those are.
std::size_t DropRanker::rank_again(BoardList boards, PieceSet pieces, int keep, std::span<Candidate> drops) {
    parents_.clear();
    moves_.clear();
    scores_.clear();
    for (const Candidate& drop : drops) {
        parents_.push_back(boards[drop.parent]);
        moves_.push_back(drop.move);
        scores_.push_back(drop.score);
    }
    other_->add_scores({parents_, moves_.data()}, buffers_, scores_.data());
    for (std::size_t i = 0; i < drops.size(); ++i) drops[i].score = scores_[i];

    std::size_t kept = 0;
    for (auto first = drops.begin(), end = first; first != drops.end(); first = end) {
        const Piece piece = first->move.piece();
        while (end != drops.end() && end->parent == first->parent && end->move.piece() == piece) ++end;
        const auto count = std::min<std::ptrdiff_t>(keep, end - first);
        std::ranges::partial_sort(first, first + std::max<std::ptrdiff_t>(count, 1), end, {},
                                  [](const Candidate& drop) { return std::pair(-drop.score, drop.move); });
        const int earlier_pieces = std::popcount(pieces.bits & (PieceSet::of(piece).bits - 1U));
        kernel_best_[earlier_pieces * boards.size() + first->parent] = first->score;
        for (const Candidate& drop : std::span(first, count)) drops[kept++] = drop;
    }
    return kept;
}

}  // namespace minolab
