#include "experiments/formats/mdptetris.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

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

/// 2 for pairs of id and weight, or 3 where the cross-entropy method added a variance.
std::size_t numbers_a_feature(const std::vector<Token>& tokens, const SourceFile& file) {
    if (tokens.size() < 3) {
        throw InputError(fmt::format("{}: an mdptetris file starts with a reward id, a game-over mode and a count",
                                     printable(file.path)));
    }
    const int count = tokens[2].integer();
    if (count > kMostFeatures) {
        throw InputError(
            fmt::format("{}: the count is {}, over the limit of {}", tokens[2].place(), count, kMostFeatures));
    }
    const auto given = std::ssize(tokens) - 3;
    if (count > 0 && (given == 2 * count || given == 3 * count)) return given / count;
    throw InputError(fmt::format("{}: the count is {}, but {} numbers follow; give an id and a weight for each feature",
                                 tokens[2].place(), count, given));
}

}  // namespace

bool looks_like_mdptetris(std::string_view text) {
    return trim(without_lookalikes(text)).find_first_of("+-0123456789") == 0 &&
           text.find('=') == std::string_view::npos;
}

BotFile read_mdptetris(const SourceFile& file, int width) {
    const std::vector<Token> tokens = tokens_of(file);
    const std::size_t stride = numbers_a_feature(tokens, file);
    BotFile loaded;
    loaded.bot.name = file.stem();
    if (const auto reward = reward_term(tokens[0])) loaded.bot.terms.push_back(*reward);

    const int mode = tokens[1].integer();
    if (std::abs(mode) > 1)
        throw InputError(fmt::format("{}: game-over mode {} is not -1, 0 or 1", tokens[1].place(), mode));
    if (mode != -1) {
        loaded.warnings.push_back(
            fmt::format("{}: game-over mode {} is read as -1: a bot never chooses to lose", tokens[1].place(), mode));
    }

    std::map<Feature, int> columns_listed;
    for (std::size_t i = 3; i < tokens.size(); i += stride) {
        const Feature feature = feature_of(tokens[i]);
        const bool is_mean_height = feature == Feature::AggregateHeight;
        const int column = info_of(feature).values(width) > 1 ? columns_listed[feature]++ : 0;
        if (column >= info_of(feature).values(kMaxWidth))
            throw InputError(tokens[i].place() + ": more columns than any field has");
        loaded.bot.terms.push_back({{feature, column}, tokens[i + 1].value / (is_mean_height ? width : 1)});
    }
    return loaded;
}

}  // namespace minolab
