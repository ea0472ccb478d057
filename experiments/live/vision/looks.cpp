#include "experiments/live/vision/looks.hpp"

#include <cstring>

namespace minolab::vision {
namespace {

/// A cell is sampled at 6 by 6 points, which keep a sixth of it clear of each edge.
constexpr int kSide = 6;
constexpr int kFifth = 8;
constexpr double sample_at(int i) { return 0.1 + 0.8 * (i + 0.5) / kSide; }

/// Smaller differences are not taken for blocks, however even the background is.
constexpr int kLeastGap = 10;
/// No background is more uneven from cell to cell, nor over the whole field.
constexpr int kMostNoise = 46;
constexpr int kMostDrift = 90;

using RowOfPixels = std::array<std::uint8_t, sizeof(Pixel) * kMaxWidth>;

/// Keeps the least values that each byte has had, in order.
void keep_least(std::array<RowOfPixels, kFifth>& least, RowOfPixels values) {
    for (RowOfPixels& kept : least) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            const std::uint8_t a = kept[i];
            const std::uint8_t b = values[i];
            kept[i] = a < b ? a : b;
            values[i] = a < b ? b : a;
        }
    }
}

void sample_row(const Picture& picture, const Grid& grid, int row, Look* looks) {
    std::array<RowOfPixels, kFifth> lows{};
    for (RowOfPixels& kept : lows) kept.fill(UINT8_MAX);
    std::array<RowOfPixels, kFifth> inverted_highs = lows;
    std::array<std::uint16_t, sizeof(RowOfPixels)> sums{};
    std::array<std::array<int, kMaxWidth>, kSide> across{};
    for (int i = 0; i < kSide; ++i) {
        for (int x = 0; x < grid.columns; ++x) across[i][x] = picture.column_near(grid.x(x + sample_at(i)));
    }
    for (int sample = 0; sample < kSide * kSide; ++sample) {
        RowOfPixels values{};
        const Pixel* const line = picture.row_near(grid.y(row + sample_at(sample / kSide)));
        for (int x = 0; x < grid.columns; ++x)
            std::memcpy(&values[sizeof(Pixel) * x], &line[across[sample % kSide][x]], sizeof(Pixel));
        keep_least(lows, values);
        for (std::size_t i = 0; i < values.size(); ++i) sums[i] += values[i];
        for (std::uint8_t& value : values) value = ~value;
        keep_least(inverted_highs, values);
    }
    for (int x = 0; x < grid.columns; ++x) {
        for (int channel = 0; channel < kChannels; ++channel) {
            looks[x].low[channel] = lows.back()[sizeof(Pixel) * x + channel];
            looks[x].mean[channel] = sums[sizeof(Pixel) * x + channel] / (kSide * kSide);
            looks[x].high[channel] = ~inverted_highs.back()[sizeof(Pixel) * x + channel];
        }
        looks[x].centre = picture.near(grid.x(x + 0.5), grid.y(row + 0.5));
    }
}

/// Prim's walk: it takes look after look, always the one that is nearest to any already taken.
class Walk {
public:
    explicit Walk(const std::vector<Look>& looks) : steps_(looks.size(), UINT8_MAX), taken_(looks.size(), 0) {
        for (int channel = 0; channel < kChannels; ++channel) {
            for (const Look& look : looks) {
                levels_[channel].push_back(look.low[channel]);
                levels_[kChannels + channel].push_back(look.high[channel]);
            }
        }
    }

    void take(int index) {
        taken_[index] = UINT8_MAX;
        apart_ = taken_;
        std::uint8_t* const apart = apart_.data();
        const std::size_t count = apart_.size();
        for (const std::vector<std::uint8_t>& levels : levels_) {
            const std::uint8_t* const others = levels.data();
            const std::uint8_t own = others[index];
            for (std::size_t i = 0; i < count; ++i)
                apart[i] = std::max<std::uint8_t>(apart[i], std::max(own, others[i]) - std::min(own, others[i]));
        }
        std::uint8_t* const steps = steps_.data();
        for (std::size_t i = 0; i < count; ++i) steps[i] = std::min(steps[i], apart[i]);
        steps[index] = UINT8_MAX;
    }

