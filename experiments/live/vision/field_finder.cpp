#include "experiments/live/vision/field_finder.hpp"

#include <fmt/format.h>

#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/live/vision/borders.hpp"
#include "experiments/live/vision/grids.hpp"
#include "experiments/live/vision/outline.hpp"

namespace minolab::vision {
namespace {

constexpr double kSharpEnough = 0.9;

struct Candidate {
    Finding finding;
    Outline::Verdict verdict;
    Well well{};
    Pixel sky{};
    double squash = 0;  ///< How far the height of a row is from the likeliest, as a share.
    /// Its floor is too high. It is no reading, but nothing that explains much less is one either.
    bool is_cut_short = false;

    /// A floor that is too high explains less of the picture. Where there are few blocks, many grids explain as much:
    /// then square cells are likelier, and the usual number of rows.
    double merit(const FieldHint& hint) const {
        const Grid& grid = finding.grid;
        const int rows = hint.rows;
        const double oddness =
            std::min(squash, 0.12) + (grid.rows == rows ? 0 : 0.03) + 0.02 * std::max(rows - grid.rows, 0);
        double merit =
            verdict.length * verdict.quality * verdict.quality * (1 - std::min(5.0 / verdict.lines, 1.0) * oddness);
        if (squash < 0.005) merit *= hint.row_height && !is_rich() ? 1.6 : 1.03;
        // A grid that misses the top row has no piece, and takes the ghost's sides for the stack's.
        if (finding.scene.ghost.exists()) merit *= 1.15;
        return is_cut_short ? 0.7 * merit : merit;
    }

    /// Whether it shows more of a game than a panel with a few corners could.
    bool is_rich() const { return !is_lopsided() && verdict.lines > 11; }
    bool is_lively() const { return is_rich() || (!is_lopsided() && finding.scene.piece.exists()); }
    /// Whether a side of the picture stands in for just one wall.
    bool is_lopsided() const { return (well.left.strength > 0) != (well.right.strength > 0); }

    bool is_within_walls() const {
        const Rect area = finding.grid.area().grown(-rounded(finding.grid.cell_width / 8) - 1);
        return area.x >= well.left.x && area.right() <= well.right.x;
    }

