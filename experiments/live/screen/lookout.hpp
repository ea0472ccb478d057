// Watches the field in a window, frame after frame, and checks each reading against the stack that the rules predict.
#pragma once

#include "experiments/live/screen/window.hpp"
#include "experiments/live/vision/field_finder.hpp"
#include "experiments/live/vision/previews.hpp"

namespace minolab::screen {

class Lookout {
public:
    /// The window must outlive it.
    Lookout(Window& window, const vision::FieldHint& hint) : window_(window), hint_(hint) { hint_.is_live = true; }

    /// Searches the whole window, and takes the stack that it finds. Throws InputError unless a piece is in the air.
    void find_field();
    /// The piece has fallen since that frame, in which it was there. The length of its jump settles the grid, which an
    /// empty field leaves open. Without a jump, returns false if a second search sees another stack.
    bool confirm_field(const vision::Picture& before, Move piece);
    /// Looks for the field again while its grid rests on few blocks, or after the window has changed its size.
    void keep_field(bool is_lost);

    /// Says what the stack should be from now on, and that rows below `busy_rows` may be animating.
    void expect(const Board& stack, int busy_rows);
    /// Reads a frame. Another stack than the expected one is believed once it has stood for `seconds`.
    const vision::Scene& look(double seconds);
    /// Whether the last frame shows this piece, perhaps lower or moved, over that stack.
    bool still_shows(Move piece, const Board& stack) const;

    const vision::Scene& scene() const { return scene_; }
    const vision::Picture& frame() const { return picture_; }
    const vision::Grid& grid() const { return field_.grid; }
    std::vector<Piece> read_queue();

    /// The whole window, with what is read of it drawn over it.
    vision::Picture annotated_frame();
    std::uint64_t frames() const { return frames_; }
    double seconds_reading() const { return seconds_reading_; }

private:
    /// Another stack than the believed one, as it was first seen.
    struct Surprise {
        Board stack;
        Move piece;
        double since;
    };

    std::optional<vision::Finding> search(const vision::Picture& picture, bool is_near) const;
    vision::Rect around_field() const;
    bool may_fit_better() const;
    bool is_better_fit(const vision::Scene& found) const;
    void weigh_surprise(const vision::SceneReader& reader, double seconds);

    Window& window_;
    vision::FieldHint hint_;
    vision::Finding field_{};
    vision::Rect window_area_;
    int refits_ = 0;
    double refitted_at_ = 0;
    /// The height of the stack that bore the grid out. A piece or two pin it down only roughly, and count as 0.
    int pinned_height_ = 0;
    vision::Picture picture_;
    std::optional<vision::SceneReader> reader_;  ///< Of that frame.
    vision::Picture whole_;
    std::optional<vision::Rect> queue_area_;
    vision::Scene scene_{};

    Board expected_;
    Board believed_;
    int busy_rows_ = 0;
    bool is_ghost_seen_ = false;
    std::optional<Surprise> surprise_;

    std::uint64_t frames_ = 0;
    double seconds_reading_ = 0;
};

}  // namespace minolab::screen
