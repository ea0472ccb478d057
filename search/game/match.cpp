#include "search/game/match.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "search/base/budget.hpp"
#include "search/base/error.hpp"
#include "search/game/garbage.hpp"
#include "search/game/inputs.hpp"

namespace minolab {

int Match::compare(int a, int b) const {
    const auto rank = [&](int seat) {
        constexpr int kBest = std::numeric_limits<int>::max();
        if (winner == seat) return kBest;
        return seats[seat].is_alive() ? kBest - 1 : seats[seat].lost_at;
    };
    return static_cast<int>(rank(a) > rank(b)) - static_cast<int>(rank(a) < rank(b));
}

MatchView Match::view(int seat, const Rules& rules) const {
    MatchView view{.seat = seat, .round = rounds + 1};
    for (std::size_t i = 0; i < seats.size(); ++i) {
        if (!seats[i].is_alive()) continue;
        view.players[i] = &seats[i].game.position;
        if (rules.versus.specials) view.tiles[i] = &seats[i].stock.tiles;
    }
    if (rules.versus.time_bank) view.time_bank = seats[seat].time_bank;
    return view;
}

/// One round of one match, in the order of Block Battle's engine, which the other games share: every piece locks; each
/// seat in turn sends its garbage and gets its solid row; specials are played; the next pieces spawn.
class MatchLoop::Round {
public:
    Round(const MatchLoop& loop, Match& match)
        : loop_(loop),
          rules_(loop.rules_),
          versus_(loop.rules_.versus),
          match_(match),
          size_(static_cast<int>(match.seats.size())) {}

    void play_pieces(std::span<const Answer> answers) {
        ++match_.rounds;
        for (int i = 0; i < size_; ++i) {
            if (!match_.seats[i].is_alive()) continue;
            Part& part = parts_[i];
            part.is_playing = true;
            part.dice = {match_.seed.for_purpose(Purpose::Round, std::uint64_t{kMaxPlayers} * match_.rounds + i)};
            lock_piece(i, answers[i]);
        }
        for (int i = 0; i < size_; ++i) {
            if (parts_[i].sends > 0) attack(i);
            if (parts_[i].is_due_solid_row) add_solid_row(i);
        }
    }

    /// All were decided on the same fields. One whose target has lost meanwhile is kept.
    void play_specials(std::span<const Answer> answers) {
        for (int i = 0; i < size_ && living() > std::min(size_ - 1, 1); ++i) {
            Seat& seat = match_.seats[i];
            const SpecialUse use = answers[i].special;
            if (!seat.is_alive() || seat.stock.queue.empty() || use.kind == SpecialUse::Kind::Wait) continue;
            const bool is_aimed = use.kind == SpecialUse::Kind::Aim;
            if (is_aimed && (use.seat < 0 || use.seat >= size_ || !match_.seats[use.seat].is_alive())) continue;
            const Special special = seat.stock.queue.front();
            seat.stock.queue.erase(seat.stock.queue.begin());
            seat.last.special = special;
            seat.last.use = use;
            if (!is_aimed) continue;
            const Tiles theirs = match_.seats[use.seat].stock.tiles;
            suffer(use.seat, special, seat.stock.tiles);
            if (special == Special::Switch && use.seat != i) suffer(i, special, theirs);
        }
    }

    void finish() {
        if (settle()) return;
        is_spawning_ = true;
        for (int i = 0; i < size_; ++i) {
            if (match_.seats[i].is_alive() && !can_spawn(match_.seats[i].game.position)) lose(i, Loss::BlockedOut);
        }
        match_.is_over = settle() || match_.rounds >= loop_.most_rounds_;
    }

private:
    /// A seat's part in the round.
    struct Part {
        bool is_playing = false;
        bool is_due_solid_row = false;
        int sends = 0;
        Dice dice;
    };

    Action action_of(Seat& seat, const Answer& answer) const {
        const Position& position = seat.game.position;
        if (const std::optional<TimeBank>& bank = versus_.time_bank) {
            const bool is_late = answer.milliseconds > seat.time_bank;
            const bool is_void = is_late || !loop_.is_asked(seat);
            seat.time_outs += is_late ? 1 : 0;
            seat.time_bank = bank->after(seat.time_bank, answer.milliseconds);
            if (is_void) return carry_out(rules_, position, {});
        }
        return within_input_limit(rules_, position, {answer.decision.move, answer.decision.flags});
    }