    /// Whether so much fits that it is hardly chance: any panel has walls, and any corner lies on some grid.
    bool is_convincing(const FieldHint& hint) const {
        const auto& [grid, scene] = finding;
        const bool has_usual_shape = squash < 0.03 && grid.rows == hint.rows && !is_lopsided();
        const int points =
            verdict.lines + (scene.piece.exists() ? 5 : 0) + (has_usual_shape ? 7 : 0) - (is_lopsided() ? 3 : 0);
        // A tall plain slab is the field's own background, or what is around it.
        const bool is_ragged = verdict.lines >= std::min(2 * scene.stack.height() / 3, 10) + 2;
        return verdict.sharpness >= kSharpEnough && !verdict.is_halved && (points >= 9 || hint.before) && is_ragged &&
               (!hint.row_height || squash * grid.cell_height < 0.9) &&
               grid.rows >= std::min(hint.rows - 2, squash < 0.03 ? 16 : 18) && scene.stack.height() < grid.rows - 1;
    }
};

std::optional<Candidate> candidate_at(const Picture& picture, const FieldHint& hint, Grid grid, const Well& well = {}) {
    const SceneReader reader(picture, grid);
    const std::optional<Scene> scene = reader.read();
    if (!scene) return std::nullopt;
    grid.rows = scene->rows;
    return Candidate{{grid, *scene},
                     Outline(picture, reader.looks(), *scene).judge(grid),
                     well,
                     reader.looks().at(list_of(scene->empty).front()).mean,
                     std::abs(std::log(grid.cell_height / hint.likeliest_height(grid)))};
}

bool overlap(const Rect& one, const Rect& other) {
    return 4 * one.within(other).size() > std::min(one.size(), other.size());
}

/// Whether either side is off by more than a cell or so.
bool is_beside(const Rect& field, const Rect& other) {
    return 8 * std::max(std::abs(field.x - other.x), std::abs(field.right() - other.right())) > field.width;
}

/// Near its top, a field is mostly empty.
bool has_sky(const Picture& picture, const Well& well, int columns) {
    const double cell = 1.0 * well.width() / columns;
    return std::ranges::any_of(std::array{4, 8}, [&](int depth) {
        const Looks looks(picture, {1.0 * well.left.x, well.top() + depth * cell, cell, cell, columns, 3});
        return std::ranges::any_of(looks.splits(),
                                   [](const Split& split) { return split.is_clear && count_of(split.filled) <= 12; });
    });
}

std::optional<Candidate> best_between(const Picture& picture, const Well& well, const FieldHint& hint) {
    std::vector<Candidate> rough;
    for (const Grid& grid : guess_grids(picture, well, hint.columns, hint.rows, hint.row_height)) {
        std::optional<Candidate> candidate = candidate_at(picture, hint, grid, well);
        if (candidate && candidate->verdict.sharpness >= 0.6) rough.push_back(*candidate);
    }
    const auto merit = [&](const Candidate& candidate) { return candidate.merit(hint); };
    std::ranges::stable_sort(rough, std::greater{}, merit);

    std::optional<Candidate> best;
    const auto consider = [&](std::optional<Candidate> field) {
        if (!field || !field->is_within_walls() || !field->is_convincing(hint) ||
            (best && merit(*field) <= merit(*best)))
            return;
        if (!is_enclosed(picture, well, field->finding)) return;
        field->is_cut_short = goes_on_below(picture, well, field->finding);
        if (!best || merit(*field) > merit(*best)) best = field;
    };
    constexpr int kMostFits = 3;
    for (int fits = 0; const Candidate& guess : rough) {
        consider(guess);
        if (fits == kMostFits || goes_on_below(picture, well, guess.finding)) continue;
        ++fits;
        const auto& [grid, scene] = guess.finding;
        Grid fitted = Outline(picture, Looks(picture, grid), scene).fitted(grid);
        consider(candidate_at(picture, hint, fitted, well));
        const double likeliest = hint.likeliest_height(fitted);
        if (std::abs(std::exchange(fitted.cell_height, likeliest) / likeliest - 1) < 0.04)
            consider(candidate_at(picture, hint, fitted, well));
    }
    return best;
}

/// The best reading of each place that has one.
std::vector<Candidate> search_fields(const Picture& picture, const FieldHint& hint) {
    constexpr std::size_t kMostSearches = 60;
    std::vector<Candidate> fields;
    std::vector<Rect> searched;
    for (const Well& well : find_wells(picture, hint.columns, hint.rows)) {
        const Rect area{well.left.x, well.top(), well.width(), well.bottom() - well.top()};
        // A wall has several edges. A few of them are tried for each field, and nothing else that overlaps it.
        constexpr int kMostTries = 3;
        int tries = 0;
        for (const Candidate& field : fields) {
            const Rect taken = field.finding.grid.area();
            // One block of a larger field passes for an O.
            const bool may_be_part = !field.is_rich() && 2 * area.width > 3 * taken.width;
            const bool is_sure =
                !field.is_cut_short && field.is_lively() && field.verdict.sharpness == 1 && !may_be_part;
            if (is_sure && overlap(taken, area)) tries += is_beside(taken, area) ? kMostTries : 1;
        }
        if (hint.before && (is_beside(*hint.before, area) || std::ssize(fields) >= kMostTries)) continue;
        const auto is_same = [&](const Rect& other) { return !is_beside(other, area) && overlap(other, area); };
        if (tries >= kMostTries || std::ranges::count_if(searched, is_same) >= 2 * kMostTries) continue;
        if (searched.size() == kMostSearches || !has_sky(picture, well, hint.columns)) continue;
        searched.push_back(area);
        if (const std::optional<Candidate> field = best_between(picture, well, hint)) fields.push_back(*field);
    }
    std::ranges::stable_sort(fields, std::greater{}, [&](const Candidate& field) { return field.merit(hint); });
    std::vector<Candidate> apart;
    for (const Candidate& field : fields) {
        const auto meets = [&](const Candidate& other) {
            return overlap(field.finding.grid.area(), other.finding.grid.area());
        };
        if (std::ranges::none_of(apart, meets)) apart.push_back(field);
    }
    std::erase_if(apart, [](const Candidate& field) { return field.is_cut_short; });
    return apart;
}

/// The rectangle as it stands, which may be an empty field; or else the field that lies about there.
std::vector<Candidate> fields_at(const Picture& picture, const FieldHint& hint) {
    const Rect& area = *hint.area;
    if (area.within(picture.area) != area) {
        throw InputError(fmt::format("--field {} is not within the picture, which is {}x{}", rect_text(area),
                                     picture.area.width, picture.area.height));
    }
    const int cell = area.width / hint.columns;
    if (cell < kSmallestCell) {
        throw InputError(fmt::format("--field {} leaves {} columns under {} pixels each", rect_text(area), hint.columns,
                                     kSmallestCell));
    }
    const int square = std::clamp(rounded(1.0 * area.height * hint.columns / area.width), kMinSide, kMaxHeight);
    for (const int rows : {hint.rows, square, square - 1, std::min(square + 1, kMaxHeight), square - 2}) {
        const std::optional<Candidate> given = candidate_at(picture, hint, Grid::over(area, hint.columns, rows));
        if (given &&
            (given->verdict.sharpness >= kSharpEnough || count_of(given->finding.scene.empty) == hint.columns * rows))
            return {*given};
    }
    Picture part(area.grown(cell).within(picture.area));
    for (int i = 0; Pixel & pixel : part.pixels) {
        pixel = picture.at(part.area.x + i % part.area.width, part.area.y + i / part.area.width);
        ++i;
    }
    return search_fields(part, hint);
}

}  // namespace

Finding find_field(const Picture& picture, const FieldHint& hint) {
    std::vector<Candidate> fields = hint.area ? fields_at(picture, hint) : search_fields(picture, hint);
    if (fields.empty() && hint.area) {
        throw InputError(fmt::format("no board {} cells wide can be read at --field {}; check that, and --size",
                                     hint.columns, rect_text(*hint.area)));
    }
    if (fields.empty()) {
        throw InputError(
            fmt::format("no field {} cells wide with blocks in it was found; give its place in pixels as "
                        "--field X,Y,WxH, or its width by --size",
                        hint.columns));
    }
    // The fields of one game look alike, and a preview on its backdrop is no field with one piece in it.
    if (const auto rich = std::ranges::find_if(fields, &Candidate::is_rich); rich != fields.end()) {
        std::erase_if(fields, [sky = rich->sky](const Candidate& field) {
            return !field.is_rich() && distance(field.sky, sky) > 40;
        });
    }
    // Opponents' fields are often shown small, beside one's own.
    const auto size = [](const Candidate& field) {
        return field.finding.grid.area().size() * (field.is_lively() ? 4 : 1);
    };
    std::ranges::stable_sort(fields, std::greater{}, size);
    if (fields.size() > 1 && 3 * size(fields[1]) > 2 * size(fields[0])) {
        throw InputError(fmt::format("there is more than one field; choose --field {} or --field {}",
                                     rect_text(fields[0].finding.grid.area()),
                                     rect_text(fields[1].finding.grid.area())));
    }
    const Finding& finding = fields.front().finding;
    if (!finding.scene.doubt.empty())
        throw InputError(fmt::format("{}; take a picture with a piece in the air", finding.scene.doubt));
    if (fields.front().verdict.faults > 0) {
        throw InputError(
            fmt::format("some cells of the field at {} are neither blocks nor empty; take a picture while nothing "
                        "flashes or covers it",
                        rect_text(finding.grid.area())));
    }
    return finding;
}

Rect parse_rect(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ",xX");
    if (parts.size() != 4)
        throw InputError(fmt::format("{} is not X,Y,WxH in pixels, such as 70,0,200x400", in_quotes(text)));
    constexpr int kMost = 100'000;
    return {parse_int(parts[0], 0, kMost), parse_int(parts[1], 0, kMost), parse_int(parts[2], 1, kMost),
            parse_int(parts[3], 1, kMost)};
}

std::string rect_text(const Rect& rect) { return fmt::format("{},{},{}x{}", rect.x, rect.y, rect.width, rect.height); }

}  // namespace minolab::vision
