#include "experiments/formats/bot_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "experiments/formats/added_bots.hpp"
#include "experiments/formats/board_text.hpp"
#include "experiments/formats/mdptetris.hpp"
#include "experiments/formats/net_store.hpp"
#include "experiments/formats/rules_file.hpp"
#include "experiments/formats/settings.hpp"
#include "experiments/formats/special_policy_file.hpp"
#include "experiments/io/fields.hpp"
#include "experiments/io/numbers.hpp"
#include "search/score/presets.hpp"

namespace minolab {
namespace {

constexpr std::size_t kMostTerms = 1000;
constexpr std::size_t kLongestCurve = 30'000;
constexpr std::size_t kMostPoints = 300'000;
constexpr std::size_t kMostConditions = 100;

const FeatureInfo& parse_feature(std::string_view name) {
    std::vector<std::string> names;
    for (const FeatureInfo& info : feature_catalogue()) names.emplace_back(info.name);
    return feature_catalogue()[find_name(name, names, "feature")];
}

}  // namespace

Probe parse_probe(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, "[]");
    const FeatureInfo& info = parse_feature(parts[0]);
    const int values = info.values(kMaxWidth);
    if (values == 1 && parts.size() == 1) return {info.feature};
    if (values > 1 && parts.size() == 3 && parts[2].empty()) return {info.feature, parse_int(parts[1], 0, values - 1)};
    throw InputError(fmt::format(fmt::runtime(values == 1 ? "{0} has a single value; write it without [ ]"
                                                          : "{0} has a value for each column; name one, like {0}[0]"),
                                 info.name));
}

