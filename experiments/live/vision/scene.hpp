// From the cells that stand out to the stack, the falling piece and its ghost, by what a game of Tetris can show.
#pragma once

#include <string_view>

#include "experiments/live/vision/looks.hpp"

namespace minolab::vision {

struct Scene {
    Board stack;
    Move piece;  ///< Does not exist unless the whole of one is in the air.
    Move ghost;
    Board clipped{};  ///< What shows of a piece that sticks out of the top.
    Move resting{};   ///< In a game under way: a piece that lies on the expected stack, or its ghost.
    Board empty{};    ///< The cells that show the background.
    int rows = 0;     ///< Those of the grid that are under any ceiling.
    /// Why this reading may be wrong; empty if there is no reason.
    std::string_view doubt{};
};

struct Finding {
    Grid grid;
    Scene scene;
};

/// The picture must outlive it.
class SceneReader {
public:
    SceneReader(const Picture& picture, const Grid& grid);

    const Looks& looks() const { return looks_; }

    /// Nothing if no game looks like this.
    std::optional<Scene> read() const;

    /// For a game under way. The scene has that stack, and a doubt unless the picture shows it. Even then it has a
    /// piece that is clear of the lowest `busy_rows`, in which the game may be animating.
    Scene read_expecting(const Board& stack, int busy_rows) const;

private:
    std::optional<Scene> interpret(const Split& split) const;
    bool take_piece_above(const Split& split, const Board& airborne, Scene& scene) const;
    void take_piece_among_stack(const Split& split, Scene& scene) const;
    void take_lone_ghost(const Split& split, Scene& scene) const;
    Move piece_in(const Split& split, const Board& cells) const;
    Move ghost_of(const Split& split, Move piece, const Board& others) const;
    Board block_at(const Split& split, Cell cell, const Board& cells) const;
    Board empty_in(const Split& split) const { return looks_.all() - split.filled - split.cursor; }
    Pixel background_of(const Split& split) const;
    int contrast(const Split& split, Cell cell) const;
    int tolerance(const Split& split, Cell cell) const;
    bool is_hollow(const Split& split, Cell cell) const;
    bool is_paler(const Split& split, Cell cell, Cell other) const;
    void leave_out_cursor(Split& split) const;
    int spread_of(const Board& cells) const;
    bool lies_on_twin(Move piece, const Board& others) const;
    bool is_only_a_floor(const Split& split, const Scene& scene) const;
    bool has_odd_cells(const Split& split, const Scene& scene) const;
    Board faint_among(const Board& cells, const Scene& scene, const Board& sky) const;
    bool hides_blocks(const Split& split, const Scene& scene) const;
    bool has_odd_corner(const Split& split, const Scene& scene) const;
    bool fills_holes(const Split& split, const Scene& scene) const;

    const Picture& picture_;
    Looks looks_;
    std::vector<Split> splits_;
};

}  // namespace minolab::vision
