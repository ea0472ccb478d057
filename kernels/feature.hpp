// The catalogue of everything that a bot can measure.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "kernels/board.hpp"

namespace minolab {

enum class Feature : std::uint8_t {
    LandingHeight,
    ErodedCells,
    RowsCleared,
    RowTransitions,
    ColumnTransitions,
    Holes,
    WellSum,
    HoleDepth,
    RowsWithHoles,
    Diversity,
    AggregateHeight,
    MaxHeight,
    Bumpiness,
    HeightRange,
    FilledCells,
    CellHeights,
    RoofedCells,
    CeilingColumns,
    ShaftCells,
    ShaftSum,
    ColumnHeight,
    ColumnStep,
    Constant,
    // Kubisme's, which judge a board row by row. The first are itemised: a curve prices each item by an index of its
    // own.
    GappedRows,
    OneGapRows,
    NarrowGaps,
    ReachableHoles,
    UnreachableHoles,
    TSpinDouble,
    TClearDouble,
    TSingleLower,
    TSingleUpper,
    Headroom,
    PlayableRows,
    UnsealedRows,
    SealedRows,
    TetrisRows,
    NearPerfectClear,
    // Those of the heuristic bot, Moods and Dee's bot.
    PieceCleared,
    PieceNumber,
    PieceTop,
    PieceHeights,
    TouchingCells,
    WallCells,
    Shadows,
    Bubbles,
    Cliffs,
    WellBlocked,
    ShaftSquares,
    ColumnFlips,
    HoleCover,
    DeepWells,
    // Those of mino. The first two are itemised.
    ColumnShapes,
    FlushDrops,
    SkewMisfits,
    EdgeHeights,
    // Those of mino-modern, which sees a board as it will be once a T has spun into its slot.
    DoubleSlot,
    TripleSlot,
    SlotLacks,
    SecondSlot,
    SecondLacks,
    TuckHoles,
    BuriedHoles,
    BuriedRows,
    BuriedCover,
    DigCover,
    WellRows,
    WellPlace,
    Roughness,
    Steepness,
    CutTransitions,
    // The facts: what only the rules know. The caller works them out, and kernels weigh them like any other feature.
    Attack,
    Points,
    TSpin,
    PerfectClear,
    ISoon,
    ClearRun,
    TetrisStreak,
    Combo,
    BackToBack,
    Skips,
    PendingRows,
    TotalPoints,
    SolidRows,
};

inline constexpr int kFeatureCount = static_cast<int>(Feature::SolidRows) + 1;

/// The features of scalar_features.cpp, which have no vector form, are numbered after those above.
constexpr bool is_scalar_only(Feature feature) { return static_cast<int>(feature) >= kFeatureCount; }
constexpr bool is_fact(Feature feature) { return feature >= Feature::Attack && !is_scalar_only(feature); }
constexpr bool is_row_feature(Feature feature) {
    return feature >= Feature::GappedRows && feature <= Feature::NearPerfectClear;
}
constexpr bool is_slot_feature(Feature feature) {
    return feature >= Feature::DoubleSlot && feature <= Feature::CutTransitions;
}
/// The common features are copied into the kernels that use them. The others are compiled once, apart.
constexpr bool is_common(Feature feature) { return feature <= Feature::Constant || is_fact(feature); }
constexpr bool is_itemised(Feature feature) {
    return (feature >= Feature::GappedRows && feature <= Feature::TSingleUpper) || feature == Feature::ColumnShapes ||
           feature == Feature::FlushDrops;
}
/// Row features count down from the top of the field, which solid rows bring nearer.
constexpr bool needs_facts(Feature feature) { return is_fact(feature) || is_row_feature(feature); }

/// The facts of one move, and of the game as that move leaves it.
class Facts {
public:
    static constexpr int kCount = kFeatureCount - static_cast<int>(Feature::Attack);
    static constexpr int place_of(Feature fact) { return static_cast<int>(fact) - static_cast<int>(Feature::Attack); }

    constexpr std::int16_t& operator[](Feature fact) { return values_[place_of(fact)]; }
    constexpr std::int16_t operator[](Feature fact) const { return values_[place_of(fact)]; }

private:
    std::array<std::int16_t, kCount> values_{};
};

/// Kernels see a larger count of attack, points, combo or skips as this.
inline constexpr int kLargestFact = 100;
/// The same for the points of a whole game.
inline constexpr int kLargestTotal = 10'000;

/// What a feature describes. A search sums move features along its path, and takes the others at the leaf.
enum class Subject : std::uint8_t { Move, Board, EachColumn, EachStep, Counter };

struct FeatureInfo {
    Feature feature;
    std::string_view name;
    Subject subject;
    /// No value is negative or above this, which rules out overflow when a bot is loaded.
    int (*bound)(int width, int height);
    std::string_view definition;
    /// Kernels count in whole steps: this many make one unit of the feature.
    int steps_per_unit = 1;

    /// How many values the feature has on one board.
    constexpr int values(int width) const {
        if (subject == Subject::EachColumn) return width;
        return subject == Subject::EachStep ? width - 1 : 1;
    }
};

/// In the order of `Feature`.
std::span<const FeatureInfo> feature_catalogue();

const FeatureInfo& info_of(Feature feature);

/// A feature, and for those with a value in each column, which one.
struct Probe {
    Feature feature = Feature::Constant;
    int column = 0;
    constexpr bool operator==(const Probe&) const = default;
};

}  // namespace minolab
