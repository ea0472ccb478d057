// The catalogue of everything that a bot can measure.
#pragma once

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
};

/// What a feature describes. A search sums move features along its path, and takes the others at the leaf.
enum class Subject : std::uint8_t { Move, Board, EachColumn, EachStep };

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
