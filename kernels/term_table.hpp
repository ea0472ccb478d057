// A list of terms on one field, laid out the way the kernels read it.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/term.hpp"

namespace minolab {

/// What a drop that clears nothing changes, found from the touched columns alone. The plain terms on the common
/// features are all linear in these. They are weighed two at a time, each even one with the next.
enum class Change : std::uint8_t {
    Base,      ///< The row of the bottom of the piece's picture.
    Gaps,      ///< Columns with empty cells directly under the piece.
    GapCells,  ///< Those cells, down to the old surface.
    Contacts,  ///< Filled cells and walls directly beside the piece.
    WellSum,
    /// Most clears take the lowest row alone. Everything else then only moves down, so that is a change too. Its weight
    /// is the shape's own.
    FloorClear,
    // The rarer ones, which a single test skips.
    HoleDepth,
    RowsWithHoles,
    Diversity,
    Bumpiness,
    MaxHeight,
    CeilingColumns,
};
inline constexpr int kChangeCount = static_cast<int>(Change::CeilingColumns) + 1;

/// The changes that a term table weighs.
struct ChangeSet {
    unsigned bits = 0;

    /// Whether it has any of those from `first` to `last`.
    constexpr bool has_any(Change first, Change last) const {
        return (bits & ((2U << static_cast<unsigned>(last)) - (1U << static_cast<unsigned>(first)))) != 0;
    }
    constexpr bool has(Change change) const { return has_any(change, change); }
};

/// Two weights, also split into 16-bit halves, since 16-bit lanes multiply and add such a pair in one instruction.
struct WeightPair {
    Score first = 0;
    Score second = 0;
    std::int32_t low_halves = 0;   ///< The first weight's in bits 0 to 15, the second's above.
    std::int32_t high_halves = 0;  ///< weight = signed low half + 65536 * high half

    static constexpr WeightPair of(Score first, Score second) {
        const auto pack = [](std::int64_t low, std::int64_t high) {
            return static_cast<std::int32_t>((low & 0xFFFF) | (high & 0xFFFF) << 16);
        };
        const auto high = [](Score weight) { return (std::int64_t{weight} + 0x8000) >> 16; };
        return {first, second, pack(first, second), pack(high(first), high(second))};
    }
};

/// Those of the changes from Base to FloorClear.
using UsualWeights = std::array<WeightPair, 3>;

/// A piece has 58 drops on the widest field; the rest is room to load a whole vector.
inline constexpr int kMaxDrops = 64;

/// Drops in generation order. The entries after the last are 0.
struct DropList {
    int count = 0;
    std::array<std::int16_t, kMaxDrops> moves{};    ///< Move::code
    std::array<std::int16_t, kMaxDrops> nibbles{};  ///< Shape::nibbles
};

/// Holds views: the terms, and whatever they point to, must outlive it.
class TermTable {
public:
    /// Reorders `terms`, and fills in their short curves.
    TermTable(Field field, std::span<Term> terms, Moment moment = Moment::AfterClear);

    const Field& field() const { return field_; }
    Moment moment() const { return moment_; }
    /// Every drop of the piece, with y = 0.
    const DropList& drops(Piece piece) const { return drops_[index_of(piece)]; }

    std::span<const Term> all_terms() const { return all_terms_; }
    /// The terms that need facts, and those of them that are summed along a path. Other lists hold none.
    std::span<const Term> fact_terms() const { return all_terms_.subspan(terms_.size()); }
    std::span<const Term> fact_move_terms() const { return fact_move_terms_; }

    std::span<const Term> terms() const { return terms_; }
    /// The terms that are summed along a path: those that weigh, or are multiplied by, a feature of the move.
    std::span<const Term> move_terms() const { return move_terms_; }
    /// The board terms that the changes keep up to date. A parent is scored by them once.
    std::span<const Term> tracked_terms() const { return tracked_terms_; }
    /// The board terms that need only the steps between columns. Among many parents, those that a drop touches do.
    std::span<const Term> surface_terms() const { return surface_terms_; }
    /// The terms that neither of those covers. They are measured on every child.
    std::span<const Term> untracked_terms() const { return untracked_terms_; }
    /// Those, and the fact terms that can score for a move that clears nothing.
    std::span<const Term> untracked_and_fact_terms() const { return untracked_and_fact_terms_; }

    /// Whether the changes cover every term that needs no facts.
    bool has_only_changes() const { return surface_terms_.empty() && untracked_terms_.empty(); }

    ChangeSet changes() const { return changes_; }
    bool uses(Change change) const { return changes_.has(change); }
    /// The weights of an even change and the next.
    const WeightPair& weights_from(Change change) const { return change_weights_[static_cast<int>(change) / 2]; }
    UsualWeights usual_weights(int shape) const {
        return {change_weights_[0], change_weights_[1], shape_weights_[shape]};
    }
    /// What a shape adds to the score wherever it drops.
    Score shape_score(int shape) const { return shape_scores_[shape]; }

private:
    void weigh_changes(std::span<const Term> covered);
    void weigh_floor_clears(std::span<const Term> covered);
    void list_drops();

    Field field_;
    Moment moment_;
    std::span<const Term> all_terms_;
    std::span<const Term> fact_move_terms_;
    std::span<const Term> terms_;
    std::span<const Term> move_terms_;
    std::span<const Term> tracked_terms_;
    std::span<const Term> surface_terms_;
    std::span<const Term> untracked_terms_;
    std::span<const Term> untracked_and_fact_terms_;
    ChangeSet changes_;
    std::array<WeightPair, kChangeCount / 2> change_weights_{};
    std::array<WeightPair, kShapeCount> shape_weights_{};
    std::array<Score, kShapeCount> shape_scores_{};
    std::array<DropList, kPieceCount> drops_{};
};

bool is_move_term(const Term& term);

/// Whether a plain term on it is kept up to date from the columns that a drop touches.
bool is_tracked(Feature feature);

/// Whether the term weighs, is multiplied by or has a condition on a feature that passes the test.
bool mentions(const Term& term, bool (*test)(Feature));

}  // namespace minolab
