// The part of a SceneReader that tells a ghost from the stack.
#include "experiments/live/vision/scene.hpp"

namespace minolab::vision {
namespace {

/// Where the piece could be at rest if some of the other cells, straight below it, were its ghost. The lowest first.
std::vector<Move> ghostly_places(Move piece, const Board& others) {
    std::vector<Move> places;
    const int top = fallen(piece, others).y();
    for (int y = std::max(top - 4, 0); y < top; ++y) {
        const Move ghost = at_row(piece, y);
        const Board place = set_of(ghost) - set_of(piece);
        if (!is_empty(place & others) && fallen(piece, others - place) == ghost) places.push_back(ghost);
    }
    return places;
}

}  // namespace

int SceneReader::spread_of(const Board& cells) const {
    const std::vector<Cell> list = list_of(cells);
    int most = 0;
    for (const Cell cell : list) most = std::max(most, distance(looks_.at(cell).mean, looks_.at(list[0]).mean));
    return most;
}

bool SceneReader::is_hollow(const Split& split, Cell cell) const {
    int least = UINT8_MAX;
    for (const Cell empty : list_of(empty_in(split)))
        least = std::min(least, looks_.at(empty).beyond(looks_.at(cell).centre));
    return 3 * least < contrast(split, cell) && contrast(split, cell) > 40;
}

bool SceneReader::is_paler(const Split& split, Cell cell, Cell other) const {
    return 5 * looks_.unlikeness(cell, empty_in(split)) < 3 * looks_.unlikeness(other, empty_in(split));
}

/// A ghost is the piece's shape, straight below it and at rest, and looks like neither the piece nor the stack.
Move SceneReader::ghost_of(const Split& split, Move piece, const Board& others) const {
    const Cell own = piece.cells()[1];
    const int most = tolerance(split, own);
    for (const Move ghost : ghostly_places(piece, others)) {
        const Board place = set_of(ghost) - set_of(piece);
        const Board shown = place & others;
        const std::vector<Cell> cells = list_of(shown);
        const int spread = spread_of(shown);
        const auto is_ghostly = [&](Cell cell) {
            const bool is_unlike_piece = looks_.unlikeness(cell, set_of(piece)) > most ||
                                         looks_.distance_to(looks_.at(cell), set_of(piece)) > 2 * most;
            // An outline or a pale ghost may show in only some of its cells.
            const bool is_slight =
                (is_hollow(split, cell) && !is_hollow(split, own)) || contrast(split, cell) < 3 * split.noise;
            const bool is_whole = shown == place && spread <= tolerance(split, cell);
            const int from_stack = std::max(looks_.unlikeness(cell, others - place),
                                            looks_.distance_to(looks_.at(cell), others - place) / 2);
            return is_unlike_piece && (is_whole || (is_slight && (shown == place || is_paler(split, cell, own)))) &&
                   from_stack > (is_slight ? 0 : spread) + 4;
        };
        const auto is_faint = [&](Cell cell) {
            if (!is_paler(split, cell, own)) return false;
            const std::vector<Cell> rest = list_of(others - place);
            const auto bolder = std::ranges::count_if(rest, [&](Cell other) { return is_paler(split, cell, other); });
            return 10 * bolder >= 9 * std::ssize(rest);
        };
        if (std::ranges::all_of(cells, is_ghostly) ||
            (count_of(shown) >= std::min(count_of(place), 3) && std::ranges::all_of(cells, is_faint)))
            return ghost;
    }
    return {};
}

/// Whether the stack is one row, whose only gap is a ghost no paler than the rest: the field's floor, and no blocks.
bool SceneReader::is_only_a_floor(const Split& split, const Scene& scene) const {
    if (!scene.ghost.exists() || scene.stack.height() != 1) return false;
    const Board gap = row_of(split.filled, 0) - scene.stack;
    if ((scene.stack | gap).full_rows(looks_.grid().columns) == 0) return false;
    const std::vector<Cell> row = list_of(scene.stack);
    return std::ranges::any_of(list_of(gap), [&](Cell cell) {
        return 2 * std::ranges::count_if(row, [&](Cell other) { return is_paler(split, cell, other); }) <
               std::ssize(row);
    });
}

/// The ghost of a piece that is out of sight, or partly so.
void SceneReader::take_lone_ghost(const Split& split, Scene& scene) const {
    std::vector<int> contrasts;
    for (const Cell cell : list_of(scene.stack | scene.clipped)) contrasts.push_back(contrast(split, cell));
    std::ranges::sort(contrasts);
    const Board stack = scene.stack;
    for (const Move ghost : pieces_on_top(stack)) {
        const Board others = stack - set_of(ghost);
        const Cell first = ghost.cells()[0];
        if (others.drop(ghost.shape_index(), ghost.x()) != ghost ||
            !is_empty(set_of(ghost) - block_at(split, first, stack)))
            continue;
        if (looks_.unlikeness(first, others | scene.clipped) <= tolerance(split, first)) continue;
        const auto is_above = [&](Cell cell) { return set_of(ghost).columns[cell.x] != 0; };
        const bool is_faint = 2 * contrast(split, first) < contrasts[3 * contrasts.size() / 4];
        if (is_hollow(split, first) && !is_empty(others | scene.clipped)) {
            scene.ghost = ghost;
        } else if (is_empty(scene.clipped) ? is_faint : std::ranges::all_of(list_of(scene.clipped), is_above)) {
            scene.doubt = "the falling piece is out of sight, and the top of the stack may be its ghost";
        }
    }
}

/// Whether the stack has cells under the piece that may be parts of its ghost: hollow where the piece is solid, or
/// faint and like no other.
bool SceneReader::has_odd_cells(const Split& split, const Scene& scene) const {
    const Move rest = fallen(scene.piece, scene.stack);
    const Board piece = set_of(scene.piece);
    Board under;
    for (int y = std::max(rest.y() - 4, 0); y < rest.y(); ++y) under = under | (set_of(at_row(rest, y)) & scene.stack);
    const Cell own = scene.piece.cells()[1];
    return std::ranges::any_of(list_of(under), [&](Cell cell) {
        if (scene.stack.columns[cell.x] >> (cell.y + 1) != 0) return false;
        if (looks_.unlikeness(cell, (scene.stack - under) | piece) <= tolerance(split, cell) / 2) return false;
        if (!is_hollow(split, cell)) return split.noise > 4 && 3 * contrast(split, cell) < contrast(split, own);
        // Among hollow blocks, an outline is known by the piece's own colour.
        const Look& look = looks_.at(cell);
        const Look& block = looks_.at(own);
        return !is_hollow(split, own) ||
               std::max(block.beyond(look.low), block.beyond(look.high)) <= tolerance(split, own);
    });
}

/// Whether its own shape lies straight under it, drawn evenly but otherwise. An outline can look much like a hollow
/// block, and a grey ghost like garbage.
bool SceneReader::lies_on_twin(Move piece, const Board& others) const {
    return std::ranges::any_of(ghostly_places(piece, others), [&](Move ghost) {
        const Board twin = set_of(ghost) - set_of(piece);
        if (count_of(twin) < 2 || !is_empty(twin - others)) return false;
        const Cell first = list_of(twin).front();
        const int apart = looks_.unlikeness(first, set_of(piece));
        if (apart < 48 && apart > 4 + 2 * std::max(spread_of(twin), spread_of(set_of(piece)))) return true;
        const Board alike = looks_.reached_from(twin, 24) & others;
        return apart > 24 && count_of(twin) == 4 && spread_of(twin) < 24 && saturation(looks_.at(first).mean) < 32 &&
               (alike == twin || 2 * count_of(alike) < count_of(others));
    });
}

}  // namespace minolab::vision
