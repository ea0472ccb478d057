// What every result says about itself.
#include <algorithm>
#include <cstdlib>

#include "reports/sections/headings.hpp"
#include "reports/sections/sections.hpp"

namespace minolab::reports {

std::string counted(double count, std::string_view noun) {
    return fmt::format("{} {}{}", readable(count), noun, count == 1 ? "" : "s");
}

std::string setting_of(const Source& source) {
    const Json config = source.json["config"];
    const Json machine = source.json["machine"];
    std::vector<std::string> parts;
    const auto add = [&](std::string_view before, const Json& value, std::string_view after = "") {
        if (!value.text().empty()) parts.push_back(fmt::format("{}{}{}", before, value.text(), after));
    };
    if (const std::string rules = shared_rule(config, "name"); !rules.empty()) parts.push_back(rules + " rules");
    if (const std::string preview = shared_rule(config, "preview"); !preview.empty())
        parts.push_back("preview " + preview);
    if (shared_rule(config, "hold") == "true") parts.emplace_back("hold");
    add("depth ", config["bot"]["search"]["depth"]);
    add("seed ", config["seed"]);
    add("", machine["cpu"]);
    add("", machine["isa"]);
    if (machine["threads"].is_number()) parts.push_back(counted(machine["threads"].number(), "thread"));
    if (machine["ranks"].number() > 1) add("", machine["ranks"], " ranks");
    add("minolab ", machine["version"]);
    if (!source.name.empty()) parts.push_back(source.name);
    return join(parts, " · ");
}

std::string command_of(const Source& source) {
    std::vector<std::string> words;
    for (const Json& word : source.json["machine"]["command_line"].items()) words.push_back(word.text());
    if (words.empty()) return shell_line({"minolab", "rerun", source.name});
    words[0] = "minolab";
    return shell_line(words);
}

bool is_debug_build(const std::string& build_type) { return build_type == "Debug" || build_type == "debug"; }

bool has_work_left(const Json& result) {
    return result["running"].is_true() || result["checkpoint"]["finished"].text() == "false";
}

std::string unvalidated(const Json& result, std::string_view product) {
    return has_work_left(result) ? fmt::format("The {} is validated when the run ends.", product)
                                 : fmt::format("The run was cut short, so the {} is not validated.", product);
}

std::vector<std::string> warnings_about(const Source& source) {
    std::vector<std::string> warnings;
    if (source.json["interrupted"].is_true())
        warnings.emplace_back("The run was interrupted; this is the part it did.");
    if (has_work_left(source.json)) {
        const Json checkpoint = source.json["checkpoint"];
        const double fraction = checkpoint["fraction"].number();
        warnings.push_back(
            fmt::format("The run {}; this is its last checkpoint{}.",
                        source.json["running"].is_true() ? "is still going" : "stopped early",
                        fraction < 1 ? ", at " + way_to_target(fraction, checkpoint["seconds_left"].number()) : ""));
    }
    if (is_debug_build(source.json["machine"]["build_type"].text())) {
        warnings.emplace_back("A debug build made this result, so its timings say little.");
    }
    return warnings;
}

Gallery gallery_for(const Json& config) {
    const std::vector<std::string> sides = split(config["rules"]["size"].text(), 'x');
    if (sides.size() != 2) return {};
    const auto side = [&](int index, long most) {
        return static_cast<int>(std::clamp(std::strtol(sides[index].c_str(), nullptr, 10), 4L, most));
    };
    const int rows = side(1, 40);
    const int visible = config["rules"]["movement"]["visible_rows"].whole(0, rows);
    return {.columns = side(0, 16), .rows = rows, .visible_rows = visible < rows ? visible : 0};
}

std::string estimate_text(const Estimate& estimate, std::string_view unit) {
    const auto rounded = [](double number) { return number >= 1e6 ? abbreviated(number, 3) : readable(number); };
    if (!estimate.value) {
        return estimate.low > 0
                   ? fmt::format("at least {} {} (the lower end of a 95% interval)", rounded(estimate.low), unit)
                   : fmt::format("an unknown number of {}", unit);
    }
    if (!is_known(estimate.low)) return fmt::format("{} {} (no interval)", rounded(*estimate.value), unit);
    return fmt::format("{} {} (95% interval {} {})", rounded(*estimate.value), unit, rounded(estimate.low),
                       is_known(estimate.high) ? "to " + rounded(estimate.high) : "and up");
}

std::string rate_text(const Estimate& rate) {
    if (!is_known(rate.low) || !is_known(rate.high)) return readable(rate.number());
    return fmt::format("{} ({} to {})", readable(rate.number()), readable(rate.low), readable(rate.high));
}

std::string family_of(const std::string& name) {
    std::vector<std::string> parts = split(name, '@');
    std::erase_if(parts, [](const std::string& part) {
        return part.starts_with("depth=") || part.starts_with("nodes=") || part.starts_with("move_time=");
    });
    return join(parts, "@");
}

std::string strength_of(const Json& result) {
    return estimate_text(Estimate::read(result, "lines_per_death"), "lines a death");
}

}  // namespace minolab::reports
