// Searchers that think like another, and then do something else.
#pragma once

#include "search/bots/move_map.hpp"
#include "search/searcher/searcher.hpp"

namespace minolab {

/// For the piece that this use brings: each placement's value in the analysis. What the search left out goes by its
/// one-ply score, below all that it rated. It holds views of the scale, the scorer and the rules.
Fitness analysed_fitness(const ValueScale& scale, const BotScorer& scorer, const Rules& rules, const Position& position,
                         const Analysis& analysis, Use use);

/// It never moves.
std::unique_ptr<Searcher> resigning(std::unique_ptr<Searcher> inner);

/// It steers each piece along a move map with the spec's lag after each input, and plays wherever the piece locks.
std::unique_ptr<Searcher> lagging(std::unique_ptr<Searcher> inner, const BotSpec& spec, const Rules& rules, Isa isa,
                                  Host host);

/// It plays specials by the spec's policy, which compares fields by the bot's board scores.
std::unique_ptr<Searcher> playing_specials(std::unique_ptr<Searcher> inner, const BotSpec& spec, const Rules& rules,
                                           Isa isa);

/// It plays the moves of the bot that the spec's own code makes, and gives each the value 0.
std::unique_ptr<Searcher> own_bot(const BotSpec& spec, const Rules& rules, Isa isa, Host host);

/// Plays a match as if it were alone: it sees neither its opponents nor the garbage that is pending. The bot must
/// outlive it.
std::unique_ptr<Bot> blindfolded(const Bot& bot);

}  // namespace minolab
