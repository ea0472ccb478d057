// Moves as results show them, and games under way as checkpoints hold them.
#pragma once

#include <ranges>
#include <string>
#include <type_traits>
#include <vector>

#include "experiments/io/json.hpp"
#include "search/game/feats.hpp"

namespace minolab {

/// Its four cells as [x, y], or null for no move.
Json cells_json(Move move);

std::string_view name_of(Spin spin);
/// Such as "hold and T-spin"; empty for a plain placement.
std::string note_on(MoveFlags flags);

/// What a note begins with.
MoveFlags flags_in(std::string_view note);
/// No move, unless the cells are those of a piece inside the field's walls.
Move move_covering(std::vector<Cell> cells, int width);

/// An empty object with room for a struct. One that has to grow copies every value in it, however deep.
Json roomy_object();

/// Throws InputError if there is a float anywhere in it. Making a whole number of one could overflow.
void expect_whole(const Json& json);

template <class T>
constexpr bool holds_whole_numbers() {
    if constexpr (std::ranges::range<T> && !std::is_same_v<T, Json>)
        return holds_whole_numbers<std::ranges::range_value_t<T>>();
    return std::is_integral_v<T> || std::is_enum_v<T>;
}

/// `get_to`, for saved state.
template <class T, class AnyJson>
void read_saved(const AnyJson& json, T& value) {
    if constexpr (holds_whole_numbers<T>()) expect_whole(json);
    json.get_to(value);
}

// Found by nlohmann::json.
void to_json(Json& json, const Game& game);
void from_json(const Json& json, Game& game);
void to_json(Json& json, const Counters& value);
void from_json(const Json& json, Counters& value);
void to_json(Json& json, const Feats& value);
void from_json(const Json& json, Feats& value);
void to_json(Json& json, const Action& action);
void from_json(const Json& json, Action& action);

}  // namespace minolab

/// Defines to_json and from_json for a struct. A key that an older file lacks leaves its member's default.
#define MINOLAB_JSON_MEMBERS(Type, ...)                                                   \
    void to_json(Json& json, const Type& value) {                                         \
        json = roomy_object();                                                            \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(MINOLAB_JSON_WRITE_MEMBER, __VA_ARGS__)) \
    }                                                                                     \
    void from_json(const Json& json, Type& value) {                                       \
        NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(MINOLAB_JSON_READ_MEMBER, __VA_ARGS__))  \
    }
#define MINOLAB_JSON_WRITE_MEMBER(member) json[#member] = value.member;
#define MINOLAB_JSON_READ_MEMBER(member) \
    if (const auto found = json.find(#member); found != json.end()) read_saved(*found, value.member);
