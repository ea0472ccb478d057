#include "search/moves/placement_ranker.hpp"

#include <algorithm>

namespace minolab {
namespace {

/// Boards share a reach table if they have as many solid rows, and their pieces spawn alike. Within one search they
/// nearly always do.
template <class Visit>
void for_each_reach_table(std::span<std::uint16_t> indexes, std::span<const Counters> counters, Visit visit) {
    const auto key = [&](int i) { return counters[i].solid_rows * kStateCount + counters[i].orientation(); };
    for (auto first = indexes.begin(); first != indexes.end();) {
        const auto others =
            std::partition(first, indexes.end(), [&, wanted = key(*first)](int i) { return key(i) == wanted; });
        visit(std::span(first, others));
        first = others;
    }
}

}  // namespace

void PlacementRanker::rank(BoardList boards, std::span<const PieceSet> pieces, std::span<const Counters> counters,
                           int ply, int keep) {
    const LandingQuery query = context_.query_at(ply);
    kept_.clear();
    quiet_facts_.clear();
    if (!context_.term_table.fact_terms().empty()) {
        for (const Counters& before : counters) quiet_facts_.push_back(scorer_.after(before, {}).facts);
    }
    PerPiece<std::uint16_t> indexes;
    std::array<std::size_t, kPieceCount> counts{};
    for (std::size_t i = 0; i < boards.size(); ++i) {
        // A solid row that pushes the stack out of the field has ended the game.
        const bool is_alive = counters[i].solid_rows == 0 ||
                              boards[i]->used_rows() >> std::max(context_.rules.height_left(counters[i]), 0) == 0;
        for (const Piece piece : pieces[i]) {
            const int kind = index_of(piece);
            tallies_[kind][i] = {};
            barred_[kind][i] = (std::uint64_t{1} << context_.term_table.drops(piece).count) - 1;
            indexes[kind][counts[kind]] = static_cast<std::uint16_t>(i);
            counts[kind] += is_alive ? 1 : 0;
        }
    }
    for (const Piece piece : PieceSet::all()) {
        const std::span wanted(indexes[index_of(piece)].data(), counts[index_of(piece)]);
        for_each_reach_table(wanted, counters, [&](std::span<const std::uint16_t> alike) {
            land(boards, counters, alike, piece, query, keep);
        });
    }
    if (query.implied != Implied::None) rank_implied(boards, pieces, keep);
}

const BarredDrops* PlacementRanker::bar_drops(BoardList boards, std::span<const PieceSet> pieces,
                                              std::span<const Counters> counters) {
    PerBoard<std::uint16_t> tall;
    std::size_t tall_count = 0;
    PieceSet wanted;
    const auto rises_above = [&](std::size_t i, int height) {
        return height < counters[i].solid_rows || boards[i]->used_rows() >> (height - counters[i].solid_rows) != 0;
    };
    int lowest = kMaxHeight;
    for (const Piece piece : PieceSet::all()) lowest = std::min(lowest, context_.carefree_height(piece));
    for (std::size_t i = 0; i < boards.size(); ++i) {
        if (rises_above(i, lowest)) tall[tall_count++] = static_cast<std::uint16_t>(i);
        wanted.bits |= pieces[i].bits;
    }
    if (tall_count == 0) return nullptr;

    for (const Piece piece : wanted) {
        PerBoard<std::uint64_t>& barred = barred_[index_of(piece)];
        std::fill_n(barred.begin(), boards.size(), 0);
        PerBoard<std::uint16_t> indexes;
        auto* end = indexes.begin();
        for (const std::uint16_t i : std::span(tall.data(), tall_count)) {
            if (!pieces[i].contains(piece) || !rises_above(i, context_.carefree_height(piece))) continue;
            barred[i] = (std::uint64_t{1} << context_.term_table.drops(piece).count) - 1;
            if (boards[i]->height() <= context_.rules.height_left(counters[i])) *end++ = i;
        }
        for_each_reach_table({indexes.begin(), end}, counters, [&](std::span<const std::uint16_t> alike) {
            land(boards, counters, alike, piece, {true, Implied::Drops}, 0);
        });
    }
    return &barred_;
}

/// Scores the placements that the flood fill lists, and notes which drops it leaves to the drop kernel.
void PlacementRanker::land(BoardList boards, std::span<const Counters> counters, std::span<const std::uint16_t> indexes,
                           Piece piece, LandingQuery query, int keep) {
    for (std::size_t i = 0; i < indexes.size(); ++i) gathered_[i] = boards[indexes[i]];
    const ReachTable& reach_table =
        context_.reach_table(piece, counters[indexes[0]].solid_rows, counters[indexes[0]].orientation());
    const std::span<const Landing> listed = landings_.find(
        context_.kernels, reach_table, {gathered_.data(), indexes.size()}, query, gathered_barred_.data());
    for (std::size_t i = 0; i < indexes.size(); ++i) barred_[index_of(piece)][indexes[i]] = gathered_barred_[i];

    for (const Landing& landing : listed) {
        const int board = indexes[landing.parent];
        if (quiet_facts_.empty()) {
            scorer_.add(*boards[board], landing.move, Facts{});
        } else if (landing.rows == 0 && landing.spin == Spin::None) {
            scorer_.add(*boards[board], landing.move, quiet_facts_[board]);
        } else {
            const Outcome outcome = outcome_of(*boards[board], landing.move, landing.spin, landing.rows);
            scorer_.add(*boards[board], landing.move, scorer_.after(counters[board], outcome).facts);
        }
    }
    const std::span<const Score> scores = scorer_.score_in_full();
    for (std::size_t i = 0; Landing landing : listed) {
        landing.parent = indexes[landing.parent];
        Tally& tally = tallies_[index_of(piece)][landing.parent];
        tally.best = std::max(tally.best, scores[i]);
        ++tally.legal;
        if (keep > 0) keep_one(scores[i], landing, piece);
        ++i;
    }
}

void PlacementRanker::rank_implied(BoardList boards, std::span<const PieceSet> pieces, int keep) {
    std::span<const Score> of_facts;
    if (!quiet_facts_.empty() && !context_.mixes_facts()) {
        for (std::size_t i = 0; i < boards.size(); ++i) scorer_.add(*boards[i], {}, quiet_facts_[i]);
        of_facts = scorer_.score(context_.term_table.fact_terms());
    }
    const auto whole = [&](Score score, std::size_t board) {
        return of_facts.empty() ? score : score + of_facts[board];
    };

    drops_.rank(boards, pieces, keep, &barred_, context_.mixes_facts() ? quiet_facts_.data() : nullptr);
    for (std::size_t i = 0; i < boards.size(); ++i) {
        for (const Piece piece : pieces[i]) {
            const Score best = drops_.best(static_cast<int>(i), piece);
            if (best == kIllegal) continue;
            Tally& tally = tallies_[index_of(piece)][i];
            tally.best = std::max(tally.best, whole(best, i));
            tally.legal += context_.term_table.drops(piece).count;
            for (std::uint64_t barred = barred_[index_of(piece)][i]; barred != 0; barred &= barred - 1) --tally.legal;
        }
    }
    for (const Candidate& drop : drops_.kept()) {
        keep_one(whole(drop.score, drop.parent), {drop.move, Spin::None, true, drop.parent}, drop.move.piece());
    }
}

void PlacementRanker::keep_one(Score score, Landing landing, Piece piece) {
    int& last = tallies_[index_of(piece)][landing.parent].last_kept;
    kept_.push_back({score, landing, last});
    last = static_cast<int>(kept_.size()) - 1;
}

}  // namespace minolab
