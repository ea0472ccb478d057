#include "experiments/io/packed_json.hpp"

#include <nlohmann/json.hpp>
#include <utility>

namespace minolab {

Json packed(const Json& json) {
    const std::string text = json.dump();
    return Json::binary({text.begin(), text.end()});
}

Json unpacked(const Json& json) { return json.is_binary() ? Json::parse(json.get_binary()) : json; }

Json parse_packing(const std::string& text, const std::string& key) {
    using Event = Json::parse_event_t;
    // They are gathered apart, since the parser looks through the whole of its list after each element.
    Json::array_t elements;
    int list_depth = -1;
    bool follows_key = false;
    return Json::parse(text, [&](int depth, Event event, Json& value) {
        if (list_depth < 0) {
            if (follows_key && event == Event::array_start) list_depth = depth;
            follows_key = event == Event::key && value == key;
        } else if (depth == list_depth) {
            value = std::exchange(elements, {});
            list_depth = -1;
        } else if (depth == list_depth + 1 && event != Event::object_start && event != Event::array_start) {
            elements.push_back(packed(value));
            return false;
        }
        return true;
    });
}

void dump_in_parts(const Json& json, const std::function<void(std::string_view)>& take) {
    if (json.is_binary()) return take(std::string(json.get_binary().begin(), json.get_binary().end()));
    if (json.is_primitive()) return take(json.dump());
    take(json.is_object() ? "{" : "[");
    for (auto member = json.begin(); member != json.end(); ++member) {
        if (member != json.begin()) take(",");
        if (json.is_object()) take(Json(member.key()).dump() + ":");
        dump_in_parts(*member, take);
    }
    take(json.is_object() ? "}" : "]");
}

}  // namespace minolab