namespace {

/// "max_height >= 12"
ConditionSpec parse_condition(std::string_view text) {
    const std::size_t first = text.find_first_of("<>=");
    const std::size_t end = text.find_first_not_of("<>=", first);
    if (end == std::string_view::npos) {
        throw InputError(fmt::format("{} is not a condition; write one like \"max_height >= 12\"", in_quotes(text)));
    }
    ConditionSpec condition{parse_probe(trim(text.substr(0, first)))};
    const double limit = parse_number(text.substr(end), -1e9, 1e9);
    const double steps = info_of(condition.probe.feature).steps_per_unit;
    switch (find_name(text.substr(first, end - first), {"<", "<=", "==", ">=", ">"}, "comparison")) {
        case 0: condition.high = (std::ceil(limit * steps) - 1) / steps; break;
        case 1: condition.high = limit; break;
        case 2: condition.low = condition.high = limit; break;
        case 3: condition.low = limit; break;
        default: condition.low = (std::floor(limit * steps) + 1) / steps;
    }
    return condition;
}

std::vector<std::string> conditions_text(const TermSpec& term) {
    std::vector<std::string> texts;
    for (const auto& [probe, low, high] : term.when) {
        const char* comparison = low == high ? "==" : std::isfinite(high) ? "<=" : ">=";
        texts.push_back(fmt::format("{} {} {}", name_of(probe), comparison, std::isfinite(high) ? high : low));
    }
    return texts;
}

void read_weights(const Node& table, std::vector<TermSpec>& terms, int divisor = 1) {
    const auto add = [&](const Node& weight, const std::string& name) {
        const Probe probe = at_place(weight.place(), [&] { return parse_probe(name); });
        if (std::ranges::count(terms, probe, &TermSpec::probe) > 0)
            weight.fail("this feature has a weight already; keep one");
        terms.push_back({probe, divisor == 1 ? weight.number() : tidied(weight.number() / divisor)});
    };
    for (const Node& member : table.members()) {
        for (int column = 0; const Node& weight : member.elements()) {
            add(weight, member.is_list() ? fmt::format("{}[{}]", member.key(), column++) : member.key());
        }
    }
}

PowerCurve read_power_curve(const Node& table) {
    table.allow_only({"a", "p", "delta", "points", "from", "decimals"});
    const auto number = [&](const char* key) {
        const std::optional<Node> node = table.find(key);
        if (!node) table.fail(fmt::format("the curve has no {}; write it like {{ a = 1.5, p = 2, delta = -30 }}", key));
        return node->number();
    };
    PowerCurve curve{number("a"), number("p")};
    if (table.find("from")) curve.from = number("from");
    if (table.find("delta") || !table.find("from")) curve.delta = number("delta");
    if (const auto decimals = table.find("decimals")) curve.decimals = read_int(*decimals, 0, 9);
    if (const auto points = table.find("points")) curve.points = read_int(*points, 2, kLongestCurve);
    return curve;
}

std::vector<ConditionSpec> read_conditions(const Node& list) {
    if (list.elements().size() > kMostConditions) list.fail(fmt::format("give at most {} conditions", kMostConditions));
    std::vector<ConditionSpec> conditions;
    for (const Node& condition : list.elements()) conditions.push_back(condition.parse_with(parse_condition));
    return conditions;
}

std::string parse_term_name(std::string_view text) {
    constexpr std::size_t kLongestName = 60;
    if (text.size() > kLongestName || printable(text) != text) {
        throw InputError(fmt::format("a name has at most {} bytes, and no control characters", kLongestName));
    }
    return std::string(text);
}

/// All but its feature.
TermSpec read_term(const Node& table) {
    TermSpec term;
    if (const auto name = table.find("name")) term.name = name->parse_with(parse_term_name);
    if (const auto weight = table.find("weight")) term.weight = weight->number();
    if (const auto times = table.find("times")) term.times = times->parse_with(parse_probe);
    if (const auto curve = table.find("curve"); curve && curve->is_table()) {
        const PowerCurve power = term.power.emplace(read_power_curve(*curve));
        term.curve = at_place(curve->place(), [&] { return power.tabulate(); });
    } else if (curve) {
        for (const Node& point : curve->elements()) term.curve.push_back(point.number());
        if (term.curve.size() < 2 || term.curve.size() > kLongestCurve) {
            curve->fail(fmt::format("a curve is a list of 2 to {} numbers, for the values 0, 1, 2...", kLongestCurve));
        }
    } else if (!table.find("weight")) {
        table.fail("a term needs a weight or a curve");
    }
    if (const auto when = table.find("when")) term.when = read_conditions(*when);
    return term;
}

/// A feature that has a value in each column, named without one, gives a term for each.
void add_term(const Node& table, int width, std::vector<TermSpec>& terms) {
    table.allow_only({"name", "feature", "weight", "curve", "times", "when"});
    const std::optional<Node> feature = table.find("feature");
    if (!feature) table.fail("a term needs a feature, like feature = \"holes\"");
    const bool names_column = feature->as_option_text().find('[') != std::string::npos;
    const Probe first = feature->parse_with([&](std::string_view text) {
        return names_column ? parse_probe(text) : Probe{parse_feature(trim(text)).feature};
    });
    const TermSpec term = read_term(table);
    for (int i = 0; i < (names_column ? 1 : info_of(first.feature).values(width)); ++i) {
        terms.emplace_back(term).probe = {first.feature, first.column + i};
    }
}

void check_size(const Node& table, const std::vector<TermSpec>& terms) {
    if (terms.size() > kMostTerms) table.fail(fmt::format("a bot may have at most {} terms", kMostTerms));
    std::size_t points = 0;
    for (const TermSpec& term : terms) points += term.curve.size();
    if (points > kMostPoints) table.fail(fmt::format("a bot's curves may have at most {} points in all", kMostPoints));
}

/// Of a bot, or of one of its presets.
std::vector<TermSpec> read_terms(const Node& table, int width) {
    std::vector<TermSpec> terms;
    if (const auto weights = table.find("weights")) read_weights(*weights, terms);
    if (const auto weights = table.find("weights_over_width")) read_weights(*weights, terms, width);
    if (const auto list = table.find("terms")) {
        for (const Node& term : list->elements()) {
            add_term(term, width, terms);
            check_size(table, terms);
        }
    }
    return terms;
}

void read_preset(const Node& table, int width, std::vector<TermSpec>& terms) {
    table.allow_only({"name", "when", "weights", "weights_over_width", "terms"});
    const std::optional<Node> when = table.find("when");
    if (!when) table.fail("a preset needs conditions, like when = [\"holes > 10\"]");
    const std::vector<TermSpec> replacements = read_terms(table, width);
    if (replacements.empty()) table.fail("a preset needs weights or terms, like weights = { holes = -8 }");
    apply_preset(terms, read_conditions(*when), replacements);
    check_size(table, terms);
}

/// To play a piece is to give up holding it, so each move is charged its own piece's value.
TermSpec read_hold_values(const Node& table) {
    TermSpec term{.probe = {Feature::PieceNumber},
                  .weight = -1,
                  .curve = std::vector<double>(kPieceCount + 1),
                  .name = "hold_value"};
    for (const Node& value : table.members()) {
        for (const Piece piece : at_place(value.place(), [&] { return parse_queue(value.key()); })) {
            term.curve[index_of(piece) + 1] = value.number();
        }
    }
    return term;
}

void read_search(const Node& table, SearchOptions& options) {
    table.allow_only(names_of(search_settings()));
    apply_table(search_settings(), table, options);
    if (options.has_budget() && !table.find("depth")) options.depth = kMaxDepth;
}

OutsideSpec read_outside(const Node& table) {
    table.allow_only({"command", "move_time", "timeout"});
    const auto part = [&](const char* key) {
        const std::optional<Node> node = table.find(key);
        if (!node) table.fail(fmt::format("it has no {}", key));
        return *node;
    };
    return {part("command").string(), part("move_time").parse_with(parse_seconds),
            part("timeout").parse_with(parse_seconds)};
}

}  // namespace

