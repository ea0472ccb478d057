#include "experiments/formats/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "experiments/formats/board_text.hpp"
#include "experiments/io/fields.hpp"
#include "experiments/io/numbers.hpp"
#include "search/beam/widths.hpp"
#include "search/bots/searchers.hpp"
#include "search/game/cheese.hpp"

namespace minolab {
namespace {

using Text = std::string_view;

/// Odds are kept to this many parts in one.
constexpr double kOddsResolution = 1e6;

void set_size(Rules& rules, Text text) {
    const std::vector<Text> sides = split(text, "xX");
    if (sides.size() != 2) throw InputError(fmt::format("{} is not a size; write one like 10x20", in_quotes(text)));
    rules.field.width = at_place("the width", [&] { return parse_int(sides[0], kMinSide, kMaxWidth); });
    rules.field.height = at_place("the height", [&] { return parse_int(sides[1], kMinSide, kMaxHeight); });
}

void set_odds(Rules& rules, Text text) {
    PieceOdds::Weights weights{};
    weights.fill(static_cast<std::uint32_t>(kOddsResolution));
    PieceSet seen;
    for (const Text entry : split(text, ",")) {
        const std::vector<Text> sides = split(entry, "=");
        if (sides.size() != 2) {
            throw InputError(fmt::format("{} is not PIECE=ODDS; write them like T=0.5,S=2", in_quotes(entry)));
        }
        const double odds = parse_number(sides[1], 0, 1000);
        if (odds > 0 && odds * kOddsResolution < 1) throw InputError("odds other than 0 must be at least 0.000001");
        for (const Piece piece : parse_queue(sides[0])) {
            if (seen.contains(piece)) throw InputError(fmt::format("{} is given twice; keep one", letter_of(piece)));
            seen.add(piece);
            weights[index_of(piece)] = static_cast<std::uint32_t>(std::lround(odds * kOddsResolution));
        }
    }
    rules.odds = PieceOdds(weights);
    if (rules.bag_copies > 0 && !rules.odds.is_uniform()) {
        throw InputError("a bag holds every piece equally often; for other odds, give --randomiser weighted");
    }
}

void set_randomiser(Rules& rules, Text text) {
    const std::size_t index = find_name(text, {"uniform", "weighted", "7-bag", "21-bag"}, "randomiser");
    rules.bag_copies = std::array{0, 0, 1, 3}[index];
    if (index != 1) rules.odds = {};
}

Json randomiser_json(const Rules& rules) {
    if (rules.bag_copies > 0) return fmt::format("{}-bag", kPieceCount * rules.bag_copies);
    return rules.odds.is_uniform() ? "uniform" : "weighted";
}

Json odds_json(const Rules& rules) {
    // Lowest terms, unless those are larger than odds may be written.
    std::uint32_t largest = 0;
    for (const Piece piece : PieceSet::all()) largest = std::max(largest, rules.odds[piece]);
    double divisor = 1;
    while (largest / divisor > 1000) divisor *= 10;
    Json odds;
    for (const Piece piece : PieceSet::all()) odds[std::string(1, letter_of(piece))] = rules.odds[piece] / divisor;
    return odds;
}

std::vector<int> parse_list(Text text, int highest, int all) {
    std::vector<int> values;
    for (const Text entry : split(text, ","))
        values.push_back(same_name(entry, "all") ? all : parse_int(entry, 1, highest));
    if (std::ssize(values) > kMaxDepth) throw InputError(fmt::format("give at most {} numbers, one a ply", kMaxDepth));
    return values;
}

std::vector<std::string> sampling_names() { return {"path", "ply", "corrected"}; }

void set_searcher(SearchOptions& options, Text text) {
    const std::vector<std::string> names = searcher_names();
    options.searcher = names[find_name(text, names, "search")];
}

Json widths_json(const SearchOptions& options) {
    Json widths = Json::array();
    for (const int width : options.widths) widths.push_back(width == kKeepAll ? Json("all") : Json(width));
    return widths;
}

void set_sample_pieces(SearchOptions& options, Text text) {
    options.sample_pieces.clear();
    for (const Text entry : split(text, ",")) {
        PieceSet& set = options.sample_pieces.emplace_back();
        for (const Piece piece : parse_queue(same_name(entry, "all") ? kPieceLetters : entry)) {
            if (set.contains(piece))
                throw InputError(fmt::format("{} is in one set twice; keep one", letter_of(piece)));
            set.add(piece);
        }
    }
    if (std::ssize(options.sample_pieces) > kMaxDepth)
        throw InputError(fmt::format("give at most {} sets, one a ply", kMaxDepth));
}

Json sample_pieces_json(const SearchOptions& options) {
    Json sets;
    for (const PieceSet set : options.sample_pieces) {
        std::string letters;
        for (const Piece piece : set) letters += letter_of(piece);
        sets.push_back(letters);
    }
    return sets;
}

constexpr auto kRuleSettings = std::to_array<Setting<Rules>>({
    {"size", "WxH", "4 to 16 columns by 4 to 40 rows", set_size,
     [](const Rules& rules) { return Json(fmt::format("{}x{}", rules.field.width, rules.field.height)); }},
    {"overflow", "before|after", "whether a piece above the top loses before full rows clear, or only after",
     [](Rules& rules, Text text) {
         rules.field.overflow = static_cast<Overflow>(find_name(text, {"before", "after"}, "overflow rule"));
     },
     [](const Rules& rules) { return Json(rules.field.overflow == Overflow::Before ? "before" : "after"); }},
    {"preview", "N", "pieces shown after the current one",
     [](Rules& rules, Text text) { rules.preview = parse_int(text, 0, KnownPieces::kCapacity - 2); },
     [](const Rules& rules) { return Json(rules.preview); }},
    {"hold", "on|off", "whether a piece can be put aside for later",
     [](Rules& rules, Text text) { rules.hold = parse_switch(text); },
     [](const Rules& rules) { return Json(rules.hold); }},
    {"randomiser", "NAME", "uniform, weighted (by --piece-odds), 7-bag or 21-bag", set_randomiser, randomiser_json},
    {"piece_odds", "T=0.5,S=2", "relative odds of the pieces; the others have 1", set_odds, odds_json},
    {"garbage_every", "N", "a row with one hole enters from below after every N pieces; 0 for never",
     [](Rules& rules, Text text) { rules.garbage_every = parse_int(text, 0, 1'000'000'000); },
     [](const Rules& rules) { return Json(rules.garbage_every); }},
    {"cheese", "N", "a race to dig N garbage rows, of which nine show at once; 0 for none",
     [](Rules& rules, Text text) { rules.cheese = parse_int(text, 0, kEndlessCheese); },
     [](const Rules& rules) { return Json(rules.cheese); }},
    {"solid_row_every", "N", "a row that cannot be cleared enters after every N pieces; 0 for never",
     [](Rules& rules, Text text) { rules.solid_row_every = parse_int(text, 0, 1'000'000'000); },
     [](const Rules& rules) { return Json(rules.solid_row_every); }},
    {"solid_rows_after", "N", "the pieces that are played before that count begins",
     [](Rules& rules, Text text) { rules.solid_rows_after = parse_int(text, 0, 1'000'000'000); },
     [](const Rules& rules) { return Json(rules.solid_rows_after); }},
});

constexpr auto kSearchSettings = std::to_array<Setting<SearchOptions>>({
    {"search", "NAME", "a searcher of `minolab info`, such as kubisme (default: the bot's, else expectimax)",
     set_searcher, [](const SearchOptions& options) { return Json(options.searcher); }},
    {"depth", "N", "plies, the current piece included; 1 to 12 (default: the bot's, else 1)",
     [](SearchOptions& options, Text text) { options.depth = parse_int(text, 1, kMaxDepth); },
     [](const SearchOptions& options) { return Json(options.depth); }},
    {"widths", "LIST", "children kept at ply 1, 2, 3...; the last repeats; all keeps every one (default: 8,4,2,2,1)",
     [](SearchOptions& options, Text text) { options.widths = parse_list(text, kKeepAll, kKeepAll); }, widths_json},
    {"beam_width", "N", "states that --search beam keeps at each ply; a budget sets it instead (default: 256)",
     [](SearchOptions& options, Text text) { options.beam_width = parse_int(text, 1, beam::kWidest); },
     [](const SearchOptions& options) { return or_null(options.beam_width); }},
    {"samples", "LIST", "pieces averaged at each chance ply; the last repeats; 7 is exact (default: 7,3)",
     [](SearchOptions& options, Text text) { options.samples = parse_list(text, kPieceCount, kPieceCount); },
     [](const SearchOptions& options) { return Json(options.samples); }},
    {"sample_pieces", "LIST", "the pieces of the first chance plies in place of random ones, such as all,IOT,IS",
     set_sample_pieces, sample_pieces_json},
    {"sampling", "path|ply|corrected",
     "samples depend on the pieces drawn above, or on the ply alone; corrected counts the other pieces\n"
     "too, by one ply, and is the one to use for depth (default: path)",
     [](SearchOptions& options, Text text) {
         options.sampling = static_cast<Sampling>(find_name(text, sampling_names(), "sampling"));
     },
     [](const SearchOptions& options) { return Json(sampling_names()[static_cast<int>(options.sampling)]); }},
    {"blend", "L", "a board at a chance ply is worth L of the search below and 1 - L of its own score (default: 1)",
     [](SearchOptions& options, Text text) { options.blend = parse_number(text, 0, 1); },
     [](const SearchOptions& options) { return Json(options.blend); }},
    {"moves", "drop|reach|auto",
     "straight drops, or every reachable placement; auto is reach, faster (default: the rules')",
     [](SearchOptions& options, Text text) {
         options.moves = static_cast<MoveSet>(find_name(text, move_set_names(), "move set"));
     },
     [](const SearchOptions& options) {
         return options.moves ? Json(move_set_names()[static_cast<int>(*options.moves)]) : Json();
     }},
    {"reach_plies", "N", "plies below this one consider only drops (default: 12)",
     [](SearchOptions& options, Text text) { options.reach_plies = parse_int(text, 0, kMaxDepth); },
     [](const SearchOptions& options) { return Json(options.reach_plies); }},
    {"ties", "generation|scan",
     "of equal moves, the first generated, or the first by states 0, R, 2, L (default: generation)",
     [](SearchOptions& options, Text text) {
         options.ties = static_cast<Ties>(find_name(text, {"generation", "scan"}, "order"));
     },
     [](const SearchOptions& options) { return Json(options.ties == Ties::Scan ? "scan" : "generation"); }},
    {"input_lag", "FRAMES", "steer each piece by the move map, an input every so many frames (default: just place it)",
     [](SearchOptions& options, Text text) { options.lag = parse_int(text, 0, 1000); },
     [](const SearchOptions& options) { return or_null(options.lag); }},
    {"calm_height", "ROWS", "search only one ply while the stack is no higher than this (default: always go deep)",
     [](SearchOptions& options, Text text) { options.calm_height = parse_int(text, 0, kMaxHeight); },
     [](const SearchOptions& options) { return or_null(options.calm_height); }},
    {"win_plies", "N",
     "in a match, play a forced win in up to N moves, and no more than the depth; 0 to 2 (default: 2)",
     [](SearchOptions& options, Text text) { options.win_plies = parse_int(text, 0, 2); },
     [](const SearchOptions& options) { return Json(options.win_plies); }},
    {"nodes", "N", "deepen while a move stays within this many evaluations",
     [](SearchOptions& options, Text text) { options.nodes = parse_count(text); },
     [](const SearchOptions& options) { return or_null(options.nodes); }},
    {"move_time", "T", "deepen for this long a move; the result will not repeat",
     [](SearchOptions& options, Text text) { options.move_seconds = parse_seconds(text); },
     [](const SearchOptions& options) { return or_null(options.move_seconds); }},
    {"death", "SCORE", "the value of having no placement, in the weights' units (default: below any living board)",
     [](SearchOptions& options, Text text) { options.death = parse_number(text); },
     [](const SearchOptions& options) { return or_null(options.death); }},
});

template <class Target>
Json read_all(std::span<const Setting<Target>> settings, const Target& target) {
    Json json;
    for (const Setting<Target>& setting : settings) json[std::string(setting.name)] = setting.read(target);
    return json;
}

}  // namespace

std::vector<std::string> move_set_names() { return {"drop", "reach", "auto"}; }

std::vector<std::string> searcher_names() {
    std::vector<std::string> names;
    for (const SearcherKind& kind : searcher_kinds()) names.emplace_back(kind.name);
    return names;
}

void fit_options_to_searcher(BotSpec& bot) {
    const SearcherKind& kind = kind_of(bot);
    if (kind.needs_net && bot.nets.empty()) {
        throw InputError(fmt::format(
            "--search {} needs a net, and the bot has none; give --bot mino-net, or make one with `minolab train`",
            kind.name));
    }
    const bool scores_otherwise = bot.code || (!bot.nets.empty() && !kind.needs_net);
    if (kind.needs_terms && bot.terms.empty() && !bot.resigns && !scores_otherwise)
        throw InputError(fmt::format("--search {} needs weights, and the bot has none; name another bot", kind.name));
    if (!kind.takes("depth")) {
        bot.search.depth = 1;  // so that a sweep gives it a single row
        return;
    }
    if (bot.search.sampling == Sampling::Corrected && kind.name != "expectimax")
        throw InputError(fmt::format("--search {} has no --sampling corrected; give --search expectimax", kind.name));
    for (const Setting<SearchOptions>& setting : search_settings()) {
        if (kind.takes(setting.name) || setting.read(bot.search) == setting.read({})) continue;
        const Json usual = setting.read({});
        throw InputError(fmt::format("--search {} has no {}; {}, or give --search {}", kind.name,
                                     flag_named(setting.name),
                                     usual.is_null() ? "leave it out" : "leave it at " + usual.dump(),
                                     setting.name == "beam_width" ? "beam" : "expectimax"));
    }
}

std::span<const Setting<Rules>> rule_settings() { return kRuleSettings; }
std::span<const Setting<SearchOptions>> search_settings() { return kSearchSettings; }

Json settings_json(const Rules& rules) { return read_all(rule_settings(), rules); }
Json settings_json(const SearchOptions& options) { return read_all(search_settings(), options); }

}  // namespace minolab
