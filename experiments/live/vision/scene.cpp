#include "experiments/live/vision/scene.hpp"

namespace minolab::vision {
namespace {

/// The rows from the floor up to the first empty one.
int grounded_rows(const Board& cells) { return std::countr_one(cells.used_rows()); }

bool can_fall(Move piece, const Board& stack) { return fallen(piece, stack) != piece; }

/// The sides that it shares with the stack. With many, cells of the stack's colour are an overhang, and no piece.
int contacts_of(Move piece, const Board& stack) {
    return std::ranges::count_if(piece.cells(),
                                 [&](Cell cell) { return cell.x == 0 || stack.filled(cell.x - 1, cell.y); }) +
           std::ranges::count_if(piece.cells(),
                                 [&](Cell cell) { return cell.x + 1 < kMaxWidth && stack.filled(cell.x + 1, cell.y); });
}

}  // namespace

SceneReader::SceneReader(const Picture& picture, const Grid& grid)
    : picture_(picture), looks_(picture, grid), splits_(looks_.splits()) {
    for (Split& split : splits_) {
        if (split.is_clear) leave_out_cursor(split);
    }
}

Pixel SceneReader::background_of(const Split& split) const { return looks_.at(list_of(empty_in(split)).front()).mean; }

/// A terminal's cursor fills half a cell, and looks like no other.
void SceneReader::leave_out_cursor(Split& split) const {
    const Board empty = empty_in(split);
    const Pixel background = background_of(split);
    for (const Cell cell : list_of(split.filled)) {
        if (looks_.at(cell).beyond(background) > split.noise) continue;
        Board others = split.filled;
        others.columns[cell.x] ^= Column{1} << cell.y;
        if (looks_.distance_to(looks_.at(cell), others) < 40) continue;
        const Grid& grid = looks_.grid();
        const Looks halves(picture_, {grid.x(cell.x), grid.y(cell.y), grid.cell_width / 2, grid.cell_height, 2, 1});
        if (looks_.distance_to(halves.at({1, 0}), empty) > split.noise) continue;
        split.filled = others;
        split.cursor.fill(cell.x, cell.y);
        return;
    }
}

int SceneReader::contrast(const Split& split, Cell cell) const {
    return looks_.distance_to(looks_.at(cell), empty_in(split));
}

/// How far apart two cells of one piece may look. Compression blurs each into its neighbours.
int SceneReader::tolerance(const Split& split, Cell cell) const {
    return 8 + split.noise / 2 + contrast(split, cell) / 7;
}

/// Those of the cells that look like this one and are joined to it.
Board SceneReader::block_at(const Split& split, Cell cell, const Board& cells) const {
    const int most = tolerance(split, cell);
    Board alike;
    for (const Cell other : list_of(cells)) {
        if (distance(looks_.at(cell).mean, looks_.at(other).mean) <= most) alike.fill(other.x, other.y);
    }
    return joined_to(cell, alike);
}

/// A piece that falls smoothly is mostly between two rows, and shows in both. A shifted grid sees it whole.
Move SceneReader::piece_in(const Split& split, const Board& cells) const {
    if (const Move piece = piece_of(cells); piece.exists() || count_of(cells) < 4 || count_of(cells) > 8) return piece;
    const int lowest = std::countr_zero(cells.used_rows());
    for (const double shift : {0.5, 0.25, 0.75}) {
        Grid grid = looks_.grid();
        grid.floor = grid.y(lowest + shift);
        grid.rows = cells.height() - lowest;
        const Looks shifted(picture_, grid);
        Board seen;
        for (const Cell cell : list_of(cells)) {
            if (cells.filled(cell.x, cell.y + 1) &&
                2 * looks_.distance_to(shifted.at({cell.x, cell.y - lowest}), empty_in(split)) >
                    split.noise + split.gap)
                seen.fill(cell.x, cell.y);
        }
        const Move piece = piece_of(seen);
        if (piece.exists() && (seen | set_of(at_row(piece, piece.y() + 1))) == cells)
            return at_row(piece, piece.y() + 1);
    }
    return {};
}

/// Returns false if the cells above the stack are no piece.
bool SceneReader::take_piece_above(const Split& split, const Board& airborne, Scene& scene) const {
    scene.piece = piece_in(split, airborne);
    if (scene.piece.exists()) return true;
    scene.clipped = airborne;
    return airborne.height() == scene.rows && count_of(airborne) <= 6 &&
           std::countr_zero(airborne.used_rows()) >= scene.rows - 4 &&
           joined_to(list_of(airborne).front(), airborne) == airborne;
}

/// A piece that is down among the stack's rows has nothing over it, and room to fall or a ghost.
void SceneReader::take_piece_among_stack(const Split& split, Scene& scene) const {
    std::vector<Move> pieces;
    std::vector<Move> haunted;
    bool is_unclear = false;
    for (const Move piece : pieces_on_top(scene.stack)) {
        const Board cells = set_of(piece);
        const Board others = scene.stack - cells;

        const Cell first = piece.cells()[0];
        const Board block = block_at(split, first, scene.stack);
        const bool is_apart = joined_to(first, scene.stack) == cells;
        const int most = 2 * tolerance(split, first);
        const auto is_alike = [&](Cell cell) { return distance(looks_.at(cell).mean, looks_.at(first).mean) <= most; };
        if (!is_apart && !std::ranges::all_of(piece.cells(), is_alike)) continue;
        // A block or two under its feet may just be of another colour.
        const Move ghost = ghost_of(split, piece, others);
        const Board shown = ghost.exists() ? set_of(ghost) - cells : Board{};
        const bool has_ghost =
            ghost.exists() && (count_of(shown) == 4 || is_paler(split, list_of(shown).front(), first));
        is_unclear |= ghost.exists() && !has_ghost;
        is_unclear |= !has_ghost && lies_on_twin(piece, others);
        if (!has_ghost && (!can_fall(piece, others) || (!is_apart && !is_empty(cells - block)))) continue;
        // Wedged in a shaft, it may as well be a piece that a clear has left hanging.
        const bool is_wedged = contacts_of(piece, others) >= 5;
        if (is_apart || has_ghost || (block == cells && !is_wedged)) {
            (has_ghost && is_paler(split, list_of(shown).front(), first) ? haunted : pieces).push_back(piece);
        } else if (block == cells || !is_wedged) {
            is_unclear = true;
        }
    }
    // What merely hangs over a hole gives way to what has a pale ghost.
    if (!haunted.empty()) pieces = haunted;
    if (pieces.size() > 1 || (pieces.empty() && is_unclear))
        scene.doubt = "the falling piece cannot be told from the stack";
    if (pieces.empty()) return;
    scene.piece = pieces.front();
    scene.stack = scene.stack - set_of(scene.piece);
}

/// Those of the cells that stand out from the sky by far less than most blocks do.
Board SceneReader::faint_among(const Board& cells, const Scene& scene, const Board& sky) const {
    std::vector<int> contrasts;
    for (const Cell cell : list_of(scene.stack)) contrasts.push_back(looks_.distance_to(looks_.at(cell), sky));
    if (contrasts.empty()) return {};
    std::ranges::sort(contrasts);
    Board faint;
    for (const Cell cell : list_of(cells)) {
        if (4 * looks_.distance_to(looks_.at(cell), sky) < contrasts[contrasts.size() / 2]) faint.fill(cell.x, cell.y);
    }
    return faint;
}

/// Whether a cell that the split calls empty, down in the stack, looks like nothing in the sky.
bool SceneReader::hides_blocks(const Split& split, const Scene& scene) const {
    const Split& first = *std::ranges::find(splits_, true, &Split::is_clear);
    if (&split == &first) return false;
    const Board sky = scene.empty - rows_below(scene.empty, grounded_rows(split.filled) + 4);
    Board unlike = scene.empty - looks_.reached_from(sky, first.gap);
    if (scene.piece.exists()) unlike = unlike - set_of(fallen(scene.piece, scene.stack));
    return !is_empty(unlike - faint_among(unlike, scene, sky));
}

/// Whether a cell that it calls filled is a hole, through which another patch of an uneven background shows.
bool SceneReader::fills_holes(const Split& split, const Scene& scene) const {
    if (split.gap >= 4 * split.noise) return false;
    const Board faint = faint_among(scene.stack, scene, scene.empty);
    return std::ranges::any_of(list_of(faint), [&](Cell cell) {
        const bool is_garbage = count_of(row_of(faint, cell.y)) > 5;
        return !is_garbage && contrast(split, cell) < 4 * split.noise;
    });
}

/// Whether what fills a corner is the wall and the floor together, under a grid that is a little too large.
bool SceneReader::has_odd_corner(const Split& split, const Scene& scene) const {
    Board corners;
    for (const int x : {0, looks_.grid().columns - 1}) corners.fill(x, 0);
    const Board others = scene.stack - corners;
    return !is_empty(others) && std::ranges::any_of(list_of(scene.stack & corners), [&](Cell corner) {
        return looks_.at(corner).beyond(background_of(split)) <= split.noise &&
               std::ranges::all_of(list_of(others), [&](Cell other) { return is_paler(split, corner, other); });
    });
}

std::optional<Scene> SceneReader::interpret(const Split& split) const {
    const Grid& grid = looks_.grid();
    Scene scene{rows_below(split.filled, grounded_rows(split.filled)), {}, {}};
    const auto cells_in = [&](int row) { return count_of(row_of(split.filled, row)); };
    for (scene.rows = scene.stack.height(); scene.rows < grid.rows && cells_in(scene.rows) <= 4;) ++scene.rows;
    // A piece and its ghost can reach from the stack to the top.
    if (scene.rows < std::max(grid.rows - 4, 1) || cells_in(scene.rows - 1) > 4) return std::nullopt;
    scene.empty = rows_below(empty_in(split), scene.rows);

    const Board airborne = rows_below(split.filled, scene.rows) - scene.stack;
    if (is_empty(airborne)) {
        if (std::popcount(scene.stack.full_rows(grid.columns)) > 4) return std::nullopt;
        take_piece_among_stack(split, scene);
    } else if (!take_piece_above(split, airborne, scene)) {
        return std::nullopt;
    }
    if (scene.piece.exists()) {
        scene.ghost = ghost_of(split, scene.piece, scene.stack);
    } else if (!is_empty(scene.stack)) {
        take_lone_ghost(split, scene);
    }
    if (scene.ghost.exists()) scene.stack = scene.stack - set_of(scene.ghost);
    if (scene.stack.full_rows(grid.columns) != 0 || grounded_rows(scene.stack) != scene.stack.height())
        return std::nullopt;
    if (is_only_a_floor(split, scene) || hides_blocks(split, scene) || fills_holes(split, scene) ||
        has_odd_corner(split, scene))
        return std::nullopt;
    const bool is_ghost_whole = scene.ghost.exists() && is_empty(set_of(scene.ghost) - split.filled);
    if (scene.piece.exists() && !is_ghost_whole &&
        ((!scene.ghost.exists() && has_odd_cells(split, scene)) || lies_on_twin(scene.piece, scene.stack)))
        scene.doubt = "the ghost cannot be told from the stack";
    return scene;
}

std::optional<Scene> SceneReader::read() const {
    for (const Split& split : splits_) {
        if (!split.is_clear) continue;
        if (std::optional<Scene> scene = interpret(split)) return scene;
    }
    return std::nullopt;
}

Scene SceneReader::read_expecting(const Board& stack, int busy_rows) const {
    const int rows = looks_.grid().rows;
    Scene unsure{.stack = stack, .piece = {}, .ghost = {}, .rows = rows, .doubt = "the stack is not as expected"};
    int fewest = INT32_MAX;
    for (const Split& split : splits_) {
        Scene scene{.stack = stack, .piece = {}, .ghost = {}, .empty = empty_in(split), .rows = rows};
        Board rest = split.filled - stack;
        for (Board unseen = rest; !is_empty(unseen) && !scene.piece.exists();) {
            const Cell top = list_of(unseen).front();
            Board cells = joined_to(top, unseen);
            unseen = unseen - cells;
            Move piece = piece_in(split, cells);
            if (!piece.exists() && count_of(cells) <= 8) piece = piece_of(cells = block_at(split, top, cells));
            if (piece.exists() && can_fall(piece, stack)) {
                scene.piece = piece;
            } else if (piece.exists() && !scene.resting.exists()) {
                scene.resting = piece;
            } else if (top.y >= rows - 2 && count_of(cells) <= 6 && std::countr_zero(cells.used_rows()) >= busy_rows) {
                scene.clipped = cells;
            } else {
                continue;
            }
            rest = rest - cells;
        }
        // Beside a whole piece, that is a frame along the top.
        if (scene.piece.exists()) scene.clipped = {};
        if (scene.piece.exists() && !is_empty(rest)) {
            const Move ghost = fallen(scene.piece, stack);
            const Cell cell = list_of(rest).front();
            if (looks_.unlikeness(cell, set_of(scene.piece)) > tolerance(split, cell) / 2) {
                scene.ghost = ghost;
                rest = rest - set_of(ghost);
            }
        }
        // One cell that is partly background is a cursor or a spark.
        const bool is_stray =
            count_of(rest) == 1 && looks_.at(list_of(rest).front()).beyond(background_of(split)) <= split.noise;
        if ((is_empty(rest) || is_stray) && is_empty(stack - split.filled)) return scene;
        const int surprises = count_of(rest | (stack - split.filled));
        if (surprises >= fewest || count_of(rest - rows_below(rest, busy_rows + 4)) > 8) continue;
        fewest = surprises;
        unsure.piece = scene.piece.exists() && scene.piece.y() >= busy_rows ? scene.piece : Move{};
        unsure.clipped = scene.clipped;
    }
    return unsure;
}

}  // namespace minolab::vision
