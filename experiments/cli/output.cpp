#include "experiments/cli/output.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "experiments/io/document.hpp"
#include "experiments/io/numbers.hpp"
#include "kernels/board.hpp"
#include "reports/text/text.hpp"
#include "search/beam/widths.hpp"

namespace minolab {
namespace {

std::string option_text(const Json& value) { return Node::from_json(value, "").as_option_text(); }

void flatten(const std::string& name, const Json& value, Json& row) {
    if (name.ends_with("interval") && value.is_array()) {
        row[name + "_low"] = value[0];
        row[name + "_high"] = value[1];
    } else if (value.is_object()) {
        for (const auto& member : value.items()) flatten(name + "_" + member.key(), member.value(), row);
    } else if (!value.is_null() || name != "ratio") {
        row[name] = value;
    }
}

std::string csv_field(const Json& value) {
    if (value.is_primitive() && !value.is_string()) return value.dump() == "null" ? "" : value.dump();
    const bool is_nested = value.is_array() && std::ranges::any_of(value, &Json::is_structured);
    const std::string text = is_nested ? value.dump() : option_text(value);
    return is_word(text) ? text : reports::csv_field(text);
}

}  // namespace

std::string text_table(const std::vector<TextRow>& rows, std::size_t left_aligned) {
    std::vector<std::size_t> widths;
    for (const TextRow& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max<std::size_t>(widths[i], reports::length_of(printable(row[i])));
    }
    std::string text;
    for (const TextRow& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string cell = printable(row[i]);
            const std::string padding(widths[i] - reports::length_of(cell), ' ');
            text.append(i == 0 ? "" : "  ").append(i < left_aligned ? cell + padding : padding + cell);
        }
        text.erase(text.find_last_not_of(' ') + 1) += '\n';
    }
    return text;
}

std::string brief_or_dash(const Json& number) {
    return number.is_number() && std::isfinite(number.get<double>()) ? brief(number.get<double>()) : "-";
}

std::string interval_text(const Json& interval) {
    if (interval[0].is_null()) return interval[1].is_null() ? "unbounded" : "up to " + brief_or_dash(interval[1]);
    return brief_or_dash(interval[0]) + (interval[1].is_null() ? " and up" : " to " + brief_or_dash(interval[1]));
}

std::string setup_text(const Json& config) {
    const Json& search = config["bot"]["search"];
    const Json& rules = config["rules"];
    const Json outside = config["bot"].value("outside", Json());
    std::string text = fmt::format(
        "{}, {}", option_text(config["bot"]["name"]),
        outside.is_null() ? "depth " + option_text(search["depth"]) : brief_time(outside["move_time"]) + " a move");
    const bool is_beam = search["search"] == "beam";
    if (search["depth"] > 1 && !is_beam) text += ", widths " + option_text(search["widths"]);
    if (is_beam) {
        text += search["nodes"].is_null() && search["move_time"].is_null()
                    ? fmt::format(", a beam of {}", search["beam_width"].is_null() ? beam::kDefaultWidth
                                                                                   : search["beam_width"].get<int>())
                    : ", a beam";
    } else if (search["search"] == "focused") {
        text += ", focused";
    } else if (search["depth"] > rules["preview"].get<int>() + 1) {
        text += ", samples " + option_text(search["samples"]) + (search["sampling"] == "corrected" ? " corrected" : "");
    }
    if (!search["calm_height"].is_null()) text += " above height " + option_text(search["calm_height"]);
    if (search["moves"] != "drop") text += ", moves " + option_text(search["moves"]);
    if (!search["nodes"].is_null()) text += fmt::format(", {} nodes a move", brief(search["nodes"]));
    if (!search["move_time"].is_null()) text += fmt::format(", {} a move", brief_time(search["move_time"]));
    return printable(fmt::format("{}; {} {}, preview {}, seed {}", text, option_text(rules["name"]),
                                 option_text(rules["size"]), option_text(rules["preview"]),
                                 option_text(config["seed"])));
}

std::string machine_text(const Json& machine) {
    const int threads = machine["threads"];
    const int ranks = machine["ranks"];
    return fmt::format("{}, {} thread{}{}", machine["isa"].get<std::string>(), threads, threads == 1 ? "" : "s",
                       ranks == 1 ? "" : fmt::format(" on the first of {} ranks", ranks));
}

bool has_work_left(const Json& result) {
    return result.contains("checkpoint") && (result["running"] == true || result["checkpoint"]["finished"] == false);
}

std::string advice_for(const Json& result, std::string_view advice) {
    return std::string(has_work_left(result) ? "" : advice);
}

std::string cells_text(const Json& cells) {
    std::vector<std::string> parts;
    for (const Json& cell : cells) parts.push_back(option_text(cell));
    return join(parts, " ");
}

std::string board_picture(const Json& result) { return board_picture(result, Json::array()); }

std::string board_picture(const Json& result, const Json& cells) {
    const std::string board = result["board"];
    const int width = parse_int(split(result["config"]["rules"]["size"].get<std::string>(), "x")[0], 1, kMaxWidth);
    std::vector<std::string> rows;  // from the floor up
    for (const std::string_view row : split(board, "/")) rows.emplace(rows.begin(), row);
    const std::string empty_row(width, '.');
    if (board.empty()) rows = {empty_row};
    for (const Json& cell : cells) {
        const auto y = cell[1].get<std::size_t>();
        rows.resize(std::max(rows.size(), y + 1), empty_row);
        rows[y][cell[0].get<std::size_t>()] = '@';
    }
    std::string picture;
    for (const std::string& row : rows) picture.insert(0, fmt::format("|{}|\n", row));
    return picture + fmt::format("+{}+\n", std::string(width, '-'));
}

std::string csv_text(const Json& rows) {
    std::vector<Json> flat_rows;
    std::vector<std::string> columns;
    for (const Json& row : rows) {
        Json& flat = flat_rows.emplace_back(Json::object());
        for (const auto& member : row.items()) flatten(member.key(), member.value(), flat);
        for (const auto& member : flat.items()) {
            if (std::ranges::count(columns, member.key()) == 0) columns.push_back(member.key());
        }
    }
    std::string text = printable(join(columns, ",")) + "\n";
    for (Json& flat : flat_rows) {
        TextRow fields;
        for (const std::string& column : columns) fields.push_back(csv_field(flat[column]));
        text += join(fields, ",") + "\n";
    }
    return text;
}

}  // namespace minolab
