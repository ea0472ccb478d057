#include "kernels/reference/reach.hpp"

#include <algorithm>
#include <optional>

#include "kernels/reference/grid.hpp"

namespace minolab::reference {
namespace {

/// What moved the piece last.
enum class Last : std::uint8_t { Step, Turn, FarKick };

struct Node {
    int state = 0;
    Cell origin;
    Last last = Last::Step;
};

class Search {
public:
    Search(const Movement& movement, const Field& field, const Board& board, Piece piece, int solid_rows)
        : movement_(movement),
          field_{field.width, field.height - solid_rows, field.overflow},
          skyline_(movement.skyline(field) - solid_rows),
          board_(board),
          piece_(piece) {
        for (int rise = 0; rise < movement.spawn_tries && size_ == 0; ++rise) {
            visit({0, {movement.spawn(field).x, movement.spawn(field).y - solid_rows + rise}});
        }
    }

    template <class Found>
    void run(Found found) {
        for (int next = 0; next < size_; ++next) {
            const Node node = queue_[next];
            const auto [x, y] = node.origin;
            visit({node.state, {x - 1, y}});
            visit({node.state, {x + 1, y}});
            for (const Rotation rotation : kRotations) {
                if (movement_.allows(rotation)) turn(node, rotation);
            }
            if (!visit({node.state, {x, y - 1}}) && !loses(move_of(node))) found(move_of(node), spin_of(node));
        }
    }

private:
    static constexpr int kRows = kMaxHeight + kSkyRows;
    static constexpr int kNodes = kStateCount * kMaxWidth * kRows * 3;

    Move move_of(const Node& node) const {
        const State& state = movement_.states(piece_)[node.state];
        return Move::at(state.shape, node.origin.x + state.corner.x, node.origin.y + state.corner.y);
    }

    std::array<Cell, 4> cells_of(const Node& node) const {
        const State& state = movement_.states(piece_)[node.state];
        std::array<Cell, 4> cells = Move::at(state.shape, 0, 0).cells();
        for (Cell& cell : cells)
            cell = {cell.x + state.corner.x + node.origin.x, cell.y + state.corner.y + node.origin.y};
        return cells;
    }

    bool is_wall(Cell cell) const { return cell.x < 0 || cell.x >= field_.width; }
    bool is_block(Cell cell) const {
        return !is_wall(cell) && cell.y >= 0 && cell.y < kRows && board_.filled(cell.x, cell.y);
    }
    bool is_solid(Cell cell) const { return is_wall(cell) || cell.y < 0 || is_block(cell); }

    /// Queues the node if it is new. Returns whether the piece fits there.
    bool visit(const Node& node) {
        for (const Cell cell : cells_of(node)) {
            if (is_solid(cell) || cell.y >= movement_.roof(field_)) return false;
        }
        const Move move = move_of(node);
        bool& seen = seen_[((node.state * kMaxWidth + move.x()) * kRows + move.y()) * 3 + static_cast<int>(node.last)];
        if (!seen) queue_[size_++] = node;
        seen = true;
        return true;
    }

    void turn(const Node& from, Rotation rotation) {
        const Node plain{turned(from.state, rotation), from.origin, Last::Turn};
        if (visit(plain)) return;
        const std::array<Cell, 4> cells = cells_of(plain);
        const bool only_wall = std::ranges::any_of(cells, [&](Cell cell) { return is_wall(cell); }) &&
                               std::ranges::none_of(cells, [&](Cell cell) { return cell.y < 0 || is_block(cell); });
        if (only_wall || !movement_.wall_kicks_only) {
            for (int number = 0; const Cell kick : movement_.states(piece_)[from.state].kicks_of(rotation).list()) {
                const Last last = number++ >= kFirstFullSpinKick ? Last::FarKick : Last::Turn;
                if (visit({plain.state, {from.origin.x + kick.x, from.origin.y + kick.y}, last})) return;
            }
        }
        if (movement_.spins == SpinRule::BlockBattle) visit({from.state, from.origin, Last::Turn});
    }

    bool loses(Move move) const {
        return (movement_.lock_out && move.y() >= skyline_) || play(Grid(field_, board_), move).loses;
    }

    Spin spin_of(const Node& node) const {
        if (piece_ != Piece::T || node.last == Last::Step || movement_.spins == SpinRule::None) return Spin::None;
        // The centre touches the other three cells. Their sum is four centres, plus one step towards the point.
        const std::array<Cell, 4> cells = cells_of(node);
        Cell centre;
        for (const Cell cell : cells) {
            const auto touches = [&](Cell other) {
                return std::abs(other.x - cell.x) + std::abs(other.y - cell.y) == 1;
            };
            if (std::ranges::count_if(cells, touches) == 3) centre = cell;
        }
        Cell point = {-4 * centre.x, -4 * centre.y};
        for (const Cell cell : cells) point = {point.x + cell.x, point.y + cell.y};

        int blocks = 0;
        int solid = 0;
        int front = 0;
        for (const Cell step : {Cell{-1, -1}, Cell{-1, 1}, Cell{1, -1}, Cell{1, 1}}) {
            const Cell corner = {centre.x + step.x, centre.y + step.y};
            blocks += is_block(corner) ? 1 : 0;
            solid += is_solid(corner) ? 1 : 0;
            front += is_solid(corner) && step.x * point.x + step.y * point.y > 0 ? 1 : 0;
        }
        if (movement_.spins == SpinRule::BlockBattle) return blocks == 3 ? Spin::Full : Spin::None;
        if (solid < 3) return Spin::None;
        return front == 2 || node.last == Last::FarKick ? Spin::Full : Spin::Mini;
    }

    const Movement& movement_;
    Field field_;
    int skyline_;
    const Board& board_;
    Piece piece_;
    std::array<bool, kNodes> seen_{};
    std::array<Node, kNodes> queue_;
    int size_ = 0;
};

}  // namespace

Reach::Reach(const Movement& movement, const Field& field, const Board& board, Piece piece, int solid_rows) {
    Search(movement, field, board, piece, solid_rows).run([&](Move move, Spin spin) {
        spins_[move.code] |= 1U << static_cast<unsigned>(spin);
    });
}

}  // namespace minolab::reference
