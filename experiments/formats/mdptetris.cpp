#include "experiments/formats/mdptetris.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "experiments/io/numbers.hpp"

namespace minolab {
namespace {

/// With the reward, as many terms as a bot file may have.
constexpr int kMostFeatures = 999;

struct Token {
    double value;
    const SourceFile* file;
    int line;

    std::string place() const { return fmt::format("{}:{}", printable(file->path), line); }

    int integer() const {
        if (value != std::round(value) || std::abs(value) > 1e6) {
            throw InputError(fmt::format("{}: {} stands where an id or a count should", place(), value));
        }
        return static_cast<int>(value);
    }
};

std::vector<Token> tokens_of(const SourceFile& file) {
    std::vector<Token> tokens;
    const std::string plain = without_lookalikes(file.text);
    for (int line = 1; const std::string_view text : split(plain, "\n")) {
        for (const std::string_view word : split(text, " \t")) {
            if (word.empty()) continue;
            Token& token = tokens.emplace_back(Token{0, &file, line});
            token.value = at_place(token.place(), [&] { return parse_number(word); });
        }
        ++line;
    }
    return tokens;
}

/// Ids 19 to 22 are a move's change in a feature. Summed along a path they differ from the feature at its end only by
/// a constant, so they choose the same moves.
const std::map<int, Feature>& features_by_id() {
    using enum Feature;
    static const std::map<int, Feature> features = {
        {-14, Diversity},      {-6, ShaftSum},   {-2, RowsWithHoles},   {-1, HoleDepth},        {0, Constant},
        {1, LandingHeight},    {2, ErodedCells}, {3, RowTransitions},   {4, ColumnTransitions}, {5, Holes},
        {6, WellSum},          {7, MaxHeight},   {8, ColumnHeight},     {9, ColumnStep},        {10, FilledCells},
        {11, CellHeights},     {12, ShaftCells}, {13, RowsCleared},     {15, HeightRange},      {17, Bumpiness},
        {18, AggregateHeight}, {19, Bumpiness},  {20, AggregateHeight}, {21, MaxHeight},        {22, Holes},
        {23, RowsCleared}};
    return features;
}

Feature feature_of(const Token& id) {
    const auto found = features_by_id().find(id.integer());
    if (found != features_by_id().end()) return found->second;
    throw InputError(fmt::format("{}: feature id {} is not implemented; the ids are -14, -6, -2 to 13, 15 and 17 to 23",
                                 id.place(), id.integer()));
}

std::optional<TermSpec> reward_term(const Token& id) {
    const Probe rows{Feature::RowsCleared};
    switch (id.integer()) {
        case 0: return std::nullopt;
        case 1: return TermSpec{rows, 1};
        case 2: return TermSpec{rows, 1, {1, 1}};
        case 3: return TermSpec{rows, 1, {0, 1}};
        case 4: return TermSpec{rows, 1, {0, 1, 3, 7, 13}};
        default: throw InputError(fmt::format("{}: reward id {} is not one of 0 to 4", id.place(), id.integer()));
    }
}

/// Ids 19 to 23 describe a move, and a file with one of them weighs the board before the move.
bool describes_a_move(const Token& id) { return id.value >= 19; }

/// Whether the numbers could be `count` or more features of `stride` numbers each: an id, a weight, perhaps a variance.
bool could_be_features(std::span<const Token> numbers, std::size_t count, std::size_t stride) {
    if (numbers.size() % stride != 0 || numbers.size() < count * stride) return false;
    for (std::size_t i = 0; i < count * stride; i += stride) {
        const auto is_named = [&](const auto& feature) { return feature.first == numbers[i].value; };
        if (std::ranges::none_of(features_by_id(), is_named) || (stride == 3 && numbers[i + 2].value < 0)) return false;
    }
    return true;
}

/// 2 for pairs of id and weight, or 3 where the cross-entropy method added a variance. People lower the count to leave
/// features out, so it does not settle which; a feature on each line does, and failing that what the numbers can mean.
std::size_t numbers_a_feature(std::span<const Token> numbers, std::size_t count) {
    if (numbers.size() < 3 * count) return 2;
    const auto on_last_line = std::ranges::count(numbers, numbers.back().line, &Token::line);
    if ((on_last_line == 2 || on_last_line == 3) && numbers.size() % on_last_line == 0) return on_last_line;
    return could_be_features(numbers, count, 3) && !could_be_features(numbers, count, 2) ? 3 : 2;
}

/// The id and the weight of each feature that the count takes in.
std::vector<std::pair<Token, double>> listed_features(std::span<const Token> tokens,
                                                      std::vector<std::string>& warnings) {
    const std::string place = tokens[2].place();
    const int count = tokens[2].integer();
    if (count > kMostFeatures)
        throw InputError(fmt::format("{}: the count is {}, over the limit of {}", place, count, kMostFeatures));
    const std::span<const Token> numbers = tokens.subspan(3);
    const std::string mismatch =
        fmt::format("{}: the count is {}, but {} numbers follow", place, count, numbers.size());
    if (count <= 0 || std::ssize(numbers) < 2 * count)
        throw InputError(mismatch + "; give an id and a weight for each feature");
    const std::size_t stride = numbers_a_feature(numbers, count);
    if (numbers.size() > count * stride) {
        warnings.push_back(fmt::format("{}; as in mdptetris, only the first {} are read, as {}", mismatch,
                                       count * stride,
                                       stride == 2 ? "pairs of id and weight" : "id, weight and variance"));
    }
    std::vector<std::pair<Token, double>> features;
    for (std::size_t i = 0; i < count * stride; i += stride) features.emplace_back(numbers[i], numbers[i + 1].value);
    return features;
}

}  // namespace

bool looks_like_mdptetris(std::string_view text) {
    return trim(without_lookalikes(text)).find_first_of("+-0123456789") == 0 &&
           text.find('=') == std::string_view::npos;
}

BotFile read_mdptetris(const SourceFile& file, int width) {
    const std::vector<Token> tokens = tokens_of(file);
    if (tokens.size() < 3) {
        throw InputError(fmt::format("{}: an mdptetris file starts with a reward id, a game-over mode and a count",
                                     printable(file.path)));
    }
    BotFile loaded;
    loaded.bot.name = file.stem();
    const auto features = listed_features(tokens, loaded.warnings);
    // mdptetris then adds no reward, and the board's own features are alike for every move.
    const bool weighs_moves = std::ranges::any_of(features, describes_a_move, &std::pair<Token, double>::first);
    if (const auto reward = reward_term(tokens[0]); reward && !weighs_moves) loaded.bot.terms.push_back(*reward);

    const int mode = tokens[1].integer();
    if (std::abs(mode) > 1)
        throw InputError(fmt::format("{}: game-over mode {} is not -1, 0 or 1", tokens[1].place(), mode));
    if (mode != -1) {
        loaded.warnings.push_back(
            fmt::format("{}: game-over mode {} is read as -1: a bot never chooses to lose", tokens[1].place(), mode));
    }

    std::map<Feature, int> columns_listed;
    for (const auto& [id, weight] : features) {
        const Feature feature = feature_of(id);
        if (weighs_moves && !describes_a_move(id)) continue;
        const bool is_mean_height = feature == Feature::AggregateHeight;
        const int column = info_of(feature).values(width) > 1 ? columns_listed[feature]++ : 0;
        if (column >= info_of(feature).values(kMaxWidth))
            throw InputError(id.place() + ": more columns than any field has");
        loaded.bot.terms.push_back({{feature, column}, weight / (is_mean_height ? width : 1)});
    }
    return loaded;
}

}  // namespace minolab
