#include "experiments/live/screen/lookout.hpp"

#include "search/base/budget.hpp"
#include "search/base/error.hpp"

namespace minolab::screen {

using vision::Scene;
using vision::SceneReader;

void Lookout::find_field() {
    window_area_ = window_.area();
    if (!window_.capture(window_area_, whole_)) throw InputError("the window is not on the screen");
    const vision::Finding found = vision::find_field(whole_, hint_);
    if (!found.scene.piece.exists()) throw InputError("no piece is in the air; start the game");
    field_ = found;
    expect(found.scene.stack, 0);
}

void Lookout::keep_field(bool is_lost) {
    constexpr int kMostRefits = 80;
    constexpr int kEnoughBlocks = 12;
    const vision::Rect area = window_.area();
    const bool is_resized = area != window_area_;
    const bool is_pinned = pinned_height_ > 0;
    const bool has_grown = vision::count_of(believed_) >= kEnoughBlocks && believed_.height() > 3 * pinned_height_ / 2;
    const bool has_news = scene_.doubt.empty() ? has_grown : !is_pinned;
    if (!is_resized && !is_lost && (hint_.area || !has_news || ++refits_ > kMostRefits)) return;
    const vision::Rect part =
        is_resized ? area : field_.grid.area().grown(vision::rounded(2.5 * field_.grid.cell_width));
    if (!window_.capture(part, whole_)) return;
    try {
        vision::FieldHint hint = hint_;
        if (!is_resized && !is_lost) hint.before = field_.grid.area();
        const vision::Finding found = vision::find_field(whole_, hint);
        const bool is_confused = !scene_.doubt.empty();
        const bool has_stack = vision::count_of(found.scene.stack) >= kEnoughBlocks;
        const bool is_as_expected =
            found.scene.stack == believed_ && (found.scene.piece.exists() || !vision::is_empty(believed_));
        if (!is_as_expected &&
            !(found.scene.piece.exists() &&
              (is_resized || (!is_pinned && (has_stack || (is_confused && !vision::is_empty(found.scene.stack)))))))
            return;
        pinned_height_ = has_stack ? found.scene.stack.height() : 0;
        field_ = found;
        window_area_ = area;
    } catch (const InputError&) {
        // In the midst of an animation, say. The grid that there is will do for now.
    }
}

void Lookout::expect(const Board& stack, int busy_rows) {
    expected_ = believed_ = stack;
    busy_rows_ = busy_rows;
    surprised_at_.reset();
}

const Scene& Lookout::look(double seconds) {
    constexpr double kBetweenRefits = 0.15;
    if (!scene_.doubt.empty() && window_.now() - refitted_at_ > kBetweenRefits) {
        keep_field(false);
        refitted_at_ = window_.now();
    }
    const Clock::time_point started = Clock::now();
    if (!window_.capture(field_.grid.area(), picture_))
        return scene_ = {.stack = believed_, .piece = {}, .ghost = {}, .doubt = "the field is not on the screen"};
    const SceneReader reader(picture_, field_.grid);
    scene_ = reader.read_expecting(believed_, busy_rows_);
    if (scene_.doubt.empty()) {
        surprised_at_.reset();
        is_ghost_seen_ |= scene_.ghost.exists();
    } else {
        weigh_surprise(reader, seconds);
    }
    ++frames_;
    seconds_reading_ += seconds_since(started);
    return scene_;
}

void Lookout::weigh_surprise(const SceneReader& reader, double seconds) {
    // An animation that stood still for a while has ended.
    if (believed_ != expected_) {
        if (const Scene first = reader.read_expecting(expected_, busy_rows_); first.doubt.empty()) {
            believed_ = expected_;
            scene_ = first;
            return;
        }
    }
    const std::optional<Scene> seen = reader.read();
    if (!seen || !seen->piece.exists() || !seen->doubt.empty()) return;
    // A ghost that is as bright as its piece is no surprise.
    const Board with_ghost = vision::operator|(believed_, vision::set_of(vision::fallen(seen->piece, believed_)));
    if (is_ghost_seen_ && believed_ == expected_ && seen->stack == with_ghost) {
        scene_ = *seen;
        scene_.stack = believed_;
        return;
    }
    if (!surprised_at_ || seen->stack != surprise_) surprised_at_ = window_.now();
    surprise_ = seen->stack;
    if (seen->stack != believed_ && window_.now() - *surprised_at_ < seconds) return;
    believed_ = seen->stack;
    busy_rows_ = std::max(busy_rows_, believed_.height());
    scene_ = *seen;
}

bool Lookout::still_shows(Move piece, const Board& stack) const {
    if (picture_.pixels.empty()) return false;
    const Scene scene = SceneReader(picture_, field_.grid).read_expecting(stack, 0);
    return scene.doubt.empty() && scene.piece.exists() && vision::at_row(scene.piece, piece.y()) == piece &&
           scene.piece.y() <= piece.y();
}

std::vector<Piece> Lookout::read_queue() {
    if (!window_.capture(vision::surroundings(field_.grid), whole_)) return {};
    std::vector<Piece> queue;
    for (const vision::Preview& preview : vision::read_previews(whole_, {field_.grid, scene_}).next)
        queue.push_back(preview.piece);
    return queue;
}

vision::Picture Lookout::annotated_frame() {
    window_.capture(window_.area(), whole_);
    vision::Picture picture = whole_;
    const vision::Grid& grid = field_.grid;
    if (grid.rows == 0 || picture.pixels.empty()) return picture;
    const SceneReader reader(whole_, grid);
    const Scene scene = reader.read().value_or(reader.read_expecting(believed_, busy_rows_));

    const auto frame = [&](const vision::Rect& rect, vision::Pixel colour) {
        for (const int x : {rect.x - 2, rect.right()}) picture.fill({x, rect.y - 2, 2, rect.height + 4}, colour);
        for (const int y : {rect.y - 2, rect.bottom()}) picture.fill({rect.x, y, rect.width, 2}, colour);
    };
    const auto mark = [&](const Board& cells, vision::Pixel colour) {
        for (const Cell cell : vision::list_of(cells)) {
            const vision::Rect dot = grid.rect(cell.x + 0.35, cell.y + 0.35, cell.x + 0.65, cell.y + 0.65);
            picture.fill(dot.grown(1), {});
            picture.fill(dot, colour);
        }
    };
    constexpr vision::Pixel kMagenta{255, 0, 255};
    frame(grid.area(), kMagenta);
    mark(scene.stack, {255, 255, 255});
    if (scene.ghost.exists()) mark(vision::set_of(scene.ghost), {255, 128, 0});
    if (scene.piece.exists()) mark(vision::set_of(scene.piece), kMagenta);
    for (const vision::Preview& preview : vision::read_previews(whole_, {grid, scene}).next)
        frame(preview.area, {0, 255, 0});
    return picture;
}

}  // namespace minolab::screen