    void lock_piece(int i, const Answer& answer) {
        Seat& seat = match_.seats[i];
        Position& position = seat.game.position;
        seat.last = {};
        seat.evaluations += answer.decision.evaluations;
        if (answer.decision.loss != Loss::None) return lose(i, answer.decision.loss);

        const Action action = action_of(seat, answer);
        const Counters before = position.counters;
        const Turn& turn = seat.last.turn = loop_.games_.apply(seat.game, action.move, action.flags);
        seat.feats.count(turn);
        if (!action.move.exists() && action.flags.use != Use::Skip) return lose(i, Loss::LockedOut);
        seat.lines += turn.cleared;

        // The solid row waits until the seats before this one have sent their garbage.
        Part& part = parts_[i];
        part.is_due_solid_row = rules_.solid_row_every > 0 && position.counters.since_solid_row == 0;
        position.counters.solid_rows = before.solid_rows;
        const int height = rules_.height_left(before);
        if (!crop(position.board, height) || is_locked_out(action.move, before)) {
            lose(i, Loss::LockedOut);
        } else if (turn.died && !part.is_due_solid_row) {
            lose(i, Loss::ToppedOut);
        }
        if (versus_.specials) follow_tiles(i, turn);

        part.sends = turn.attack - (before.pending - position.counters.pending);
        if (const int rows = rules_.entering(position.counters, turn.cleared); rows > 0) {
            position.counters.pending -= rows;
            receive(i, rows, 0);
        }
    }

    bool is_locked_out(Move move, const Counters& counters) const {
        if (!move.exists()) return false;
        const int y = move.y() + counters.solid_rows;
        return (rules_.field.overflow == Overflow::Before && y + move.shape().height() > rules_.field.height) ||
               (rules_.movement.lock_out && y >= rules_.movement.skyline(rules_.field));
    }

    void follow_tiles(int i, const Turn& turn) {
        Seat& seat = match_.seats[i];
        Board& board = seat.game.position.board;
        Tiles& tiles = seat.stock.tiles;
        if (turn.move.exists() && versus_.specials) {
            // With room for a piece that sticks out until its rows clear.
            const int height = tiles.height();
            tiles.rows.resize(height + 4);
            lock_and_collect(seat.stock, turn.move, *versus_.specials, parts_[i].dice);
            tiles.rows.resize(height);
        }
        if (turn.garbage > 0) tiles.push_up(Tiles::of(board, tiles.width, 1).rows[0]);
        board = tiles.board();
    }

    void attack(int from) {
        std::array<int, kMaxPlayers> targets{};
        int count = 0;
        for (int step = 1; step < size_; ++step) {
            if (parts_[(from + step) % size_].is_playing) targets[count++] = (from + step) % size_;
        }
        if (count > 1 && versus_.target != Targeting::All) {
            targets[0] = targets[versus_.target == Targeting::Next ? 0 : parts_[from].dice.below(count)];
            count = 1;
        }
        const int rows = parts_[from].sends;
        for (const int target : std::span(targets.data(), count)) {
            if (versus_.entering_rows > 0) {
                std::int32_t& pending = match_.seats[target].game.position.counters.pending;
                pending = std::min(pending + rows, kMostPending);
            } else {
                receive(target, rows, match_.seats[from].sent);
            }
        }
        match_.seats[from].sent += rows;
    }

    void receive(int i, int rows, std::int64_t sent_before) {
        Seat& seat = match_.seats[i];
        Position& position = seat.game.position;
        const int height = rules_.height_left(position.counters);
        const bool fits = position.board.height() + rows <= height;
        rows = std::min(rows, height);
        seat.last.received += rows;
        if (versus_.specials) {
            add_classic_rows(seat.stock.tiles, rows, parts_[i].dice);
            position.board = seat.stock.tiles.board();
        } else {
            add_garbage_rows(position.board, rules_.field.width, rows, sent_before, versus_, parts_[i].dice);
        }
        if (fits) return;
        crop(position.board, height);
        lose(i, Loss::ToppedOut);
    }

    void add_solid_row(int i) {
        Seat& seat = match_.seats[i];
        Position& position = seat.game.position;
        if (rules_.height_left(position.counters) == 0) return lose(i, Loss::ToppedOut);
        ++position.counters.solid_rows;
        if (versus_.specials) seat.stock.tiles.rows.pop_back();
        if (!crop(position.board, rules_.height_left(position.counters))) lose(i, Loss::ToppedOut);
    }

    void suffer(int i, Special special, const Tiles& other) {
        Seat& seat = match_.seats[i];
        if (seat.stock.tiles.rows.empty()) return;  // solid rows have taken the whole field
        if (!apply_special(special, seat.stock.tiles, parts_[i].dice, &other)) lose(i, Loss::ToppedOut);
        seat.game.position.board = seat.stock.tiles.board();
    }

    bool can_spawn(const Position& position) const {
        const int solid_rows = position.counters.solid_rows;
        return position.board.height() + solid_rows + kFarthestCell <= rules_.movement.spawn(rules_.field).y ||
               FallingPiece::spawn(rules_, position.board, position.pieces[0], position.counters);
    }

    void lose(int i, Loss loss) {
        if (rules_.oddities.winner_slot && size_ == 2) slot_ = slot_ == i ? std::nullopt : std::optional(1 - i);
        Seat& seat = match_.seats[i];
        if (!seat.is_alive()) return;
        seat.loss = loss;
        seat.lost_at = 2 * match_.rounds + (is_spawning_ ? 1 : 0);
    }

