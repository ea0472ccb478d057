#include "search/game/keys.hpp"

#include <algorithm>
#include <utility>

#include "search/game/path.hpp"

namespace minolab {

KeyCounter::KeyCounter(Rules rules) : rules_(std::move(rules)) {
    rules_.soft_drop = true;  // to hold the key down is to press it once
}

int KeyCounter::count(const Position& position, Action action) {
    const auto [move, flags] = action;
    if (!move.exists()) return flags.use == Use::Skip ? 1 : 0;
    if (flags.spin != Spin::None || position.board.drop(move.shape_index(), move.x()) != move)
        return search(position, action);
    return count_drop(move) + (flags.use == Use::Hold ? 1 : 0);
}

int KeyCounter::search(const Position& position, Action action) const {
    static constexpr std::array kKeys = {Input::Left,          Input::Right, Input::Clockwise,
                                         Input::Anticlockwise, Input::Half,  Input::SoftDrop};
    std::optional<Path> path = shortest_path(rules_, position, action.move, action.flags, kKeys);
    // A few need a soft drop that stops on the way.
    if (!path) path = shortest_path(rules_, position, action.move, action.flags);
    if (!path) return 1;
    const auto is_held = [](Input a, Input b) { return a == Input::Down && b == Input::Down; };
    return static_cast<int>(std::unique(path->begin(), path->end(), is_held) - path->begin());
}

[[gnu::noinline]] std::uint8_t KeyCounter::search_drop(Move move) const {
    Position empty;
    empty.pieces.push_back(move.piece());
    return static_cast<std::uint8_t>(search(empty, {Move::at(move.shape_index(), move.x(), 0)}));
}

}  // namespace minolab