    /// The most that a byte holds, once all are taken.
    int next_step() const {
        std::uint8_t least = UINT8_MAX;
        for (const std::uint8_t step : steps_) least = std::min(least, step);
        return least;
    }
    int index_with(int step) const { return static_cast<int>(std::ranges::find(steps_, step) - steps_.begin()); }

private:
    std::array<std::vector<std::uint8_t>, 2 * kChannels> levels_;
    std::vector<std::uint8_t> steps_;
    std::vector<std::uint8_t> taken_;
    std::vector<std::uint8_t> apart_;
};

}  // namespace

Looks::Looks(const Picture& picture, const Grid& grid) : grid_(grid), looks_(grid.columns * grid.rows) {
    for (int row = 0; row < grid.rows; ++row) sample_row(picture, grid, row, &looks_[row * grid.columns]);
}

Board Looks::all() const {
    Board cells;
    std::fill_n(cells.columns.begin(), grid_.columns, (Column{1} << grid_.rows) - 1);
    return cells;
}

std::vector<Split> Looks::splits() const {
    // The most usual look of the top rows is the background's, even with a piece or a ceiling among them.
    const int count = static_cast<int>(looks_.size());
    const int first = std::max(count - 4 * grid_.columns, 0);
    std::pair<int, int> usual{INT32_MAX, 0};
    for (int i = first; i < count; i += 3) {
        int sum = 0;
        for (int other = first; other < count; ++other) sum += distance(looks_[i], looks_[other]);
        usual = std::min(usual, {sum, i});
    }

    std::vector<Split> splits;
    Split split{all()};
    Walk walk(looks_);
    for (int index = usual.second, in_sky = 0, drift = 0;;) {
        walk.take(index);
        split.filled.columns[index % grid_.columns] ^= Column{1} << index / grid_.columns;
        split.gap = walk.next_step();
        split.is_clear = split.gap >= 7 * split.noise / 4 + 2 && split.noise <= kMostNoise && drift <= kMostDrift;
        in_sky += index >= first ? 1 : 0;
        if (3 * in_sky >= count - first && split.gap >= std::max(kLeastGap, 9 * split.noise / 8 + 2))
            splits.push_back(split);
        if (split.gap > 4 * kMostNoise / 3) return splits;
        split.noise = std::max(split.noise, split.gap);
        index = walk.index_with(split.gap);
        drift = std::max(drift, distance(looks_[index].mean, looks_[usual.second].mean));
        if (drift > 3 * kMostDrift / 2) return splits;
    }
}

template <class Measure>
int Looks::least_among(const Board& cells, Measure measure) const {
    int least = UINT8_MAX;
    for (int x = 0; x < grid_.columns; ++x) {
        for (Column rest = cells.columns[x]; rest != 0; rest &= rest - 1)
            least = std::min(least, measure(at({x, std::countr_zero(rest)})));
    }
    return least;
}

int Looks::distance_to(const Look& look, const Board& cells) const {
    return least_among(cells, [&](const Look& other) { return distance(look, other); });
}

int Looks::unlikeness(Cell cell, const Board& cells) const {
    return least_among(cells, [mean = at(cell).mean](const Look& other) { return distance(mean, other.mean); });
}

Board Looks::reached_from(Board cells, int step) const {
    Walk walk(looks_);
    for (const Cell cell : list_of(cells)) walk.take(cell.y * grid_.columns + cell.x);
    for (int next = 0; (next = walk.next_step()) < std::min(step, +UINT8_MAX);) {
        const int index = walk.index_with(next);
        walk.take(index);
        cells.fill(index % grid_.columns, index / grid_.columns);
    }
    return cells;
}

}  // namespace minolab::vision
