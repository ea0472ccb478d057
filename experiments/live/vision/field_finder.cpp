#include "experiments/live/vision/field_finder.hpp"

#include <fmt/format.h>

#include "experiments/io/numbers.hpp"
#include "experiments/io/text.hpp"
#include "experiments/live/vision/borders.hpp"
#include "experiments/live/vision/candidate.hpp"

namespace minolab::vision {
namespace {

bool overlap(const Rect& one, const Rect& other) {
    return 4 * one.within(other).size() > std::min(one.size(), other.size());
}

/// Whether either side is off by more than a cell or so.
bool is_beside(const Rect& field, const Rect& other) {
    return 8 * std::max(std::abs(field.x - other.x), std::abs(field.right() - other.right())) > field.width;
}

/// Near its top, a field is mostly empty. Walls may show only beside a tall stack, with the sky above them.
bool has_sky(const Picture& picture, const Well& well, int columns) {
    const double cell = 1.0 * well.width() / columns;
    return std::ranges::any_of(std::array{4, 8, -1}, [&](int depth) {
        const Looks looks(picture, {1.0 * well.left.x, well.top() + depth * cell, cell, cell, columns, 3});
        return std::ranges::any_of(looks.splits(),
                                   [](const Split& split) { return split.is_clear && count_of(split.filled) <= 12; });
    });
}

/// A wall has several edges. A few of them are tried for each field, and nothing else that overlaps it.
constexpr int kMostTries = 3;

/// Whether a field that has been found leaves anything to learn from a well in that place.
bool is_open(const Rect& place, const std::vector<Candidate>& fields) {
    int tries = 0;
    for (const Candidate& field : fields) {
        if (field.is_cut_short || !field.is_lively() || field.verdict.sharpness < 1) continue;
        const Rect taken = field.area();
        // A much smaller field would be an opponent's. And one block of a much larger one passes for an O.
        if (field.is_rich() && 4 * place.width < 3 * taken.width) return false;
        if (!field.is_rich() && 2 * place.width > 3 * taken.width) continue;
        if (overlap(taken, place)) tries += is_beside(taken, place) ? kMostTries : 1;
    }
    return tries < kMostTries;
}

/// The best reading of each place that has one.
std::vector<Candidate> search_fields(const Picture& picture, const FieldHint& hint) {
    constexpr std::size_t kMostSearches = 60;
    std::vector<Candidate> fields;
    std::vector<Rect> searched;
    for (const Well& well : find_wells(picture, hint.columns, hint.rows)) {
        if (searched.size() == kMostSearches) break;
        const Rect place{well.left.x, well.top(), well.width(), well.bottom() - well.top()};
        if (hint.before && (is_beside(*hint.before, place) || std::ssize(fields) >= kMostTries)) continue;
        const auto is_same = [&](const Rect& other) { return !is_beside(other, place) && overlap(other, place); };
        if (!is_open(place, fields) || std::ranges::count_if(searched, is_same) >= 2 * kMostTries) continue;
        if (!has_sky(picture, well, hint.columns)) continue;
        searched.push_back(place);
        if (const std::optional<Candidate> field = best_between(picture, well, hint)) fields.push_back(*field);
    }
    std::ranges::stable_sort(fields, std::greater{}, [&](const Candidate& field) { return field.merit(hint); });
    std::vector<Candidate> apart;
    for (const Candidate& field : fields) {
        const auto meets = [&](const Candidate& other) { return overlap(field.area(), other.area()); };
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
        const std::optional<Candidate> given = Candidate::at(picture, hint, Grid::over(area, hint.columns, rows));
        if (given && (given->is_sharp() || count_of(given->finding.scene.empty) == hint.columns * rows))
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
    const auto size = [](const Candidate& field) { return field.area().size() * (field.is_lively() ? 4 : 1); };
    std::ranges::stable_sort(fields, std::greater{}, size);
    if (fields.size() > 1 && 3 * size(fields[1]) > 2 * size(fields[0])) {
        throw InputError(fmt::format("there is more than one field; choose --field {} or --field {}",
                                     rect_text(fields[0].area()), rect_text(fields[1].area())));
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
    return under_ceiling(picture, finding, hint.rows);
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
