#include "experiments/live/screen/lookout.hpp"

#include "experiments/live/vision/grids.hpp"
#include "experiments/live/vision/motion.hpp"
#include "search/base/budget.hpp"
#include "search/base/error.hpp"

namespace minolab::screen {

using vision::Scene;
using vision::SceneReader;

namespace {

/// Fewer pin a grid down only roughly.
constexpr int kEnoughBlocks = 12;

}  // namespace

void Lookout::find_field() {
    hint_.row_height.reset();
    window_area_ = window_.area();
    if (!window_.capture(window_area_, whole_)) throw InputError("the window is not on the screen");
    const vision::Finding found = vision::find_field(whole_, hint_);
    if (!found.scene.piece.exists()) throw InputError("no piece is in the air; start the game");
    field_ = found;
    expect(found.scene.stack, 0);
}

std::optional<vision::Finding> Lookout::search(const vision::Picture& picture, bool is_near) const {
    vision::FieldHint hint = hint_;
    if (is_near) hint.before = field_.grid.area();
    try {
        return vision::find_field(picture, hint);
    } catch (const InputError&) {
        return std::nullopt;  // in the midst of an animation, say
    }
}

vision::Rect Lookout::around_field() const {
    return field_.grid.area().grown(vision::rounded(2.5 * field_.grid.cell_width));
}

bool Lookout::confirm_field(const vision::Picture& before, Move piece) {
    const vision::Grid& grid = field_.grid;
    const vision::Rect box = grid.rect(piece.x(), piece.y() - 0.3, piece.x() + piece.shape().width,
                                       piece.y() + piece.shape().height() + 0.3);
    const std::optional<int> fall =
        vision::fall_between(before, picture_, box, vision::rounded(vision::kTallest * grid.cell_width));
    // A piece that falls smoothly tells nothing.
    if (fall && *fall >= vision::kFlattest * grid.cell_width) hint_.row_height = fall;
    const auto found = window_.capture(around_field(), whole_) ? search(whole_, true) : std::nullopt;
    if (!found || !found->scene.piece.exists()) return true;
    if (!hint_.row_height) return found->scene.stack == field_.scene.stack;
    field_ = *found;
    expect(found->scene.stack, 0);
    return true;
}

bool Lookout::may_fit_better() const {
    if (!scene_.doubt.empty()) return pinned_height_ == 0;
    return vision::count_of(believed_) >= kEnoughBlocks && believed_.height() > 3 * pinned_height_ / 2;
}

bool Lookout::is_better_fit(const Scene& found) const {
    if (found.stack == believed_) return found.piece.exists() || !vision::is_empty(believed_);
    // Another stack is taken only from a rough grid's rival that has more to stand on.
    const int needed = scene_.doubt.empty() ? kEnoughBlocks : 1;
    return found.piece.exists() && pinned_height_ == 0 && vision::count_of(found.stack) >= needed;
}

void Lookout::keep_field(bool is_lost) {
    constexpr int kMostRefits = 80;
    const vision::Rect area = window_.area();
    const bool is_resized = area != window_area_;
    if (is_resized) hint_.row_height.reset();
    const bool is_near = !is_resized && !is_lost;
    if (is_near && (hint_.area || !may_fit_better() || ++refits_ > kMostRefits)) return;
    if (!window_.capture(is_resized ? area : around_field(), whole_)) return;
    const std::optional<vision::Finding> found = search(whole_, is_near);
    if (!found) return;
    const Board& stack = found->scene.stack;
    const bool is_pinned = vision::count_of(stack) >= kEnoughBlocks;
    const bool is_fresh_start = found->scene.piece.exists() && (is_resized || (is_lost && is_pinned));
    if (!is_fresh_start && !is_better_fit(found->scene)) return;
    pinned_height_ = is_pinned ? stack.height() : 0;
    field_ = *found;
    window_area_ = area;
}

void Lookout::expect(const Board& stack, int busy_rows) {
    expected_ = believed_ = stack;
    busy_rows_ = busy_rows;
    surprise_.reset();
}

const Scene& Lookout::look(double seconds) {
    constexpr double kBetweenRefits = 0.15;
    if (!scene_.doubt.empty() && window_.now() - refitted_at_ > kBetweenRefits) {
        keep_field(false);
        refitted_at_ = window_.now();
    }
    const Clock::time_point started = Clock::now();
    reader_.reset();
    if (!window_.capture(field_.grid.area(), picture_))
        return scene_ = {.stack = believed_, .piece = {}, .ghost = {}, .doubt = "the field is not on the screen"};
    const SceneReader& reader = reader_.emplace(picture_, field_.grid);
    scene_ = reader.read_expecting(believed_, busy_rows_);
    if (scene_.doubt.empty()) {
        surprise_.reset();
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
    if (!surprise_ || seen->stack != surprise_->stack) surprise_ = {seen->stack, seen->piece, window_.now()};
    // Down among the stack, what does not move may be a part of it, in a row that is about to be cleared.
    const bool is_alive = seen->piece.y() >= seen->stack.height() || seen->piece != surprise_->piece;
    if (seen->stack != believed_ && (!is_alive || window_.now() - surprise_->since < seconds)) return;
    believed_ = seen->stack;
    busy_rows_ = std::max(busy_rows_, believed_.height());
    scene_ = *seen;
}

bool Lookout::still_shows(Move piece, const Board& stack) const {
    if (!reader_) return false;
    const Scene scene = reader_->read_expecting(stack, 0);
    // A turn can lift it a little.
    const int lift = scene.piece.exists() && scene.piece.shape_index() != piece.shape_index() ? 2 : 0;
    return scene.doubt.empty() && scene.piece.exists() && scene.piece.piece() == piece.piece() &&
           scene.piece.y() <= piece.y() + lift;
}

std::vector<Piece> Lookout::read_queue() {
    const vision::Rect all = vision::surroundings(field_.grid);
    if (!window_.capture(all, whole_)) return {};
    const auto previews = vision::read_previews(whole_, {field_.grid, scene_}, queue_area_.value_or(all)).next;
    // The next search keeps to their column, which is several times faster.
    queue_area_.reset();
    if (!previews.empty()) {
        const vision::Rect first = previews.front().area.grown(vision::rounded(3 * field_.grid.cell_width));
        queue_area_ = {first.x, all.y, first.width, all.height};
    }
    std::vector<Piece> queue(previews.size());
    std::ranges::transform(previews, queue.begin(), &vision::Preview::piece);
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
