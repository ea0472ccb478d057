// A bot, its rules and a seed, made ready to play.
#pragma once

#include <memory>

#include "experiments/io/json.hpp"
#include "search/bots/searchers.hpp"

namespace minolab {

struct Setup {
    BotSpec bot;
    Rules rules;
    Seed seed;

    /// Reads the keys `bot`, `rules` and `seed`, checking them as it would a user's files.
    static Setup from_config(const Json& config);
    Json to_config() const;

    /// What a move is expected to cost, from the shape of the tree alone and so the same on every machine.
    double evaluations_per_move() const;
    /// How many games to play together: enough to fill the lanes, and few enough that a round of moves is brief.
    int games_at_once() const;

    bool operator==(const Setup&) const = default;
};

/// Throws InputError if a single move would take hours. By default the current piece and the previews are known.
void refuse_endless_search(const Setup& setup, std::optional<int> known_pieces = {});

/// A term, or all those that have one name. The bot's other scorer is a group without terms.
struct TermGroup {
    std::string name;
    std::vector<Term> terms;
};

/// One group's part in a score.
struct Share {
    std::string name;
    double value;  ///< Of its first feature, summed over the columns that it has terms for.
    double share;  ///< In the weights' units.
};

class Player {
public:
    Player(Setup setup, Isa isa);

    const Setup& setup() const { return setup_; }
    const Searcher& bot() const { return *bot_; }
    const BotScorer& scorer() const { return scorer_; }
    const std::vector<TermGroup>& term_groups() const { return term_groups_; }

    /// A feature of the board that a move leaves or, with no move, of the board as it stands.
    double measure(Probe probe, const Board& board, Move move = {}, const Facts& facts = {}) const;
    /// Each term's share of that move's one-ply score or, with no move, each board term's share.
    std::vector<Share> shares(const Board& board, Move move = {}, const Facts& facts = {}) const;
    /// The sum of the board terms' shares.
    double board_score(const Board& board) const;
    /// One group's share, in the scoring's whole points.
    Score score(const TermGroup& group, const Board& board, Move move, const Facts& facts = {}) const;

private:
    Setup setup_;
    BotScorer scorer_;
    std::unique_ptr<const Searcher> bot_;
    std::vector<TermGroup> term_groups_;
};

using SharedPlayer = std::shared_ptr<const Player>;

}  // namespace minolab