    int living() const { return static_cast<int>(std::ranges::count_if(match_.seats, &Seat::is_alive)); }

    /// Ends the match if it is decided.
    bool settle() {
        const int left = living();
        match_.is_over = left <= std::min(size_ - 1, 1);
        if (!match_.is_over) return false;
        const auto survivor = std::ranges::find_if(match_.seats, &Seat::is_alive);
        match_.winner = left == 1 ? static_cast<int>(survivor - match_.seats.begin()) : slot_;
        return true;
    }

    static constexpr int kMostPending = 1'000'000;

    const MatchLoop& loop_;
    const Rules& rules_;
    const VersusRules& versus_;
    Match& match_;
    int size_;
    std::array<Part, kMaxPlayers> parts_{};
    bool is_spawning_ = false;
    /// The engine's note of the winner of two. A loss fills it with the other seat, or empties it if it names the
    /// loser.
    std::optional<int> slot_;
};

MatchLoop::MatchLoop(const Rules& rules, int most_rounds) : rules_(rules), games_(rules), most_rounds_(most_rounds) {
    if (rules.cheese > 0)
        throw InputError("a cheese race is for play, endure, survival, sweep and tune; leave out --cheese");
}

Match MatchLoop::start(Seed seed, std::span<const int> bots) const {
    Match match{seed};
    match.seats.reserve(bots.size());
    for (std::uint64_t i = 0; const int bot : bots) {
        const Seed own = i == 0 || rules_.versus.same_pieces ? seed : seed.for_purpose(Purpose::Seat, i);
        Seat& seat = match.seats.emplace_back(Seat{games_.start(own), bot});
        if (rules_.versus.time_bank) seat.time_bank = rules_.versus.time_bank->most;
        if (rules_.versus.specials) seat.stock.tiles = Tiles::of({}, rules_.field.width, rules_.field.height);
        ++i;
    }
    return match;
}

void MatchLoop::play_round(std::span<const Contender> contenders, std::span<Match* const> matches) {
    std::size_t seats = 0;
    for (const Match* match : matches) seats += match->seats.size();
    answers_.assign(seats, {});
    views_.resize(seats);
    {
        MemoryLoan loan;
        for (int bot = 0; const Contender& contender : contenders) ask(contender, bot++, matches, loan);
        loan.keep();
    }

    for (Answer* next = answers_.data(); Match * match : matches) {
        const std::span answers(std::exchange(next, next + match->seats.size()), match->seats.size());
        Round round(*this, *match);
        round.play_pieces(answers);
        if (rules_.versus.specials) {
            for (int i = 0; i < std::ssize(answers); ++i) {
                const Seat& seat = match->seats[i];
                if (!is_asked(seat) || seat.stock.queue.empty()) continue;
                const MatchView view = match->view(i, rules_);
                Position position = seat.game.position;
                position.match = &view;
                answers[i].special = contenders[seat.bot].bot->use_special(position, seat.stock.queue.front());
            }
            round.play_specials(answers);
        }
        round.finish();
    }
}

void MatchLoop::apply(Match& match, std::span<const Answer> answers) const {
    Round round(*this, match);
    round.play_pieces(answers);
    round.play_specials(answers);
    round.finish();
}

bool MatchLoop::is_asked(const Seat& seat) const {
    return seat.is_alive() && !(rules_.versus.time_bank && seat.time_outs >= rules_.versus.time_bank->time_outs);
}

void MatchLoop::ask(const Contender& contender, int bot, std::span<Match* const> matches, MemoryLoan& loan) {
    positions_.clear();
    slots_.clear();
    for (std::size_t at = 0; Match * match : matches) {
        for (int i = 0; i < std::ssize(match->seats); ++i, ++at) {
            Seat& seat = match->seats[i];
            if (seat.bot != bot || !is_asked(seat)) continue;
            views_[at] = match->view(i, rules_);
            seat.game.position.match = &views_[at];
            if (contender.bot->keeps_memory()) loan.lend(seat.game);
            positions_.push_back(&seat.game.position);
            slots_.push_back(&answers_[at]);
        }
    }
    // A position shows its match only while the bot is being asked, so that no copy of it points at scratch space.
    struct Unlink {
        std::span<Position* const> positions;
        ~Unlink() {
            for (Position* position : positions) position->match = nullptr;
        }
    } const unlink{positions_};

    const PositionList positions(positions_.data(), positions_.size());
    decisions_.assign(positions.size(), {});
    if (!contender.is_timed && !positions.empty()) contender.bot->choose(positions, decisions_);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        if (contender.is_timed) {
            const Clock::time_point start = Clock::now();
            contender.bot->choose(positions.subspan(i, 1), {&decisions_[i], 1});
            slots_[i]->milliseconds = 1000 * seconds_since(start);
        }
        slots_[i]->decision = decisions_[i];
    }
}

}  // namespace minolab
