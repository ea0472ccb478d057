#include "search/searcher/wins.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "search/game/falling.hpp"
#include "search/moves/landing_list.hpp"
#include "search/moves/search_context.hpp"

namespace minolab {
namespace {

/// Whether a chain of empty cells leads from the sky to the lowest row.
bool is_open_to_the_floor(const Board& board, int width) {
    std::array<Column, kMaxWidth + 2> reached{};  // with a wall at each end
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int x = 1; x <= width; ++x) {
            const Column own = reached[x] | ~Column{0} << board.height();
            const Column next = (own | own >> 1U | own << 1U | reached[x - 1] | reached[x + 1]) & ~board.columns[x - 1];
            if ((next & 1U) != 0) return true;
            has_grown |= std::exchange(reached[x], next) != next;
        }
    }
    return false;
}

}  // namespace

/// One search, against one opponent.
class WinFinder::Hunt {
public:
    Hunt(const WinFinder& finder, const Position& own, const Position& opponent)
        : finder_(finder),
          rules_(finder.rules_),
          own_(own),
          opponent_(opponent),
          waits_(rules_.versus.entering_rows > 0) {}

    /// `spare` rows are known not to be enough.
    std::optional<Action> win_in(int moves, int spare, PieceSet pieces) {
        const Side start{own_};
        for (const Action first : actions_of(start, own_.pieces[0], finder_.reach_plies_ < 1, false)) {
            const Side middle = after(start, first);
            if (!is_standing(middle)) continue;
            if (moves == 1) {
                const std::optional<Threat> threat =
                    middle.sends > spare ? forced_loss({middle.sends, 0}, 1) : std::nullopt;
                if (threat && survives(middle, *threat)) return first;
            } else if (middle.position.pieces.size() > 0) {
                const PieceSet left = rules_.hold ? pieces : PieceSet::of(middle.position.pieces[0]);
                const int short_by = spare - middle.sends;
                if (finder_.bounds_.most_attack(middle.position, left, 1, short_by) > short_by &&
                    has_finish(middle, spare))
                    return first;
            }
        }
        return std::nullopt;
    }

private:
    /// A player some moves on. Garbage that has entered counts as solid rows, since its holes are unknown.
    struct Side {
        Position position;
        int buried = 0;
        int sends = 0;  ///< With its last move.

        int floor() const { return position.counters.solid_rows + buried; }
    };
    /// The most that a doomed opponent can send in its first round, and in all.
    struct Threat {
        int first = 0;
        int total = 0;
        bool lasts_to_spawn = false;  ///< Whether it can hold out until the spawn after the last round.
    };
    using Plan = std::array<int, 2>;  ///< The rows that each own move sends.

    bool is_standing(const Side& side) const {
        return side.position.board.height() + side.floor() <= rules_.field.height;
    }

    /// The current piece, or any if it is unknown.
    static PieceSet current_of(const Side& side) {
        return side.position.pieces.size() > 0 ? PieceSet::of(side.position.pieces[0]) : PieceSet::all();
    }

    /// The opponent's piece is taken to spawn in whichever orientation suits it.
    std::pair<int, int> orientations_of(const Side& side, bool is_opponent) const {
        if (is_opponent && rules_.random_orientation) return {0, kStateCount};
        return {side.position.counters.orientation(), side.position.counters.orientation() + 1};
    }

    bool can_spawn(const Side& side, Piece piece, bool is_opponent) const {
        const auto [first, end] = orientations_of(side, is_opponent);
        for (int state = first; state < end; ++state) {
            if (FallingPiece::spawn(rules_, side.position.board, piece, side.floor(), state)) return true;
        }
        return false;
    }