BotFile read_bot_file(const SourceFile& file, int width) {
    if (!file.code && looks_like_mdptetris(file.text)) return read_mdptetris(file, width);

    const Node document = Node::from_toml(file.text, file.path);
    if (const auto outside = document.find("outside"))
        outside->fail("a file starts no program; give --bot \"tbp:COMMAND\"");
    BotFile loaded;
    loaded.bot =
        read_bot(document, file.stem(), width, file.code != nullptr, std::filesystem::path(file.path).parent_path());
    if (file.code) std::tie(loaded.bot.name, loaded.bot.code) = std::tie(file.path, file.code);
    loaded.game = document.find("game");
    loaded.adapted({});  // a mistake there is refused under any rules
    if (const auto rules = document.find("rules")) {
        // A rules file is looked for beside the bot's.
        loaded.rules = rules->string();
        if (lower_case(loaded.rules).ends_with(".toml")) {
            loaded.rules = (std::filesystem::path(file.path).parent_path() / loaded.rules).string();
        } else {
            rules->parse_with([](std::string_view name) { find_name(name, names_of(builtin_rules()), "rule set"); });
        }
    }
    return loaded;
}

Rules BotFile::adapted(Rules own) const {
    if (!game) return own;
    apply_table(rule_settings(), *game, own);
    Fields fields(*game, names_of(rule_settings()));
    bool from_above = false;
    fields.add("from_above", from_above);
    fields.refuse_other_keys();
    if (from_above) {
        own.movement.spawn_offset = movement_from_above().spawn_offset;
        own.movement.visible_rows = kMaxHeight;
        own.movement.ceiling = own.movement.lock_out = false;
    }
    return own;
}

Rules BotFile::own_rules() const { return adapted(load_rules(rules)); }

