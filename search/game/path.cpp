#include "search/game/path.hpp"

#include <algorithm>

namespace minolab {

std::optional<TimedPiece> piece_in_play(const Rules& rules, const Position& position, Use use) {
    const auto spawn = [&](Piece piece) -> std::optional<TimedPiece> {
        const auto falling = FallingPiece::spawn(rules, position.board, piece, position.counters);
        if (!falling) return std::nullopt;
        return TimedPiece(*falling,
                          rules.timing ? std::optional(rules.timing->at(position.counters.level)) : std::nullopt);
    };
    const std::optional<TimedPiece> current = spawn(position.pieces[0]);
    if (!current || use == Use::Place) return current;
    if (use == Use::Skip) return position.counters.skips > 0 ? current : std::nullopt;
    const std::optional<Piece> other = position.piece_from_hold();
    return rules.hold && other ? spawn(*other) : std::nullopt;
}

std::optional<Path> shortest_path(const Rules& rules, const Position& position, Move move, MoveFlags flags) {
    return shortest_path(rules, position, move, flags,
                         std::array{Input::Left, Input::Right, Input::Clockwise, Input::Anticlockwise, Input::Half,
                                    Input::SoftDrop, Input::Down});
}

std::optional<Path> shortest_path(const Rules& rules, const Position& position, Move move, MoveFlags flags,
                                  std::span<const Input> inputs) {
    const std::optional<TimedPiece> start = piece_in_play(rules, position, flags.use);
    if (!start) return std::nullopt;
    if (flags.use == Use::Skip) return Path{Input::Skip};

    struct Step {
        FallingPiece piece;
        std::size_t previous;
        Input input;
    };
    std::vector<Step> steps = {{start->piece(), 0, Input::Hold}};
    std::vector<bool> seen(FallingPiece::kKeyCount);
    seen[start->piece().key()] = true;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        FallingPiece dropped = steps[at].piece;
        dropped.press(Input::HardDrop);
        if (dropped.placement() == Placement{move, flags.spin}) {
            Path path = {Input::HardDrop};
            for (; at != 0; at = steps[at].previous) path.push_back(steps[at].input);
            if (flags.use == Use::Hold) path.push_back(Input::Hold);
            std::ranges::reverse(path);
            return path;
        }
        for (const Input input : inputs) {
            FallingPiece next = steps[at].piece;
            if (!next.press(input) || seen[next.key()]) continue;
            seen[next.key()] = true;
            steps.push_back({next, at, input});
        }
    }
    return std::nullopt;
}

std::optional<Action> replay(const Rules& rules, const Position& position, std::span<const Input> path, int lag) {
    if (path.empty()) return std::nullopt;
    Use use = Use::Place;
    if (path[0] == Input::Hold) use = Use::Hold;
    if (path[0] == Input::Skip) use = Use::Skip;
    const std::optional<TimedPiece> start = piece_in_play(rules, position, use);
    if (!start) return std::nullopt;
    if (use == Use::Skip) return Action{{}, {.use = use}};

    TimedPiece timed = *start;
    for (const Input input : path.subspan(use == Use::Hold ? 1 : 0)) {
        timed.press(input);
        timed.wait(lag);
    }
    if (!timed.has_locked()) return std::nullopt;
    const Placement placement = timed.piece().placement();
    return Action{placement.move, {placement.spin, use}};
}

}  // namespace minolab