    std::vector<Action> actions_of(const Side& side, Piece current, bool drops_only, bool is_opponent) {
        std::vector<Action> actions;
        actions.reserve(kMaxDrops);
        const Position& position = side.position;
        if (!is_standing(side) || !can_spawn(side, current, is_opponent)) return actions;
        const auto add = [&](Piece piece, Use use) {
            if (drops_only && position.board.height() + side.floor() <= finder_.bounds_.open_height() &&
                position.board.height() + side.floor() + 4 <= rules_.field.height) {
                return for_each_drop(position.board, rules_.field.width, piece, [&](Move move) {
                    actions.push_back({move, {.use = use}});
                });
            }
            const auto listed_before = std::ssize(actions);
            const auto [first, end] = orientations_of(side, is_opponent);
            for (int state = first; state < end; ++state) {
                const ReachTable& reach_table = finder_.reach_tables_[reach_index(rules_, piece, side.floor(), state)];
                for (const Landing& landing :
                     landings_.find(finder_.kernels_, reach_table, std::array{&position.board}, {drops_only})) {
                    actions.push_back({landing.move, {landing.spin, use}});
                }
            }
            // The kernels list them in no set order, and every instruction set must find the same win.
            std::ranges::sort(actions.begin() + listed_before, actions.end(), {}, [](Action one) {
                return Placement{one.move, one.flags.spin};
            });
        };
        add(current, Use::Place);
        if (const std::optional<Piece> other = position.piece_from_hold(); rules_.hold && other) {
            add(*other, Use::Hold);
        } else if (rules_.hold && is_opponent) {
            for (const Piece piece : PieceSet::all()) add(piece, Use::Hold);
        }
        if (position.counters.skips > 0) actions.push_back({{}, {.use = Use::Skip}});
        return actions;
    }

    /// The side must know its current piece.
    Side after(Side side, Action action) const {
        Position& position = side.position;
        if (action.flags.use == Use::Hold) position.swap_hold();
        if (position.pieces.size() > 0) position.pieces.pop_front();
        Outcome outcome = play(position.board, action.move, action.flags, rules_.field.width);
        outcome.leaves_board_empty &= side.buried == 0;
        const Counters before = std::exchange(position.counters, rules_.after(position.counters, outcome));
        Counters& counters = position.counters;
        counters.next_orientation();
        side.sends = static_cast<int>(counters.attack - before.attack) - (before.pending - counters.pending);
        const int entering = rules_.entering(counters, outcome.rows);
        counters.pending -= entering;
        side.buried += entering;
        return side;
    }

    bool has_finish(const Side& middle, int spare) {
        const Piece piece = middle.position.pieces[0];
        for (const Action second : actions_of(middle, piece, finder_.reach_plies_ < 2, false)) {
            const bool is_quiet =
                !second.move.exists() || rows_filled(middle.position.board, second.move, rules_.field.width) == 0;
            if (is_quiet && middle.sends <= spare) continue;
            const int sends = after(middle, second).sends;
            const std::optional<Threat> threat =
                middle.sends + sends > spare ? forced_loss({middle.sends, sends}, 2) : std::nullopt;
            if (!threat) continue;

            // The second move must be as good on top of the most garbage that can come before it.
            Side lifted = middle;
            lifted.buried += waits_ ? 0 : threat->first;
            if (lifted.buried > 0 && second.move.exists() && second.move.y() == 0) continue;
            if (std::ranges::count(actions_of(lifted, piece, finder_.reach_plies_ < 2, false), second) == 0) continue;
            Side end = after(lifted, second);
            end.buried -= lifted.buried - middle.buried;
            if (end.sends == sends && survives(end, *threat)) return true;
        }
        return false;
    }

    /// Where garbage waits, the opponent falls a round after the last own move, which leaves one more piece to place.
    bool survives(Side side, const Threat& threat) const {
        side.buried += threat.total + side.position.counters.pending;
        if (waits_) return side.position.board.height() + side.floor() + 4 < finder_.bounds_.open_height();
        bool is_safe = is_standing(side);
        for (const Piece piece : current_of(side))
            is_safe = is_safe && (!threat.lasts_to_spawn || can_spawn(side, piece, false));
        return is_safe;
    }