BotSpec read_bot(const Node& document, const std::string& default_name, int width, bool has_code,
                 const std::string& folder) {
    document.allow_only({"name", "rules", "game", "measure", "weights", "weights_over_width", "terms", "presets",
                         "hold_values", "search", "specials", "resigns", "code", "net", "net_weight", "outside"});
    BotSpec bot;
    const std::optional<Node> name = document.find("name");
    bot.name = name ? name->string() : default_name;
    if (const auto measure = document.find("measure")) {
        bot.moment = static_cast<Moment>(measure->parse_with([](std::string_view text) {
            return find_name(text, {"after_clear", "before_clear"}, "moment");
        }));
    }
    Fields(document).add("resigns", bot.resigns);
    bot.terms = read_terms(document, width);
    if (const auto search = document.find("search")) read_search(*search, bot.search);
    if (const auto outside = document.find("outside")) bot.outside = read_outside(*outside);
    has_code = has_code || document.find("code");
    if (const auto nets = document.find("net")) {
        if (has_code) nets->fail("a bot that has code of its own cannot have a net too");
        bot.nets.nets = read_nets(*nets, folder);
    }
    if (const auto weight = document.find("net_weight")) {
        if (bot.nets.empty()) weight->fail("the bot has no net; name one, like net = \"mine.safetensors\"");
        read_net_weights(*weight, bot.nets);
    }
    if (bot.terms.empty() && kind_of(bot).needs_terms && !bot.resigns && !has_code && bot.nets.empty())
        document.fail("the bot has no [weights]; `minolab info --bot dellacherie` prints a file to copy");
    if (const auto values = document.find("hold_values")) bot.terms.push_back(read_hold_values(*values));
    if (const auto presets = document.find("presets")) {
        for (const Node& preset : presets->elements()) read_preset(preset, width, bot.terms);
    }
    check_size(document, bot.terms);
    if (const auto specials = document.find("specials")) bot.specials = read_special_policy(*specials);

    if (const auto code = document.find("code"))
        code->parse_with([&](std::string_view added) { reattach_code(added, bot); });
    return bot;
}

Json bot_json(const BotSpec& bot) {
    Json weights = Json::object();
    Json terms = Json::array();
    for (const TermSpec& term : bot.terms) {
        const std::string name = name_of(term.probe);
        if (term.curve.empty() && !term.times && term.when.empty() && term.name.empty() && terms.empty() &&
            !weights.contains(name)) {
            weights[name] = term.weight;
            continue;
        }
        Json& json = terms.emplace_back(Json{{"feature", name}, {"weight", term.weight}});
        if (!term.name.empty()) json["name"] = term.name;
        if (!term.curve.empty()) json["curve"] = term.curve;
        if (const auto& power = term.power) {
            json["curve"] = {{"a", power->a},           {"p", power->p},       {"delta", power->delta},
                             {"points", power->points}, {"from", power->from}, {"decimals", power->decimals}};
        }
        if (term.times) json["times"] = name_of(*term.times);
        if (!term.when.empty()) json["when"] = conditions_text(term);
    }
    Json json = {{"name", bot.name},
                 {"measure", bot.moment == Moment::AfterClear ? "after_clear" : "before_clear"},
                 {"weights", weights},
                 {"terms", terms},
                 {"search", settings_json(bot.search)}};
    if (!bot.nets.empty()) json.update(nets_json(bot.nets));
    if (bot.specials) json["specials"] = special_policy_json(*bot.specials);
    if (const auto& outside = bot.outside)
        json["outside"] = {
            {"command", outside->command}, {"move_time", outside->move_seconds}, {"timeout", outside->timeout_seconds}};
    if (bot.resigns) json["resigns"] = true;
    if (bot.code) json["code"] = bot.name;
    return json;
}

std::string describe(const TermSpec& term) {
    if (!term.name.empty()) return term.name;
    std::string text = term.curve.empty() ? name_of(term.probe) : fmt::format("curve({})", name_of(term.probe));
    if (term.times) text += " * " + name_of(*term.times);
    if (!term.when.empty()) text += " if " + join(conditions_text(term), " and ");
    return text;
}

}  // namespace minolab
