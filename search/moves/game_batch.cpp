#include "search/moves/game_batch.hpp"

#include "search/base/error.hpp"

namespace minolab {

ActionNumbers::ActionNumbers(const Rules& rules)
    : width_(rules.field.width),
      skip_((rules.hold ? 2 : 1) * kStateCount * width_),
      first_other_(skip_ + (rules.skips == Award{} ? 0 : 1)),
      count_(first_other_ + (rules.moves == MoveSet::Drop ? 0 : kMostOthers)) {}

void ActionNumbers::write(std::span<const ListedMove> moves, std::int32_t* numbers) const {
    int other = first_other_;
    for (const ListedMove& listed : moves) {
        const auto& [move, flags] = listed.action;
        if (flags.use == Use::Skip) {
            *numbers++ = skip_;
        } else if (listed.is_drop) {
            *numbers++ = ((flags.use == Use::Hold ? kStateCount : 0) + move.orientation()) * width_ + move.x();
        } else {
            *numbers++ = other < count_ ? other++ : -1;
        }
    }
}

GameBatch::GameBatch(const MoveLister& lister, Seed seed, std::size_t count, bool restarts)
    : lister_(&lister), loop_(lister.rules()), restarts_(restarts) {
    seats_.reserve(count);
    std::vector<Seat*> all(count);
    for (std::size_t k = 0; k < count; ++k) all[k] = &seats_.emplace_back(Seat{loop_.start(seed.stream(k))});
    list_moves(std::move(all), true);
}

void GameBatch::play(std::size_t first, std::span<const std::int64_t> choices) {
    const Rules& rules = lister_->rules();
    std::vector<Seat*> going_on;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        Seat& seat = seats_[first + i];
        seat.turn = {};
        seat.is_finished = false;
        if (choices[i] < 0) continue;
        const Action action = seat.moves[choices[i]].action;
        seat.moves.clear();
        seat.turn = loop_.apply(seat.game, action.move, action.flags);
        seat.is_finished = !seat.turn.died && rules.cheese > 0 && seat.game.cheese.is_dug();
        const bool has_ended = seat.turn.died || seat.is_finished;
        if (has_ended && restarts_) GameLoop::restart(seat.game, rules);
        if (!has_ended || restarts_) going_on.push_back(&seat);
    }
    list_moves(std::move(going_on), restarts_);
}

void GameBatch::restart(std::span<const std::size_t> games) {
    std::vector<Seat*> chosen;
    for (const std::size_t k : games) {
        GameLoop::restart(seats_[k].game, lister_->rules());
        seats_[k].moves.clear();
        chosen.push_back(&seats_[k]);
    }
    list_moves(std::move(chosen), true);
}

/// A piece with no place is played as a death, so that the stream goes on as it does under a bot.
void GameBatch::list_moves(std::vector<Seat*> seats, bool restarts) const {
    constexpr int kMostDeathsInARow = 1000;
    for (int round = 0; !seats.empty(); ++round) {
        if (round == kMostDeathsInARow) throw InputError("under these rules no piece can be placed in a new game");
        std::vector<const Position*> positions(seats.size());
        std::ranges::transform(seats, positions.begin(), [](const Seat* seat) { return &seat->game.position; });
        const std::vector<ListedMove> listed = lister_->list(positions);
        for (auto first = listed.begin(), end = first; first != listed.end(); first = end) {
            end =
                std::find_if(first, listed.end(), [&](const ListedMove& move) { return move.parent != first->parent; });
            seats[first->parent]->moves.assign(first, end);
        }
        std::erase_if(seats, [](const Seat* seat) { return !seat->moves.empty(); });
        for (Seat* seat : seats) {
            seat->turn.died = loop_.apply(seat->game, {}).died;
            if (restarts) GameLoop::restart(seat->game, lister_->rules());
        }
        if (!restarts) return;
    }
}

void GameBatch::measure(std::size_t first, std::size_t count, std::span<const Probe> probes, Afterstates out) const {
    std::vector<const Position*> positions;
    std::vector<ListedMove> moves;
    moves.reserve(count * kStateCount * lister_->rules().field.width);
    for (const Seat& seat : seats().subspan(first, count)) {
        const auto own = moves.insert(moves.end(), seat.moves.begin(), seat.moves.end());
        for (ListedMove& move : std::span(own, moves.end())) move.parent = positions.size();
        positions.push_back(&seat.game.position);
    }
    lister_->measure(positions, moves, probes, out);
}

}  // namespace minolab