    /// Nothing if the opponent can live through the plan.
    std::optional<Threat> forced_loss(Plan plan, int moves) {
        const auto [known, is_new] = forced_losses_.try_emplace({plan[0], plan[1], moves});
        Threat threat;
        if (is_new && !escapes({opponent_}, plan, 0, moves + (waits_ ? 1 : 0), 0, threat)) known->second = threat;
        return known->second;
    }

    bool escapes(const Side& side, Plan plan, int round, int rounds, int sent, Threat& threat) {
        if (round == rounds) {
            threat.lasts_to_spawn = true;
            bool has_room = false;
            for (const Piece piece : current_of(side)) has_room = has_room || can_spawn(side, piece, true);
            return has_room;
        }
        if (side.buried > 0 && is_open_to_the_floor(side.position.board, rules_.field.width)) return true;
        for (const Piece piece : current_of(side)) {
            Side knowing = side;
            if (knowing.position.pieces.size() == 0) knowing.position.pieces.push_back(piece);
            for (const Action action : actions_of(knowing, piece, false, true)) {
                Side next = after(knowing, action);
                if (round == 0) threat.first = std::max(threat.first, next.sends);
                threat.total = std::max(threat.total, sent + next.sends);
                // What it sent before waits on the other side, and cancels part of the plan.
                const int rows = round < 2 ? std::max(plan[round] - (waits_ ? sent : 0), 0) : 0;
                (waits_ ? next.position.counters.pending : next.buried) += rows;
                if (is_standing(next) && escapes(next, plan, round + 1, rounds, sent + next.sends, threat)) return true;
            }
        }
        return false;
    }

    const WinFinder& finder_;
    const Rules& rules_;
    const Position& own_;
    const Position& opponent_;
    bool waits_;
    LandingList landings_;
    std::map<std::array<int, 3>, std::optional<Threat>> forced_losses_;
};

WinFinder::WinFinder(const Kernels& kernels, const Rules& rules, const SearchOptions& options)
    : kernels_(kernels),
      rules_(rules),
      plies_(std::min(options.win_plies, options.depth)),
      reach_plies_(options.scope().plies_under(rules)),
      bounds_(rules_, reach_plies_ == 0) {
    const bool has_attack = rules.attack != Award{} || rules.points_per_attack > 0;
    if (!has_attack || rules.garbage_every > 0) plies_ = 0;
    if (plies_ > 0) reach_tables_ = list_reach_tables(rules, rules.field.height);
}

std::optional<Action> WinFinder::find(const Position& position) const {
    const Position* const opponent =
        plies_ > 0 && position.match != nullptr ? position.match->sole_opponent() : nullptr;
    if (opponent == nullptr) return std::nullopt;
    PieceSet pieces = position.held ? PieceSet::of(*position.held) : PieceSet{};
    for (int i = 0; i < std::min(plies_ + (rules_.hold ? 1 : 0), position.pieces.size()); ++i)
        pieces.add(position.pieces[i]);

    // Nearly every position ends at one of these.
    int spare = bounds_.plainly_spare_rows(*opponent, plies_);
    const int most = bounds_.most_attack(position, pieces, plies_, spare);
    if (most <= spare) return std::nullopt;
    spare = std::max(spare, bounds_.spare_rows(*opponent, plies_, most));
    if (most <= spare) return std::nullopt;

    Hunt hunt(*this, position, *opponent);
    for (int moves = 1; moves <= plies_; ++moves) {
        // An opponent who falls unaided is beaten by any move that outlasts it. That is looked for in one move only.
        const int safe = spare < 0 && moves == 1 ? bounds_.spare_rows(*opponent, 1, most) : std::max(spare, 0);
        if (bounds_.most_attack(position, pieces, moves, safe) <= safe) continue;
        if (const std::optional<Action> win = hunt.win_in(moves, safe, pieces)) return win;
    }
    return std::nullopt;
}

void WinFinder::improve(PositionList positions, std::span<Decision> decisions) const {
    for (std::size_t i = 0; i < positions.size(); ++i) {
        if (const std::optional<Action> win = find(*positions[i]))
            decisions[i].set(win->move, win->flags, decisions[i].evaluations);
    }
}

}  // namespace minolab
