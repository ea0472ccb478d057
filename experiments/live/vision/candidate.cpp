#include "experiments/live/vision/candidate.hpp"

#include "experiments/live/vision/borders.hpp"
#include "experiments/live/vision/grids.hpp"

namespace minolab::vision {
namespace {

bool is_within_walls(const Candidate& field) {
    const Rect area = field.area().grown(-rounded(field.finding.grid.cell_width / 8) - 1);
    return area.x >= field.well.left.x && area.right() <= field.well.right.x;
}

bool has_possible_rows(const Candidate& field, const FieldHint& hint) {
    const auto& [grid, scene] = field.finding;
    if (hint.row_height && field.squash * grid.cell_height >= 0.9) return false;
    return grid.rows >= std::min(hint.rows - 2, field.squash < 0.03 ? 16 : 18) && scene.stack.height() < grid.rows - 1;
}

/// Whether so much fits that it is hardly chance: any panel has walls, and any corner lies on some grid.
bool is_convincing(const Candidate& field, const FieldHint& hint) {
    const auto& [grid, scene] = field.finding;
    const int lines = field.verdict.lines;
    // A tall plain slab is the field's own background, or what is around it.
    if (lines < std::min(2 * scene.stack.height() / 3, 10) + 2) return false;
    const bool has_usual_shape = field.squash < 0.03 && grid.rows == hint.rows;
    // A preview on a bare patch is much like the first piece of a game.
    if (is_empty(scene.stack) && !hint.is_live && !has_usual_shape && !scene.ghost.exists()) return false;
    const int points = lines + (scene.piece.exists() ? 5 : 0) + (field.is_lopsided() ? -3 : has_usual_shape ? 7 : 0);
    // Only Os lie on every second line, or else the cells are quarters of a larger field's.
    if (field.verdict.is_halved && !(has_usual_shape && scene.piece.exists())) return false;
    return field.is_sharp() && (points >= 9 || hint.before);
}

/// The likeliest first.
std::vector<Candidate> rough_readings(const Picture& picture, const Well& well, const FieldHint& hint) {
    std::vector<Candidate> rough;
    for (const Grid& grid : guess_grids(picture, well, hint)) {
        const std::optional<Candidate> candidate = Candidate::at(picture, hint, grid, well);
        if (candidate && candidate->verdict.sharpness >= 0.6) rough.push_back(*candidate);
    }
    std::ranges::stable_sort(rough, std::greater{}, [&](const Candidate& field) { return field.merit(hint); });

    // A floor can be fainter than the seams of the stack over it.
    while (!rough.empty() && rough.front().is_sharp() && goes_on_below(picture, well, rough.front().finding)) {
        Grid grid = rough.front().finding.grid;
        grid.floor += grid.cell_height;
        if (++grid.rows > std::min(hint.rows + 2, kMaxHeight)) break;
        const std::optional<Candidate> lower = Candidate::at(picture, hint, grid, well);
        if (!lower) break;
        rough.insert(rough.begin(), *lower);
    }
    return rough;
}

}  // namespace

std::optional<Candidate> Candidate::at(const Picture& picture, const FieldHint& hint, Grid grid, const Well& well) {
    const SceneReader reader(picture, grid);
    const std::optional<Scene> scene = reader.read();
    if (!scene || is_empty(scene->empty)) return std::nullopt;
    grid.rows = scene->rows;
    return Candidate{.finding = {grid, *scene},
                     .verdict = Outline(picture, reader.looks(), *scene).judge(grid),
                     .well = well,
                     .sky = reader.looks().at(list_of(scene->empty).front()).mean,
                     .squash = std::abs(std::log(grid.cell_height / hint.likeliest_height(grid)))};
}

/// A floor that is too high explains less of the picture. Where there are few blocks, many grids explain as much: then
/// the likeliest height of a row decides, and the usual number of rows.
double Candidate::merit(const FieldHint& hint) const {
    const int rows = finding.grid.rows;
    const double oddness =
        std::min(squash, 0.12) + (rows == hint.rows ? 0 : 0.03) + 0.02 * std::max(hint.rows - rows, 0);
    double merit =
        verdict.length * verdict.quality * verdict.quality * (1 - std::min(5.0 / verdict.lines, 1.0) * oddness);
    if (squash < 0.005) merit *= hint.row_height && !is_rich() ? 1.6 : 1.03;
    // A grid that misses the top row has no piece, and takes the ghost's sides for the stack's.
    if (finding.scene.ghost.exists()) merit *= 1.15;
    return is_cut_short ? 0.7 * merit : merit;
}

std::optional<Candidate> best_between(const Picture& picture, const Well& well, const FieldHint& hint) {
    std::optional<Candidate> best;
    const auto is_better = [&](const Candidate& field) { return !best || field.merit(hint) > best->merit(hint); };
    const auto consider = [&](std::optional<Candidate> field) {
        if (!field || !is_better(*field) || !is_within_walls(*field) || !has_possible_rows(*field, hint)) return;
        if (!is_convincing(*field, hint) || !is_enclosed(picture, well, field->finding)) return;
        field->is_cut_short = goes_on_below(picture, well, field->finding);
        if (is_better(*field)) best = field;
    };
    constexpr int kMostFits = 3;
    for (int fits = 0; const Candidate& guess : rough_readings(picture, well, hint)) {
        consider(guess);
        if (fits == kMostFits || goes_on_below(picture, well, guess.finding)) continue;
        ++fits;
        const auto& [grid, scene] = guess.finding;
        Grid fitted = Outline(picture, Looks(picture, grid), scene).fitted(grid);
        consider(Candidate::at(picture, hint, fitted, well));
        const double likeliest = hint.likeliest_height(fitted);
        if (std::abs(std::exchange(fitted.cell_height, likeliest) / likeliest - 1) < 0.04)
            consider(Candidate::at(picture, hint, fitted, well));
    }
    return best;
}

}  // namespace minolab::vision
