// Many games at once, as flat arrays.
#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "experiments/library/internals.hpp"
#include "experiments/system/machine.hpp"
#include "search/base/parallel.hpp"
#include "search/moves/game_batch.hpp"

namespace minolab::v1 {

struct Games::Data {
    Rules rules;
    GameBatch batch;
    std::shared_ptr<tbb::task_arena> threads;  ///< None for one.

    /// Calls work(first, count) for runs of games that together are all.
    template <class Work>
    void in_parts(Work work) const {
        constexpr std::size_t kPart = 128;
        const std::size_t games = batch.seats().size();
        const std::size_t parts = (games + kPart - 1) / kPart;
        const auto do_part = [&](std::size_t part) { work(part * kPart, std::min(kPart, games - part * kPart)); };
        if (threads) return threads->execute([&] { for_each_in_parallel(parts, do_part); });
        for (std::size_t part = 0; part < parts; ++part) do_part(part);
    }

    void check_one_each(std::size_t size, std::string_view what) const {
        if (size != batch.seats().size())
            throw InputError(fmt::format("there are {} games, but {} {}", batch.seats().size(), size, what));
    }
};

Games::Games(const Rules& rules, std::size_t count, std::uint64_t seed, int threads, bool restarts) {
    constexpr std::size_t kMostGames = 1'000'000;
    if (count < 1 || count > kMostGames)
        throw InputError(fmt::format("a batch has 1 to 1,000,000 games, not {}", count));
    if (threads < 0) throw InputError("a batch needs 1 thread or more, or 0 for every CPU");
    const int used = threads == 0 ? usable_cpus() : std::min(threads, usable_cpus());
    with_public_errors([&] {
        data_ = std::make_unique<Data>(Data{rules, GameBatch(Internals::lister(rules), {seed}, count, restarts),
                                            used > 1 ? std::make_shared<tbb::task_arena>(used) : nullptr});
    });
}

Games::Games(const Games& other) : data_(std::make_unique<Data>(*other.data_)) {}

Games& Games::operator=(const Games& other) {
    if (this != &other) *data_ = *other.data_;
    return *this;
}

Games::~Games() = default;

Rules Games::rules() const { return data_->rules; }
std::size_t Games::size() const { return data_->batch.seats().size(); }

Position Games::position(std::size_t game) const {
    if (game >= size()) throw InputError(fmt::format("there is no game {}; they go from 0 to {}", game, size() - 1));
    return Internals::wrap(data_->rules, data_->batch.seats()[game].game.position);
}

BatchPositions Games::positions() const {
    const minolab::Rules& own = Internals::own(data_->rules);
    BatchPositions all;
    for (const GameBatch::Seat& seat : data_->batch.seats()) {
        const minolab::Position& one = seat.game.position;
        all.boards.insert(all.boards.end(), one.board.columns.begin(), one.board.columns.begin() + own.field.width);
        for (int i = 0; i <= own.preview; ++i) all.queues.push_back(public_piece(one.pieces[i]));
        all.held.push_back(one.held ? std::optional(public_piece(*one.held)) : std::nullopt);
        all.combos.push_back(one.counters.combo);
        all.back_to_back.push_back(one.counters.back_to_back ? 1 : 0);
    }
    return all;
}

std::vector<std::int64_t> Games::offsets() const {
    std::vector<std::int64_t> offsets = {0};
    for (const GameBatch::Seat& seat : data_->batch.seats()) offsets.push_back(offsets.back() + std::ssize(seat.moves));
    return offsets;
}

BatchStates Games::next_states(const std::vector<std::string>& features) const {
    const std::size_t width = data_->rules.width();
    const std::vector<Probe> probes = with_public_errors([&] { return parse_probes(features, data_->rules.width()); });
    BatchStates states{offsets(), {}, {}, {}};
    const std::size_t total = states.offsets.back();
    states.boards.resize(total * width);
    states.rows_cleared.resize(total);
    states.features.resize(total * probes.size());
    data_->in_parts([&](std::size_t first, std::size_t count) {
        const std::size_t at = states.offsets[first];
        data_->batch.measure(first, count, probes,
                             {states.boards.data() + at * width, states.rows_cleared.data() + at,
                              states.features.data() + at * probes.size()});
    });
    return states;
}

std::vector<Move> Games::moves() const {
    std::vector<Move> all;
    for (const GameBatch::Seat& seat : data_->batch.seats()) {
        for (const ListedMove& listed : seat.moves) all.push_back(public_move(seat.game.position, listed.action));
    }
    return all;
}

int Games::action_count() const { return ActionNumbers(Internals::own(data_->rules)).count(); }

std::vector<std::int32_t> Games::actions() const {
    const ActionNumbers numbers(Internals::own(data_->rules));
    const std::vector<std::int64_t> firsts = offsets();
    std::vector<std::int32_t> all(firsts.back());
    for (std::size_t k = 0; k < size(); ++k) numbers.write(data_->batch.seats()[k].moves, all.data() + firsts[k]);
    return all;
}

Turns Games::play(std::span<const std::int64_t> choices, std::span<const std::uint8_t> only) {
    data_->check_one_each(choices.size(), "choices");
    if (!only.empty()) data_->check_one_each(only.size(), "entries in `only`");
    std::vector<std::int64_t> checked(size(), -1);
    for (std::size_t k = 0; k < size(); ++k) {
        const std::int64_t moves = std::ssize(data_->batch.seats()[k].moves);
        if (moves == 0 || (!only.empty() && only[k] == 0)) continue;
        if (choices[k] < 0 || choices[k] >= moves) {
            throw InputError(fmt::format("game {} was given choice {}, but its next states go from 0 to {}", k,
                                         choices[k], moves - 1));
        }
        checked[k] = choices[k];
    }
    with_public_errors([&] {
        data_->in_parts([&](std::size_t first, std::size_t count) {
            data_->batch.play(first, std::span(checked).subspan(first, count));
        });
    });
    Turns turns;
    for (const GameBatch::Seat& seat : data_->batch.seats()) {
        turns.lines.push_back(seat.turn.cleared);
        turns.attack.push_back(seat.turn.attack);
        turns.points.push_back(seat.turn.points);
        turns.died.push_back(seat.turn.died ? 1 : 0);
        turns.finished.push_back(seat.is_finished ? 1 : 0);
    }
    return turns;
}

void Games::restart(std::span<const std::uint8_t> only) {
    if (!only.empty()) data_->check_one_each(only.size(), "entries in `only`");
    std::vector<std::size_t> games;
    for (std::size_t k = 0; k < size(); ++k) {
        if (only.empty() || only[k] != 0) games.push_back(k);
    }
    with_public_errors([&] { data_->batch.restart(games); });
}

}  // namespace minolab::v1
