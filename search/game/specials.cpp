#include "search/game/specials.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace minolab {
namespace {

/// A switch and a bomb leave this many rows at the top free, so that they do not kill outright.
constexpr int kSparedRows = 6;

Tile random_colour(Dice& dice) { return {static_cast<std::uint8_t>(1 + dice.below(Tile::kColours))}; }

/// An index, as likely as its weight.
template <std::size_t size>
int weighted(const std::array<int, size>& weights, Dice& dice) {
    int ticket = dice.below(std::accumulate(weights.begin(), weights.end(), 0));
    int index = 0;
    while (ticket >= weights[index]) ticket -= weights[index++];
    return index;
}

/// Row by row from the top, and left to right.
template <class Test>
std::vector<Cell> cells_where(const Tiles& tiles, Test test) {
    std::vector<Cell> cells;
    for (int y = tiles.height() - 1; y >= 0; --y) {
        for (int x = 0; x < tiles.width; ++x) {
            if (test(tiles.at({x, y}))) cells.push_back({x, y});
        }
    }
    return cells;
}

std::optional<Cell> place_to_plant(const Tiles& tiles, Dice& dice) {
    const std::vector<Cell> plain = cells_where(tiles, [](Tile tile) { return tile.is_colour(); });
    if (!plain.empty()) return plain[dice.below(static_cast<int>(plain.size()))];
    constexpr int kTries = 20;
    const Board board = tiles.board();
    for (int i = 0; i < kTries; ++i) {
        if (const int x = dice.below(tiles.width); board.columns[x] == 0) return Cell{x, 0};
    }
    return std::nullopt;
}

bool add_line(Tiles& tiles, Dice& dice) {
    Tiles::Row row{};
    for (int x = 0; x < tiles.width; ++x) row[x].value = dice.below(Tile::kColours + 1);
    row[dice.below(tiles.width)] = {};
    return tiles.push_up(row);
}

void clear_at_random(Tiles& tiles, Dice& dice) {
    constexpr int kDraws = 10;
    for (int i = 0; i < kDraws; ++i) tiles.at({dice.below(tiles.width), dice.below(tiles.height())}) = {};
}

void take_field(Tiles& tiles, Tiles other) {
    const int height = tiles.height();
    for (int excess = other.board().height() - std::max(height - kSparedRows, 0); excess > 0; --excess) {
        other.remove_row(0);
    }
    tiles = std::move(other);
    tiles.rows.resize(height);
}

void clear_specials(Tiles& tiles, Dice& dice) {
    for (const Cell cell : cells_where(tiles, [](Tile tile) { return tile.special().has_value(); })) {
        tiles.at(cell) = random_colour(dice);
    }
}

void pull_down(Tiles& tiles) {
    for (int x = 0; x < tiles.width; ++x) {
        for (int y = 0, rest = 0; y < tiles.height(); ++y) {
            if (!tiles.at({x, y}).is_empty()) std::swap(tiles.at({x, y}), tiles.at({x, rest++}));
        }
    }
}

void shake(Tiles& tiles, Dice& dice) {
    for (Tiles::Row& row : tiles.rows) {
        const int distance = weighted(std::array{11, 7, 3, 1}, dice);
        const int shift = dice.below(2) == 0 ? distance : -distance;
        const Tiles::Row before = std::exchange(row, {});
        for (int x = std::max(shift, 0); x < tiles.width + std::min(shift, 0); ++x) row[x] = before[x - shift];
    }
}

void explode(Tiles& tiles, Dice& dice) {
    constexpr Tile kBomb = Tile::of(Special::Bomb);
    std::vector<Tile> debris;
    for (const Cell bomb : cells_where(tiles, [&](Tile tile) { return tile == kBomb; })) {
        tiles.at(bomb) = {};
        for (int y = std::min(bomb.y + 1, tiles.height() - 1); y >= std::max(bomb.y - 1, 0); --y) {
            for (int x = std::max(bomb.x - 1, 0); x <= std::min(bomb.x + 1, tiles.width - 1); ++x) {
                if (Cell{x, y} == bomb) continue;
                Tile& neighbour = tiles.at({x, y});
                debris.push_back(neighbour == kBomb ? Tile{} : std::exchange(neighbour, {}));
            }
        }
    }
    const int rows = std::max(tiles.height() - kSparedRows, 1);
    for (const Tile tile : debris) tiles.at({dice.below(tiles.width), dice.below(rows)}) = tile;
}

}  // namespace

int lock_and_collect(Stock& stock, Move move, const SpecialRules& rules, Dice& dice) {
    stock.tiles.lock(move);
    const std::vector<Tiles::Row> cleared = stock.tiles.clear_full_rows();
    const int lines = static_cast<int>(cleared.size());
    for (const Tiles::Row& row : cleared) {
        for (const Tile tile : row) {
            const std::optional<Special> special = tile.special();
            for (int copy = 0; special && copy < lines && std::ssize(stock.queue) < rules.capacity; ++copy) {
                const int place = dice.below(static_cast<int>(stock.queue.size()) + 1);
                stock.queue.insert(stock.queue.begin() + place, *special);
            }
        }
    }

    stock.spare_lines += lines;
    const int due = stock.spare_lines / rules.lines_per_special * rules.specials_added;
    stock.spare_lines %= rules.lines_per_special;
    for (int i = 0; i < due; ++i) {
        const std::optional<Cell> cell = place_to_plant(stock.tiles, dice);
        if (!cell) break;
        stock.tiles.at(*cell) = Tile::of(static_cast<Special>(weighted(rules.odds, dice)));
    }
    // Specials planted on a bare floor can fill it.
    if (due > 0) stock.tiles.clear_full_rows();
    return lines;
}

bool apply_special(Special special, Tiles& target, Dice& dice, const Tiles* other) {
    switch (special) {
        case Special::AddLine: return add_line(target, dice);
        case Special::ClearLine: target.remove_row(0); break;
        case Special::Nuke: std::ranges::fill(target.rows, Tiles::Row{}); break;
        case Special::RandomClear: clear_at_random(target, dice); break;
        case Special::Switch: take_field(target, other != nullptr ? *other : target); break;
        case Special::ClearSpecials: clear_specials(target, dice); break;
        case Special::Gravity: pull_down(target); break;
        case Special::Quake: shake(target, dice); break;
        case Special::Bomb: explode(target, dice); break;
    }
    target.clear_full_rows();
    return true;
}

bool add_classic_rows(Tiles& target, int count, Dice& dice) {
    bool fits = true;
    for (int i = 0; i < count; ++i) {
        Tiles::Row row{};
        for (int x = 0; x < target.width; ++x) row[x] = random_colour(dice);
        row[dice.below(target.width)] = {};
        fits = target.push_up(row) && fits;
    }
    return fits;
}

}  // namespace minolab
