#include "experiments/tuning/genome.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "search/score/presets.hpp"

namespace minolab {
namespace {

/// A longer curve is only scaled, by its weight.
constexpr std::size_t kLongestTunedList = 64;
/// With every weight at 0, this gives the variance of 100 that Szita and Lorincz start from.
constexpr double kSizeFromZero = 10;
constexpr double kExponentSize = 0.3;
constexpr double kLargestExponent = 5;

/// With each key in its one spelling, and `terms` and `presets` as lists.
Json in_plain_spelling(const Node& node) {
    const std::string key = canonical_name(node.key());
    if (node.is_list()) {
        Json list = Json::array();
        for (const Node& element : node.elements()) list.push_back(in_plain_spelling(element));
        return list;
    }
    if (!node.is_table() || key == "hold_values" || key == "piece_odds") return node.json();
    Json table = Json::object();
    for (const Node& member : node.members()) {
        const std::string name = canonical_name(member.key());
        const bool needs_list = (name == "terms" || name == "presets") && !member.is_list();
        table[name] = needs_list ? Json::array({in_plain_spelling(member)}) : in_plain_spelling(member);
    }
    return table;
}

/// Of those that are not 0.
double median_magnitude(const std::vector<Knob>& knobs, Knob::Kind kind, double if_none) {
    std::vector<double> magnitudes;
    for (const Knob& knob : knobs) {
        if (knob.kind == kind && knob.start != 0) magnitudes.push_back(std::abs(knob.start));
    }
    std::ranges::sort(magnitudes);
    return magnitudes.empty() ? if_none : magnitudes[magnitudes.size() / 2];
}

int decimals_for_four_digits(double magnitude) {
    const std::string text = fmt::format("{:e}", magnitude);
    return std::clamp(3 - std::stoi(text.substr(text.find('e') + 1)), -100, 100);
}

}  // namespace

Genome::Genome(const Node& file) : file_(std::make_shared<Json>(in_plain_spelling(file))) {
    add_terms("");
    add_all("/hold_values");
    for (std::size_t i = 0; i < file_->value("presets", Json()).size(); ++i) add_terms(fmt::format("/presets/{}", i));
    if (knobs_.empty()) throw InputError("the bot has no weights to tune; give it some, which may all be 0");
    set_sizes();
}

void Genome::add(const std::string& place, Knob::Kind kind) {
    knobs_.push_back({place, kind, file_->at(Json::json_pointer(place)).get<double>()});
}

/// Every number at or below that place. Keys are sorted, since a checkpoint takes two files for the same whatever their
/// order.
void Genome::add_all(const std::string& place) {
    const Json::json_pointer pointer(place);
    if (!file_->contains(pointer)) return;
    if (file_->at(pointer).is_number()) return add(place);
    std::vector<std::string> keys;
    for (const auto& member : file_->at(pointer).items()) keys.push_back(member.key());
    if (file_->at(pointer).is_object()) std::ranges::sort(keys);
    for (const std::string& key : keys) add_all((pointer / key).to_string());
}

void Genome::add_terms(const std::string& table) {
    add_all(table + "/weights");
    add_all(table + "/weights_over_width");
    const std::size_t terms = file_->at(Json::json_pointer(table)).value("terms", Json()).size();
    for (std::size_t i = 0; i < terms; ++i) add_term(fmt::format("{}/terms/{}", table, i));
}

void Genome::add_term(const std::string& place) {
    Json& term = file_->at(Json::json_pointer(place));
    const Json curve = term.value("curve", Json());
    has_curves_ = has_curves_ || !curve.is_null();
    if (curve.is_object()) {
        add(place + "/curve/a", Knob::Kind::Factor);
        add(place + "/curve/p", Knob::Kind::Exponent);
        add_all(place + "/curve/delta");
        if (term.value("weight", 1.0) == 0) add(place + "/weight", Knob::Kind::Factor);
    } else if (curve.is_null() || curve.size() > kLongestTunedList) {
        term.emplace("weight", 1);
        add(place + "/weight", curve.is_null() ? Knob::Kind::Linear : Knob::Kind::Factor);
    } else {
        // With the weight folded in, the points are on the scale of the other terms' weights.
        const double weight = term.value("weight", 1.0);
        for (Json& point : term["curve"]) point = tidied(point.get<double>() * weight) + 0.0;
        term.erase("weight");
        lists_.push_back({term.at("feature").get<std::string>(), knobs_.size(), curve.size()});
        add_all(place + "/curve");
    }
}

void Genome::set_sizes() {
    const double linear = median_magnitude(knobs_, Knob::Kind::Linear, 0);
    const double factor = median_magnitude(knobs_, Knob::Kind::Factor, 4);
    is_whole_ = has_curves_ && linear >= kSizeFromZero && std::ranges::all_of(knobs_, [](const Knob& knob) {
                    return knob.kind != Knob::Kind::Linear || knob.start == std::round(knob.start);
                });
    for (Knob& knob : knobs_) {
        if (knob.kind == Knob::Kind::Linear) {
            knob.size = linear == 0 ? kSizeFromZero : std::max(std::abs(knob.start), linear / 2);
            knob.decimals = is_whole_ ? 0 : decimals_for_four_digits(linear == 0 ? kSizeFromZero : linear);
        } else {
            const bool is_factor = knob.kind == Knob::Kind::Factor;
            knob.size = is_factor ? std::max(std::abs(knob.start), factor / 4) : kExponentSize;
            knob.decimals = decimals_for_four_digits(knob.size);
        }
    }
}

Genes Genome::start() const {
    Genes genes(knobs_.size());
    std::ranges::transform(knobs_, genes.begin(), &Knob::start);
    return genes;
}

bool Genome::is_linear() const {
    return std::ranges::all_of(knobs_, [](const Knob& knob) { return knob.kind == Knob::Kind::Linear; });
}

Genes Genome::tidy(Genes genes) const {
    for (std::size_t i = 0; const Knob& knob : knobs_) {
        const double limit =
            knob.kind == Knob::Kind::Exponent ? std::max(kLargestExponent, std::abs(knob.start)) : 1000 * knob.size;
        genes[i] = rounded_to(std::clamp(genes[i], -limit, limit), knob.decimals) + 0.0;  // adding 0 turns -0 into 0
        ++i;
    }
    return genes;
}

void Genome::keep_lists_in_shape(Genes& genes) const {
    for (const List& list : lists_) {
        const std::span points = std::span(genes).subspan(list.first, list.count);
        const bool is_narrow = same_name(list.feature, "narrow_gaps");
        if (is_narrow || same_name(list.feature, "gapped_rows")) std::ranges::sort(points, std::greater{});
        double shift = is_narrow ? std::min(-1 - points.front(), 0.0) : 0;
        if (same_name(list.feature, "one_gap_rows")) shift = std::max(1 - std::ranges::min(points), 0.0);
        for (double& point : points) point += is_whole_ ? shift : 0;
    }
}

Json Genome::file_with(const Genes& genes) const {
    Json file = *file_;
    for (std::size_t i = 0; const Knob& knob : knobs_) file[Json::json_pointer(knob.place)] = genes[i++];
    return file;
}

}  // namespace minolab
