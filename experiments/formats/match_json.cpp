#include "experiments/formats/match_json.hpp"

#include <nlohmann/json.hpp>

#include "experiments/formats/game_json.hpp"

namespace minolab {

std::string tiles_text(const Tiles& tiles) {
    std::string text;
    for (int y = tiles.board().height() - 1; y >= 0; --y) {
        for (int x = 0; x < tiles.width; ++x) {
            const std::optional<Special> special = tiles.at({x, y}).special();
            const char plain = tiles.at({x, y}).is_empty() ? '.' : '#';
            text += special ? letter_of(*special) : plain;
        }
        if (y > 0) text += '/';
    }
    return text;
}

// A string for each row, with a letter for each tile: a for 0, b for 1 and so on.
void to_json(Json& json, const Tiles& tiles) {
    json = Json::array();
    for (const Tiles::Row& row : tiles.rows) {
        std::string letters;
        for (int x = 0; x < tiles.width; ++x) letters += static_cast<char>('a' + row[x].value);
        json.push_back(letters);
    }
}

void from_json(const Json& json, Tiles& tiles) {
    tiles = {};
    for (const Json& entry : json) {
        const std::string letters = entry.get<std::string>().substr(0, kMaxWidth);
        tiles.width = static_cast<int>(letters.size());
        Tiles::Row& row = tiles.rows.emplace_back();
        for (int x = 0; x < tiles.width; ++x) row[x].value = letters[x] - 'a';
    }
}

MINOLAB_JSON_MEMBERS(Stock, tiles, queue, spare_lines)
MINOLAB_JSON_MEMBERS(Seat, game, bot, loss, lost_at, time_bank, time_outs, stock, lines, sent, evaluations, feats)

void to_json(Json& json, const Match& match) {
    json = roomy_object();
    json["seed"] = match.seed.value;
    json["rounds"] = match.rounds;
    json["seats"] = match.seats;
}

void from_json(const Json& json, Match& match) {
    match = {Seed{json.at("seed").get<std::uint64_t>()}};
    json.at("rounds").get_to(match.rounds);
    json.at("seats").get_to(match.seats);
}

}  // namespace minolab
